"""Claims and volumes over several decisions. Single ones are in the recordings."""

import pytest

import karl
from support.objects import (
    DRIVER,
    HOSTNAME,
    ZONE,
    bound,
    capacity,
    claim,
    csi_nodes,
    deployment,
    doubts,
    feasible,
    homes,
    moves,
    node,
    nodes,
    none_of,
    pod,
    replica,
    stateful_set,
    storage_class,
    thing,
    volume,
)

NAMES = "a1 a2 b1"
NODES = nodes(NAMES)
ZONAL = karl.Cluster(NODES, storage_class(), csi_nodes(NAMES))
STATIC = storage_class(provisioner="kubernetes.io/no-provisioner")
REPORTING = thing("CSIDriver", DRIVER, spec={"storageCapacity": True})
SCRATCH = {"name": "scratch", "ephemeral": {"volumeClaimTemplate": {"spec": claim("")["spec"]}}}


def db(replicas=1, size="10Gi", **spec):
    return stateful_set("db", replicas, claim("data", size), **spec)


def message(cluster, source):
    return cluster.explain(source).to_dict()["message"]


def details(cluster, source, on):
    return [each["detail"] for each in cluster.explain(source).to_dict()["rejected"][on]]


def test_a_provisioned_volume_stays_in_its_zone():
    placed = ZONAL.place(db())
    assert homes(placed) == ["a1"]
    assert feasible(placed.cluster, pod("backup", claims="data-db-0")) == "a1 a2"
    drained = placed.cluster.drain("a1")
    assert (moves(drained), drained.survives) == ({"db-0": "a2"}, True)
    stranded = drained.cluster.drain("a2")
    assert (moves(stranded), doubts(stranded)) == ({"db-0": None}, [])


def test_placing_leaves_the_first_cluster_without_the_claim():
    ZONAL.place(db())
    assert '"data-db-0" not found' in message(ZONAL, pod("backup", claims="data-db-0"))


def test_a_claim_outlives_its_pod():
    emptied = ZONAL.place(db(only="b1")).cluster.remove("pod/db-0")
    assert homes(emptied.place(db())) == ["b1"]


def test_a_claim_template_replaces_a_volume_of_its_name():
    assert homes(ZONAL.place(db(claims="data"))) == ["a1"]


def test_an_ephemeral_volume_is_made_anew_with_its_pod():
    placed = ZONAL.place(deployment("web", volumes=[SCRATCH])).cluster
    assert feasible(placed, pod("peek", claims="web-0-scratch")) == "a1 a2"
    assert moves(placed.drain("a1", "a2")) == {"web-0": "b1"}


def in_zones(*zones):
    return {"allowedTopologies": [{"matchLabelExpressions": [{"key": ZONE, "values": zones}]}]}


@pytest.mark.parametrize(
    ("objects", "reach", "is_guess"),
    [
        ([storage_class(), csi_nodes(NAMES, key=HOSTNAME)], "a1", False),
        ([storage_class(), csi_nodes(NAMES, key=None)], "a1 a2 b1", False),
        ([storage_class(), bound("older", "b1")], "a1", False),
        ([storage_class(), bound("older")], "a1 a2 b1", False),
        ([storage_class(**in_zones("a", "b"))], "a1 a2", False),
        ([storage_class(provisioner="rancher.io/local-path")], "a1", False),
        ([storage_class(provisioner="kubernetes.io/aws-ebs")], "a1 a2", False),
        ([storage_class(provisioner="ebs.csi.aws.com", waits=False)], "a1 a2", False),
        ([storage_class()], "a1 a2", True),
        ([storage_class(waits=False)], "a1 a2 b1", True),
    ],
)
def test_which_nodes_reach_a_new_volume(objects, reach, is_guess):
    placed = karl.Cluster(NODES, objects).place(db())
    assert (homes(placed), doubts(placed)) == (["a1"], [])
    assert feasible(placed.cluster, name="db-0") == reach
    assert doubts(placed.cluster.drain("a1")) == ["volumes"] * is_guess
    assert doubts(placed.cluster.drain("a1", "a2")) == ["volumes"] * is_guess


def test_a_class_that_does_not_wait_may_put_the_volume_where_the_pod_cannot_go():
    def cluster(**fields):
        return karl.Cluster(NODES, storage_class(waits=False, **fields), csi_nodes(NAMES))

    assert doubts(cluster().place(db(only="b1"))) == ["volumes"]
    assert cluster(**in_zones("b")).place(db(only="b1")).ok


