"""Named QoS profiles."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

PER_FRAME = QoSProfile(depth=3)
"""Reliable and shallow: a stall must not turn into lag."""
RESULTS = QoSProfile(depth=10)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
SMALL_SENSOR = QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Matches every publisher. Good only for messages that fit one packet."""
