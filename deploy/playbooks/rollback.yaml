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

    - name: Note them
      ansible.builtin.set_fact:
        pushes: "{{ [{'at': 0, 'sha256': 'base'}] + listed.stdout_lines[-1] | from_json }}"

- name: Undo the latest push
  hosts: robots
  vars:
    all_pushes: >-
      {{ groups.robots | map('extract', hostvars) | selectattr('pushes', 'defined')
         | map(attribute='pushes') | flatten }}
    latest: "{{ all_pushes | max(attribute='at') }}"
    other_model_at: >-
      {{ all_pushes | rejectattr('sha256', 'eq', latest.sha256) | map(attribute='at')
         | max | default(-1) }}
    in_use: "{{ pushes | last }}"
    # One model may have been pushed in several goes, or once before another model.
    had_latest: "{{ in_use.at > other_model_at | int }}"
  tasks:
    - name: Report
      when: not had_latest
      ansible.builtin.debug:
        msg: "was not changed by the latest push; keeps model {{ in_use.sha256[:12] }}"

    - name: Step back
      when: had_latest
      block:
        - name: Go back to the earlier model
          ansible.builtin.command:
            argv: "{{ agent + ['undo'] }}"
            stdin: "{{ request | to_json }}"
          changed_when: true

        - name: Restart
          ansible.builtin.import_tasks: tasks/restart.yaml
