"""The detector under the tracker's word, on real frames."""

import itertools
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from gait_common import boxes
from gait_common.records import Attention, Frame
from gait_common.rotation import turned_image
from gait_evaluation.ground_truth import read_mot
from gait_follow import PersonTracker
from gait_follow.lookahead import detect_ahead
from gait_tools.sources import open_source
from person_detector.frozen_picture import FrozenPicture
from person_detector.gaze import Gaze
from person_detector.scan_beside import ScanBeside
from support.scenes import scene

NOBODY = boxes.stack([])


@pytest.fixture(scope="module")
def street(data):
    return list(itertools.islice(open_source(data("ETH-Sunnyday")).frames(), 28))


@pytest.fixture(scope="module")
def walker(data):
    truth = read_mot(data("ETH-Sunnyday"))
    own = truth.people == 4
    return dict(zip(truth.frames[own].tolist(), truth.boxes[own], strict=True))


@pytest.fixture(scope="module")
def networks(models):
    models("yolo26n-seg.onnx")
    return PersonTracker().networks


def fit(box, true_box):
    return boxes.iou(boxes.from_xywh(box)[None], true_box[None]).item()


def test_a_held_target_costs_three_scans_a_second_and_everyone_stays_listed(
    networks, street, walker
):
    chain, scans = PersonTracker(networks=networks), []
    chain.select(box=boxes.to_xywh(walker[1]))
    for frame in street:
        found = networks.detector.detect(frame.image, frame.stamp)
        step = chain.advance(found)
        assert fit(boxes.to_xywh(step.report.box), walker[frame.number]) > 0.5
        if frame.number <= 10:  # The man on the far left, who is never inside the window.
            (far_left,) = [track for track in step.tracks.tracks if track.box[0] < 130]
            assert (far_left.score > 0) == (found.examined is None)
        scans.append(found.examined is None)
    # Six are due in these two seconds. A window that is unsure of the target adds one.
    assert 6 <= sum(scans) <= 8


@pytest.mark.parametrize("how", ["by id", "the most prominent"])
def test_someone_outside_the_window_can_be_selected(networks, street, walker, how):
    chain = PersonTracker(networks=networks)
    chain.select(box=boxes.to_xywh(walker[1]))
    first = chain.advance(networks.detector.detect(street[0].image, street[0].stamp)).tracks.tracks
    where = boxes.stack([track.box for track in first])
    far_left, prominent = where[:, 0].argmin(), boxes.prominence(where, (640, 480)).argmax()
    start, wanted = (prominent, far_left) if how == "by id" else (far_left, prominent)
    chain.select(track_id=first[start].track_id)
    for frame in street[1:4]:
        step = chain.advance(networks.detector.detect(frame.image, frame.stamp))
    (outside,) = [one for one in step.tracks.tracks if one.track_id == first[wanted].track_id]
    assert outside.score == 0
    chain.select(track_id=outside.track_id if how == "by id" else None)
    reports = [chain.update(frame.image, frame.stamp) for frame in street[4:8]]
    assert reports[-1].state.seen
    assert {one.track_id for one in reports if one.state.seen} == {outside.track_id}


def test_an_empty_room_is_scanned_ten_times_a_second_and_a_newcomer_in_every_frame(
    networks, street, walker
):
    chain, whole = PersonTracker(networks=networks), []
    chain.select(box=boxes.to_xywh(walker[1]))
    # Its light flickers, or there would be nothing new to look at.
    empty = [np.full_like(street[0].image, 80 + 25 * (number % 4)) for number in range(55)]
    images = [frame.image for frame in street[:5]] + empty
    # She comes back elsewhere, outside the window.
    images += [np.roll(frame.image, 200, axis=1) for frame in street[5:13]]
    for number, image in enumerate(images):
        found = networks.detector.detect(image, number / 30)
        step = chain.advance(found)
        whole.append(found.examined is None)
    assert 10 <= sum(whole[30:60]) <= 13
    back = whole.index(True, 60)
    assert back <= 62
    assert all(whole[back : back + 3])
    assert fit(boxes.to_xywh(step.report.box), walker[13] + (200, 0, 200, 0)) > 0.5


@pytest.fixture
def canvases(networks, monkeypatch):
    """The width of each that the network is given."""
    widths, find = [], networks.detector.yolo.find

    def noting(canvas, min_score):
        widths.append(canvas.shape[1])
        return find(canvas, min_score)

    monkeypatch.setattr(networks.detector.yolo, "find", noting)
    return widths


@pytest.mark.parametrize("rotation", [0, 90])
def test_an_idle_robot_rests_until_something_moves(networks, street, canvases, rotation):
    settings = replace(networks.detector.settings, rotation=rotation)
    chain = PersonTracker(networks=replace(networks, detector=networks.detector.twin(settings)))
    wall = np.broadcast_to(np.linspace(60, 200, 640)[:, None], (480, 640, 3))
    random = np.random.default_rng(0)

    def people_in(image, number):
        noisy = (image + random.normal(0, 4, image.shape)).clip(0, 255).astype(np.uint8)
        return chain.update(turned_image(noisy, -rotation), number / 30).tracks

    assert not any(people_in(wall, number) for number in range(32))
    assert 4 <= len(canvases) <= 5
    assert people_in(street[0].image, 32)


