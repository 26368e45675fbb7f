"""GaitSet's variants, as configuration."""

from dataclasses import dataclass
from typing import Any

from gait_identifier.training.recipe import Recipe


@dataclass(frozen=True)
class Layer:
    channels: int
    kernel: int = 3
    stride: tuple[int, int] = (1, 1)
    max_pool: bool = False
    whole_rows: bool = False
    """The kernel is as wide as its input, which leaves one column."""


Stage = tuple[Layer, ...]


@dataclass(frozen=True)
class GaitSetConfig:
    stages: tuple[Stage, Stage, Stage]
    part_values: int = 256
    batch_norm: bool = False
    pooling: str = "max"
    mgp: bool = True
    shared_hpm: bool = False
    gei: bool = False
    """Average the set into one gait energy image before the network."""
    strips: tuple[int, ...] = (1, 2, 4, 8, 16)
    triplet: bool = True
    """Train with the batch-all triplet loss beside the classifier's."""
    from_row: int = 0
    """The network sees nothing above it."""


@dataclass(frozen=True)
class Member:
    """One of a model's networks, which train apart and whose parts are then joined."""

    config: GaitSetConfig
    recipe: Recipe


def _paper(first: int, second: int, third: int) -> GaitSetConfig:
    return GaitSetConfig(
        (
            (Layer(first, kernel=5), Layer(first, max_pool=True)),
            (Layer(second), Layer(second, max_pool=True)),
            (Layer(third), Layer(third)),
        )
    )


def _compact(*first_stage: Layer, **choices: Any) -> GaitSetConfig:
    # Silhouettes are centred, so where an edge lies in its row says how wide the body is there.
    # Whole rows keep that. Each part sees under half of the height: wider views overfit.
    stages = (
        first_stage,
        (Layer(256, kernel=2, stride=(2, 1), whole_rows=True),),
        (Layer(256, whole_rows=True), Layer(256, whole_rows=True)),
    )
    return GaitSetConfig(stages, part_values=48, batch_norm=True, mgp=False, **choices)


PAPER_RECIPE = Recipe(steps=13000, people=8, sets=4, frames=(4, 12))
# A mean of two frames is already a fair sample of a walk's mean; a maximum needs more.
BY_MEAN = Member(
    _compact(
        *(Layer(32, kernel=5, stride=(2, 2)), Layer(48, stride=(1, 2)), Layer(48)),
        pooling="mean",
        strips=(4, 8, 16),
        triplet=False,
    ),
    Recipe(steps=6400, people=40, sets=2, frames=(2, 4)),
)
BY_MEAN_AND_MAX = Member(
    _compact(
        *(Layer(24, kernel=5, stride=(2, 2)), Layer(40, stride=(1, 2))),
        pooling="mean-max",
        strips=(8, 16),
    ),
    Recipe(steps=4800, people=32, sets=2, frames=(4, 16)),
)
OF_THE_LEGS = Member(
    _compact(
        *(Layer(24, kernel=5, stride=(2, 2)), Layer(40, stride=(1, 2))),
        pooling="mean-max",
        strips=(1, 2, 4, 8),
        from_row=32,
    ),
    Recipe(steps=5000, people=32, sets=2, frames=(6, 16), cut_shares=(0.4, 0.0, 0.6)),
)
PRESETS = {
    "paper": (Member(_paper(32, 64, 128), PAPER_RECIPE),),
    "ou-mvlp": (Member(_paper(64, 128, 256), PAPER_RECIPE),),
    "compact": (BY_MEAN,),
    # The first is better across views and the second in coats, and they seldom err together.
    # The third adds to both in coats, and where only the legs are seen.
    "trio": (BY_MEAN, BY_MEAN_AND_MAX, OF_THE_LEGS),
}
