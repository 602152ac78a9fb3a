"""Faulty and unusual objects in a cluster, and the rarer things that a report says."""

import pytest

import karl
from support.lint_cases import deployment
from support.lint_clusters import node, pod


def with_container(manifest, **fields):
    manifest["spec"]["containers"] = [{"name": "main", **fields}]
    return manifest


def new_pod(**container):
    return with_container({"kind": "Pod", "metadata": {"name": "new"}, "spec": {}}, **container)


def notes(cluster):
    return {note["code"]: note["message"] for note in cluster.explain("").to_dict()["notes"]}


def details(explanation):
    rejected = explanation.to_dict()["rejected"]
    return {name: [each["detail"] for each in failures] for name, failures in rejected.items()}


def bad_node(**fields):
    return node("n1") | fields


@pytest.mark.parametrize(
    ("source", "code", "says"),
    [
        (bad_node(metadata={"name": 7}), "invalid-name", "a name"),
        (bad_node(metadata={"name": "n", "labels": ["a"]}), "invalid-field", "labels"),
        (bad_node(metadata={"name": "n", "labels": {1: "a"}}), "invalid-key", "a label key"),
        (bad_node(spec={"taints": ["a:NoSchedule"]}), "invalid-field", "a taint"),
        (bad_node(spec={"unschedulable": "yes"}), "invalid-field", "unschedulable"),
        (bad_node(status={"allocatable": "large"}), "invalid-field", "resources"),
        (bad_node(status={"allocatable": {1: "2"}}), "invalid-field", "a resource's name"),
        ({"metadata": {"name": "n"}}, "missing-field", "needs a kind"),
        ("NAME   TYPE        CLUSTER-IP\nweb    ClusterIP   None\n", "invalid-document", "neither"),
        (
            "NAME   STATUS   ROLES    LABELS\nn1     Ready    <none>   ssd\n",
            "invalid-document",
            "key=value",
        ),
    ],
)
def test_what_a_cluster_refuses(source, code, says):
    with pytest.raises(karl.KarlError, match=says) as caught:
        karl.Cluster([source])
    assert caught.value.code == code


@pytest.mark.parametrize(
    ("subject", "code", "says"),
    [
        (new_pod(ports=80), "invalid-field", "ports"),
        (new_pod(ports=[{"hostPort": 65536}]), "invalid-number", "a port"),
        (new_pod(resources={"requests": "1"}), "invalid-field", "requests"),
        ([{"kind": "Service"}, new_pod()], "missing-field", "a Service needs a metadata.name"),
    ],
)
def test_what_placing_refuses(subject, code, says):
    with pytest.raises(karl.KarlError, match=says) as caught:
        karl.Cluster([node("n1")]).place(subject)
    assert caught.value.code == code


@pytest.mark.parametrize(
    ("faulty", "says"),
    [
        (pod("p", "n1", app=5), "the labels of pod default/p are ignored"),
        (
            with_container(pod("p", "n1"), ports=80),
            "the requests, ports and volumes of pod default/p",
        ),
        ({"kind": "Pod", "spec": {}}, "the contents of pod without a name are ignored"),
    ],
)
def test_a_faulty_pod_of_a_dump_is_noted(faulty, says):
    assert says in notes(karl.Cluster([node("n1"), faulty]))["unsound-pod"]


def test_pods_that_the_model_cannot_count_are_noted():
    nominated = pod("waiting", "") | {"status": {"nominatedNodeName": "n1"}}
    cluster = karl.Cluster([node("n1"), pod("lost", "gone"), nominated])
    assert set(notes(cluster)) == {"unknown-node", "nominated-node"}


def test_a_later_object_replaces_an_earlier_one():
    running = pod("db", "n1", namespace="data", app="db")
    rules = "REQUIRE pods(app=db) on node namespaceSelector=(team=a)"
    cluster = karl.Cluster([node("n1"), running])
    assert cluster.explain(rules).to_dict()["feasible"] == []
    cluster = cluster.add(
        {"kind": "Namespace", "metadata": {"name": "data", "labels": {"team": "a"}}}
    )
    assert cluster.explain(rules).to_dict()["feasible"] == ["n1"]
    cluster = cluster.add(running | {"status": {"phase": "Succeeded"}})
    assert cluster.explain(rules).to_dict()["feasible"] == []


