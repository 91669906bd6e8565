- name: Empty the folder of sources
  ansible.builtin.file:
    path: /opt/boxpush/source
    state: "{{ item }}"
    mode: "0755"
  loop: [absent, directory]

- name: Copy the sources
  ansible.builtin.unarchive:
    src: "{{ job.sources }}"
    dest: /opt/boxpush/source

- name: Build the camera stack, which is slow the first time
  ansible.builtin.command: /opt/boxpush/source/deploy/robot/build-camera
  changed_when: true

- name: Build boxpush
  ansible.builtin.command: /opt/boxpush/source/deploy/robot/build-software
  changed_when: true
