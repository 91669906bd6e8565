# Raspberry Pi Mouse V3 with a Camera Module 3 Wide.
# `boxpush calibrate` settles exposure and colour for your arena. Give every robot the same file.
devices:
  /dev/rtmotoren0: &module load rtmouse.ko (github.com/rt-net/RaspberryPiMouse)
  /dev/rtmotor_raw_l0: *module
  /dev/rtmotor_raw_r0: *module
  # Made only once a sensor has answered. /dev/media0 is there with no camera too.
  /dev/v4l-subdev0: check the camera's ribbon cable, and join the group 'video'

camera:
  package: camera_ros
  executable: camera_node
  name: camera
  parameters:
    sensor_mode: "2304:1296" # The whole sensor. Left alone, a small image gets a cropped mode.
    width: 384 # The sensor's 16:9, or the sides are cut off.
    height: 216
    format: RGB888
    jpeg_quality: 90
    FrameDurationLimits: [66667, 66667] # Microseconds: 15 Hz.
    # Nothing is automatic, so that one scene looks the same to every robot.
    AfMode: 0
    LensPosition: 2.0 # Dioptres: sharpest at half a metre.
    ExposureTime: 10000 # Microseconds. Whole flickers: 10000 each at 50 Hz, 8333 at 60 Hz.
    AnalogueGainMode: 1
    AnalogueGain: 4.0
    AwbEnable: false
    ColourGains: [1.9, 1.9] # Red, blue.

base:
  package: raspimouse
  executable: raspimouse
  name: raspimouse
  lifecycle: true
  power_switch: /dev/rtmotoren0
  parameters:
    # The policy reads neither, and by default each runs at 100 Hz.
    use_light_sensors: false
    odom_hz: 10.0
