"""What undo asks of git."""

from __future__ import annotations

import os
from collections.abc import Iterator

from common.checkouts import git_folder
from common.files import start_of
from common.git import ask_git, run_git
from common.types import Json

OLDEST_GIT = "2.18"

GIT_SECONDS = 10


def git(folder: str, *arguments: str) -> str:
    """Git's answer, or nothing if it has none."""
    return ask_git(folder, arguments, GIT_SECONDS) or ""


def listing(folder: str, *arguments: str) -> list[str]:
    """For a question whose failure must not read as an empty list."""
    output = ask_git(folder, arguments, GIT_SECONDS)
    if output is None:
        raise ValueError(f"git fails, is older than {OLDEST_GIT} or is too slow in {folder}")
    return output.replace("\0\n", "\0").split("\0")[:-1]


def feed_git(folder: str, data: bytes, *arguments: str, may_write: bool = False) -> bytes:
    output = run_git(folder, arguments, GIT_SECONDS, data, may_write)
    if output is None:
        raise ValueError(f"git {arguments[0]} failed")
    return output


def top_of(folder: str) -> str:
    """The top of the working tree that holds a folder, or nothing."""
    folder = os.path.realpath(folder)
    while not git_folder(folder):
        folder, name = os.path.split(folder)
        if not name:
            return ""
    return folder


def name_in(path: str) -> str:
    """The letters and digits that are a file's first line."""
    name = start_of(path).partition(b"\n")[0].strip()
    return name.decode() if name.isalnum() else ""


def written_by(folder: str, *revisions: str) -> Iterator[tuple[str, str]]:
    """The path and digest of each file that some commits add or change."""
    options = ("--format=", "--raw", "-z", "-c", "--root", "--no-abbrev", "--no-renames", "--no-show-signature")
    fields = filter(None, git(folder, "log", "--ignore-missing", *options, *revisions, "--").split("\0"))
    for summary, path in zip(fields, fields):
        if (digest := summary.split()[-2]).strip("0"):
            yield path, digest


def origin_of(top: str) -> Json:
    """What another clone of a repository would share with it: the remote's host and path, and one of some commits."""
    url = git(top, "config", "--get", "remote.origin.url").strip().rstrip("/").removesuffix(".git")
    remote = url.rpartition("://")[2].rpartition("@")[2].replace(":", "/")
    commits = git(top, "rev-list", "--no-walk", "--ignore-missing", "HEAD", "--remotes=origin", "--").split()
    return {"remote": remote, "commits": commits[-100:]}


def is_clone_of(origin: Json, top: str) -> bool:
    """Two repositories from one template share a commit. With no remote, only a local clone at that one counts."""
    remote = origin_of(top)["remote"]
    if not origin["remote"]:
        return os.path.isabs(remote) and git(top, "rev-parse", "HEAD").split() == origin["commits"]
    return remote == origin["remote"] and bool(
        git(top, "rev-list", "--no-walk", "--ignore-missing", *origin["commits"])
    )
