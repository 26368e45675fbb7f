import numpy as np
import pytest

from gait_common.errors import GaitError
from gait_common.records import Frame, FrameTracks, TargetReport, TargetState
from gait_tools.outputs.run_files import writing_run


def run(folder, with_video):
    with writing_run(folder, 10.0 if with_video else None) as output:
        frame = Frame(1, 0.0, np.zeros((48, 64, 3), np.uint8))
        report = TargetReport(TargetState.NO_TARGET, "nobody is selected")
        output.add(frame, FrameTracks(0.0, (64, 48), []), report, 0.01)
        output.summarise(1, 0.01)


def test_a_runs_own_files_are_replaced_even_after_a_run_that_did_not_write_them(tmp_path):
    for with_video in (True, False):
        run(tmp_path, with_video)
    earlier = (tmp_path / "annotated.mp4").stat().st_ino
    run(tmp_path, with_video=True)
    assert (tmp_path / "annotated.mp4").stat().st_ino != earlier


@pytest.mark.parametrize(
    ("name", "had_video"), [("annotated.mp4", False), ("annotated.mp4", True), ("target.txt", True)]
)
def test_a_users_file_among_earlier_results_is_kept(tmp_path, name, had_video):
    run(tmp_path, had_video)
    (tmp_path / name).write_text("mine")
    with pytest.raises(GaitError, match=f"{name} is not from an earlier run"):
        run(tmp_path, with_video=True)
    assert (tmp_path / name).read_text() == "mine"
