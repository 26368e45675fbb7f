"""How long and on what batches a GaitSet trains."""

from dataclasses import dataclass

from gait_identifier.silhouettes.cuts import CUTS


@dataclass(frozen=True)
class Recipe:
    steps: int
    people: int
    sets: int
    frames: tuple[int, int]
    """Of a set, at the start and at the end."""
    cut_shares: tuple[float, float, float] = (0.84, 0.08, 0.08)
    """Of sets that are whole, that lack the head, and that begin at the waist."""

    @property
    def shares_by_cut(self) -> dict[int, float]:
        return dict(zip(CUTS, self.cut_shares, strict=True))

    def frames_at(self, done: float) -> int:
        """Small sets buy more steps; larger ones at the end suit the network to whole walks."""
        first, last = self.frames
        return round(first + (last - first) * done**4)


@dataclass(frozen=True)
class Finishing:
    """What follows the training."""

    whitening_sets: int = 32
    """Per person."""
    held_out: int = 18
    """People kept out of the first part of the run, to calibrate and to compare designs on."""
    held_out_until: float = 0.6
