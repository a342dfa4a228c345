"""The file system. The guard reads files nowhere else, and here it writes none."""

from __future__ import annotations

import fnmatch
import functools
import itertools
import os
import posixpath
import sys
from collections.abc import Iterator

from common.build_output import is_tool_made
from common.files import start_of
from common.places import project_dir, user_dir
from guard.limits import MAX_MATCHES, MAX_WALKED
from guard.text.names import has_any
from guard.text.paths import inside, portable
from guard.text.values import Glob, is_known, is_wild, without_marks
from guard.world.secret_names import looks_secret

PROGRAM_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


@functools.cache
def own_shares() -> list[str]:
    """Those of the project and the home. No other is looked at, since to look is to log in to its host."""
    drives = (os.path.splitdrive(folder)[0] for folder in (project_dir(), user_dir(), os.environ.get("HOME", "")))
    return [portable(drive.replace("/", "\\")).lower() for drive in drives if len(drive) > 2]


def native(path: str) -> str:
    if sys.platform == "win32" and any(inside(path.lower(), share) for share in own_shares()):
        return f"/{path}"
    if sys.platform == "win32" and path[2:3] in ("", "/") and path[1:]:
        return f"{path[1]}:/{path[3:]}"
    return path


def read_bytes(path: str, limit: int) -> bytes:
    return start_of(native(path), limit)


def read_text(path: str) -> str:
    return text_of(read_bytes(path, 1_000_000))


def text_of(data: bytes) -> str:
    """Windows tools save UTF-16, and mark it so."""
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")


class Disk:
    """The file system, with paths in portable spelling."""

    ignores_case = sys.platform in ("darwin", "win32")

    def __init__(self) -> None:
        self.real_folder = functools.cache(self.follow_folder)
        self.listing = functools.cache(lambda folder: list(itertools.chain(*self.contents(folder))))
        self.contents = functools.cache(self.scan_folder)
        self.targets = functools.cache(self.find_targets)

    @staticmethod
    def resolve(path: str) -> str:
        if inside(path, "/proc") or path.startswith(("/dev/std", "/dev/fd")):  # these lead to the guard's own streams
            return posixpath.normpath(path)
        try:
            return portable(os.path.realpath(native(path)))
        except ValueError:  # no file can have this name
            return posixpath.normpath(path)

    def real(self, path: str, *, follow: bool = True) -> str:
        """The path after `..` and symlinks. A link at its end is left alone unless `follow`."""
        folder, _, name = path.rpartition("/")
        folder = self.real_folder(folder)
        path = posixpath.normpath(f"{folder.rstrip('/')}/{self.as_stored(folder, name)}")
        if follow and os.path.islink(native(path)):
            return self.resolve(path)
        return portable(path)

    def as_stored(self, folder: str, name: str) -> str:
        """On a disk that ignores case, `.GIT` is `.git`. On Windows, so is `.git.`."""
        if not self.ignores_case or name in self.listing(folder):
            return name
        plain = name.lower().removesuffix("::$data").rstrip(". ") if sys.platform == "win32" else name.lower()
        return next((stored for stored in self.listing(folder) if stored.lower() == plain), name)

    def follow_folder(self, folder: str) -> str:
        """Step by step, so that paths which share a folder share the work."""
        if not folder:
            return "/"
        if folder.count("/") > 64:  # no real path is this deep
            return posixpath.normpath(folder)
        if native(folder) != folder:  # Windows alone knows its mapped drives, junctions and short names
            return self.resolve(folder)
        return self.real(folder)

    @staticmethod
    def exists(path: str) -> bool:
        return os.path.lexists(native(path))

    @staticmethod
    def is_folder(path: str) -> bool:
        return os.path.isdir(native(path))

    @staticmethod
    def is_file(path: str) -> bool:
        return os.path.isfile(native(path))

    def find_targets(self, path: str) -> list[str]:
        """All that a path or glob names, but for what tools make. What is unknown may be anything."""
        if not isinstance(path, Glob) and is_known(path):
            return [path] if self.exists(path) else []
        return self.matches(without_marks(path, "*"), whole=True)

    def matches(self, pattern: str, *, whole: bool = False) -> list[str]:
        """The files that a glob finds: all that could be work, or else a sample, which follows no `**` down."""
        found = [""] if pattern.startswith("/") else []
        descended = False
        for part in (f"{pattern}/*" if pattern.endswith("/**") else pattern).split("/")[1:]:
            descended |= part == "**"
            if part != "**":
                found = [f"{folder}/{name}" for folder in found for name in self.names(folder, part, descended, whole)]
                found = found if whole else within_limit(found)
            elif whole:
                tops, found = found, [folder for top in found for folder, _ in self.walk(top)]
                if sum(len(self.contents(folder)[0]) + 20 for folder in found) > MAX_WALKED:
                    return tops  # what was not seen may match too
        return found

    def names(self, folder: str, glob: str, hidden_too: bool, only_work: bool) -> list[str]:
        if self.exists(f"{folder}/{glob}") and not has_any(glob, "*?"):  # also a name like `[id]`
            return [glob]
        if not is_wild(glob):
            return []
        found = fnmatch.filter(self.listing(folder or "/"), glob)
        if only_work:
            found = [name for name in found if not is_tool_made(name) and name != ".git"]
        return found if hidden_too or glob.startswith(".") else [name for name in found if name[0] != "."]

    def walk(self, top: str) -> Iterator[tuple[str, list[str]]]:
        """Each folder and its files, the shallow ones first, without git's folder and those that tools make."""
        folders = [top]
        walked = 0
        for folder in folders:
            files, inner = self.contents(folder)
            yield folder, files
            walked += len(files) + 20
            if walked > MAX_WALKED:
                return
            folders += (f"{folder}/{name}" for name in inner if name != ".git" and not is_tool_made(name))

    @staticmethod
    def scan_folder(folder: str) -> tuple[list[str], list[str]]:
        """Its files and links, and its folders."""
        files: list[str] = []
        folders: list[str] = []
        try:
            for entry in os.scandir(native(folder)):
                (folders if entry.is_dir(follow_symlinks=False) else files).append(entry.name)
        except (OSError, ValueError):
            pass  # what can't be listed can't be searched or emptied either
        return files, folders

    def is_real_folder(self, path: str) -> bool:
        return self.is_folder(path) and not os.path.islink(native(path))

    @staticmethod
    def is_compiled(path: str) -> bool:
        return os.access(native(path), os.X_OK) and read_bytes(path, 4).startswith(PROGRAM_STARTS)

    def files_under(self, path: str) -> Iterator[str]:
        if self.is_file(path):
            yield path
        for folder, files in self.walk(path):
            yield from (f"{folder}/{name}" for name in files)


def within_limit(paths: list[str]) -> list[str]:
    """Of very many files, the first ones and those with telling names stand for the rest."""
    rest = paths[MAX_MATCHES:]
    lower_names = (path.rpartition("/")[2].lower() for path in rest)
    telling = [path for path, name in zip(rest, lower_names) if name.startswith(".") or looks_secret(name)]
    return paths[:MAX_MATCHES] + telling[:MAX_MATCHES]
