"""A robot's topics, relative to its namespace. Launch files import this, so it needs no ROS."""

COMMAND_TOPIC = "cmd_vel"
POLICY_COMMAND_TOPIC = "policy/cmd_vel"
TELEOP_TOPIC = "teleop/cmd_vel"
OPERATOR_TOPIC = "operator"
RECORDING_TOPIC = "recording_status"
HEALTH_TOPIC = "health"

STATE_TOPIC = "gate/state"
DETAIL_TOPIC = "gate/detail"
RENEW_TOPIC = "gate/renew"
HALT_TOPIC = "gate/halt"
STOPPED_TOPIC = "gate/stopped"

POLICY_TOPIC = "policy/status"
UNMOVED_TOPIC = "policy/unmoved"
# Hidden, so that `ros2 bag record --all` does not take it for a second camera.
INPUT_TOPIC = "policy/_input"
