---
# Drains a node, but only if every pod on it would be let go and run again:
#
#   ansible-playbook drain.yml -e node=worker-3
#   ansible-playbook drain.yml -e node=worker-3 --check
#
# Both commands use kubectl's current context, so the cluster that is checked is the one drained.
- name: Drain a node
  hosts: localhost
  gather_facts: false

  tasks:
    - name: Read the cluster
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, karl, snapshot]
      register: snapshot
      changed_when: false
      check_mode: false

    - name: Simulate the drain
      ansible.builtin.set_fact:
        outcome: "{{ node | karl.k8s.drain(snapshot.stdout) }}"

    - name: Check that its pods survive
      ansible.builtin.assert:
        that: outcome.survives
        fail_msg: >-
          {{ node }} is left as it is.
          {% for pod in outage.pods + outage.preempted if pod.outcome != 'moved' -%}
          {{ pod.namespace }}/{{ pod.name }} would be {{ pod.outcome }}: {{ pod.message }}
          {% endfor %}{% for note in outcome.notes if note.decisive -%}
          Can't tell: {{ note.message }}
          {% endfor %}
        quiet: true
      vars:
        outage: "{{ outcome.outages[0] }}"

    - name: Drain it
      ansible.builtin.command:
        argv: [kubectl, drain, --ignore-daemonsets, --timeout=15m, --, "{{ node }}"]
      changed_when: true
