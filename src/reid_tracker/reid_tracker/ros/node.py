"""reid_tracker: detections (+ gait_identities, odometry) -> tracked_person, tracks, attention."""

import time
import unicodedata
from dataclasses import replace
from typing import Any

import numpy as np
from gait_msgs.msg import (
    Attention,
    Detections,
    EnrolledNames,
    GaitIdentities,
    TrackedPerson,
    Tracks,
)
from gait_msgs.srv import GetLooks, SelectTarget
from geometry_msgs.msg import Point, Pose, PoseArray, PoseStamped
from nav_msgs.msg import Odometry
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header, UInt64
from std_srvs.srv import Trigger

from gait_common.errors import GaitError
from gait_common.limits import MAX_NAME_LENGTH
from gait_common.records import TargetReport, TargetState
from gait_common.ros import qos
from gait_common.ros.conversions.detections import attention_message, read_detections
from gait_common.ros.conversions.fields import read_box, seconds, to_xyz, xyz
from gait_common.ros.conversions.target import look_message, read_looks, report_message
from gait_common.ros.conversions.tracks import tracks_message
from gait_common.ros.conversions.walks import read_identities
from gait_common.ros.node import StageNode
from gait_common.ros.process import run_node
from gait_common.rotation import turn_matrix
from reid_tracker.embedder import ReidEmbedder
from reid_tracker.position.velocity import OPTICAL_TO_BODY, camera_twist
from reid_tracker.settings import TrackerSettings
from reid_tracker.stage import ReidTracker

HEARTBEAT_PERIOD = 0.2
WATCHDOG_PERIOD = 0.04
ODOMETRY_LIFETIME = 0.5
ENROLLING_LIFETIME = 1.0
OTHER_CLOCK = 60.0
"""Seconds. Stamps that are further off count from another time: a bag's, or a camera's start."""


