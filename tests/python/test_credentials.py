"""Errors end up in logs, so none quotes a Secret or a kubeconfig."""

import json

import pytest

import karl

SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n"
KUBECONFIG = "apiVersion: v1\ncontexts: []\nusers:\n- name: me\n  user:\n    username: me\n"
FAULTY_POD = {"kind": "Pod", "spec": {"nodeSelector": {"gpu": True}}}
STORED = {"apiVersion": "v1", "kind": "Secret", "data": {"a": "hunter2"}}

MALFORMED = {
    "colon": f"{SECRET}  a: hunter2: x\n",
    "alias": f"{SECRET}  a: *hunter2\n",
    "template": f"{SECRET}  a: {{{{hunter2\n",
    "merge": f"{SECRET}  <<: hunter2\n",
    "encoding": f"{SECRET}  a: hunter2".encode() + b"\xff\n",
    "second document": f"kind: Pod\n---\n{SECRET}  a: hunter2: x\n---\nkind: Pod\n",
    "kubeconfig": f"{KUBECONFIG}     client-certificate-data: hunter2\n",
    "json": '{"kind": "Secret", "data": {"a": "hunter2" "b": ""}}',
    "json cut before its kind": '{"apiVersion": "v1", "items": [{"data": {"a": "hunter2',
    "list cut before its kind": "apiVersion: v1\nitems:\n- apiVersion: v1\n  data:\n    a: hunter2",
    "values": "db:\n  adminPassword: hunter2: x\n",
    "variable": "env:\n- name: API_TOKEN\n  value: hunter2: x\n",
    "no manifest": "DB_PASSWORD=hunter2\n",
}


@pytest.mark.parametrize("read", [karl.workloads, karl.Cluster])
@pytest.mark.parametrize("text", MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_file_is_not_quoted(tmp_path, read, text):
    path = tmp_path / "file.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(karl.KarlError) as caught:
        read(path)
    assert "unter" not in str(caught.value)
    assert caught.value.line


@pytest.mark.parametrize("items", [[STORED, FAULTY_POD], [FAULTY_POD, STORED]])
def test_a_finding_does_not_quote_the_secret_on_its_line(items):
    (finding,) = karl.lint(json.dumps({"kind": "List", "items": items}))
    assert "hunter" not in str(finding)
    assert finding.path == "spec.nodeSelector.gpu"


@pytest.mark.parametrize("threads", [1, 2])
def test_only_findings_far_from_the_secret_quote_a_long_line(threads):
    items = [*[FAULTY_POD] * 1000, STORED, *[FAULTY_POD] * 1000]
    findings = karl.lint(json.dumps({"kind": "List", "items": items}), threads=threads)
    are_quoted = ["^^^^" in str(finding) for finding in findings]
    assert all(are_quoted[:600] + are_quoted[-600:])
    assert not any(are_quoted[900:1100])


def test_a_long_line_does_not_vouch_for_the_next():
    long = json.dumps({"kind": "List", "items": [FAULTY_POD] * 500})
    short = json.dumps({"kind": "List", "items": [STORED, FAULTY_POD]})
    *others, last = karl.lint(f"{long}\n{short}")
    assert "^^^^" in str(others[-1])
    assert "hunter" not in str(last)


def test_other_documents_keep_their_carets():
    with pytest.raises(karl.KarlError, match=r"name: a: b\n +\^"):
        karl.workloads(f"{SECRET}  a: hunter2\n---\nkind: Pod\nmetadata:\n  name: a: b\n")
    (finding,) = karl.lint(f"{SECRET}  a: hunter2\n---\n{json.dumps(FAULTY_POD)}")
    assert "^^^^" in str(finding)


def test_what_was_expected_is_still_said():
    with pytest.raises(karl.KarlError, match=r'expected "," or "}", found "\.\.\."'):
        karl.workloads('{"kind": "Secret", "data": {"a": "b"hunter2"}')
