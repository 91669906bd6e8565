name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: hadolint/hadolint-action@v3.1.0
        with:
          dockerfile: "*.Dockerfile"
          recursive: true
          failure-threshold: warning
      - uses: docker://rhysd/actionlint:1.7.7
      - run: docker compose -f docker/compose.yaml --profile '*' config --quiet

  wheels:
    name: Everything, on the ROS wheels
    runs-on: ubuntu-24.04
    container:
      image: python:3.14-bookworm
      options: --privileged --init --shm-size 2g  # For the tests' network namespaces.
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  workstation:
    name: The workstation image, and the tests on real Jazzy
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: docker compose -f docker/compose.yaml build workstation
      - name: Make sure that the tests of these packages will not skip
        run: docker run --rm boxpush-workstation python3 -c 'import cv_bridge, launch, rosbag2_py, rqt_gui_py'
      - name: Test
        run: >-
          docker run --rm --init --shm-size 2g boxpush-workstation
          colcon test --executor sequential --event-handlers console_direct+
          --return-code-on-test-failure

  robot:
    name: The robot image
    runs-on: ubuntu-24.04-arm
    steps:
      - uses: actions/checkout@v4
      - run: docker compose -f docker/compose.yaml build robot
      - name: Load the policy, the launch file and the camera's libraries
        run: |
          docker run --rm boxpush-robot python3 -c 'import boxpush_policy.nodes.policy_node'
          docker run --rm boxpush-robot ros2 launch boxpush_policy onboard.launch.py --show-args
          docker run --rm boxpush-robot ldd /opt/boxpush/camera/lib/libcamera_component.so |
            grep /opt/boxpush/libcamera/lib/libcamera.so
