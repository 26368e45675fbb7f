import numpy as np
import pytest

from gait_common.records import TargetState
from support.crowds import Street, box_at


def states(reports):
    return list(dict.fromkeys(report.state.name for report in reports))


def test_the_states_in_order():
    street = Street()
    assert states(street.stay(1, red=100)) == ["NO_TARGET"]
    street.tracker.select_most_prominent()
    assert states(street.stay(2, red=100) + street.stay(1)) == [
        "LEARNING",
        "TRACKING",
        "PREDICTED",
        "LOST",
    ]
    street.time += 3600
    reports = street.stay(1, red=500, green=100)
    assert states(reports) == ["LOST", "TRACKING"]
    assert reports[-1].box[0] == 500


@pytest.mark.parametrize("fps", [4, 15, 60])
def test_identity_holds_through_a_crossing_at_any_frame_rate(fps):
    street = Street(fps)
    street.follow(red=100, green=400)
    before = street.track_at(100)
    for shift in np.linspace(0, 300, 3 * fps):
        report = street.step(red=100 + shift, green=400 - shift)
        assert not report.state.seen or report.box[0] == 100 + shift
    assert report.state == TargetState.TRACKING
    assert street.track_at(400).track_id == before.track_id
    assert street.track_at(400).stretch > before.stretch


def test_two_people_who_meet_and_turn_back_are_not_swapped():
    street = Street()
    street.follow(red=100, green=300)
    for shift in [*range(0, 100, 8), *range(100, 0, -8)]:
        report = street.step(red=100 + shift, green=300 - shift)
        assert not report.state.seen or report.box[0] == 100 + shift
    assert report.state == TargetState.TRACKING


def test_ids_hold_through_a_pan_that_swaps_look_alikes_places():
    street = Street()
    first = street.follow(red=200, twin=300)
    for x in (300, 200, 300, 400):
        report = street.step(pan=x - street.tracker.report.box[0], red=x, twin=x + 100)
        assert (report.track_id, report.box[0]) == (first.track_id, x)


def test_someone_seen_beside_the_target_is_not_the_target():
    street = Street()
    street.follow(red=100, twin=400)
    assert not any(report.state.seen for report in street.stay(6, twin=400))


def test_two_equally_good_candidates_are_both_refused():
    street = Street()
    street.follow(red=100)
    street.stay(5)
    report = street.stay(3, red=300, twin=500)[-1]
    assert (report.state, report.reason) == (TargetState.LOST, "two people are like the target")


def test_a_box_waits_briefly_and_never_takes_a_neighbour():
    street = Street()
    street.step(green=160)
    street.tracker.select_box(box_at(100), None)
    reports = [street.step(green=x) for x in range(160, 100, -6)] + street.stay(2, green=100)
    assert states(reports) == ["SEARCHING", "NO_TARGET"]
    street.tracker.select_box(box_at(400), None)
    assert states(street.stay(0.5) + street.stay(0.5, red=400)) == ["SEARCHING", "LEARNING"]


def test_a_narrow_box_on_someone_who_strides_waits_for_their_next_step():
    street = Street()
    street.step(red=100)
    street.tracker.select_box(box_at(118, width=24), None)
    assert street.stay(0.5, red=108, widths={"red": 44})[-1].state.seen


def test_a_box_in_an_earlier_image_means_who_was_there_then():
    street = Street()
    street.stay(1, red=100, green=300)
    then = street.time
    for shift in range(0, 200, 10):
        street.step(red=100 + shift, green=300 - shift)
    street.tracker.select_box(box_at(100), then)
    assert street.stay(1, red=300, green=100)[-1].box[0] == 300
    street.tracker.select_box(box_at(100), then + 1000)
    assert states(street.stay(6, green=100)) == ["SEARCHING", "NO_TARGET"]


def test_auto_selection_happens_once():
    street = Street(auto_select=True)
    assert street.stay(3, red=290, green=20)[-1].box[0] == 290
    assert states(street.stay(8, green=290)) == ["PREDICTED", "LOST"]
    street.tracker.clear()
    assert states(street.stay(3, green=290)) == ["NO_TARGET"]


def after_absence(use_gait, walk, **places):
    street = Street(use_gait=use_gait)
    street.follow(red=100)
    street.hear_gait(street.track_at(100), 0)
    street.stay(0.2, red=100)
    street.stay(5)
    street.step(**places)
    street.hear_gait(street.track_at(400), walk)
    return street.stay(3, **places)[-1].state


def test_gait_finds_a_target_who_changed_clothes():
    assert after_absence(True, walk=0, blue=400) == TargetState.TRACKING
    assert after_absence(False, walk=0, blue=400) == TargetState.LOST
    assert after_absence(True, walk=1, blue=400) == TargetState.LOST


def test_the_targets_walk_does_not_vouch_for_someone_who_took_over_their_track():
    street = Street()
    street.follow(red=100)
    street.hear_gait(street.track_at(100), 0)
    street.stay(0.2, red=100)
    assert states(street.stay(2, green=100)) == ["PREDICTED", "LOST"]


def test_gait_vetoes_a_look_alike():
    assert after_absence(True, walk=1, twin=400) == TargetState.LOST
    assert after_absence(False, walk=1, twin=400) == TargetState.TRACKING


def test_a_name_is_found_by_gait_and_then_held_by_appearance():
    street = Street()
    street.tracker.select_name("owner")
    street.stay(1, red=100, green=400)
    street.hear_gait(street.track_at(400), 1, "guest")
    assert states(street.stay(1, red=100, green=400)) == ["SEARCHING"]
    street.hear_gait(street.track_at(100), 0, "owner")
    assert states(street.stay(3, red=100, green=400)) == ["SEARCHING", "LEARNING", "TRACKING"]
    street.stay(6)
    report = street.stay(1, red=500)[-1]
    assert (report.state, report.name) == (TargetState.TRACKING, "owner")


def test_a_late_gait_result_misses_a_track_that_may_have_changed_person():
    street = Street()
    street.tracker.select_name("owner")
    street.stay(1, red=100)
    before = street.track_at(100)
    street.stay(0.6)
    street.step(red=100)
    assert street.track_at(100).track_id == before.track_id
    street.hear_gait(before, 0, "owner")
    assert states(street.stay(2, red=100)) == ["SEARCHING"]


@pytest.mark.parametrize(
    ("silhouettes", "is_enrolling", "share"), [(30, False, 1), (60, False, 1 / 3), (60, True, 1)]
)
def test_a_walk_that_is_known_is_watched_a_third_of_the_time(silhouettes, is_enrolling, share):
    street, asked = Street(), []
    street.follow(red=100)
    street.hear_gait(street.track_at(100), 0, silhouettes=silhouettes)
    street.tracker.enrolling = street.track_at(100).track_id if is_enrolling else None
    for _ in range(12 * street.fps):
        street.step(red=100)
        asked.append(len(street.tracker.attention.masks))
    assert sum(asked) / len(asked) == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize("frames", [1, 2, 3])
def test_a_steady_target_is_looked_at_ten_times_a_second_and_a_stand_in_at_once(frames):
    street, looks = Street(fps=30), 0
    street.follow(red=100)
    for _ in range(30 + frames):
        street.step(red=100)
        looks += street.track_at(100).feature is not None
    assert 10 <= looks <= 13
    assert not street.step(blue=100).state.seen
