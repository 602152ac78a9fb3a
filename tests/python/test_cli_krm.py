"""`karl krm`: its settings and its results, which Kustomize does not show."""

import json

import pytest
import yaml

from support.command_line import run

SSD = "SELECT nodes(disk=ssd)"
POD = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "web", "annotations": {"internal.config.kubernetes.io/index": "0"}},
    "spec": {"nodeSelector": {"disk": "hdd"}},
}


def resource_list(config, items=(POD,)):
    head = {"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList"}
    return head | {"items": list(items), "functionConfig": config}


@pytest.mark.parametrize("write", [json.dumps, yaml.safe_dump])
def test_the_results_name_each_edit(write):
    given = resource_list({"spec": {"policy": SSD}}) | {"results": [{"message": "earlier"}]}
    result = run("krm", input=write(given).encode())
    message = f"Pod/web: removed SELECT nodes(disk=hdd); added {SSD}"
    assert yaml.safe_load(result.out) == given | {
        "items": [POD | {"spec": {"nodeSelector": {"disk": "ssd"}}}],
        "results": [{"message": message, "severity": "info"}],
    }


def test_a_list_that_needs_no_edit_keeps_its_bytes():
    given = "# kept\n" + yaml.safe_dump(resource_list({"spec": {"policy": SSD}}, []))
    assert run("krm", input=given.encode()) == (0, given, "")


def test_a_config_map_holds_the_settings_as_strings():
    policy = f"FOR workloads(@namespace=a)\nAVOID pods(a=b) on node; {SSD}"
    data = {"policy": policy, "matchLabels": "true", "mode": "default", "namespace": "a"}
    result = run("krm", input=json.dumps(resource_list({"data": data})).encode())
    (spec,) = (each["spec"] for each in json.loads(result.out)["items"])
    assert spec["nodeSelector"] == {"disk": "hdd"}
    assert '"matchLabels"' in json.dumps(spec)


@pytest.mark.parametrize(
    ("config", "said"),
    [
        (None, 'needs either "policy" or "file"'),
        ({"spec": {"policy": SSD, "file": "a.karl"}}, 'needs either "policy" or "file"'),
        ({"spec": {"policy": SSD, "mdoe": "add"}}, 'unknown setting "mdoe"'),
        ({"spec": {"policy": [SSD]}}, '"policy" must be a string'),
        ({"spec": {"policy": SSD, "mode": "merge"}}, '"mode" must be'),
        ({"spec": {"policy": SSD, "matchLabels": "yes"}}, '"matchLabels" must be'),
        ({"spec": {"policy": "# none"}}, "has no rules"),
        ({"spec": {"policy": "SELECT nodes(é)"}}, "spec.policy:1:"),
        ({"spec": {"policy": f"FOR workloads(@namespace=a)\n{SSD}"}}, "Pod/web names none"),
        ({"spec": {"file": "-"}}, "No such file"),
    ],
)
def test_an_error_is_a_result_too_and_leaves_the_items(config, said):
    result = run("krm", input=yaml.safe_dump(resource_list(config)).encode())
    printed = yaml.safe_load(result.out)
    (error,) = printed["results"]
    assert (result.status > 0, error["severity"], printed["items"]) == (True, "error", [POD])
    assert said in error["message"]
    assert result.err == f"error[{error['tags']['code']}]: {error['message']}\n"


@pytest.mark.parametrize("given", ["", json.dumps(POD), "kind: ["])
def test_anything_but_a_resource_list_is_refused(given):
    result = run("krm", input=given.encode())
    assert (result.status, result.out) == (1, "")
    assert result.err.startswith("error[invalid-document]: <stdin>")
