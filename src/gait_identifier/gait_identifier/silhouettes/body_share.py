"""How much of a body's height a mask shows, from its shape alone."""

from collections import deque
from functools import cached_property
from pathlib import Path

import numpy as np

from gait_common.inference.onnx_files import read_model
from gait_common.inference.sessions import OnnxRuntimeSession
from gait_common.io.downloads import named_model
from gait_common.silhouette_bits import HEIGHT
from gait_identifier.silhouettes.alignment import align

SHIPPED_MODEL = Path(__file__).parents[1] / "models" / "body_share.onnx"
ROWS = 24
STEADY_TIME = 1.0
"""Seconds over which the share changes evenly, as someone comes nearer."""


def network_input(mask: np.ndarray) -> np.ndarray | None:
    """So small that the mask's own resolution gives nothing away."""
    small = align(mask, ROWS / HEIGHT)
    return None if small is None else small[-ROWS:, 6:-6].astype(np.float32)


class BodyShare:
    """It needs no calibration, no camera height, and no earlier view of the whole person."""

    def __init__(self, model: str = "") -> None:
        self._path = named_model(model) if model else SHIPPED_MODEL

    @cached_property
    def _session(self) -> OnnxRuntimeSession:
        # A camera that sees everyone whole never pays for the runtime's memory.
        return OnnxRuntimeSession(read_model(self._path).SerializeToString(), threads=1)

    def of(self, mask: np.ndarray) -> float:
        """For a mask that has the feet, and may lack the top."""
        if (small := network_input(mask)) is None:
            return 1.0
        return float(self._session.run({"masks": small[None]})["share"].clip(0.2, 1).item())


class SteadyShare:
    """One walker's share. A single mask's is some 6% off, by how the legs happen to stand."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, float]] = deque(maxlen=60)

    def update(self, stamp: float, share: float) -> float:
        self._recent.append((stamp, share))
        recent = [(at - stamp, one) for at, one in self._recent if 0 <= stamp - at <= STEADY_TIME]
        times, shares = np.transpose(recent)
        now = np.polyfit(times, shares, 1)[1] if len(set(times)) > 4 else shares.mean()
        return float(np.clip(now, shares.min(), shares.max()))