def test_a_provisioner_may_refuse_a_claim_with_a_selector():
    picky = claim("data", selector={"matchLabels": {"tier": "fast"}})
    assert doubts(ZONAL.place(stateful_set("db", 1, picky))) == ["volumes"]


def test_the_newest_default_class_serves_a_claim_that_names_none():
    def default(name, zone, year):
        metadata = {
            "creationTimestamp": f"{year}-01-01T00:00:00Z",
            "annotations": {"storageclass.kubernetes.io/is-default-class": "true"},
        }
        return storage_class(name, metadata=metadata, **in_zones(zone))

    unnamed = stateful_set("db", 1, claim("data", of=None))
    assert (
        feasible(karl.Cluster(NODES, default("x", "a", 2024), default("y", "b", 2025)), unnamed)
        == "b1"
    )
    assert (
        feasible(karl.Cluster(NODES, default("y", "b", 2025), default("x", "a", 2025)), unnamed)
        == "a1 a2"
    )
    assert "no storage class" in details(ZONAL, unnamed, "a1")[0]


def test_each_free_volume_is_taken_once():
    cluster = karl.Cluster(NODES, STATIC, volume("x", "a2"), volume("y", "b1"), volume("z", "b1"))
    placed = cluster.place(db(4))
    assert sorted(homes(placed)[:3]) == ["a2", "b1", "b1"]
    assert (homes(placed)[3], doubts(placed)) == (None, [])
    assert details(placed.cluster, stateful_set("more", 1, claim("data")), "b1") == [
        "no volume here suits the claim data-more-0, and the class disk makes none here"
    ]


def test_a_claim_takes_the_smallest_volume_that_suits_it():
    free = [volume("a", size="50Gi"), volume("b", "a1", "20Gi"), volume("c", size="5Gi")]
    placed = karl.Cluster(NODES, STATIC, free).place(db(only="a1")).cluster
    assert feasible(placed, name="db-0") == "a1"
    assert placed.place(stateful_set("big", 1, claim("data", "50Gi"))).ok


def test_the_claims_of_one_pod_do_not_share_a_volume():
    free = [volume("x", "a"), volume("y", "a2", "30Gi"), volume("z", "b1", "30Gi")]
    both = stateful_set("db", 1, claim("data", "10Gi"), claim("log", "1Gi"))
    assert feasible(karl.Cluster(NODES, STATIC, free), both) == "a2"


def test_a_volume_that_is_kept_for_a_claim_is_its_only_one():
    kept = volume("kept", "b1", "99Gi", claimRef={"namespace": "default", "name": "data-db-1"})
    cluster = karl.Cluster(NODES, STATIC, kept, volume("x", "a1"), volume("y", "a1"))
    assert homes(cluster.place(db(4))) == ["a1", "b1", "a1", None]


@pytest.mark.parametrize(
    "unfit",
    [
        volume("x", size="9Gi"),
        volume("x", of="other"),
        volume("x", accessModes=["ReadOnlyMany"]),
        volume("x", volumeMode="Block"),
        volume("x", volumeAttributesClassName="gold"),
        volume("x", claimRef={"namespace": "other", "name": "data-db-0"}),
        volume("x") | {"status": {"phase": "Released"}},
    ],
)
def test_a_volume_that_does_not_suit(unfit):
    assert feasible(karl.Cluster(NODES, STATIC, unfit), db()) == ""
    named = [claim("data", volumeName="x"), pod("p", claims="data")]
    assert homes(karl.Cluster(NODES, STATIC, unfit).place(named)) == [None]


def test_a_claim_that_names_a_volume_takes_it():
    cluster = karl.Cluster(NODES, STATIC, volume("x", "b1"))
    placed = cluster.place([claim("data", volumeName="x"), pod("p", claims="data")])
    assert homes(placed) == ["b1"]
    assert feasible(placed.cluster, db()) == ""
    assert homes(cluster.place(stateful_set("db", 2, claim("data", volumeName="x")))) == [
        "b1",
        None,
    ]


def test_an_immediate_claim_is_bound_with_no_regard_for_its_pod():
    hasty = storage_class(provisioner="kubernetes.io/no-provisioner", waits=False)
    cluster = karl.Cluster(NODES, hasty, volume("small", "b1"), volume("big", "a1", "20Gi"))
    assert homes(cluster.place(db(3))) == ["b1", "a1", None]
    assert details(cluster, db(only="a1"), "a1") == [
        f"the volume of the claim data-db-0 is only where {HOSTNAME}=b1"
    ]


