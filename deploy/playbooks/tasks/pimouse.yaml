- name: Write the boot settings
  ansible.builtin.blockinfile:
    path: /boot/firmware/config.txt
    marker: "# {mark} boxpush"
    block: |
      [all]
      camera_auto_detect=1
      dtparam=spi=on
      dtparam=i2c_arm=on
      dtparam=i2c_baudrate=62500
      dtoverlay=anyspi:spi0-0,dev="microchip,mcp3204",speed=1000000

- name: Reboot into the new kernel and settings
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
