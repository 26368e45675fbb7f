"""The detector's output, and what the tracker asks of it."""

from typing import Any

import numpy as np
from gait_msgs import msg

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.limits import MAX_PEOPLE
from gait_common.records import (
    Attention,
    Detection,
    FrameDetections,
)
from gait_common.ros.conversions.fields import (
    as_bytes,
    at_most,
    box_message,
    finite,
    light_message,
    mask_message,
    read_box,
    read_crop,
    read_image_size,
    read_light,
    read_mask,
    read_position,
    read_rotation,
    seconds,
    write_place,
)


def detections_message(frame: FrameDetections, header: Any) -> Any:
    width, height = frame.image_size
    message = msg.Detections(header=header, image_width=width, image_height=height)
    message.camera_motion = frame.camera_motion.astype(float).ravel()
    message.light, message.person_height = light_message(frame.light), float(frame.person_height)
    message.is_frozen, message.rotation = frame.is_frozen, frame.rotation
    if frame.examined is not None:
        message.examined = box_message(frame.examined)
    for person in frame.people:
        detection = msg.Detection(
            box=box_message(person.box),
            score=float(person.score),
            crop_height=len(person.crop),
            crop=as_bytes(person.crop),
            mask=mask_message(person.mask),
        )
        if person.roi_features is not None:
            detection.roi_features = as_bytes(person.roi_features.astype("<f2"))
        if person.edge_rays is not None:
            detection.edge_rays = person.edge_rays.astype(np.float32)
        write_place(detection, person.bearing, person.position)
        message.people.append(detection)
    return message


def _read_detection(message: Any) -> Detection:
    if len(message.roi_features) % (2 * 12 * 6):
        raise GaitError("the ROI features are not a whole number of channels")
    roi = np.frombuffer(message.roi_features, "<f2").reshape(-1, 12, 6)
    return Detection(
        read_box(message.box),
        float(finite(message.score, "a score", 1).clip(0)),
        read_crop(message),
        finite(roi, "an ROI feature") if roi.size else None,
        read_mask(message.mask),
        float(finite(message.bearing, "a bearing")),
        read_position(message),
        finite(message.edge_rays, "a ray") if np.any(message.edge_rays) else None,
    )


def read_detections(message: Any) -> FrameDetections:
    people = [_read_detection(person) for person in at_most(message.people, MAX_PEOPLE, "people")]
    motion = finite(message.camera_motion, "the camera's motion").reshape(2, 3)
    if not 0.1 < np.linalg.det(motion[:, :2]) < 10:
        raise GaitError("the camera's motion is not a plausible one")
    return FrameDetections(
        seconds(message.header.stamp),
        read_image_size(message),
        people,
        motion,
        read_light(message.light),
        float(finite(message.person_height, "the person's height", 3).clip(0.5)),
        read_box(message.examined) if message.examined.width else None,
        message.is_frozen,
        read_rotation(message),
    )


def attention_message(attention: Attention, header: Any) -> Any:
    masks = [box_message(box) for box in attention.masks]
    message = msg.Attention(
        header=header, masks=masks, is_held=attention.is_held, is_quiet=attention.is_quiet
    )
    if attention.target is not None:
        message.target = box_message(attention.target)
    return message


def read_attention(message: Any) -> Attention:
    masks = [read_box(box) for box in at_most(message.masks, MAX_PEOPLE, "boxes")]
    target = read_box(message.target) if message.target.width else None
    return Attention(
        seconds(message.header.stamp), boxes.stack(masks), target, message.is_held, message.is_quiet
    )
