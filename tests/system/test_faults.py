import signal
import subprocess
import time

import cv2
import psutil
import pytest
from gait_msgs.msg import TrackedPerson
from gait_msgs.srv import ListPeople
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, Image

from support.commands import GAIT, gait
from support.robot import Robot, camera_info, namespaces, raw
from support.scenes import GREEN, RED, scene


def is_tracking(report):
    return report.state == TrackedPerson.TRACKING


@pytest.fixture(scope="module")
def robot(running):
    with running(auto_select="true") as robot:
        robot.show_until(is_tracking)
        yield robot


def kill(robot, node):
    process = robot.nodes.processes[node]
    process.kill()
    process.wait()
    return lambda: robot.nodes.processes[node] is not process


def test_a_stopped_camera_gives_lost_and_a_heartbeat_and_no_pose(robot):
    robot.show_until(
        lambda r: is_tracking(r) and r.position_source, beside={"camera_info": camera_info()}
    )
    answered_at = time.time()
    robot.poll(lambda: False, 0.1)
    robot.heard.clear()
    robot.until(lambda: len(robot.heard["tracked_person"]) >= 6)
    beats = robot.heard["tracked_person"]
    times = [beat.header.stamp.sec + beat.header.stamp.nanosec / 1e9 for beat in beats]
    assert {beat.state for beat in beats} == {TrackedPerson.LOST}
    assert times[0] - answered_at < 0.5
    assert times[5] - times[0] == pytest.approx(1.0, abs=0.25)
    assert not robot.heard["tracked_person/pose"]


def test_a_bag_loop_keeps_the_target_and_one_late_frame_changes_nothing(robot):
    before = robot.show_until(is_tracking)
    late = raw(scene(0, ((GREEN, 60),)))
    late.header = robot.header()
    late.header.stamp.sec -= 5
    robot.send("image", late)
    robot.until_complaint("reid_tracker", "not newer")
    assert robot.show().track_id == before.track_id
    robot.time -= 500
    after = robot.show_until(is_tracking, walkers=((RED, 60), (GREEN, 160)))
    assert after.box.x < 80
    assert after.track_id != before.track_id


def test_following_goes_on_while_gait_is_down(robot):
    robot.follow_red()  # Anew: the last test left them elsewhere, and a jump is checked.
    restarts = [kill(robot, node) for node in ("silhouette_accumulator", "gait_identifier")]
    assert all(is_tracking(robot.show()) for _ in range(10))
    robot.until(lambda: all(has_restarted() for has_restarted in restarts))
    robot.heard.clear()
    robot.show_until(lambda _: robot.poll(lambda: robot.heard["gait_identities"], 0.1))


def test_a_killed_detector_gives_lost_and_comes_back(robot):
    robot.show_until(is_tracking)
    has_restarted = kill(robot, "person_detector")
    robot.until(
        lambda: robot.heard["tracked_person"][-1].state == TrackedPerson.LOST and has_restarted()
    )
    robot.show_until(is_tracking)


def test_a_restarted_tracker_follows_nobody_and_reuses_no_id(robot):
    last_id = robot.show_until(is_tracking).track_id
    robot.until(kill(robot, "reid_tracker"))
    assert {robot.show().state for _ in range(30)} == {TrackedPerson.NO_TARGET}
    assert robot.follow_red().track_id > last_id


def test_a_second_graph_in_the_namespace_refuses_to_start(robot, tiny_yolo):
    robot.follow_red()
    second = gait(
        "up", f"detector_model:={tiny_yolo}", f"namespace:={robot.namespace}", succeeds=False
    )
    assert "is running already" in second.stderr
    assert is_tracking(robot.show_until(is_tracking))


def test_two_cameras_on_one_topic_are_named(robot):
    robot.show()
    second = robot.node.create_publisher(Image, "image", 10)
    robot.until_complaint("person_detector", "robot, robot all publish")
    robot.node.destroy_publisher(second)


def test_a_damaged_gallery_is_named_and_following_goes_on(robot):
    robot.gallery.write_text("not a database, but long enough to be taken for one" * 9)
    try:
        assert "cannot use the gallery" in robot.call(ListPeople, "list_people").error
        assert is_tracking(robot.follow_red())
    finally:
        robot.gallery.unlink()
    assert not robot.call(ListPeople, "list_people").error


def test_a_camera_on_its_side_is_answered_in_its_own_pixels(running):
    with running(rotation="270", silhouette_accumulator="false", gait_identifier="false") as robot:
        image = raw(cv2.rotate(scene(0.25, ((RED, 60),)), cv2.ROTATE_90_CLOCKWISE))
        info = CameraInfo(
            width=240, height=320, k=[300.0, 0.0, 119.5, 0.0, 300.0, 159.5, 0.0, 0.0, 1.0]
        )
        report = robot.follow_red(message=image, beside={"camera_info": info})
        assert report.box.y < 60 < report.box.y + report.box.height < report.box.width
        assert report.bearing == pytest.approx(0.32, abs=0.02)
        assert (report.position.y, report.position.z) == pytest.approx((-1.13, 3.4), rel=0.08)
        turn = robot.until(lambda: robot.heard["tracked_person/pose"])[-1].pose.orientation
        up = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).apply((0, 0, 1))
        assert up == pytest.approx((1, 0, 0))


def test_a_second_robot_in_simulated_time_is_kept_apart(robot, running):
    with running(
        use_sim_time="true", silhouette_accumulator="false", gait_identifier="false"
    ) as other:
        robot.follow_red()
        assert other.show().state == TrackedPerson.NO_TARGET
        other.follow_red()
        paused = Time(seconds=77).to_msg()

        def beats_in_simulated_time():
            other.send("/clock", Clock(clock=paused))
            return other.heard["tracked_person"][-1].header.stamp == paused

        other.until(beats_in_simulated_time)
        assert other.heard["tracked_person"][-1].state == TrackedPerson.LOST


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_gait_up_leaves_no_process_behind(tiny_yolo, ending):
    namespace = next(namespaces)
    command = [*GAIT, "up", f"detector_model:={tiny_yolo}", f"namespace:={namespace}"]
    up = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        with Robot(namespace) as robot:
            assert robot.show().state == TrackedPerson.NO_TARGET
            robot.until(
                lambda: robot.status("gait_identifier") and robot.status("silhouette_accumulator")
            )
        nodes = psutil.Process(up.pid).children()
    finally:
        up.send_signal(ending)
    log = up.communicate(timeout=60)[1]
    assert len(nodes) == 4
    alive = psutil.wait_procs(nodes, timeout=2)[1]
    assert all(node.status() == psutil.STATUS_ZOMBIE for node in alive)
    assert up.returncode == (0 if ending == signal.SIGINT else -ending)
    assert "gait select" in log
    assert "Traceback" not in log


def test_gait_up_ends_if_a_node_cannot_start():
    assert (
        "no such model file: absent.onnx"
        in gait("up", "detector_model:=absent.onnx", succeeds=False).stderr
    )
