import array
import json
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import psutil
import pytest
from gait_msgs import msg
from gait_msgs.action import Enroll
from gait_msgs.msg import TrackedPerson
from gait_msgs.srv import ForgetPerson, ListPeople, RememberPerson, SelectTarget
from geometry_msgs.msg import Twist
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import DescribeParameters, GetParameters, SetParameters
from rclpy.action import ActionClient
from rclpy.parameter import Parameter
from std_srvs.srv import Trigger

from gait_follow.configuration import Configuration
from gait_identifier.gallery.store import Gallery
from support.commands import GAIT, gait, refusal
from support.robot import raw
from support.scenes import BLUE, GREEN, RED, draw_walker, scene

NODES = [stage.name for stage in fields(Configuration)]
PAIR = ((RED, 100), (BLUE, 240))
NAN = float("nan")


def select(robot, **request):
    return robot.call(SelectTarget, "select_target", **request)


def test_nobody_is_followed_until_someone_is_chosen(robot):
    assert {robot.show().state for _ in range(20)} == {TrackedPerson.NO_TARGET}
    assert not robot.gallery.exists()


def test_selection_by_prominence_id_and_box(robot):
    assert robot.follow_red(walkers=PAIR).box.x < 160
    blue = max(robot.heard["tracks"][-1].tracks, key=lambda track: track.box.x)
    robot.show_until(lambda _: select(robot, track_id=blue.track_id % 10_000).success, walkers=PAIR)
    assert robot.show(walkers=PAIR).track_id == blue.track_id
    then = robot.show(walkers=PAIR).header.stamp
    for x in range(100, 160, 4):
        robot.show(walkers=((RED, x), (BLUE, 260)))
    assert select(robot, box=msg.Box(x=70.0, y=50.0, width=60.0, height=150.0), stamp=then).success
    assert robot.show(walkers=((RED, 160), (BLUE, 260))).box.height > 140
    assert robot.call(Trigger, "clear_target").success
    assert robot.show().state == TrackedPerson.NO_TARGET


@pytest.mark.parametrize(
    ("request_fields", "reason"),
    [
        ({"name": "stranger"}, "is enrolled"),
        ({"name": "x" * 5000}, "at most 200"),
        ({"track_id": 1, "name": "x"}, "only one"),
        ({"box": msg.Box(x=NAN, width=5.0, height=5.0)}, "not finite"),
    ],
)
def test_a_refused_selection_keeps_the_target(robot, request_fields, reason):
    robot.follow_red()
    response = select(robot, **request_fields)
    assert not response.success
    assert reason in response.reason
    assert robot.show().state == TrackedPerson.TRACKING


def test_the_target_is_lost_before_a_stranger_is_followed_and_found_elsewhere(robot):
    robot.follow_red()

    def stranger():
        image = draw_walker(scene(0, ()), GREEN, 160, robot.time, girth=0.15, stride=0.13)
        return raw(image)

    robot.show_until(lambda _: robot.heard["gait_identities"])
    robot.heard.clear()
    states = [robot.show(stranger()).state for _ in range(45)]
    assert robot.heard["gait_identities"], "gait was not asked about the stranger"
    assert set(states) == {TrackedPerson.PREDICTED, TrackedPerson.LOST}
    robot.time += 600
    report = robot.show_until(
        lambda r: r.state == TrackedPerson.TRACKING, walkers=((RED, 50), (GREEN, 160))
    )
    assert report.box.x < 60


def test_enrol_then_follow_by_name_then_forget(robot):
    name = "Ré'); --"
    robot.follow_red()
    client, feedback = ActionClient(robot.node, Enroll, "enroll"), []
    robot.until(client.server_is_ready)

    def start():
        accepted = client.send_goal_async(Enroll.Goal(name=name), feedback.append)
        robot.show_until(lambda _: accepted.done())
        return accepted.result(), accepted.result().get_result_async()

    goal, result = start()
    goal.cancel_goal_async()
    robot.until(result.done)
    assert result.result().result.reason == "cancelled"
    assert not robot.gallery.exists()

    robot.follow_red()
    _, result = start()
    robot.show_until(lambda _: result.done())
    assert result.result().result.success, result.result().result.reason
    assert feedback[-1].feedback.silhouettes > 0
    (person,) = robot.call(ListPeople, "list_people").people
    assert (person.name, person.walks, person.looks > 0) == (name, 1, True)
    assert (
        json.loads(gait("people", "list", "--json", "--gallery", robot.gallery).stdout)["name"]
        == name
    )

    robot.until(lambda: select(robot, name=name).success)
    robot.time += 100
    assert robot.show(walkers=()).state == TrackedPerson.SEARCHING
    assert robot.show_until(lambda r: r.state == TrackedPerson.TRACKING).name == name

    assert robot.call(ForgetPerson, "forget_person", name=name).success
    assert not robot.call(ForgetPerson, "forget_person", name=name).success
    assert not robot.call(ListPeople, "list_people").people
    client.destroy()


