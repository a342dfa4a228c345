#!/usr/bin/env python3
# @generated from hooks/src/context/ of guard-hooks, by `make scripts`. Edit it there.
# The installer writes its release, commit and SHA-256 to installed.json. These lines keep a project's tools off it:
# fmt: off
# ruff: noqa
# ruff: noqa: PGH004
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: ignore-errors
"""Opt-in hook: tell the model the team's rules and the policy's "context" entries. Fails open, visibly.

Events    SessionStart and SubagentStart, for the rules and each entry with no "prompt"; again after compaction.
          UserPromptSubmit, for each entry whose "prompt" matches; slash commands come through there too.
Decides   Nothing. It adds up to 10,000 characters of context, always as JSON, since a subagent sees no plain text.
Reads     The prompt and the policies. ANY FILE of the repository that its policy names goes to the model as it is; a
          central policy's files lie beside it. The user's settings, to stay silent where the user's own copy is wired.
Writes    Beside itself, __pycache__/.
Runs      Nothing.
Fails     Open: a message to the user, and exit 0.
Off       install.py --without context, or delete its entries in settings.json.

No network. Only these modules, each under its banner below, reach outside the process:
  to write   common/state common/process
  to read    common/files common/checkouts common/places common/policy_files common/policies context/
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("context.py needs Python 3.9 or later")  # not exit 2, which would hold up the work

import json
import os
import re
import signal
import sys
import time
from collections.abc import Iterable, Iterator, Sequence


# ======== common/types.py ========
"""Names for annotations. Start-up is the whole cost of a call, and importing `typing` would add a fifth to it."""

__all__ = ["Any", "ArgumentParser", "Final", "Json", "Namespace", "NoReturn", "Popen"]
TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from subprocess import Popen
    from typing import Any, Final, NoReturn
else:
    Any = ArgumentParser = Final = Namespace = NoReturn = Popen = object

Json = dict[str, Any]


# ======== common/deadline.py ========
"""Ends work that takes too long."""


def set_deadline(seconds: int, error: Exception) -> None:
    """A thread can't interrupt a regex, and a signal can. On Windows it exits 1; the wiring does the rest."""
    if sys.platform == "win32":
        import faulthandler

        faulthandler.dump_traceback_later(seconds, exit=True)
        return

    def expire(*_: object) -> NoReturn:
        raise error

    signal.signal(signal.SIGALRM, expire)
    signal.alarm(seconds)


# ======== common/version.py ========
"""The release that these scripts belong to."""

VERSION = "3.0.0"


# ======== common/describe.py ========
"""What a script says to a person who starts it by hand."""


def describe_script() -> int:
    """A person called the script, and not the client."""
    print(VERSION if sys.argv[1:] == ["--version"] else __doc__)
    return 0


# ======== common/files.py ========
"""Reads a file that may be anything, or nothing."""


def start_of(path: str, size: int = 1_000_000) -> bytes:
    """The first bytes of a regular file. Of anything else, none."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return b""


# ======== common/checkouts.py ========
"""Git's pointer files, which tie a working tree to its repository."""


def pointer_in(path: str) -> str:
    return os.fsdecode(start_of(path, 10_000)).removeprefix("gitdir:").replace("\0", "").strip()


def git_folder(top: str) -> str:
    """That of the working tree whose top this is, or nothing."""
    folder = os.path.join(top, pointer_in(os.path.join(top, ".git")) or ".git")
    return folder if os.path.isfile(os.path.join(folder, "HEAD")) else ""


def common_folder(top: str) -> str:
    """The git folder that all of a repository's worktrees share, or nothing."""
    folder = git_folder(top)
    return folder and os.path.realpath(os.path.join(folder, pointer_in(f"{folder}/commondir")))


def main_checkout(top: str) -> str:
    """The working tree that holds the repository of a linked one."""
    main, name = os.path.split(common_folder(top))
    return main if name == ".git" and os.path.isfile(os.path.join(git_folder(top), "gitdir")) else top


def worktrees_of(top: str) -> list[str]:
    """The top of each working tree, as the repository lists them. What a folder says of itself is not asked."""
    links = os.path.join(common_folder(top), "worktrees")
    names = os.listdir(links) if git_folder(top) and os.path.isdir(links) else []
    gits = (os.path.join(links, name, pointer_in(os.path.join(links, name, "gitdir"))) for name in names)
    return [main_checkout(top), *(os.path.realpath(git.removesuffix(".git")) for git in gits if git.endswith(".git"))]


