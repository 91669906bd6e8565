"""The ROS nodes: thin shells around the logic in the parent package."""
