"""The detector's settings."""

from dataclasses import dataclass

from gait_common.errors import GaitError
from gait_common.rotation import ROTATIONS
from gait_common.settings import RUNTIMES, InferenceSettings, setting


@dataclass(frozen=True)
class DetectorSettings(InferenceSettings):
    runtime: str = setting(
        "auto",
        "The CPU runtime; auto takes OpenVINO where it has bfloat16",
        choices=RUNTIMES,
        at_load=True,
    )
    threads: int = setting(2, "CPU threads for the network", within=(1, 64), at_load=True)
    model: str = setting(
        "",
        "builtin, or an Ultralytics v8, 11 or 26 ONNX export; empty for YOLO26n-seg",
        at_load=True,
    )
    reduced_precision: bool = setting(
        True, "Use bfloat16 on a CPU that has it, and float16 on a GPU", at_load=True
    )
    rotation: int = setting(
        0, "The clockwise turn that makes the image upright", "deg", within=(0, 270), at_load=True
    )
    min_score: float = setting(0.1, "The lowest score that is passed on", within=(0.01, 0.99))
    scan_rate: float = setting(
        3.0,
        "Whole images looked at while a target is held; 0 looks at every one",
        "1/s",
        within=(0.0, 1000.0),
    )
    crop_height: int = setting(96, "Height of the crops for re-ID", "px", within=(32, 512))
    roi_features: bool = setting(False, "Send each person's ROIAlign features to re-ID")
    masks_per_second: float = setting(
        25.0, "The budget of masks for gait; 0 turns gait off", "1/s", within=(0.0, 10000.0)
    )
    mask_people: int = setting(
        2,
        "How many get a mask at once: whom the tracker asks for, else the tallest",
        within=(1, 256),
    )
    field_of_view: float = setting(
        70.0, "Horizontal; gives the bearing until CameraInfo comes", "deg", within=(5.0, 170.0)
    )
    optical_frame: str = setting(
        "", "The frame (z forward) that results are given in; empty for the image's own"
    )
    person_height: float = setting(1.70, "Assumed for monocular range", "m", within=(0.5, 2.5))
    depth_tolerance: float = setting(
        0.06, "How far the stamps of depth and image may differ", "s", within=(0.0, 1.0)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rotation not in ROTATIONS:
            raise GaitError(f"rotation must be 0, 90, 180 or 270, not {self.rotation}")
