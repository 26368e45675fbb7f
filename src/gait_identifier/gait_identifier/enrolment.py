"""Gathers the walk of one person in view, to be enrolled."""

import numpy as np

from gait_common.errors import GaitError
from gait_common.records import SHORT_ID, SilhouetteSet


class Enrolment:
    def __init__(self, track_id: int) -> None:
        self.track_id = track_id
        self._stretch: int | None = None
        self._by_number: dict[int, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self._by_number)

    def add(self, sets: list[SilhouetteSet]) -> None:
        for newest in sets:
            if self.track_id not in (newest.track_id, newest.track_id % SHORT_ID):
                continue
            if self._stretch not in (None, newest.stretch):
                raise GaitError("the track may have changed person: enrol with nobody else nearby")
            self.track_id, self._stretch = newest.track_id, newest.stretch
            self._by_number.update(enumerate(newest.silhouettes, newest.first_number))

    def walk(self) -> np.ndarray:
        return np.stack(list(self._by_number.values()))
