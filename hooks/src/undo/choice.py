"""Which versions a restore is asked for."""

from __future__ import annotations

import os

from common.checkouts import common_folder, git_folder
from common.types import Json
from undo.changes import take_look
from undo.disk import database_of, parts_of, read_version, size_of
from undo.fates import PASSING_ENDINGS
from undo.look import Look
from undo.repository import git
from undo.versions import digest_in, is_within, size_in, tip_in


def path_in(top: str, given: str) -> str:
    """A path as it was typed, from the top. A link at its end stands for itself."""
    folder, name = os.path.split(os.path.abspath(given))
    path = os.path.relpath(os.path.join(os.path.realpath(folder), name), top).replace(os.sep, "/")
    return "" if path == "." else path


def files_under(change: Json, given: str) -> dict[str, str]:
    place = path_in(change["top"], given)
    return {path: old for path, old in change["versions"].items() if is_within(path, (place, database_of(place)))}


def before_last_change(look: Look, given: str, folders: dict[str, int]) -> dict[str, str]:
    """What the last change to a path replaced, and what calls took from under it that has not come back.

    Where something was taken, an edit in a later call is not what the user asks about, and stays.
    """
    last: dict[str, str] = {}
    taken: dict[str, str] = {}
    seen: set[str] = set()
    for _, change in look.store.changes():
        files = files_under(change, given) if change["top"] == look.top else {}
        gone = {*change["lost"], *(path for path in change.get("deleted", ()) if not path.endswith(PASSING_ENDINGS))}
        taken |= {path: files[path] for path in files.keys() & gone - seen if is_still_gone(look, path, change)}
        if not last:
            last = {path: version for path, version in files.items() if not is_in_place(look.top, path, version)}
            saved = last.keys() & change.get("saved", ())
        seen |= files.keys()
        folders |= {name: mode for name, mode in change.get("folders", {}).items() if files and name not in folders}
    if not last:
        raise ValueError(f"no earlier version of {given} is kept; if it was committed, git has it")
    if taken and taken.keys().isdisjoint(last):
        return taken
    for path in saved:
        check_not_overtaken(look, path, last[path])
    return taken | last


def is_still_gone(look: Look, path: str, change: Json) -> bool:
    present = look.versions.get(path)
    if tip_in(path)[1] or present == change["versions"][path]:
        return False
    return not present or not size_in(present) or present == change.get("overwritten", {}).get(path)


def check_not_overtaken(look: Look, path: str, version: str) -> None:
    """A file that changed after git took it over was last as git has it, and that may be newer than the copy."""
    folder, name = os.path.split(f"{look.top}/{path}")
    if path in look.survey.changed and git(folder, "rev-parse", f"HEAD:./{name}").strip() != digest_in(version):
        raise ValueError(f"git has what {path} was before its last change; undo.py list shows older versions")


def is_in_place(top: str, path: str, version: str) -> bool:
    parts = parts_of(f"{top}/{path}")
    return bool(parts) and size_of(parts) == size_in(version) and read_version(f"{top}/{path}", parts)[0] == version


def chosen_change(look: Look, words: list[str]) -> Json:
    """With no ID, the last loss in this working tree, in one inside it, or in one that is gone.

    With no paths, what the change lost, so that the edits of the same call stay. If it lost nothing, all of it.
    """
    near = (look.top, *look.survey.worktrees)
    changes = (change for _, change in look.store.changes() if change["top"] in near or not git_folder(change["top"]))
    change = look.store.read(f"changes/{words[0]}") if words else next((one for one in changes if one["lost"]), {})
    if not change and not words:
        raise ValueError("no loss is known; undo.py list shows the earlier versions")
    if not change:
        raise ValueError(f"nothing is kept under {words[0]}; for a file of that name, write ./{words[0]}")
    versions = {} if words[1:] else {path: change["versions"][path] for path in change["lost"] or change["versions"]}
    for given in words[1:]:
        if not (found := files_under(change, given)):
            raise ValueError(f"that ID has no version of {given}")
        versions |= found
    return change | {"versions": versions}


def look_at(top: str, look: Look) -> Look:
    """Another working tree of the same repository, or the place where one stood."""
    if common_folder(top) not in ("", common_folder(look.top)):
        raise ValueError(f"that was kept for {top}, which is now another repository")
    is_linked = os.path.isfile(f"{git_folder(look.top)}/commondir")
    if top != look.top and is_linked and git_folder(top) in ("", git_folder(look.top)):  # it was moved or copied here
        raise ValueError(f"that was kept for {top}; to bring it back there, run this in the main checkout")
    return look if top == look.top else take_look(look.store, top)
