---
# Changes the placement of a Deployment that is in the cluster, such as the one in ../web.yaml:
#
#   ansible-playbook deployment.yml
#   ansible-playbook deployment.yml -e placement_mode=remove
- name: Place a Deployment
  hosts: localhost
  gather_facts: false
  vars:
    deployment_namespace: default
    deployment_name: web
    placement_mode: add
    cache_weight: 80
    placement_rules:
      - AVOID pods(self) on node
      - SPREAD pods(self) on zone matchLabelKeys=[pod-template-hash]
      - PREFER pods(app=cache) on zone weight={{ cache_weight }}

  tasks:
    - name: Read the Deployment
      kubernetes.core.k8s_info:
        api_version: apps/v1
        kind: Deployment
        namespace: "{{ deployment_namespace }}"
        name: "{{ deployment_name }}"
      register: found

    - name: Check that it exists
      ansible.builtin.assert:
        that: found.resources | length == 1
        fail_msg: There is no Deployment {{ deployment_name }} in {{ deployment_namespace }}.
        quiet: true

    # The patch is empty when the rules hold already, so a second run restarts no pod.
    - name: Change its placement
      kubernetes.core.k8s_json_patch:
        api_version: apps/v1
        kind: Deployment
        namespace: "{{ deployment_namespace }}"
        name: "{{ deployment_name }}"
        patch: "{{ found.resources[0] | karl.k8s.patch(placement_rules, mode=placement_mode) }}"
      register: patched

    - name: Show its placement
      ansible.builtin.debug:
        msg: "{{ patched.result | karl.k8s.decompile }}"
