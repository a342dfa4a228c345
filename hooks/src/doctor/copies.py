"""Are the scripts those that were installed?"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from common.manifest import MANIFEST, STAND_IN, digest, digests_in, stand_ins
from common.places import HERE
from common.settings_file import read_settings_file
from doctor.findings import REINSTALL, Finding, Hook
from doctor.places import shown
from doctor.probes import scripts_folder


def check_copies(hooks: list[Hook]) -> Iterator[Finding]:
    wired = {Path(scripts_folder(hook), f"{hook.script}.py") for hook in hooks if hook.script and not hook.plugin_root}
    for folder in dict.fromkeys(folder.resolve() for folder in [Path(HERE), *sorted(path.parent for path in wired)]):
        for path in stand_ins(folder):
            yield Finding("error", shown(path), STAND_IN, "remove it, from git too", fatal=True)
        try:
            digests = digests_in(read_settings_file(folder / MANIFEST))
        except (OSError, ValueError, RecursionError):
            digests = {}
        for name, installed in digests.items():
            if (folder / name).is_file() and digest((folder / name).read_bytes()) != installed:
                problem = "it was edited after it was installed, so it is not what was reviewed"
                yield Finding("error", shown(folder / name), problem, f"{REINSTALL}, which keeps a copy of the edit")
        if unlisted := sorted({path.name for path in wired if path.parent.resolve() == folder} - digests.keys()):
            problem = f"it has no digest of {', '.join(unlisted)}, so an edit would not show"
            yield Finding("advice", shown(folder / MANIFEST), problem, REINSTALL)


def check_bytecode(hooks: list[Hook]) -> Iterator[Finding]:
    """The probes have just run, and would have left some if they could."""
    for folder in {Path(scripts_folder(hook)) for hook in hooks if hook.script == "guard" and hook.may_run}:
        if (folder / "guard.py").exists() and not any(folder.glob("__pycache__/guard.*.pyc")):
            problem = "it has no bytecode and can keep none, so each call compiles the guard"
            yield Finding("advice", shown(folder), problem, f"{REINSTALL}, where the folder can be written")
