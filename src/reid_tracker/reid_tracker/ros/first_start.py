"""Tells a node's first start from a restart by the same launcher."""

import hashlib
import os
import tempfile
from pathlib import Path

import psutil


def is_first_start(node_name: str) -> bool:
    launcher = psutil.Process(os.getppid())
    identity = (
        node_name,
        os.environ.get("ROS_DOMAIN_ID"),
        launcher.pid,
        _started_after_boot(launcher),
    )
    marker = Path(
        tempfile.gettempdir(), f"gait-{hashlib.sha256(repr(identity).encode()).hexdigest()}"
    )
    try:
        marker.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def _started_after_boot(process: psutil.Process) -> float:
    # Not the time of day, which moves when a robot first reaches its time server.
    return round(process.create_time() - psutil.boot_time(), 2)
