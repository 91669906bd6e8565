# ros2 run boxpush_policy gate_node --ros-args --params-file YOUR_COPY.yaml
/**/gate:
  ros__parameters:
    stamped: true # cmd_vel is TwistStamped, or else Twist
    # upside_down: true # whether the camera is upside down
    max_linear: 0.25 # top speed, m/s
    max_angular: 2.0 # top turn rate, rad/s
    unattended_s: 60.0 # how long gate/start lasts
    autostart: false # let the policy drive at once, for unattended_s
    lifecycle_base: "" # a base's node to configure and activate
    full_range_yuv: false # tell the recorder that the camera's YUV is