def test_remembered_looks_find_a_standing_person_after_a_restart(running, tmp_path):
    # A busy machine must not pass for a camera that has stopped.
    (patient := tmp_path / "params.yaml").write_text(
        "reid_tracker: {ros__parameters: {silence_timeout: 2.0}}"
    )
    standing = raw(scene(0.25, ((BLUE, 80), (RED, 240))))
    with running(params_file=str(patient)) as robot:
        assert "no target is seen" in robot.call(RememberPerson, "remember_person", name="a").reason
        robot.follow_red()
        assert not robot.gallery.exists()
        command = subprocess.Popen([*GAIT, "remember", "owner", "--namespace", robot.namespace])
        while command.poll() is None:
            robot.show()
        assert command.returncode == 0
        gallery = robot.gallery
    with running(gallery=str(gallery)) as robot:
        assert {robot.show(standing).state for _ in range(10)} == {TrackedPerson.NO_TARGET}
        robot.until(lambda: select(robot, name="owner").success)
        report = robot.show_until(lambda r: r.state == TrackedPerson.TRACKING, message=standing)
        assert (report.name, report.box.x > 160) == ("owner", True)
        assert robot.call(ForgetPerson, "forget_person", name="owner").success
        report = robot.show_until(lambda r: r.state == TrackedPerson.NO_TARGET, message=standing)
        assert (report.name, Gallery(gallery).looks("owner")[0]) == ("", [])


def set_parameter(robot, node, name, value):
    parameter = Parameter(name, value=value).to_parameter_msg()
    return robot.call(SetParameters, f"{node}/set_parameters", parameters=[parameter]).results[0]


def test_a_bad_parameter_is_refused_and_a_good_one_takes_effect(robot):
    for name, value in (
        ("min_score", 2.0),
        ("min_score", NAN),
        ("min_score", "high"),
        ("device", "cpu"),
    ):
        assert not set_parameter(robot, "person_detector", name, value).successful
    kept = robot.call(GetParameters, "person_detector/get_parameters", names=["min_score"])
    assert kept.values[0].double_value == 0.1
    robot.follow_red()
    assert set_parameter(robot, "person_detector", "min_score", 0.95).successful
    assert robot.show().state == TrackedPerson.PREDICTED
    assert set_parameter(robot, "person_detector", "min_score", 0.1).successful


@pytest.mark.parametrize("node", NODES)
def test_parameters_are_described_and_ranged(robot, node):
    settings = getattr(Configuration(), node)
    names = [declared.name for declared in fields(settings)]
    for descriptor in robot.call(
        DescribeParameters, f"{node}/describe_parameters", names=names
    ).descriptors:
        assert descriptor.description
        if type(getattr(settings, descriptor.name)) in (int, float):
            assert descriptor.integer_range or descriptor.floating_point_range


def test_every_node_survives_its_whole_lifecycle_twice(robot):
    steps = ("DEACTIVATE", "ACTIVATE", "DEACTIVATE", "CLEANUP", "CONFIGURE", "ACTIVATE") * 2
    for node in NODES:
        for number, step in enumerate(steps):
            transition = Transition(id=getattr(Transition, f"TRANSITION_{step}"))
            assert robot.call(ChangeState, f"{node}/change_state", transition=transition).success
            if (node, number) == ("person_detector", 3):
                robot.until_complaint(node, "unconfigured")
                assert "device" not in robot.status(node)
    robot.follow_red()
    robot.heard.clear()
    robot.show_until(lambda _: robot.heard["gait_identities"])


