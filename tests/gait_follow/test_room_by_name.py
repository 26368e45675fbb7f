"""The robot's own case, on real video: enrolled in windows, and searched for in scans."""

import itertools
from dataclasses import replace

from gait_common import boxes
from gait_evaluation.ground_truth import read_single_target
from gait_follow import Configuration, PersonTracker
from gait_follow.steps import BoxSelection
from gait_tools.sources import open_source

ENROLLED_FRAMES, FIRST_SEARCHED, LAST_SEARCHED = 240, 300, 600


def test_a_man_is_found_by_his_walk_alone_and_the_other_is_not(data, models, tmp_path):
    models("yolo26n-seg.onnx")
    truth, frames = read_single_target(data("room")), open_source(data("room")).frames
    usual = Configuration()
    settings = replace(usual.gait_identifier, gallery=str(tmp_path / "gallery"))
    chain = PersonTracker(replace(usual, gait_identifier=settings))
    seen = chain.observe(itertools.islice(frames(), ENROLLED_FRAMES), BoxSelection(1, truth[1]))
    chain.identifier.enrol("owner", seen.passes_to_enrol(), looks=[])
    chain.select(name="owner")
    later = chain.detections(itertools.islice(frames(), FIRST_SEARCHED, LAST_SEARCHED))
    followed = {n: step.report.box for n, step in chain.play(later) if step.report.state.seen}
    assert followed.keys() <= truth.keys(), "someone was followed while he was away"
    fits = [boxes.iou(box[None], truth[n][None]).item() for n, box in followed.items()]
    assert len(fits) > 30
    assert min(fits) > 0.3