def test_each_of_many_labels_is_found():
    labels = {f"k{index}": f"v{index}" for index in range(40)}
    backwards = dict(reversed(labels.items()))
    cluster = karl.Cluster([node("n1", **labels), node("n2", **backwards), node("n3", k0="v0")])
    rule = karl.select(karl.nodes(labels))
    assert cluster.explain(rule).to_dict()["feasible"] == ["n1", "n2"]


@pytest.mark.parametrize(
    ("wanted", "clashes"),
    [
        ({"hostPort": 80}, True),
        ({"hostPort": 80, "hostIP": "10.0.0.1"}, True),
        ({"hostPort": 80, "hostIP": "10.0.0.2"}, False),
        ({"hostPort": 80, "protocol": "UDP"}, False),
        ({"containerPort": 80}, False),
    ],
)
def test_host_ports(wanted, clashes):
    holder = with_container(pod("proxy", "n1"), ports=[{"hostPort": 80, "hostIP": "10.0.0.1"}])
    cluster = karl.Cluster([node("n1"), node("n2"), holder])
    assert details(cluster.explain(new_pod(ports=[wanted]))) == (
        {"n1": ["default/proxy has the host port 80/TCP"]} if clashes else {}
    )


def test_running_pods_use_up_an_extended_resource():
    gpu = {"limits": {"example.com/gpu": "1"}}
    host = node("n1")
    host["status"]["allocatable"]["example.com/gpu"] = "1"
    cluster = karl.Cluster([host, with_container(pod("trainer", "n1"), resources=gpu)])
    assert details(cluster.explain(new_pod(resources=gpu))) == {
        "n1": ["the pod requests 1 example.com/gpu, and 0 is free"]
    }


def test_a_domain_of_a_custom_topology_is_named_by_its_label():
    cluster = karl.Cluster([node("n1", row="3"), pod("db", "n1", app="db")])
    assert details(cluster.explain('AVOID pods(app=db) on "row"')) == {
        "n1": ["default/db runs in row=3"]
    }


def test_names_that_exclude_each_other_get_the_schedulers_message():
    explanation = karl.Cluster([node("n1")]).explain("REQUIRE nodes(@name=n1, @name=n2)")
    assert explanation.to_dict()["message"].endswith(": pod affinity terms conflict.")


def test_a_pod_is_found_in_the_given_namespace_or_offered():
    cluster = karl.Cluster([node("n1"), *(pod("web-0", "n1", namespace=each) for each in "ab")])
    assert cluster.explain("web-0", namespace="b").to_dict()["pod"]["namespace"] == "b"
    with pytest.raises(karl.KarlError, match='did you mean "web-0"'):
        cluster.explain("wbe-0")


def test_alternatives_are_relaxed_together():
    rules = "REQUIRE nodes(disk=ssd) or nodes(has gpu); PREFER nodes(a=b)"
    (remedy,) = karl.Cluster([node("n1")]).suggest(rules).to_dict()["suggestions"]
    (change,) = remedy["changes"]
    assert change["remove"] == "REQUIRE nodes(disk=ssd) or nodes(has gpu)"
    assert change["add"] == "PREFER nodes(disk=ssd) weight=100\nPREFER nodes(has gpu) weight=100"


def test_a_namesake_in_another_namespace_is_offered():
    cluster = karl.Cluster.generate().place({"kind": "Pod", "metadata": {"name": "db"}}).cluster
    with pytest.raises(karl.KarlError, match='did you mean "default/db"'):
        cluster.remove("prod/db")


def test_a_label_given_as_a_name_is_told_to_be_a_mapping():
    with pytest.raises(karl.KarlError, match="labels as a mapping"):
        karl.Cluster.generate().drain("pool=web")


def test_lint_lists_the_first_names_of_the_nodes():
    cluster = karl.Cluster([node(f"n{index}") for index in range(10)])
    (finding,) = karl.lint("REQUIRE nodes(@name=m1)", cluster=cluster)
    assert finding.hint.endswith('"n5", "n6", "n7", ...')


def test_lint_counts_the_other_workloads_of_the_input():
    web = deployment(pod=karl.compile("REPEL pods(has app) on node"))
    (finding,) = karl.lint([web, deployment(name="db")], cluster=karl.Cluster([node("n1")]))
    assert finding.message.endswith("matches the workload and 1 other: Deployment/db")
