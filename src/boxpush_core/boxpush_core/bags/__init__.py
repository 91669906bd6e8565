"""Reading ROS 2 and ROS 1 bags without ROS, whole or damaged, and without ever writing to them."""
