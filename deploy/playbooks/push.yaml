- name: Push a model
  hosts: robots
  vars:
    upload: ".upload-{{ job.at }}"
  tasks:
    - name: Copy the model
      ansible.builtin.copy:
        src: "{{ job.model }}"
        dest: "{{ home }}/models/{{ upload }}"
        mode: "0644"

    - name: Check the model and install it
      ansible.builtin.command:
        argv: "{{ agent + ['install'] }}"
        stdin: "{{ request | combine({'upload': upload, 'sha256': job.sha256, 'at': job.at}) | to_json }}"
      changed_when: true

    - name: Restart
      ansible.builtin.import_tasks: tasks/restart.yaml
