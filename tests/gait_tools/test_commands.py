import json
import os
import subprocess
import sys
import time
from dataclasses import replace

import cv2
import pytest
from typer.main import get_command

from gait_tools.cli.main import app
from gait_tools.outputs.bag_writer import write_bag
from gait_tools.sources import open_source
from support.commands import gait, mot_rows, refusal
from support.scenes import BLUE, RED, masks, write_clip, write_frames
from support.tiny_yolo import write_tiny_yolo

BLUE_BOX = "5:215,50,50,120"


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("pair"), walkers=((RED, 100), (BLUE, 240)))


@pytest.fixture
def run(tiny_yolo, tmp_path):
    return ["--out", tmp_path / "out", "--detector-model", tiny_yolo]


def test_track_and_replay_agree(pair, run, tmp_path):
    results, explained = [], []
    for command in (["track"], ["replay", "--rate", 0]):
        gait(*command, pair, *run, "--select", BLUE_BOX, "--video", "--field-of-view", 60)
        summary = json.loads((tmp_path / "out/summary.json").read_text())
        assert summary["frames_in"] == summary["frames_processed"] == 45
        assert summary["latency_ms"]["p95"] >= summary["latency_ms"]["p50"] > 0
        assert (
            cv2.VideoCapture(str(tmp_path / "out/annotated.mp4")).get(cv2.CAP_PROP_FRAME_COUNT)
            == 45
        )
        results.append([mot_rows(tmp_path / "out" / name) for name in ("target.txt", "tracks.txt")])
        explained.append(list(map(json.loads, (tmp_path / "out/frames.jsonl").open())))
    for rows in explained:
        assert [row["frame"] for row in rows] == list(range(1, 46))
        assert (rows[0]["state"], rows[0]["box"], rows[0]["position"]) == ("NO_TARGET", None, None)
        assert rows[-1]["stamp"] == pytest.approx(44 / 15)
        assert rows[-1]["position"][2] == pytest.approx(1.7 * 277 / 120, rel=0.03)
        assert rows[-1]["bearing"] == pytest.approx(-0.28, abs=0.02)
        red, blue = sorted(rows[-1]["candidates"], key=lambda one: one["box"][0])
        assert (red["verdict"], blue["verdict"]) == ("was seen beside the target", "is the target")
        assert blue["odds"] > blue["needed"]
    (target, tracks), replayed = results
    assert target[:, 0].tolist() == list(range(5, 46))
    assert (target[:, 2] > 200).all()
    assert set(tracks[:, 1]) == {1, 2}
    assert replayed[0] == pytest.approx(target, abs=0.02)
    assert replayed[1] == pytest.approx(tracks, abs=0.02)


@pytest.mark.parametrize("command", ["track", "replay"])
def test_a_missing_or_unreadable_input_is_one_line(command, pair, run, tmp_path):
    junk = tmp_path / "junk.mp4"
    junk.write_text("not a video")
    assert "no such source" in refusal(command, tmp_path / "absent", *run)
    assert "as a video" in refusal(command, junk, *run)
    assert "ONNX model" in refusal(command, pair, *run, "--detector-model", junk)
    assert "is enrolled" in refusal(command, pair, *run, "--follow", "nobody")


def test_replay_does_not_wait_out_a_jump_in_the_stamps(pair, run, tmp_path):
    source = open_source(pair, 15)
    frames = [replace(f, stamp=f.stamp + 86400 * (f.number > 20)) for f in source.frames()]
    write_bag(replace(source, frames=lambda: iter(frames)), tmp_path / "bag")
    assert open_source(tmp_path / "bag").fps == pytest.approx(15)
    gait("replay", tmp_path / "bag", *run)
    assert mot_rows(tmp_path / "out/tracks.txt")[-1, 0] > 40


def test_a_failed_run_leaves_earlier_results_whole(pair, run, tmp_path):
    gait("track", pair, *run)
    earlier = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    assert "frame 99 of 45" in refusal("track", pair, *run, "--select", "99:1,1,9,9")
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == earlier


def test_cuda_without_its_libraries_is_an_error(pair, run):
    import onnxruntime

    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        pytest.skip("this machine has the GPU runtime")
    assert "onnxruntime-gpu" in refusal("track", pair, *run, "--device", "cuda")


