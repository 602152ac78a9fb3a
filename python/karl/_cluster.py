"""A cluster as a value, and what kube-scheduler would do in it."""

from __future__ import annotations

from karl import _core
from karl._bridge import Convertible
from karl._notebook import Pictured
from karl._reports import Explanation, Placement
from karl._sizing import Growth, Shrinkage
from karl._streams import Streams
from karl._whatifs import Capacity, Deploy, Drain, Rollout, Suggestions, Violations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from os import PathLike
    from typing import Any, NoReturn

    from karl._types import Codes, Labels, Progress, Quantities, RulesLike, Source, Targets


class Cluster(Convertible, Pictured):
    """Nodes, pods and namespaces. It never changes: each change gives a new cluster.

    A source is what kubectl or the API prints as JSON or YAML, the same as dicts or client models,
    or the table of `kubectl get nodes --show-labels` or `kubectl get pods -o wide --show-labels`.
    A path may lead to a folder, such as a support bundle. A dump that is empty, cut short or lacks
    a page is an error, and so is a question on dumps that hold no node.
    Storage, priority classes, quotas and a KubeSchedulerConfiguration among the sources all count.
    A workload among them makes no pods: to run one, use `deploy` or `place`.

    `kubernetes` is the release whose behaviour to follow, such as "1.36". By default it is the
    server's, else the newest kubelet's, else the newest that karl knows.
    `default_constraints` replaces the system's default spread, as the scheduler's
    `defaultConstraints` does. `progress("load", done, total)` hears of bytes read, about 20 times a
    second; `total` is 0 if unknown. An exception from it, or Ctrl-C, stops the work.
    """

    __module__ = "karl"
    __slots__ = ("_handle",)

    def __init__(
        self,
        *sources: Source,
        kubernetes: str | None = None,
        default_constraints: Sequence[Mapping[str, Any]] | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._handle = _load(None, sources, kubernetes, default_constraints, progress)

    @classmethod
    def _of(cls, handle: object) -> Cluster:
        cluster = cls.__new__(cls)
        cluster._handle = handle
        return cluster

    def _to_plain(self) -> object:
        return self._handle

    @classmethod
    def generate(
        cls,
        *,
        regions: int | Sequence[str] = 1,
        zones: int | Sequence[str] | None = None,
        racks_per_zone: int = 0,
        nodes_per_zone: int = 3,
        capacity: Quantities | None = None,
        max_pods: int | None = None,
        labels: Labels | None = None,
        kubernetes: str | None = None,
        default_constraints: Sequence[Mapping[str, Any]] | None = None,
    ) -> Cluster:
        """Empty nodes: node-1, node-2, ... (numbers of one width) in zone-a, zone-b, ...

        `regions` and `zones` are counts or names. The regions share out the zones, and have one
        each by default. Racks are rack-1, rack-2, ... across all zones. A node has 8 CPUs, 32Gi of
        memory and room for 110 pods, unless `capacity` or `max_pods` say otherwise.
        """
        options: dict[str, object] = {
            "regions": regions,
            "zones": zones,
            "racks_per_zone": racks_per_zone,
            "nodes_per_zone": nodes_per_zone,
            "capacity": capacity,
            "max_pods": max_pods,
            "labels": labels,
            "kubernetes": kubernetes,
            "default_constraints": default_constraints,
        }
        return cls._of(_core.cluster_generate(options))

    @classmethod
    def live(
        cls,
        *,
        kubeconfig: str | PathLike[str] | None = None,
        context: str | None = None,
        client: object | None = None,
        kubernetes: str | None = None,
        default_constraints: Sequence[Mapping[str, Any]] | None = None,
        progress: Progress | None = None,
    ) -> Cluster:
        """A running cluster as it is now. It is only read, by asking `kubectl`.

        The `kubeconfig` and its `context` are by default kubectl's, and the context's namespace is
        the default of every question. In their place, `client` takes an `ApiClient` of your own.
        A bad kubeconfig, or a server that fails, raises `OSError`.
        """
        from karl import _live

        connection = _live.connect(kubeconfig, context, client)

        def load(listing: _live.Listing) -> object:
            options: dict[str, object] = {
                "default_namespace": connection.namespace,
                "unlisted_kinds": listing.unlisted_kinds,
                "server_version": listing.server_version,
                "kubernetes": kubernetes,
                "default_constraints": default_constraints,
                "progress": progress,
            }
            return _core.cluster_add(None, [listing.source()], options)

        return cls._of(_live.read(connection, load))

    def add(
        self,
        *sources: Source | Cluster,
        kubernetes: str | None = None,
        default_constraints: Sequence[Mapping[str, Any]] | None = None,
        progress: Progress | None = None,
    ) -> Cluster:
        """With more objects. Each replaces one of the same kind and name.

        A new node gets the pods of the cluster's DaemonSets. A generated cluster is a source too.
        """
        return self._of(_load(self._handle, sources, kubernetes, default_constraints, progress))

    def remove(self, *targets: Targets) -> Cluster:
        """Without these nodes or pods. A node takes its pods with it.

        A target is a node's name, "pod/NAME" or "NAMESPACE/NAME", a mapping of labels that picks
        nodes, or a list of these.
        """
        return self._changed("remove", targets)

    def label(self, targets: Targets, /, *changes: str) -> Cluster:
        """With labels of nodes or pods set ("key=value") or removed ("key-")."""
        return self._changed("label", targets, changes)

    def taint(self, nodes: Targets, /, *changes: str) -> Cluster:
        """With taints set ("key=value:NoSchedule") or removed ("key:NoSchedule-", "key-").

        No pod is evicted.
        """
        return self._changed("taint", nodes, changes)

    def cordon(self, *nodes: Targets) -> Cluster:
        """With these nodes closed to new pods."""
        return self._changed("cordon", nodes)

    def uncordon(self, *nodes: Targets) -> Cluster:
        """With these nodes open again."""
        return self._changed("uncordon", nodes)

    def _changed(self, action: str, targets: object, changes: object = None) -> Cluster:
        return self._of(_core.cluster_change(self._handle, action, targets, changes))

    def explain(
        self,
        source_or_rules: RulesLike | Source | None = None,
        *,
        rules: RulesLike | None = None,
        labels: Labels | None = None,
        name: str | None = None,
        at: str | None = None,
        namespace: str | None = None,
        requests: Quantities | None = None,
        inventory: Source | None = None,
        assume: Codes | None = None,
    ) -> Explanation:
        """Where the next pod of a workload or of bare rules could go, and why not elsewhere.

        The arguments are those of `place`. For a pod of the cluster, give only its name, as in
        `explain("shop/web-1")` or `explain(name="web-1")`; a running one is judged as if Pending.
        """
        options = _options(rules, labels, name, at, namespace, requests, inventory, assume)
        return Explanation._of(_core.cluster_explain(self._handle, source_or_rules, options), self)

    def place(
        self,
        source_or_rules: RulesLike | Source,
        *,
        rules: RulesLike | None = None,
        replicas: int | None = None,
        seed: int | None = None,
        labels: Labels | None = None,
        name: str | None = None,
        at: str | None = None,
        namespace: str | None = None,
        requests: Quantities | None = None,
        inventory: Source | None = None,
        assume: Codes | None = None,
        progress: Progress | None = None,
    ) -> Placement:
        """Brings each workload of a source to its count, or adds the pods of bare rules.

        In place of a manifest, any question takes a workload of the cluster: "shop/deploy/api".
        `rules` are added to each workload, `name` and `at` choose among them, and `replicas`
        replaces their own counts (a DaemonSet has one pod for each node that suits it). The
        source's Services and Namespaces join the cluster. Pods are NAME-0, NAME-1, ..., skipping
        names in use; a Pod keeps its name, and replaces a pod that has it.

        Bare rules run as plain pods with `labels`, by default `app=NAME`. `name` is by default
        that label, or else "app", "app2", ... so that `self` matches no earlier ones. `requests`
        is for pods without containers, and `namespace` for those that name none. `inventory`
        gives the size and power state of a Plan's VMs: `kubectl mtv get inventory vms -o json`.

        A tie goes to the first node by name, or at random under a `seed`. Pending pods that other
        pods can free, the cluster's own too, are tried again at the end. `progress("place", done,
        total)` counts pods.

        If a note could change the answer, the report is not `certain` and says no yes. `assume`
        accepts such notes, by their codes.
        """
        options = _options(rules, labels, name, at, namespace, requests, inventory, assume)
        options += ("replicas", replicas, "seed", seed, "progress", progress)
        return Placement._of(_core.cluster_place(self._handle, source_or_rules, options), self)

    def capacity(
        self,
        source_or_rules: RulesLike | Source,
        *,
        limit: int | None = None,
        seed: int | None = None,
        rules: RulesLike | None = None,
        labels: Labels | None = None,
        name: str | None = None,
        at: str | None = None,
        namespace: str | None = None,
        requests: Quantities | None = None,
        inventory: Source | None = None,
        assume: Codes | None = None,
        progress: Progress | None = None,
    ) -> Capacity:
        """How many more replicas of one workload fit, and what stops the next.

        Counting stops at `limit`, by default 100,000. The other arguments are those of `place`.
        """
        options = _options(rules, labels, name, at, namespace, requests, inventory, assume)
        options += ("limit", limit, "seed", seed, "progress", progress)
        report = _core.cluster_capacity(self._handle, source_or_rules, options)
        return Capacity._of(report, self)

    def deploy(
        self,
        source: Source,
        *,
        rules: RulesLike | None = None,
        name: str | None = None,
        namespace: str | None = None,
        inventory: Source | None = None,
        runs: int | None = None,
        seed: int | None = None,
        threads: int | None = None,
        assume: Codes | None = None,
        progress: Progress | None = None,
    ) -> Deploy:
        """What `kubectl apply` of all of a release would do to what runs.

        It is a race, so it is played `runs` times: by default 20, and fewer as the work grows.
        `seed` plays only that run. The runs are spread over `threads`, by default only the
        caller's; the answer is the same. The other arguments are those of `place`.
        """
        options: dict[str, object] = {"rules": rules, "name": name, "namespace": namespace}
        options.update(inventory=inventory, runs=runs, seed=seed, assume=assume, progress=progress)
        options["threads"] = threads
        report = _core.cluster_deploy(self._handle, source, options)
        return Deploy._of(report, self)

    def rollout(
        self,
        deployment: Source,
        *,
        old: Source | None = None,
        rules: RulesLike | None = None,
        replicas: int | None = None,
        max_surge: int | str | None = None,
        max_unavailable: int | str | None = None,
        runs: int | None = None,
        seed: int | None = None,
        name: str | None = None,
        namespace: str | None = None,
        threads: int | None = None,
        assume: Codes | None = None,
        progress: Progress | None = None,
    ) -> Rollout:
        """Plays the update to `deployment`, with `rules` added, until it finishes or deadlocks.

        The old pods are those of the manifest `old`; or else the workload's in the cluster; or
        else those of `deployment` without `rules`. An unchanged template is restarted. `replicas`,
        `max_surge` and `max_unavailable` (a count, or such as "25%") replace the manifest's.
        It may also be a StatefulSet or a DaemonSet. `runs`, `seed` and `threads` are as for
        `deploy`.
        """
        options = _options(rules, None, name, None, namespace, None, None, assume)
        options += ("old", old, "replicas", replicas, "runs", runs, "seed", seed)
        options += ("max_surge", max_surge, "max_unavailable", max_unavailable)
        options += ("threads", threads, "progress", progress)
        report = _core.cluster_rollout(self._handle, deployment, options)
        return Rollout._of(report, self)

    def drain(
        self,
        *nodes: Targets,
        each: str | None = None,
        delete: bool = False,
        crash: bool = False,
        rolling: bool = False,
        runs: int | None = None,
        seed: int | None = None,
        threads: int | None = None,
        assume: Codes | None = None,
        progress: Progress | None = None,
    ) -> Drain:
        """What `kubectl drain` of these nodes would do. DaemonSet pods don't move.

        `each` is "node", "rack", "zone", "region" or a label's key: every such domain is lost in
        turn, of `nodes` or of the whole cluster. Lost nodes stay, cordoned, so a SPREAD still
        counts their domain as an empty one. With `delete` they are gone.

        With `crash` the nodes die, and no budget is asked. With `rolling` the domains of `each` go
        one after another, each coming back before the next. `runs`, `seed` and `threads` are as for
        `deploy`; outages that don't roll are spread over the threads too.
        """
        options: dict[str, object] = {"each": each, "delete": delete, "seed": seed}
        options.update(crash=crash, rolling=rolling, runs=runs, assume=assume, progress=progress)
        options["threads"] = threads
        report = _core.cluster_drain(self._handle, nodes, options)
        return Drain._of(report, self)

    def violations(
        self, *, assume: Codes | None = None, progress: Progress | None = None
    ) -> Violations:
        """The running pods whose hard rules no longer hold, and those that a taint evicts."""
        options: dict[str, object] = {"assume": assume, "progress": progress}
        return Violations._of(_core.cluster_violations(self._handle, options), self)

    def suggest(
        self,
        source_or_rules: RulesLike | Source | None = None,
        *,
        limit: int | None = None,
        rules: RulesLike | None = None,
        labels: Labels | None = None,
        name: str | None = None,
        at: str | None = None,
        namespace: str | None = None,
        requests: Quantities | None = None,
        inventory: Source | None = None,
        assume: Codes | None = None,
    ) -> Suggestions:
        """The mildest changes that would let a Pending pod run, each checked by simulating it.

        There are at most `limit`, by default 5. The other arguments are those of `explain`.
        """
        options = _options(rules, labels, name, at, namespace, requests, inventory, assume)
        options += ("limit", limit)
        return Suggestions._of(_core.cluster_suggest(self._handle, source_or_rules, options), self)

    def grow(
        self,
        source: RulesLike | Source | None = None,
        *,
        like: Targets | None = None,
        rules: RulesLike | None = None,
        replicas: int | None = None,
        seed: int | None = None,
        labels: Labels | None = None,
        name: str | None = None,
        at: str | None = None,
        namespace: str | None = None,
        requests: Quantities | None = None,
        inventory: Source | None = None,
        assume: Codes | None = None,
        progress: Progress | None = None,
    ) -> Growth:
        """The fewest copies of its nodes with which its Pending pods run, and those of `source`.

        `like` says which nodes may be copied. The other arguments are those of `place`.
        """
        options = _options(rules, labels, name, at, namespace, requests, inventory, assume)
        options += ("like", like, "replicas", replicas, "seed", seed, "progress", progress)
        report = _core.cluster_grow(self._handle, source, options)
        return Growth._of(report, self)

    def shrink(
        self,
        *nodes: Targets,
        seed: int | None = None,
        assume: Codes | None = None,
        progress: Progress | None = None,
    ) -> Shrinkage:
        """Which of these nodes can be drained and removed together; by default, of all workers."""
        options: dict[str, object] = {"seed": seed, "assume": assume, "progress": progress}
        report = _core.cluster_shrink(self._handle, nodes, options)
        return Shrinkage._of(report, self)

    def to_dict(self) -> dict[str, Any]:
        """Its `kubernetes` release, `nodes`, `pods`, `namespaces` and `notes`, fit for JSON.

        A node has `name`, `region`, `zone`, `rack`, `labels`, `taints` (as kubectl spells them),
        `cordoned`, `allocatable`, and `requested`: the share of each that its pods ask for, where 1
        is all. A pod has `name`, `namespace`, `workload` ("Deployment/web"), `node`, `labels`,
        `requests`, `priority` and `terminating`. What is absent or unknown is None.
        """
        return _core.cluster_describe(self._handle, False)

    def __copy__(self) -> Cluster:
        return self

    def __deepcopy__(self, memo: object) -> Cluster:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a karl.Cluster can't be pickled, nor can a report, which holds one; "
            "keep the cluster's sources, or the report's to_dict()"
        )

    def __repr__(self) -> str:
        size = _core.cluster_describe(self._handle, True)
        return f"<karl.Cluster: {size['nodes']} nodes, {size['pods']} pods>"


def _load(
    handle: object, sources: tuple[object, ...], release: object, defaults: object, progress: object
) -> object:
    options = {"kubernetes": release, "default_constraints": defaults, "progress": progress}
    with Streams() as streams:
        return _core.cluster_add(handle, list(map(streams.of, sources)), options)


def _options(
    rules: object,
    labels: object,
    name: object,
    at: object,
    namespace: object,
    requests: object,
    inventory: object,
    assume: object,
) -> tuple[object, ...]:
    """Names and values in turn, which the core reads faster than a dict."""
    return (
        "rules", rules, "labels", labels, "name", name, "at", at, "namespace", namespace,
        "requests", requests, "inventory", inventory, "assume", assume,
    )  # fmt: skip
