"""The project, the home and the environment, as one tool call finds them."""

from __future__ import annotations

import functools
import itertools
import os
import posixpath
import re
import sys

from common.build_output import COMPILED_ENDINGS, is_tool_made
from common.checkouts import worktrees_of
from common.git import ask_git, without_filters
from common.places import project_dir
from guard.limits import GIT_SECONDS
from guard.text.globs import expand_braces
from guard.text.paths import absolute, inside, portable
from guard.text.values import UNKNOWN, is_known, is_wild
from guard.world.disk import Disk, native, read_text
from guard.world.system import CACHES_IN_HOME, HOMES, START_UP_FILES, TEMP_DIRS, VITAL_DIRS


class World(Disk):
    """The project, the user's home and git, as one tool call finds them."""

    def __init__(self, project: str, environment: dict[str, str]) -> None:
        super().__init__()
        self.environment = environment
        self.git = functools.cache(self.ask)
        self.without_filters = functools.cache(lambda top: without_filters(native(top), GIT_SECONDS))
        self.zone = functools.cache(self.find_zone)
        self.checkout = functools.cache(self.find_checkout)
        self.places_of = functools.cache(self.find_places)
        self.project = self.real(self.resolve(portable(project)))
        self.home = self.resolve(portable(environment.get("HOME") or os.path.expanduser("~")))
        self.temp = self.resolve(portable(environment.get("TMPDIR") or environment.get("TEMP") or "/tmp"))
        self.ignores_case |= self.exists(f"{self.project}/.GIT")  # such a disk may be mounted in WSL or a container

    @classmethod
    def here(cls) -> World:
        return cls(project_dir(), dict(os.environ))

    def folder_named(self, cwd: object) -> str:
        return self.real(absolute(cwd, self.project)) if cwd and isinstance(cwd, str) else self.project

    def takes_backslashes(self, path: str) -> bool:
        """Windows does, under Git Bash too. Elsewhere only such a start shows that a path is meant for it."""
        return sys.platform == "win32" or path.startswith((".\\", "..\\", f"{self.home}\\"))

    def from_home(self, path: str) -> str:
        return self.home + path[1:] if path[:2] in ("~", "~/") else path

    def current_context(self, kubeconfigs: list[str]) -> str:
        for path in kubeconfigs or [f"{self.home}/.kube/config"]:
            text = read_text(path)
            if text and (found := re.search(r"""(?m)^[ "]*current-context"?: *["']?([^\s"']+)""", text)):
                return found[1]
        return ""

    # ---- Places

    def find_checkout(self, folder: str) -> str:
        """The top of the git working tree that holds a path, or nothing."""
        folder = posixpath.normpath(folder)
        while "/" in folder and not self.exists(f"{folder}/.git"):
            folder = folder.rpartition("/")[0]
        return folder if "/" in folder else ""

    @functools.cached_property
    def roots(self) -> list[str]:
        """The project, and the same folder in each other worktree of its repository."""
        top = self.checkout(self.project)
        trees = worktrees_of(native(top)) if top else []
        return list({self.project, *(portable(tree) + self.project[len(top) :] for tree in trees)})

    def find_zone(self, path: str) -> tuple[str, str]:
        """The innermost of `project`, `temp`, `home` and `other` that holds a path, and where that begins."""
        if not path.startswith("/"):
            return "unknown", ""
        zones = [("project", root) for root in self.roots] + [("home", self.home)]
        zones += [("temp", folder) for folder in (self.temp, *TEMP_DIRS) if folder not in (path, "/")]
        held = (zone for zone in zones if inside(path, zone[1]))
        return max(held, key=lambda zone: len(zone[1]), default=("other", "/"))

    def short(self, path: str) -> str:
        """As a person would write it."""
        if inside(path, self.project):
            return path[len(self.project) + 1 :] or "the project"
        return "~" + path[len(self.home) :] if inside(path, self.home) else path

    def is_scratch(self, path: str) -> bool:
        """In a temp folder, a cache, or a folder that only tools write."""
        zone, root = self.zone(path)
        in_home = self.in_a_home(path).replace(" ", "") if zone in ("home", "other") else ""
        if in_home and any(inside(in_home, cache) for cache in CACHES_IN_HOME):
            return True
        if path.endswith(COMPILED_ENDINGS) and not self.is_folder(path):
            return True
        parts = path[len(root) :].split("/")
        return zone == "temp" or any(map(is_tool_made, parts if zone == "project" else parts[2:]))

    @functools.cached_property
    def client_folder(self) -> str:
        return self.real(portable(self.environment.get("CLAUDE_CONFIG_DIR") or f"{self.home}/.claude"))

    def is_vital(self, path: str) -> bool:
        """A system folder, a drive or a home."""
        lower = path.lower().replace(" ", "")
        if lower.startswith(("/mnt/", "/cygdrive/")):
            lower = re.sub(r"^/\w+(?=/[a-z](?:/|$))", "", lower)
        is_drive = len(lower) == 2 and lower[0] == "/" and lower[1].isalpha()
        is_home = lower.rpartition("/")[0] in HOMES and is_known(lower)
        return lower in VITAL_DIRS or is_drive or is_home or inside(self.home, path)

    def holds_project(self, path: str) -> bool:
        return any(inside(root, path) or path == f"{root}/.git" for root in self.roots)

    def in_a_home(self, path: str) -> str:
        """The rest of a path, in lower case, after the user's home, or anyone's, or a folder that can't be known."""
        lower = path.lower()
        if inside(lower, self.home.lower()):
            return lower[len(self.home) :].lstrip("/")
        if lower.startswith(("/home/", "/users/", "/c/users/")):
            return "/".join(lower.removeprefix("/c").split("/")[3:])
        if lower.startswith(("/root/", UNKNOWN)):
            return lower[1:].partition("/")[2]
        return ""

    def is_start_up_file(self, path: str) -> bool:
        in_home = self.in_a_home(path)
        return any(inside(in_home, name) for name in START_UP_FILES)

    def find_places(self, glob: str) -> list[tuple[str, str]]:
        """A policy's glob as fixed starts and wild rests: in each worktree, before and after symlinks."""
        places = []
        for one in expand_braces(portable(glob).replace("\\", "/")):
            parts = one.removeprefix("~").strip("/").split("/")
            fixed = list(itertools.takewhile(lambda part: not is_wild(part), parts))
            wild = "/".join(parts[len(fixed) :]) or "**"
            for base in {"~": [self.home], "/": [""]}.get(one[:1], self.roots):
                start = posixpath.normpath(f"{base}/{'/'.join(fixed)}")
                places += [(start, wild), (self.real(start), wild)]
        return list(dict.fromkeys(places))

    def is_ignored(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return self.git(folder, "check-ignore", "--", name) is not None

    # ---- Git

    def ask(self, folder: str, *arguments: str) -> str | None:
        return ask_git(native(folder), arguments, GIT_SECONDS)
