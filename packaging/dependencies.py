"""Tells the build backend what to install: ROS's wheels only where ROS is not already sourced."""

import os
import platform
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent


def _listed(name: str) -> list[str]:
    lines = (ROOT / name).read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _ros_wheels(name: str) -> list[str]:
    exist = (platform.system(), platform.machine()) == ("Linux", "x86_64")
    return _listed(f"packaging/{name}") if exist and not os.environ.get("ROS_DISTRO") else []


def dynamic_metadata(settings: Mapping[str, Any], project: Mapping[str, Any]) -> dict[str, Any]:
    return {"dependencies": _listed("requirements.txt") + _ros_wheels("ros-wheels.txt")}


def get_requires_for_dynamic_metadata(settings: Mapping[str, Any]) -> list[str]:
    return _ros_wheels("ros-wheels.txt") + _ros_wheels("ros-build-wheels.txt")
