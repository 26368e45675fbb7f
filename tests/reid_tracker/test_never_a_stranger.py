"""Scripted cases in which a few frames of evidence point to the wrong person."""

import numpy as np
import pytest

from gait_common.records import Detection, FrameDetections, TargetState
from support.crowds import CROPS, Street, box_at

ABREAST = {"green": 60, "blue": 220, "red": 380}


def reported(reports):
    """Where reports of a seen target were."""
    return {report.box[0] for report in reports if report.state.seen}


def searching(**places):
    street = Street()
    street.tracker.select_name("owner")
    street.stay(1, **places)
    return street


def test_everyone_in_view_is_examined_before_a_choice_by_name():
    street = Street(masks=True)
    street.tracker.select_name("owner")
    street.stay(1, **ABREAST)
    assert len(street.tracker.attention.masks) == 3
    street.hear_gait(street.track_at(60), 1, "owner", 6.0)
    reports = street.stay(1.5, **ABREAST)
    assert not reported(reports)
    assert reports[-1].reason == "looking at everyone's walk before choosing"
    street.hear_gait(street.track_at(220), 2, nearest="owner", odds=-8.0)
    street.hear_gait(street.track_at(380), 0, "owner", 14.0)
    assert reported(street.stay(2, **ABREAST)) == {380}


def test_someone_too_small_for_gait_is_asked_for_last():
    street = searching(**ABREAST)
    far = Detection(np.array([560.0, 100, 575, 140]), 0.9, CROPS["red"])
    near = Detection(box_at(60), 0.9, CROPS["green"], mask=np.ones((8, 3), np.uint8))
    for number in range(1, 5):
        street.tracker.update(FrameDetections(street.time + number / 15, (640, 480), [far, near]))
    assert street.tracker.attention.masks[:, 0].tolist() == [60, 560]


def test_someone_who_gives_no_walk_is_not_waited_for_for_ever():
    street = Street(masks=True)
    street.tracker.select_name("owner")
    street.stay(1, **ABREAST)
    street.hear_gait(street.track_at(380), 0, "owner")
    assert reported(street.stay(4, **ABREAST)) == {380}


def test_a_choice_by_name_stays_under_review():
    street = searching(green=60)
    street.hear_gait(street.track_at(60), 1, "owner", 6.0)
    assert reported(street.stay(4, green=60)) == {60}
    street.stay(1, green=60, red=380)
    assert len(street.tracker.attention.masks) == 2
    street.hear_gait(street.track_at(380), 0, "owner", 14.0)
    assert reported(street.stay(2, green=60, red=380)) == {380}
    street.stay(6)
    assert not reported(street.stay(3, green=300))


def test_a_walk_that_the_identifier_calls_unknown_finds_nobody():
    street = searching(green=100)
    street.hear_gait(street.track_at(100), 1, nearest="owner", odds=5.0)
    assert not reported(street.stay(5, green=100))


def test_another_name_ends_the_choice_and_takes_what_was_learned_with_it():
    street = searching(green=100)
    street.hear_gait(street.track_at(100), 1, "owner")
    assert reported(street.stay(4, green=100)) == {100}
    street.hear_gait(street.track_at(100), 1, "guest")
    assert not reported(street.stay(2, green=100))
    street.stay(6)
    street.stay(1, green=400)
    street.hear_gait(street.track_at(400), 1)
    assert not reported(street.stay(3, green=400))
    assert street.tracker.target_looks() == []


@pytest.mark.parametrize("odds", [4.0, 30.0])
def test_no_walk_makes_a_bystander_the_target(odds):
    street = Street()
    street.follow(red=100, green=400)
    street.hear_gait(street.track_at(100), 0, "owner")
    street.stay(1, red=100, green=400)
    street.stay(1, green=400)
    street.hear_gait(street.track_at(400), 0, "owner", odds)
    assert not reported(street.stay(5, green=400))
    assert reported(street.stay(1, red=100, green=400)) == {100}


def test_old_looks_outlast_a_wrong_guess_by_walk():
    street = Street()
    street.follow(red=100)
    street.hear_gait(street.track_at(100), 0)
    street.stay(0.2, red=100)
    street.stay(5)
    street.step(blue=400)
    street.hear_gait(street.track_at(400), 0)
    assert reported(street.stay(30, blue=400)) == {400}
    street.stay(5)
    assert reported(street.stay(1, red=100)) == {100}


@pytest.mark.parametrize("frames", [2, 30, 150])
def test_a_rival_who_was_just_seen_still_counts(frames):
    street = Street()
    street.follow(red=100)
    street.stay(5)
    reports = street.stay(1, red=300, twin=500) + street.stay(frames / street.fps, twin=500)
    assert not reported(reports + street.stay(1, red=300, twin=500))


@pytest.mark.parametrize("seconds", [0.4, 1.0])
def test_the_confirmation_time_is_a_real_minimum(seconds):
    street = Street(confirmation_time=seconds)
    street.follow(red=100)
    street.stay(5)
    waited = [report.state.seen for report in street.stay(2, red=400)].index(True) / street.fps
    assert waited == pytest.approx(seconds, abs=0.01)


def test_a_double_who_was_seen_long_ago_no_longer_blocks_the_target():
    street = Street()
    street.follow(red=100)
    street.stay(2, red=100, twin=400)
    street.stay(6)
    assert not reported(street.stay(2, twin=250))
    street.time += 3600
    assert reported(street.stay(1, red=500)) == {500}


def test_the_selected_view_is_learned_at_once():
    street = Street()
    street.step(red=100, green=400)
    street.tracker.select_box(box_at(100), None)
    street.stay(0.8, green=400)
    assert reported(street.stay(1, red=100, green=400)) == {100}


