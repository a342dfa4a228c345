"""What must change in one place."""

from __future__ import annotations

import argparse
import functools
import json
import os
import re
import stat
import sys
from pathlib import Path

from common.git import ask_git, run_git
from common.manifest import MANIFEST, OPT_INS, STAND_IN, digest, digests_in, stand_ins
from common.our_lines import our_line, text_of_word
from common.places import user_dir
from common.settings_file import read_settings_file
from common.types import Json
from common.version import VERSION
from common.wording import printable
from install.place import SOURCE, InstallError, Place
from install.wiring import (
    ALWAYS,
    INTERPRETER,
    PYTHONS,
    hooks_in,
    is_bash_original,
    options_of,
    rewired,
    script_of,
    wanted_groups,
)


def read_json(path: Path) -> Json:
    try:
        return read_settings_file(path)
    except (ValueError, RecursionError) as error:
        raise InstallError(f"{path}: {'not UTF-8' if isinstance(error, UnicodeError) else error}") from None


def in_style_of(path: Path, value: Json) -> bytes:
    """JSON with the indentation and line ends that the file has now."""
    old = path.read_bytes() if path.exists() else b""
    indent = re.search(rb'\n([ \t]+)"', old)
    text = json.dumps(value, indent=indent[1].decode() if indent else 2, ensure_ascii=False) + "\n"
    return text.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode(errors="backslashreplace")


def digest_at(path: Path) -> str:
    return digest(path.read_bytes())


@functools.cache
def origin() -> Json:
    """The commit is that of the clone which this installer lies in. A copy inside another project has none."""
    commit = (ask_git(str(SOURCE), ["rev-parse", "--verify", "HEAD"], 10) or "").strip()
    names = [f"{name}.py" for name in ALWAYS + OPT_INS if (SOURCE / f"{name}.py").exists()]
    held = {name: run_git(str(SOURCE), ["cat-file", "blob", f"HEAD:hooks/{name}"], 10) for name in names if commit}
    if not any(held.values()):
        return {"version": VERSION, "commit": None}
    changed = [name for name in names if digest(held[name] or b"") != digest_at(SOURCE / name)]
    return {"version": VERSION, "commit": commit} | ({"uncommitted": changed} if changed else {})


def version_in(script: Path) -> tuple[int, ...]:
    """Empty for a script that is too damaged to say."""
    found = re.search(rb"""(?m)^VERSION = ["'](\d+(?:\.\d+)*)""", script.read_bytes())
    if not found:
        return ()
    return tuple(map(int, found[1].split(b".")))


def first_python(place: Place, hooks: list[Json]) -> str:
    """The one that is wired now, or else the default: a name in a repository, and centrally a path with no shim."""
    lines = list(filter(None, (our_line(hook["command"]) for hook in hooks if script_of(hook))))
    if place.is_central:  # a repository's line that was copied here chose nothing for this machine
        lines = [line for line in lines if text_of_word(line["folder"]) == place.hooks.absolute().as_posix()]
    wired = [text_of_word(line["python"]) for line in lines]
    names = [word for word in wired if re.fullmatch(INTERPRETER, word)]
    if place.is_central:
        return [*names, *filter(is_program, wired), Path(sys.executable).resolve().as_posix()][0]
    return [*names, PYTHONS[0]][0]


def is_program(path: str) -> bool:
    return os.path.isabs(path) and os.access(path, os.X_OK)


