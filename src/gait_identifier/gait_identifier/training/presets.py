"""GaitSet's variants, as configuration."""

from dataclasses import dataclass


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


def _paper(first: int, second: int, third: int) -> GaitSetConfig:
    return GaitSetConfig(
        (
            (Layer(first, kernel=5), Layer(first, max_pool=True)),
            (Layer(second), Layer(second, max_pool=True)),
            (Layer(third), Layer(third)),
        )
    )


PRESETS = {
    "paper": _paper(32, 64, 128),
    "ou-mvlp": _paper(64, 128, 256),
    # Silhouettes are centred, so where an edge lies in its row says how wide the body is there.
    # Whole rows keep that. Each part sees under half of the height: wider views overfit.
    "compact": GaitSetConfig(
        (
            (Layer(32, kernel=5, stride=(2, 2)), Layer(48, stride=(1, 2)), Layer(48)),
            (Layer(256, kernel=2, stride=(2, 1), whole_rows=True),),
            (Layer(256, whole_rows=True), Layer(256, whole_rows=True)),
        ),
        part_values=64,
        batch_norm=True,
        pooling="mean",
        mgp=False,
        strips=(4, 8, 16),
        triplet=False,
    ),
}
