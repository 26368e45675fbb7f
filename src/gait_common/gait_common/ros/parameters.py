"""A settings dataclass as a node's described and ranged parameters."""

from dataclasses import Field, fields
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node

from gait_common.settings import SomeSettings, changed


def _descriptor(declared: "Field[Any]") -> Any:
    about = declared.metadata
    descriptor = ParameterDescriptor(
        description=about["description"] + (f" [{about['unit']}]" if about["unit"] else ""),
        additional_constraints=", ".join(about["choices"]),
        # Types are checked by `changed`, which also takes the 10 that people type for 10.0.
        dynamic_typing=True,
    )
    if within := about["within"]:
        if isinstance(declared.default, int):
            descriptor.integer_range = [IntegerRange(from_value=within[0], to_value=within[1])]
        else:
            bounds = FloatingPointRange(from_value=within[0], to_value=within[1])
            descriptor.floating_point_range = [bounds]
    return descriptor


def declare_settings(node: Node, defaults: SomeSettings) -> SomeSettings:
    """The settings as the node was started with them."""
    names = {declared.name for declared in fields(defaults)}
    overrides = {name: given.value for name, given in node._parameter_overrides.items()}
    # Not an error: a wildcard section holds other nodes' parameters too.
    for name in sorted(set(overrides) - names - {"use_sim_time"}):
        node.get_logger().warning(f"ignoring the unknown parameter {name}")
    settings = changed(defaults, {name: overrides[name] for name in names & set(overrides)})
    for declared in fields(defaults):
        value = getattr(settings, declared.name)
        node.declare_parameter(declared.name, value, _descriptor(declared), ignore_override=True)
    return settings
