- name: Pull the bags
  hosts: robots
  vars:
    found: "{{ surveyed.stdout_lines[-1] | from_json }}"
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
          robot: "{{ found }}"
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
      when: job.free and fetched.verified | length > 0
      become: true
      timeout: 7200
      ansible.builtin.command:
        argv: "{{ agent + ['free'] }}"
        stdin: "{{ request | combine({'bags': fetched.verified}) | to_json }}"
      changed_when: true
      register: freed

    - name: Report
      failed_when: fetched.problems | length > 0
      ansible.builtin.debug:
        msg: >-
          {{ fetched.new }} new, {{ fetched.verified | length - fetched.new }} already here,
          {{ freed.stdout_lines[-1] | default(0) }} freed
          {%- for name in found.recording %}; {{ name }} is still being recorded{% endfor %}
          {%- for problem in fetched.problems %}; {{ problem }} (pull again){% endfor %}
