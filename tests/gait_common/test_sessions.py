import subprocess
import sys
from importlib.util import find_spec

FIRST_RUNS_AT_ONCE = """
import sys, threading
from pathlib import Path
import numpy as np
from gait_common.inference.sessions import OpenVinoSession

session = OpenVinoSession(Path(sys.argv[1]).read_bytes(), 2, False, callers=2)
start, image = threading.Barrier(4), np.zeros((1, 3, 320, 320), np.float32)
sys.setswitchinterval(1e-6)

def run():
    start.wait()
    print(session.run({"images": image})["output0"].size)

for _ in range(4):
    threading.Thread(target=run).start()
"""


def test_threads_that_start_together_do_not_deadlock(tiny_yolo, needs):
    needs(find_spec("openvino"), "needs OpenVINO")
    for _ in range(12):
        command = [sys.executable, "-c", FIRST_RUNS_AT_ONCE, tiny_yolo]
        assert subprocess.check_output(command, timeout=30, text=True).count("27") == 4


FREED_IN_TURN = """
import gc, signal, sys
from pathlib import Path
from gait_common.inference.sessions import open_session
from gait_common.settings import InferenceSettings

model, settings = Path(sys.argv[1]).read_bytes(), InferenceSettings(runtime="openvino")
sessions = [open_session(model, settings) for _ in range(2)]
while sessions:
    del sessions[0]
    gc.collect()
signal.signal(signal.SIGTERM, lambda *_: print("handled"))
signal.raise_signal(signal.SIGTERM)
"""


def test_a_signal_is_handled_after_sessions_are_freed(tiny_yolo, needs):
    needs(find_spec("openvino"), "needs OpenVINO")
    result = subprocess.run([sys.executable, "-c", FREED_IN_TURN, tiny_yolo], capture_output=True)
    assert (result.returncode, result.stdout) == (0, b"handled\n")
