import json
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

from gait_common.training.loop import Schedule, fit
from gait_common.training.losses import batch_all_triplet
from gait_identifier.calibration import Calibration
from gait_identifier.datasets import Walk, load_walks, split_walks
from gait_identifier.embedder import GaitEmbedder
from gait_identifier.settings import IdentifierSettings
from gait_identifier.training.export import export_gait
from gait_identifier.training.learner import GaitLearner
from gait_identifier.training.network import GaitSet, RowConvolution
from gait_identifier.training.presets import PRESETS
from gait_identifier.training.whitening import Whitening
from gait_tools.cli.train import Pooling
from reid_tracker.embedder import SHIPPED_MODEL, ReidEmbedder, network_input
from reid_tracker.settings import TrackerSettings
from reid_tracker.training import network as reid
from reid_tracker.training.pretrained import start_from
from support.commands import gait
from support.crowds import CROPS
from support.scenes import masks, walk, write_frames

COMPACT = PRESETS["compact"]
VARIANTS = [replace(COMPACT, pooling=kind.value) for kind in Pooling] + [
    replace(COMPACT, gei=True),
    replace(COMPACT, mgp=True, shared_hpm=True),
    PRESETS["paper"],
    PRESETS["ou-mvlp"],
]


def test_the_papers_network_has_the_papers_size():
    assert sum(p.numel() for p in GaitSet(PRESETS["paper"]).parameters()) == 2_594_592


@pytest.mark.parametrize(("preset", "millions"), [("paper", 106), ("compact", 23)])
def test_multiply_adds_a_frame(preset, millions):
    with FlopCounterMode(display=False) as counter:
        GaitSet(PRESETS[preset]).eval().pool(torch.zeros(1, 1, 64, 44))
    assert round(counter.get_total_flops() / 2e6) == millions


@pytest.mark.parametrize("config", VARIANTS)
@torch.no_grad()
def test_a_set_has_no_order_and_any_size(config):
    network, frames = GaitSet(config).eval(), torch.from_numpy(walk(6)).float()[None]
    whole = network(frames)
    torch.testing.assert_close(network(frames[:, [3, 0, 5, 1, 4, 2]]), whole)
    assert network(frames[:, :1]).shape == whole.shape == (1, network.parts, config.part_values)
    assert not torch.allclose(network(frames[:, :1]), whole)


@pytest.mark.parametrize(("taps", "stride", "margin"), [(3, 1, 1), (2, 2, 0), (1, 1, 0)])
def test_whole_rows_are_an_ordinary_convolution(taps, stride, margin):
    layer, features = RowConvolution(3, 5, (taps, 7), (stride, 1)), torch.randn(2, 3, 8, 7)
    expected = torch.conv2d(features, layer.weight, stride=(stride, 1), padding=(margin, 0))
    torch.testing.assert_close(layer(features), expected)


def test_batch_all_averages_over_the_non_zero_terms():
    points = torch.tensor([0.0, 1.0, 1.1, 5.0]).view(4, 1, 1)
    terms = [0.2 + 1 - 1.1, 0.2 + 1 - 0.1, 0.2 + 3.9 - 1.1, 0.2 + 3.9 - 0.1, 0.2 + 3.9 - 4]
    assert batch_all_triplet(points, torch.tensor([0, 0, 1, 1])).item() == pytest.approx(
        np.mean(terms), abs=1e-3
    )


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    def run(name, *stops):
        for until in stops:
            torch.manual_seed(0)
            model = torch.nn.Sequential(torch.nn.Conv2d(2, 3, 1), torch.nn.Dropout())

            def loss(random, _done, model=model):
                return (
                    model(torch.from_numpy(random.random((4, 2, 3, 3), np.float32))).square().mean()
                )

            fit(model, loss, Schedule(10, 0.05, 0.01), tmp_path / name, until)
        return model[0].weight

    torch.testing.assert_close(run("broken", 0.4, 1.0), run("whole", 1.0))
    assert not torch.allclose(run("short", 0.4), run("whole", 1.0))


