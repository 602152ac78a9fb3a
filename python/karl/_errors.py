"""The one error that bad input raises."""


class KarlError(ValueError):
    """Bad input. `str()` gives the whole report: where, why, the line with a caret, and a hint.

    Programs should test `code`, which is stable; the wording of `message` and `hint` is not.
    A field that does not apply is None.
    """

    __module__ = "karl"

    code: str = "invalid-argument"
    message: str = ""
    hint: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None
    path: str | None = None
    _command_text: str | None = None  # the report, with arguments spelt as options


def invalid_argument(message: str) -> KarlError:
    """For the few checks that are not the core's."""
    error = KarlError(message)
    error.message = message
    return error


def error_fields(error: KarlError) -> dict[str, object]:
    """As JSON has it, beside the workload that it is about."""
    names = ("code", "message", "hint", "line", "column", "path")
    return {name: getattr(error, name) for name in names}
