"""The life of a node's process."""

import logging
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from gait_common.errors import CANNOT_START, GaitError
from gait_common.ros.node import StageNode
from gait_common.threads import limit_library_threads


def run_node(make_node: Callable[[], StageNode[Any, Any]]) -> None:
    stopping = threading.Event()
    # Ctrl-C comes twice under launch: a flag, unlike an exception, cannot break the clean-up.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    logging.basicConfig(format="[WARN] %(message)s")
    limit_library_threads()
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        node = make_node()
        node.start()
    except (GaitError, RuntimeError) as error:
        _refuse_to_run(str(error))
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    # rclpy itself raises on a string that is not UTF-8 and on an impossible lifecycle request.
    spin_once = node.guarded("request", executor.spin_once)
    while not (stopping.is_set() or node.refusal):
        spin_once(0.2)
    node.on_shutdown(None)
    executor.shutdown()
    node.destroy_node()
    rclpy.shutdown()
    if node.refusal:
        _refuse_to_run(node.refusal)


def _refuse_to_run(reason: str) -> NoReturn:
    print(f"error: {' '.join(reason.split())}", file=sys.stderr)
    sys.exit(CANNOT_START)