def test_each_loss_in_turn_finds_the_same_volumes_free():
    web = [deployment(on, volumes=[SCRATCH]) for on in ("one", "two")]
    cluster = karl.Cluster(NODES, STATIC, volume("u", "a1"), volume("v", "a2"), volume("w", "b1"))
    placed = cluster.cordon("b1").place(web).cluster.uncordon("b1")
    assert moves(placed.drain(each="node")) == {"one-0": "b1", "two-0": "b1"}
    assert sorted(moves(placed.drain("a1", "a2")).values(), key=str) == [None, "b1"]


def test_applying_a_claim_and_its_volume_again_leaves_them_bound():
    cluster = karl.Cluster(NODES, STATIC, bound("data", "b1"))
    assert homes(cluster.place([claim("data"), volume("pv-data"), pod("p", claims="data")])) == [
        "b1"
    ]


def test_capacity_is_used_up():
    cluster = ZONAL.add(REPORTING, capacity("a", "25Gi"), capacity("b", "10Gi"))
    placed = cluster.place(db(4))
    assert sorted(home[0] for home in homes(placed)[:3]) == ["a", "a", "b"]
    assert (homes(placed)[3], doubts(placed)) == (None, [])
    assert feasible(placed.cluster, stateful_set("log", 1, claim("data", "5Gi"))) == "a1 a2"
    assert details(cluster, db(size="11Gi"), "b1") == [
        "the class disk has no room here for the 11Gi of the claim data-db-0"
    ]


@pytest.mark.parametrize(("policy", "home"), [("Delete", "a2"), ("Retain", None)])
def test_an_ephemeral_volume_gives_its_room_back(policy, home):
    cluster = ZONAL.add(storage_class(reclaimPolicy=policy), REPORTING, capacity("a", "10Gi"))
    placed = cluster.place(deployment("web", volumes=[SCRATCH])).cluster
    assert moves(placed.drain("a1")) == {"web-0": home}


def test_the_largest_volume_limits_each_claim_and_not_their_sum():
    cluster = ZONAL.add(REPORTING, capacity("b", "100Gi", maximumVolumeSize="10Gi"))
    assert homes(cluster.place(db(3))) == ["b1"] * 3
    assert homes(cluster.place(db(size="11Gi"))) == [None]


def test_claims_that_pass_one_by_one_may_not_all_be_provisioned():
    both = stateful_set("db", 1, claim("data"), claim("log"))
    assert doubts(ZONAL.add(REPORTING, capacity("b", "15Gi")).place(both)) == ["volumes"]
    assert ZONAL.add(REPORTING, capacity("b", "20Gi")).place(both).ok


@pytest.mark.parametrize(
    ("cluster", "kind"),
    [(ZONAL.add(REPORTING), "CSIStorageCapacity"), (ZONAL.add(STATIC), "PersistentVolume")],
)
def test_a_lack_is_certain_only_if_the_kind_was_dumped(cluster, kind):
    assert doubts(cluster.place(db())) == ["volumes"]
    placed = cluster.add(none_of(kind)).place(db())
    assert (homes(placed), doubts(placed)) == ([None], [])


def limited(limit, *objects, names="a1", **options):
    return karl.Cluster(nodes(names), storage_class(), csi_nodes(names, limit), objects, **options)


def test_volumes_count_against_a_nodes_limit_as_pods_arrive():
    placed = limited(2, names="a1 a2").place(db(5))
    assert sorted(homes(placed), key=str) == [None, "a1", "a1", "a2", "a2"]
    assert details(placed.cluster, stateful_set("log", 1, claim("data")), "a1") == [
        f"{DRIVER} has 2 of its 2 volumes attached here"
    ]


def test_a_shared_volume_counts_once():
    cluster = limited(1, bound("shared", mode="ReadWriteMany"))
    assert homes(cluster.place(deployment("web", 3, claims="shared"))) == ["a1"] * 3


def attachment(name, on):
    source = {"persistentVolumeName": f"pv-{name}"}
    return thing(
        "VolumeAttachment", name, spec={"attacher": DRIVER, "nodeName": on, "source": source}
    )


@pytest.mark.parametrize(("release", "nodes_left"), [("1.31", "a1"), ("1.32", "")])
def test_a_volume_that_is_left_attached_counts(release, nodes_left):
    cluster = limited(1, bound("old"), attachment("old", "a1"), kubernetes=release)
    assert feasible(cluster, db()) == nodes_left


