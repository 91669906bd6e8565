"""The recorder on the robot, and how its recording is going."""
