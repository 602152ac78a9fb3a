"""The filters and tests in a playbook. Each expression is one task of a single run."""

import zlib
from pathlib import Path

import pytest

import karl

VARIABLES = Path(__file__).with_name("variables.yml")
DUMP_FOLDER = Path(__file__).with_name("dump")
SECRETS = {
    "secret_rule": "SELECT nodes(tenant=acme)",
    "secret": "acme",
    "bad_secret": "SELECT hush",
}

SSD = {"nodeSelector": {"disk": "ssd"}}
ACME = {"nodeSelector": {"tenant": "acme"}}
APART = "AVOID pods(app=web) on node"
POOL = "SELECT nodes(pool=web)"
GATED = {
    "kind": "Pod",
    "metadata": {"name": "later"},
    "spec": {"containers": [{"name": "main"}], "schedulingGates": [{"name": "example.com/go"}]},
}
WEB_IN_LABELS = karl.affinity(APART, match_labels=True)

RESULTS = {
    # Each plugin and its options.
    f"'{APART}' | karl.k8s.affinity": karl.affinity(APART),
    f"'{APART}' | karl.k8s.affinity(match_labels=true)": WEB_IN_LABELS,
    "rule | karl.k8s.compile": SSD,
    "[] | karl.k8s.compile": {},
    "deployment | karl.k8s.decompile": [POOL],
    "deployment | karl.k8s.diff(deployment)": [],
    "(deployment | karl.k8s.diff(deployment | karl.k8s.apply(rule)))[0].added": [
        "SELECT nodes(disk=ssd)"
    ],
    "plan | karl.k8s.decompile(at='convertor')": ["SELECT nodes(network=storage)"],
    "[plan, deployment] | karl.k8s.decompile(name='web')": [POOL],
    f"'{APART}' | karl.k8s.relax": ["REPEL pods(app=web) on node weight=100"],
    "deployment | karl.k8s.apply('AVOID pods(self) on node') | karl.k8s.decompile": [POOL, APART],
    "deployment | karl.k8s.apply(rule, mode='replace') is karl.k8s.equivalent(rule)": True,
    "[deployment | karl.k8s.apply(rules=rule), deployment][1] | karl.k8s.decompile": [POOL],
    "[plan, deployment] | karl.k8s.apply(['FOR workloads(@kind=Deployment, @namespace=a)', rule,"
    " 'SELECT nodes(pool=db)'], mode='default', namespace='a')"
    " | karl.k8s.decompile(name='web')": ["SELECT nodes(disk=ssd, pool=web)"],
    "deployment | karl.k8s.patch(rule)": [
        {"op": "add", "path": "/spec/template/spec/nodeSelector/disk", "value": "ssd"}
    ],
    f"deployment | karl.k8s.patch('{POOL}')": [],
    f"deployment | karl.k8s.patch('{POOL}', mode='remove', format='merge')": {
        "spec": {"template": {"spec": {"nodeSelector": None}}}
    },
    f"deployment is karl.k8s.equivalent('{POOL}')": True,
    "deployment is karl.k8s.equivalent(rule)": False,
    "deployment | karl.k8s.lint": [],
    "deployment | karl.k8s.lint(rules='AVOID nodes(pool=web)') | map(attribute='code')": [
        "contradictory-selector"
    ],
    f"'{APART}' | karl.k8s.lint(labels=labels, replicas='3')": [
        finding.to_dict() for finding in karl.lint(APART, labels={"app": "web"}, replicas=3)
    ],
    f"deployment | karl.k8s.lint(rules='{APART}', ignore=['rollout-deadlock'])": [],
    "deployment | karl.k8s.lint(rules=rule, cluster=nodes) | map(attribute='code')": [
        "no-matching-node"
    ],
    f"(deployment | karl.k8s.place(nodes, rules='{APART}', replicas=4)).pods"
    " | map(attribute='node')": ["a", "b", "c", None],
    f"('{POOL}' | karl.k8s.place(cluster=nodes[:1] | to_json, replicas='2', seed='7')).pods"
    " | map(attribute='node')": ["a", "a"],
    f"deployment is karl.k8s.schedulable(nodes, rules='{APART}')": True,
    f"deployment is karl.k8s.schedulable(nodes[:2], rules='{APART}')": False,
    f"deployment is karl.k8s.schedulable(nodes, rules='{APART}', replicas='4')": False,
    "rule is karl.k8s.schedulable(nodes)": False,
    f"deployment is karl.k8s.schedulable(nodes + running_web, rules='{APART}')": True,
    "(deployment | karl.k8s.deploy(nodes + running_web, runs='2')).workloads"
    " | map(attribute='action')": ["update"],
    f"(deployment | karl.k8s.deploy(nodes[:2], rules='{APART}')).ok": False,
    "('a' | karl.k8s.drain(nodes[:1] + running_web)).outages[0].pods | map(attribute='outcome')": [
        "pending"
    ],
    "([] | karl.k8s.drain(nodes, each='node', rolling='yes', crash='no')).rolling": True,
    "('default/web-a' | karl.k8s.explain(nodes + running_web)).feasible": ["a", "b", "c"],
    f"{GATED} is karl.k8s.schedulable(nodes)": False,
    f"({GATED} | karl.k8s.place(nodes)).certain": False,
    "(plan | combine({'spec': {'vms': [{'id': '1'}]}}) | karl.k8s.place(nodes,"
    " inventory=[{'id': '1', 'name': 'SQL_01', 'memoryMB': 64}])).pods[0].name": "sql-01",
    f"{GATED} is karl.k8s.schedulable(nodes, assume='volumes,scheduling-gates')": True,
    f"{GATED} is karl.k8s.schedulable(nodes, assume=['scheduling-gates'])": True,
    "deployment is karl.k8s.schedulable(nodes, kubernetes='1.31')": True,
    f"deployment is karl.k8s.schedulable('{DUMP_FOLDER}', replicas=1)": True,
    f"deployment is karl.k8s.schedulable('{DUMP_FOLDER}/nodes.yaml', replicas=1)": True,
    "[rule, rule] | map('karl.k8s.compile')": [SSD, SSD],
    f"[rule, '{POOL}'] | select('karl.k8s.equivalent', deployment)": [POOL],
    # Text stays text.
    "yaml_text | karl.k8s.apply(rule)": (
        "nodeSelector:\n  pool: web  # see the capacity plan\n  disk: ssd\n"
    ),
    "json_text | karl.k8s.apply(rule)": '{"nodeSelector":{"pool":"web","disk":"ssd"}}',
    "'SELECT nodes(gpu=true, cores=8)' | karl.k8s.compile": {
        "nodeSelector": {"gpu": "true", "cores": "8"}
    },
    "pod_with_braces | karl.k8s.apply(rule)": {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"annotations": {"alert": "{{ $labels.instance }}"}},
        "spec": SSD,
    },
    "dated_pod | karl.k8s.apply(rule)": {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"annotations": {"built": "2024-05-01"}},
        "spec": SSD,
    },
    # Templated.
    "templated_rules | karl.k8s.compile": {"nodeSelector": {"disk": "ssd", "app": "web"}},
    "'AVOID pods(self) on node' | karl.k8s.affinity(labels=labels)": karl.affinity(APART),
    "(deployment | karl.k8s.apply(rule)).spec.template.spec.containers": [
        {"name": "web", "image": "nginx"}
    ],
    f"'{APART}' | karl.k8s.affinity(match_labels='yes')": WEB_IN_LABELS,
    f"'{APART}' | karl.k8s.affinity(match_labels='no')": karl.affinity(APART),
    # Integers.
    "templated_weight | karl.k8s.decompile": ["PREFER nodes(has web) weight=80"],
    "('PREFER nodes(a=b) weight=' ~ weight) | karl.k8s.affinity": karl.affinity(
        "PREFER nodes(a=b) weight=80"
    ),
    "'TOLERATE taints(a:NoExecute) seconds=0' | karl.k8s.compile": {
        "tolerations": [
            {"key": "a", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 0}
        ]
    },
    "(deployment | karl.k8s.apply(rule)).spec.replicas is integer": True,
    # Vaulted. Ansible may mask a secret in what it prints, so these compare on its side.
    f"secret_rule | karl.k8s.compile == {ACME}": True,
    f"[secret_rule] | karl.k8s.compile == {ACME}": True,
    f"{{'nodeSelector': {{'tenant': secret}} }} | karl.k8s.apply([]) == {ACME}": True,
    "'AVOID pods(self) on node' | karl.k8s.affinity(labels={'app': secret})"
    " is karl.k8s.equivalent('AVOID pods(app=acme) on node')": True,
    "secret_rule is karl.k8s.equivalent('SELECT nodes(tenant=acme)')": True,
    # Omitted.
    "partly_omitted_rules | karl.k8s.compile": SSD,
    "partly_omitted_spec | karl.k8s.apply([])": SSD,
    "rule | karl.k8s.compile(labels=omit, match_labels=missing | default(omit))": SSD,
    "deployment | karl.k8s.patch(missing | default(omit), mode=omit)": [],
    "deployment | karl.k8s.lint(rules=omit, replicas=omit, cluster=omit)": [],
    "deployment | karl.k8s.patch(rules=omit, mode='replace')": [],
    "(missing | default(omit) | karl.k8s.relax | karl.k8s.affinity) == omit": True,
    "deployment is karl.k8s.schedulable(nodes, rules=omit, replicas=omit)": True,
    "omit is karl.k8s.equivalent('')": True,
    "omit is karl.k8s.equivalent(rule)": False,
    # Undefined.
    "missing | karl.k8s.compile | default('fallback')": "fallback",
    "partly_undefined_rules | karl.k8s.compile | default('fallback')": "fallback",
    "rule | karl.k8s.compile(labels={'a': missing}) | default('fallback')": "fallback",
}

