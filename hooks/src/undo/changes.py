"""Takes a look, and records how it differs from the last one."""

from __future__ import annotations

import stat

from common.types import Json
from undo.disk import status_of
from undo.fates import Fates
from undo.look import Look
from undo.store import Store
from undo.survey import MAX_FOLDER_ENTRIES
from undo.tidy import is_due, tidy
from undo.versions import commit_in, digest_in, folders_of, has_copy, name_for, size_in, tip_in


def take_look(store: Store, top: str, ended: Json | None = None) -> Look:
    look = Look(store, top, ended)
    look.survey.search()
    look.keep_files(look.changed_files())
    for path in sorted(look.survey.skipped - look.versions.keys())[:MAX_FOLDER_ENTRIES]:
        if status := status_of(f"{look.top}/{path}"):
            look.pass_over(path, status, "among too many files, or can't be searched")
    look.keep_tips()
    note_makers(look, record_changes(look))
    look.save()
    if is_due(look.store.folder) or look.store.ledger["bytes"] > look.store.room():
        tidy(look.store)
    return look


def record_changes(look: Look) -> Json:
    past = {
        path: old
        for path, old in look.earlier.items()
        if look.versions.get(path) != old and is_worth_recording(look, path)
    }
    if not past:
        return {}
    change = Fates(look).of(list(past))
    for path in change["lost"]:
        if tip_in(path)[1] == "branch":  # before a later gc can take its commits
            past[path] = f"{look.pack(path, commit_in(past[path]), '--all')} "
    modes = look.state.get("folders", {})
    folders = {folder: modes[folder] for folder in folders_of(past) & modes.keys()}
    number = look.store.record(change | {"top": look.top, "versions": past, "folders": folders})
    if change["lost"]:
        look.untold = [*look.untold, str(number)][-100:]
    return change


def is_worth_recording(look: Look, path: str) -> bool:
    """Git's reflog has the earlier places of a tip that only moved, and another worktree may have seen it go."""
    repository, kind, _ = tip_in(path)
    if not kind and has_copy(look.earlier[path]):
        return True
    if not kind:
        return has_changed_uncopied(look, path)
    if kind == "HEAD" or path in look.versions or repository not in look.survey.indexes:
        return False
    last = look.store.read(f"changes/{look.store.ledger['id']}")
    return last.get("top") == look.top or path not in last.get("versions", ())


def has_changed_uncopied(look: Look, path: str) -> bool:
    """A folder has, if it holds fewer entries."""
    if not (status := status_of(f"{look.top}/{path}")):
        return True
    now = look.without_copy(path, status)
    return size_in(now) < size_in(look.earlier[path]) if stat.S_ISDIR(status.st_mode) else now != look.earlier[path]


def note_makers(look: Look, change: Json) -> None:
    """New contents that a call brings are the agent's, until someone else changes them.

    The user's work has a copy from before, and so stays theirs through a move, a stash or a reset.
    """
    changed = {path for path, version in look.versions.items() if version != look.earlier.get(path)}
    agents = {path: digest_in(look.earlier[path]) for path in look.made.keys() & look.earlier if look.is_agents(path)}
    look.made = {path: look.made[path] for path in look.made.keys() & look.versions if path not in changed}
    if not look.ended or not look.state:
        return
    for path in changed & look.stamps.keys():
        copy = status_of(look.store.copy_path(look.versions[path]))
        is_new = not copy or copy.st_mtime >= look.last_looked or digest_in(look.versions[path]) in agents.values()
        if path in agents or (is_new and (path not in look.earlier or path in change.get("overwritten", ()))):
            look.made[path] = name_for(str(look.ended.get("session_id")))
