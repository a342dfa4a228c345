"""Puts versions back."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress

from common.places import HERE, project_dir, runtime_dir
from common.state import discard, replace_file
from common.types import Json
from common.wording import printable
from undo.disk import JOURNALS, is_journal, parts_of, read_version, size_of
from undo.look import Look
from undo.repository import feed_git, git
from undo.store import Store
from undo.versions import folders_of, is_hooks_own, label, some, tip_in


def place_for(top: str, path: str, hooks_own: tuple[str, ...]) -> str:
    """Where a file goes back to, if it may."""
    target = os.path.normpath(os.path.join(top, path))
    folder = os.path.dirname(target)
    if os.path.realpath(folder) != folder or not target.startswith(os.path.join(top, "")):
        raise ValueError("a link now stands in the place of its folder")
    if is_hooks_own(path) or os.path.basename(path).lower() == ".claude" or (target + os.sep).startswith(hooks_own):
        raise ValueError("it belongs to the hooks")
    if os.path.lexists(target) and not parts_of(target):
        raise ValueError("a folder stands in its place; move that away first")
    while not os.path.lexists(folder):
        folder = os.path.dirname(folder)
    if not os.path.isdir(folder):
        raise ValueError(f"the file {folder} stands in the place of its folder; move that away first")
    return target


def put_file(target: str, version: str, data: bytes) -> None:
    """Whole or not at all, and never through a link. A database never lies beside a journal that is not its own."""
    mode, _, _, *journals = version.split()
    drafts = {}
    try:
        for ending, _, length in (part.partition("=") for part in [*reversed(journals), ""]):
            draft = drafts[ending] = os.path.join(os.path.dirname(target), f".undo-{os.urandom(6).hex()}.tmp")
            start = len(data) - int(length or len(data))
            if stat.S_ISLNK(int(mode, 8)) and not ending:
                os.symlink(os.fsdecode(data), draft)
                continue
            replace_file(draft, data[start:])
            os.chmod(draft, stat.S_IMODE(int(mode, 8)))
            data = data[:start]
        for path in (f"{target}-shm", *filter(is_journal, (target + ending for ending in JOURNALS))):
            with suppress(FileNotFoundError):
                os.remove(path)
        for ending, draft in sorted(drafts.items()):
            os.replace(draft, target + ending)
    finally:
        for draft in drafts.values():
            discard(draft)
            discard(f"{draft}.{os.getpid()}.tmp")


def put_tip(store: Store, top: str, path: str, version: str) -> str:
    """What it came back as. A branch whose name is taken gets another."""
    repository, kind, name = tip_in(path)
    folder, (commit, _, _, title) = f"{top}/{repository}", version.split(" ", 3)
    with suppress(ValueError):  # git may still have the commits
        change_git(folder, store.copy_of(version), "unpack-objects", "-q")
    if not git(folder, "rev-list", "--objects", "--count", commit, "--not", "--all", "--"):
        raise ValueError("git no longer has its commits, and no sound copy is kept")
    if kind == "stash":
        if commit not in git(folder, "rev-list", "--walk-reflogs", "refs/stash", "--"):
            change_git(folder, b"", "update-ref", "--create-reflog", "-m", title or "restored", "refs/stash", commit)
        return label(path)
    if git(folder, "rev-parse", "--quiet", "--verify", f"refs/heads/{name}").strip() not in ("", commit):
        name += f"-restored-{commit[:8]}"
    if not git(folder, "rev-parse", "--quiet", "--verify", f"refs/heads/{name}"):
        change_git(folder, b"", "update-ref", f"refs/heads/{name}", commit, "")
    return label(f"{repository}.git/branch/{name}")


class Restore:
    """Puts a change's versions back, after it has recorded what they replace."""

    def __init__(self, look: Look, change: Json, is_named: bool) -> None:
        self.look, self.change, self.is_named = look, change, is_named
        settings = [os.path.join(project_dir(), ".claude", name) for name in ("settings.json", "settings.local.json")]
        self.hooks_own = tuple(os.path.realpath(place) + os.sep for place in (HERE, runtime_dir(), *settings))
        self.left: dict[str, str] = dict(change["versions"])  # those that have not failed
        self.replaced: dict[str, str] = {}
        self.new_folders: list[str] = []

    def run(self) -> bool:
        look, modes = self.look, self.change.get("folders", {})
        self.attempt(self.keep_present)
        number = look.store.record({"top": look.top, "versions": self.replaced}) if self.replaced else 0
        self.attempt(self.put_back)
        for folder in reversed(self.new_folders):
            if folder in modes:
                os.chmod(f"{look.top}/{folder}", modes[folder])
        if number and not look.store.fault:
            print(f"What this replaced is kept: undo.py restore {number} PATH...")
        look.versions |= self.left  # what it replaced is recorded already, and is no loss
        look.stamps |= {path: "" for path in self.left if not tip_in(path)[1]}
        look.made = {path: maker for path, maker in look.made.items() if path not in self.left}
        look.save()
        if stale := self.left.keys() & self.change.get("stale", ()):
            print(printable(f"undo.py: only an older copy was kept of {some(stale)}"), file=sys.stderr)
        return len(self.left) - len(stale) == len(self.change["versions"])

    def attempt(self, step: Callable[[str, str], None]) -> None:
        for path, version in sorted(self.left.items()):
            try:
                step(path, version)
            except (OSError, ValueError) as error:
                del self.left[path]
                print(printable(f"undo.py: {label(path)} is not restored: {error}"), file=sys.stderr)

    def keep_present(self, path: str, version: str) -> None:
        """The guard sees only the paths that are named, so no other unsaved work is replaced."""
        store = self.look.store
        if tip_in(path)[1]:
            return
        store.copy_of(version)
        target = place_for(self.look.top, path, self.hooks_own)
        for ending in ("",) if os.path.lexists(target) else [end for end in JOURNALS if is_journal(target + end)]:
            if not (parts := parts_of(target + ending)):
                continue
            if size_of(parts) > store.ledger["bounds"]["file_mb"] * 1e6:
                raise ValueError("the file in its place is too big to keep; move that away first")
            present, data = read_version(target + ending, parts)
            is_work = bool(data) and self.look.is_unsaved(path + ending)
            if is_work and not self.is_named and present not in (version, self.change.get("overwritten", {}).get(path)):
                raise ValueError("newer unsaved work is in its place; to replace that, add its path to the command")
            if is_work and present != version:
                self.replaced[path + ending] = store.keep(present, data)

    def put_back(self, path: str, version: str) -> None:
        top, store = self.look.top, self.look.store
        if tip_in(path)[1]:
            print(printable(f"restored {put_tip(store, top, path, version)}"))
            return
        if store.fault and path in self.replaced:
            raise ValueError(f"the work in its place can't be kept first ({store.fault}); move that away first")
        target = place_for(top, path, self.hooks_own)
        for folder in sorted(folders_of([path])):
            if not os.path.isdir(f"{top}/{folder}"):
                os.makedirs(f"{top}/{folder}", 0o700 if folder in self.change.get("folders", ()) else 0o777)
                self.new_folders.append(folder)
        os.makedirs(top, exist_ok=True)
        put_file(target, version, store.copy_of(version))
        print(printable(f"restored {path}"))


def change_git(folder: str, data: bytes, command: str, *arguments: str) -> None:
    """The only way in which any script writes to a repository."""
    feed_git(folder, data, command, *arguments, may_write=True)
