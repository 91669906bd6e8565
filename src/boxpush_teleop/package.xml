<?xml version="1.0"?>
<package format="3">
  <name>boxpush_teleop</name>
  <version>0.1.0</version>
  <description>What a person commands: gamepad, keys, episode marks and recording.</description>
  <maintainer email="maintainers@boxpush.invalid">boxpush maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>boxpush_core</depend>
  <exec_depend>boxpush_msgs</exec_depend>
  <exec_depend>boxpush_policy</exec_depend>
  <exec_depend>boxpush_ros</exec_depend>
  <exec_depend>joy</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2bag</exec_depend>
  <exec_depend>rosbag2_storage_mcap</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
