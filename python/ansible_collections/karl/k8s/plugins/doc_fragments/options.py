"""The `ansible-doc` text of what several plugins take."""


class ModuleDocFragment:
    DOCUMENTATION = """
notes:
  - Runs on the controller, and needs the Python distribution C(karl-affinity) there.
  - Bad input fails the task with the place and the reason. C(karl help) shows the language.
  - An option, a list item or a dictionary value that is C(omit) is left out.
options: {}
"""

    RULES_INPUT = """
options:
  _input:
    description: KARL rules, as text or as a list of texts.
    type: raw
    required: true
"""

    LABELS = """
options:
  labels:
    description: The pod labels that C(self) stands for. A workload supplies its own.
    type: dict
"""

    MATCH_LABELS = """
options:
  match_labels:
    description: Write C(key=value) as C(matchLabels), not as C(matchExpressions).
    type: bool
    default: false
"""

    CHOICE = """
options:
  name:
    description: Which object, if there are several, as in V(web) or V(Deployment/web).
    type: str
  at:
    description:
      - Which placement of the object, if it has several.
      - V(target) or V(convertor) in a Forklift Plan, or a JSON Pointer to a pod spec.
    type: str
"""

    EDIT = """
options:
  _input:
    description: A manifest, as a dictionary, a list of them, or YAML or JSON text.
    type: raw
    required: true
  rules:
    description:
      - KARL rules, as text or as a list of texts. With C(omit), nothing changes.
      - Plain rules edit one workload. A policy, which has C(FOR) lines, edits each that matches.
    type: raw
    required: true
  mode:
    description: What to do with the rules. Doing it twice is the same as doing it once.
    type: str
    default: add
    choices:
      add: Make them hold, beside what is there.
      default: Add each only if the workload has none like it, hard or soft.
      replace: Set the pod-spec fields that they use to exactly these rules.
      remove: Delete them where they are present.
  namespace:
    description: To a policy, the namespace of an object that names none.
    type: str
    default: default
"""

    WORKLOAD = """
options:
  _input:
    description:
      - A manifest, as data or as YAML or JSON text, or else KARL rules.
      - Except in lint, it may be a workload of O(cluster), such as V(shop/deploy/api).
    type: raw
    required: true
  rules:
    description: KARL rules to add to the workload first, or a policy for those that match.
    type: raw
  namespace:
    description: The namespace of a workload that names none.
    type: str
"""

    CLUSTER = """
options:
  cluster:
    description:
      - The nodes, and the pods on them, such as the C(resources) of M(kubernetes.core.k8s_info).
      - It may also be what C(kubectl get) prints as JSON or YAML.
      - Or the path, on the controller, of a dump or of a folder such as a support bundle.
      - What C(karl snapshot) prints holds every kind that counts, such as budgets and volumes.
    type: raw
    required: true
  kubernetes:
    description:
      - The release to follow, in quotes, such as V("1.36").
      - By default that of the newest kubelet, or else the newest that karl knows.
    type: str
  assume:
    description: The codes of notes to accept, which would otherwise make the answer uncertain.
    type: list
    elements: str
"""

    PODS = """
options:
  inventory:
    description:
      - The size and power state of a Plan's VMs.
      - It is what C(kubectl mtv get inventory vms -o json) prints, as text or as a list.
    type: raw
  requests:
    description: The resource requests of each pod of bare rules, such as C(cpu) and C(memory).
    type: dict
"""

    PLACING = """
options:
  replicas:
    description: The number of pods, in place of the workload's own.
    type: int
  seed:
    description: Break ties at random from this seed. Otherwise the first node by name wins.
    type: int
"""

    RACE = """
options:
  runs:
    description: How often to play it. By default up to 20 times, and fewer as the work grows.
    type: int
  seed:
    description: Play only the run that has this seed.
    type: int
"""
