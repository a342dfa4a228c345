"""Where one install lies."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
from pathlib import Path
from typing import NamedTuple

from common.manifest import MANIFEST
from common.places import user_dir
from install.wiring import IN_REPOSITORY, shell_word

SOURCE = Path(__file__).resolve().parent


class InstallError(Exception):
    """A repository can't be handled."""


class Place(NamedTuple):
    """Where one install lies. A central one serves every project, and is this machine's alone."""

    root: Path
    settings: Path
    is_central: bool

    @property
    def hooks(self) -> Path:
        return self.settings.with_name("hooks")

    @property
    def hooks_in_line(self) -> str:
        return shell_word(self.hooks.absolute().as_posix()) if self.is_central else IN_REPOSITORY


def user_dir_for(root: Path) -> Path | None:
    """The client's own folder, if `root` names it or the home that it belongs to."""
    own = Path(user_dir())
    if any(same_place(*pair) for pair in ((root, Path.home()), (root, own), (root / ".claude", own))):
        require_absolute("CLAUDE_CONFIG_DIR")
        return own
    if sys.platform != "win32":
        with contextlib.suppress(KeyError, OSError):  # an owner with no name, or no such folder
            if same_place(root, Path(os.path.expanduser(f"~{root.owner()}"))):
                return root.resolve() / ".claude"
    return None


def require_absolute(variable: str) -> None:
    """A relative path, or a ~ that the shell left alone, names another folder wherever the client starts."""
    value = os.environ.get(variable)
    if value and not os.path.isabs(value):
        raise InstallError(f"{variable} is {value}, which depends on the current folder; give its full path")


def place_for(root: Path, given: argparse.Namespace) -> Place:
    if given.managed:
        return Place(root, root.resolve() / "managed-settings.json", is_central=True)
    if folder := user_dir_for(root):
        return Place(root, folder / "settings.json", is_central=True)
    if not root.is_dir():
        raise InstallError(f"{root}: not a folder")
    place = Place(root, root / ".claude" / "settings.json", is_central=False)
    if holds_install(root) and not holds_install(place.settings.parent):
        advice = "name the repository's root, set CLAUDE_CONFIG_DIR to it, or use --managed"
        raise InstallError(f"{root}: this is a folder of settings; {advice}")
    if given.uninstall:
        return place
    if same_place(place.settings, Path(user_dir(), "settings.json")):
        raise InstallError(f"{root}: its settings are a link to the user's own; to cover every project, name ~")
    if is_settings_folder(root.resolve()):
        raise InstallError(f"{root}: the client would load nothing from there; name the repository's root")
    return place


def holds_install(folder: Path) -> bool:
    return (folder / "hooks" / MANIFEST).exists() and not (folder / ".git").exists()


def is_settings_folder(folder: Path) -> bool:
    """Where the hooks go, named in place of the project that holds it."""
    return (folder.match(".claude") or folder.match(".claude/hooks")) and not (folder / ".git").exists()


def same_place(one: Path, other: Path) -> bool:
    """Neither has to exist yet."""
    one, other = one.resolve(), other.resolve()
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.name == other.name and one != one.parent and same_place(one.parent, other.parent)