@pytest.mark.parametrize(
    ("release", "count", "running"), [("1.31", None, 1), ("1.31", 2, 2), ("1.32", None, 3)]
)
def test_a_limit_that_the_node_itself_gives(release, count, running):
    own = node("a1")
    own["status"]["allocatable"][f"attachable-volumes-csi-{DRIVER}"] = 1
    assert homes(limited(count, own, kubernetes=release).place(db(3))).count("a1") == running


def test_a_victim_takes_its_attachment_along():
    old = [bound("old"), attachment("old", "a1"), replica("old", "a1", claims="old", priority=-1)]
    assert homes(limited(2, old).place(db(1))) == ["a1"]
    placed = limited(1, old[0], old[2]).place(db(2))
    assert homes(placed) == ["a1", None]
    assert [each["name"] for each in placed.to_dict()["preempted"]] == ["old"]


def test_the_limit_follows_the_pods_of_a_rollout():
    def web(image, **strategy):
        made = deployment("web", 2, volumes=[SCRATCH], containers=[{"name": "c", "image": image}])
        made["spec"]["strategy"] = {"rollingUpdate": strategy}
        return made

    running = limited(2).place(web("old")).cluster
    assert running.rollout(web("new", maxSurge=1, maxUnavailable=1)).finished
    assert not running.rollout(web("new", maxSurge=1, maxUnavailable=0)).finished


def test_a_driver_that_must_be_installed():
    strict = thing("CSIDriver", DRIVER, spec={"preventPodSchedulingIfMissing": True})
    cluster = karl.Cluster(NODES, storage_class(), csi_nodes("b1"), strict)
    assert feasible(cluster, db()) == "b1"
    assert f"2 {DRIVER} CSI driver is not installed" in message(cluster.cordon("b1"), db())
    assert feasible(cluster.add(kubernetes="1.36"), db()) == NAMES


def test_one_pod_at_a_time_has_a_read_write_once_pod_claim():
    cluster = ZONAL.add(bound("data", mode="ReadWriteOncePod"))
    placed = cluster.place(deployment("web", 2, claims="data"))
    assert homes(placed) == ["a1", None]
    assert details(placed.cluster, pod("p", claims="data"), "b1") == [
        "default/web-0 has the ReadWriteOncePod claim data"
    ]
    assert moves(placed.cluster.remove("pod/web-1").drain("a1")) == {"web-0": "a2"}


@pytest.mark.parametrize(
    ("disk", "count"),
    [
        ({"iscsi": {"iqn": "x"}}, 3),
        ({"iscsi": {"iqn": "x", "readOnly": True}}, 4),
        ({"rbd": {"monitors": ["m", "n"], "image": "x"}}, 3),
        ({"awsElasticBlockStore": {"volumeID": "x", "readOnly": True}}, 3),
    ],
)
def test_a_disk_is_written_by_one_pod_of_a_node(disk, count):
    placed = ZONAL.place(deployment("web", 4, volumes=[{"name": "d", **disk}]))
    assert sum(home is not None for home in homes(placed)) == count


def test_a_read_write_once_volume_on_two_nodes():
    cluster = ZONAL.add(bound("data"), replica("web", "a1", claims="data"))
    assert cluster.place(pod("p", claims="data", only="a1")).ok
    assert doubts(cluster.place(pod("p", claims="data", only="a2"))) == ["multi-attach"]
    assert cluster.drain("a1").survives


def test_the_zone_label_of_an_old_volume():
    made, old = bound("data")
    old["metadata"]["labels"] = {"failure-domain.beta.kubernetes.io/zone": "b__c"}
    cluster = ZONAL.add(made, old, node("c1"))
    assert feasible(cluster, pod("p", claims="data")) == "b1 c1"
    assert details(cluster, pod("p", claims="data"), "a1") == [
        "the volume of the claim data has failure-domain.beta.kubernetes.io/zone=b__c"
    ]


def test_a_claim_that_is_being_provisioned_holds_its_pod_to_that_node():
    made = claim("data") | {"status": {"phase": "Pending"}}
    made["metadata"]["annotations"] = {"volume.kubernetes.io/selected-node": "a2"}
    assert details(ZONAL.add(made), pod("p", claims="data"), "a1") == [
        "the claim data is being provisioned for the node a2"
    ]


def test_a_large_stateful_set_takes_every_local_volume():
    names = [f"n{i}" for i in range(100)]
    free = [volume(f"{name}-{i}", name) for name in names for i in range(50)]
    placed = homes(karl.Cluster(nodes(" ".join(names)), STATIC, free).place(db(5001)))
    assert placed.pop() is None
    assert sorted(placed) == sorted(names * 50)
