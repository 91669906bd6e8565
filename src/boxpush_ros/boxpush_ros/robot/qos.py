"""The qualities of service that both ends of a topic must agree on."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy, qos_profile_sensor_data

# Sent only on a change, and kept for late listeners.
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# A late message is worse than a lost one, and resending would slow the robot's own subscribers.
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
# Best-effort, so that no old renewal of a lease is delivered after a Wi-Fi stall.
RENEWALS = qos_profile_sensor_data
