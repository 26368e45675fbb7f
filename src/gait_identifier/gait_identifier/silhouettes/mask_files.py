"""A folder of a user's own masks, through the same gate as the detector's."""

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from gait_common.errors import GaitError
from gait_common.io.files import images_in
from gait_common.io.images import read_image
from gait_common.silhouette_bits import HEIGHT, WIDTH
from gait_identifier.silhouettes.body_share import BodyShare
from gait_identifier.silhouettes.quality import MaskGate, Rejection, without_specks

MOST_GREY = 0.2
"""The share of a mask's pixels that may be neither dark nor light, as on a blurred edge."""
SURELY_CUT = 0.88
"""A walk's median share. Whole walks of KTH and CASIA-B have 0.92 or more."""
USUAL_FPS = 25


def read_walk(folder: Path, body_share: BodyShare) -> np.ndarray:
    """Unreadable files, and masks that show no body, are left out."""
    images = ((read_image(path, cv2.IMREAD_GRAYSCALE), path) for path in images_in(folder))
    masks = (_foreground(image, path) for image, path in images if image is not None)
    return silhouettes_of(masks, body_share)


def silhouettes_of(masks: Iterable[np.ndarray], body_share: BodyShare) -> np.ndarray:
    """`masks` are one walk's, in their order."""
    cleaned = (without_specks(mask, lacks_top=True) for mask in masks)
    bodies = [body for body in cleaned if body is not None]
    # No image's edge says here whether the top is missing, so the walk as a whole has to.
    lacks_top = bool(bodies) and np.median([body_share.of(one) for one in bodies]) <= SURELY_CUT
    gate = MaskGate(body_share)
    passed = (gate.judge(body, number / USUAL_FPS, lacks_top) for number, body in enumerate(bodies))
    kept = [one for one in passed if not isinstance(one, Rejection)]
    return np.array(kept, np.uint8).reshape(-1, HEIGHT, WIDTH)


def _foreground(image: np.ndarray, path: Path) -> np.ndarray:
    """The person may be light on dark, or dark on light."""
    levels = cv2.normalize(image, np.empty_like(image), 0, 255, cv2.NORM_MINMAX)
    if ((levels > 50) & (levels < 205)).mean() > MOST_GREY:
        raise GaitError(f"{path} is a picture and not a mask: leave out --silhouettes")
    is_light = levels > 127
    return ~is_light if is_light[:, [0, -1]].mean() > 0.5 else is_light
