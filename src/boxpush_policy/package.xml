<?xml version="1.0"?>
<package format="3">
  <name>boxpush_policy</name>
  <version>0.1.0</version>
  <description>What drives a robot: frame conversion, the policy, the gate and the watchdog.</description>
  <maintainer email="maintainers@boxpush.invalid">boxpush maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>boxpush_core</depend>
  <exec_depend>boxpush_msgs</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
