"""Whose store it is: one clone's, at one place."""

from __future__ import annotations

import os

from common.checkouts import common_folder
from common.places import user_dir
from undo.repository import name_in
from undo.versions import name_for

STORES = "claude-undo"  # the guard takes all that lies in a folder of this name for a secret
FORMAT = "v2"  # a folder in that one, so that no release misreads another's copies
CLONE_FILE = "claude-undo-id"  # in the git folder: a random name for this clone


def stores_dir() -> str:
    """Outside every project, so that nothing that packs, searches or deletes one takes the copies along."""
    return os.path.join(os.environ.get("CLAUDE_HOOKS_RUNTIME") or os.path.join(user_dir(), "runtime"), STORES, FORMAT)


def all_stores() -> list[str]:
    return [os.path.join(stores_dir(), name) for name in os.listdir(stores_dir())]


def store_folder(top: str) -> str:
    """Named for the place and the clone, since containers put different repositories at one path."""
    common = common_folder(top)
    return os.path.join(stores_dir(), f"{name_for(common)}-{name_in(f'{common}/{CLONE_FILE}')}")
