# Two plays, since a robot that missed the latest push must not step back as well.
- name: Find the latest push
  hosts: robots
  tasks:
    - name: List the models
      ansible.builtin.command:
        argv: "{{ agent + ['history'] }}"
        stdin: "{{ request | to_json }}"
      changed_when: false
      register: listed

    - name: Note the model in use
      ansible.builtin.set_fact:
        in_use: "{{ listed.stdout_lines[-1] | from_json | last | default({'at': 0, 'sha256': 'none'}) }}"

- name: Undo the latest push
  hosts: robots
  vars:
    latest: >-
      {{ groups.robots | map('extract', hostvars) | selectattr('in_use', 'defined')
         | map(attribute='in_use') | max(attribute='at') }}
  tasks:
    - name: Report
      when: in_use.sha256 != latest.sha256
      ansible.builtin.debug:
        msg: "never had the latest push; keeps model {{ in_use.sha256[:12] }}"

    - name: Step back
      when: in_use.sha256 == latest.sha256
      block:
        - name: Go back to the earlier model
          ansible.builtin.command:
            argv: "{{ agent + ['undo'] }}"
            stdin: "{{ request | to_json }}"
          changed_when: true

        - name: Restart
          ansible.builtin.import_tasks: tasks/restart.yaml
