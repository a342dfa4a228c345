"""Files as they are on the disk."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Iterable

from common.digest import digest_of
from common.files import start_of

Parts = dict[str, os.stat_result]

JOURNALS = ("-wal", "-journal")  # SQLite's, which hold part of the database


def status_of(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


def stamp_of(*statuses: os.stat_result | None) -> str:
    """While this stays the same, so do the files. Empty if one more write could leave the clock where it is."""
    stamp = ""
    for status in filter(None, statuses):
        tick = 0.03 if status.st_ctime_ns % 10**9 else 2
        if min(abs(time.time() - status.st_ctime), abs(time.time() - status.st_mtime)) < tick:
            return ""
        stamp += f" {status.st_mode} {status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"
    return stamp[1:]


def read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def database_of(path: str) -> str:
    return path.rpartition("-")[0] if path.endswith(JOURNALS) else path


def is_journal(path: str) -> bool:
    """A person's travel-journal starts with text."""
    return path.endswith("-wal") or (path.endswith("-journal") and b"\0" in (start_of(path, 28) or b"\0"))


def parts_of(path: str, journals: Iterable[str] = JOURNALS) -> Parts:
    """The status of a file or link under "", and that of each of its journals under its ending."""
    status = status_of(path)
    if not status or stat.S_IFMT(status.st_mode) not in (stat.S_IFREG, stat.S_IFLNK):
        return {}
    beside = {ending: status_of(path + ending) for ending in journals if is_journal(path + ending)}
    return {"": status} | {ending: journal for ending, journal in beside.items() if journal and journal.st_size}


def size_of(parts: Parts) -> int:
    return sum(status.st_size for status in parts.values())


def times_of(parts: Parts) -> list[int]:
    return [status.st_mtime_ns for status in parts.values()]


def read_version(path: str, parts: Parts) -> tuple[str, bytes]:
    mode = parts[""].st_mode
    contents = os.fsencode(os.readlink(path)) if stat.S_ISLNK(mode) else read_bytes(path)
    journals = {ending: read_bytes(path + ending) for ending in parts if ending}
    data = b"".join([contents, *journals.values()])
    lengths = "".join(f" {ending}={len(journal)}" for ending, journal in journals.items())
    return f"{mode:o} {digest_of(data)} {len(data)}{lengths}", data
