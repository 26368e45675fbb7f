"""`gait train`: the networks."""

from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from gait_common.errors import GaitError
from gait_common.memory import keep_freed_memory
from gait_tools.cli import options
from gait_tools.cli.options import data_path

app = Typer(
    help="Train and export a network. The same command resumes an interrupted run.",
    epilog="Example: gait train gait silhouettes --out runs/gait",
    no_args_is_help=True,
)

RunFolder = Annotated[Path, Option("--out", help="The folder for the checkpoint and the ONNX file")]
Walks = Annotated[Path, Argument(help="CASIA-B, packed or as folders, or person/sequence/*.png")]
Steps = Annotated[int, Option(min=1, help="The length of the run")]
People = Annotated[int, Option(min=2, help="People in a batch")]


class DetectorStart(str, Enum):
    BUILTIN = "builtin"
    IMAGENET = "imagenet"
    NONE = "none"


class ReidPreset(str, Enum):
    LIGHT = "light"
    PAPER = "paper"


class GaitPreset(str, Enum):
    TRIO = "trio"
    COMPACT = "compact"
    PAPER = "paper"
    OU_MVLP = "ou-mvlp"


class Pooling(str, Enum):
    MAX = "max"
    MEAN = "mean"
    MEAN_MAX = "mean-max"
    MEDIAN = "median"
    JOINT_SUM = "joint-sum"
    JOINT_1X1 = "joint-1x1"
    ATTENTION = "attention"


app.callback()(keep_freed_memory)


@app.command(epilog="Example: gait train detector annotations/instances_train.json --out runs/det")
def detector(
    data: Annotated[
        list[Path], Argument(help="COCO annotation files, or folders with YOLO's images and labels")
    ],
    out: RunFolder,
    start: Annotated[
        DetectorStart, Option(help="imagenet downloads the backbone's weights")
    ] = DetectorStart.BUILTIN,
    person_class: Annotated[int, Option(min=0, help="The person's number in YOLO's labels")] = 0,
    steps: Steps = 3000,
    batch: Annotated[int, Option(min=2, help="Images of 224x224 in a step")] = 24,
    device: options.Device = "auto",
) -> None:
    """Train the built-in detector."""
    from gait_common.training.loop import training_device
    from person_detector.training.photos import read_photos
    from person_detector.training.train import train_detector

    where = training_device(device)
    photos = [photo for path in data for photo in read_photos(data_path(path), person_class)]
    print(train_detector(photos, start.value, steps, batch, where, out))


@app.command(epilog="Example: gait train reid my_people --out runs/reid")
def reid(
    data: Annotated[list[Path], Argument(help="Market-1501, VIPeR, or folders of person/*.jpg")],
    out: RunFolder,
    preset: ReidPreset = ReidPreset.LIGHT,
    start: Annotated[
        str, Option(help="For the light preset: shipped, none, or OSNet x0.25's ONNX file")
    ] = "shipped",
    roi: Annotated[bool, Option(help="Also train the branch for ROI features")] = True,
    steps: Steps = 3000,
    people: People = 16,
    severity: Annotated[
        float, Option(min=0, max=2, help="How often crops are cut, grey, blurred or oddly lit")
    ] = 1.0,
    detector_model: options.DetectorModel = "",
    device: options.Device = "auto",
) -> None:
    """Train the re-ID network."""
    from gait_common.io.downloads import named_model
    from gait_common.training.loop import training_device
    from gait_follow.pasted_crops import pasted_roi_features
    from person_detector.detector import PersonDetector
    from person_detector.settings import DetectorSettings
    from reid_tracker.datasets import load_crops
    from reid_tracker.embedder import SHIPPED_MODEL
    from reid_tracker.training.network import PRESETS
    from reid_tracker.training.train import TrainingSet, train_reid

    where, weights, rois = training_device(device), None, None
    if preset == ReidPreset.LIGHT and start != "none":
        weights = SHIPPED_MODEL if start == "shipped" else named_model(start)
    crops, labels, sides = load_crops([data_path(path) for path in data])
    if roi:
        rois = pasted_roi_features(
            crops, PersonDetector(DetectorSettings(model=detector_model)).yolo
        )
    print(
        train_reid(
            TrainingSet(crops, labels, sides, rois),
            PRESETS[preset],
            weights,
            steps,
            people,
            severity,
            where,
            out,
        )
    )


@app.command(epilog="Example: gait train gait casia-b-64x44.npz --out runs/gait")
def gait(
    data: Walks,
    out: RunFolder,
    preset: Annotated[
        GaitPreset, Option(help="The network, and the defaults of the options that show none")
    ] = GaitPreset.TRIO,
    pooling: Pooling | None = None,
    mgp: Annotated[bool | None, Option(help="The multilayer global pipeline")] = None,
    shared_hpm: Annotated[bool, Option("--shared-hpm", help="One matrix for all strips")] = False,
    gei: Annotated[bool, Option("--gei", help="Average each set into one image first")] = False,
    triplet: Annotated[bool | None, Option(help="Add the batch-all triplet loss")] = None,
    split: options.Split = options.Split.LT,
    steps: Annotated[int | None, Option(min=1, help="The length of the run")] = None,
    people: Annotated[int | None, Option(min=2, help="People in a batch")] = None,
    sets: Annotated[int | None, Option(min=2, help="Sets of each person in a batch")] = None,
    frames: Annotated[
        tuple[int, int] | None, Option(help="Frames a set, at the start and at the end")
    ] = None,
    held_out_until: Annotated[
        float,
        Option(min=0.1, max=1, help="The share of the run after which the held-out people join"),
    ] = 0.6,
    whitening_sets: Annotated[
        int, Option(min=4, help="Sets a person for the last, closed-form step")
    ] = 32,
    device: options.Device = "auto",
) -> None:
    """Train GaitSet. The held-out people's accuracy is written to held_out.json."""
    from gait_common.training.loop import training_device
    from gait_identifier.datasets import load_walks, split_walks
    from gait_identifier.training.presets import PRESETS, Member
    from gait_identifier.training.recipe import Finishing
    from gait_identifier.training.train import train_gait

    if frames and not 1 <= min(frames) <= max(frames) <= 120:
        raise GaitError("--frames must be from 1 to 120")
    design = _given(pooling=pooling and pooling.value, mgp=mgp, triplet=triplet)
    members = [
        Member(
            replace(member.config, shared_hpm=shared_hpm, gei=gei, **design),
            replace(member.recipe, **_given(steps=steps, people=people, sets=sets, frames=frames)),
        )
        for member in PRESETS[preset]
    ]
    finishing = Finishing(whitening_sets, held_out_until=held_out_until)
    walks, _ = split_walks(load_walks(data_path(data)), split.value)
    print(train_gait(walks, members, finishing, training_device(device), out))


@app.command(epilog="Example: gait train body-share casia-b-64x44.npz --out runs/share")
def body_share(data: Walks, out: RunFolder, steps: Steps = 2500) -> None:
    """Train the small network that sizes a body whose top is out of view."""
    from gait_identifier.datasets import load_walks, split_walks
    from gait_identifier.training.share_network import train_body_share

    walks, _ = split_walks(load_walks(data_path(data)), options.Split.LT.value)
    print(train_body_share(walks, steps, out))


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
