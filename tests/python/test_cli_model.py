"""Volumes, priorities, admission, releases and certainty, as the command reports them."""

import json

import pytest

import karl
from support.command_line import environment, run
from support.scheduler import container, node, pod

ZONE = "topology.kubernetes.io/zone"
NODES = [node("n1", {ZONE: "east"}, cpu="2"), node("n2", {ZONE: "west"}, cpu="2")]
MOUNT = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]


def thing(kind, name, **fields):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, **fields}


def owned(name, cpu="1", **spec):
    made = pod(name, containers=[container(cpu=cpu)], **spec)
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": name, "controller": True}
    made["metadata"]["ownerReferences"] = [owner]
    return made


def deployment(replicas, **spec):
    labels = {"app": "api"}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container()], **spec}}
    spec = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    return thing("Deployment", "api", spec=spec) | {"apiVersion": "apps/v1"}


def disk_in(zone):
    term = {"matchExpressions": [{"key": ZONE, "operator": "In", "values": [zone]}]}
    reach = {"required": {"nodeSelectorTerms": [term]}}
    claim = thing("PersistentVolumeClaim", "data", spec={"volumeName": "disk"})
    claim["metadata"]["annotations"] = {"pv.kubernetes.io/bind-completed": "yes"}
    return [claim, thing("PersistentVolume", "disk", spec={"nodeAffinity": reach})]


def full_of(priority):
    return [*NODES, *(owned(f"low-{n}", "2", nodeName=n, priority=priority) for n in ("n1", "n2"))]


def quota(pods):
    return thing("ResourceQuota", "cap", spec={"hard": {"pods": str(pods)}})


@pytest.fixture
def ask(tmp_path):
    """Gives the status, and the report with each run of white space as one space."""

    def ask(command, objects, manifest=None):
        (tmp_path / "cluster.json").write_text(json.dumps({"kind": "List", "items": objects}))
        (tmp_path / "app.json").write_text(json.dumps(manifest))
        words = [*command.split(), *["app.json"] * bool(manifest), "--cluster=cluster.json"]
        done = run(*words, cwd=tmp_path, env=environment(COLUMNS="300"))
        return done.status, " ".join((done.out + done.err).split())

    return ask


def test_a_pod_does_not_leave_the_zone_of_its_disk(ask):
    objects = [*NODES, *disk_in("east"), owned("db", nodeName="n1", volumes=MOUNT)]
    status, out = ask("whatif drain n1 --check", objects)
    assert (status, out[0]) == (1, "✕")
    assert "Pending: default/db 0/2 nodes are available: 1 node(s) didn't match Persistent" in out
    assert (
        f"the volume of the claim data is only where {ZONE}=east" in ask("explain db", objects)[1]
    )


def test_a_pod_runs_by_preempting_a_filler(ask):
    app = deployment(1, containers=[container(cpu="1")])
    status, out = ask("place --check", full_of(-5), app)
    assert status == 0
    assert out.startswith("✓ 1 of 1 new pod would run by preempting 1 pod")
    assert "PREEMPTED ON BY THEN default/low-n1 n1 default/api-0 Pending: 0/2 nodes" in out
    out = ask("explain", full_of(-5), app)[1]
    assert out.startswith("✓ The next api pod would run on n1 by preempting default/low-n1")
    assert "Pending" not in out
    assert "room for 4 more api pods by preempting 2" in ask("whatif capacity", full_of(-5), app)[1]


def test_a_victim_that_matters_must_run_again(ask):
    app = deployment(1, containers=[container(cpu="2")], priorityClassName="system-node-critical")
    status, out = ask("place --check", full_of(0), app)
    assert status == 1
    assert out.startswith("✕ 1 of 1 new pod would run by preempting 1 pod (1 would not run again)")
    app["spec"]["template"]["spec"]["nodeSelector"] = {ZONE: "east"}
    status, out = ask("place --check", full_of(0)[:-1], app)
    assert status == 0
    assert "default/low-n1 n1 default/api-0 runs on n2" in out


def test_a_limit_range_gives_pods_their_requests(ask):
    limits = [{"type": "Container", "defaultRequest": {"cpu": "1500m"}}]
    objects = [*NODES, thing("LimitRange", "defaults", spec={"limits": limits})]
    status, out = ask("place --check", objects, deployment(5))
    assert status == 1
    assert out.startswith("✕ 2 of 5 new pods would run, and 3 would stay Pending")