class Plan:
    """What must change in one place: each file's new bytes, or None to delete it, in a safe order."""

    def __init__(self, place: Place, given: argparse.Namespace) -> None:
        self.place, self.root, self.folder = place, place.root, place.hooks
        self.changes: dict[Path, bytes | None] = {}
        self.notes: list[str] = []
        settings, self.manifest = read_json(place.settings), read_json(self.folder / MANIFEST)
        self.present = self.scripts_in(settings)
        scripts = set() if given.uninstall else {*ALWAYS, *self.present, *given.opt_ins} - set(given.without)
        python = given.python or first_python(place, hooks_in(settings))
        groups = wanted_groups(scripts, python, place.hooks_in_line, batch="verify" in scripts and self.uses_batch())
        new = rewired(settings, groups, replace_bash=given.replace_bash)
        self.scripts, self.installed, self.is_managed = scripts, scripts | self.present, given.managed
        if scripts:
            self.check_versions(allow_downgrade=given.downgrade or given.check)

        for name in sorted(scripts):  # first, so that no entry ever names a script that is not there
            self.add_script(f"{name}.py")
        if new != settings:
            self.changes[place.settings] = in_style_of(place.settings, new)
        self.remove_scripts(set(ALWAYS + OPT_INS) - scripts, new)
        self.update_manifest(scripts, only_checks=given.check)
        self.note_entries(hooks_in(settings), hooks_in(new), scripts)
        if "undo" in self.present - scripts:
            self.note_copies()
        self.python = python
        self.stand_ins = stand_ins(self.folder) if scripts and self.folder.exists() else []
        self.notes += (printable(f"remove {path}: {STAND_IN}") for path in self.stand_ins)
        self.closed = self.closed_to_others() if given.managed and scripts else []

    def closed_to_others(self) -> list[Path]:
        """What another user can't read blocks each of their calls."""
        paths = [self.root, self.place.settings, self.folder, *self.folder.rglob("*")]
        paths = [path for path in paths if "__pycache__" not in path.parts and not path.is_symlink()]
        return [path for path in paths if path.exists() and open_mode(path) != stat.S_IMODE(path.stat().st_mode)]

    def note_copies(self) -> None:
        """They hold secrets, and only undo.py expires them."""
        places = [Path(user_dir(), "runtime", "claude-undo"), self.root / ".git" / "claude-undo"]
        for place in filter(Path.is_dir, places):
            self.notes.append(printable(f"undo's copies stay in {place}; to erase them all, delete that folder"))

    def scripts_in(self, settings: Json) -> set[str]:
        """Those that are wired or in the manifest."""
        try:
            wired = set(map(script_of, hooks_in(settings)))
        except (AttributeError, KeyError, TypeError):
            problem = '"hooks" must map events to lists of {"hooks": [...]}'
            raise InstallError(f"{self.place.settings}: {problem}") from None
        return {name for name in ALWAYS + OPT_INS if name in wired or f"{name}.py" in self.manifest}

    def remove_scripts(self, scripts: set[str], settings: Json) -> None:
        remaining = json.dumps(settings.get("hooks"))
        local = self.place.settings.with_name("settings.local.json")
        if local.exists():
            remaining += local.read_text("utf-8", "replace")
        for name in sorted(scripts):
            self.remove_script(f"{name}.py", remaining)

    def update_manifest(self, scripts: set[str], *, only_checks: bool) -> None:
        """Another commit with the same scripts is no drift. An origin that can't be checked gives way to a better."""
        digests = {f"{name}.py": digest_at(SOURCE / f"{name}.py") for name in sorted(scripts)}
        is_checkable = self.manifest.get("commit") and "uncommitted" not in self.manifest
        if digests == digests_in(self.manifest) and (is_checkable or only_checks or not digests):
            return
        if (manifest := origin() | digests) != self.manifest:
            self.changes[self.folder / MANIFEST] = in_style_of(self.folder / MANIFEST, manifest) if digests else None

    def check_versions(self, *, allow_downgrade: bool) -> None:
        paths = [self.folder / f"{name}.py" for name in self.installed]
        newest = max((version_in(path) for path in paths if path.exists() and self.is_ours(path)), default=())
        if newest <= version_in(Path(__file__)):
            return
        problem = f"version {'.'.join(map(str, newest))} is newer than this installer's {VERSION}"
        if not allow_downgrade:
            raise InstallError(f"{self.root}: {problem}; update this copy, or run install.py with --downgrade")
        self.notes.append(f"this is a downgrade: {problem}")

    def note_entries(self, before: list[Json], after: list[Json], scripts: set[str]) -> None:
        wanted = [(script_of(hook), options_of(hook)) for hook in after]
        for hook in before:
            script, options = script_of(hook), options_of(hook)
            if script in scripts and (script, options) not in wanted:
                self.notes.append(f"an entry of {script}.py is reset; it had {json.dumps(options)}")
        if scripts and any(map(is_bash_original, after)):
            self.notes.append("the bash hooks still run; move their patterns to policy.json, then use --replace-bash")

    def uses_batch(self) -> bool:
        path = self.folder / "policy.json"
        try:
            checks = json.loads(path.read_bytes()).get("verify", ()) if path.exists() else ()
            return any(check.get("when") == "batch" for check in checks)
        except (ValueError, TypeError, AttributeError):
            raise InstallError(f"{path}: its checks can't be read; guard.py check says why") from None

    def is_ours(self, path: Path) -> bool:
        """Installed, wired, or copied by hand: then it opens with the same words as ours."""
        opening = next(line for line in (SOURCE / path.name).read_bytes().splitlines() if line.startswith(b'"""'))
        return path.stem in self.present or opening in path.read_bytes()

    def add_script(self, name: str) -> None:
        path = self.folder / name
        if path.exists() and not self.is_ours(path):
            raise InstallError(f"{path}: another script has this name; rename it first")
        if not path.exists() or digest_at(path) != digest_at(SOURCE / name):
            self.keep_local_edit(path)
            self.changes[path] = (SOURCE / name).read_bytes()

    def remove_script(self, name: str, remaining: str) -> None:
        path = self.folder / name
        if not path.exists() or not self.is_ours(path):
            return
        if re.search(rf"\.claude/hooks/{name}|echo {name} |(?:from|import) {path.stem}\b", remaining):
            self.notes.append(f"{name} stays, because an entry that is not the installer's still runs it")
        else:
            self.keep_local_edit(path)
            self.changes[path] = None

    def keep_local_edit(self, path: Path) -> None:
        if path.exists() and digest_at(path) not in (self.manifest.get(path.name), digest_at(SOURCE / path.name)):
            copy = path.with_name(f"{path.name}.local-{digest_at(path)[:8]}")
            self.changes[copy] = path.read_bytes()
            self.notes.append(f"{path.name} has a local edit, which goes to {copy.name}")


def open_mode(path: Path) -> int:
    """Its mode, with what everyone needs to read it."""
    return stat.S_IMODE(path.stat().st_mode) | (0o555 if path.is_dir() else 0o444)
