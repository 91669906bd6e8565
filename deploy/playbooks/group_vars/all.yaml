job: "{{ lookup('env', 'BOXPUSH_JOB') | from_json }}"

prefix: "{{ boxpush_prefix }}"
home: "{{ boxpush_home | default('~' ~ ansible_user) }}"
agent: ["{{ prefix }}/exec", python3, "{{ prefix }}/source/deploy/robot/agent.py"]
request: {robot: "{{ inventory_hostname }}", home: "{{ home }}"}

# A robot that dies in the middle of a task is given up after 20 s.
ssh_patience: >-
  -o BatchMode=yes -o StrictHostKeyChecking=accept-new -o ConnectTimeout=10
  -o ServerAliveInterval=5 -o ServerAliveCountMax=4
ansible_ssh_args: "-o ControlMaster=auto -o ControlPersist=15s {{ ssh_patience }}"
