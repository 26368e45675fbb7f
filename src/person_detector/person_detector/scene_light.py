"""Exposure, colour cast and night mode, which change everyone's looks at once."""

import cv2
import numpy as np

from gait_common.records import LIGHT_QUANTILES, Light

SAMPLES = (32, 24)
GREY_SPREAD = 4
"""Levels by which the channels of a grey image differ after compression."""


def measure_light(image: np.ndarray) -> Light:
    pixels = cv2.resize(image, SAMPLES, interpolation=cv2.INTER_NEAREST).reshape(-1, 3)
    ranks = (np.array(LIGHT_QUANTILES) * len(pixels)).astype(int)
    is_coloured = np.ptp(pixels, axis=1) > GREY_SPREAD
    levels = np.sort(pixels, axis=0, kind="stable")[ranks]  # For bytes, that is a radix sort.
    return Light(levels, is_grey=bool(is_coloured.mean() < 0.005))
