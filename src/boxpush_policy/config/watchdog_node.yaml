# ros2 run boxpush_policy watchdog_node --ros-args --params-file YOUR_COPY.yaml
/**/watchdog:
  ros__parameters:
    stamped: true # cmd_vel is TwistStamped, or else Twist
