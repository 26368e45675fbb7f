"""The first stage: an image to the people in it."""

import copy
from dataclasses import replace

import numpy as np

from gait_common import boxes as box_geometry
from gait_common.io.images import check_size
from gait_common.records import Attention, Detection, FrameDetections
from gait_common.rotation import turned_image, turned_size
from person_detector import ranging
from person_detector.camera import Camera
from person_detector.camera_motion import CameraMotion
from person_detector.empty_view import EmptyView
from person_detector.frozen_picture import FrozenPicture
from person_detector.gaze import Gaze, Plan, fresh, whole_image
from person_detector.glances import SURE_SCORE, Found, Glance, Sighting, glance_at, look, merged
from person_detector.mask_budget import MaskBudget
from person_detector.model_files import detector_path
from person_detector.regions import cut_crop, cut_mask, roi_align
from person_detector.scene_light import measure_light
from person_detector.settings import DetectorSettings
from person_detector.yolo.loading import load_yolo

COMMONEST_IMAGE = (640, 480)


class PersonDetector:
    """Runs the network on an image, and cuts out of it all that the later stages need.

    While the tracker holds a target, most images are looked at only around them.
    """

    def __init__(self, settings: DetectorSettings, frames_at_once: int = 1) -> None:
        """`frames_at_once` divides the threads: more frames a second, but each takes longer."""
        self.settings, self.frames_at_once = settings, frames_at_once
        path = detector_path(settings.model)
        self.yolo = load_yolo(path, settings, settings.reduced_precision, frames_at_once)
        self._is_patient = False
        self.reset()

    def reset(self) -> None:
        self._camera_motion, self._frozen = CameraMotion(), FrozenPicture()
        self._gaze, self._mask_budget = Gaze(self.yolo), MaskBudget()
        self._empty = EmptyView(self._is_patient)
        self.attention: Attention | None = None
        """The tracker's latest word."""

    def twin(self, settings: DetectorSettings, is_patient: bool = False) -> "PersonDetector":
        """For another run of frames, on the network that is already loaded.

        A patient one leaves an empty view until its next scan, even if something moves.
        """
        twin = copy.copy(self)
        twin.settings, twin._is_patient = settings, is_patient
        twin.reset()
        return twin

    def warm_up(self, image_size: tuple[int, int] | None = None) -> None:
        """Compiles the network for windows and for this size, or a frame would wait for that."""
        size = turned_size(image_size or COMMONEST_IMAGE, self.settings.rotation)
        for width, height in (self.yolo.canvas_size(size), self.yolo.window_size):
            self.yolo.find(np.zeros((height, width, 3), np.uint8), self.settings.min_score)

    def detect(
        self, image: np.ndarray, stamp: float, mask_everyone: bool = False
    ) -> FrameDetections:
        """`image` is BGR. Ranging by depth needs `mask_everyone`."""
        plan = self.plan(image, stamp, self.is_scan_due(stamp))
        return self.describe(self.sight(image, plan), stamp, mask_everyone)

    def is_scan_due(self, stamp: float) -> bool:
        """The first step of `detect`. Like `plan`, it needs the frames in their order."""
        return self._gaze.is_scan_due(stamp, self.settings.scan_rate)

    def plan(self, image: np.ndarray, stamp: float, is_scan_due: bool) -> Plan:
        size = turned_size((image.shape[1], image.shape[0]), self.settings.rotation)
        check_size(*size)
        is_still = self._empty.is_still(image, self.settings.rotation)
        return self._gaze.plan(size, stamp, fresh(self.attention, stamp), is_scan_due, is_still)

    def scan(self, image: np.ndarray) -> Glance:
        """The costliest part of `sight`, which needs no plan, for another thread or time."""
        return self._scan(self._upright(image))

    def _scan(self, upright: np.ndarray) -> Glance:
        region = whole_image((upright.shape[1], upright.shape[0]), self.yolo)
        return glance_at(upright, region, self.yolo, self.settings.min_score)

    def sight(self, image: np.ndarray, plan: Plan, scanned: Glance | None = None) -> Sighting:
        """The costly step. Frames may pass it side by side."""
        return look(self._upright(image), plan, self.yolo, self.settings.min_score, scanned)

    def _upright(self, image: np.ndarray) -> np.ndarray:
        check_size(image.shape[1], image.shape[0])
        return turned_image(image, self.settings.rotation)

    def everyone_in(self, image: np.ndarray) -> list[Detection]:
        """By a scan, and without masks. It remembers nothing."""
        upright = self._upright(image)
        return self._cut_out(upright, merged([self._scan(upright)]), {})

    def describe(
        self, sighting: Sighting, stamp: float, mask_everyone: bool = False
    ) -> FrameDetections:
        """The last step, for which the frames are in their order again."""
        image, found = sighting.image, sighting.people
        size = (image.shape[1], image.shape[0])
        boxes = box_geometry.stack([glance.boxes[index] for glance, index in found])
        sure = sum(glance.found.scores[index] >= SURE_SCORE for glance, index in found)
        walkers = self._mask_budget.choose(
            boxes[:sure], size, stamp, self.settings, fresh(self.attention, stamp)
        )
        if found or (sighting.examined is None and not sighting.is_assumed):
            self._empty.update(image, is_empty=not found)
        for_gait = [found[place] for place in walkers if sighting.suits_gait(place)]
        return FrameDetections(
            stamp,
            size,
            self._cut_out(image, found, self._masks(found if mask_everyone else for_gait)),
            self._camera_motion.update(image, boxes[:sure]),
            measure_light(image),
            examined=sighting.examined,
            is_frozen=self._frozen.update(image, stamp),
            rotation=self.settings.rotation,
        )

    def _cut_out(
        self, image: np.ndarray, people: list[Found], masks: dict[Found, np.ndarray]
    ) -> list[Detection]:
        return [
            Detection(
                glance.boxes[index],
                float(glance.found.scores[index]),
                cut_crop(image, glance.boxes[index], self.settings.crop_height),
                self._roi_features(glance, index),
                masks.get((glance, index)),
            )
            for glance, index in people
        ]

    def _masks(self, people: list[Found]) -> dict[Found, np.ndarray]:
        masks = {}
        for glance in dict.fromkeys(one for one, _ in people if self.yolo.has_masks):
            own = [index for one, index in people if one is glance]
            for index, logits in zip(own, glance.found.masks(own), strict=True):
                box = glance.on_canvas(index)
                masks[glance, index] = cut_mask(logits, box, glance.shown_height)
        return masks

    def _roi_features(self, glance: Glance, index: int) -> np.ndarray | None:
        if not self.settings.roi_features or glance.found.feature_map is None:
            return None
        return roi_align(glance.found.feature_map, glance.on_canvas(index))

    def place(
        self, frame: FrameDetections, camera: Camera | None, depth: np.ndarray | None = None
    ) -> FrameDetections:
        """Gives everyone a bearing and, with a calibrated camera, a position.

        `camera` and `depth` are for the image as it came, of `frame.source_size`.
        """
        lens = camera or Camera.from_field_of_view(frame.source_size, self.settings.field_of_view)
        lens = lens.turned(frame.rotation)
        camera = camera and lens
        depth = None if depth is None else turned_image(depth, frame.rotation)
        people = []
        for person in frame.people:
            position = None
            if camera and depth is not None:
                position = ranging.position_from_depth(camera, person, depth)
            elif camera:
                position = ranging.position_from_size(
                    camera, person.box, self.settings.person_height
                )
            rays = ranging.edge_rays(camera, person.box) if camera else None
            bearing = ranging.bearing(lens, person.box)
            people.append(replace(person, bearing=bearing, position=position, edge_rays=rays))
        return replace(frame, people=people, person_height=self.settings.person_height)
