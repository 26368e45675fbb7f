<?xml version="1.0"?>
<package format="3">
  <name>reid_tracker</name>
  <version>0.1.0</version>
  <description>Tracks people and holds the target by appearance.</description>
  <maintainer email="maintainers@users.noreply.gaitfollow.example">The maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>gait_common</exec_depend>
  <exec_depend>gait_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
