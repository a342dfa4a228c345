"""The store of copies and records."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from common.digest import digest_of
from common.files import start_of
from common.lock import wait_for_lock
from common.policies import read_policies
from common.policy_keys import known_keys
from common.policy_layers import section_of
from common.policy_shape import POLICY_SHAPE
from common.state import discard, replace_file
from common.types import Json
from undo.disk import read_bytes
from undo.versions import digest_in, size_in

DEFAULT_BOUNDS = {"days": 7, "total_mb": 1000, "file_mb": 50}

LOCK_SECONDS = 10


def read_bounds() -> dict[str, float]:
    policies = list(read_policies().values())
    for policy in policies:
        known_keys(policy.get("undo", {}), POLICY_SHAPE["undo"], "undo")
    bounds = {key: section_of(policies, "undo").get(key, default) for key, default in DEFAULT_BOUNDS.items()}
    if not all(type(value) in (int, float) and value > 0 for value in bounds.values()):
        raise ValueError("policy.json: each value in undo is a number above 0")
    return bounds


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Nothing here is safe without it."""
    try:
        lock = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    except OSError:  # the client's sandbox may only read the store
        lock = os.open(path, os.O_RDONLY | os.O_CREAT, 0o600)
    with open(lock, "rb"):
        if not wait_for_lock(lock, LOCK_SECONDS):
            raise ValueError("another call holds the copies for too long")
        yield


class Store:
    """The copies of one clone at one place. A file is written whole. The caller holds the lock.

    copies/DIGEST   contents
    trees/NAME      for each working tree, the versions that the last look found
    changes/ID      the versions that one look found gone or replaced, and what became of them
    marks/NAME      calls under way, and things that were said
    ledger          the last ID, the bytes in use, the bounds, and the repository's origin
    due             by its time, when to tidy; and by its size, room for records when the disk is full
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.fault = ""  # why a record could not be written
        self.unwritten: dict[str, Json] = {}  # that record and all later ones, which hold until the script ends
        self.ledger: Json = {"id": 0, "bytes": 0, "bounds": DEFAULT_BOUNDS} | self.read("ledger")

    def names(self, part: str) -> list[str]:
        written = os.listdir(f"{self.folder}/{part}") if os.path.isdir(f"{self.folder}/{part}") else []
        return [*{f"{part}/{name}" for name in written} | {name for name in self.unwritten if name.startswith(part)}]

    def ids(self) -> list[int]:
        return sorted(int(name) for name in map(os.path.basename, self.names("changes")) if name.isdecimal())

    def changes(self) -> Iterator[tuple[int, Json]]:
        """The newest first."""
        return ((number, change) for number in reversed(self.ids()) if (change := self.read(f"changes/{number}")))

    def read(self, name: str) -> Json:
        try:
            return dict(self.unwritten.get(name) or json.loads(read_bytes(f"{self.folder}/{name}")))
        except (FileNotFoundError, ValueError, TypeError):  # a damaged record is as good as none
            return {}

    def write(self, name: str, record: Json) -> None:
        try:
            if not self.fault:
                self.write_bytes(name, json.dumps(record).encode())
        except OSError as error:
            self.fault = error.strerror or type(error).__name__
            with suppress(OSError):
                os.remove(f"{self.folder}/due")
                self.write_bytes(name, json.dumps(record).encode())
                self.fault = ""
        if self.fault:
            self.unwritten[name] = record

    def write_bytes(self, name: str, data: bytes) -> None:
        try:
            replace_file(f"{self.folder}/{name}", data)
        except OSError:  # a full disk gets its room back
            discard(f"{self.folder}/{name}.{os.getpid()}.tmp")
            raise

    def record(self, change: Json, wanted_id: int = 0) -> int:
        number = self.ledger["id"] = max(wanted_id, max([self.ledger["id"], *self.ids()]) + 1)
        self.write(f"changes/{number}", {"time": time.time(), "lost": []} | change)
        self.write("ledger", self.ledger)
        return int(number)

    def copy_path(self, version: str) -> str:
        return f"{self.folder}/copies/{digest_in(version)}"

    def keep(self, version: str, data: bytes) -> str:
        if start_of(self.copy_path(version), len(data) + 1) != data:
            self.write_bytes(f"copies/{digest_in(version)}", data)
            self.ledger["bytes"] += len(data)
        return version

    def copy_of(self, version: str) -> bytes:
        data = start_of(self.copy_path(version), size_in(version))
        if digest_of(data) == digest_in(version):
            return data
        if not os.path.exists(self.copy_path(version)):
            raise ValueError("no copy of it is kept; undo.py list shows any older one")
        discard(self.copy_path(version))  # so that the next look copies it anew, if the work is still there
        raise ValueError("its copy is damaged")

    def room(self) -> float:
        """The copies leave at least as much of the disk free as they take."""
        if sys.platform == "win32":
            import shutil

            free = shutil.disk_usage(self.folder).free
        else:
            disk = os.statvfs(self.folder)
            free = disk.f_bavail * disk.f_frsize
        return float(min(self.ledger["bounds"]["total_mb"] * 1e6, max((free + self.ledger["bytes"]) / 2, 1e6)))