@pytest.mark.parametrize("fps", [1, 2, 60])
def test_any_frame_rate_follows_and_finds_again(fps):
    street = Street(fps)
    street.follow(red=100, green=400)
    assert {r.state for r in street.stay(3, red=100, green=400)} == {TargetState.TRACKING}
    street.stay(6, green=400)
    assert reported(street.stay(3, red=250, green=400)) == {250}


def test_someone_selected_while_hidden_is_not_traded_for_the_one_in_front():
    street = Street()
    for x in range(300, 200, -10):
        street.step(red=100, green=x)
    for x in range(200, 130, -10):
        street.step(green=x)
    street.tracker.select_box(box_at(100), None)
    assert "partly hidden" in street.tracker.report.reason
    assert not reported([street.step(green=x) for x in range(130, 0, -10)])
    assert reported(street.stay(1, red=100, green=0)) == {100}


def test_whoever_was_where_the_target_could_not_be_is_not_the_target():
    street = Street()
    street.follow(red=100)
    street.stay(0.25)
    assert not reported(street.stay(8, twin=500))
    assert reported(street.stay(2, red=100, twin=500)) == {100}


def test_the_reason_says_how_near_the_best_candidate_came():
    street = Street()
    street.follow(red=100)
    street.stay(5)
    reason = street.stay(1, green=300)[-1].reason
    (candidate,) = street.frame.candidates
    assert f"track {candidate.track_id} has {candidate.odds:.1f} of the 2.8 needed" in reason
    assert reason.endswith("and only one side of the target was learned")


def test_forgetting_a_name_ends_the_search_and_the_following():
    for seconds in (0.1, 4):
        street = searching(red=100)
        street.hear_gait(street.track_at(100), 0, "owner")
        street.stay(seconds, red=100)
        street.tracker.set_enrolled(["guest"])
        street.hear_gait(street.track_at(100), 0, "owner")
        assert {(r.state.name, r.name) for r in street.stay(2, red=100)} == {("NO_TARGET", "")}


def test_forgetting_a_selected_target_drops_their_name_and_walk():
    street = Street()
    street.follow(red=100)
    street.hear_gait(street.track_at(100), 0, "owner")
    assert street.step(red=100).name == "owner"
    street.tracker.set_enrolled([])
    street.hear_gait(street.track_at(100), 0, "owner")
    assert {(r.state.name, r.name) for r in street.stay(1, red=100)} == {("TRACKING", "")}
    street.stay(5)
    street.step(blue=400)
    street.hear_gait(street.track_at(400), 0)
    assert not reported(street.stay(3, blue=400))


@pytest.mark.parametrize(
    ("age", "odds", "is_found"), [(60, 6, False), (60, 9, True), (4e4, 6, True)]
)
def test_fresh_looks_that_contradict_a_walk_raise_the_proof(age, odds, is_found):
    earlier = Street()
    earlier.follow(red=100)
    street = Street()
    street.tracker.select_name("owner")
    street.tracker.recall("owner", earlier.tracker.target_looks(), age)
    street.stay(1, blue=400)
    street.hear_gait(street.track_at(400), 0, "owner", odds)
    assert bool(reported(street.stay(2, blue=400))) == is_found


def test_a_box_that_takes_in_a_crossing_double_is_not_reported():
    street = Street()
    street.follow(red=200, twin=300)
    for x in range(300, 230, -5):
        street.step(red=200, twin=x)
    merged = [street.step(red=200, twin=232, widths={"red": width}) for width in (85, 110, 110)]
    assert max(one.box[2] - one.box[0] for one in merged if one.state.seen) == 85


@pytest.mark.parametrize(("passer_by", "counts"), [("green", False), ("blue", True)])
def test_a_newcomer_raises_the_proof_and_a_companion_who_returns_does_not(passer_by, counts):
    street = Street()
    street.follow(red=100, green=300)
    for _ in range(2):
        street.stay(5)
        street.stay(1, **{passer_by: 300})
    street.step(red=500)
    (candidate,) = street.frame.candidates
    assert (candidate.place < 0) == counts


def test_of_two_alike_who_vanish_side_by_side_neither_is_taken_alone():
    street = Street()
    street.follow(red=100)
    street.stay(1, red=100, twin=150)
    street.stay(2)
    assert not reported(street.stay(2, twin=150))


@pytest.mark.parametrize(("seconds", "is_taken"), [(0.2, True), (0.9, False)])
def test_someone_who_comes_late_into_an_empty_box_must_fit_it_well(seconds, is_taken):
    street = Street()
    street.step()
    street.tracker.select_box(box_at(100), None)
    street.stay(seconds)
    assert bool(reported(street.stay(2, red=130))) == is_taken


def test_a_lost_track_goes_to_nobody_far_behind_whom_re_id_has_not_seen():
    street = Street()
    own = street.follow(red=100).track_id
    street.stay(2)
    far = Detection(np.array([112.0, 130, 148, 222]), 0.9, CROPS["green"])
    window = np.array([0.0, 40, 280, 320])
    frame = FrameDetections(street.time + 0.07, (640, 480), [far], examined=window)
    assert [one.track_id == own for one in street.tracker.update(frame).tracks] == [False]


@pytest.mark.parametrize("margin", [0.5, 2.0])
def test_unchanging_evidence_gives_an_unchanging_answer(margin):
    street = Street(acquire_margin=margin)
    street.follow(red=100)
    street.stay(0.4)
    reports = street.stay(3, red=100, twin=122)
    assert {report.state.seen for report in reports[5:]} == {margin < 1}
