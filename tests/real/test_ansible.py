"""The example playbooks, with kubernetes.core, against a real API server."""

import json
import os

import pytest
import yaml

import karl
from support import ROOT
from support.ansible import VERSIONS, Ansible
from support.control_plane import find_program
from support.forklift import FORKLIFT, PLAN_DEFINITION
from support.objects import replica, thing

EXAMPLES = ROOT / "examples"


def example(name):
    return next(yaml.safe_load_all((EXAMPLES / name).read_text(encoding="utf-8")))


@pytest.fixture(params=VERSIONS)
def ansible(request, kube, tmp_path):
    ansible = Ansible(request.param, tmp_path)
    ansible.environment["K8S_AUTH_KUBECONFIG"] = str(kube.kubeconfig)
    return ansible


@pytest.fixture
def play(ansible):
    """Runs an example playbook, and tells whether it reported a change."""

    def run(playbook, **variables):
        path = EXAMPLES / "ansible" / playbook
        printed = ansible.output("ansible-playbook", path, "-e", json.dumps(variables))
        return " changed=0 " not in printed.partition("PLAY RECAP")[2]

    return run


@pytest.fixture(scope="module")
def plans(kube):
    definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
    kube.expect("POST", definitions, PLAN_DEFINITION)
    kube.wait_for(lambda: kube.request("GET", FORKLIFT).status == 200, "Plans to be served")
    yield
    kube.expect("DELETE", f"{definitions}/{PLAN_DEFINITION['metadata']['name']}")


@pytest.fixture
def nodes(kube, namespace):
    """The names of two nodes, which have the test's namespace as the label `test`."""
    names = [f"{namespace}-a", f"{namespace}-b"]
    for name in names:
        labels = {"kubernetes.io/hostname": name, "pool": "web", "test": namespace}
        node = {"metadata": {"name": name, "labels": labels}, "status": {"capacity": {"pods": 9}}}
        kube.expect("POST", "/api/v1/nodes", node)
    yield names
    for name in names:
        kube.expect("DELETE", f"/api/v1/nodes/{name}")


def test_what_k8s_info_finds_is_a_cluster(ansible, namespace, nodes):
    query = {"kind": "Node", "label_selectors": [f"test={namespace}"]}
    placed = "{{ web | karl.k8s.place(found.resources, rules='AVOID pods(self) on node') }}"
    tasks = [
        {"kubernetes.core.k8s_info": query, "register": "found"},
        {"name": "place", "ansible.builtin.debug": {"msg": placed}},
    ]
    results = ansible.play(ansible.write_play(tasks, vars={"web": example("web.yaml")}))
    assert [pod["node"] for pod in results["place"]["msg"]["pods"]] == [*nodes, None]


def test_placement_is_added_changed_and_removed(kube, namespace, play):
    deployments = f"/apis/apps/v1/namespaces/{namespace}/deployments"
    original = kube.expect("POST", deployments, example("web.yaml"))

    def rules(weight):
        return f"""
            SELECT nodes(pool=web); TOLERATE taints(spot)
            AVOID pods(app=web) on node
            SPREAD pods(app=web) on zone matchLabelKeys=[pod-template-hash]
            PREFER pods(app=cache) on zone weight={weight}"""

    def converge(**variables):
        assert play("deployment.yml", deployment_namespace=namespace, **variables)
        assert not play("deployment.yml", deployment_namespace=namespace, **variables)
        return kube.expect("GET", f"{deployments}/web")

    assert karl.equivalent(converge(), rules(80))
    assert karl.equivalent(converge(cache_weight=30), rules(30))
    removed = converge(cache_weight=30, placement_mode="remove")
    assert removed["spec"] == original["spec"]
    assert removed["metadata"]["generation"] == original["metadata"]["generation"] + 3


@pytest.mark.usefixtures("plans")
def test_a_plan_gets_both_affinities(kube, namespace, play):
    plan = example("plan.yaml")
    # A merge that only adds would leave this behind.
    plan["spec"]["targetAffinity"] = karl.affinity("REQUIRE nodes(stale=yes)")
    path = f"{FORKLIFT}/namespaces/{namespace}/plans"
    kube.expect("POST", path, plan)

    assert play("plan.yml", plan_namespace=namespace)
    assert not play("plan.yml", plan_namespace=namespace)
    assert kube.expect("GET", f"{path}/erp")["spec"] == plan["spec"] | {
        "targetAffinity": karl.affinity(
            "AVOID pods(tier=erp) on node; PREFER pods(app=database) on zone weight=80"
        ),
        "convertorAffinity": karl.affinity(
            "REQUIRE nodes(network=storage); REPEL pods(app=database) on node weight=50"
        ),
    }


def test_a_node_is_drained_only_when_its_pods_can_move(kube, namespace, nodes, ansible):
    pods = f"/api/v1/namespaces/{namespace}/pods"
    budgets = f"/apis/policy/v1/namespaces/{namespace}/poddisruptionbudgets"
    # No kubelet runs, so only a pod without a grace period is ever gone.
    web = replica(
        "web", nodes[0], nodeSelector={"test": namespace}, terminationGracePeriodSeconds=0
    )
    web["metadata"]["ownerReferences"][0]["uid"] = "1"
    kube.expect(
        "PUT", f"{pods}/web/status", kube.expect("POST", pods, web) | {"status": web["status"]}
    )
    keep = {"minAvailable": 1, "selector": {"matchLabels": {"app": "web"}}}
    kube.expect("POST", budgets, thing("PodDisruptionBudget", "keep-web", spec=keep))

    def drain(*options):
        path = f"{find_program('kubectl').parent}{os.pathsep}{os.environ['PATH']}"
        playbook = [EXAMPLES / "ansible/drain.yml", "-e", f"node={nodes[0]}", *options]
        done = ansible.run(
            "ansible-playbook", *playbook, PATH=path, KUBECONFIG=str(kube.kubeconfig)
        )
        cordoned = "unschedulable" in kube.expect("GET", f"/api/v1/nodes/{nodes[0]}")["spec"]
        return done.stdout, (done.returncode, cordoned, len(kube.expect("GET", pods)["items"]))

    printed, outcome = drain()
    assert outcome == (2, False, 1)
    assert "keep-web" in printed
    kube.expect("DELETE", f"{budgets}/keep-web")
    printed, outcome = drain("--check")
    assert outcome == (0, False, 1), printed
    printed, outcome = drain()
    assert outcome == (0, True, 0), printed