def test_casias_own_folders_are_read_and_split(tmp_path):
    for person in ("001", "075"):
        write_frames(tmp_path / person / "cl-02" / "090", [*masks(3), 0 * masks(1)[0]])
    (training,), (test,) = split_walks(load_walks(tmp_path), "LT")
    assert (training.person, test.person, test.condition, test.view) == ("001", "075", "cl", "090")
    assert (test.silhouettes() == walk(3)).all()


@pytest.mark.parametrize(
    ("variant", "streams"),
    [
        ([], True),
        (["--pooling", "max", "--mgp", "--triplet"], True),
        (["--pooling", "attention"], False),
    ],
)
def test_gait_trains_on_a_users_folders(tmp_path, variant, streams):
    for person, girth in enumerate((0.06, 0.09, 0.13, 0.17)):
        for take in range(3):
            write_frames(
                tmp_path / f"data/person {person}/{take}",
                masks(12, take / 7, girth=girth, height=140 + take),
            )
    options = ["--steps", 6, "--people", 2, "--whitening-sets", 4, *variant]
    gait("train", "gait", tmp_path / "data", "--out", tmp_path, *options)
    embedder = GaitEmbedder(IdentifierSettings(model=str(tmp_path / "gaitset.onnx")))
    slim, again, stout = (
        embedder.embed(walk(20, start, girth=g)) for start, g in ((0, 0.06), (0.5, 0.06), (0, 0.17))
    )
    assert slim @ again > slim @ stout
    assert embedder.can_stream == streams
    if streams:
        frames = walk(50)
        in_parts, _ = embedder.extend(frames[40:], [embedder.extend(frames[:40], [])[1]])
        assert in_parts == pytest.approx(embedder.embed(frames[::-1]), abs=1e-4)
    assert (
        embedder.calibration.slope
        == json.loads((tmp_path / "held_out.json").read_text())["calibration"]["slope"]
        > 0
    )


def test_a_model_from_the_first_release_streams_by_its_maximum(tmp_path):
    learner = GaitLearner(replace(COMPACT, pooling="max"), people=2).eval()
    centres = learner.network.part_centres
    whitening = Whitening(torch.randn(64, len(centres), 64), torch.arange(64) % 4, centres)
    frames, calibration, path = walk(20), Calibration(20.0, 0.3), tmp_path / "old.onnx"
    example = Walk("a", "b", "", np.packbits(frames.swapaxes(1, 2), axis=2))
    export_gait(learner, whitening, example, calibration, path)
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"calibration": calibration.to_json()})
    onnx.save(model, path)
    embedder = GaitEmbedder(IdentifierSettings(model=str(path)))
    chunks = [embedder.extend(chunk, [])[1] for chunk in (frames[:5], frames[5:15])]
    assert embedder.extend(frames[15:], chunks)[0] == pytest.approx(
        embedder.embed(frames), abs=1e-5
    )


@torch.no_grad()
def test_fine_tuning_starts_from_exactly_the_shipped_network():
    network, crops = reid.ReidNetwork(reid.PRESETS["light"]).eval(), list(CROPS.values())
    batch = torch.from_numpy(network_input(crops, (96, 192)))
    start_from(network, SHIPPED_MODEL, batch)
    features = network(batch, torch.zeros(1, *reid.ROI_SHAPE)).numpy()
    assert features == pytest.approx(ReidEmbedder(TrackerSettings()).embed(crops), abs=1e-3)


def test_re_id_trains_on_a_users_folders(tmp_path):
    for name in ("red", "green", "blue"):
        write_frames(tmp_path / "data" / name, [CROPS[name]] * 2, "{}.JPG")
    gait("train", "reid", tmp_path / "data", "--out", tmp_path, "--steps", 3, "--no-roi")
    trained, shipped = (
        ReidEmbedder(TrackerSettings(model=model)).embed(list(CROPS.values()))
        for model in (str(tmp_path / "reid.onnx"), "")
    )
    assert trained.shape == (4, 256)
    assert 0.5 < trained[0] @ shipped[0] < 0.9999
