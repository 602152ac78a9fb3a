"""A base for the types that are public to name and to use, but that only karl makes."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Never


class Opaque:
    """Has no constructor, so what it holds is free to change."""

    __slots__ = ()

    def __init__(self, *arguments: Never, **keywords: Never) -> None:
        name = f"karl.{type(self).__name__}"
        raise TypeError(f"{name} has no constructor; help({name}) says what makes one")