@pytest.mark.parametrize(
    ("command", "allowed", "says"),
    [
        ("place --check", 2, "✕ 2 of 3 new pods would run, and 1 would never be made"),
        ("explain", 0, "✕ The next api pod is never made"),
        ("whatif capacity", 2, "Never made: the next pod"),
        ("whatif rollout --check", 3, "✕ The rollout of Deployment/api would deadlock"),
    ],
)
def test_a_refused_pod_is_never_made(ask, command, allowed, says):
    status, out = ask(command, [*NODES, quota(allowed)], deployment(3))
    assert status == ("--check" in command)
    assert says in out
    assert "exceeded quota: cap" in out
    assert "Pending" not in out


@pytest.mark.parametrize(
    "command",
    ["place --check", "explain", "whatif capacity", "whatif rollout --check", "whatif suggest"],
)
def test_a_claim_that_is_not_in_the_dump_leaves_the_answer_open(ask, command):
    app = deployment(1, volumes=MOUNT)
    status, out = ask(command, NODES, app)
    assert status == ("--check" in command)
    assert out.startswith("? Can't tell: a claim")
    assert "add persistentvolumeclaims" in out
    assert "--assume volumes" in out
    assert "deadlock" not in out
    for settled in (
        ask(f"{command} --assume preemption,volumes", NODES, app),
        ask(command, [*NODES, *disk_in("west")], app),
    ):
        assert (settled[0], settled[1][0]) == (0, "✓")


@pytest.mark.parametrize("nodes", ["n1", "--each zone"])
def test_so_it_does_for_a_drain(ask, nodes):
    objects = [*NODES, owned("db", nodeName="n1", volumes=MOUNT)]
    status, out = ask(f"whatif drain {nodes} --check", objects)
    assert (status, out[:12]) == (1, "? Can't tell")
    assert "As far as karl can see: The pods would survive" in out
    assert ask(f"whatif drain {nodes} --check --assume volumes", objects)[0] == 0


def test_a_doubt_that_cannot_help_leaves_a_no_certain(ask):
    app = deployment(1, volumes=MOUNT, nodeSelector={ZONE: "north"})
    assert ask("place", NODES, app)[1].startswith("✕ 0 of 1")


def test_a_table_of_nodes_cannot_vouch_for_violations():
    table = "NAME   STATUS   ROLES    AGE   VERSION   LABELS\n"
    table += "n1     Ready    <none>   3s    v1.36.1   a=b\n"
    command = "whatif", "violations", "--check", "--cluster", "-"
    done = run(*command, input=table.encode())
    assert (done.status, done.out[:12]) == (1, "? Can't tell")
    assert run(*command, "--assume", "node-table", input=table.encode()).status == 0


def test_explain_shows_what_the_cluster_recorded(ask):
    said = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "no!"}
    out = ask("explain stuck", [*NODES, pod("stuck") | {"status": {"conditions": [said]}}])[1]
    assert out.startswith("? Can't tell: the cluster recorded")
    assert "The cluster itself recorded no!" in out


def test_an_unknown_code_is_refused(ask):
    status, out = ask("place --assume volume", NODES, deployment(1))
    assert status == 1
    assert '--assume takes the codes of notes, not the string "volume"' in out
    assert 'did you mean "volumes"?' in out


def test_the_release_can_be_given(ask):
    app = deployment(1, containers=[container(cpu="1")])
    old, new = (ask(f"explain {given}", NODES, app)[1] for given in ("--kubernetes 1.34", ""))
    assert "resource balance 75" in old
    assert "resource balance 62" in new
    assert " 0" not in new.partition("The same on each")[2]
    generated = run("explain", "SELECT nodes(a=b)", "--zones=1", "--kubernetes=1.2.x")
    assert "--kubernetes" in generated.err
    assert "needs a cluster" in run("lint", "SELECT nodes(a=b)", "--kubernetes=1.34").err


def test_python_has_the_same_answers_as_attributes():
    app = deployment(2, containers=[container(cpu="1")], volumes=MOUNT)
    cluster = karl.Cluster([*full_of(-5), quota(3)])
    assert cluster.explain(app).preemption == {"node": "n1", "victims": ["default/low-n1"]}
    assert repr(cluster.explain(app)).endswith(", but can't tell>")
    assert cluster.explain(app, assume=["volumes"]).certain
    placed = cluster.place(app)
    assert (placed.ok, placed.certain, placed.refused[0]["count"]) == (False, True, 1)
    assert [victim["by"] for victim in placed.preempted] == ["default/api-0"]
    assert repr(placed) == "<karl.Placement: 1 running, 0 pending, 1 refused>"
