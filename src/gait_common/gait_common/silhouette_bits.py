"""Silhouettes as bits, for messages and the gallery."""

from typing import Any

import numpy as np

from gait_common.errors import GaitError

HEIGHT, WIDTH = 64, 44
SILHOUETTE_BYTES = HEIGHT * WIDTH // 8


def pack_silhouettes(silhouettes: np.ndarray) -> bytes:
    return np.packbits(silhouettes).tobytes()


def unpack_silhouettes(data: Any) -> np.ndarray:
    if not len(data) or len(data) % SILHOUETTE_BYTES:
        raise GaitError(f"{len(data)} bytes are not a whole number of silhouettes")
    return np.unpackbits(np.frombuffer(data, np.uint8)).reshape(-1, HEIGHT, WIDTH)
