import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

from gait_identifier.datasets import load_walks, split_walks
from gait_identifier.recognition.embedder import GaitEmbedder
from gait_identifier.settings import IdentifierSettings
from gait_identifier.training.network import GaitSet, RowConvolution
from gait_identifier.training.presets import PRESETS
from gait_tools.cli.train_commands import Pooling
from support.commands import gait
from support.scenes import masks, walk, write_frames

NETWORKS = {name: members[0].config for name, members in PRESETS.items()}
COMPACT = NETWORKS["compact"]
VARIANTS = [replace(COMPACT, pooling=kind.value) for kind in Pooling] + [
    replace(COMPACT, gei=True),
    replace(COMPACT, mgp=True, shared_hpm=True),
    NETWORKS["paper"],
    NETWORKS["ou-mvlp"],
]


def test_the_papers_network_has_the_papers_size():
    assert sum(p.numel() for p in GaitSet(NETWORKS["paper"]).parameters()) == 2_594_592


@pytest.mark.parametrize(("preset", "millions"), [("paper", 106), ("compact", 23), ("trio", 43)])
def test_multiply_adds_a_frame(preset, millions):
    with FlopCounterMode(display=False) as counter:
        for member in PRESETS[preset]:
            GaitSet(member.config).eval().frame_maps(torch.zeros(1, 1, 64, 44))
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


BOTH_WAYS = """
import numpy as np, torch
from gait_identifier.datasets import Walk
from gait_identifier.training.batches import SetSampler, StepBatches
from gait_identifier.training.recipe import Recipe
from support.scenes import walk

walks = [Walk(name, "0", "", np.packbits(walk(12).swapaxes(1, 2), axis=2)) for name in "ab"]
batches = StepBatches(SetSampler(walks, {"a": 0, "b": 1}), Recipe(4, 2, 2, (2, 9)), seed=0)
here, there = (list(batches.starting_at(1, in_parallel)) for in_parallel in (False, True))
assert [batch.sets.shape[1] for batch in here] == [2, 2, 4]
torch.testing.assert_close(here, there)
"""


def test_other_processes_draw_the_batches_that_this_one_would():
    """Apart, since the loader forks, and this process has the runtimes' threads."""
    subprocess.run([sys.executable, "-c", BOTH_WAYS], cwd=Path(__file__).parents[1], check=True)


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
        (["--preset", "compact", "--pooling", "max", "--mgp", "--triplet"], True),
        (["--preset", "compact", "--pooling", "attention"], False),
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
        assert in_parts.embedding == pytest.approx(embedder.embed(frames[::-1]), abs=1e-4)
    assert (
        embedder.calibrations[0].slope
        == json.loads((tmp_path / "held_out.json").read_text())["calibration"]["slope"]
        > 0
    )
