# Copy this to fleet.yaml. A robot's name is its ROS namespace, and ends in its marker's number.
robots:
  vars:
    ansible_user: ubuntu
    ros_domain_id: 0
    # lab_computers: [192.0.2.10]   # who may talk ROS to a robot; else only who provisions it
    # robot_file: our-pimouse.yaml  # or turtlebot3; else the shipped pimouse
    # unattended_s: 600             # how long a start with no lease lasts
    # keystore: keystore            # turns on SROS2
  hosts:
    mouse01: {ansible_host: 192.0.2.101}
    mouse02: {ansible_host: 192.0.2.102}
