- name: Power off
  hosts: robots
  tasks:
    - name: Stop the service and shut down
      become: true
      ansible.builtin.command:
        argv: "{{ agent + ['poweroff'] }}"
        stdin: "{{ request | to_json }}"
      changed_when: true

    - name: Report
      ansible.builtin.debug:
        msg: shutting down
