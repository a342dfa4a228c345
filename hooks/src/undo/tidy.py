"""Keeps the stores within their bounds."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from common.state import discard
from common.types import Json
from undo.disk import status_of
from undo.ownership import all_stores
from undo.store import Store, locked
from undo.survey import SEARCH_SECONDS
from undo.versions import digest_in, size_in

RESERVE_BYTES = 65_536


def by_worth(changes: list[Json]) -> list[str]:
    """Each version, the last to give up first: a path's last loss, and then those whose path has taken least room.

    So a database that changes on every call pushes out its own past, and nothing else.
    """
    taken: dict[str, int] = {}
    lost_later: set[str] = set()
    ranked = []
    for age, change in enumerate(changes):
        last_losses = set(change["lost"]) - lost_later
        lost_later |= last_losses
        for path, version in change["versions"].items():
            taken[path] = taken.get(path, 0) + size_in(version)
            ranked.append((path not in last_losses, taken[path], age, version))
    return [version for *_, version in sorted(ranked)]


def tidy(store: Store) -> None:
    """Drop what is too old, and then what is worth least, until a fifth of the room is free.

    The work as it is now stays, and so does the last loss. A change outlives its copies, to say what is not kept.
    """
    lifetime = store.ledger["bounds"]["days"] * 86_400
    for name in (*store.names("trees"), *store.names("changes"), *store.names("marks")):
        status = status_of(f"{store.folder}/{name}")
        if status and (status.st_mtime < time.time() - lifetime or name.endswith(".tmp")):
            discard(f"{store.folder}/{name}")
    sizes = {entry.name: entry.stat().st_size for entry in os.scandir(f"{store.folder}/copies")}
    changes = [change for _, change in store.changes()]
    last_loss = next(
        ([change["versions"][path] for path in change["lost"]] for change in changes if change["lost"]), []
    )
    present = [version for name in store.names("trees") for version in store.read(name).get("versions", {}).values()]
    kept = sizes.keys() & map(digest_in, present + last_loss)
    store.ledger["bytes"] = sum(sizes.values())
    room = 0.8 * store.room() - sum(sizes[digest] for digest in kept)
    for digest in map(digest_in, by_worth(changes)):
        if digest in sizes and digest not in kept and sizes[digest] <= room:
            kept.add(digest)
            room -= sizes[digest]
    for digest in sizes.keys() - kept:
        discard(f"{store.folder}/copies/{digest}")
    store.ledger["bytes"] = sum(sizes[digest] for digest in kept)
    store.write("ledger", store.ledger)
    with suppress(OSError):
        store.write_bytes("due", bytes(RESERVE_BYTES if store.room() > 1e6 else 0))
        os.utime(f"{store.folder}/due", (time.time() + min(lifetime / 10, 86_400),) * 2)


def is_due(folder: str) -> bool:
    status = status_of(f"{folder}/due")
    return not status or not 0 < status.st_mtime - time.time() <= 86_400


def tidy_other_stores() -> None:
    """Each by its own bounds, so that the copies of a project that nobody opens again expire too."""
    give_up = time.monotonic() + SEARCH_SECONDS
    for folder in filter(is_due, all_stores()):
        with suppress(OSError, ValueError), locked(f"{folder}/lock"):
            if os.path.exists(f"{folder}/ledger") and time.monotonic() < give_up:  # without one, it is being made
                tidy(store := Store(folder))
                if store.ledger.get("origin") and not store.names("trees") and not store.names("changes"):
                    erase(folder)


def erase(folder: str) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)  # Windows keeps the lock file
