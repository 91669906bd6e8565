# ros2 run boxpush_teleop teleop_node --ros-args --params-file YOUR_COPY.yaml
/**/teleop:
  ros__parameters:
    scale_linear.x: 0.25 # top speed, m/s
    scale_angular.yaw: 2.0 # top turn rate, rad/s
    kind: "single" # the kind of episode to begin with
    view: "direct" # what the person looks at: direct or onboard
    erase_s: 5.0 # how much driving one press erases
    pad: "standard" # a layout in pads/, or a YAML file
