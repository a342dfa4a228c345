"""The worktree in which the checks run."""

from __future__ import annotations

import os

from common.checkouts import common_folder
from common.places import project_dir, way_down


def worktree_at(cwd: str | None) -> str:
    """The project's folder in the worktree that the agent is in. Another repository is no worktree of this one."""
    project, top = project_dir(), way_down()[0]
    repository = common_folder(top)
    if not cwd or not repository:
        return project
    folder = os.path.realpath(cwd)
    while common_folder(folder) != repository:
        if os.path.dirname(folder) == folder:
            return project
        folder = os.path.dirname(folder)
    return os.path.normpath(os.path.join(folder, os.path.relpath(project, top)))
