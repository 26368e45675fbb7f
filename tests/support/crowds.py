"""Scripted detections of drawn people, for the tracker with its real re-ID network."""

import functools

import numpy as np

from gait_common import boxes
from gait_common.records import NO_MOTION, Detection, FrameDetections, GaitIdentity
from gait_evaluation.harness import RememberingEmbedder
from reid_tracker.settings import TrackerSettings
from reid_tracker.stage import ReidTracker
from support.scenes import BLUE, GREEN, RED, draw_walker

CROPS = {
    name: draw_walker(
        np.full((96, 48, 3), 128, np.uint8), colour, 24, 0.1, top=0, height=96, girth=0.2
    )
    for name, colour in (("red", RED), ("green", GREEN), ("blue", BLUE))
}
CROPS["twin"] = CROPS["red"]


@functools.cache
def embedder():
    return RememberingEmbedder(TrackerSettings())


def box_at(x, width=60):
    return boxes.from_xywh((x, 100, width, 160))


class Street:
    def __init__(self, fps=15, masks=False, **settings):
        self.mask = np.ones((8, 3), np.uint8) if masks else None
        self.tracker = ReidTracker(TrackerSettings(**settings), embedder())
        self.fps, self.time = fps, 0.0

    def step(self, pan=0.0, widths=None, **places):
        """One frame with each named person at that x."""
        self.time += 1 / self.fps
        people = [
            Detection(box_at(x, (widths or {}).get(name, 60)), 0.9, CROPS[name], mask=self.mask)
            for name, x in places.items()
        ]
        motion = NO_MOTION + np.array([[0, 0, pan], [0, 0, 0]])
        self.frame = self.tracker.update(FrameDetections(self.time, (640, 480), people, motion))
        return self.tracker.report

    def stay(self, seconds, **places):
        return [self.step(**places) for _ in range(round(seconds * self.fps))]

    def follow(self, name="red", **places):
        self.step(**places)
        self.tracker.select_box(box_at(places[name]), None)
        return self.stay(3.5, **places)[-1]

    def track_at(self, x):
        return min(self.frame.tracks, key=lambda track: abs(track.box[0] - x))

    def hear_gait(self, track, walk, name=None, odds=10.0, nearest=None, silhouettes=30):
        """Two walks with the same number match at log odds 10, and others at -10."""
        nearest = nearest or name
        identity = GaitIdentity(
            *(track.track_id, track.stretch, silhouettes, np.eye(3)[walk], 20.0, 0.5),
            *(name, nearest, 0.999 if name else 0.5, odds if nearest else 0.0),
        )
        self.tracker.add_gait([identity])
