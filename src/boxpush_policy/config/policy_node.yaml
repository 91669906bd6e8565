# ros2 run boxpush_policy policy_node --ros-args --params-file YOUR_COPY.yaml
/**/policy:
  ros__parameters:
    stamped: true # cmd_vel is TwistStamped, or else Twist
    # upside_down: true # whether the camera is upside down
    robot: "none" # the robot file that names the camera's driver
    model: "" # a policy.tflite; set it again to swap models
    camera_topic: "camera/image_raw" # the camera, raw or compressed
    activate: true # configure and activate without being told
