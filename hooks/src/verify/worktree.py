"""The worktree in which the checks run."""

from __future__ import annotations

import os

from common.places import project_dir, way_down


def repository_of(folder: str) -> str:
    """The git folder that all of a repository's worktrees share, or nothing if this is the top of none."""
    own = os.path.join(folder, ".git")
    try:
        if os.path.isfile(own):
            with open(own, "rb") as pointer:
                own = os.path.join(folder, os.fsdecode(pointer.read()).removeprefix("gitdir:").strip())
        with open(os.path.join(own, "commondir"), "rb") as pointer:
            return os.path.realpath(os.path.join(own, os.fsdecode(pointer.read()).strip()))
    except (OSError, ValueError):
        return os.path.realpath(own) if os.path.isdir(own) else ""


def worktree_at(cwd: str | None) -> str:
    """The project's folder in the worktree that the agent is in. Another repository is no worktree of this one."""
    project, top = project_dir(), way_down()[0]
    repository = repository_of(top)
    if not cwd or not repository:
        return project
    folder = os.path.realpath(cwd)
    while repository_of(folder) != repository:
        if os.path.dirname(folder) == folder:
            return project
        folder = os.path.dirname(folder)
    return os.path.normpath(os.path.join(folder, os.path.relpath(project, top)))
