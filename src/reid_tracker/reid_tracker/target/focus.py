"""Where the detector is asked to look closely."""

import numpy as np

from gait_common import boxes
from gait_common.records import Candidate, FrameDetections, TargetReport, TargetState

PROMISING_ODDS = -1.0
"""Someone found in a tile gets a window, and so a second look, above these log odds. Chosen."""


class Focus:
    """On the target; once they are lost, on the likeliest person, or else where they were."""

    def __init__(self, box: np.ndarray | None = None) -> None:
        self.box = box
        self.is_quiet = False
        """The target is lost, and everyone in view is known to be someone else."""

    def update(
        self, frame: FrameDetections, report: TargetReport, candidates: list[Candidate]
    ) -> None:
        self.is_quiet = (
            report.state == TargetState.LOST
            and (self.is_quiet or frame.examined is None)
            and not any(one.probability for one in candidates)
        )
        if report.state.seen:
            self.box = report.box
        if report.state.seen or self.box is None:
            return
        centre = boxes.centres(boxes.moved(self.box, frame.camera_motion))
        promising = [one for one in candidates if one.probability and one.odds > PROMISING_ODDS]
        if report.box is not None:
            centre = boxes.centres(report.box)
        elif promising:
            centre = boxes.centres(boxes.from_xywh(max(promising, key=lambda one: one.odds).box))
        half = boxes.sizes(self.box) / 2
        centre = centre.clip(0, frame.image_size)
        self.box = np.r_[centre - half, centre + half]
