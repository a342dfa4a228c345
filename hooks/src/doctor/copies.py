"""Are the scripts those that were installed?"""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from pathlib import Path

from common.manifest import MANIFEST, digest, digests_in
from common.places import HERE
from common.settings_file import read_settings_file
from doctor.findings import REINSTALL, Finding, Hook
from doctor.machine import git_paths
from doctor.places import shown
from doctor.probes import scripts_folder


def check_copies(hooks: list[Hook]) -> Iterator[Finding]:
    folders = [HERE, *(scripts_folder(hook) for hook in hooks if hook.script)]
    for folder in dict.fromkeys(Path(folder).resolve() for folder in folders):
        try:
            manifest = read_settings_file(folder / MANIFEST)
        except (OSError, ValueError, RecursionError):
            yield Finding("error", shown(folder / MANIFEST), "it can't be read, so an edit would not show", REINSTALL)
            continue
        for name, installed in digests_in(manifest).items():
            if (folder / name).is_file() and digest((folder / name).read_bytes()) != installed:
                problem = "it was edited after it was installed, so it is not what was reviewed"
                yield Finding("error", shown(folder / name), problem, f"{REINSTALL}, which keeps a copy of the edit")
    for path in git_paths("ls-files", ".claude/hooks/__pycache__/*.pyc"):
        problem = "git tracks it, and Python may run it in place of the script that was reviewed"
        yield Finding("error", path, problem, f"git rm --cached {shlex.quote(path)}")


def check_bytecode(hooks: list[Hook]) -> Iterator[Finding]:
    """The probes have just run, and would have left some if they could."""
    for folder in {Path(scripts_folder(hook)) for hook in hooks if hook.script == "guard" and hook.may_run}:
        if (folder / "guard.py").exists() and not any(folder.glob("__pycache__/guard.*.pyc")):
            problem = "it has no bytecode and can keep none, so each call compiles the guard"
            yield Finding("advice", shown(folder), problem, f"{REINSTALL}, where the folder can be written")
