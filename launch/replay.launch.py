"""The four nodes on a bag, in simulated time. Takes robot.launch.py's arguments too."""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, IncludeLaunchDescription, Shutdown
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration


def generate_launch_description() -> LaunchDescription:
    robot = PythonLaunchDescriptionSource(str(Path(__file__).with_name("robot.launch.py")))
    bag, rate, delay = map(LaunchConfiguration, ("bag", "rate", "delay"))
    play = ["ros2", "bag", "play", bag, "--clock", "100", "--rate", rate, "--delay", delay]
    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="A rosbag2"),
            DeclareLaunchArgument("rate", default_value="1.0", description="Times real time"),
            DeclareLaunchArgument(
                "delay", default_value="8", description="Seconds for the nodes to load"
            ),
            IncludeLaunchDescription(robot, launch_arguments=[("use_sim_time", "true")]),
            ExecuteProcess(cmd=play, output="screen", on_exit=Shutdown(reason="the bag has ended")),
        ]
    )
