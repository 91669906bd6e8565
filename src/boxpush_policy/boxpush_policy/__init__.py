"""What drives a robot: frame conversion, the policy, the gate and the watchdog."""
