"""installed.json: the release and the commit that the scripts came from, and the digest of each."""

from __future__ import annotations

import hashlib
from pathlib import Path

from common.git import ask_git
from common.types import Json

MANIFEST = "installed.json"
OPT_INS = ("redact", "context", "verify", "undo")
HOOKS = ("guard", "audit", *OPT_INS)
STAND_IN = "Python may run it in place of the script that was reviewed"


def digest(script: bytes) -> str:
    """Git may have changed the line ends, which is no edit."""
    return hashlib.sha256(script.replace(b"\r\n", b"\n")).hexdigest()


def digests_in(manifest: Json) -> Json:
    return {name: value for name, value in manifest.items() if name.endswith(".py")}


def stand_ins(folder: Path) -> list[Path]:
    """What Python would import in place of a script: a package or an extension of its name, or bytecode from git."""
    names = [name for name in HOOKS if (folder / f"{name}.py").exists()]
    globs = [f"{name}{rest}" for name in names for rest in ("/__init__.*", ".so", ".*.so", ".pyd", ".*.pyd")]
    tracked = ask_git(str(folder), ["ls-files", "-z", "--", *(f"__pycache__/{name}.*" for name in HOOKS)], 10) or ""
    return [*(path for glob in globs for path in folder.glob(glob)), *map(folder.joinpath, tracked.split("\0")[:-1])]
