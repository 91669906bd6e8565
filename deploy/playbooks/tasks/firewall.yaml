- name: Load the firewall
  become: true
  ansible.builtin.command:
    argv: "{{ agent + ['firewall'] }}"
    stdin: "{{ request | combine({'rules': prefix ~ '/firewall.nft', 'lab_computers': admitted}) | to_json }}"
  changed_when: true
