"""`typing.overload`, without the time that importing `typing` takes."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import overload
else:

    def overload(function):
        return function


__all__ = ["overload"]
