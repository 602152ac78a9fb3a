"""Usage: measure.py repeat|starve|leak CALLS, or measure.py names

Prints as JSON how much memory grows over small calls of every function, good and bad. `starve`
fails each of Python's allocations in each call. `leak` keeps a result now and then, to show that
the measure sees it. `names` lists the core's functions that the calls reach.
"""

import ctypes
import gc
import io
import json
import sys

import karl
from karl import _core

RULE = "AVOID pods(app=web) on node"
LONG_RULE = "SELECT nodes(a=b) #" + "x" * 5000
NODE = b'{"kind": "Node", "metadata": {"name": "n", "labels": {"a": "b"}}}'
POD = {"kind": "Pod", "spec": {"containers": [], "nodeSelector": {"a": "b"}}}
WEB = {
    "kind": "Deployment",
    "metadata": {"name": "web"},
    "spec": {"template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": []}}},
}
REVIEW = '{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1"}}'
RULES = karl.parse(RULE)
CLUSTER = karl.Cluster.generate(nodes_per_zone=2).place(RULE).cluster
# From 3.12 on these are immortal, and their counts mean nothing.
CONSTANTS = (
    (None, True, False, 0, 1, "", b"", (), "key", RULE) if sys.version_info < (3, 12) else ()
)
WATCHED = (*CONSTANTS, LONG_RULE, POD, RULES, CLUSTER._handle)


def ignore(*_):
    pass


def refuse(*_):
    raise LookupError


def broken_rules():
    yield LONG_RULE
    refuse()


GOOD = [
    lambda: karl.compile(RULES),
    lambda: karl.compile([LONG_RULE, "TOLERATE taints(k:NoExecute) seconds=1000"]),
    lambda: karl.affinity("AVOID pods(self) on node", labels={"app": "web"}),
    lambda: karl.to_json(RULE),
    lambda: karl.to_yaml("SELECT nodes(a=b)"),
    lambda: karl.parse(RULE),
    lambda: karl.select(karl.nodes({"a": "b"})),
    lambda: _core.format(RULE, False, False),
    lambda: karl.lint("SELECT nodes(a=c)", cluster=CLUSTER),
    lambda: karl.decompile(POD),
    lambda: karl.workloads(POD),
    lambda: karl.equivalent(RULE, POD),
    lambda: karl.diff(POD, "nodeSelector: {a: 1}"),
    lambda: karl.apply("nodeSelector: {}", "SELECT nodes(a=b)"),
    lambda: karl.apply(POD, "SELECT nodes(c=d)"),
    lambda: _core.apply_files(["kind: Pod", "a: ["], "FOR workloads(*); SELECT nodes(a=b)", {}),
    lambda: karl.patch(POD, "SELECT nodes(a=b)", mode="remove", format="merge"),
    lambda: _core.review(REVIEW, None),
    lambda: bool(_core.webhook({"policy": RULE})),
    lambda: bool(_core.cluster_add(None, {"$read": io.BytesIO(NODE).read}, {"progress": ignore})),
    lambda: _core.krm_config("{kind: ResourceList, functionConfig: {mode: add}}"),
    lambda: _core.krm_report("kind: ResourceList", [{"message": "a"}]),
    lambda: _core.cluster_kinds(True),
    lambda: _core.names_workload(f"deploy/{len(RULE)}"),  # only its argument needs memory
    lambda: _core.cluster_snapshot("Node", b'{"items": [{}]}'),
    lambda: karl.Cluster.generate(nodes_per_zone=1),
    lambda: CLUSTER.label("node-1", "a=b"),
    lambda: CLUSTER.to_dict(),
    lambda: _core.cluster_overview(CLUSTER._handle, "@workload"),
    lambda: _core.cluster_has_pod(CLUSTER._handle, f"default/{len(RULE)}"),
    lambda: CLUSTER.explain(RULE).to_dict(),
    lambda: CLUSTER.place(RULE).to_dict(),
    lambda: CLUSTER.capacity(RULE, limit=1).to_dict(),
    lambda: CLUSTER.deploy(WEB, runs=2).to_dict(),
    lambda: CLUSTER.rollout(WEB, runs=1).to_dict(),
    lambda: CLUSTER.drain("node-1", runs=2).to_dict(),
    lambda: CLUSTER.violations().to_dict(),
    lambda: CLUSTER.suggest(RULE).to_dict(),
    lambda: CLUSTER.grow(RULE).to_dict(),
    lambda: CLUSTER.shrink("node-1").to_dict(),
]
BAD = [
    lambda: karl.compile("AVOID pods(a=b) on zoen"),
    lambda: karl.compile("\udcff"),
    lambda: karl.compile([LONG_RULE, object(), 10**30]),
    lambda: karl.compile(broken_rules()),
    lambda: karl.decompile("a: ["),
    lambda: karl.apply(POD, RULE, name="absent"),
    lambda: karl.lint(RULE, cluster=CLUSTER, replicas=-1),
    lambda: _core.cluster_add(CLUSTER, NODE[:-1], {}),
    lambda: CLUSTER.cordon("node-9"),
    lambda: CLUSTER.violations(progress=refuse),
]


