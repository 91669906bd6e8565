- name: Open the ROS ports to the lab's computers only
  hosts: robots
  tasks:
    - name: Find the lab's computers
      ansible.builtin.import_tasks: tasks/lab_computers.yaml

    - name: Close the ROS ports
      ansible.builtin.import_tasks: tasks/firewall.yaml

    - name: Report
      ansible.builtin.debug:
        msg: "ROS is open to {{ admitted | join(', ') }}"
