- name: Install what builds a kernel module
  ansible.builtin.apt:
    # Both the newest, so that the image and the headers agree.
    name: [dkms, linux-image-raspi, linux-headers-raspi]
    state: latest  # noqa: package-latest
    install_recommends: false
    lock_timeout: 1800

- name: Reboot into that kernel
  ansible.builtin.reboot:

- name: Fetch the kernel module
  ansible.builtin.git:
    repo: https://github.com/rt-net/RaspberryPiMouse.git
    version: e9f692466f45955088cf3f9068d6ba32a6cb60a3  # 3.4.0
    dest: /usr/src/rtmouse-3.4.0
    force: true

- name: Set the module to the Raspberry Pi 4's registers
  ansible.builtin.replace:
    path: /usr/src/rtmouse-3.4.0/src/drivers/rtmouse.h
    regexp: "^#define RASPBERRYPI 2$"
    replace: "#define RASPBERRYPI 4"

- name: Have the module rebuilt for each new kernel
  ansible.builtin.template:
    src: dkms.conf
    dest: /usr/src/rtmouse-3.4.0/dkms.conf
    mode: "0644"

- name: Build the module
  ansible.builtin.command: dkms install --force rtmouse/3.4.0
  changed_when: true
