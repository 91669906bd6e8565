# TurtleBot3 Burger with a Camera Module 2. A Waffle Pi needs waffle_pi.yaml below.
max_linear: 0.22

devices:
  /dev/ttyACM0: connect the OpenCR board, and join the group 'dialout'
  # Made only once a sensor has answered. /dev/media0 is there with no camera too.
  /dev/v4l-subdev0: check the camera's ribbon cable, and join the group 'video'

camera:
  package: camera_ros
  executable: camera_node
  name: camera
  parameters:
    sensor_mode: "1640:1232" # The whole sensor.
    width: 320
    height: 240
    format: RGB888
    jpeg_quality: 90
    FrameDurationLimits: [66667, 66667]
    ExposureTime: 10000
    AnalogueGainMode: 1
    AnalogueGain: 4.0
    AwbEnable: false
    ColourGains: [1.5, 1.7]

base:
  package: turtlebot3_node
  executable: turtlebot3_ros # No name: this process holds two nodes.
  arguments: [-i, /dev/ttyACM0]
  parameter_files: [turtlebot3_bringup/param/burger.yaml]
  parameters:
    namespace: "" # Required. It only prefixes the names of TF frames.
