# ros2 run boxpush_eval score_node --ros-args --params-file YOUR_COPY.yaml
/**/score:
  ros__parameters:
    camera_topic: "overhead/image_raw" # the overhead camera
    task: "collection" # a shipped arena or a YAML file
    corners: "" # as --corners of boxpush score
    colour: "" # as --colour of boxpush score
    steady: false # whether delivered boxes are put back
    marker_height_m: 0.19 # of each robot's marker, above the floor
    marker_behind_axle_m: 0.03 # of each marker's centre
