import itertools
from dataclasses import replace

import pytest

from gait_common import boxes
from gait_common.records import TargetState
from gait_evaluation.detection_cache import frames_of
from gait_evaluation.ground_truth import read_mot
from gait_evaluation.harness import Harness
from gait_evaluation.protocols.following import evaluate_following
from gait_evaluation.protocols.tracking import evaluate_tracking
from gait_follow.configuration import Configuration
from gait_follow.steps import BoxSelection


@pytest.fixture(scope="module")
def sunnyday(data, models):
    models("yolo26n-seg.onnx")
    return data("ETH-Sunnyday")


@pytest.fixture(scope="module")
def harness(sunnyday):
    return Harness(Configuration())


def true_boxes(sequence, person):
    truth = read_mot(sequence)
    own = truth.people == person
    return dict(zip(truth.frames[own].tolist(), truth.boxes[own], strict=True))


@pytest.mark.parametrize("person", [4, 5])
def test_the_report_stays_on_the_selected_person(harness, sunnyday, person):
    truth = true_boxes(sunnyday, person)
    results = harness.chain().play(
        harness.recorder.record(sunnyday).items(), BoxSelection(1, truth[1])
    )
    fits = [
        boxes.iou(result.report.box[None], truth[number][None]).item()
        for number, result in results
        if result.report.state.seen and number in truth
    ]
    assert sum(fit >= 0.5 for fit in fits) >= 0.9 * len(truth)


def test_hota(harness, sunnyday):
    assert evaluate_tracking(harness, [sunnyday])[0].rows["mean"]["HOTA"] >= 60


def test_targets_are_found_again_after_the_camera_is_covered(harness, sunnyday):
    row = evaluate_following(harness, [sunnyday], ["covered"], [0.5], [True])[0].rows["covered"]
    assert row["mF"] >= 0.85
    assert row["wrong %"] <= 3


def test_a_target_who_comes_back_on_a_neighbours_track_is_not_her_own_rival(harness, data):
    truth = true_boxes(data("MOT16-09"), 12)
    frames = (
        replace(frame, image=0 * frame.image) if 294 <= frame.number < 354 else frame
        for frame in itertools.islice(frames_of(data("MOT16-09")), 215, 365)
    )
    chain = harness.chain()
    steps = dict(chain.play(chain.detections(frames), BoxSelection(234, truth[234])))
    assert steps[353].report.state == TargetState.LOST
    assert steps[365].report.state.seen
    assert boxes.iou(steps[365].report.box[None], truth[365][None]).item() > 0.5