def test_a_patient_detector_waits_for_its_next_scan_and_then_misses_no_frame(networks, street):
    flickering = [np.full_like(street[0].image, 80 + 60 * (number % 2)) for number in range(12)]
    images = flickering + [street[0].image] * 16
    frames = [Frame(number, number / 30, image) for number, image in enumerate(images)]
    detector = networks.detector.twin(networks.detector.settings, is_patient=True)
    detector.attention = Attention(None, NOBODY, None, is_held=False, is_quiet=False)
    found = [one.frame.number for one in detect_ahead(frames, detector) if one.detections.people]
    # The frame after the scan was planned before the scan had ended.
    assert found == [20, *range(22, 28)]


def test_without_a_tracker_an_empty_room_is_scanned_in_every_frame(networks, canvases):
    detector = networks.detector.twin(networks.detector.settings)
    for number in range(6):
        detector.detect(np.full((120, 160, 3), 110, np.uint8), number / 30)
    assert len(canvases) == 6


def test_a_clip_is_watched_through_a_window_unless_someone_else_is_in_it(
    networks, street, data, canvases
):
    chain = PersonTracker(networks=networks)
    alone = open_source(data("kth-walking") / "person01_walking_d1.mp4").frames()
    (walk,) = chain.observe(itertools.islice(alone, 80)).prominent_passes()
    assert len(walk) >= 40
    assert canvases.count(224) > 30
    canvases.clear()
    chain.observe(street[:16])
    assert canvases.count(640) == 16


@pytest.mark.parametrize("is_camera_fast", [False, True])
def test_behind_a_fast_camera_a_scan_joins_a_later_frame(networks, street, walker, is_camera_fast):
    chain, whole = PersonTracker(networks=networks), []
    chain.select(box=boxes.to_xywh(walker[1]))
    with closing(ScanBeside(networks.detector)) as beside:
        for frame in street[:10]:
            found = beside.detect(frame.image, frame.stamp, False)
            if is_camera_fast:
                beside.note_waiting_frame()
            if frame.number == 6:  # The second scan is due here. This waits for its end.
                beside.close()
            report = chain.advance(found).report
            assert fit(boxes.to_xywh(report.box), walker[frame.number]) > 0.5
            whole += [(frame, found)] if found.examined is None else []
    frame, found = whole[-1]
    assert frame.number == (7 if is_camera_fast else 6)
    where = boxes.stack([person.box for person in found.people])
    now = [one.box for one in networks.detector.everyone_in(frame.image) if one.score > 0.6]
    assert len(now) > 2
    assert ((boxes.iou(boxes.stack(now), where) > 0.6).sum(axis=1) == 1).all()


def test_a_window_that_misses_the_target_or_a_stale_word_gives_a_scan(networks, street, walker):
    def examined(attention):
        detector = networks.detector.twin(networks.detector.settings)
        detector.detect(street[0].image, 100.0)
        detector.attention = attention
        return detector.detect(street[1].image, 100.07).examined

    assert examined(Attention(100.0, NOBODY, walker[1], is_held=True)) is not None
    assert examined(Attention(98.0, NOBODY, walker[1], is_held=True)) is None
    empty_wall = walker[1] + (300, -150, 300, -150)
    assert examined(Attention(100.0, NOBODY, empty_wall, is_held=True)) is None


def test_someone_far_in_a_4k_image_is_selected_and_held(networks, street, walker):
    chain, corner = PersonTracker(networks=networks), np.array([1600, 840] * 2)
    chain.select(box=boxes.to_xywh(walker[1] + corner))
    image = np.full((2160, 3840, 3), 110, np.uint8)
    for frame in street[:10]:
        image[840:1320, 1600:2240] = frame.image
        assert fit(chain.update(image, frame.stamp).box, walker[frame.number] + corner) > 0.5


def test_the_tiles_of_a_search_show_a_small_person_whole_wherever_they_are(networks):
    gaze, person = Gaze(networks.detector.yolo), np.array([0, 0, 25, 60.0])
    lost = Attention(None, NOBODY, person)
    tiles = boxes.stack([gaze.plan((1280, 720), 0.0, lost, True).wider.box for _ in range(12)])
    places = np.random.default_rng(0).uniform(0, (1255, 660), (300, 2))
    inside = boxes.intersections(person + np.tile(places, 2), tiles)
    assert inside.max(axis=1) == pytest.approx(boxes.areas(person))


def test_a_frozen_camera_is_noticed_but_a_drawn_scene_may_stand_still(networks, street, walker):
    chain = PersonTracker(networks=networks)
    chain.select(box=boxes.to_xywh(walker[1]))
    reports = [chain.update(street[min(n, 5)].image, n / 14) for n in range(16)]
    assert [report.state.seen for report in reports[-5:]] == [True, True, False, False, False]
    assert "frozen" in reports[-1].reason
    assert chain.update(street[6].image, 16 / 14).state.seen
    frozen = FrozenPicture()
    assert not any(frozen.update(scene(min(n, 5) / 14), n / 14) for n in range(40))
