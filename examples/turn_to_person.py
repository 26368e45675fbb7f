"""Turns a robot towards the target. It stops when they are not seen, and on silence."""

import time

import rclpy
from gait_msgs.msg import TrackedPerson
from geometry_msgs.msg import Twist

rclpy.init()
node = rclpy.create_node("turn_to_person")
commands = node.create_publisher(Twist, "cmd_vel", 1)
newest, heard_at = TrackedPerson(), 0.0


def remember(person: TrackedPerson) -> None:
    global newest, heard_at
    newest, heard_at = person, time.monotonic()


def steer() -> None:
    command = Twist()
    if newest.state == TrackedPerson.TRACKING and time.monotonic() - heard_at < 0.5:
        command.angular.z = 1.5 * newest.bearing
    commands.publish(command)


node.create_subscription(TrackedPerson, "tracked_person", remember, 1)
node.create_timer(0.05, steer)
rclpy.spin(node)
