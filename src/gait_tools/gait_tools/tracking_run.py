"""`gait track`: every frame of a source, in one process."""

import logging
import time
from pathlib import Path
from typing import Any

from gait_common.errors import GaitError
from gait_common.memory import share_one_heap
from gait_common.progress import with_progress
from gait_tools.configuration import Configuration
from gait_tools.detection import detect_ahead, detector_for
from gait_tools.outputs import writing_run
from gait_tools.pipeline import Pipeline
from gait_tools.selection import BoxSelection
from gait_tools.sources import Source

logger = logging.getLogger(__name__)


def track_source(
    source: Source,
    configuration: Configuration,
    selection: BoxSelection | None,
    name: str | None,
    out: Path,
    video: bool,
) -> dict[str, Any]:
    share_one_heap()
    pipeline = Pipeline(configuration, selection)
    if name is not None:
        pipeline.tracker.select_name(pipeline.identifier.gallery.enrolled_name(name))
    detector = detector_for(source, configuration.person_detector)
    if name is not None and not detector.yolo.has_masks:
        raise GaitError("--follow needs a detector that gives masks")
    started_at, frames_in, detector_seconds = None, 0, 0.0
    with writing_run(out, source.fps if video else None) as output:
        try:
            for found in with_progress(detect_ahead(source, detector), "tracking", source.length):
                # The first frame may have to compile the network for its shape.
                started_at = started_at or time.perf_counter()
                frames_in, detector_seconds = found.frame.number, detector_seconds + found.seconds
                if result := pipeline.step(found.frame.number, found.detections):
                    output.add(
                        frames_in,
                        result.tracks,
                        result.report,
                        time.perf_counter() - found.started_at,
                    )
                    output.draw(found.frame.image, result.tracks, result.report)
        except KeyboardInterrupt:
            if not source.is_live:
                raise
        if pipeline.pending_selection:
            raise GaitError(
                f"--select names frame {pipeline.pending_selection.frame} of {frames_in}"
            )
        if not pipeline.tracker.has_target:
            logger.warning("nobody was followed: %s", pipeline.tracker.report.reason)
        seconds = {"person_detector": detector_seconds, **pipeline.seconds}
        rejections = {
            reason.value: count for reason, count in pipeline.accumulator.rejections.items()
        }
        return output.summarise(
            frames_in,
            time.perf_counter() - (started_at or 0),
            device=detector.yolo.device,
            stage_ms={
                stage: round(1000 * s / max(frames_in, 1), 2) for stage, s in seconds.items()
            },
            silhouettes={"accepted": pipeline.accumulator.accepted, **rejections},
        )
