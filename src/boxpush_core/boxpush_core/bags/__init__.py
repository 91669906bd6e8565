"""Reading rosbag2 bags without ROS, whole or damaged, and without ever writing to them."""
