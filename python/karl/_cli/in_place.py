"""Replaces the content of several files: of all of them or of none, and each one atomically."""

from __future__ import annotations

import errno
import os
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from karl._cli.errors import CommandError, cannot_write


class Edit(NamedTuple):
    path: str
    old: bytes
    new: bytes


def rewrite(edits: Iterable[Edit]) -> None:
    """Makes the edits. A file whose content stays the same is not touched."""
    # By real path, so that a symbolic link stays one, and a file named twice is written once.
    changes = {os.path.realpath(edit.path): edit for edit in edits if edit.new != edit.old}
    with ExitStack() as cleanup:
        # Nearly all that can fail does so here, before any file has changed.
        drafts = {}
        for target, edit in changes.items():
            with _blame(edit.path):
                drafts[target] = cleanup.enter_context(_draft(target, edit.new))
        with ExitStack() as undo:
            for target, edit in changes.items():
                with _blame(edit.path):
                    if not _holds(target, edit.old):
                        raise OSError(errno.EBUSY, "something else changed the file meanwhile")
                    # First, as Ctrl-C may come between any two steps.
                    undo.callback(_restore, target, edit)
                    os.replace(drafts[target], target)
            undo.pop_all()
    for folder in {os.path.dirname(target) for target in changes}:
        _sync_folder(folder)


def _holds(path: str, content: bytes) -> bool:
    with open(path, "rb") as file:
        return file.read(len(content) + 1) == content


@contextmanager
def _blame(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as cause:
        raise cannot_write(path, cause, "no file was changed") from cause


@contextmanager
def _draft(target: str, content: bytes) -> Iterator[str]:
    """A file beside the target, safely on disk and ready to take its place."""
    original = os.stat(target)
    if not stat.S_ISREG(original.st_mode):
        raise OSError(errno.EINVAL, "not a regular file")
    # A rename asks only the folder, and would replace a file that was made read-only.
    if not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "the file is read-only")
    descriptor, path = tempfile.mkstemp(prefix=".karl-", dir=os.path.dirname(target))
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            _copy_attributes(target, descriptor)
            _copy_permissions(original, descriptor)
            os.fsync(descriptor)
        yield path
    finally:
        with suppress(FileNotFoundError):
            os.unlink(path)


def _copy_attributes(target: str, descriptor: int) -> None:
    """Linux keeps access lists and SELinux labels in these."""
    names: list[str] = []
    with suppress(OSError, AttributeError):
        names = os.listxattr(target)
    for name in names:
        with suppress(OSError):
            os.setxattr(descriptor, name, os.getxattr(target, name))


def _copy_permissions(original: os.stat_result, descriptor: int) -> None:
    # One at a time: a user who may not give a file away may still set its group.
    for owner, group in (original.st_uid, -1), (-1, original.st_gid):
        with suppress(OSError):
            os.fchown(descriptor, owner, group)
    # Last, because a change of owner clears the set-ID bits.
    os.fchmod(descriptor, stat.S_IMODE(original.st_mode))


def _restore(target: str, edit: Edit) -> None:
    try:
        if _holds(target, edit.new):
            with _draft(target, edit.old) as path:
                os.replace(path, target)
    except OSError as cause:
        message = f"{edit.path} was rewritten, and after an error could not be put back"
        raise CommandError("cannot-write", f"{message}: {cause.strerror}") from cause


def _sync_folder(folder: str) -> None:
    """Makes the renames durable, on the file systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
