# The parameters that robots most often change, at their defaults. docs/ros-reference.md has all.
# Copy this file and pass it as params_file:=...
/**/person_detector:
  ros__parameters:
    threads: 2
    masks_per_second: 25.0
    person_height: 1.70

/**/reid_tracker:
  ros__parameters:
    silence_timeout: 0.35
    # Where the camera is, from the odometry's child frame. Used only with odom_topic.
    camera_x: 0.0
    camera_y: 0.0
    camera_z: 0.0
    camera_yaw: 0.0
    camera_pitch: 0.0
