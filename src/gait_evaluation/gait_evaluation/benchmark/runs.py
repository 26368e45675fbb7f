"""Single timed runs, each in a process of its own so that its memory is its own."""

import itertools
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import cv2
import yaml

from gait_common.errors import GaitError
from gait_tools.sources import Source
from person_detector.model_files import detector_path

Summary = dict[str, Any]
GAIT = (sys.executable, "-m", "gait_tools.cli.main")


def _run(command: list[str | Path], environment: dict[str, str], log: Path) -> tuple[str, Summary]:
    """The last line of its output, and what it used."""
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    last_line = (log.read_text().strip().splitlines() or [""])[-1]
    if process.returncode:
        raise GaitError(f"a benchmark run failed: {log.read_text()[-600:]}")
    peak = round(usage.ru_maxrss * 1024 / 1e6)
    return last_line, {"peak_mb": peak}


class Runs:
    """Gives the peer and each of our interfaces the same frames, as files."""

    def __init__(
        self, source: Source, frames: int, folder: Path, detector_model: str, device: str
    ) -> None:
        self._folder, self._fps, self._device = folder, source.fps, device
        self._model = detector_path(detector_model)
        self._images = folder / "images"
        self._images.mkdir()
        for frame in itertools.islice(source.frames(), frames):
            cv2.imwrite(str(self._images / f"{frame.number:06}.jpg"), frame.image)
        # The `gait` command limits the libraries' threads, and the peer must not inherit that.
        self._environment = {n: v for n, v in os.environ.items() if not n.endswith("_THREADS")}

    def peer(self, python: str) -> Summary:
        script = Path(__file__).with_name("peer.py")
        environment = self._environment | {"YOLO_CONFIG_DIR": str(self._folder)}
        line, used = _run(
            [python, script, self._model, self._images], environment, self._folder / "log"
        )
        return json.loads(line) | used

    def track(self, **detector: Any) -> Summary:
        """With these of the detector's parameters."""
        return self._ours(["track"], detector)

    def replay(self, fps: float, **detector: Any) -> Summary:
        return self._ours(["replay", "--rate", str(fps / self._fps)], detector)

    def seconds(self, *arguments: str | Path) -> float:
        """From typing the command to its end."""
        started_at = time.perf_counter()
        _run([*GAIT, *arguments], self._environment, self._folder / "log")
        return time.perf_counter() - started_at

    def seconds_with_networks(self, *arguments: str | Path) -> float:
        gallery = ("--gallery", self._folder / "gallery of the waits")
        return self.seconds(
            *arguments, *gallery, "--detector-model", self._model, "--device", self._device
        )

    def _ours(self, arguments: list[str], detector: dict[str, Any]) -> Summary:
        parameters = {"model": str(self._model)} | detector
        file, out = self._folder / "params.yaml", self._folder / "out"
        file.write_text(yaml.safe_dump({"person_detector": {"ros__parameters": parameters}}))
        command: list[str | Path] = [*GAIT, *arguments]
        command += [self._images, "--out", out, "--fps", str(self._fps), "--params-file", file]
        command += ["--gallery", self._folder / "gallery", "--device", self._device]
        _, used = _run(command, self._environment, self._folder / "log")
        return json.loads((out / "summary.json").read_text()) | used
