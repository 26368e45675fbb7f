"""How long and on what batches GaitSet trains."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    steps: int = 13000
    people: int = 8
    sets: int = 4
    first_frames: int = 4
    last_frames: int = 12
    whitening_sets: int = 48
    """Per person."""
    held_out: int = 12
    """People kept out of the first part of the run, to calibrate and to compare designs on."""
    held_out_until: float = 0.6

    def frames(self, done: float) -> int:
        """Small sets buy more steps; larger ones at the end suit the network to whole walks."""
        return round(self.first_frames + (self.last_frames - self.first_frames) * done**3)
