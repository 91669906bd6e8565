- name: Provision
  hosts: robots
  tasks:
    - name: Check the machine
      ansible.builtin.import_tasks: tasks/check_machine.yaml

    - name: Set up as root
      become: true
      timeout: 10800
      block:
        - name: Install the packages
          ansible.builtin.import_tasks: tasks/packages.yaml

        - name: Install boxpush
          ansible.builtin.import_tasks: tasks/software.yaml

        - name: Install the service
          ansible.builtin.import_tasks: tasks/service.yaml

        - name: Install the Pi Mouse's driver
          ansible.builtin.import_tasks: tasks/pimouse.yaml

    - name: Restart
      ansible.builtin.import_tasks: tasks/restart.yaml
