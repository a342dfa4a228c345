"""Carries a plan out."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

from common.manifest import HOOKS
from install.plan import Plan, open_mode


def give_owner(path: Path, model: Path) -> None:
    """What root writes for a user stays the user's."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return
    wanted = model.stat()
    os.chown(path, wanted.st_uid, wanted.st_gid, follow_symlinks=False)


def make_folder(folder: Path) -> None:
    if not folder.exists():
        make_folder(folder.parent)
        folder.mkdir()
        give_owner(folder, folder.parent)


def write(path: Path, data: bytes) -> None:
    """Replace a file whole or not at all, through a symlink and with the mode and owner that it had."""
    target = path.resolve()
    make_folder(target.parent)
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        give_owner(draft, target if target.exists() else target.parent)
        if path.suffix == ".py":
            draft.chmod(0o755)
        elif target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def carry_out(plan: Plan) -> None:
    for path, data in plan.changes.items():
        if data is None:
            path.unlink(missing_ok=True)
        else:
            write(path, data)
    for path in plan.closed:
        path.chmod(open_mode(path))
    for name in plan.installed:  # changed or not, since bytecode can be damaged on its own
        for bytecode in plan.folder.glob(f"__pycache__/{name}.*.pyc"):
            bytecode.unlink(missing_ok=True)
    if plan.scripts:
        compile_scripts(plan)
    elif [path.name for path in plan.folder.glob("__pycache__/*")] == [".gitignore"]:
        shutil.rmtree(plan.folder / "__pycache__", ignore_errors=True)


def compile_scripts(plan: Plan) -> None:
    """Compiling takes several times as long as a call, and in a read-only folder no call can keep the result."""
    cache = plan.folder.absolute() / "__pycache__"
    if cache.is_symlink():
        return
    if not os.path.lexists(cache / ".gitignore"):
        write(cache / ".gitignore", b"*\n")
    argv = [sys.executable, "-IS", "-m", "compileall", "-qq"]
    if plan.is_managed:  # such a folder is often packed and shipped, which changes its times
        argv = [shutil.which(plan.python) or sys.executable, *argv[1:], "--invalidation-mode=checked-hash"]
    subprocess.call([*argv, *(str(cache.with_name(f"{name}.py")) for name in HOOKS if name in plan.scripts)])
    for path in (path for path in (cache, *cache.iterdir()) if not path.is_symlink()):
        give_owner(path, cache)
        if plan.is_managed:
            path.chmod(open_mode(path))
