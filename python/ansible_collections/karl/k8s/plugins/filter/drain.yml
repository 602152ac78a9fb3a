DOCUMENTATION:
  name: drain
  short_description: Predict whether nodes can be drained, or lost
  version_added: 0.2.0
  description:
    - Simulates C(kubectl drain), the controllers and kube-scheduler. No cluster is contacted.
    - Only the PodDisruptionBudgets that are in O(cluster) count.
  positional: cluster
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.cluster
    - karl.k8s.options.race
  options:
    _input:
      description:
        - The name of a node, a dictionary of node labels, or a list of these.
        - With O(each), an empty list is all nodes.
      type: raw
      required: true
    each:
      description: Lose each V(node), V(rack), V(zone), V(region) or value of this label in turn.
      type: str
    rolling:
      description: With O(each), one after another, each coming back before the next.
      type: bool
      default: false
    crash:
      description: The nodes die, and no budget is asked.
      type: bool
      default: false
    delete:
      description: The nodes are deleted, and not only cordoned.
      type: bool
      default: false

EXAMPLES: |
  - name: Check that the nodes can be upgraded one by one
    ansible.builtin.assert:
      that: ([] | karl.k8s.drain(nodes, each='node', rolling=true)).survives

RETURN:
  _value:
    description: The outcome.
    type: dict
    contains:
      survives:
        description: Whether it is certain that every pod is let go and runs again, in every run.
        type: bool
      outages:
        description:
          - Each loss, with its C(domain), C(nodes), C(survives) and C(pods).
          - The C(outcome) of a pod is V(moved), V(pending), V(lost) or V(blocked).
          - It has its new C(node), or else a C(message). A blocked one names its C(budget).
        type: list
        elements: dict
      runs:
        description: How many times it was played.
        type: int
      failed_runs:
        description: How many of them ended badly.
        type: int
      seed:
        description: That of the run that is shown, which is one that failed if any did.
        type: int
      certain:
        description: False if something that karl can't see could change the answer.
        type: bool
      notes:
        description: As for P(karl.k8s.place#filter).
        type: list
        elements: dict
