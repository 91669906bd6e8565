- name: Pull the bags
  hosts: robots
  vars:
    fetched: "{{ copied.stdout | from_json }}"
  tasks:
    - name: Checksum the finished bags
      become: true  # To see the open files of every user's recorder.
      timeout: 7200
      ansible.builtin.command:
        argv: "{{ agent + ['survey'] }}"
        stdin: "{{ request | to_json }}"
      changed_when: false
      register: surveyed

    # A fact, since in a delegated task the connection's variables are this machine's.
    - name: Prepare the transfer
      ansible.builtin.set_fact:
        transfer:
          # Left as text, here and back: Ansible refuses a file name that is not UTF-8.
          survey: "{{ surveyed.stdout_lines[-1] }}"
          request: "{{ request }}"
          out: "{{ job.out }}/{{ inventory_hostname }}"
          host: "{{ ansible_host }}"
          ssh_arguments: "{{ ssh_patience }} {{ ansible_ssh_common_args | default('') }}"
          ssh_options:
            -l: "{{ ansible_user }}"
            -p: "{{ ansible_port | default('') }}"
            -i: "{{ ansible_ssh_private_key_file | default('') }}"

    - name: Copy and verify
      delegate_to: localhost
      timeout: 0  # rsync ends by itself when nothing moves.
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", "{{ playbook_dir }}/../fetch_bags.py"]
        expand_argument_vars: false
        stdin: "{{ transfer | to_json }}"
      changed_when: true
      register: copied

    - name: Free the verified bags
      when: job.free and fetched.new + fetched.known > 0
      become: true
      timeout: 7200
      ansible.builtin.command:
        argv: "{{ agent + ['free'] }}"
        stdin: "{{ fetched.request_to_free }}"
      changed_when: true
      register: freed

    - name: Report
      failed_when: fetched.failed
      ansible.builtin.debug:
        msg: >-
          {{ fetched.new }} new, {{ fetched.known }} already here,
          {{ freed.stdout_lines[-1] | default(0) }} freed{{ fetched.remarks }}
