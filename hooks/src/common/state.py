"""Writes the hooks' own files."""

from __future__ import annotations

import os


def private_folder(folder: str) -> str:
    """Make a folder that only its owner reads and that git ignores."""
    ignore = os.path.join(folder, ".gitignore")
    if not os.path.exists(ignore):
        os.makedirs(folder, 0o700, exist_ok=True)
        replace_file(ignore, b"*\n")
    return folder


def replace_file(path: str, data: bytes) -> None:
    """Write a whole file or none of it."""
    draft = f"{path}.{os.getpid()}.tmp"
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    os.replace(draft, path)


def discard(path: str) -> None:
    try:
        os.remove(path)
    except OSError:  # gone already, or left for another day
        return
