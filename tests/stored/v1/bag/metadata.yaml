rosbag2_bagfile_information:
  version: 9
  storage_identifier: mcap
  duration:
    nanoseconds: 7000000000
  starting_time:
    nanoseconds_since_epoch: 1000000000
  message_count: 94
  topics_with_message_count:
  - topic_metadata:
      name: /camera/image_raw/compressed
      type: sensor_msgs/msg/CompressedImage
      serialization_format: cdr
      offered_qos_profiles: []
      type_description_hash: RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a
    message_count: 30
  - topic_metadata:
      name: /operator
      type: boxpush_msgs/msg/Operator
      serialization_format: cdr
      offered_qos_profiles: []
      type_description_hash: RIHS01_59742675d29032209f3df4a1532e5516c795c0bb41c011f8244c0e3ee5e85608
    message_count: 32
  - topic_metadata:
      name: /cmd_vel
      type: geometry_msgs/msg/TwistStamped
      serialization_format: cdr
      offered_qos_profiles: []
      type_description_hash: RIHS01_5f0fcd4f81d5d06ad9b4c4c63e3ea51b82d6ae4d0558f1d475229b1121db6f64
    message_count: 32
  compression_format: ''
  compression_mode: ''
  relative_file_paths:
  - bag_0.mcap
  files:
  - path: bag_0.mcap
    duration:
      nanoseconds: 7000000000
    starting_time:
      nanoseconds_since_epoch: 1000000000
    message_count: 94
  custom_data: null
  ros_distro: jazzy
