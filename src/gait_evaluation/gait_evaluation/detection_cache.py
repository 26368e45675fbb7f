"""The detector's output for a whole source, kept on disk so that an experiment takes seconds."""

import hashlib
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from gait_common.io.downloads import cache_folder
from gait_common.io.files import replacing
from gait_common.io.progress import with_progress
from gait_common.records import Frame, FrameDetections
from gait_follow.lookahead import detect_ahead
from gait_tools.sources import Source, open_source
from person_detector.detector import PersonDetector
from person_detector.model_files import detector_path
from person_detector.settings import DetectorSettings

CACHE_VERSION = 6
"""Raise it with any change to what the detector finds."""

Recording = dict[int, FrameDetections]
"""By frame number."""


def frames_of(source: Path | Source, top_rows_cut: int = 0) -> Iterator[Frame]:
    for frame in (open_source(source) if isinstance(source, Path) else source).frames():
        yield replace(frame, image=frame.image[top_rows_cut:])


@dataclass
class Recorder:
    """Runs the detector over every whole image of a source, once."""

    settings: DetectorSettings

    @cached_property
    def detector(self) -> PersonDetector:
        return PersonDetector(self.settings, frames_at_once=self.settings.threads)

    def record(self, source: Path, top_rows_cut: int = 0) -> Recording:
        inputs = [detector_path(self.settings.model), source, *sorted(source.glob("img1/*"))]
        versions = [(path.resolve(), path.stat().st_size, path.stat().st_mtime) for path in inputs]
        key = repr(
            (CACHE_VERSION, replace(self.settings, threads=1, scan_rate=0), versions, top_rows_cut)
        )
        path = cache_folder() / "evaluation" / hashlib.sha256(key.encode()).hexdigest()
        if not path.exists():
            opened = open_source(source)
            frames = with_progress(frames_of(opened, top_rows_cut), source.name, opened.length)
            found = detect_ahead(frames, self.detector.twin(self.settings))
            recording = {one.frame.number: one.detections for one in found}
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(path) as draft:
                draft.write_bytes(pickle.dumps(recording))
        return pickle.loads(path.read_bytes())
