job: "{{ lookup('env', 'BOXPUSH_JOB') | from_json }}"

# The fleet's file may set boxpush_prefix and boxpush_home for robots that were set up by hand.
prefix: "{{ boxpush_prefix | default('/opt/boxpush') }}"
home: "{{ boxpush_home | default('~' ~ ansible_user) }}"
agent: ["{{ prefix }}/exec", python3, "{{ prefix }}/source/deploy/robot/agent.py"]
request: {robot: "{{ inventory_hostname }}", home: "{{ home }}"}

# Relative to the fleet's file.
robot_path: "{{ [inventory_dir, robot_file | expanduser] | path_join }}"
enclave_path: "{{ [inventory_dir, keystore | expanduser, 'enclaves', inventory_hostname] | path_join }}"

# A robot that dies in the middle of a task is given up after 20 s.
ssh_patience: >-
  -o BatchMode=yes -o StrictHostKeyChecking=accept-new -o ConnectTimeout=10
  -o ServerAliveInterval=5 -o ServerAliveCountMax=4
ansible_ssh_args: "-o ControlMaster=auto -o ControlPersist=15s {{ ssh_patience }}"
