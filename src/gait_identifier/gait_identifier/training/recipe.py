"""How long and on what batches GaitSet trains."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    steps: int
    people: int
    sets: int
    frames: tuple[int, int]
    """Of a set, at the start and at the end."""
    whitening_sets: int = 48
    """Per person."""
    held_out: int = 12
    """People kept out of the first part of the run, to calibrate and to compare designs on."""
    held_out_until: float = 0.6

    def frames_at(self, done: float) -> int:
        """Small sets buy more steps; larger ones at the end suit the network to whole walks."""
        first, last = self.frames
        return round(first + (last - first) * done**3)


# A mean of two frames is already a fair sample of a walk's mean; a maximum needs more.
COMPACT_RECIPE = Recipe(steps=12000, people=40, sets=2, frames=(2, 3))
PAPER_RECIPE = Recipe(steps=13000, people=8, sets=4, frames=(4, 12))
