"""What the boxpush packages must agree on, with no ROS."""
