"""What `gait track` and `gait replay` write."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.records import SHORT_ID, Frame, FrameTracks, TargetReport
from gait_tools.outputs.drawing import annotate
from gait_tools.outputs.video_file import writing_video
from gait_tools.sources.source import ANNOTATED_VIDEO

SUMMARY = "summary.json"
FRAME_FILES = ("tracks.txt", "target.txt", "frames.jsonl")


def _mot_row(frame: int, track_id: int, box: np.ndarray, confidence: float) -> str:
    x, y, width, height = boxes.to_xywh(box)
    return (
        f"{frame},{track_id},{x:.2f},{y:.2f},{width:.2f},{height:.2f},{confidence:.3f},-1,-1,-1\n"
    )


def _explanation(frame: Frame, tracks: FrameTracks, report: TargetReport) -> str:
    """A line of frames.jsonl."""
    last = report.last_seen
    row = {
        "frame": frame.number,
        "stamp": round(frame.stamp, 6),
        "state": report.state.name,
        "reason": report.reason,
        "track_id": report.track_id % SHORT_ID,
        "name": report.name,
        "box": _rounded(None if report.box is None else boxes.as_tuple(report.box)),
        "confidence": _rounded(report.confidence),
        "coverage": _rounded(report.known_sides.coverage),
        "bearing": _rounded(report.bearing),
        "position": _rounded(report.position.point.tolist() if report.position else None),
        "range_spread": _rounded(
            float(report.position.covariance[2, 2]) ** 0.5 if report.position else None
        ),
        "age": _rounded(last and last.age),
        "last_bearing": _rounded(last and last.bearing),
        "last_position": _rounded(last.point.tolist() if last and last.point is not None else None),
        "candidates": [
            {name: _rounded(value) for name, value in vars(one).items()}
            | {"track_id": one.track_id % SHORT_ID, "odds": _rounded(one.odds)}
            for one in tracks.candidates
        ],
    }
    return json.dumps(row) + "\n"


def _rounded(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_rounded(one) for one in value]
    return round(value, 3) if isinstance(value, float) else value


class RunOutput:
    """Writes each frame's results to drafts of the run's files."""

    def __init__(self, drafts: Path, video_fps: float | None, files: ExitStack) -> None:
        self.drafts = drafts
        """Whatever is in this folder at the end is a result."""
        self._tracks, self._target, self._frames = (
            files.enter_context((drafts / name).open("w")) for name in FRAME_FILES
        )
        self._first_stamp: float | None = None
        self._video = None
        if video_fps:
            self._video = files.enter_context(writing_video(drafts / ANNOTATED_VIDEO, video_fps))
        self._latencies: list[float] = []
        self._states: Counter[str] = Counter()
        self._short_ids: dict[int, int] = {}
        self.summary: dict[str, Any] = {}

    def add(self, frame: Frame, tracks: FrameTracks, report: TargetReport, latency: float) -> None:
        for track in tracks.tracks:
            self._tracks.write(
                _mot_row(frame.number, self._short(track.track_id), track.box, track.score)
            )
        if report.state.seen and report.box is not None:
            self._target.write(
                _mot_row(frame.number, self._short(report.track_id), report.box, report.confidence)
            )
        self._frames.write(_explanation(frame, tracks, report))
        self._latencies.append(latency)
        self._states[report.state.name] += 1
        self._draw(frame, tracks, report)

    def _draw(self, frame: Frame, tracks: FrameTracks, report: TargetReport) -> None:
        if not self._video:
            return
        self._first_stamp = frame.stamp if self._first_stamp is None else self._first_stamp
        minutes, seconds = divmod(max(frame.stamp - self._first_stamp, 0), 60)
        moment = f"frame {frame.number}  {minutes:.0f}:{seconds:05.2f}"
        self._video(annotate(frame.image, tracks, report, moment))

    def summarise(self, frames_in: int, seconds: float, **more: Any) -> dict[str, Any]:
        if not self._latencies:
            raise GaitError("no frame was processed")
        p50, p95 = 1000 * np.percentile(self._latencies, (50, 95))
        self.summary = {
            "frames_in": frames_in,
            "frames_processed": len(self._latencies),
            "fps": round(len(self._latencies) / seconds, 2),
            "latency_ms": {"p50": round(p50, 1), "p95": round(p95, 1)},
            "states": dict(self._states),
            **more,
        }
        return self.summary

    def _short(self, track_id: int) -> int:
        """The nodes' ids have 13 digits, which tools that index by id cannot take."""
        return self._short_ids.setdefault(track_id, len(self._short_ids) + 1)


@contextmanager
def writing_run(
    folder: Path, video_fps: float | None, *more_files: str, source: Path | None = None
) -> Iterator[RunOutput]:
    """Earlier results in the folder stay whole unless this run finishes.

    `more_files` may be added to the drafts. `source` is the file that the run reads.
    """
    video = [ANNOTATED_VIDEO] if video_fps else []
    earlier = _earlier_results(folder)
    for path in (folder / name for name in (SUMMARY, *FRAME_FILES, *video, *more_files)):
        _refuse_to_overwrite(path, source, earlier)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=folder) as drafts:
        with ExitStack() as files:
            yield (output := RunOutput(Path(drafts), video_fps, files))
        sizes = earlier | _sizes(Path(drafts).iterdir())
        summary = output.summary | {"files": {n: sizes[n] for n in sorted(sizes) if n != SUMMARY}}
        Path(drafts, SUMMARY).write_text(json.dumps(summary, indent=2) + "\n")
        for draft in Path(drafts).iterdir():
            draft.replace(folder / draft.name)


def _sizes(paths: Iterable[Path]) -> dict[str, int]:
    return {path.name: path.stat().st_size for path in paths}


def _earlier_results(folder: Path) -> dict[str, int]:
    """The files that the folder's summary vouches for, and which still have the size it gives."""
    try:
        summary = json.loads((folder / SUMMARY).read_bytes())
    except (OSError, ValueError):
        return {}
    if not (isinstance(summary, dict) and "frames_processed" in summary):
        return {}
    listed = summary.get("files", {})
    # Every run writes the summary and the frame files.
    return {
        name: size
        for name, size in _sizes(filter(Path.is_file, folder.iterdir())).items()
        if listed.get(name, size if name in (SUMMARY, *FRAME_FILES) else None) == size
    }


def _refuse_to_overwrite(path: Path, source: Path | None, earlier: dict[str, int]) -> None:
    if not path.exists():
        return
    if source and path.samefile(source):
        raise GaitError(f"{path} is the source, and would be overwritten: choose another --out")
    if path.name not in earlier:
        raise GaitError(f"{path} is not from an earlier run: move it, or choose another --out")
