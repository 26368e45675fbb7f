"""The network's look at one region of an image, and what several such looks show together."""

from dataclasses import dataclass

import cv2
import numpy as np

from gait_common import boxes
from gait_common.body import BODY
from gait_common.limits import MAX_PEOPLE
from person_detector.gaze import Plan, Region
from person_detector.regions import shrink
from person_detector.yolo.interface import Candidates, YoloNetwork

LETTERBOX_GREY = 114
SURE_SCORE = 0.3
"""A less certain person neither gets a mask nor counts as hiding someone."""
TARGET_IOU = 0.15
"""With where the tracker saw them, which may be a few frames ago."""
SAME_PERSON_IOU = 0.5
LEAST_FOR_GAIT = 96
"""Pixels high on the canvas, which is 24 rows of the mask's grid."""


@dataclass(frozen=True, eq=False)
class Glance:
    region: Region
    found: Candidates
    boxes: np.ndarray
    """Of those found, in the image."""
    is_whole: np.ndarray
    """False for whoever the region's own edge cuts."""

    @property
    def shown_height(self) -> float:
        """Of the region on the canvas."""
        return float(boxes.sizes(self.region.box)[1] * self.region.scale)

    def on_canvas(self, index: int) -> np.ndarray:
        return (self.boxes[index] - np.tile(self.region.box[:2], 2)) * self.region.scale


Found = tuple[Glance, int]
"""A person, by their index in a glance."""


@dataclass(frozen=True)
class Sighting:
    image: np.ndarray
    people: list[Found]
    """The surest first."""
    examined: np.ndarray | None
    """None for the whole image."""
    is_assumed: bool = False
    """Nothing was looked at: the image is taken to be as empty as the last."""

    def suits_gait(self, place: int) -> bool:
        """A window that is made for someone near shrinks the others' masks to blobs."""
        glance, index = self.people[place]
        is_shrunk = self.examined is not None and glance.region.scale < 1
        return not is_shrunk or boxes.sizes(glance.on_canvas(index))[1] >= LEAST_FOR_GAIT


def look(
    image: np.ndarray, plan: Plan, yolo: YoloNetwork, min_score: float, scanned: Glance | None
) -> Sighting:
    """It remembers nothing, so frames may pass side by side. `scanned` saves the plan's scan."""
    if not (plan.window or plan.is_scan_due):
        return Sighting(image, [], None, is_assumed=True)
    glances: list[Glance] = []
    is_shown = False
    if plan.window:
        window = glance_at(image, plan.window, yolo, min_score)
        is_shown = plan.target is not None and _shows(window, plan.target)
        if (is_shown or plan.target is None) and not plan.is_scan_due:
            return Sighting(image, merged([window]), window.region.box.astype(float))
        glances = [window] if plan.wider else []
    if plan.wider and not is_shown:
        glances.append(glance_at(image, plan.wider, yolo, min_score))
    glances.append(scanned or glance_at(image, plan.scan, yolo, min_score))
    return Sighting(image, merged(glances), None)


def glance_at(image: np.ndarray, region: Region, yolo: YoloNetwork, min_score: float) -> Glance:
    left, top, right, bottom = region.box.tolist()
    size = right - left, bottom - top
    found = yolo.find(_letterbox(image[top:bottom, left:right], region), min_score)
    inside = boxes.clipped(found.boxes / region.scale, size)
    is_own_edge = region.box != (0, 0, image.shape[1], image.shape[0])
    is_cut = boxes.cut_edges(inside, size, BODY.frayed_edge) & is_own_edge
    return Glance(region, found, inside + np.tile((left, top), 2), ~is_cut.any(axis=1))


def _letterbox(part: np.ndarray, region: Region) -> np.ndarray:
    """As RGB, in the top left of the canvas."""
    height, width = (max(round(side * region.scale), 1) for side in part.shape[:2])
    fitted = cv2.cvtColor(shrink(part, (width, height)), cv2.COLOR_BGR2RGB)
    padding = (0, region.canvas[1] - height, 0, region.canvas[0] - width)
    return cv2.copyMakeBorder(fitted, *padding, cv2.BORDER_CONSTANT, value=(LETTERBOX_GREY,) * 3)


def _shows(window: Glance, target: np.ndarray) -> bool:
    """Whether the target is whole in it, and everyone who covers part of them too."""
    is_sure = window.found.scores >= SURE_SCORE
    fits = boxes.iou(target[None], window.boxes)[0] * is_sure
    if fits.max(initial=0) < TARGET_IOU:
        return False
    own = window.boxes[[fits.argmax()]]
    covered = boxes.intersections(own, window.boxes[is_sure & ~window.is_whole]) / boxes.areas(own)
    return bool(covered.max(initial=0) <= boxes.CLEAR_OVERLAP)


def merged(glances: list[Glance]) -> list[Found]:
    """An earlier glance has the say about whoever lies wholly in its region."""
    people: list[Found] = []
    for number, glance in enumerate(glances):
        known = boxes.stack([earlier.boxes[index] for earlier, index in people])
        settled = boxes.stack([earlier.region.box for earlier in glances[:number]])
        inside = boxes.intersections(glance.boxes, settled).max(axis=1, initial=0)
        is_new = (inside < boxes.areas(glance.boxes)) & (
            boxes.iou(glance.boxes, known).max(axis=1, initial=0) < SAME_PERSON_IOU
        )
        is_kept = is_new & glance.is_whole & (boxes.sizes(glance.boxes).min(axis=1) >= 2)
        people += [(glance, index) for index in np.flatnonzero(is_kept).tolist()]
    return sorted(people, key=lambda one: -one[0].found.scores[one[1]])[:MAX_PEOPLE]