UNDEFINED = "'missing' is undefined"
FAILURES = {
    "missing | karl.k8s.affinity": UNDEFINED,
    "[rule, missing] | karl.k8s.compile": UNDEFINED,
    "partly_undefined_rules | karl.k8s.compile": UNDEFINED,
    "partly_undefined_spec | karl.k8s.decompile": UNDEFINED,
    "rule | karl.k8s.compile(labels=missing)": UNDEFINED,
    "deployment | karl.k8s.patch(missing)": UNDEFINED,
    "deployment is karl.k8s.schedulable(missing)": UNDEFINED,
    "missing is karl.k8s.equivalent(rule)": UNDEFINED,
    "rule is not karl.k8s.equivalent([missing])": UNDEFINED,
    "'AVOID pod(a=b) on node' | karl.k8s.affinity": "line 1, column 7: ",
    "[rule, 'PREFER nodes(a=b) weight=500'] | karl.k8s.compile": "line 2, column 26: ",
    "'SELECT x' | karl.k8s.compile | default('fallback')": "line 1, column 8: ",
    "'SELECT nodes(' is karl.k8s.equivalent(rule)": "line 1, column 14: ",
    "unsafe_rule | karl.k8s.compile": "SELECT nodes(a={{ app }})",
    "'SELECT x' | karl.k8s.compile(labels={'a': secret})": 'found "x"',
    "[rule, bad_secret] | karl.k8s.compile": "line 2, column 8: ",
    "rule | karl.k8s.affinity": "nodeSelector",
    "none | karl.k8s.compile": "rules must be",
    "{'nodeSelector': {'gpu': true} } | karl.k8s.decompile": "nodeSelector.gpu",
    "rule | karl.k8s.compile(labels={'version': 2})": "must be a string",
    "rule | karl.k8s.compile(match_labels='maybe')": '"match_labels" must be',
    "rule | karl.k8s.compile(lables={})": "unexpected keyword argument 'lables'",
    "deployment | karl.k8s.apply": "argument: 'rules'",
    "deployment | karl.k8s.apply(rule, mode='merge')": '"mode" must be',
    "deployment | karl.k8s.lint(replicas='many')": '"replicas" must be',
    "plan | karl.k8s.decompile": "convertor",
    "{'changed': false, 'resources': [deployment]} | karl.k8s.patch(rule)": "pass its .resources",
    "{'changed': true, 'result': deployment} | karl.k8s.patch(rule)": "pass its .result",
    "{'changed': true, 'rc': 0, 'stdout': 'a: b'} | karl.k8s.lint": "pass its .stdout",
    "{'changed': false, 'content': '', 'source': 'a'} | karl.k8s.lint": ".content | b64decode",
    "[{'changed': false, 'resources': [deployment]}] | karl.k8s.lint": "pass its .resources",
    "deployment is karl.k8s.schedulable([])": "has no node",
    "deployment | karl.k8s.lint(cluster=[])": "has no node",
    "deployment | karl.k8s.place(nodes, kubernetes='1.30')": "must be text from",
    "deployment | karl.k8s.place('')": "the dump is empty",
    "rule is karl.k8s.schedulable({'changed': false, 'resources': nodes})": "pass its .resources",
    "rule | karl.k8s.lint(cluster={'changed': false, 'resources': nodes})": "pass its .resources",
}


