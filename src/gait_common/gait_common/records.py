"""What the stages hand to each other. `gait_common.ros.conversions` maps these to messages."""

from dataclasses import dataclass, field, replace
from enum import IntEnum, IntFlag

import numpy as np

LIGHT_QUANTILES = (0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9)
NO_MOTION = np.eye(2, 3)
SHORT_ID = 10_000
"""Track ids are shown, and may be typed, as their remainder by this."""


def names_track(number: int | None, track_id: int) -> bool:
    """Whether a number that a user gave is this track's id, in full or as it is shown."""
    return number in (track_id, track_id % SHORT_ID)


@dataclass(frozen=True)
class Frame:
    """One image of a recording or a camera."""

    number: int
    """From 1. An unreadable frame is left out and keeps its number."""
    stamp: float
    image: np.ndarray


class PositionSource(IntEnum):
    NONE = 0
    DEPTH = 1
    MONOCULAR = 2


@dataclass(frozen=True)
class Position:
    """Metres in the image's optical frame: x right, y down, z forward."""

    point: np.ndarray
    covariance: np.ndarray
    source: PositionSource


@dataclass(frozen=True)
class Detection:
    box: np.ndarray
    score: float
    crop: np.ndarray
    """BGR, at the detector's crop size."""
    roi_features: np.ndarray | None = None
    mask: np.ndarray | None = None
    """0/1, over the box and in its proportions, but not at its resolution."""
    bearing: float | None = None
    position: Position | None = None
    edge_rays: np.ndarray | None = None
    """The box in x / z and y / z, with a calibrated camera."""


@dataclass(frozen=True)
class Light:
    """How the camera renders a whole scene. The default says nothing."""

    levels: np.ndarray = field(
        default_factory=lambda: np.zeros((len(LIGHT_QUANTILES), 3), np.uint8)
    )
    """Blue, green and red at each of LIGHT_QUANTILES."""
    is_grey: bool = False


@dataclass(frozen=True)
class Look:
    """A crop of a person, with what is needed to compare it with one from another moment."""

    crop: np.ndarray
    light: Light = field(default_factory=Light)
    hidden_above: float = 0.0
    hidden_below: float = 0.0
    """The shares of the body's height that are missing."""


@dataclass(frozen=True)
class FrameDetections:
    stamp: float
    image_size: tuple[int, int]
    people: list[Detection]
    camera_motion: np.ndarray = field(default_factory=NO_MOTION.copy)
    """The 2x3 affine map from the previous processed image to this one."""
    light: Light = field(default_factory=Light)
    person_height: float = 1.7
    """What the detector was told to assume, in metres."""
    examined: np.ndarray | None = None
    """The box that was looked at, if not the whole image."""
    is_frozen: bool = False
    rotation: int = 0
    """Degrees clockwise by which the camera's image was turned. All else here is after that."""

    @property
    def source_size(self) -> tuple[int, int]:
        width, height = self.image_size
        return (height, width) if self.rotation % 180 else (width, height)


@dataclass(frozen=True)
class Attention:
    """What the tracker asks of the detector, as of the image with this stamp."""

    stamp: float | None
    """None before the first image."""
    masks: np.ndarray
    """The boxes of those whose masks gait needs, the most urgent first."""
    target: np.ndarray | None = None
    """Where the target is, was last, or has been pointed out."""
    is_held: bool = False
    is_quiet: bool = False
    """The target is lost, and nobody in view could be them."""


@dataclass(frozen=True)
class TrackView:
    """A track in a frame in which it was seen."""

    track_id: int
    stretch: int
    """Rises whenever the track may have changed person."""
    box: np.ndarray
    score: float
    overlap: float
    feature: np.ndarray | None = None
    mask: np.ndarray | None = None
    position: Position | None = None


@dataclass(frozen=True)
class Candidate:
    """Why someone in view is, or is not, reported as the target. Evidence is in log odds."""

    track_id: int
    box: tuple[float, float, float, float]
    """x, y, width and height, as users get it."""
    looks: float
    walk: float
    place: float
    needed: float
    """What the sum of the three must reach."""
    probability: float
    verdict: str

    @property
    def odds(self) -> float:
        return self.looks + self.walk + self.place


@dataclass(frozen=True)
class FrameTracks:
    stamp: float
    image_size: tuple[int, int]
    tracks: list[TrackView]
    target_id: int = 0
    """0 unless the target is seen."""
    candidates: list[Candidate] = field(default_factory=list)
    rotation: int = 0
    """The clockwise turn, in degrees, that makes this image upright."""


@dataclass(frozen=True)
class SilhouetteSet:
    """The newest silhouettes of one stretch of a track, numbered from `first_number`."""

    track_id: int
    stretch: int
    first_number: int
    silhouettes: np.ndarray
    is_target: bool = False


@dataclass(frozen=True)
class GaitIdentity:
    track_id: int
    stretch: int
    silhouette_count: int
    embedding: np.ndarray
    match_slope: float
    match_threshold: float
    """The log odds that another embedding is of this person are slope * (cosine - threshold)."""
    name: str | None = None
    """None is the answer "nobody I know"."""
    nearest: str | None = None
    probability: float = 0.0
    """That the walker is `nearest`."""
    log_odds: float = 0.0
    """That they are `nearest` and not someone else, if that name is being looked for."""


class TargetState(IntEnum):
    NO_TARGET = 0
    SEARCHING = 1
    LEARNING = 2
    TRACKING = 3
    PREDICTED = 4
    LOST = 5

    @property
    def seen(self) -> bool:
        return self in (TargetState.LEARNING, TargetState.TRACKING)


class Side(IntFlag):
    FRONT = 1
    PROFILE = 2
    BACK = 4

    @property
    def coverage(self) -> float:
        return sum(side in self for side in Side) / len(Side)


NO_SIDE = Side(0)


@dataclass(frozen=True)
class Velocity:
    vector: np.ndarray
    covariance: np.ndarray
    over_ground: bool
    """False when it is relative to the camera."""


@dataclass(frozen=True)
class LastSeen:
    """Where the target was `age` seconds ago, as the camera stood then."""

    age: float
    bearing: float
    source: PositionSource = PositionSource.NONE
    point: np.ndarray | None = None


@dataclass(frozen=True)
class TargetReport:
    state: TargetState
    reason: str
    track_id: int = 0
    box: np.ndarray | None = None
    confidence: float = 0.0
    name: str = ""
    bearing: float | None = None
    position: Position | None = None
    velocity: Velocity | None = None
    known_sides: Side = NO_SIDE
    last_seen: LastSeen | None = None
    rotation: int = 0
    """As in FrameTracks."""

    def without_a_frame(self, reason: str, waited: float = 0.0) -> "TargetReport":
        """What still holds when there has been nothing new to see for that many seconds."""
        state = self.state if self.state <= TargetState.SEARCHING else TargetState.LOST
        last_seen = self.last_seen and replace(self.last_seen, age=self.last_seen.age + waited)
        return TargetReport(
            state,
            reason,
            name=self.name,
            known_sides=self.known_sides,
            last_seen=last_seen,
            rotation=self.rotation,
        )
