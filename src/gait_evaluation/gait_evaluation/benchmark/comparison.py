"""Ours against the peer, alternated in one run, because machines are noisy."""

from importlib.util import find_spec
from statistics import median
from typing import Any

from gait_common.io.progress import with_progress
from gait_evaluation.benchmark.runs import Runs, Summary
from gait_evaluation.tables import Table
from person_detector.model_files import BUILTIN

PEER = "Ultralytics, BoT-SORT"
VARIANTS: dict[str, dict[str, Any]] = {
    "gait track": {},
    "gait track, scan_rate 0": {"scan_rate": 0.0},
    "gait track, builtin: another model": {"model": BUILTIN},
}
if find_spec("openvino"):
    VARIANTS["gait track, ONNX Runtime"] = {"runtime": "onnxruntime"}
    VARIANTS["gait track, OpenVINO"] = {"runtime": "openvino"}


def compare(runs: Runs, rounds: int, peer_python: str | None, through_nodes: bool) -> list[Table]:
    results: dict[str, list[Summary]] = {}
    for _ in with_progress(range(rounds), "in one process"):
        if peer_python:
            results.setdefault(PEER, []).append(runs.peer(peer_python))
        for name, parameters in VARIANTS.items():
            results.setdefault(name, []).append(runs.track(**parameters))
    rows = {name: _speed_row(own, results.get(PEER)) for name, own in results.items()}
    stages = {
        name: {stage: median(run["stage_ms"][stage] for run in own) for stage in own[0]["stage_ms"]}
        for name, own in results.items()
        if name != PEER
    }
    tables = [
        Table("In one process", rows, digits=2),
        Table("Milliseconds that a frame spends in each stage; frames overlap", stages),
    ]
    if through_nodes:
        paced_by = PEER if peer_python else "gait track"
        rates = {
            f"{share} x {paced_by}": share * rows[paced_by]["frames/s"]
            for share in ((3,) if peer_python else (0.7,))
        }
        rates["5 x gait track"] = 5 * rows["gait track"]["frames/s"]
        nodes = {name: _node_row(runs, fps, rounds) for name, fps in rates.items()}
        name, fps = next(iter(rates.items()))
        nodes[f"{name}, builtin"] = _node_row(runs, fps, rounds, model=BUILTIN)
        tables.append(Table("Through the four nodes", nodes))
    return tables


def _speed_row(own: list[Summary], peer: list[Summary] | None) -> dict[str, Any]:
    row = {
        "frames/s": median(run["fps"] for run in own),
        "CPU ms a frame": median(run["cpu_ms"] for run in own),
        "peak MB": max(run["peak_mb"] for run in own),
    }
    if peer:
        row["x peer"] = median(
            ours["fps"] / theirs["fps"] for ours, theirs in zip(own, peer, strict=True)
        )
    return row | {"device": own[0].get("device", "")}


def _node_row(runs: Runs, fps: float, rounds: int, **detector: Any) -> dict[str, Any]:
    own = [runs.replay(fps, **detector) for _ in with_progress(range(rounds), "through the nodes")]
    return {
        "source frames/s": fps,
        "delivered %": median(100 * run["frames_processed"] / run["frames_in"] for run in own),
        "p50 ms": median(run["latency_ms"]["p50"] for run in own),
        "p95 ms": median(run["latency_ms"]["p95"] for run in own),
        "CPU ms a frame": median(run["cpu_ms"] for run in own),
        "PSS MB": max(run["nodes_pss_mb"] for run in own),
    }
