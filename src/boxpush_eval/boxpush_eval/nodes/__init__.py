"""ROS nodes: thin shells round the simulator."""
