"""Paths and versions, as the store writes them."""

from __future__ import annotations

from collections.abc import Container, Iterable

from common.wording import first_few

# A path runs from the top of a working tree, with forward slashes. A repository in that tree is its prefix: "" or
# "sub/". Its tips have paths too, which no file can have: .git/HEAD, .git/branch/NAME and .git/stash/COMMIT.
# .git/HEAD/merge is the tree that git wrote when it stopped at a conflict.
# A version is "MODE DIGEST SIZE" for a file, and "COMMIT DIGEST SIZE TITLE" for a tip. DIGEST names the copy, or starts
# with "-" if there is none. A database's copy ends with its journals, and its version with their lengths: "-wal=4152".

NO_COPY = "- 0"


def digest_in(version: str) -> str:
    return version.split()[1]


def size_in(version: str) -> int:
    return int(version.split()[2])


def commit_in(version: str) -> str:
    return version.split()[0]


def has_copy(version: str) -> bool:
    return not digest_in(version).startswith("-")


def tip_in(path: str) -> tuple[str, str, str]:
    """A tip's repository, kind and name. A file has no kind."""
    repository, found, rest = f"/{path}".partition("/.git/")
    kind, _, name = rest.partition("/")
    return (repository + found[:1])[1:], kind, name


def label(path: str) -> str:
    repository, kind, name = tip_in(path)
    return f"{kind} {name[:8] if kind == 'stash' else name} in {repository}".removesuffix(" in ") if kind else path


def some(paths: Iterable[str]) -> str:
    return first_few(sorted(map(label, paths)))


def folders_of(paths: Iterable[str]) -> set[str]:
    """Every folder between the top and these."""
    parents = {path.rpartition("/")[0] for path in paths} - {""}
    return parents | folders_of(parents) if parents else parents


def is_within(path: str, places: Container[str]) -> bool:
    while path and path not in places:
        path = path.rpartition("/")[0]
    return path in places


def is_hooks_own(path: str) -> bool:
    """The hooks, their settings and their state. To bring back an old one would be a way round the guard."""
    _, found, inside = f"/{path.lower()}/".rpartition("/.claude/")
    name = inside.partition("/")[0]
    is_settings = name.startswith("settings") and name.endswith(".json")
    return bool(found) and (is_settings or name in ("hooks", "runtime"))


def name_for(text: str) -> str:
    """A short file name. Unlike a digest, it needs no import."""
    return f"{int.from_bytes(text.encode(errors='backslashreplace'), 'big') % 0xC96C5795D7870F43:016x}"
