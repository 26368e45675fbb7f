"""Commands on recordings: track, replay, demo and bag."""

import os
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from gait_common.errors import GaitError
from gait_tools.cli import options

app = Typer()


def _choose(select: str | None, follow: str | None, arguments: dict[str, str]) -> Any:
    from gait_tools.selection import parse_selection

    if select is not None and follow is not None:
        raise GaitError("give --select or --follow, not both")
    arguments["auto_select"] = str(select is None and follow is None)
    return None if select is None else parse_selection(select)


def _print_summary(summary: dict[str, Any], out: Path) -> None:
    states = ", ".join(f"{state} {count}" for state, count in summary["states"].items())
    frames = f"{summary['frames_processed']} of {summary['frames_in']} frames"
    print(f"{frames} at {summary['fps']} a second ({states}); results in {out}")


@app.command(epilog="Example: gait track walk.mp4 --out out --select 1:210,120,60,180 --video")
def track(
    source: options.SourceName,
    out: options.OutFolder,
    select: options.Select = None,
    follow: options.Follow = None,
    fps: options.Fps = None,
    topic: options.Topic = None,
    video: options.Video = False,
    gallery: options.GalleryPath = "",
    detector_model: options.DetectorModel = "",
    device: options.Device = "",
    params_file: options.ParamsFile = "",
) -> None:
    """Follow a person through every frame, in one process, without ROS."""
    from gait_tools.configuration import Configuration
    from gait_tools.sources import open_source
    from gait_tools.tracking_run import track_source

    arguments = options.launch_arguments(params_file, detector_model, device, gallery)
    selection = _choose(select, follow, arguments)
    configuration = Configuration.from_arguments(arguments)
    _print_summary(
        track_source(open_source(source, fps, topic), configuration, selection, follow, out, video),
        out,
    )


@app.command(epilog="Example: gait replay walk.bag --out out --video")
def replay(
    source: options.SourceName,
    out: options.OutFolder,
    select: options.Select = None,
    follow: options.Follow = None,
    fps: options.Fps = None,
    topic: options.Topic = None,
    video: options.Video = False,
    rate: Annotated[float, Option(min=0, help="Times real time; 0 waits for each answer")] = 1.0,
    domain: Annotated[
        int | None, Option(min=0, max=232, help="A ROS domain to listen in on")
    ] = None,
    gallery: options.GalleryPath = "",
    detector_model: options.DetectorModel = "",
    device: options.Device = "",
    params_file: options.ParamsFile = "",
) -> None:
    """Follow a person through the four real nodes, on loopback, paced by the source's stamps."""
    from gait_tools.configuration import Configuration
    from gait_tools.ros import replay as replaying
    from gait_tools.sources import open_source

    arguments = options.launch_arguments(params_file, detector_model, device, gallery)
    selection = _choose(select, follow, arguments)
    opened = open_source(source, fps, topic)
    Configuration.from_arguments(arguments).check_files(follow)
    how = replaying.ReplayOptions(selection, follow, rate, video, domain)
    _print_summary(replaying.replay(opened, arguments, how, out), out)


@app.command(epilog="Example: gait demo")
def demo(
    source: Annotated[str | None, Argument(help=options.SOURCE_HELP)] = None,
    out: options.OutFolder = Path("out/demo"),
) -> None:
    """Replay a clip and write a video: ETH-Sunnyday if GAIT_DATA has it, else OpenCV's sample."""
    from gait_common.downloads import DEMO_CLIP, locate

    sunnyday = Path(os.environ.get("GAIT_DATA", ""), "ETH-Sunnyday")
    replay(source or str(sunnyday if sunnyday.is_dir() else locate(DEMO_CLIP)), out, video=True)


@app.command(epilog="Example: gait bag walk.mp4 walk_bag --field-of-view 65")
def bag(
    source: options.SourceName,
    out: Annotated[Path, Argument(help="The bag's folder, which must not exist")],
    calibration: Annotated[Path | None, Option(help="A camera_calibration YAML file")] = None,
    field_of_view: Annotated[
        float | None, Option(min=5, max=170, help="Horizontal, in degrees")
    ] = None,
    fps: options.Fps = None,
    topic: options.Topic = None,
) -> None:
    """Write a rosbag2 (MCAP) with /image and, if the lens is given, /camera_info."""
    from gait_tools.bag_writer import write_bag
    from gait_tools.sources import open_source

    if calibration and field_of_view:
        raise GaitError("give --calibration or --field-of-view, not both")
    count = write_bag(open_source(source, fps, topic), out, calibration, field_of_view)
    print(f"{count} frames in {out}")
