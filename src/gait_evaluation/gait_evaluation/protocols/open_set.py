"""Naming the enrolled and nobody else, at the shipped threshold."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gait_common.io.progress import with_progress
from gait_common.silhouette_bits import HEIGHT
from gait_evaluation.tables import Table
from gait_identifier.datasets import Walk
from gait_identifier.identifier import describe_passes
from gait_identifier.recognition.embedder import Description, GaitEmbedder
from gait_identifier.recognition.ranking import Embedded
from gait_identifier.recognition.roster import Roster
from gait_identifier.settings import IdentifierSettings
from gait_identifier.silhouettes.body_share import BodyShare
from gait_identifier.silhouettes.cuts import WHOLE
from gait_identifier.silhouettes.mask_files import silhouettes_of

DRAWS = 10
REMOVED_PERCENTS = (20, 50)

Probe = tuple[str, Description | None]
"""Who it is, and their walk, unless that gives no answer."""


class OpenSet:
    """Each case is run over ten draws of who is enrolled."""

    def __init__(
        self,
        walks: Sequence[Walk],
        described: Sequence[Description],
        embedder: GaitEmbedder,
        settings: IdentifierSettings,
    ) -> None:
        self._walks = Embedded(walks, np.array([one.embedding for one in described]))
        self._described = {id(walk): one for walk, one in zip(walks, described, strict=True)}
        self._embedder, self._settings = embedder, settings

    def whole_bodies(self) -> Table:
        gallery, normal, coats = self._walks.gallery(), *map(self._walks.probes, ("nm", "cl"))
        one_walk = gallery.where([(w.take, w.view) == ("nm-01", "090") for w in gallery.walks])
        cases = {f"NM, {count} enrolled": (gallery, normal, count) for count in (25, 10, 1)} | {
            "CL, 25 enrolled": (gallery, coats, 25),
            "NM from behind, 25 enrolled": (gallery, normal.where(normal.views == "180"), 25),
            "CL from behind, 25 enrolled": (gallery, coats.where(coats.views == "180"), 25),
            "NM at 90, 25 enrolled from one walk at 90": (
                one_walk,
                normal.where(normal.views == "090"),
                25,
            ),
            "NM at any view, 25 enrolled from one walk at 90": (one_walk, normal, 25),
        }
        rows = {
            label: self._trial({WHOLE: known}, self._whole(probes), count)
            for label, (known, probes, count) in cases.items()
            if count < len(set(known.people))
        }
        return Table(f"Open set, named from probability {self._settings.name_probability}", rows)

    def _whole(self, probes: Embedded) -> list[Probe]:
        return [(walk.person, self._described[id(walk)]) for walk in probes.walks]

    def cut_bodies(self) -> Table:
        """The run time is not told how much was removed."""
        behind = [walk for walk in self._walks.probes("nm").walks if walk.view == "180"]
        probes = {percent: self._without_top(behind, percent) for percent in REMOVED_PERCENTS}
        cuts = {seen.cut for some in probes.values() for _, seen in some if seen}
        galleries = {cut: self._gallery_at(cut) for cut in cuts}
        rows = {
            f"without the top {percent}%, {count} enrolled": self._trial(galleries, some, count)
            for percent, some in probes.items()
            for count in (25, 1)
        }
        return Table("Open set, NM from behind", rows)

    def _without_top(self, walks: Sequence[Walk], percent: int) -> list[Probe]:
        top, body_share = round(HEIGHT * percent / 100), BodyShare()
        passes = ([silhouettes_of(walk.silhouettes()[:, top:], body_share)] for walk in walks)
        return [
            (walk.person, describe_passes(one, self._embedder, self._settings.min_silhouettes))
            for walk, one in zip(walks, passes, strict=True)
        ]

    def _gallery_at(self, cut: int) -> Embedded:
        if cut == WHOLE:
            return self._walks.gallery()
        walks = self._walks.gallery().walks
        sets = with_progress((walk.silhouettes() for walk in walks), f"cut {cut}", len(walks))
        return Embedded(walks, np.array([self._embedder.embed(one, cut) for one in sets]))

    def _trial(
        self, galleries: dict[int, Embedded], probes: list[Probe], enrolled: int
    ) -> dict[str, Any]:
        everyone, outcomes = np.unique(self._walks.gallery().people), []
        threshold = self._settings.name_probability
        for random in map(np.random.default_rng, range(DRAWS)):
            known = random.permutation(everyone)[:enrolled]
            rosters = {cut: _roster(gallery, known) for cut, gallery in galleries.items()}
            for person, seen in probes:
                name = None
                if seen:
                    calibration = self._embedder.calibrations[seen.cut]
                    name = (
                        rosters[seen.cut]
                        .answer(seen.embedding, calibration, threshold, seen.trust)
                        .name
                    )
                outcomes.append((person in known, name == person, name is not None))
        is_known, is_right, is_named = np.array(outcomes).T
        return {
            "named rightly %": 100 * float(is_right[is_known].mean()),
            "named wrongly %": 100 * float((is_named & ~is_right)[is_known].mean()),
            "strangers named %": 100 * float(is_named[~is_known].mean()),
        }


def _roster(gallery: Embedded, people: np.ndarray) -> Roster:
    known = gallery.where(np.isin(gallery.people, people))
    return Roster(zip(known.people.tolist(), known.embeddings, strict=True))
