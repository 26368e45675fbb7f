"""The ROS adapter."""
