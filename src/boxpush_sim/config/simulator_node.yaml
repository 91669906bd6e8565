# ros2 run boxpush_sim simulator_node --ros-args --params-file YOUR_COPY.yaml
/**/simulator:
  ros__parameters:
    stamped: true # cmd_vel is TwistStamped, or else Twist
    task: "collection" # a shipped arena or a YAML file
    # robots: 5 # how many, if not the arena's usual number
    seed: 0 # decides the layout, the light and the noise
    steady: false # put delivered boxes back
    conditions: usual # or varied: a lab drawn by the seed
    description: pimouse # the robot's shape and camera, or a YAML file
    # finger_m: 0.03 # of the pusher, if not the description's
    width: 96 # of each camera's frames
    height: 72 # of each camera's frames
    lockstep: false # step as soon as all robots answer
    wait: false # start only when all robots are connected
