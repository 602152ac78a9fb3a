"""Keeps vaulted text out of errors. From 2.19 on, even `no_log` prints a template's error."""

from __future__ import annotations

from collections.abc import Iterable

from ansible.parsing import vault

# An error may quote a part of a line only. This many characters in common count as a quotation.
QUOTATION = 8


def is_vaulted(value: object) -> bool:
    """From 2.19 on, such a value arrives as tagged text. Before, it has a class of its own."""
    if hasattr(vault, "VaultHelper"):
        return vault.VaultHelper.get_ciphertext(value, with_tags=False) is not None
    return hasattr(type(value), "__ENCRYPTED__")


def quotes_any(report: str, secrets: Iterable[str]) -> bool:
    lines = (line.strip() for secret in secrets for line in secret.splitlines())
    return any(
        line[start : start + QUOTATION] in report
        for line in filter(None, lines)
        for start in range(max(1, len(line) - QUOTATION + 1))
    )
