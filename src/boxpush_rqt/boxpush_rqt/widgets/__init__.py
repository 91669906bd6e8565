"""Plain Qt 5 widgets that know nothing of ROS or the simulator."""