# ======== common/places.py ========
"""Where the scripts, the user's folder, the project and the hooks' state lie."""

HERE = os.path.dirname(os.path.abspath(__file__))
sys.path = [folder for folder in sys.path if os.path.abspath(folder) != HERE]  # no file beside it is ever imported


def user_dir() -> str:
    """The client's own folder."""
    return os.path.realpath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def is_central() -> bool:
    """This copy serves every project: it is the user's, a plugin's or the company's."""
    above = os.path.dirname(HERE)
    return os.path.basename(above) != ".claude" or os.path.realpath(above) == user_dir()


def way_down() -> list[str]:
    """The folders from the repository's root down to where the client started. Never the agent's directory."""
    started = os.environ.get("CLAUDE_PROJECT_DIR") or ("." if is_central() else os.path.join(HERE, "..", ".."))
    folders = [os.path.realpath(os.path.abspath(started))]
    while not os.path.exists(os.path.join(folders[0], ".git")):
        if os.path.dirname(folders[0]) == folders[0]:
            return folders[-1:]
        folders.insert(0, os.path.dirname(folders[0]))
    return folders


def has_hooks(folder: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, ".claude", "hooks", name)) for name in ("guard.py", "audit.py"))


def project_dir() -> str:
    """The repository's root, or where the client started if it is in none or has the hooks there."""
    folders = way_down()
    return folders[-1] if has_hooks(folders[-1]) else folders[0]


def in_main_checkout(folder: str) -> str:
    """The same folder in the main checkout, which outlives a linked worktree."""
    top = way_down()[0]
    return main_checkout(top) + folder[len(top) :]


def runtime_dir() -> str:
    """Where state is kept. The doctor names another folder, so that its probes leave no trace."""
    project = project_dir()
    own = os.path.join(in_main_checkout(project), ".claude", "runtime")
    if is_central() and (not has_hooks(project) or os.path.realpath(own) != own):  # a clone's link leads anywhere
        own = os.path.join(user_dir(), "runtime")
    return os.environ.get("CLAUDE_HOOKS_RUNTIME") or own


def managed_dir() -> str:
    """Where the client looks for a company's settings."""
    folders = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
    return folders.get(sys.platform, "/etc/claude-code")


# ======== common/policy_shape.py ========
"""The keys of policy.json, and what each takes."""

ACTIONS = ("deny", "ask", "advise", "off")  # the strictest first
MATCHERS = ("command", "text", "reads", "writes")


# A shape is an object of shapes ("*" is any key, "!" marks a required one), a list of one shape, a tuple of choices,
# or the name of a kind of value. Where a list of plain values is wanted, one value will do.
RULE_SHAPE = {
    "id!": "id", "action": ACTIONS,
    "command": ["pattern"], "text": ["regex"], "reads": ["text"], "writes": ["text"],
    "tools": ["tool"], "except": ["pattern"], "unless_approved": "flag", "observe": "flag",
    "locked": "flag", "existing_only": "flag",
    "reason": "text", "owner": "text", "review_by": "date", "match": ["text"], "no_match": ["text"],
}  # fmt: skip
POLICY_SHAPE: Json = {
    "version": "text",
    "owner": "text",
    "locked": "flag",
    "observe": "flag",
    "rules": [RULE_SHAPE],
    "audit": {"retention_days": "number"},
    "redact": {
        "kinds": [("cpf", "cnpj", "card", "token", "email")],
        "patterns": {"*": ["regex"]},
        "trusted_tools": ["tool"],
    },
    "context": [{"text": "text", "file": "text", "prompt": ["regex"]}],
    "verify": [{"id!": "id", "run!": "text", "when": ("stop", "batch"), "paths": ["text"], "timeout": "number"}],
    "undo": {"days": "number", "total_mb": "number", "file_mb": "number"},
}


def one_or_more(value: object) -> list[str]:
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(isinstance(one, str) for one in values):
        raise ValueError("policy.json: expected text or a list of texts; guard.py check says where")
    return values


