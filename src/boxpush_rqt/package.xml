<?xml version="1.0"?>
<package format="3">
  <name>boxpush_rqt</name>
  <version>0.1.0</version>
  <description>Windows for driving and watching robots.</description>
  <maintainer email="maintainers@boxpush.invalid">boxpush maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>boxpush_core</depend>
  <exec_depend>boxpush_msgs</exec_depend>
  <exec_depend>boxpush_policy</exec_depend>
  <exec_depend>boxpush_ros</exec_depend>
  <exec_depend>boxpush_sim</exec_depend>
  <exec_depend>boxpush_teleop</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>python3-pyqt5</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rqt_gui</exec_depend>
  <exec_depend>rqt_gui_py</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
    <rqt_gui plugin="${prefix}/plugin.xml"/>
  </export>
</package>
