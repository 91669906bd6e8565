# Nothing is changed on a machine that is not a robot, as after a slip in an address.
- name: Identify the machine
  ansible.builtin.shell: >-
    . /etc/os-release; echo "$ID $VERSION_ID $(uname -m) $(tr -d '\0' </sys/firmware/devicetree/base/model)"
  changed_when: false
  register: machine

- name: Check the machine and its name
  ansible.builtin.assert:
    that: item.ok
    fail_msg: "{{ item.otherwise }}"
    quiet: true
  loop:
    - ok: "{{ machine.stdout is match('ubuntu 24.04 aarch64 Raspberry Pi 4') }}"
      otherwise: >-
        this is '{{ machine.stdout | trim }}', not a Raspberry Pi 4 with 64-bit Ubuntu 24.04:
        check its address and its card.
    - ok: "{{ inventory_hostname is match('[A-Za-z](_?[A-Za-z0-9])*$') }}"
      otherwise: its name is no ROS namespace. Use letters, digits and _, as in mouse07.
    - ok: "{{ ros_domain_id | default(0) | string is match('([0-9]|[1-9][0-9]|10[01])$') }}"
      otherwise: ros_domain_id must be a whole number from 0 to 101.
    - ok: "{{ robot_file is undefined or robot_path is file }}"
      otherwise: robot_file names no file. Give its path from the fleet's file.
    - ok: "{{ keystore is undefined or enclave_path is directory }}"
      otherwise: the keystore has no enclave /{{ inventory_hostname }}. Make it with 'ros2 security'.

- name: Wait for the card's first boot to finish
  timeout: 1200
  ansible.builtin.command: cloud-init status --wait
  changed_when: false
  failed_when: false
