"""A walker whose top is above the image, as a low camera has them."""

import numpy as np
import pytest

from gait_common.errors import GaitError
from gait_common.records import FrameTracks, TrackView
from gait_identifier.datasets import load_walks
from gait_identifier.identifier import GaitIdentifier
from gait_identifier.recognition.embedder import GaitEmbedder
from gait_identifier.settings import AccumulatorSettings, IdentifierSettings
from gait_identifier.silhouettes.accumulator import SilhouetteAccumulator
from gait_identifier.silhouettes.body_share import BodyShare
from gait_identifier.silhouettes.cuts import blank_rows
from gait_identifier.silhouettes.mask_files import silhouettes_of
from gait_identifier.silhouettes.quality import Rejection

OWNER, STRANGERS = "031", ["032", "033", "034", "035"]


@pytest.fixture(scope="module")
def backs(data):
    walks = load_walks(data("casia-b-64x44.npz"))
    return {(one.person, one.take): one.silhouettes() for one in walks if one.view == "180"}


@pytest.fixture(scope="module")
def identifier(backs, tmp_path_factory):
    settings = IdentifierSettings(gallery=str(tmp_path_factory.mktemp("cut") / "gallery"))
    identifier = GaitIdentifier(settings, GaitEmbedder(settings))
    identifier.enrol("owner", [backs[OWNER, take] for take in ("nm-01", "nm-02")], [])
    return identifier


def watch(silhouettes, hidden_rows, track_id=1):
    """Each is 320 px high, less what the image's top hides."""
    accumulator, sets = SilhouetteAccumulator(AccumulatorSettings()), []
    for number, (one, rows) in enumerate(zip(silhouettes, hidden_rows, strict=False)):
        box = np.array([200.0, 0 if rows else 30, 420, 320 - 5 * rows if rows else 350])
        track = TrackView(track_id, 0, box, 0.9, 0.0, mask=one[rows:].repeat(2, 0).repeat(2, 1))
        sets += accumulator.update(FrameTracks(number / 25, (640, 480), [track]))
    return accumulator, sets


@pytest.mark.parametrize(("rows", "cut"), [(13, 16), (28, 32)])
def test_the_owner_is_named_by_what_is_seen_and_no_stranger_is(backs, identifier, rows, cut):
    names = []
    for person in (OWNER, *STRANGERS):
        _, sets = watch(backs[person, "nm-05"], [rows] * 99, int(person) + 100 * rows)
        assert np.median(blank_rows(sets[-1].silhouettes)) == pytest.approx(rows, abs=4)
        answers = identifier.update(sets)
        assert len(answers[-1].embedding) == identifier.embedder.lengths[cut]
        names.append({answer.name for answer in answers} - {None})
    assert names == [{"owner"}, set(), set(), set(), set()]


def test_someone_who_comes_nearer_is_known_all_the_way(backs, identifier):
    walk = np.vstack([backs[OWNER, take] for take in ("nm-05", "nm-06")])
    _, sets = watch(walk, [0] * 40 + [10] * 999)
    answers, lengths = identifier.update(sets), identifier.embedder.lengths
    assert [len(answers[i].embedding) for i in (0, -1)] == [lengths[0], lengths[16]]
    assert {answer.nearest for answer in answers} == {answers[-1].name} == {"owner"}
    whole = identifier.embedder.embed(sets[-1].silhouettes, 16)
    assert answers[-1].embedding == pytest.approx(whole, abs=1e-4)


def test_the_shins_alone_are_too_little_and_a_headless_walk_is_not_enrolled(backs, identifier):
    accumulator, sets = watch(backs[OWNER, "nm-05"], [46] * 99)
    assert not identifier.update(sets)
    assert accumulator.rejections.most_common(1)[0][0] == Rejection.TOO_NEAR
    _, sets = watch(backs[OWNER, "nm-05"], [13] * 99)
    with pytest.raises(GaitError, match="step back"):
        identifier.enrol("near", [sets[-1].silhouettes], [])


def test_a_whole_bodys_mask_in_two_pieces_is_left_out_from_files_as_from_a_camera(backs):
    walk = backs[OWNER, "nm-05"].copy()
    walk[::2, 22:24] = 0
    from_files = silhouettes_of(walk, BodyShare())
    assert len(from_files) == len(walk) // 2
    assert watch(walk, [0] * 999)[0].rejections[Rejection.MALFORMED] == len(walk[::2])
