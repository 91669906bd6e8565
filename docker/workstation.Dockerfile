# Everything, in an ordinary Jazzy workspace, for x86-64.
FROM ros:jazzy-ros-base
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /opt/boxpush

COPY requirements/workstation.txt requirements/
# Ubuntu's archive keeps only the newest version of a package, so a pin would soon fail.
# hadolint ignore=DL3008
RUN apt-get update \
 && apt-get install -y --no-install-recommends libosmesa6 openssh-client python3-venv rsync \
 && rm -rf /var/lib/apt/lists/* \
 && python3 -m venv --system-site-packages /opt/venv \
 && /opt/venv/bin/pip install --no-cache-dir -r requirements/workstation.txt
ENV VIRTUAL_ENV=/opt/venv PATH=/opt/venv/bin:$PATH

COPY . .
# hadolint ignore=SC1091
RUN apt-get update \
 && rosdep update --rosdistro jazzy \
 && rosdep install --from-paths src --ignore-src -y \
 && rm -rf /var/lib/apt/lists/* \
 && . /opt/ros/jazzy/setup.bash \
 && colcon build \
 && chown -R ubuntu: /opt/boxpush

USER 1000
ENTRYPOINT ["/bin/bash", "-c", "source /opt/boxpush/install/setup.bash && exec \"$@\"", "--"]
CMD ["boxpush", "--help"]
