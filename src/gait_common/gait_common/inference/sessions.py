"""Runs an ONNX graph on OpenVINO, on ONNX Runtime's CPU provider or on CUDA."""

import os
import sys
import threading
from functools import cache
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from gait_common.errors import GaitError
from gait_common.settings import InferenceSettings

# Both runtimes report usage unless they are stopped before their import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

Arrays = dict[str, np.ndarray]

FIRST_RUNS = threading.Lock()
"""OpenVINO's first inference gives up the GIL inside a static initialiser. A second thread that
reaches it then waits for the first while holding the GIL, for ever."""


class Session(Protocol):
    device: str
    """What really runs the graph, for logs and diagnostics."""

    def run(self, inputs: Arrays) -> Arrays:
        """Several threads may call it at once."""


class OnnxRuntimeSession:
    """For any shape of input, and for the GPU."""

    def __init__(self, model: bytes, threads: int, cuda: bool = False) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        # A spinning pool takes the cores that the other nodes need.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # With it, every new input shape takes a block of its own, and the arena keeps them all.
        options.enable_mem_pattern = False
        providers: list[str | tuple[str, dict[str, str]]] = ["CPUExecutionProvider"]
        if cuda:
            if "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
                raise GaitError("device is cuda, but onnxruntime-gpu is not installed")
            if hasattr(onnxruntime, "preload_dlls"):  # Finds CUDA and cuDNN that came as wheels.
                onnxruntime.preload_dlls()
            providers.insert(0, ("CUDAExecutionProvider", {"cudnn_conv_algo_search": "HEURISTIC"}))
        self._session = onnxruntime.InferenceSession(model, options, providers=providers)
        # ONNX Runtime falls back to the CPU without raising, here and when a run fails.
        if cuda and "CUDAExecutionProvider" not in self._session.get_providers():
            raise GaitError(
                "device is cuda, but the GPU or its CUDA and cuDNN libraries are missing"
            )
        self._session.disable_fallback()
        self._outputs = [output.name for output in self._session.get_outputs()]
        self.device = "cuda (ONNX Runtime)" if cuda else "cpu (ONNX Runtime)"

    def run(self, inputs: Arrays) -> Arrays:
        return dict(zip(self._outputs, self._session.run(None, inputs), strict=True))


@cache
def _openvino_core() -> Any:
    """One, for good. Each swaps the signal stack and swaps it back when it is freed, so two that
    are freed in turn leave a dead stack, on which the next Ctrl-C is a segmentation fault."""
    import openvino

    return openvino.Core()


class OpenVinoSession:
    """For fixed shapes on x86-64, where it can use bfloat16."""

    def __init__(self, model: bytes, threads: int, reduced_precision: bool, callers: int) -> None:
        core = _openvino_core()
        has_bf16 = "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        precision = "bf16" if reduced_precision and has_bf16 else "f32"
        options = {
            "INFERENCE_NUM_THREADS": threads,
            "NUM_STREAMS": callers,
            "INFERENCE_PRECISION_HINT": precision,
            # Pinned, every node's first thread would sit on the same core.
            "ENABLE_CPU_PINNING": False,
        }
        self._compiled = core.compile_model(core.read_model(model), "CPU", options)
        self._per_thread = threading.local()
        self._outputs = [output.get_names() for output in self._compiled.outputs]
        self.device = f"cpu (OpenVINO {precision})"

    def run(self, inputs: Arrays) -> Arrays:
        if hasattr(self._per_thread, "request"):
            return self._infer(inputs)
        with FIRST_RUNS:
            self._per_thread.request = self._compiled.create_infer_request()
            return self._infer(inputs)

    def _infer(self, inputs: Arrays) -> Arrays:
        values = self._per_thread.request.infer(inputs, share_inputs=True).to_tuple()
        return {n: value for names, value in zip(self._outputs, values, strict=True) for n in names}


def _half_precision(model: bytes) -> bytes:
    import onnx
    from onnxruntime.transformers.float16 import convert_float_to_float16

    converted = convert_float_to_float16(onnx.load_from_string(model), keep_io_types=True)
    return bytes(converted.SerializeToString())


def open_session(
    model: bytes, settings: InferenceSettings, reduced_precision: bool = False, callers: int = 1
) -> Session:
    """`reduced_precision` allows bfloat16 on a CPU that has it, and float16 on a GPU.

    The CPU threads are divided among `callers` runs at once.
    """
    if settings.device == "cuda" or (settings.device == "auto" and _has_gpu_runtime()):
        try:
            graph = _half_precision(model) if reduced_precision else model
            return OnnxRuntimeSession(graph, settings.threads, cuda=True)
        except GaitError:
            if settings.device == "cuda":
                raise
    has_openvino = find_spec("openvino") is not None
    if settings.runtime == "openvino" and not has_openvino:
        raise GaitError("runtime is openvino, but OpenVINO is not installed")
    # In full precision it is no faster, and takes 80 MB more.
    suits_openvino = has_openvino and reduced_precision and _has_bfloat16()
    if settings.runtime == "openvino" or (settings.runtime == "auto" and suits_openvino):
        return OpenVinoSession(model, settings.threads, reduced_precision, callers)
    return OnnxRuntimeSession(model, settings.threads // callers)


def _has_bfloat16() -> bool:
    cpu = Path("/proc/cpuinfo")
    return cpu.exists() and "avx512_bf16" in cpu.read_text()


def _has_gpu_runtime() -> bool:
    # Asked of the package list, since importing an unused runtime costs memory.
    return next(iter(distributions(name="onnxruntime-gpu")), None) is not None
