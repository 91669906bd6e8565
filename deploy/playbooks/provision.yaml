- name: Provision
  hosts: robots
  tasks:
    - name: Check the machine
      ansible.builtin.import_tasks: tasks/check_machine.yaml

    - name: Find the lab's computers
      ansible.builtin.import_tasks: tasks/lab_computers.yaml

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

        - name: Close the ROS ports
          ansible.builtin.import_tasks: tasks/firewall.yaml

        - name: Install the Pi Mouse's driver
          when: is_pimouse
          ansible.builtin.import_tasks: tasks/pimouse.yaml

        - name: Reboot into the new settings
          when: not is_pimouse
          ansible.builtin.reboot:

    - name: Restart
      ansible.builtin.import_tasks: tasks/restart.yaml

    - name: Check the camera and the base
      ansible.builtin.command:
        argv: "{{ agent + ['examine'] }}"
        stdin: "{{ request | to_json }}"
      changed_when: false
