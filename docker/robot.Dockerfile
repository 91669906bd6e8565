# What a Pi Mouse runs, for arm64. It is built by the scripts that provisioning uses.
FROM ros:jazzy-ros-core AS base
COPY deploy/robot/apt-run.txt /tmp/
RUN apt-get update \
 && xargs -a /tmp/apt-run.txt apt-get install -y --no-install-recommends ros-jazzy-raspimouse \
 && rm -rf /var/lib/apt/lists/*

FROM base AS build
COPY deploy/robot/apt-build.txt /tmp/
RUN apt-get update \
 && xargs -a /tmp/apt-build.txt apt-get install -y --no-install-recommends \
 && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/boxpush/source
COPY deploy/robot/build-camera deploy/robot/
RUN deploy/robot/build-camera
COPY deploy/robot deploy/robot
COPY requirements/robot.txt requirements/
COPY src/boxpush_msgs src/boxpush_msgs
COPY src/boxpush_core src/boxpush_core
COPY src/boxpush_ros src/boxpush_ros
COPY src/boxpush_policy src/boxpush_policy
COPY src/boxpush_teleop src/boxpush_teleop
RUN deploy/robot/build-software && rm -r src

FROM base
COPY --from=build /opt/boxpush /opt/boxpush
COPY docker/run-robot /opt/boxpush/
# Models, bags and the emergency stop's latch.
ENV HOME=/data
WORKDIR /data
ENTRYPOINT ["/opt/boxpush/exec"]
CMD ["/opt/boxpush/run-robot"]
