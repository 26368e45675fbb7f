cmake_minimum_required(VERSION 3.16)
project(gait_bringup NONE)

find_package(ament_cmake REQUIRED)

install(FILES robot.launch.py replay.launch.py DESTINATION share/${PROJECT_NAME}/launch)
install(DIRECTORY config rviz DESTINATION share/${PROJECT_NAME})

ament_package()
