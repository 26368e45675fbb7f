import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.records import FrameTracks, SilhouetteSet, TrackView
from gait_identifier.accumulator import SilhouetteAccumulator
from gait_identifier.alignment import align
from gait_identifier.calibration import Calibration
from gait_identifier.embedder import GaitEmbedder, StreamingSet
from gait_identifier.enrolment import Enrolment
from gait_identifier.quality import Rejection
from gait_identifier.roster import Roster
from gait_identifier.settings import AccumulatorSettings, IdentifierSettings
from support.scenes import FPS, masks, walk


@pytest.fixture(scope="module")
def embedder():
    return GaitEmbedder(IdentifierSettings())


@given(
    st.floats(0, 1),
    st.integers(40, 180),
    st.integers(0, 50),
    st.integers(0, 50),
    st.sampled_from([1, 255]),
)
def test_alignment_removes_place_and_range(phase, height, down, across, white):
    (mask,) = masks(1, phase, height=height, top=10)
    silhouette = align(np.roll(mask // 255 * white, (down % 40, across), (0, 1)))
    assert (silhouette == align(mask)).all()
    assert silhouette.shape == (64, 44)
    assert silhouette[:2].any()
    assert silhouette[-2:].any()
    assert silhouette[:, :22].sum() <= silhouette.sum() / 2 <= silhouette[:, :23].sum()


@given(st.integers(1, 90), st.integers(1, 300), st.integers(0, 99), st.floats(0, 1))
def test_any_mask_gives_a_silhouette_or_none(height, width, seed, fill):
    silhouette = align(np.random.default_rng(seed).random((height, width)) < fill)
    assert silhouette is None or (silhouette.shape == (64, 44) and silhouette.max() == 1)


def accumulate(frames, box=(100, 50, 60, 150), overlap=0.0, stretches=None):
    accumulator, sets = SilhouetteAccumulator(AccumulatorSettings()), []
    for number, mask in enumerate(frames):
        track = TrackView(
            7, stretches[number] if stretches else 0, boxes.from_xywh(box), 0.9, overlap, mask=mask
        )
        sets += accumulator.update(FrameTracks(number / FPS, (320, 240), [track]))
    return accumulator, sets


def test_sets_are_bounded_and_numbered():
    _, sets = accumulate(masks(101))
    assert (sets[-1].first_number, len(sets[-1].silhouettes)) == (40, 60)


@pytest.mark.parametrize(
    ("reason", "frames", "how"),
    [
        (Rejection.OCCLUDED, masks(), {"overlap": 0.4}),
        (Rejection.CUT_OFF, masks(), {"box": (100, 90, 60, 150)}),
        (Rejection.TINY, masks(), {"box": (100, 50, 15, 40)}),
        (Rejection.MALFORMED, [0 * masks(1)[0], 0 * masks(1)[0] + 1] * 15, {}),
        (Rejection.STANDING, [masks(1)[0], cv2.dilate(masks(1)[0], np.ones((2, 2)))] * 15, {}),
    ],
)
def test_unfit_views_are_left_out_and_counted(reason, frames, how):
    accumulator, sets = accumulate(frames, **how)
    assert not sets
    assert accumulator.rejections == {reason: 30}


def test_a_new_stretch_starts_a_new_set_and_ends_an_enrolment():
    _, sets = accumulate(masks(42), stretches=[0] * 30 + [1] * 12)
    assert (sets[-1].stretch, sets[-1].first_number, len(sets[-1].silhouettes)) == (1, 0, 10)
    with pytest.raises(GaitError, match="changed person"):
        Enrolment(7).add(sets)


def test_streaming_equals_the_batch_and_embeds_each_silhouette_once(embedder):
    frames = np.vstack([walk(40, girth=0.16), walk(80, start=0.03)])
    stream, before, streamed = StreamingSet(embedder), embedder.frames_embedded, {}
    for end in range(5, 121, 5):
        newest = SilhouetteSet(1, 0, max(end - 60, 0), frames[max(end - 60, 0) : end])
        streamed[end] = stream.update(newest)
        assert stream.update(newest) is None
    assert embedder.frames_embedded - before == 120
    for end in (5, 60, 80, 120):
        assert streamed[end] == pytest.approx(
            embedder.embed(frames[max(end - 60, 0) : end]), abs=1e-5
        )
    assert streamed[120] @ streamed[60] < 0.95


def test_the_walking_direction_does_not_matter(embedder):
    frames = walk()
    # Toes and head forward: a figure that faces neither way is, like a back, never mirrored.
    frames[:, 61:] |= np.roll(frames[:, 61:], -3, -1)
    frames[:, :10] = np.roll(frames[:, :10], -2, -1)
    assert embedder.embed(frames) @ embedder.embed(np.roll(frames[..., ::-1], 1, -1)) > 0.999


def test_unknown_is_an_answer_and_a_tie_is_not_a_name():
    axes, calibration = np.eye(4), Calibration(20, 0.5)
    roster = Roster([("b", axes[1]), ("a", axes[0]), ("twin", axes[1])])
    assert roster.answer(axes[0], calibration, 0.8).name == "a"
    assert roster.answer(axes[3], calibration, 0.8).probability < 0.01
    tie = roster.answer(axes[1], calibration, 0.8)
    assert (tie.name, tie.probability) == (None, pytest.approx(0.5, abs=0.01))
    assert Roster([]).answer(axes[0], calibration, 0.8).nearest is None


def test_more_walks_improve_an_entry_among_a_thousand():
    random = np.random.default_rng(0)
    people = random.normal(size=(1000, 512))

    def a_walk_of(person):
        noisy = people[person] + random.normal(size=512)
        return noisy / np.linalg.norm(noisy)

    once, probe = [(str(person), a_walk_of(person)) for person in range(1000)], a_walk_of(5)
    often = once + [("5", a_walk_of(5)) for _ in range(5)]
    first, second = (
        Roster(walks).answer(probe, Calibration(40, 0.3), 0.8) for walks in (once, often)
    )
    assert first.nearest == second.name == "5"
    assert second.probability > first.probability