def test_a_detector_without_masks_turns_gait_off_and_says_so(pair, tmp_path):
    model = write_tiny_yolo(tmp_path / "boxes.onnx", masks=False)
    assert "gait is off" in gait("track", pair, "--out", tmp_path, "--detector-model", model).stderr
    assert len(mot_rows(tmp_path / "target.txt")) > 30


def test_enrol_identify_follow_and_forget(pair, tiny_yolo, tmp_path):
    gallery, lone = ["--gallery", tmp_path / "people.sqlite"], write_clip(tmp_path / "lone")
    both = [*gallery, "--detector-model", tiny_yolo]
    assert "--select" in refusal("enroll", "red", pair, *both)
    assert not gallery[1].exists()
    gait("enroll", "red", pair, "--select", "1:70,50,60,150", *both)
    empty = write_clip(tmp_path / "empty", 5, walkers=())
    known, nobody = map(
        json.loads, gait("identify", lone, empty, "--json", *both).stdout.splitlines()
    )
    assert (known["source"], known["name"], known["nearest"]) == (str(lone), "red", "red")
    assert nobody == {"source": str(empty), "name": None, "nearest": None, "probability": 0.0}
    gait("track", lone, "--follow", "red", "--out", tmp_path, *both)
    assert mot_rows(tmp_path / "target.txt")[0, 0] < 10
    # Last week's clip gives a walk and no looks, so it takes some steps to be found.
    gait("people", "forget", "red", *gallery)
    os.utime(lone, (0, time.time() - 7 * 86400))
    gait("enroll", "red", lone, *both)
    gait("track", lone, "--follow", "red", "--out", tmp_path, *both)
    assert 15 < mot_rows(tmp_path / "target.txt")[0, 0] < 35
    gait("people", "forget", "red", *gallery)
    assert gait("people", "list", *gallery).stdout == ""


def test_masks_may_be_0_1_and_too_few_are_refused(tmp_path):
    options = ["--silhouettes", "--gallery", tmp_path / "people.sqlite"]
    gait("enroll", "walker", write_frames(tmp_path / "a", masks()), *options)
    ones = write_frames(tmp_path / "b", [mask // 255 for mask in masks()])
    assert gait("identify", ones, *options).stdout.startswith(f"{ones}: walker")
    blank = write_frames(tmp_path / "c", [0 * mask for mask in masks()])
    assert "0 silhouettes" in refusal("enroll", "ghost", blank, *options)


def test_benchmark_measures_both_runtimes(pair, tiny_yolo, tmp_path):
    gait(
        "benchmark",
        pair,
        "--rounds",
        1,
        "--frames",
        12,
        "--no-nodes",
        "--no-scaling",
        "--detector-model",
        tiny_yolo,
        "--out",
        tmp_path,
    )
    rows = json.loads((tmp_path / "benchmark.json").read_text())["In one process"]
    assert rows["gait track, ONNX Runtime"]["device"] == "cpu (ONNX Runtime)"
    assert rows["gait track"]["frames/s"] > 0
    assert rows["gait track"]["peak MB"] > 50


def test_every_command_has_help_with_an_example():
    def commands(command):
        yield command
        for inner in getattr(command, "commands", {}).values():
            yield from commands(inner)

    every = list(commands(get_command(app)))
    assert len(every) > 20
    for command in every:
        assert command.help
        assert command.epilog.startswith("Example: gait "), command.name


def test_a_command_leaves_no_library_a_pool_of_threads_to_spin(pair, run):
    script = """
import atexit, cv2, threadpoolctl
from gait_tools.cli.main import main
pools = lambda: {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
atexit.register(lambda: print(pools(), cv2.getNumThreads()))
main()
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", script, "track", pair, *run],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "2"},
        text=True,
    )
    assert printed.splitlines()[-1] == "{1} 1"


def test_a_cut_short_image_is_named_once_and_not_by_opencv_too(run, tmp_path):
    folder = write_clip(tmp_path / "clip", walkers=((RED, 100),))
    image = sorted(folder.rglob("*.png"))[3]
    image.write_bytes(image.read_bytes()[:20])
    said = gait("track", folder, *run, "--fps", 15).stderr
    assert said.count(f"warning: left out {image}") == 1
    assert all(line.startswith("warning: ") for line in said.splitlines())
