# Some Raspberry Pi images lack this suite, and ROS's packages then cannot be installed.
- name: Turn on Ubuntu's updates
  ansible.builtin.replace:
    path: /etc/apt/sources.list.d/ubuntu.sources
    regexp: "^Suites: noble$"
    replace: "Suites: noble noble-updates"

- name: Fetch ROS's signing key
  ansible.builtin.get_url:
    url: https://raw.githubusercontent.com/ros/rosdistro/8468e88ccd523427f9131e39d2af0938f1c298b2/ros.asc
    checksum: sha256:490a879375bd4f3dfbe1483efbf8db8985e2ad66b7a19baee0087b333c67caf0
    dest: /usr/share/keyrings/ros.asc
    mode: "0644"

- name: Add ROS's packages
  ansible.builtin.copy:
    dest: /etc/apt/sources.list.d/ros2.sources
    mode: "0644"
    content: |
      Types: deb
      URIs: http://packages.ros.org/ros2/ubuntu
      Suites: noble
      Components: main
      Signed-By: /usr/share/keyrings/ros.asc

- name: Install the packages
  vars:
    lists: "{{ query('file', '../robot/apt-run.txt', '../robot/apt-build.txt') }}"
  ansible.builtin.apt:
    # The kernel's two are kept at the newest, so that the image and the headers agree.
    name: "{{ (lists | join(' ')).split() + ['dkms', 'iw', 'rsync', 'linux-image-raspi', 'linux-headers-raspi'] }}"
    state: latest  # noqa: package-latest
    update_cache: true
    install_recommends: false
    lock_timeout: 1800  # A fresh card updates itself first.
