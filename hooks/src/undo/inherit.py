"""Takes over the copies of 2.0.0's store, or of an earlier clone."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from common.checkouts import common_folder
from common.digest import digest_of
from common.files import start_of
from common.state import discard, private_folder
from common.types import Json
from undo.disk import database_of, read_bytes
from undo.ownership import CLONE_FILE, STORES, all_stores, store_folder, stores_dir
from undo.repository import is_clone_of, top_of
from undo.store import Store, locked, read_bounds
from undo.versions import name_for, size_in


@contextmanager
def opened(top: str) -> Iterator[Store]:
    """The store of a working tree's repository, locked."""
    if not start_of(clone_file := f"{common_folder(top)}/{CLONE_FILE}"):
        with open(clone_file, "a") as file:  # of two calls at once, the first line wins
            file.write(f"{os.urandom(8).hex()}\n")
    folder = store_folder(top)
    if not os.path.isdir(f"{folder}/marks"):
        for level in (os.path.dirname(os.path.dirname(stores_dir())), os.path.dirname(stores_dir())):
            private_folder(level)
        for part in (stores_dir(), folder, *(f"{folder}/{name}" for name in ("copies", "trees", "changes", "marks"))):
            os.makedirs(part, 0o700, exist_ok=True)
    with locked(f"{folder}/lock"):
        store = Store(folder)
        store.ledger["bounds"] = read_bounds()
        move_in_old_store(store, top)
        for earlier in earlier_clones(store, top)[-1:] if "origin" not in store.ledger else ():
            with locked(f"{earlier}/lock"):
                take_over(store, Store(earlier))
        yield store


def earlier_clones(store: Store, top: str) -> list[str]:
    """The stores of other clones of this repository that stood in this place, the latest last."""
    found, place = [], store.folder.rpartition("-")[0]
    for folder in all_stores():
        origin = Store(folder).ledger.get("origin") if folder.startswith(place) and folder != store.folder else None
        if origin and is_clone_of(origin, top):
            found.append(folder)
    return sorted(found, key=lambda folder: os.path.getmtime(f"{folder}/ledger"))


def move_in_old_store(store: Store, top: str) -> None:
    """That of 2.0.0, in the git folder. If it has never seen this place, the project was moved or copied here."""
    common = common_folder(top)
    if not os.path.isdir(home := f"{common}/{STORES}"):
        return
    import shutil

    with locked(f"{home}/lock"):
        old, main = Store(f"{home}/v1"), top_of(os.path.dirname(common)) if common.endswith(".git") else top
        has_moved = not old.read(f"trees/{name_for(main)}")
        later = {name: old.read(name).get("versions", {}) for name in old.names("trees")}
        for name, versions in later.items():
            old.unwritten[name] = with_journals(old.read(name), versions, old, store)
        for number, change in list(old.changes()):
            name = f"trees/{name_for(change['top'])}"
            later[name] = later.get(name, {}) | change["versions"]
            if has_moved and common_folder(change["top"]) != common:
                change["top"] = main or top
            old.unwritten[f"changes/{number}"] = with_journals(change, later[name], old, store)
        take_over(store, old)
    shutil.rmtree(home, ignore_errors=sys.platform == "win32")


def with_journals(record: Json, then: dict[str, str], old: Store, store: Store) -> Json:
    """2.0.0 kept a write-ahead log as a file of its own. It joins its database, as that was `then`."""
    versions, lost = dict(record.get("versions", {})), set(record.get("lost", ()))
    for log in [path for path in versions if path.endswith("-wal")]:
        database, version = database_of(log), versions.pop(log)
        if log in lost:
            lost = lost - {log} | {database}
        try:
            data = old.copy_of(then[database]) + old.copy_of(version)
        except (KeyError, ValueError):
            versions[database] = f"100644 - {size_in(version)}"
            continue
        length = f" -wal={size_in(version)}" if size_in(version) else ""
        versions[database] = store.keep(f"{version.split()[0]} {digest_of(data)} {len(data)}{length}", data)
    return record | {"versions": versions, "lost": sorted(lost)}


def take_over(store: Store, source: Store) -> None:
    """Adds what another store holds, which stays whole. After a kill, it goes on where it stopped."""
    store.write("ledger", store.ledger)
    known = {change["time"] for _, change in store.changes()}
    for number, change in reversed(list(source.changes())):
        if change["time"] not in known:
            path = f"{store.folder}/changes/{store.record(change, number)}"
            with suppress(FileNotFoundError):
                os.utime(path, (change["time"], change["time"]))  # it expires as it would have
    for name in set(source.names("trees")) - set(store.names("trees")):
        store.write(name, source.read(name))
    if store.fault:
        raise ValueError(f"the earlier copies can't be moved ({store.fault})")
    for name in set(source.names("copies")) - set(store.names("copies")):
        try:
            os.link(f"{source.folder}/{name}", f"{store.folder}/{name}")
        except OSError:  # another disk
            store.write_bytes(name, read_bytes(f"{source.folder}/{name}"))
    discard(f"{store.folder}/due")
