<?xml version="1.0"?>
<package format="3">
  <name>boxpush_sim</name>
  <version>0.1.0</version>
  <description>The simulated arena, its cameras and its scripted operators.</description>
  <maintainer email="maintainers@boxpush.invalid">boxpush maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <build_depend>pybind11-dev</build_depend>
  <build_depend>python3-dev</build_depend>
  <depend>boxpush_core</depend>
  <exec_depend>boxpush_policy</exec_depend>
  <exec_depend>boxpush_ros</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
