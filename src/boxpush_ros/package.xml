<?xml version="1.0"?>
<package format="3">
  <name>boxpush_ros</name>
  <version>0.1.0</version>
  <description>How boxpush nodes run, a robot's topics, and the fleet client.</description>
  <maintainer email="maintainers@boxpush.invalid">boxpush maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>boxpush_core</depend>
  <exec_depend>boxpush_msgs</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
