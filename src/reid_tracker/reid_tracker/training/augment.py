"""What a robot's crops suffer: loose and tight boxes, cut bodies, passers-by and light."""

import cv2
import numpy as np


def reframed(crop: np.ndarray, size: tuple[int, int], random: np.random.Generator) -> np.ndarray:
    left, right = random.uniform(-0.04, 0.17), 1 - random.uniform(-0.04, 0.17)
    top, bottom = random.uniform(-0.03, 0.06), 1 - random.uniform(-0.03, 0.06)
    cut = random.random()
    if cut < 0.1:  # A low camera loses the head.
        top = random.uniform(0.1, 0.4)
    elif cut < 0.22:  # A near or hidden person loses the legs.
        bottom = random.uniform(0.55, 0.9)
    height, width = crop.shape[:2]
    to_crop = np.array(
        [
            [(right - left) * width / size[0], 0, left * width],
            [0, (bottom - top) * height / size[1], top * height],
        ]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(crop, to_crop, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def occluded(crop: np.ndarray, other: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Part of someone else, in front of one side."""
    height, width = crop.shape[:2]
    other = cv2.resize(other, (width, height))
    top, columns = random.integers(0, height // 2), random.integers(width // 6, width * 2 // 5)
    side = slice(0, columns) if random.random() < 0.5 else slice(width - columns, width)
    crop[top:, side] = other[: height - top, width // 3 : width // 3 + columns]
    return crop


def relit(crop: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Sun and shade change brightness a lot and hue a little."""
    gains = np.exp(random.normal(0, 0.2) + random.normal(0, 0.035, 3))
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(random.normal(0, 0.2))
    haze = random.uniform(0, 0.12)
    table = (255 * (haze + (1 - haze) * levels * gains)).clip(0, 255).astype(np.uint8)
    return cv2.LUT(crop, table[None])


def from_afar(crop: np.ndarray, random: np.random.Generator) -> np.ndarray:
    scale = random.uniform(0.4, 0.8)
    return cv2.resize(cv2.resize(crop, None, fx=scale, fy=scale), crop.shape[1::-1])


def augment(
    crop: np.ndarray, other: np.ndarray, size: tuple[int, int], random: np.random.Generator
) -> np.ndarray:
    crop = reframed(crop, size, random)
    if random.random() < 0.25:
        crop = occluded(crop, other, random)
    if random.random() < 0.15:
        crop = from_afar(crop, random)
    return relit(crop, random) if random.random() < 0.8 else crop
