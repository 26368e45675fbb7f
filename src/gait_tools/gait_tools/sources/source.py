"""What every kind of source gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Frame:
    number: int
    """From 1. An unreadable frame is left out and keeps its number."""
    stamp: float
    image: np.ndarray


@dataclass(frozen=True)
class Source:
    frames: Callable[[], Iterator[Frame]]
    fps: float
    length: int | None
    camera: dict[str, Any] | None = None
    """The fields of a sensor_msgs/CameraInfo, from a bag that has one."""
    is_live: bool = False
