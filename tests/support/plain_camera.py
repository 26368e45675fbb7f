"""A best-effort 640x480 camera on DDS's default settings. Its stamps count its frames."""

import array
import sys

import rclpy
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Image

rclpy.init(signal_handler_options=SignalHandlerOptions.ALL)
node = rclpy.create_node("camera", namespace=sys.argv[1])
publisher = node.create_publisher(Image, "image", qos_profile_sensor_data)
image = Image(
    height=480, width=640, step=1920, encoding="bgr8", data=array.array("B", bytes(921600))
)
image.header.frame_id = "optical"


def publish():
    image.header.stamp.sec += 1
    publisher.publish(image)


node.create_timer(0.1, publish)
try:
    rclpy.spin(node)
except (rclpy.executors.ExternalShutdownException, RuntimeError):
    node.destroy_node()