def keys_of(shape: Any) -> list[str]:
    """Those of an object, or of each object in a list."""
    return [key.rstrip("!") for key in (shape[0] if isinstance(shape, list) else shape)]


# ======== common/wording.py ========
"""Words for people."""


def first_few(names: Sequence[str], count: int = 3) -> str:
    return ", ".join(names[:count]) + (f" and {len(names) - count:,} more" if names[count:] else "")


def closest(word: object, choices: Iterable[str], likeness: float = 0.8) -> str:
    """The choice that a word may be a slip for, if any."""
    import difflib

    spelt = {choice.lower(): choice for choice in choices}
    near = difflib.get_close_matches(str(word).lower(), spelt, 1, likeness)
    return spelt[near[0]] if near else ""


def utc_stamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(max(seconds, 0)))


def printable(text: str) -> str:
    """Text from elsewhere stays text on a terminal, in whatever encoding that has."""
    escaped = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return escaped.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


# ======== common/policy_files.py ========
"""Finds the policies that count."""


def policy_files() -> list[str]:
    """Each policy once: the company's, one beside a central copy, the user's, then the repository's from its root."""
    company = os.path.join(managed_dir(), "hooks")
    folders = [company] if os.path.exists(os.path.join(company, "installed.json")) else []
    folders += [HERE] if is_central() else []
    folders += [os.path.join(user_dir(), "hooks"), *filter(holds_our_policy, repository_hooks()), HERE]
    paths = (os.path.join(folder, "policy.json") for folder in dict.fromkeys(map(os.path.realpath, folders)))
    return list(filter(os.path.lexists, paths))


def repository_hooks() -> list[str]:
    return [os.path.join(folder, ".claude", "hooks") for folder in way_down()]