class TrackerNode(StageNode[TrackerSettings, ReidTracker]):
    """Reports on the target for each frame, and keeps a heartbeat when none come."""

    def __init__(self) -> None:
        super().__init__("reid_tracker", TrackerSettings())
        self._odometry: tuple[float, np.ndarray] | None = None
        self._name_to_recall = ""
        self._state: TargetState | None = None
        self._frame_at = self._heartbeat_at = self._enrolling_at = -np.inf
        self._frame_age = 0.0
        self._has_loaded = False

    def load(self) -> ReidTracker:
        # By a second load the most prominent person may be a stranger.
        auto_select, self._has_loaded = self.settings.auto_select and not self._has_loaded, True
        if not auto_select:
            self.get_logger().info("following nobody: choose with `gait select` or select_target")
        # Counting from the clock's milliseconds, ids stay unique across restarts.
        first_id = time.time_ns() // 1_000_000
        settings = replace(self.settings, auto_select=auto_select)
        return ReidTracker(settings, ReidEmbedder(settings), first_id)

    def connect(self) -> None:
        self._tracks = self.publisher(Tracks, "tracks", qos.RESULTS)
        self._target = self.publisher(TrackedPerson, "tracked_person", qos.RESULTS)
        self._pose = self.publisher(PoseStamped, "tracked_person/pose", qos.RESULTS)
        self._everyone = self.publisher(PoseArray, "people_poses", qos.RESULTS)
        self._attention = self.publisher(Attention, "attention", qos.SMALL_SENSOR)
        self.subscribe(Detections, "detections", self.timed(self._track), qos.PER_FRAME)
        self.subscribe(GaitIdentities, "gait_identities", self._add_gait, qos.RESULTS)
        self.subscribe(EnrolledNames, "enrolled_names", self._keep_names, qos.LATCHED)
        self.subscribe(UInt64, "enrolling", self._keep_enrolling, qos.SMALL_SENSOR)
        self.subscribe(Odometry, "tracker_odom", self._keep_odometry, qos.SMALL_SENSOR)
        self.serve(SelectTarget, "select_target", self._select)
        self.serve(Trigger, "clear_target", self._clear)
        self.offer(GetLooks, "target_looks", self._give_looks)
        self._stored_looks = self.client(GetLooks, "stored_looks")
        self.every(HEARTBEAT_PERIOD, "looks", self._ask_for_looks)
        self.every(WATCHDOG_PERIOD, "heartbeat", self._beat_if_silent)

    def details(self) -> dict[str, Any]:
        report = self._silent_report() if self._is_silent() else self.stage.report
        age = self._frame_age
        return {
            "device": self.stage.embedder.device,
            "state": report.state.name,
            "reason": report.reason,
            "frame age": f"{age:.2f} s" if abs(age) < OTHER_CLOCK else "unknown: another clock",
            "rejected: too weak to start a track": self.stage.weak_detections,
        }

    def _track(self, message: Any) -> None:
        frame = read_detections(message)
        is_fresh = self._odometry and abs(frame.stamp - self._odometry[0]) < ODOMETRY_LIFETIME
        twist = self._odometry[1] if self._odometry and is_fresh else None
        if time.monotonic() - self._enrolling_at > ENROLLING_LIFETIME:
            self.stage.enrolling = None
        tracks = self.stage.update(frame, twist, self._lateness(frame.stamp))
        if tracks is None:
            self.health.counts["dropped"] += 1
            self.health.problem("stamps", "a frame is not newer than the one before it")
            return
        self._frame_at = time.monotonic()
        self._attention.publish(attention_message(self.stage.attention, message.header))
        self._report(self.stage.source_report, message.header)
        self._tracks.publish(tracks_message(tracks, message.header))
        if self._everyone.get_subscription_count():
            poses = [
                _pose(one.position.point, tracks.rotation) for one in tracks.tracks if one.position
            ]
            self._everyone.publish(PoseArray(header=message.header, poses=poses))

    def _lateness(self, stamp: float) -> str:
        """What is wrong with a frame of this stamp, if anything."""
        self._frame_age = self.get_clock().now().nanoseconds / 1e9 - stamp
        if not 0 < self.settings.max_frame_age < self._frame_age < OTHER_CLOCK:
            return ""
        fault = f"frames are {self._frame_age:.1f} s old"
        advice = "if the camera's clock is only behind, set it, or set max_frame_age to 0"
        self.health.problem("late frames", f"{fault}; {advice}")
        return fault

    def _report(self, report: TargetReport, header: Any) -> None:
        self._target.publish(report_message(report, header))
        if report.state == TargetState.TRACKING and report.position:
            self._pose.publish(
                PoseStamped(header=header, pose=_pose(report.position.point, report.rotation))
            )
        if report.state not in (self._state, TargetState.PREDICTED):
            self._state = report.state
            self.get_logger().info(f"{report.state.name}: {report.reason}")

    def _is_silent(self) -> bool:
        return bool(time.monotonic() - self._frame_at > self.settings.silence_timeout)

    def _silent_report(self) -> TargetReport:
        waited = time.monotonic() - self._frame_at
        return self.stage.source_report.without_a_frame("no frames are arriving", waited)

    def _beat_if_silent(self) -> None:
        now = time.monotonic()
        if self._is_silent() and now - self._heartbeat_at >= HEARTBEAT_PERIOD - WATCHDOG_PERIOD / 2:
            self._heartbeat_at = now
            self._report(self._silent_report(), Header(stamp=self.get_clock().now().to_msg()))

    def _add_gait(self, message: Any) -> None:
        self.stage.add_gait(read_identities(message))

    def _keep_names(self, message: Any) -> None:
        self.stage.set_enrolled(message.names)

    def _keep_enrolling(self, message: Any) -> None:
        self.stage.enrolling, self._enrolling_at = message.data, time.monotonic()

    def _keep_odometry(self, message: Any) -> None:
        linear, angular = map(xyz, (message.twist.twist.linear, message.twist.twist.angular))
        stamp = seconds(message.header.stamp)
        self._odometry = (stamp, camera_twist(linear, angular, self.settings))

    def _select(self, request: Any) -> str:
        box = read_box(request.box)
        if sum(map(bool, (request.track_id, box.any(), request.name))) > 1:
            raise GaitError("give only one of track_id, box and name")
        if request.name:
            self._name_to_recall = self._enrolled_name(request.name)
            self.stage.select_name(self._name_to_recall)
            self._ask_for_looks()
        elif box.any():
            stamp = seconds(request.stamp) or None
            if stamp is None and self._frame_at == -np.inf:
                raise GaitError("no image has arrived yet")
            self.stage.select_box(box, stamp)
        elif self._is_silent():
            raise GaitError("no frames are arriving")
        elif request.track_id:
            self.stage.select_track(request.track_id)
        else:
            self.stage.select_most_prominent()
        return self.stage.report.reason

    def _enrolled_name(self, name: str) -> str:
        if self.stage.enrolled is None:
            raise GaitError("following by name needs the gait_identifier node")
        if len(name) > MAX_NAME_LENGTH:
            raise GaitError(f"a name has at most {MAX_NAME_LENGTH} characters")
        if (name := unicodedata.normalize("NFC", name)) not in self.stage.enrolled:
            raise GaitError(f"nobody named {name!r} is enrolled")
        return name

    def _give_looks(self, _request: Any, response: Any) -> Any:
        report = self._silent_report() if self._is_silent() else self.stage.report
        response.looks = [look_message(look) for look in self.stage.target_looks()]
        response.track_id = report.track_id if report.state.seen else 0
        return response

    def _ask_for_looks(self) -> None:
        """At once, or when the identifier is back."""
        if self._name_to_recall and self._stored_looks.service_is_ready():
            name, self._name_to_recall = self._name_to_recall, ""

            def recall(answer: Any) -> None:
                response = answer.result()
                self.stage.recall(name, read_looks(response.looks), response.age)

            answer = self._stored_looks.call_async(GetLooks.Request(name=name))
            answer.add_done_callback(self.guarded("looks", recall))

    def _clear(self, request: Any) -> str:
        self.stage.clear()
        return self.stage.report.reason


def _pose(point: np.ndarray, rotation: int) -> Any:
    """Upright and facing away from the camera, which is how a follower should arrive."""
    to_body = OPTICAL_TO_BODY @ turn_matrix(rotation)
    ahead, left, _ = to_body @ point
    heading = Rotation.from_euler("z", np.arctan2(left, ahead))
    message = Pose(position=to_xyz(Point, point))
    turn = message.orientation
    turn.x, turn.y, turn.z, turn.w = map(
        float, (Rotation.from_matrix(to_body.T) * heading).as_quat()
    )
    return message


def main() -> None:
    run_node(TrackerNode)


if __name__ == "__main__":
    main()
