#!/usr/bin/env python3
"""Install the hooks in repositories, upgrade them, check them for drift, or remove them.

Every change is planned before any is made, so a repository that can't be handled stops the run with nothing written.
Only this product's own scripts and settings entries are touched; a policy and the logs never are.
"""

from __future__ import annotations  # needs Python 3.9 or later

import argparse
import contextlib
import hashlib
import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("install.py needs Python 3.9 or later", file=sys.stderr)
    sys.exit(2)

Json = dict[str, Any]

VERSION = "1.1.0"
SOURCE = Path(__file__).resolve().parent
ALWAYS = ("guard", "audit", "doctor")
OPT_INS = ("redact", "context", "verify", "undo")
BASH_ORIGINAL = r"""(?:bash )?[^\s;&|]*/(?:guard-bash|audit-tool-use)\.sh["']?(?: \|\| exit 2)?"""
INTERPRETER = r"\w[\w.+-]*(?: -3[\d.]*)?"
MANIFEST = "installed.json"  # a digest of each script as it was installed, which tells a local edit from an old release

SHOWN_TOOLS = "Read|Grep|Bash|PowerShell|mcp__.*"
ONLY_READING = "Read|Grep|Glob|LSP|WebFetch|WebSearch|ToolSearch|AskUserQuestion|TodoWrite"
MAY_WRITE = f"^(?!({ONLY_READING})$)"
# script, event, matcher, timeout in seconds, whether a failure must block
WIRING = (
    ("guard", "PreToolUse", "*", 20, True),
    ("audit", "PostToolUse", "*", 10, False),
    ("audit", "PostToolUseFailure", "*", 10, False),
    ("redact", "PreToolUse", f"^({SHOWN_TOOLS}|Monitor|Write|Edit|NotebookEdit|WebFetch|WebSearch)$", 20, True),
    ("redact", "PostToolUse", f"^({SHOWN_TOOLS})$", 20, True),
    ("redact", "PostToolUseFailure", f"^({SHOWN_TOOLS})$", 20, False),
    ("context", "SessionStart", "", 10, False),
    ("context", "SubagentStart", "", 10, False),
    ("context", "UserPromptSubmit", "", 10, False),
    ("verify", "SessionStart", "", 60, False),
    ("verify", "PostToolBatch", "", 3600, False),
    ("verify", "Stop", "", 3600, False),
    ("undo", "PreToolUse", MAY_WRITE, 30, False),
    ("undo", "PostToolUse", MAY_WRITE, 30, False),
    ("undo", "PostToolUseFailure", MAY_WRITE, 30, False),
)
OUR_COMMAND = (  # as this release or an earlier one wires it; the groups are the interpreter and the script
    r"""(?:cd (?:/|"\$CLAUDE_PROJECT_DIR") && )?(\S+(?: -3[\d.]*)?) -IS -c """
    r"'[^']*(?:from|import) (\w+)(?: import main\b[^']*|; sys\.exit\(\2\.main\(\)\))' \S+(?: \|\| exit [12])?$"
)
# Importing uses cached bytecode, and fails on an emptied script. With no cache_tag, Python reads the source instead.
LAUNCHER = """import sys
if sys.version_info < (3, 9): sys.exit("{script}.py needs Python 3.9 or later; a person must put one first on PATH")
sys.path.append(sys.argv.pop())
try: from {script} import main
except Exception:
    sys.implementation.cache_tag = None
    try: from {script} import main
    except Exception: sys.exit("{script}.py is missing or damaged; a person must install it again")
sys.exit(main())"""
EARLIER_LAUNCHER = "import sys; sys.path.append(sys.argv.pop()); import {script}; sys.exit({script}.main())"


class InstallError(Exception):
    """A repository can't be handled."""


def printable(text: str) -> str:
    """Text from elsewhere stays text on a terminal, in whatever encoding that has."""
    escaped = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return escaped.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


