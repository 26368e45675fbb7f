"""Cutting one person out of the image, the feature map and the mask grid."""

import cv2
import numpy as np

from person_detector.yolo.interface import PROTOTYPE_STRIDE, MaskLogits

ROI_SIZE = (6, 12)
FEATURE_STRIDE = 8
MASK_HEIGHT = 128
NEAR_HEIGHT, SHORT_BOXES_BELOW = 200, 150
"""Pixels on the canvas. Thinner masks than a near person's make strangers more alike."""
NEIGHBOURS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def _resample(grid: np.ndarray, box: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Bilinear samples at the centres of `size` cells over `box`, as ROIAlign takes them."""
    step = (box[2:] - box[:2]) / size
    start = box[:2] + step / 2 - 0.5
    to_grid = np.array([[step[0], 0, start[0]], [0, step[1], start[1]]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(grid, to_grid, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def cut_crop(image: np.ndarray, box: np.ndarray, height: int) -> np.ndarray:
    left, top = np.floor(box[:2]).astype(int)
    right, bottom = np.ceil(box[2:]).astype(int)
    return shrink(image[top:bottom, left:right], (height // 2, height))


def shrink(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Resizes with little aliasing, at a cost that depends on the result's size alone."""
    if image.shape[0] < 2 * size[1]:
        return cv2.resize(image, size)
    return cv2.resize(
        cv2.resize(image, (2 * size[0], 2 * size[1])), size, interpolation=cv2.INTER_AREA
    )


def roi_align(feature_map: np.ndarray, box: np.ndarray) -> np.ndarray:
    """(channels, 12, 6) half floats for a box on the canvas."""
    samples = []
    for axis, count in enumerate(ROI_SIZE):
        cells = feature_map.shape[2 - axis]
        points = np.linspace(box[axis], box[axis + 2], 4 * count + 1)[1::2] / FEATURE_STRIDE - 0.5
        weights = (1 - np.abs(points.clip(0, cells - 1)[:, None] - np.arange(cells))).clip(0)
        samples.append(weights.reshape(count, 2, cells).mean(axis=1, dtype=np.float32))
    across, down = samples
    return (down @ (feature_map @ across.T)).astype(np.float16)


def cut_mask(logits: MaskLogits, box: np.ndarray, shown_height: float) -> np.ndarray:
    """The 0/1 mask over a box on a canvas that the image fills down to `shown_height`.

    Gait needs the same shape from a window as from a scan. So someone small loses the spill that
    someone near would not have, and keeps the crown and soles that their box cuts.
    """
    left, top, right, bottom = box
    reach = PROTOTYPE_STRIDE if logits.spill and bottom - top < SHORT_BOXES_BELOW else 0
    above, below = np.clip((top, shown_height - bottom), 0, reach)
    taller = np.array([left, top - above, right, bottom + below])
    width, height = taller[2:] - taller[:2]
    scale = MASK_HEIGHT / max(height, width / 2)
    size = (max(round(width * scale), 1), max(round(height * scale), 1))
    values = logits.values.astype(np.float32)
    excess = logits.spill * max(1 - height / NEAR_HEIGHT, 0)
    values += excess * (cv2.erode(values, NEIGHBOURS) - values)
    mask = _resample(values, (taller - np.tile(logits.origin, 2)) / PROTOTYPE_STRIDE, size) > 0
    is_kept = mask.sum(axis=1) > 0
    is_kept[int(above * scale) : len(mask) - int(below * scale)] = True
    return mask[is_kept].view(np.uint8)
