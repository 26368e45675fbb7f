"""The graph's nodes and arguments, shared by robot.launch.py and `gait up`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gait_common.errors import GaitError
from gait_common.params_file import nodes_named_in, parameters_for

CANNOT_START = 78
"""A node's exit code for a fault in its configuration, which a restart would not cure."""
RESTART_DELAY = 0.5


@dataclass(frozen=True)
class Argument:
    default: str
    description: str


ARGUMENTS = {
    "image_topic": Argument("image", "The camera: an Image or a CompressedImage topic"),
    "camera_info_topic": Argument("", "Its calibration; by default camera_info beside the image"),
    "depth_topic": Argument("depth", "Depth that is aligned with the image, if there is any"),
    "odom_topic": Argument("", "Odometry, to take the robot's motion out of the velocity"),
    "namespace": Argument("", "Moves every node, topic and service"),
    "device": Argument("", "auto (the default), cpu or cuda"),
    "detector_model": Argument("", "Your own Ultralytics ONNX export"),
    "gallery": Argument("", "The gallery's file, if not the user's own"),
    "params_file": Argument("", "A ROS parameter file; other arguments override it"),
    "use_sim_time": Argument("", "true to take the time from /clock"),
    "auto_select": Argument("", "true to take the first steadily most prominent person, once"),
    "person_detector": Argument("true", "Run the detector on this host"),
    "reid_tracker": Argument("true", "Run the tracker on this host"),
    "silhouette_accumulator": Argument("true", "Run the silhouette accumulator on this host"),
    "gait_identifier": Argument("true", "Run the gait identifier on this host"),
    "visualizer": Argument("false", "Publish an annotated image and RViz markers"),
}

MODULES = {
    "person_detector": "person_detector.ros.node",
    "reid_tracker": "reid_tracker.ros.node",
    "silhouette_accumulator": "gait_identifier.ros.accumulator_node",
    "gait_identifier": "gait_identifier.ros.identifier_node",
    "visualizer": "gait_tools.ros.visualizer_node",
}


@dataclass(frozen=True)
class NodePlan:
    name: str
    """Of the node and of its executable."""
    namespace: str
    parameters: dict[str, Any]
    remappings: list[tuple[str, str]]

    @property
    def module(self) -> str:
        return MODULES[self.name]

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]


def plan_nodes(given: Mapping[str, str]) -> list[NodePlan]:
    if unknown := set(given) - set(ARGUMENTS):
        raise GaitError(f"no such argument: {min(unknown)}; there are {', '.join(ARGUMENTS)}")
    values = {name: given.get(name) or argument.default for name, argument in ARGUMENTS.items()}
    named = nodes_named_in(Path(values["params_file"])) if values["params_file"] else set()
    if named and not named & {*MODULES, "*", "**"}:
        raise GaitError(f"{values['params_file']} names none of our nodes: {', '.join(MODULES)}")
    camera = values["image_topic"].removesuffix("/compressed").rpartition("/")
    remappings = [
        ("image", values["image_topic"]),
        ("camera_info", values["camera_info_topic"] or f"{camera[0]}{camera[1]}camera_info"),
        ("depth", values["depth_topic"]),
        ("tracker_odom", values["odom_topic"] or "tracker_odom"),
    ]
    return [
        NodePlan(node, values["namespace"].strip("/"), _parameters(node, values), remappings)
        for node in MODULES
        if _switch(node, values)
    ]


def _switch(name: str, values: dict[str, str]) -> bool | None:
    if values[name].lower() not in ("true", "false", ""):
        raise GaitError(f"{name} must be true or false, not {values[name]!r}")
    return values[name].lower() == "true" if values[name] else None


def _parameters(node: str, values: dict[str, str]) -> dict[str, Any]:
    own: dict[str, dict[str, Any]] = {
        "person_detector": {"device": values["device"], "model": values["detector_model"]},
        "reid_tracker": {"device": values["device"], "auto_select": _switch("auto_select", values)},
        "gait_identifier": {"device": values["device"], "gallery": values["gallery"]},
    }
    given = {"use_sim_time": _switch("use_sim_time", values), **own.get(node, {})}
    file = values["params_file"]
    from_file = parameters_for(Path(file), node, values["namespace"]) if file else {}
    return from_file | {name: value for name, value in given.items() if value not in ("", None)}