def holds_our_policy(folder: str) -> bool:
    """Other tools keep a policy.json too. Ours lies beside our scripts, or comes close to our shape, broken or not."""
    if not os.path.isfile(path := os.path.join(folder, "policy.json")):
        return os.path.lexists(path)
    if os.path.exists(os.path.join(folder, "installed.json")) or os.path.samefile(folder, HERE):
        return True
    text = start_of(path).replace(b"\0", b"").decode(errors="replace").lower()
    outline = re.sub(r"""(?s)"((?:\\.|[^"\\])*)"(\s*:)?""", lambda one: f" {one[1]}:" if one[2] else "", text)
    objects = [set(re.findall(r"([\w-]+)['\s]*:", inner)) for inner in re.findall(r"\{[^{}]*", outline)]
    if any(keys & {"locked", "observe"} for keys in objects[:1]):
        return True
    for section in (name for name, shape in POLICY_SHAPE.items() if not isinstance(shape, str)):
        inner = keys_of(POLICY_SHAPE[section])
        is_named = any(closest(key, [section]) for key in re.findall(r"(\w+)['\s]*:", outline))
        enough = (min(len(keys - {"comment"}) // 2 + 1, 3) for keys in objects)  # most of an object's keys, or three
        near = (sum(bool(closest(key, inner)) for key in keys) for keys in objects)
        if is_named and any(has >= needs for has, needs in zip(near, enough)):
            return True
    return any(is_our_script(os.path.join(folder, name)) for name in os.listdir(folder) if name.endswith(".py"))


def is_our_script(path: str) -> bool:
    return b"needs Python 3.9 or later; 3.7 shows this line" in start_of(path, 20_000)


# ======== common/policy_keys.py ========
"""Checks the part of a policy that a script uses. `guard.py check` validates the whole."""


def known_keys(value: object, shape: Any, place: str) -> Json:
    if not isinstance(value, dict) or not value.keys() <= {*keys_of(shape), "comment"}:
        raise ValueError(
            f"policy.json: {place} takes only the keys {' '.join(keys_of(shape))}; guard.py check says more"
        )
    return value


# ======== common/policies.py ========
"""Reads the policies, as far as the scripts other than the guard need them."""


def read_policy(path: str) -> Json:
    """`guard.py check` is what validates the whole of it."""
    with open(path, "rb") as file:
        try:
            return known_keys(json.loads(file.read()), POLICY_SHAPE, "the top level")
        except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
            raise ValueError(f"{path} is not JSON in UTF-8: {error}") from None


def read_policies() -> dict[str, Json]:
    return {path: read_policy(path) for path in policy_files()}


# ======== common/state.py ========
"""Writes the hooks' own files."""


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


# ======== common/process.py ========
"""How a script ends."""


def leave(code: int) -> NoReturn:
    """Keep the bytecode out of git, and exit without the interpreter's tidying, which takes a tenth of a call."""
    try:
        private_folder(os.path.join(HERE, "__pycache__"))
    except OSError:
        pass
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


# ======== context/entries.py ========
"""The policy's `context` entries, and how many of them fit."""

MAX_CHARS = 10_000  # past this, the client gives the model a file name and a preview
NOTE_CHARS = 600  # kept free, to say what was left out


def folder_of(policy_file: str) -> str:
    """Where a policy's files lie: beside a central or a user's policy, else in the folder that holds its .claude."""
    hooks = os.path.dirname(policy_file)
    if hooks in (os.path.realpath(os.path.join(folder, "hooks")) for folder in (user_dir(), managed_dir())):
        return hooks
    if is_central() and hooks == os.path.realpath(HERE):
        return hooks
    for folder in way_down():
        if hooks == os.path.realpath(os.path.join(folder, ".claude", "hooks")):
            return folder
    return os.path.realpath(os.path.dirname(os.path.dirname(HERE)))


def all_entries(policies: dict[str, Json], prompt: str | None, problems: list[str]) -> Iterator[tuple[str, str]]:
    for path, policy in policies.items():
        faults: list[str] = []
        yield from entries(policy, folder_of(path), prompt, faults)
        problems += (f"{fault} ({path})" if len(policies) > 1 else fault for fault in faults)


def entries(policy: Json, folder: str, prompt: str | None, problems: list[str]) -> Iterator[tuple[str, str]]:
    """A name and the text of each entry that is due. A faulty one is noted, and the others still go."""
    for index, entry in enumerate(policy.get("context", ())):
        try:
            if not is_due(known_keys(entry, POLICY_SHAPE["context"], "an entry").get("prompt"), prompt):
                continue
            if "file" in entry:
                yield entry["file"], f"From {entry['file']}:\n{read_inside(folder, entry['file'])}"
            else:
                yield f"context[{index}]", entry["text"].strip()
        except UnicodeDecodeError:
            problems.append(f"{entry['file']} was left out: save it as UTF-8")
        except (OSError, ValueError, re.error) as error:
            problems.append(f"context[{index}] was left out: {error}")
        except (KeyError, TypeError, AttributeError):
            problems.append(f'context[{index}] was left out: it needs a "text" or a "file"')


def is_due(patterns: object, prompt: str | None) -> bool:
    if patterns is None or prompt is None:
        return patterns is None and prompt is None
    return any(re.search(pattern, prompt, re.IGNORECASE) for pattern in one_or_more(patterns))


def read_inside(folder: str, name: str) -> str:
    path = os.path.realpath(os.path.join(folder, name.replace("\\", "/")))
    if not path.startswith(os.path.join(folder, "")):
        raise ValueError(f"{name} is outside the project or folder that its policy belongs to")
    if not os.path.isfile(path):
        raise ValueError(f"{name} is not a file")
    with open(path, encoding="utf-8-sig") as file:
        return file.read(MAX_CHARS).strip()


def length(text: str) -> int:
    """As the client counts: an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def fit(items: list[tuple[str, str]], problems: list[str]) -> str:
    """Whole items, in order, as far as there is room. Half a rule would mislead."""
    kept, left_out, room = [], [], MAX_CHARS - NOTE_CHARS
    for name, text in items:
        if length(text) < room:
            kept.append(text)
            room -= length(text) + 1
        else:
            left_out.append(name)
    if left_out:
        names = ", ".join(left_out)
        names = names if len(names) < NOTE_CHARS // 3 else names[: NOTE_CHARS // 3] + "..."
        problems.append(f"left out {len(left_out)} for length: {names}")
        kept.append(f"Left out for length, to read there or in .claude/hooks/policy.json ({len(left_out)}): {names}")
    return "\n".join(kept)


# ======== common/tables.py ========
"""Facts are written as tables of text."""


def table(text: str) -> dict[str, str]:
    """Each row's text, by its first word. An indented line goes on with the row above, and `#` begins a heading."""
    rows = (row.split() for row in text.replace("\n ", " ").split("\n"))
    return {row[0]: " ".join(row[1:]) for row in rows if row and row[0] != "#"}


def kinds(text: str) -> dict[str, str]:
    """The same table the other way round: the kind of each word."""
    return {word: kind for kind, words in table(text).items() for word in words.split()}


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def listed(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# ======== common/built_in_rules.py ========
"""The built-in rules: each one's id, action and reason."""

# A reason's first sentence is all that a person is shown of it.
# The test for a built-in: would the user lose or leak something that they can't get back? A command between backticks
# is a safer way, and passes. No reason names a way round the guard.
DENYING = table("""
infra-apply        This changes or destroys real infrastructure. Show the change with `terraform plan`, and leave
                   applying it to a person or the pipeline.
kube-production    This is aimed at a production cluster. Work on another, as in `kubectl --context staging get pods`,
                   or only render, as in `helm template web ./chart`.
git-force-push     Forcing can erase other people's commits on the remote. Bring their work in with `git pull --rebase`.
                   If history must be rewritten, --force-with-lease asks the user.
delete-critical    This removes a whole system folder, home, project or repository. Leave that to a person; build output
                   can go by its own name, as in `rm -rf ./build`.
disk-write         This destroys a disk or volume, or brings the machine down. Leave devices to a person, and work on an
                   image file, as in `mkfs.ext4 build/disk.img`.
self-approval      Only a person can approve, in their own terminal. Pass the line on to the user; `python3
                   .claude/hooks/guard.py rules` shows what is approved.
""")
# Losses first, as a question lists them.
ASKING = table("""
git-discard        This throws away work, or git's means of recovering it. Show the user what would go, with `git status
                   --short` or `git log --oneline`.
delete-unsaved     This deletes unsaved work. Leave it, or show the user what would go, with
                   `git status --short --ignored`.
delete-outside     This deletes outside the project, or a target that can't be known in advance. Show the user what
                   would go, as in `ls -A ~/Documents/old`.
database-drop      This drops or empties stored data. Show the user what would go, as in `psql -c 'select count(*) from
                   jobs'`.
cloud-delete       This deletes a remote resource or a volume, with its data. List or preview it for the user first, as
                   in `aws s3 rm s3://bucket/old --recursive --dryrun`.
git-push           A push changes the remote for everyone. `git push --dry-run` shows what it would send.
production-change  This changes production. Show the user what would change, or try it on another environment, as in
                   `aws --profile staging ecs update-service`.
publish            A release or deploy reaches other people and can't be taken back. Rehearse it, as in `npm publish
                   --dry-run`.
download-run       This runs code that nobody has read. Show it to the user first, as in `curl -fsSL
                   https://example.com/install.sh`.
secret-read        This shows a secret to the model or sends it away. List only its names, as in `cut -d= -f1 .env`, or
                   let the program that needs it read it.
system-change      This changes the machine, the user's account or a secret file, where git can't undo it. Prepare a
                   copy for the user to apply, as in `cp /etc/hosts hosts.proposed`.
hook-config        This changes the hooks or settings that guard this project. Propose the change to the user; `python3
                   .claude/hooks/guard.py rules` shows what is in force.
unreadable         The guard can't tell what this would run. Fix its quoting, and spell out each program and path, as in
                   `rm -rf ./build`.
""")
BUILT_IN = DENYING | ASKING


# ======== common/rule_layers.py ========
"""The rules, as each policy in turn adds to them and adjusts them."""

BUILT_IN_RULES: dict[str, Json] = {
    name: {"id": name, "action": "deny" if name in DENYING else "ask", "reason": BUILT_IN[name]} for name in BUILT_IN
}


def rules_after(policy: Json, earlier: dict[str, Json]) -> dict[str, Json]:
    """By id. Patterns add up, any other key replaces the earlier one, and what is locked stays as it is."""
    trial = {key: policy[key] for key in policy.keys() & {"observe"}}
    defaults = {key: policy[key] for key in policy.keys() & {"observe", "owner"}}
    rules = {name: rule if rule.get("locked") else rule | trial for name, rule in earlier.items()}
    for given in policy.get("rules", ()):
        rule = rules.get(given["id"], {})
        if rule.get("locked") or (not rule and only_turns_off(given)):
            continue
        adding = given.keys() & rule.keys() & {*MATCHERS, "except"}
        added = {key: one_or_more(rule[key]) + one_or_more(given[key]) for key in adding}
        rules[given["id"]] = defaults | rule | given | added
    return {name: rule | {"locked": True} for name, rule in rules.items()} if policy.get("locked") else rules


def only_turns_off(given: Json) -> bool:
    """Such a rule may be meant for a policy that a teammate has, and this machine has not."""
    return given.get("action") == "off" and not any(map(given.get, MATCHERS))


# ======== context/rules.py ========
"""The team's rules, in words for the model."""

VERBS = {"deny": "denied", "ask": "asks the user first", "advise": "advice"}


def layered_rules(policies: list[Json]) -> Iterator[tuple[str, str]]:
    """A name and a line for each rule that acts, and of which a policy says what or why."""
    rules = BUILT_IN_RULES
    for policy in policies:
        rules = rules_after(policy, rules)
    said = {one["id"] for policy in policies for one in policy.get("rules", ()) if one.keys() & {"action", "reason"}}
    for name, rule in rules.items():
        is_teams = name in said and rule | {"locked": True} != BUILT_IN_RULES.get(name, {}) | {"locked": True}
        if is_teams and rule.get("action") != "off" and not rule.get("observe"):
            yield f"rule {name}", describe_rule(rule)


def describe_rule(rule: Json) -> str:
    effect = VERBS.get(rule.get("action", ""), "built in")
    if rule.get("unless_approved"):
        effect += ", unless a person approves"
    matchers = {key: rule[key] for key in (*MATCHERS, "tools") if key in rule}
    line = f"Project rule {rule['id']} ({effect}): {rule.get('reason') or json.dumps(matchers)}"
    return f"{line} Owner: {rule['owner']}." if "owner" in rule else line


# ======== context/main.py ========
"""The script's entry: an event in, and context out."""

DEADLINE_SECONDS = 5

OWN_WIRING = r"\bcontext\.py\b|\b(?:from|import) context\b"


def users_copy_answers(event_name: str) -> bool:
    """The user's own copy is wired for this event, and reads every policy that a repository's copy would."""
    if is_central():
        return False
    try:
        with open(os.path.join(user_dir(), "hooks", "context.py"), "rb") as script:
            reads_layers = b"def layered_rules(" in script.read()  # another program may have this name
        with open(os.path.join(user_dir(), "settings.json"), "rb") as settings:
            groups = json.loads(settings.read())["hooks"][event_name]
        commands = [hook.get("command", "") for group in groups for hook in group["hooks"]]
        return reads_layers and bool(re.search(OWN_WIRING, " ".join(commands)))
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return False


def items_for(event: Json, problems: list[str]) -> list[tuple[str, str]]:
    name = event.get("hook_event_name", "")
    if users_copy_answers(name):
        return []
    policies = read_policies()
    if name in ("SessionStart", "SubagentStart"):
        return [*layered_rules(list(policies.values())), *all_entries(policies, None, problems)]
    if name == "UserPromptSubmit":
        return list(all_entries(policies, event["prompt"], problems))
    return []


def run_hook() -> NoReturn:
    output: Json = {}
    problems: list[str] = []
    try:
        set_deadline(DEADLINE_SECONDS, RuntimeError(f"no answer within {DEADLINE_SECONDS} seconds"))
        event = json.loads(sys.stdin.buffer.read().decode(errors="replace"))
        if items := items_for(event, problems):
            name = event["hook_event_name"]
            output["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": fit(items, problems)}
    except (OSError, ValueError, RuntimeError) as error:
        problems.append(f"the model was told nothing: {error}")
    except Exception as error:
        problems.append(f"the model was told nothing ({type(error).__name__}); run guard.py check on policy.json")
    if problems:
        output["systemMessage"] = printable(f"context.py: {'; '.join(problems)}")
    if output:
        print(json.dumps(output))
    leave(0)


def main() -> int:
    return describe_script() if sys.argv[1:] or sys.stdin.isatty() else run_hook()


if __name__ == "__main__":
    sys.exit(main())
