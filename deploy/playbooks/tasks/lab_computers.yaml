# Not as root, since sudo drops this variable.
- name: Ask which address this computer has
  ansible.builtin.command: printenv SSH_CONNECTION
  changed_when: false
  register: connection_ends

- name: Note who may talk ROS to the robot
  ansible.builtin.set_fact:
    admitted: "{{ lab_computers | default(connection_ends.stdout.split()[:1]) }}"

- name: Check that ROS can get through
  ansible.builtin.assert:
    that: admitted | reject('search', ':') | length > 0
    fail_msg: >-
      ROS uses IPv4, but only {{ admitted | join(', ') }} would be let in:
      list this computer's IPv4 address under lab_computers in the fleet's file.
    quiet: true
