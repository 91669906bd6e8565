# Nothing is changed on a machine that is not a robot, as after a slip in an address.
- name: Identify the machine
  ansible.builtin.shell: >-
    . /etc/os-release; echo "$ID $VERSION_ID $(uname -m) $(tr -d '\0' </sys/firmware/devicetree/base/model)"
  changed_when: false
  register: machine

- name: Check the machine
  ansible.builtin.assert:
    that: machine.stdout is match('ubuntu 24.04 aarch64 Raspberry Pi 4')
    fail_msg: >-
      this is '{{ machine.stdout | trim }}', not a Raspberry Pi 4 with 64-bit Ubuntu 24.04:
      check its address and its card.
    quiet: true

- name: Wait for the card's first boot to finish
  timeout: 1200
  ansible.builtin.command: cloud-init status --wait
  changed_when: false
  failed_when: false