def show(expression):
    """In a list, so that no version of Ansible turns the value itself into text."""
    task = {"name": label(expression), "ignore_errors": True}
    return task | {"ansible.builtin.debug": {"msg": [f"{{{{ {expression} }}}}"]}}


def label(expression):
    """The expression itself would be templated, and its secrets masked."""
    return f"task {zlib.crc32(expression.encode())}"


@pytest.fixture(scope="module")
def vault(ansible):
    """The arguments that give a playbook the secrets."""
    (ansible.folder / "password").write_text("only for this test")
    names = [f"--name={name}" for name in SECRETS]
    password = "--vault-password-file=password"
    encrypted = ansible.output(
        "ansible-vault", "encrypt_string", password, *names, *SECRETS.values()
    )
    (ansible.folder / "secrets.yml").write_text(encrypted)
    return [password, "--extra-vars=@secrets.yml"]


@pytest.fixture(scope="module")
def results(ansible, vault):
    tasks = [show(expression) for expression in RESULTS | FAILURES]
    return ansible.play(ansible.write_play(tasks, vars_files=[str(VARIABLES)]), *vault)


@pytest.mark.parametrize("expression", RESULTS)
def test_result(results, expression):
    result = results[label(expression)]
    assert result["msg"] == [RESULTS[expression]]
    assert not result.keys() & {"failed", "warnings", "deprecations"}


