"""The file formats that hold a bag's messages: MCAP, sqlite3 and ROS 1."""
