"""Arguments that raise, recurse, call karl again or change while they are read do no harm.

A stale pointer shows only in the run under AddressSanitizer.
"""

import gc
import io
import threading
from collections.abc import Mapping

import pytest

import karl

RULE = "SELECT nodes(a=b)"
COMPILED = {"nodeSelector": {"a": "b"}}
NODE = '{"kind": "Node", "metadata": {"name": "n"}}'


class Oops(BaseException):
    pass


def oops(*_):
    raise Oops


def fresh(text, size=0):
    """A string that nothing else refers to. The glue copies short ones, and holds long ones."""
    return "".join([text, " " * (size + 1)])


class Lazy(Mapping):
    """Runs `action` each time that it is read."""

    def __init__(self, action, entries):
        self.action, self.entries = action, entries

    def __getitem__(self, key):
        self.action()
        return self.entries[key]

    def __iter__(self):
        return iter(self.entries)

    def __len__(self):
        return len(self.entries)


def lazy_rules(action):
    yield RULE
    action()


def file_that(action, text):
    class File(io.StringIO):
        def read(self, size=-1):
            action()
            return super().read(-1 if size < 0 else 7)

    return File(text)


def object_with(method, action, result):
    return type("Odd", (), {method: lambda *_: (action(), result)[1]})()


def cluster():
    return karl.Cluster.generate()


# Each way in which karl runs the caller's code.
HOOKS = {
    "mapping": lambda action: karl.compile("", labels=Lazy(action, {"a": "b"})),
    "manifest": lambda action: karl.apply(Lazy(action, {"nodeSelector": {}}), RULE),
    "sequence": lambda action: karl.compile(
        type("Items", (list,), {"__iter__": lambda _: lazy_rules(action)})()
    ),
    "iterator": lambda action: karl.lint([fresh(RULE, 9000), lazy_rules(action)]),
    "to_dict": lambda action: karl.decompile(object_with("to_dict", action, COMPILED)),
    "index": lambda action: karl.to_json(RULE, indent=object_with("__index__", action, 2)),
    "file": lambda action: karl.compile(file_that(action, RULE)),
    "stream": lambda action: karl.Cluster(file_that(action, NODE)).to_dict(),
    "load": lambda action: karl.Cluster(NODE, progress=lambda *_: action()).to_dict(),
    "place": lambda action: cluster().place(RULE, progress=lambda *_: action()),
    "drain": lambda action: cluster().drain(each="node", progress=lambda *_: action()),
}
each_hook = pytest.mark.parametrize("hook", HOOKS.values(), ids=HOOKS)


@each_hook
def test_an_exception_comes_through_as_it_is(hook):
    with pytest.raises(Oops):
        hook(oops)


@each_hook
def test_karl_may_be_called_from_within_a_call(hook):
    def call_again():
        assert karl.compile(RULE) == COMPILED
        with pytest.raises(karl.KarlError):
            cluster().place("oops(")

    assert hook(call_again) == hook(lambda: None)


@each_hook
def test_endless_recursion_is_a_recursion_error(hook):
    def again():
        hook(again)

    with pytest.raises(RecursionError):
        again()


def test_endless_recursion_from_deep_in_an_argument_fits_a_small_stack():
    def again():
        argument = lazy_rules(again)
        for _ in range(250):
            argument = [argument]
        karl.compile(argument)

    caught = []
    usual_size = threading.stack_size(6 << 20)
    thread = threading.Thread(target=lambda: caught.append(pytest.raises(RecursionError, again)))
    thread.start()
    thread.join()
    threading.stack_size(usual_size)
    assert caught


def test_an_object_that_never_becomes_data_is_refused():
    class Evasive:
        def to_dict(self):
            return Evasive()

    with pytest.raises(karl.KarlError, match="to_dict") as caught:
        karl.decompile(Evasive())
    assert caught.value.code == "invalid-argument"


def test_a_mapping_that_holds_itself_is_past_the_limit_of_depth():
    entries = {}
    entries["spec"] = Lazy(lambda: None, entries)
    with pytest.raises(karl.KarlError) as caught:
        karl.decompile(entries)
    assert caught.value.code == "limit-exceeded"


