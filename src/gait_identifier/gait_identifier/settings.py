"""The settings of the silhouette accumulator and of the identifier."""

from dataclasses import dataclass

from gait_common.boxes import CLEAR_OVERLAP, LEAST_WALKER_HEIGHT
from gait_common.settings import InferenceSettings, Settings, setting


@dataclass(frozen=True)
class AccumulatorSettings(Settings):
    model: str = setting(
        "", "A network from `gait train body-share`; empty for the shipped one", at_load=True
    )
    min_height: int = setting(
        LEAST_WALKER_HEIGHT, "Smaller people give no silhouette", "px", within=(16, 4096)
    )
    max_overlap: float = setting(
        CLEAR_OVERLAP, "The share of a box that someone else may cover", within=(0.0, 1.0)
    )
    min_leg_motion: float = setting(
        0.015, "The share of the legs' pixels that must change, or they stand", within=(0.0, 1.0)
    )
    set_length: int = setting(60, "Silhouettes kept per track", within=(10, 500))
    publish_every: int = setting(5, "New silhouettes that make a set worth sending", within=(1, 10))


@dataclass(frozen=True)
class IdentifierSettings(InferenceSettings):
    model: str = setting(
        "", "A GaitSet from `gait train gait`; empty for the shipped one", at_load=True
    )
    gallery: str = setting("", "The gallery's file; empty for the user's own", at_load=True)
    min_silhouettes: int = setting(15, "Fewer give no answer", within=(5, 500))
    name_probability: float = setting(0.97, "Below this the answer is unknown", within=(0.5, 1.0))
    looks_lifetime: float = setting(
        43200.0, "How long stored looks are kept; 0 stores none", "s", within=(0.0, 2592000.0)
    )
    enrol_silhouettes: int = setting(50, "What the enrol action gathers", within=(15, 2000))
    enrol_timeout: float = setting(
        60.0, "The enrol action gives up after this", "s", within=(1.0, 600.0)
    )