def no_repeats(pairs: list[tuple[str, Any]]) -> Json:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key stands twice in one object, and only the last counts")
    return dict(pairs)


def read_settings_file(path: Path) -> Json:
    """As the client reads it: JSON in UTF-8."""
    text = path.read_text("utf-8-sig").strip() if path.exists() else ""
    value = json.loads(text or "{}", object_pairs_hook=no_repeats, parse_constant=int)
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


# ======================================================================================================================
# Settings
# ======================================================================================================================


def launch(python: str, script: str) -> str:
    """A version manager picks the interpreter by folder, so leave the agent's. -I keeps a project's json.py out."""
    folder = "/"
    if script == "verify":  # a shim passes its choice on to the checks, which need the project's own
        folder = '"$CLAUDE_PROJECT_DIR"'
    return f"cd {folder} && {python} -IS -c '{LAUNCHER.format(script=script)}'"


def upgraded(hook: Json, python: str, script: str) -> Json:
    """The entry with an earlier release's launcher replaced by this one's."""
    earlier = f"{python} -IS -c '{EARLIER_LAUNCHER.format(script=script)}'"
    return hook | {"command": hook["command"].replace(earlier, launch(python, script))}


def entry(python: str, script: str, timeout: int, *, blocks: bool) -> Json:
    hook = {"type": "command", "command": f'{launch(python, script)} "$CLAUDE_PROJECT_DIR/.claude/hooks"'}
    if blocks:  # older clients ignore onFailure, and only onFailure covers a timeout
        hook |= {"command": hook["command"] + " || exit 2", "onFailure": "block"}
    elif script == "undo":  # a shell, a shim or Python may fail with exit 2, which before a call would block it
        hook["command"] += " || exit 1"
    return hook | {"timeout": timeout}


def wanted_groups(scripts: set[str], python: str, *, batch: bool) -> list[tuple[str, Json]]:
    """An older client drops every hook in a file that names PostToolBatch, so that is wired only where it is used."""
    return [
        (event, ({"matcher": matcher} if matcher else {}) | {"hooks": [entry(python, script, timeout, blocks=blocks)]})
        for script, event, matcher, timeout, blocks in WIRING
        if script in scripts and (batch or event != "PostToolBatch")
    ]


def ours(hook: Json) -> re.Match[str] | None:
    match = re.match(OUR_COMMAND, str(hook.get("command")))
    return match if match and match[2] in ALWAYS + OPT_INS else None


def is_bash_original(hook: Json) -> bool:
    """One of those scripts, and nothing else on its command line."""
    return re.fullmatch(BASH_ORIGINAL, str(hook.get("command"))) is not None


def hooks_in(settings: Json) -> list[Json]:
    return [hook for groups in settings.get("hooks", {}).values() for group in groups for hook in group["hooks"]]


def rewired(settings: Json, wanted: list[tuple[str, Json]], *, replace_bash: bool) -> Json:
    """The settings with these groups as our only entries. One that is already right keeps its place."""
    events, missing = {}, list(wanted)
    for event, groups in settings.get("hooks", {}).items():
        kept = []
        for group in groups:
            theirs = [
                hook for hook in group["hooks"] if not ours(hook) and not (replace_bash and is_bash_original(hook))
            ]
            if (event, group) in missing:
                missing.remove((event, group))
                kept.append(group)
            elif theirs or not group["hooks"]:
                kept.append(group | {"hooks": theirs})
        if kept or not groups:
            events[event] = kept
    for event, group in missing:
        events.setdefault(event, []).append(group)
    if events:
        return settings | {"hooks": events}
    emptied = bool(settings.get("hooks"))  # a "hooks" that was empty already is the team's to keep
    return {key: value for key, value in settings.items() if key != "hooks" or not emptied}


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


# ======================================================================================================================
# Planning
# ======================================================================================================================


