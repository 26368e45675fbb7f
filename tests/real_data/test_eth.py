import json
import os
import subprocess

import numpy as np
import pytest

from gait_common import boxes
from gait_tools.configuration import Configuration
from gait_tools.evaluation.bench import Bench, play
from gait_tools.evaluation.following import evaluate_following
from gait_tools.evaluation.ground_truth import read_mot
from gait_tools.evaluation.tracking import evaluate_tracking
from gait_tools.selection import BoxSelection
from support.commands import GAIT, gait
from support.robot import Robot


@pytest.fixture(scope="module")
def sunnyday(data, models):
    models("yolo26n-seg.onnx")
    return data("ETH-Sunnyday")


@pytest.fixture(scope="module")
def bench(sunnyday):
    return Bench(Configuration())


def true_boxes(sequence, person):
    truth = read_mot(sequence)
    own = truth.people == person
    return dict(zip(truth.frames[own].tolist(), truth.boxes[own], strict=True))


@pytest.mark.parametrize("person", [4, 5])
def test_the_report_stays_on_the_selected_person(bench, sunnyday, person):
    truth = true_boxes(sunnyday, person)
    results = play(bench.pipeline(BoxSelection(1, truth[1])), bench.recorder.record(sunnyday))
    fits = [
        boxes.iou(result.report.box[None], truth[number][None]).item()
        for number, result in results
        if result.report.state.seen and number in truth
    ]
    assert sum(fit >= 0.5 for fit in fits) >= 0.9 * len(truth)


def test_hota(bench, sunnyday):
    assert evaluate_tracking(bench, [sunnyday])[0].rows["mean"]["HOTA"] >= 60


def test_targets_are_found_again_after_the_camera_is_covered(bench, sunnyday):
    row = evaluate_following(bench, [sunnyday], ["covered"], [0.5], [True])[0].rows["covered"]
    assert row["mF"] >= 0.85
    assert row["wrong %"] <= 3


def test_a_bag_through_four_processes_reaches_an_independent_subscriber(sunnyday, tmp_path):
    gait("bag", sunnyday, tmp_path / "bag", "--field-of-view", 65)
    box = ",".join(map(str, boxes.to_xywh(true_boxes(sunnyday, 4)[1])))
    domain = int(os.environ["ROS_DOMAIN_ID"]) + 40
    # Each frame waits for the answer to the one before, so the machine's speed does not matter.
    options = ["--rate", "0", "--domain", str(domain), "--select", f"1:{box}", "--out", tmp_path]
    with Robot("", domain=domain) as robot:
        replay = subprocess.Popen([*GAIT, "replay", tmp_path / "bag", *options])
        robot.poll(lambda: replay.poll() is not None, 900)
    assert replay.wait(timeout=1) == 0
    reports = [message for message in robot.heard["tracked_person"] if message.header.frame_id]
    assert len(reports) >= 0.95 * 354
    assert 4 < np.median([report.position.z for report in reports]) < 9
    walkers = {
        one.track_id for message in robot.heard["gait_identities"] for one in message.identities
    }
    assert reports[-1].track_id in walkers
    assert json.loads((tmp_path / "summary.json").read_text())["frames_processed"] == 354
