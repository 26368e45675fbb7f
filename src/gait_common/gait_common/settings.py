"""Typed settings with a unit, a range and a description: the source of the ROS parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from gait_common.errors import GaitError

RUNTIMES = ("auto", "openvino", "onnxruntime")

Value = TypeVar("Value", bool, int, float, str)


def setting(
    default: Value,
    description: str,
    unit: str = "",
    *,
    within: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
    at_load: bool = False,
) -> Value:
    """`at_load` marks a setting that is read once, when the stage is built."""
    about = {"description": description, "unit": unit, "within": within, "choices": choices}
    return field(default=default, metadata=about | {"at_load": at_load})


@dataclass(frozen=True)
class Settings:
    """Refuses a value outside its field's range or choices."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            within, choices = declared.metadata["within"], declared.metadata["choices"]
            if within and not within[0] <= value <= within[1]:
                raise GaitError(
                    f"{declared.name} must be from {within[0]} to {within[1]}, not {value}"
                )
            if choices and value not in choices:
                raise GaitError(
                    f"{declared.name} must be one of {', '.join(choices)}, not {value!r}"
                )


SomeSettings = TypeVar("SomeSettings", bound=Settings)


def changed(settings: SomeSettings, values: Mapping[str, Any]) -> SomeSettings:
    """The settings with values from a user, whose names and types are checked too."""
    kinds = {declared.name: type(declared.default) for declared in fields(settings)}
    checked = {}
    for name, value in values.items():
        if name not in kinds:
            raise GaitError(f"there is no parameter {name}; there are {', '.join(kinds)}")
        checked[name] = float(value) if (kinds[name], type(value)) == (float, int) else value
        if type(checked[name]) is not kinds[name]:
            raise GaitError(f"{name} must be of type {kinds[name].__name__}, not {value!r}")
    return replace(settings, **checked)


@dataclass(frozen=True)
class InferenceSettings(Settings):
    device: str = setting(
        "auto",
        "Where the network runs; auto takes a GPU if it works",
        choices=("auto", "cpu", "cuda"),
        at_load=True,
    )
    # The small networks, whose batch size varies, run faster on ONNX Runtime.
    runtime: str = setting("onnxruntime", "The CPU runtime", choices=RUNTIMES, at_load=True)
    threads: int = setting(1, "CPU threads for the network", within=(1, 64), at_load=True)