@pytest.mark.parametrize("size", [0, 9000])
def test_a_list_is_read_as_it_was(size):
    rules = [fresh("SELECT nodes(c=d)", size)]
    rules += [lazy_rules(rules.clear), fresh("SELECT nodes(e=f)", size)]
    assert karl.compile(rules) == {"nodeSelector": {"c": "d", "a": "b", "e": "f"}}


@pytest.mark.parametrize("grows", [False, True])
def test_a_dict_is_read_as_it_was(grows):
    def change():
        pod.clear()
        pod.update(dict.fromkeys(map(str, range(1000 * grows))))

    pod = {"metadata": Lazy(change, {"name": "p"}), "kind": fresh("Pod").strip()}
    pod["spec"] = {"nodeSelector": {"a": "b"}}
    assert karl.compile(karl.decompile(pod)) == COMPILED


def test_a_later_argument_may_empty_an_earlier_one():
    rules = [fresh(RULE, 9000), fresh(RULE)]
    assert karl.compile(rules, labels=Lazy(rules.clear, {"a": "b"})) == COMPILED


def test_even_the_snapshot_of_a_dict_may_be_emptied():
    class Key:
        def to_dict(self):
            for holder in gc.get_referrers(self):
                if isinstance(holder, dict) and self in holder:
                    holder.clear()
            return "a"

    rule = "AVOID pods(self) on node"
    expected = karl.compile(rule, labels={"a": "web"})
    assert karl.compile(rule, labels={Key(): fresh("web").strip()}) == expected


def test_sources_may_be_dropped_while_a_cluster_loads():
    later = [fresh(NODE.replace('"n"', '"m"'), 9000)]
    assert len(karl.Cluster(file_that(later.clear, NODE), [later]).to_dict()["nodes"]) == 2


def test_a_cluster_may_be_dropped_while_it_is_asked():
    asked = cluster()
    placed = asked.place("", progress=lambda *_: asked.__init__())
    assert placed.pods[0]["node"] == "node-1"


def test_a_str_subclass_is_read_without_its_methods():
    methods = ("__str__", "__iter__", "__len__", "__getitem__", "encode")
    text = type("Text", (str,), dict.fromkeys(methods, oops))
    assert karl.compile([text(RULE), text(fresh(RULE, 9000))]) == COMPILED
    with pytest.raises(karl.KarlError) as caught:
        karl.compile(text("\udcff"))
    assert caught.value.code == "invalid-encoding"


def test_a_file_may_reuse_its_buffer():
    class File(io.BytesIO):
        buffer = bytearray()

        def read(self, size=-1):
            self.buffer[:] = super().read(5)
            return self.buffer

    assert repr(karl.Cluster(File(NODE.encode()))) == repr(karl.Cluster(NODE))


def test_finalizers_may_call_karl_while_a_result_is_built():
    class Garbage:
        def __init__(self):
            self.cycle = self

        def __del__(self):
            results.append(karl.compile(f"REQUIRE nodes(k{len(results)}=v)"))
            if rules:
                Garbage()

    results = []
    rules = [fresh(f"PREFER nodes(k{number}=v)", 5000) for number in range(150)]
    expected = karl.compile(rules)
    usual = gc.get_threshold()
    gc.set_threshold(1)
    try:
        Garbage()
        assert karl.compile(rules) == expected
    finally:
        gc.set_threshold(*usual)
        rules.clear()
        gc.collect()
    assert all(f"'k{number}'" in str(result) for number, result in enumerate(results))


@pytest.mark.parametrize("stranger", [object(), len, karl.Cluster.generate()])
def test_a_merge_patch_refuses_to_copy_what_json_lacks(stranger):
    manifest = {"kind": "X", "workers": [{"containers": [], "extra": stranger}]}
    with pytest.raises(karl.KarlError, match="JSON has no form for") as caught:
        karl.patch(manifest, RULE, format="merge")
    assert caught.value.code == "invalid-field"
