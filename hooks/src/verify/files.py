"""What a check's files hold, as git sees them."""

from __future__ import annotations

import functools
import os
import stat
import sys
import zlib
from collections.abc import Sequence

from common.digest import digest_of
from common.git import ask_git, without_filters
from common.policy_shape import one_or_more
from common.types import Json

GIT_SECONDS = 50
MAX_HASHED_FILES = 2000  # beyond these two, the size and time of an unstaged file stand for its contents
MAX_HASHED_BYTES = 10_000_000


def git(folder: str, *arguments: str, settings: Sequence[str] = ()) -> str:
    output = ask_git(folder, [*settings, *arguments], GIT_SECONDS)
    if output is None:
        raise ValueError(f"git {arguments[0]} failed; the project must be a git repository, with the paths inside it")
    return output


def entries(listing: str) -> list[str]:
    return listing.split("\0")[:-1]


def git_settings(folder: str) -> list[str]:
    """Options under which git runs none of the repository's filters, and heeds the executable bit."""
    settings = without_filters(folder, GIT_SECONDS)
    return settings if sys.platform == "win32" else [*settings, "-c", "core.fileMode=true"]


def choices(glob: str) -> list[str]:
    """Git's globs have no `{a,b}`."""
    start, _, rest = glob.partition("{")
    inner, closed, end = rest.partition("}")
    return [start + one + tail for one in inner.split(",") for tail in choices(end)] if closed else [glob]


def pathspecs(check: Json) -> tuple[str, ...]:
    specs = []
    for given in one_or_more(check.get("paths", [])):
        for glob in choices(given):
            pattern = ":(glob)" + glob.replace("\\", "/").rstrip("/")
            specs += [pattern, f"{pattern}/**"]
    return tuple(specs)


@functools.lru_cache(maxsize=1)  # a check seldom changes the index
def versions_in_index(listing: str) -> tuple[dict[str, str], list[str]]:
    """With the paths that git is told not to check."""
    versions, unchecked = {}, []
    for entry in entries(listing):
        version, _, path = entry.partition("\t")
        versions[path] = version[2:]
        if version[0] in "hsS" and not version.startswith("160000", 2):
            unchecked.append(path)
    return versions, unchecked


def link_version(path: str) -> str:
    return f"120000 {digest_of(os.fsencode(os.readlink(path)))} 0"


def versions_on_disk(folder: str, paths: list[str], settings: list[str]) -> dict[str, str]:
    """Each file's mode and contents, as git's index would list them. A file that is gone has no entry."""
    root, few = folder + os.sep, len(paths) <= MAX_HASHED_FILES
    versions, modes = {}, {}
    for path in paths:
        try:
            status = os.lstat(root + path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        if stat.S_ISLNK(status.st_mode):
            versions[path] = link_version(root + path)
        elif not stat.S_ISREG(status.st_mode):
            continue
        elif few and status.st_size <= MAX_HASHED_BYTES and os.access(root + path, os.R_OK):
            modes[path] = "100755" if status.st_mode & stat.S_IXUSR else "100644"
        else:
            versions[path] = f"{status.st_mode} {status.st_size} {status.st_mtime_ns}"
    return versions | hashed_versions(folder, modes, settings)


def hashed_versions(folder: str, modes: dict[str, str], settings: list[str]) -> dict[str, str]:
    paths, blobs = list(modes), []
    for at in range(0, len(paths), 200):
        blobs += git(folder, "hash-object", "--", *paths[at : at + 200], settings=settings).split()
    return {path: f"{modes[path]} {blob} 0" for path, blob in zip(paths, blobs)}


class Files:
    """The modes and contents of a check's files, ignored ones aside. Staging or committing changes nothing here."""

    def __init__(self, folder: str, specs: Sequence[str]) -> None:
        from concurrent.futures import ThreadPoolExecutor

        settings = git_settings(folder)
        with ThreadPoolExecutor() as pool:  # in a large tree, each of these three takes a good part of a second
            compare = ("diff-files", "-z", "--name-only", "--relative", "--ignore-submodules")
            touched = pool.submit(git, folder, *compare, "--", *specs, settings=settings)
            others = pool.submit(git, folder, "ls-files", "-z", "--others", "--exclude-standard", "--", *specs)
            versions, unchecked = versions_in_index(git(folder, "ls-files", "-z", "-v", "--stage", "--", *specs))
        self.versions = versions.copy()
        changed, self.untracked = entries(touched.result()), entries(others.result())
        changed += (path for path in unchecked if os.path.lexists(os.path.join(folder, path)))
        for path in changed:
            self.versions.pop(path, None)
        self.versions |= versions_on_disk(folder, changed + self.untracked, settings)
        paths = sorted(self.versions)
        listing = "\0".join([*paths, *map(self.versions.__getitem__, paths)])
        self.fingerprint = zlib.crc32(os.fsencode(listing))

    def changed_since(self, earlier: Files) -> set[str]:
        if self.fingerprint == earlier.fingerprint:
            return set()
        return {path for path, _ in self.versions.items() ^ earlier.versions.items()}

    def only_reports_since(self, earlier: Files) -> bool:
        """A report is what a check writes to a file that git does not track."""
        return self.changed_since(earlier) <= {*self.untracked, *earlier.untracked}


class Tree:
    """Checks with the same paths share one look at them, until a check runs."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.seen: dict[tuple[str, ...], Files] = {}

    def files(self, check: Json) -> Files:
        specs = pathspecs(check)
        if specs not in self.seen:
            self.seen[specs] = Files(self.folder, specs)
        return self.seen[specs]
