"""The `gait` command."""

import io
import logging
import os
import signal
import sys
from importlib.metadata import entry_points

import cv2
from typer import Typer

from gait_common.errors import GaitError
from gait_common.threads import limit_library_threads
from gait_tools.cli import (
    console_command,
    demo_command,
    graph_commands,
    people_commands,
    recording_commands,
    simulate_command,
    train_commands,
)

REMEDIES = {
    "torch": "training needs the train extra: pip install '.[train]'",
    "huggingface_hub": "--start imagenet needs the train extra: pip install '.[train]'",
    "matplotlib": "plots need the evaluate extra: pip install '.[evaluate]'",
    "rclpy": "this command needs ROS 2: source your installation",
    "gait_msgs": "gait_msgs is missing: colcon build, then source install/setup.bash",
}

app = Typer(
    help="Follow one person by their appearance, and know them by their walk.",
    epilog="Example: gait demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (
    demo_command,
    recording_commands,
    graph_commands,
    console_command,
    people_commands,
    simulate_command,
):
    app.add_typer(commands.app)
app.add_typer(train_commands.app, name="train")
# Packages that a robot need not have, such as gait_evaluation, bring their own.
for plugin in entry_points(group="gait.commands"):
    app.add_typer(plugin.load())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A file's name need not be UTF-8.
    logging.basicConfig(format="warning: %(message)s")
    # A script that starts us in the background hands SIGINT down as ignored.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    # We name an unreadable image ourselves. OpenCV is loaded here, but not yet in our nodes.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    if sys.argv[1:2] != ["train"]:
        limit_library_threads()
    try:
        app(prog_name="gait")
    except (GaitError, OSError) as error:
        sys.exit(f"error: {' '.join(str(error).split())}")
    except ModuleNotFoundError as error:
        missing = (error.name or "").partition(".")[0]
        sys.exit(
            f"error: {REMEDIES.get(missing, f'{error}: is ROS 2 sourced, and the venv active?')}"
        )


if __name__ == "__main__":
    main()