def malformed_messages():
    box, size = msg.Box(width=9.0, height=9.0), {"image_width": 320, "image_height": 240}
    three_bytes, odometry = array.array("B", b"abc"), Odometry()
    odometry.twist.twist.linear.x = NAN
    crop = {"crop_height": 2, "crop": array.array("B", bytes(6))}
    return [
        ("reid_tracker", "detections", msg.Detections()),
        (
            "reid_tracker",
            "detections",
            msg.Detections(people=[msg.Detection(box=box, crop=three_bytes)], **size),
        ),
        (
            "reid_tracker",
            "detections",
            msg.Detections(people=[msg.Detection(box=msg.Box(x=NAN), **crop)], **size),
        ),
        (
            "reid_tracker",
            "detections",
            msg.Detections(people=[msg.Detection(box=box, **crop)] * 300, **size),
        ),
        (
            "reid_tracker",
            "gait_identities",
            msg.GaitIdentities(identities=[msg.GaitIdentity(embedding=[NAN])]),
        ),
        ("reid_tracker", "odom", odometry),
        (
            "silhouette_accumulator",
            "tracks",
            msg.Tracks(tracks=[msg.Track(mask=msg.Mask(height=9, width=9))], **size),
        ),
        (
            "gait_identifier",
            "silhouette_sets",
            msg.SilhouetteSets(sets=[msg.SilhouetteSet(silhouettes=three_bytes)]),
        ),
    ]


def test_malformed_messages_are_refused_and_counted(robot):
    def refusals(node):
        return sum(
            int(value) for key, value in robot.status(node).items() if key.startswith("refused")
        )

    robot.follow_red()
    for node, topic, message in malformed_messages():
        before = refusals(node)
        while not robot.poll(lambda node=node, before=before: refusals(node) > before, 0.05):
            robot.send(topic, message)
        robot.unplug(topic)
    robot.show_until(lambda report: report.state == TrackedPerson.TRACKING)


def test_doctor_reports_the_nodes_and_their_rejections(robot, tiny_yolo):
    # A target whose walk is known gets no masks for seconds at a time.
    assert robot.call(Trigger, "clear_target").success
    before = int(robot.status("silhouette_accumulator")["rejected: standing still"])
    for _ in range(30):
        robot.show(raw(scene(0.25)))
    arguments = [
        "doctor",
        "--namespace",
        robot.namespace,
        "--detector-model",
        tiny_yolo,
        "--seconds",
        5,
    ]
    text = gait(*arguments, succeeds=False).stdout
    assert f"PROBLEM /{robot.namespace}/person_detector: " in text
    assert int(re.search(r"rejected: standing still = (\d+)", text)[1]) > before
    assert "device = cpu" in text


def test_select_and_clear_commands(robot):
    robot.show()
    answer = gait("select", "--namespace", robot.namespace, "--box", "130,50,60,150").stdout
    assert re.match(r"selected track \d+: the person in the middle .* turn round", answer)
    assert "is enrolled" in refusal("select", "--namespace", robot.namespace, "--name", "nobody")
    assert robot.show().state == TrackedPerson.LEARNING
    gait("clear", "--namespace", robot.namespace)
    assert robot.show().state == TrackedPerson.NO_TARGET


def test_the_example_turns_to_the_target_and_stops_on_silence(robot):
    script = Path(__file__).parents[2] / "examples" / "turn_to_person.py"
    example = subprocess.Popen(
        [sys.executable, script, "--ros-args", "-r", f"__ns:=/{robot.namespace}"]
    )
    tracker = psutil.Process(robot.nodes.processes["reid_tracker"].pid)
    robot.listen(Twist, "cmd_vel")
    try:
        robot.follow_red(walkers=((RED, 60),))
        commands = robot.heard["cmd_vel"]
        robot.show_until(
            lambda _: robot.poll(lambda: commands and commands[-1].angular.z > 0, 0.2),
            walkers=((RED, 60),),
        )
        tracker.suspend()
        robot.until(lambda: commands[-1].angular.z == 0)
    finally:
        tracker.resume()
        example.kill()
        example.wait()


def test_the_reference_lists_the_graphs_topics_and_services(robot):
    robot.show()
    page = (Path(__file__).parents[2] / "docs/ros-reference.md").read_text()
    documented = set(re.findall(r"^\| `([\w/]+)` \| `(\w+/\w+)`", page, re.MULTILINE))
    found, namespace = (
        {
            ("enroll", "gait_msgs/Enroll"),
            ("image", "sensor_msgs/Image"),
            ("depth", "sensor_msgs/Image"),
        },
        f"/{robot.namespace}",
    )
    for node in [*NODES, "visualizer"]:
        for kind in ("publisher", "subscriber", "service"):
            for name, (type_name,) in getattr(robot.node, f"get_{kind}_names_and_types_by_node")(
                node, namespace
            ):
                if "/_action/" not in name and not type_name.startswith(
                    ("rcl_", "lifecycle_", "type_desc")
                ):
                    found.add(
                        (name.removeprefix(f"{namespace}/"), re.sub("/(msg|srv)", "", type_name))
                    )
    assert found == documented
