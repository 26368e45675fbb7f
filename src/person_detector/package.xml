<?xml version="1.0"?>
<package format="3">
  <name>person_detector</name>
  <version>0.1.0</version>
  <description>Finds people in images with YOLO, and ranges them.</description>
  <maintainer email="maintainers@users.noreply.gaitfollow.example">The maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>gait_common</exec_depend>
  <exec_depend>gait_msgs</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