def digest(path: Path) -> str:
    """Git may have changed the line ends, which is no edit."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def version_in(script: Path) -> tuple[int, ...]:
    """Empty for a script that is too damaged to say."""
    found = re.search(rb"""(?m)^VERSION = ["'](\d+(?:\.\d+)*)""", script.read_bytes())
    if not found:
        return ()
    return tuple(map(int, found[1].split(b".")))


def is_users_own(root: Path) -> bool:
    """Whether the client loads this folder's settings in every project, for this user or for the folder's owner."""
    folders = [os.environ.get("CLAUDE_CONFIG_DIR"), "~/.claude"]
    with contextlib.suppress(KeyError, NotImplementedError):  # an owner with no name, or Windows
        folders.append(f"~{root.owner()}/.claude")
    own = [Path(os.path.expanduser(folder), "settings.json") for folder in folders if folder]
    return any(same_place(root / ".claude" / "settings.json", path) for path in own)


def is_settings_folder(folder: Path) -> bool:
    """Where the hooks go, named in place of the project that holds it."""
    return (folder.match(".claude") or folder.match(".claude/hooks")) and not (folder / ".git").exists()


def same_place(one: Path, other: Path) -> bool:
    """Neither has to exist yet."""
    one, other = one.resolve(), other.resolve()
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.name == other.name and one != one.parent and same_place(one.parent, other.parent)


class Plan:
    """What must change in one repository: each file's new bytes, or None to delete it, in a safe order."""

    def __init__(self, root: Path, given: argparse.Namespace) -> None:
        if not root.is_dir():
            raise InstallError(f"{root}: not a folder")
        if not given.uninstall and is_users_own(root):
            raise InstallError(
                f"{root}: its settings are the user's own, where these hooks would block every other project;"
                " name a repository, or use --uninstall to take an earlier install out"
            )
        if not given.uninstall and is_settings_folder(root.resolve()):
            raise InstallError(f"{root}: the client would load nothing from there; name the repository's root")
        self.root, self.folder = root, root / ".claude" / "hooks"
        self.changes: dict[Path, bytes | None] = {}
        self.notes: list[str] = []
        path = root / ".claude" / "settings.json"
        settings, self.manifest = read_json(path), read_json(self.folder / MANIFEST)
        try:
            wired = {match[2]: match[1] for match in map(ours, hooks_in(settings)) if match}
        except (AttributeError, KeyError, TypeError):
            raise InstallError(f'{path}: "hooks" must map events to lists of {{"hooks": [...]}}') from None
        self.present = {*wired, *(name for name in ALWAYS + OPT_INS if f"{name}.py" in self.manifest)}
        scripts = set() if given.uninstall else {*ALWAYS, *self.present, *given.opt_ins} - set(given.without)
        python = given.python or next((name for name in wired.values() if re.fullmatch(INTERPRETER, name)), "python3")
        groups = wanted_groups(scripts, python, batch="verify" in scripts and self.uses_batch())
        new = rewired(settings, groups, replace_bash=given.replace_bash)
        self.installed = scripts | self.present
        if scripts:
            self.check_versions(allow_downgrade=given.downgrade or given.check)

        for name in sorted(scripts):  # first, so that no entry ever names a script that is not there
            self.add_script(f"{name}.py")
        if new != settings:
            self.changes[path] = in_style_of(path, new)
        local = root / ".claude" / "settings.local.json"
        remaining = json.dumps(new.get("hooks")) + (local.read_text("utf-8", "replace") if local.exists() else "")
        for name in sorted(set(ALWAYS + OPT_INS) - scripts):
            self.remove_script(f"{name}.py", remaining)
        manifest = {f"{name}.py": digest(SOURCE / f"{name}.py") for name in sorted(scripts)}
        if manifest != self.manifest:
            self.changes[self.folder / MANIFEST] = in_style_of(self.folder / MANIFEST, manifest) if manifest else None
        self.note_entries(hooks_in(settings), hooks_in(new), scripts)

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
        for hook in before:
            if (match := ours(hook)) and match[2] in scripts and upgraded(hook, match[1], match[2]) not in after:
                settings = {key: value for key, value in hook.items() if key not in ("type", "command")}
                self.notes.append(f"an entry of {match[2]}.py is reset; it had {json.dumps(settings)}")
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
        opening = (SOURCE / path.name).read_bytes().splitlines()[1]
        return path.stem in self.present or opening in path.read_bytes()

    def add_script(self, name: str) -> None:
        path = self.folder / name
        if path.exists() and not self.is_ours(path):
            raise InstallError(f"{path}: another script has this name; rename it first")
        if not path.exists() or digest(path) != digest(SOURCE / name):
            self.keep_local_edit(path)
            self.changes[path] = (SOURCE / name).read_bytes()

    def remove_script(self, name: str, remaining: str) -> None:
        path = self.folder / name
        if not path.exists() or not self.is_ours(path):
            return
        if re.search(rf"\.claude/hooks/{name}|import {path.stem};|from {path.stem} import", remaining):
            self.notes.append(f"{name} stays, because an entry that is not the installer's still runs it")
        else:
            self.keep_local_edit(path)
            self.changes[path] = None

    def keep_local_edit(self, path: Path) -> None:
        if path.exists() and digest(path) not in (self.manifest.get(path.name), digest(SOURCE / path.name)):
            copy = path.with_name(f"{path.name}.local-{digest(path)[:8]}")
            self.changes[copy] = path.read_bytes()
            self.notes.append(f"{path.name} has a local edit, which goes to {copy.name}")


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
    for name in plan.installed:  # changed or not, since bytecode can be damaged on its own
        for bytecode in plan.folder.glob(f"__pycache__/{name}.*.pyc"):
            bytecode.unlink(missing_ok=True)