def failing(call):
    def expect_error():
        try:
            call()
        except (karl.KarlError, LookupError) as error:
            return error.args
        raise AssertionError("no error")

    return expect_error


CALLS = GOOD + [failing(call) for call in BAD]
# CPython has faults of its own when it runs out of memory, with or without karl. 3.11 leaks in the
# wrapper of this last call, and 3.12 and 3.13.0 crash in making a function, as errors do.
STARVED = CALLS.copy() if sys.version_info < (3, 12) else GOOD
CALLS.append(lambda: karl.Cluster(io.BytesIO(NODE)))


class Mallinfo(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_size_t * 10),)


def heap_bytes(process=ctypes.CDLL(None)):  # noqa: B008
    if hasattr(process, "__sanitizer_get_current_allocated_bytes"):
        return process.__sanitizer_get_current_allocated_bytes()
    process.mallinfo2.restype = Mallinfo
    _, _, _, _, mapped, _, _, in_use, _, _ = process.mallinfo2().counts
    return mapped + in_use


def usage():
    gc.collect()
    sys._clear_type_cache()
    return {
        "heap": heap_bytes(),
        "objects": sys.getallocatedblocks(),
        "references": sum(map(sys.getrefcount, WATCHED)),
    }


def repeat(call):
    call()


def leak(call, kept=[]):  # noqa: B006
    result = call()
    if isinstance(result, karl.Cluster):
        kept.append((result, None))


def starve(call):
    import _testcapi

    expected = repr(call())
    step = unharmed = 0
    # Python does without some allocations, so one success is not yet the end.
    while unharmed < 20:
        try:
            _testcapi.set_nomemory(step, step + 1)
            try:
                result = call()
            finally:
                _testcapi.remove_mem_hooks()
            assert repr(result) == expected, (step, result)
            unharmed += 1
        except MemoryError:
            unharmed = 0
        except SystemError as error:
            # CPython loses an exception if it runs out of memory as that leaves a frame.
            if "built-in" in str(error):
                raise
        step += 1
    assert step > 20, "nothing failed"


def growth(action, count):
    calls = STARVED if action is starve else CALLS

    def run(rounds):
        for _ in range(rounds):
            for call in calls:
                action(call)

    rounds = -(-count // len(calls))
    run(2 + rounds // 100)  # fills every cache
    usage()
    before = usage()
    run(rounds)
    return {name: amount - before[name] for name, amount in usage().items()}


def names():
    reached = set()
    sys.setprofile(lambda _, event, called: event == "c_call" and reached.add(called))
    growth(repeat, 1)
    sys.setprofile(None)
    return [name for name in dir(_core) if any(getattr(_core, name) is each for each in reached)]


if __name__ == "__main__":
    action = globals()[sys.argv[1]]
    print(json.dumps(names() if action is names else growth(action, int(sys.argv[2]))))
