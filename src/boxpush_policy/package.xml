<?xml version="1.0"?>
<package format="3">
  <name>boxpush_policy</name>
  <version>0.1.0</version>
  <description>What drives a robot: frame conversion, the policy, the gate and the watchdog.</description>
  <maintainer email="maintainers@boxpush.invalid">boxpush maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <build_depend>pybind11-dev</build_depend>
  <build_depend>python3-dev</build_depend>
  <depend>boxpush_core</depend>
  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>boxpush_msgs</exec_depend>
  <exec_depend>boxpush_ros</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>lifecycle_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>util-linux</exec_depend>
  <test_depend>cv_bridge</test_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
