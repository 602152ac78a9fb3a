---
# Sets both affinities of a Forklift Plan that is in the cluster, such as the one in ../plan.yaml:
#
#   ansible-playbook plan.yml -e plan_namespace=migrations
- name: Place the VMs and the conversion pods of a migration
  hosts: localhost
  gather_facts: false
  vars:
    plan_namespace: default
    plan_name: erp
    plan_rules:
      # The migrated VMs. Here `self` means the Plan's targetLabels.
      target:
        - AVOID pods(self) on node
        - PREFER pods(app=database) on zone weight=80
      # The pods that convert the disks.
      convertor:
        - REQUIRE nodes(network=storage)
        - REPEL pods(app=database) on node weight=50

  tasks:
    - name: Read the Plan
      kubernetes.core.k8s_info:
        api_version: forklift.konveyor.io/v1beta1
        kind: Plan
        namespace: "{{ plan_namespace }}"
        name: "{{ plan_name }}"
      register: found

    - name: Check that it exists
      ansible.builtin.assert:
        that: found.resources | length == 1
        fail_msg: There is no Plan {{ plan_name }} in {{ plan_namespace }}.
        quiet: true

    - name: Set its affinities
      kubernetes.core.k8s:
        state: patched
        api_version: forklift.konveyor.io/v1beta1
        kind: Plan
        namespace: "{{ plan_namespace }}"
        name: "{{ plan_name }}"
        merge_type: merge
        definition: >-
          {{ found.resources[0]
             | karl.k8s.patch(plan_rules[item], at=item, mode='replace', format='merge') }}
      loop: "{{ plan_rules | list }}"
