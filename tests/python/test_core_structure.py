"""What docs/architecture.md promises of the core's source."""

import re

from support import ROOT

FOLDERS = [
    "base",
    "doc",
    "lang",
    "kube",
    "cluster",
    "load",
    "virt",
    "sched",
    "plugins",
    "control",
    "whatif",
    "lint",
    "webhook",
    "api",
]
CORE = ROOT / "csrc"
SOURCES = sorted(CORE.glob("*/**/*.[ch]"))

FORBIDDEN = (
    "v?f?printf|f?puts|putchar|fputc|fwrite|perror|stdout|stderr|"
    "_?exit|_Exit|quick_exit|abort|assert|raise|signal|"
    "getenv|setlocale|s?rand|strtok|strerror|localtime|gmtime"
)


def code_of(path):
    """Without comments, strings and characters."""
    literals = r"""//.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    return re.sub(literals, " ", path.read_text(encoding="utf-8"))


def test_a_folder_includes_only_those_before_it():
    backwards = []
    for path in SOURCES:
        rank = FOLDERS.index(path.parent.relative_to(CORE).as_posix())
        for header in re.findall(r'#include "(.+)"', path.read_text(encoding="utf-8")):
            folder = header.rpartition("/")[0] or "api"  # karl.h declares what api defines
            if FOLDERS.index(folder) > rank:
                backwards.append((path.name, header))
    assert backwards == []


def test_the_core_never_prints_exits_or_uses_the_librarys_state():
    use = re.compile(rf"(?<![\w.>])(?:{FORBIDDEN})\b")
    calls = [(path.name, name) for path in SOURCES for name in use.findall(code_of(path))]
    assert calls == [("compiler.h", "printf")]  # in the attribute that checks formats


def is_mutable(declaration):
    """The qualifier after the last star, if there is one, is the variable's own."""
    head = re.sub(r"\[.*?\]", "", declaration).rpartition("*")[2]
    return "const" not in head.split()


def test_the_core_has_no_mutable_globals():
    # A variable is declared without brackets: static anywhere, or at the start of a line.
    variable = re.compile(
        r"^(?: *static |(?!typedef )(?=[a-z]\w* ))[\w *\[\]+]+(?=[=;])", re.MULTILINE
    )
    found = [each for path in SOURCES for each in variable.findall(code_of(path))]
    assert len(found) > 50
    forward = re.compile(r"struct \w+")
    assert [each for each in found if is_mutable(each) and not forward.fullmatch(each)] == []
    assert not any(re.search(r"static struct \{", code_of(path)) for path in SOURCES)


SIMULATOR = FOLDERS[FOLDERS.index("cluster") : FOLDERS.index("lint")]

# The circles that are left. Break one up rather than add to them.
KNOWN_CIRCLES = [
    {"cluster/cluster", "cluster/objects"},
    {"control/apply", "control/rollout"},
    {"control/pod_labels", "control/template"},
    {"whatif/remedy_room", "whatif/remedy_trial"},
]


def modules_in_circles():
    """A module is a.c with a.h."""
    uses = {}
    for path in SOURCES:
        if path.parent.name in SIMULATOR:
            headers = re.findall(r'#include "(.+)\.h"', path.read_text(encoding="utf-8"))
            module = f"{path.parent.name}/{path.stem}"
            uses.setdefault(module, set()).update(set(headers) - {module})
    for between in uses:
        for used in uses.values():
            if between in used:
                used |= uses[between]
    return {
        frozenset(other for other in used if module in uses.get(other, ()))
        for module, used in uses.items()
        if module in used
    }


def test_the_simulators_modules_form_no_other_circles():
    circles = modules_in_circles()
    assert circles  # cluster.h and objects.c need each other, so the search must find that
    assert [each for each in circles if not any(each <= known for known in KNOWN_CIRCLES)] == []


def test_only_the_table_of_profiles_names_a_plugin():
    plugins = {
        name: path
        for path in CORE.glob("plugins/*.c")
        for name in re.findall(r"^const karl_plugin (\w+)", code_of(path), re.MULTILINE)
    }
    assert len(plugins) > 15
    named = {
        (name, path.name)
        for path in SOURCES
        for name in plugins.keys() & set(re.findall(r"\w+", code_of(path)))
        if path != plugins[name]
    }
    assert named == {(name, "profiles.c") for name in plugins}
