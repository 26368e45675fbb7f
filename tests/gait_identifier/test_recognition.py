import numpy as np
import pytest

from gait_common.records import SilhouetteSet
from gait_identifier.recognition.calibration import Calibration
from gait_identifier.recognition.embedder import GaitEmbedder, StreamingSet
from gait_identifier.recognition.roster import Roster
from gait_identifier.settings import IdentifierSettings
from support.scenes import walk


@pytest.fixture(scope="module")
def embedder():
    return GaitEmbedder(IdentifierSettings())


def test_streaming_equals_the_batch_and_embeds_each_silhouette_once(embedder):
    frames = np.vstack([walk(40, girth=0.16), walk(80, start=0.03)])
    stream, before, streamed = StreamingSet(embedder), embedder.frames_embedded, {}
    for end in range(5, 121, 5):
        newest = SilhouetteSet(1, 0, max(end - 60, 0), frames[max(end - 60, 0) : end])
        streamed[end] = stream.update(newest).embedding
        assert stream.update(newest) is None
    assert embedder.frames_embedded - before == 120
    for end in (5, 60, 80, 120):
        assert streamed[end] == pytest.approx(
            embedder.embed(frames[max(end - 60, 0) : end]), abs=1e-5
        )
    assert streamed[120] @ streamed[60] < 0.95


@pytest.mark.parametrize("ends", [(60, 65, 70), (15, 22, 61, 63), (20, 100, 105), (70, 15, 20)])
def test_a_stream_with_gaps_and_restarts_still_pools_the_whole_set(embedder, ends):
    frames, stream = np.vstack([walk(40, girth=0.16), walk(80, start=0.03)]), StreamingSet(embedder)
    for end in ends:
        first = max(end - 60, 0)
        streamed = stream.update(SilhouetteSet(1, 0, first, frames[first:end])).embedding
        assert streamed == pytest.approx(embedder.embed(frames[first:end]), abs=1e-5)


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


def test_a_gallery_of_one_asks_as_close_a_match_as_one_of_fifteen(embedder):
    axes, calibration = np.eye(16), embedder.calibrations[0]

    def name(cosine, enrolled):
        roster = Roster((str(person), axes[person]) for person in range(enrolled))
        probe = cosine * axes[0] + (1 - cosine**2) ** 0.5 * axes[15]
        return roster.answer(probe, calibration, IdentifierSettings().name_probability).name

    # The most alike of the held-out people reach 0.51.
    assert [name(0.51, 1), name(0.51, 15), name(0.54, 1), name(0.54, 15)] == [None, None, "0", "0"]


def test_an_unusual_walk_needs_a_closer_match_and_can_still_be_named():
    roster, calibration = Roster([("a", np.array([1.0, 0.0]))]), Calibration(23, 0.35)

    def name(cosine, trust):
        probe = np.array([cosine, (1 - cosine**2) ** 0.5])
        return roster.answer(probe, calibration, 0.97, trust).name

    assert [name(0.75, 1.0), name(0.75, 0.55), name(0.98, 0.55)] == ["a", None, "a"]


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
