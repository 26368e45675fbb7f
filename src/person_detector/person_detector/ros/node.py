"""person_detector: image (+ camera_info, depth) -> detections."""

import time
from typing import Any

from gait_msgs.msg import Attention, Detections
from rclpy.serialization import deserialize_message

from gait_common import dds
from gait_common.io.images import decode_message
from gait_common.ros import qos
from gait_common.ros.camera_subscription import CameraSubscription, explain_silence
from gait_common.ros.conversions.detections import detections_message, read_attention
from gait_common.ros.conversions.fields import seconds
from gait_common.ros.node import StageNode
from gait_common.ros.process import run_node
from person_detector.detector import PersonDetector
from person_detector.ros.newest_worker import NewestWorker
from person_detector.ros.range_inputs import RangeInputs
from person_detector.scan_beside import ScanBeside
from person_detector.settings import DetectorSettings

SILENCE = 3.0
FRAME_HINT = " (positions have z forward: if this frame has x forward, set optical_frame)"


class DetectorNode(StageNode[DetectorSettings, PersonDetector]):
    """Detects in the newest frame on a worker thread, and counts the frames that it drops."""

    def __init__(self) -> None:
        super().__init__("person_detector", DetectorSettings())
        self._ranges: RangeInputs | None = None
        self._frame_id = ""

    def load(self) -> PersonDetector:
        detector = PersonDetector(self.settings)
        detector.warm_up()
        self.get_logger().info(f"running on {detector.yolo.device}")
        return detector

    def connect(self) -> None:
        self._detections = self.publisher(Detections, "detections", qos.PER_FRAME)
        self._beside, self._finished_at = ScanBeside(self.stage), 0.0
        self.while_active.callback(self._beside.close)
        self._worker = NewestWorker(self.guarded("image", self._detect))
        self.while_active.callback(self._worker.stop)
        self._camera = CameraSubscription(self, "image", self._receive)
        self.while_active.callback(self._camera.close)
        self._ranges = RangeInputs(self, self._camera.topic)
        self.subscribe(Attention, "attention", self._attend, qos.SMALL_SENSOR)
        self._received_at = time.monotonic()
        self.every(0.25, "camera", self._watch_camera)

    def details(self) -> dict[str, Any]:
        return {
            "device": self.stage.yolo.device,
            "masks": "on" if self.stage.yolo.has_masks else "the model gives none: gait is off",
            "position": self._ranges.source if self._ranges else "none",
            "frame": self._frame_id + ("" if "optical" in self._frame_id else FRAME_HINT),
        }

    def _attend(self, message: Any) -> None:
        self.stage.attention = read_attention(message)

    def _watch_camera(self) -> None:
        self._camera.refresh()
        if time.monotonic() - self._received_at > SILENCE:
            self.health.problem("camera", explain_silence(self, self._camera.topic))
        if len(cameras := self._camera.cameras) > 1:
            named = f"{', '.join(sorted(cameras))} all publish {self._camera.topic}"
            self.health.problem("cameras", f"{named}: give each a topic of its own")

    def _receive(self, kind: Any, data: bytes) -> None:
        self._received_at = time.monotonic()
        self.health.counts["dropped"] += self._worker.offer(kind, data, self._received_at)

    def _detect(self, kind: Any, data: bytes, arrived_at: float) -> None:
        assert self._ranges
        message = deserialize_message(data, kind)
        header = message.header
        if seconds(header.stamp) == 0:
            self.health.problem("stamps", "the camera does not stamp its images: using this clock")
            header.stamp = self.get_clock().now().to_msg()
        stamp = seconds(header.stamp)
        if arrived_at < self._finished_at:
            self._beside.note_waiting_frame()
        frame = self._beside.detect(decode_message(message), stamp, self._ranges.has_depth)
        # Looked up after the network has run, which gives depth the time to arrive.
        camera, depth = self._ranges.for_image(
            header, frame.source_size, self.settings.depth_tolerance
        )
        frame = self.stage.place(frame, camera, depth)
        self._frame_id = header.frame_id = self.settings.optical_frame or header.frame_id
        if frame.is_frozen:
            self.health.problem("camera", "its picture is frozen: only the stamps are new")
        self.health.counts["looked at in part"] += frame.examined is not None
        self._finished_at = time.monotonic()
        self._detections.publish(detections_message(frame, header))
        self.health.handled(arrived_at)


def main() -> None:
    dds.prepare_for_any_camera()
    run_node(DetectorNode)


if __name__ == "__main__":
    main()
