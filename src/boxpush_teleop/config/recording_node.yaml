# ros2 run boxpush_teleop recording_node --ros-args --params-file YOUR_COPY.yaml
/**/recording:
  ros__parameters:
    bag: "" # the recorder's folder
    camera_topic: "camera/image_raw/compressed" # raw, unless it ends in /compressed
    mix: "single=6000,static=12000,recovery=2000" # the samples wanted of each kind
    low_disk_gb: 1.0 # less free space raises an alarm
