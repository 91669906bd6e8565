- name: Restart the service
  become: true
  ansible.builtin.command:
    argv: "{{ agent + ['restart'] }}"
    stdin: "{{ request | to_json }}"
  changed_when: true

- name: Wait for it to come up
  ansible.builtin.command:
    argv: "{{ agent + ['confirm'] }}"
    stdin: "{{ request | to_json }}"
  changed_when: false
  register: confirmed

- name: Report
  ansible.builtin.debug:
    msg: "{{ confirmed.stdout_lines[-1] | from_json }}"
