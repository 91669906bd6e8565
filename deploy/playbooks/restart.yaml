- name: Restart the robots' software
  hosts: robots
  tasks:
    - name: Restart
      ansible.builtin.import_tasks: tasks/restart.yaml
