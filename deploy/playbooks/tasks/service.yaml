- name: Let the user reach the camera, a gamepad and a serial port
  ansible.builtin.user:
    name: "{{ ansible_user }}"
    groups: [video, input, dialout]
    append: true

- name: Make the folders
  ansible.builtin.file:
    path: "{{ item.path }}"
    owner: "{{ item.owner }}"
    state: directory
    mode: "0755"
  loop:
    - {path: "{{ home }}/models", owner: "{{ ansible_user }}"}
    - {path: "{{ home }}/bags", owner: "{{ ansible_user }}"}
    - {path: /etc/systemd/logind.conf.d, owner: root}

- name: Copy the camera's and the base's settings
  ansible.builtin.copy:
    src: "{{ staged }}/robot.yaml"
    dest: /opt/boxpush/robot.yaml
    mode: "0644"

- name: Copy the robot's own SROS2 keys
  when: keystore is defined
  ansible.builtin.copy:
    src: "{{ staged }}/{{ inventory_hostname }}"
    dest: /opt/boxpush/keystore/enclaves/
    owner: "{{ ansible_user }}"
    mode: "0600"
    directory_mode: "0755"

- name: Write the settings and the unit
  ansible.builtin.template:
    src: "{{ item | basename }}"
    dest: "{{ item }}"
    mode: "0644"
  loop:
    - /opt/boxpush/robot.env
    - /etc/modprobe.d/blacklist-rtmouse.conf
    - /etc/udev/rules.d/50-boxpush.rules
    - /etc/systemd/logind.conf.d/keep-shared-memory.conf
    - /etc/systemd/system/boxpush.service

- name: Write the boot settings
  ansible.builtin.blockinfile:
    path: /boot/firmware/config.txt
    marker: "# {mark} boxpush"
    block: "{{ lookup('template', 'config.txt') }}"

- name: Start the service at boot
  ansible.builtin.systemd_service:
    name: boxpush
    enabled: true
    daemon_reload: true
