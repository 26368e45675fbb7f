"""The walk of one person in a source, for `gait enroll` and `gait identify`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.files import image_folders_under, images_in
from gait_common.limits import MAX_SET_LENGTH
from gait_common.records import FrameDetections
from gait_identifier.datasets import read_silhouettes
from gait_tools.pipeline import Pipeline

COMPANY_TIME = 0.5
"""Two people who are in view together for longer than this are two people."""
COMPANY_SCORE = 0.5
SHORTEST_PASS = 10


@dataclass
class Walker:
    """One track."""

    prominence: list[float] = field(default_factory=list)
    stretches: dict[int, dict[int, np.ndarray]] = field(default_factory=lambda: defaultdict(dict))
    target_stretches: set[int] = field(default_factory=set)

    def passes(self, only_as_target: bool = False) -> list[np.ndarray]:
        return [
            np.stack(list(by_number.values())[-MAX_SET_LENGTH:])
            for stretch, by_number in self.stretches.items()
            if len(by_number) >= SHORTEST_PASS
            and (stretch in self.target_stretches or not only_as_target)
        ]


@dataclass(frozen=True)
class Observation:
    walkers: list[Walker]
    has_company: bool
    rejections: str

    def lone_passes(self) -> list[np.ndarray]:
        if self.has_company:
            raise GaitError(
                "several people are in view: say who is meant with --select FRAME:X,Y,W,H"
            )
        return [one for walker in self.walkers for one in walker.passes()]

    def selected_passes(self) -> list[np.ndarray]:
        return [one for walker in self.walkers for one in walker.passes(only_as_target=True)]

    def prominent_passes(self) -> list[np.ndarray]:
        if not self.has_company:
            return self.lone_passes()
        walking = [walker for walker in self.walkers if walker.passes() and walker.prominence]
        return (
            max(walking, key=lambda walker: np.mean(walker.prominence)).passes() if walking else []
        )


def observe(
    pipeline: Pipeline, frames: Iterable[tuple[int, FrameDetections]], fps: float
) -> Observation:
    walkers: dict[int, Walker] = defaultdict(Walker)
    frames_in_company = 0
    for number, detections in frames:
        if not (result := pipeline.step(number, detections)):
            continue
        sure = [track for track in result.tracks.tracks if track.score >= COMPANY_SCORE]
        where = boxes.stack([track.box for track in sure])
        is_large = boxes.sizes(where)[:, 1] >= pipeline.accumulator.settings.min_height
        frames_in_company += is_large.sum() > 1
        for track, prominence in zip(
            sure, boxes.prominence(where, detections.image_size), strict=True
        ):
            walkers[track.track_id].prominence.append(prominence)
        for newest in result.sets:
            walker = walkers[newest.track_id]
            walker.stretches[newest.stretch].update(
                enumerate(newest.silhouettes, newest.first_number)
            )
            if newest.track_id == result.tracks.target_id:
                walker.target_stretches.add(newest.stretch)
    counts = pipeline.accumulator.rejections
    rejections = ", ".join(f"{count} {reason.value}" for reason, count in counts.most_common())
    return Observation(list(walkers.values()), frames_in_company > COMPANY_TIME * fps, rejections)


def passes_in_masks(folder: Path) -> list[np.ndarray]:
    """One pass for each folder of masks at or below this one."""
    if not folder.is_dir():
        raise GaitError(f"--silhouettes takes folders of masks, and {folder} is not one")
    folders = list(image_folders_under(folder))
    if not folders:
        raise GaitError(f"{folder} holds no images")
    for inner in folders:
        if len(images_in(inner)) > MAX_SET_LENGTH:
            raise GaitError(f"{inner} holds more than {MAX_SET_LENGTH} masks, the limit for a walk")
    return [one for one in map(read_silhouettes, folders) if len(one) >= SHORTEST_PASS]
