# For Nav2's following server: the robot stops half a second after tracked_person/pose does.
following_server:
  ros__parameters:
    detection_timeout: 0.5
    # The server sends zero velocity only once its retries are used up.
    max_retries: 0
    search_by_rotating: false
    desired_distance: 1.5
