"""Ansible's values as karl's arguments. ansible-core 2.19 changed what most of them look like."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from typing import Any

from jinja2 import Environment, Undefined

from .vaulted import is_vaulted

OLD_OMIT_PREFIX = "__omit_place_holder__"


class UndefinedFound(Exception):
    """Carries an undefined value out of the container that held it."""

    def __init__(self, value: Undefined) -> None:
        self.value = value


class Values:
    """Reads the arguments of one call."""

    def __init__(self, environment: Environment) -> None:
        # Before 2.19 there is no such global: `omit` is a variable that holds a marked string.
        self._omit = environment.globals.get("omit", object())
        self.secrets: list[str] = []

    def is_omitted(self, value: object) -> bool:
        return value is self._omit or (isinstance(value, str) and value.startswith(OLD_OMIT_PREFIX))

    def operand(self, value: Any) -> Any:
        """A positional argument can't be left out, so an omitted one is an empty list."""
        return [] if self.is_omitted(value) else self.plain(value)

    def plain(self, value: Any) -> Any:
        """A copy with templates rendered, vaulted text decrypted and omitted parts left out.

        Strings are kept as they are, since their type says whether they may be templated.
        """
        if isinstance(value, Undefined):
            raise UndefinedFound(value)
        # A lazy container renders an item only when it is read through the container's own methods.
        if isinstance(value, Mapping):
            items = value.items()
            return {key: self.plain(item) for key, item in items if not self.is_omitted(item)}
        if isinstance(value, (list, tuple)):
            return [self.plain(item) for item in value if not self.is_omitted(item)]
        if is_vaulted(value):
            self.secrets.append(value if isinstance(value, str) else str(value))
            return self.secrets[-1]
        # This is how a module would get it. Before 2.19, a date turns the whole result into text.
        return value.isoformat() if isinstance(value, date) else value


def keep_as_text(text: str) -> str:
    """Before 2.19, Ansible evaluates a result that looks like JSON, unless it is marked."""
    try:
        from ansible.utils.native_jinja import NativeJinjaText
    except ImportError:
        return text
    marked: str = NativeJinjaText(text)
    return marked
