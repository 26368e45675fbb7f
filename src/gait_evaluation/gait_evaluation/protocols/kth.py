"""From video to name on KTH's walkers: identifying, following by name, and finding again."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.io.progress import with_progress
from gait_common.records import Frame
from gait_evaluation.detection_cache import Recording, frames_of
from gait_evaluation.harness import Harness, spliced
from gait_evaluation.tables import Table
from gait_follow.steps import BoxSelection
from gait_identifier.gallery.enrolment import to_enrol


class Walkers:
    """Enrols everyone from their first clip, for the experiments."""

    def __init__(self, harness: Harness, folder: Path) -> None:
        self._harness = harness
        self._clips = {
            (path.stem.split("_")[0], path.stem[-2:]): path
            for path in sorted(folder.glob("*_walking_d[134].*"))
        }
        self._people = [person for person, day in self._clips if day == "d1"]
        if len(self._people) < 2 or len(self._clips) != 3 * len(self._people):
            raise GaitError(
                f"{folder} needs personNN_walking_d1, d3 and d4 clips of two or more people"
            )
        needed = harness.configuration.gait_identifier.min_silhouettes
        for person in with_progress(self._people, "enrolling"):
            if not to_enrol(passes := self.passes(person, "d1"), needed)[1]:
                for gallery in ("everyone", person):
                    harness.chain(gallery=gallery).identifier.enrol(person, passes, looks=[])

    def passes(self, person: str, day: str) -> list[np.ndarray]:
        return self._harness.chain().observe(frames_of(self._clips[person, day])).prominent_passes()

    @cached_property
    def _recordings(self) -> dict[tuple[str, str], Recording]:
        wanted = {key: path for key, path in self._clips.items() if key[1] != "d4"}
        return {key: self._harness.recorder.record(path) for key, path in wanted.items()}

    def identification(self) -> Table:
        identifier, rows = self._harness.chain(gallery="everyone").identifier, {}
        for day in ("d3", "d4"):
            answers = {
                p: identifier.name_passes(self.passes(p, day))
                for p in with_progress(self._people, day)
            }
            rows[day] = {
                "clips": len(answers),
                "nearest is right": sum(answer.nearest == p for p, answer in answers.items()),
                "named rightly": sum(answer.name == p for p, answer in answers.items()),
                "named wrongly": sum(answer.name not in (p, None) for p, answer in answers.items()),
            }
        return Table("Identified, enrolled from d1", rows)

    def following_by_name(self) -> Table:
        def follows(name: str, walker: str, gallery: str) -> bool:
            chain = self._harness.chain(gallery=gallery)
            chain.select(name=name)
            return any(
                result.report.state.seen
                for _, result in chain.play(self._recordings[walker, "d3"].items())
            )

        pairs = self._pairs
        return Table(
            "Followed by name in d3",
            {
                "everyone enrolled": _counted(
                    {p: follows(*p, "everyone") for p in with_progress(pairs, "by name")}
                ),
                "only that name enrolled": _counted(
                    {p: follows(*p, p[0]) for p in with_progress(pairs, "by name")}
                ),
            },
        )

    def four_at_once(self) -> Table:
        """Four d3 clips in the quarters of one image. A report is right only in the name's own."""
        counts = {label: Counter[str]() for label in ("among them", "not among them")}
        groups = [self._people[start : start + 4] for start in range(0, len(self._people) - 3, 4)]
        for group in with_progress(groups, "tiled"):
            frames = list(_tiled([self._clips[person, "d3"] for person in group]))
            absent = [person for person in self._people if person not in group][:4]
            for name in group + absent:
                chain = self._harness.chain(gallery="everyone")
                chain.select(name=name)
                followed = [
                    group[_quarter(step.report.box, step.tracks.image_size)]
                    for _, step in chain.play(chain.detections(frames))
                    if step.report.state.seen and step.report.box is not None
                ]
                row = counts["among them" if name in group else "not among them"]
                row.update({"searches": 1, "found": int(name in followed)})
                row.update({"reports on someone else": len(followed) - followed.count(name)})
        return Table("Followed by name among four", {at: dict(row) for at, row in counts.items()})

    def finding_again(self) -> Table:
        def follows(target: str, walker: str, use_gait: bool) -> bool:
            before = self._recordings[target, "d1"]
            joined = spliced(before, self._recordings[walker, "d3"])
            results = self._harness.chain(use_gait).play(joined.items(), _first_whole_view(before))
            return any(
                result.report.state.seen for number, result in results if number > len(before)
            )

        rows = {
            label: _counted(
                {pair: follows(*pair, use_gait) for pair in with_progress(self._pairs, label)}
            )
            for label, use_gait in (("gait on", True), ("gait off", False))
        }
        return Table("Selected in d1, which is spliced to a d3", rows)

    @property
    def _pairs(self) -> list[tuple[str, str]]:
        return list(itertools.product(self._people, self._people))


def _tiled(clips: list[Path]) -> Iterator[Frame]:
    for four in zip(*map(frames_of, clips), strict=False):
        rows = (np.hstack([frame.image for frame in pair]) for pair in (four[:2], four[2:]))
        yield replace(four[0], image=np.vstack(list(rows)))


def _quarter(box: np.ndarray, image_size: tuple[int, int]) -> int:
    is_right, is_low = 2 * boxes.centres(box) >= image_size
    return int(is_right) + 2 * int(is_low)


def _counted(followed: dict[tuple[str, str], bool]) -> dict[str, Any]:
    own = [result for (wanted, walker), result in followed.items() if wanted == walker]
    others = [result for (wanted, walker), result in followed.items() if wanted != walker]
    return {
        "own clip": f"{sum(own)} of {len(own)}",
        "someone else's": f"{sum(others)} of {len(others)}",
    }


def _first_whole_view(recording: Recording) -> BoxSelection:
    for number, frame in recording.items():
        for person in frame.people:
            if person.score > 0.6 and not boxes.cut_edges(person.box, frame.image_size).any():
                return BoxSelection(number, person.box)
    raise GaitError("a d1 clip shows nobody whole")
