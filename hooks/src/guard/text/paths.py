"""Paths as text. Nothing here looks at the disk."""

from __future__ import annotations

from guard.text.values import UNKNOWN, without_marks


def inside(path: str, folder: str) -> bool:
    return path.startswith(folder) and (path[len(folder) : len(folder) + 1] in ("", "/") or folder == "/")


def portable(path: str) -> str:
    """Paths are judged in Git Bash's spelling on every system: `C:\\Users` is `/c/Users`."""
    if path.startswith(("\\\\?\\", "//?/")):  # the form for long paths
        path = "\\\\" + path[8:] if path[4:7].upper() == "UNC" else path[4:]
    if path.startswith("\\\\"):  # a share
        return path[1:].replace("\\", "/")
    if path[1:2] == ":" and path[0].isalpha() and path[2:3] in ("", "/", "\\"):
        return f"/{path[0].lower()}{path[2:]}".replace("\\", "/")
    if inside(path, "/System/Volumes/Data"):  # macOS shows the same files there
        path = path.removeprefix("/System/Volumes/Data") or "/"
    if path.startswith(("/private/tmp", "/private/var", "/private/etc")):
        return path.removeprefix("/private")
    return path


def absolute(word: str, cwd: str) -> str:
    path = portable(without_marks(word, UNKNOWN))
    return path if path.startswith(("/", UNKNOWN)) else f"{cwd.rstrip('/')}/{path}"


def everything_in(path: str) -> str:
    """`folder/*` is as good as the folder."""
    while path.endswith(("/*", "/**", "/.*", "/*.*")):
        path = path.rpartition("/")[0]
    return path or "/"
