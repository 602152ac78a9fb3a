"""`%load_ext karl` and `%%karl`, in an IPython shell of this process."""

import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import karl

RULE = "AVOID pods(self) on node"


@pytest.fixture
def shell(tmp_path):
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell(config=config, ipython_dir=str(tmp_path))
    shell.run_line_magic("load_ext", "karl")
    shell.user_ns["cluster"] = karl.Cluster.generate(nodes_per_zone=2)
    yield shell
    shell.restore_sys_module_state()


def test_a_cell_gives_its_rules_and_can_name_them(shell):
    assert shell.run_cell_magic("karl", "", RULE) == karl.parse(RULE)
    shell.run_cell_magic("karl", "web", RULE)
    assert shell.user_ns["web"] == karl.parse(RULE)


def test_yaml(shell, capsys):
    assert shell.run_cell_magic("karl", "--yaml --labels app=web", RULE) is None
    assert capsys.readouterr().out == karl.to_yaml(RULE, labels={"app": "web"})


def test_explain_and_place(shell):
    cluster, labels = shell.user_ns["cluster"], {"app": "web"}
    explained = shell.run_cell_magic("karl", "--explain cluster --labels app=web", RULE)
    assert explained == cluster.explain(RULE, labels=labels)
    placed = shell.run_cell_magic("karl", "--place cluster --replicas 3 --labels app=web", RULE)
    assert placed == cluster.place(RULE, labels=labels, replicas=3)


def test_a_bad_rule_shows_its_caret_and_sets_nothing(shell):
    with pytest.raises(karl.KarlError) as raised:
        shell.run_cell_magic("karl", "web", f"{RULE}\nAVOID pods(a=b) on zoen\n")
    assert (raised.value.line, raised.value.column) == (2, 20)
    assert any("^" in line for line in raised.value._render_traceback_())
    assert "web" not in shell.user_ns


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("my-rules", "no name for a variable"),
        ("class", "no name for a variable"),
        ("--place nothing", 'no variable "nothing" holds a karl.Cluster'),
        ("--replicas 2", "--replicas needs --place"),
        ("--labels a=b", "--labels needs"),
        ("--yaml --labels web", "takes key=value"),
        ("--yaml --place cluster", "not allowed with"),
        ("--wat", "unrecognized"),
    ],
)
def test_bad_arguments(shell, line, message):
    with pytest.raises(UsageError, match=message):
        shell.run_cell_magic("karl", line, RULE)
