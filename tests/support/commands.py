"""Running the `gait` command as a user does."""

import subprocess
import sys

import numpy as np

GAIT = [sys.executable, "-m", "gait_tools.cli.main"]


def gait(*arguments, succeeds=True):
    result = subprocess.run(
        [*GAIT, *map(str, arguments)], capture_output=True, text=True, timeout=900
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert (result.returncode == 0) == succeeds, result.stderr
    return result


def refusal(*arguments):
    """The one line with which the command fails."""
    lines = gait(*arguments, succeeds=False).stderr.splitlines()
    (line,) = (line for line in lines if not line.startswith("warning: "))
    assert line.startswith("error: ")
    return line


def mot_rows(path):
    return np.array([line.split(",") for line in path.read_text().splitlines()], float).reshape(
        -1, 10
    )