# ======================================================================================================================
# Command line
# ======================================================================================================================


def opt_ins(text: str) -> list[str]:
    chosen = text.replace(",", " ").split()
    if not set(chosen) <= set(OPT_INS):
        raise argparse.ArgumentTypeError(f"the opt-in hooks are: {' '.join(OPT_INS)}")
    return chosen


def interpreter(name: str) -> str:
    if not re.fullmatch(INTERPRETER, name):
        raise argparse.ArgumentTypeError(
            "give a program's name, such as python or py; a path would fit one machine only"
        )
    return name


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="install.py", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="DIR", help="the root of a repository")
    add("--with", dest="opt_ins", type=opt_ins, action="extend", default=[], help=f"add any of: {' '.join(OPT_INS)}")
    add("--without", type=opt_ins, action="extend", default=[], metavar="OPT_INS", help="remove opt-in hooks")
    add("--python", type=interpreter, metavar="NAME", help="the interpreter to wire (default: as now, or python3)")
    add("--replace-bash", action="store_true", help="unwire guard-bash.sh and audit-tool-use.sh")
    add("--downgrade", action="store_true", help="replace scripts of a newer version")
    add("--check", action="store_true", help="change nothing, and exit 1 if anything would change")
    add("--uninstall", action="store_true", help="remove the scripts and their entries; the policy and logs stay")
    add("--version", action="version", version=VERSION)
    return parser.parse_args()


def run(given: argparse.Namespace) -> int:
    plans = [Plan(root, given) for root in {folder.resolve(): folder for folder in given.folders}.values()]
    for plan in plans:
        if not given.check:
            carry_out(plan)
        verb = "would change" if given.check else "removed" if given.uninstall else "changed"
        changed = ", ".join(path.name for path in plan.changes)
        print(printable(f"{plan.root}: {verb} {changed}" if changed else f"{plan.root}: nothing to change"))
        for note in plan.notes:
            print(f"  note: {note}")
    return int(given.check and any(plan.changes for plan in plans))


def main() -> int:
    try:
        return run(parse_arguments())
    except (InstallError, OSError) as error:
        print(f"install.py: {printable(str(error))}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
