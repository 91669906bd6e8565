- name: Stop the service
  ansible.builtin.command:
    cmd: systemctl stop boxpush  # noqa: command-instead-of-module
    removes: /etc/systemd/system/boxpush.service

# An upgrade restarts the services that use it, the network's among them, in the middle of a run.
- name: Leave upgrades to provision
  ansible.builtin.copy:
    dest: /etc/apt/apt.conf.d/99boxpush
    mode: "0644"
    content: |
      APT::Periodic::Enable "0";

- name: Make needrestart's folder
  ansible.builtin.file:
    path: /etc/needrestart/conf.d
    state: directory
    mode: "0755"

- name: Keep an upgrade by hand from restarting the service
  ansible.builtin.copy:
    dest: /etc/needrestart/conf.d/boxpush.conf
    mode: "0644"
    content: |
      $nrconf{override_rc}{qr(^boxpush\.service$)} = 0;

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

- name: Upgrade Ubuntu
  ansible.builtin.apt:
    upgrade: safe
    update_cache: true
    lock_timeout: 1800  # A fresh card updates itself first.

- name: Install the packages
  vars:
    lists: "{{ query('file', '../robot/apt-run.txt', '../robot/apt-build.txt') }}"
  ansible.builtin.apt:
    name: "{{ (lists | join(' ')).split() + ['iw', 'nftables', 'rsync'] + driver_packages }}"
    install_recommends: false
    lock_timeout: 1800
