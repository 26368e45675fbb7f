"""Labelled photos of people, from COCO's or YOLO's format."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.io.files import image_folders_under, images_in
from gait_common.io.images import read_image
from gait_common.io.progress import with_progress


@dataclass(frozen=True)
class Label:
    box: np.ndarray
    outlines: list[np.ndarray] = field(default_factory=list)
    """Polygons shaped (points, 2); none where only the box is known."""
    is_crowd: bool = False
    """People may be here, and nothing is learned from the place."""


@dataclass(frozen=True)
class Photo:
    path: Path
    size: tuple[int, int]
    labels: list[Label]


def read_photo(path: Path, flags: int = cv2.IMREAD_COLOR) -> np.ndarray:
    image = read_image(path, flags)
    if image is None:
        raise GaitError(f"cannot read {path} as an image")
    return image


def read_photos(path: Path, person_class: int = 0) -> list[Photo]:
    """`path` is a COCO annotation file, or a folder with YOLO's `images` and `labels`."""
    photos = _from_yolo(path, person_class) if path.is_dir() else _from_coco(path)
    if not photos:
        raise GaitError(f"{path} holds no photos")
    return photos


def _from_coco(path: Path) -> list[Photo]:
    try:
        coco = json.loads(path.read_bytes())
        person = {
            str(one["id"])
            for one in coco["categories"]
            if str(one["name"]).strip().lower() == "person"
        }
        if not person:
            raise GaitError(f"{path} has no category named person")
        labels = defaultdict(list)
        for row in coco["annotations"]:
            if str(row["category_id"]) in person:
                # A run-length mask is a dict, and its person is learned by the box.
                polygons = found if isinstance(found := row.get("segmentation"), list) else []
                outlines = [np.array(polygon, float).reshape(-1, 2) for polygon in polygons]
                box, is_crowd = boxes.from_xywh(row["bbox"]), int(row.get("iscrowd") or 0)
                if not all(np.isfinite(points).all() for points in (box, *outlines)):
                    raise GaitError(f"{path}: a label in image {row['image_id']} lacks a number")
                labels[str(row["image_id"])].append(Label(box, outlines, bool(is_crowd)))
        return [
            Photo(
                _beside(path, row["file_name"]),
                (int(row["width"]), int(row["height"])),
                labels[str(row["id"])],
            )
            for row in coco["images"]
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise GaitError(f"cannot read {path} as COCO annotations: {error!r}") from error


def _beside(annotations: Path, name: str) -> Path:
    """COCO keeps the photos of annotations/instances_val2017.json in val2017."""
    folder, split = annotations.parent, annotations.stem.rpartition("_")[2]
    for place in (folder, folder / "images", folder.parent / split, folder.parent / "images"):
        if (place / name).is_file():
            return place / name
    raise GaitError(f"{annotations} lists {name}, which is neither beside it nor in ../{split}")


def _from_yolo(root: Path, person_class: int) -> list[Photo]:
    if not ((root / "images").is_dir() and (root / "labels").is_dir()):
        raise GaitError(f"{root} needs the folders images and labels; for COCO, give the JSON file")
    paths = [path for folder in image_folders_under(root / "images") for path in images_in(folder)]
    photos = []
    for path in with_progress(paths, "reading photos"):
        height, width = read_photo(path).shape[:2]
        rows = (root / "labels" / path.relative_to(root / "images")).with_suffix(".txt")
        labels = _yolo_labels(rows, (width, height), person_class) if rows.exists() else []
        photos.append(Photo(path, (width, height), labels))
    return photos


def _yolo_labels(path: Path, size: tuple[int, int], person_class: int) -> list[Label]:
    labels = []
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip():
            continue
        try:
            kind, *values = map(float, line.split())
            points = np.reshape(values, (-1, 2))
            if len(points) < 2 or not (np.abs(points - 0.5) <= 1).all():
                raise ValueError
        except ValueError:
            raise GaitError(
                f"{path}, line {number}: expected a class, then a box or a polygon from 0 to 1"
            ) from None
        points = points * size
        if kind == person_class and len(points) == 2:
            labels.append(Label(np.r_[points[0] - points[1] / 2, points[0] + points[1] / 2]))
        elif kind == person_class:
            labels.append(Label(np.r_[points.min(0), points.max(0)], [points]))
    return labels
