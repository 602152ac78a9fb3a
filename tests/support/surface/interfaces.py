"""The names that can be called or tested for, found by asking the product or its source."""

import argparse
import inspect
import json
import pkgutil
import re
import runpy
import sys
from contextlib import suppress
from itertools import chain
from pathlib import Path

import yaml

import karl
from karl import _magic
from karl._cli import classic, status
from karl._cli.commands import SUMMARIES, parser_of, whatif
from karl._pygments import KarlLexer

from .. import ROOT
from ..ansible import COLLECTION
from ..lua import INTERPRETERS, Lua

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib  # pytest brings it

PROTOCOLS = {
    *("__add__", "__radd__", "__eq__", "__hash__", "__len__", "__iter__", "__getitem__"),
    *("__str__", "_repr_html_"),
}


def in_source(files, pattern):
    texts = (path.read_text(encoding="utf-8") for path in ROOT.glob(files))
    return sorted({found for text in texts for found in re.findall(pattern, text)})


def rule_options():
    return in_source("csrc/lang/*.c", r'NAMES\("\w+", "(\w+)"\)')


def package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    yield "package name", [project["name"]]
    yield "package extras", project["optional-dependencies"]
    yield "package scripts", project["scripts"]
    for group, names in project["entry-points"].items():
        yield f"package entry points in {group}", names
    yield "package lexer", [*KarlLexer.aliases, *KarlLexer.filenames, *KarlLexer.mimetypes]


def python():
    public = [name for name in dir(karl) if not name.startswith("_")]
    yield "python karl", [*public, "__version__"]
    yield "python karl, not in __all__", [name for name in public if name not in karl.__all__]
    modules = [each.name for each in pkgutil.iter_modules(karl.__path__)]
    yield "python karl submodules", [name for name in modules if not re.match("_[a-z]", name)]
    for name in public:
        value = getattr(karl, name)
        if inspect.isclass(value):
            yield from _class(f"python karl.{name}", value)
        elif callable(value):
            yield f"python karl.{name}()", _signature(value)
    magic = _magic._parser()
    yield f"python {magic.prog}", [flag for each in magic._actions for flag in each.option_strings]


def _class(subject, cls):
    ours = [each for each in cls.__mro__ if each.__module__.startswith("karl")]
    names = {name for each in ours for name in [*vars(each), *inspect.get_annotations(each)]}
    public = sorted(name for name in names if not name.startswith("_"))
    yield subject, [*public, *sorted(name for name in names & PROTOCOLS if getattr(cls, name))]
    if bases := {base for each in ours for base in each.__bases__} - {*ours, object}:
        yield f"{subject} bases", sorted(base.__name__ for base in bases)
    for maker in {"__new__", "__init__"} & vars(cls).keys():
        yield f"{subject}()", _signature(getattr(cls, maker))
    for name in public:
        if callable(getattr(cls, name, None)):
            yield f"{subject}.{name}()", _signature(getattr(cls, name))


def _signature(function):
    parameters = inspect.signature(function).parameters.values()
    for number, each in enumerate((p for p in parameters if p.name not in ("self", "cls")), 1):
        default = "" if each.default is each.empty else f"={each.default!r}"
        if each.kind is each.VAR_KEYWORD:
            yield from (f"{name}=None" for name in rule_options() if _takes(function, name))
        elif each.kind is each.VAR_POSITIONAL:
            yield f"{number}/*{each.name}"
        elif each.kind is each.KEYWORD_ONLY:
            yield f"{each.name}{default}"
        else:
            yield f"{number}{'/' if each.kind is each.POSITIONAL_ONLY else ':'}{each.name}{default}"


def _takes(verb, option):
    for value in (1, ["key"], "Honor", karl.ALL):
        with suppress(karl.KarlError):
            return verb(karl.pods(karl.ALL), on="node", **{option: value})
    return None


def lua():
    files = sorted(path.stem for path in ROOT.glob("lua/karl/*.lua"))
    modules = [f"karl.{name}" for name in files if not name.startswith("_") and name != "init"]
    yield "lua modules", ["karl", *modules]
    script = str(Path(__file__).with_name("interfaces.lua"))
    first, second = (json.loads(Lua(each).run(script, *rule_options())) for each in INTERPRETERS)
    assert first == second
    yield from ((f"lua {subject}", parts) for subject, parts in sorted(first.items()))


def command():
    yield "command karl", SUMMARIES
    yield "command karl without a subcommand", [f"-{x}" for x in ("format", *classic.SWITCHES)]
    questions = {name: _options_of(f"whatif {name}") for name in whatif.QUESTIONS}
    for name in SUMMARIES:
        options = chain(*questions.values()) if name == "whatif" else _options_of(name)
        yield f"command karl {name}", dict.fromkeys(chain(*map(_flags, options)))
    for question, options in questions.items():
        yield f"command karl whatif {question}", [each.option_strings[-1] for each in options]
    statuses = {name: value for name, value in vars(status).items() if type(value) is int}
    yield "command exit statuses", [f"{name}={value}" for name, value in statuses.items()]
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    yield "command pre-commit hooks", [hook["id"] for hook in hooks]


def _options_of(command):
    actions = parser_of(command)._actions
    return [each for each in actions if each.option_strings and each.dest != "help"]


def _flags(option):
    *aliases, flag = sorted(
        option.option_strings, key=lambda flag: option.dest == flag[2:].replace("-", "_")
    )
    yield from (f"{alias}({flag})" for alias in aliases)
    if option.choices:
        yield from (f"{flag}={choice}" for choice in option.choices)
        yield from [f"{flag}(default={option.default})"] if option.default else []
    else:
        is_repeated = isinstance(option, argparse._AppendAction)
        yield flag + ("" if option.nargs == 0 else "=X..." if is_repeated else "=X")


def ansible():
    """From the text of ansible-doc, which tests/ansible holds to what the plugins do."""
    fragments = runpy.run_path(COLLECTION / "plugins/doc_fragments/options.py")["ModuleDocFragment"]
    for path in sorted(COLLECTION.glob("plugins/*/*.yml")):
        page = yaml.safe_load(path.read_text(encoding="utf-8"))["DOCUMENTATION"]
        options = set(page.get("options", {}))
        for name in page.get("extends_documentation_fragment", []):
            section = name.removeprefix("karl.k8s.options").lstrip(".") or "documentation"
            options |= yaml.safe_load(getattr(fragments, section.upper()))["options"].keys()
        operand = page.get("positional")
        parts = [*([f"1:{operand}"] if operand else []), *sorted(options - {"_input", operand})]
        yield f"ansible {path.parent.name} karl.k8s.{path.stem}", parts


def codes():
    listed = r'X\(KARL_\w+, "([a-z-]+)"\)'
    of_core = in_source("csrc/base/error.h", listed)
    of_command = in_source("python/karl/_cli/**/*.py", r'CommandError\(\s*"([a-z-]+)"')
    yield "codes of errors", of_core
    yield "codes of the command", [code for code in of_command if code not in of_core]
    yield "codes that exit with 2", [code for code in of_command if status.of_error(code) == 2]
    yield "codes of lint", in_source("csrc/lint/finding.h", listed)
    yield "codes of notes", in_source("csrc/*/notes.c", r'\{"([a-z-]+)",\s+"')
    yield "annotations", in_source("csrc/**/*.[ch]", r'"(karl/[a-z-]+)"')
