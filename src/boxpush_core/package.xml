<?xml version="1.0"?>
<package format="3">
  <name>boxpush_core</name>
  <version>0.1.0</version>
  <description>What the boxpush packages must agree on, with no ROS.</description>
  <maintainer email="maintainers@boxpush.invalid">boxpush maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>
  <buildtool_export_depend>ament_cmake_python</buildtool_export_depend>
  <exec_depend>python3-numpy</exec_depend>
  <test_depend>rosbag2_py</test_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
