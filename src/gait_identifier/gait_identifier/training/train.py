"""Trains GaitSet, calibrates it on held-out people, and exports it."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from gait_common.io.files import replacing
from gait_common.io.progress import with_progress
from gait_identifier.datasets import Walk
from gait_identifier.recognition.calibration import Calibration
from gait_identifier.recognition.embedder import GaitEmbedder, at_cut
from gait_identifier.recognition.ranking import CONDITIONS, Embedded, rank_1_by_view
from gait_identifier.settings import IdentifierSettings
from gait_identifier.silhouettes.cuts import CUTS
from gait_identifier.training.batches import spread_frames
from gait_identifier.training.export import GaitExport
from gait_identifier.training.odds_fit import calibrate
from gait_identifier.training.presets import Member
from gait_identifier.training.recipe import Finishing
from gait_identifier.training.run import Run

RANKED_FRAMES = 20


def train_gait(
    walks: list[Walk],
    members: Sequence[Member],
    finishing: Finishing,
    device: torch.device,
    out: Path,
) -> Path:
    run = Run(walks, members, finishing.held_out, device, out)
    report, interim, model = out / "held_out.json", out / "held_out.onnx", out / "gaitset.onnx"
    if not report.exists():
        uncalibrated = dict.fromkeys(CUTS, Calibration(0.0, 0.0))
        for index in range(len(members)):
            run.train(index, run.first_part, finishing.held_out_until)
            run.cool_down(index, finishing.held_out_until)
        GaitExport(run, run.first_part, finishing.whitening_sets).write(uncalibrated, interim)
        _report_on(run.held_out, GaitEmbedder(IdentifierSettings(model=str(interim))), report)
    reported = json.loads(report.read_text())
    calibrations = {cut: Calibration(**reported[at_cut("calibration", cut)]) for cut in CUTS}
    sampler = run.everyone if finishing.held_out_until < 1 else run.first_part
    for index in range(len(members)):
        run.train(index, sampler, 1.0)
    GaitExport(run, sampler, finishing.whitening_sets).write(calibrations, model)
    return model


def _report_on(walks: list[Walk], embedder: GaitEmbedder, report: Path) -> None:
    random = np.random.default_rng(0)
    sets = (walk.silhouettes(spread_frames(len(walk), RANKED_FRAMES, random)) for walk in walks)
    embedded = Embedded(
        walks, np.array([embedder.embed(s) for s in with_progress(sets, "held out", len(walks))])
    )
    rank_1 = {
        condition: round(rank_1_by_view(probes, embedded.gallery())["mean"], 1)
        for condition in CONDITIONS
        if len(set((probes := embedded.probes(condition)).views)) > 1
    }
    found = {at_cut("calibration", cut): asdict(calibrate(walks, embedder, cut)) for cut in CUTS}
    with replacing(report) as draft:
        draft.write_text(json.dumps(found | {"rank_1": rank_1}))