@pytest.mark.parametrize("expression", FAILURES)
def test_failure(results, expression):
    result = results[label(expression)]
    assert result["failed"]
    assert FAILURES[expression] in result["msg"]


def test_an_omitted_input_omits_the_key(ansible):
    spec = {"affinity": "{{ missing | default(omit) | karl.k8s.affinity }}", "hostname": "a"}
    task = {"name": "spec", "ansible.builtin.debug": {"msg": spec}}
    assert ansible.play(ansible.write_play([task]))["spec"]["msg"] == {"hostname": "a"}


def test_a_bad_rule_stops_the_play_with_the_whole_report(ansible):
    rule = "AVOID pod(app=web) on node"
    with pytest.raises(karl.KarlError) as raised:
        karl.affinity(rule)
    task = {"ansible.builtin.debug": {"msg": "{{ rule | karl.k8s.affinity }}"}}
    playbook = ansible.write_play([task], vars={"rule": rule})
    done = ansible.run("ansible-playbook", playbook, ANSIBLE_CALLBACK_RESULT_FORMAT="yaml")

    assert done.returncode == 2
    assert raised.value.message in done.stdout
    lines = done.stdout.splitlines()
    at = [line.strip() for line in lines].index(rule)
    assert lines[at + 1].index("^") == lines[at].index("pod(")


def test_an_error_never_quotes_a_secret(ansible, vault):
    expressions = [
        "bad_secret | karl.k8s.compile",
        "{'nodeSelector': {'a': bad_secret} } | karl.k8s.decompile",
    ]
    playbook = ansible.write_play([show(expression) for expression in expressions])
    printed = ansible.run("ansible-playbook", "-vvv", playbook, *vault)
    assert "ignored=2" in printed.stdout
    assert "it quotes vaulted text" in printed.stdout
    assert "hush" not in printed.stdout + printed.stderr


def test_a_secret_that_cannot_be_decrypted_fails(ansible, vault):
    expression = "[secret_rule] | karl.k8s.compile"
    results = ansible.play(ansible.write_play([show(expression)]), "--extra-vars=@secrets.yml")
    assert results[label(expression)]["failed"]
    assert "decrypt" in results[label(expression)]["msg"]
