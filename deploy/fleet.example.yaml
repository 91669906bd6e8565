# Copy this to fleet.yaml. A robot's name is its ROS namespace, and ends in its marker's number.
robots:
  vars:
    ansible_user: ubuntu
    ros_domain_id: 0
    # robot_file: our-pimouse.yaml  # camera and base settings other than the shipped ones
    # keystore: keystore            # turns on SROS2
  hosts:
    mouse01: {ansible_host: 192.0.2.101}
    mouse02: {ansible_host: 192.0.2.102}
