name: boxpush

x-ros: &ros
  # DDS needs the host's network, and its shared memory to reach nodes outside the container.
  network_mode: host
  ipc: host
  init: true

services:
  # ROBOT=mouse07 MODEL=policy.tflite docker compose -f docker/compose.yaml up robot
  robot:
    <<: *ros
    profiles: [robot]
    image: boxpush-robot
    platform: linux/arm64
    build: {context: .., dockerfile: docker/robot.Dockerfile}
    restart: unless-stopped
    privileged: true  # The numbers of the camera's and the motors' devices change between boots.
    environment:
      BOXPUSH_NAMESPACE: ${ROBOT:-}
      BOXPUSH_MODEL: ${MODEL:-}
      ROS_DOMAIN_ID: ${ROS_DOMAIN_ID:-0}
    volumes:
      - ${DATA:-${HOME}}:/data

  # docker compose -f docker/compose.yaml run --rm workstation boxpush demo
  workstation:
    <<: *ros
    profiles: [workstation]
    image: boxpush-workstation
    platform: linux/amd64
    build: {context: .., dockerfile: docker/workstation.Dockerfile}
    user: ${OWNER:-1000:1000}
    working_dir: /data
    environment:
      DISPLAY: ${DISPLAY:-}
      HOME: /tmp
      BOXPUSH_CACHE: /data/.cache/boxpush
      ROS_DOMAIN_ID: ${ROS_DOMAIN_ID:-0}
    volumes:
      - ${DATA:-${PWD}}:/data
      - /tmp/.X11-unix:/tmp/.X11-unix:ro
