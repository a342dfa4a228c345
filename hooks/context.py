#!/usr/bin/env python3
# @generated from hooks/src/context/ by `make scripts`. Edit it there.
"""Opt-in hook: tell the model the team's rules and the policy's "context" entries. Fails open, visibly.

    SessionStart, SubagentStart     the rules, and each entry that has no "prompt"; again after compaction
    UserPromptSubmit                each entry whose "prompt" matches; slash commands come through here too

It reads every policy, so a repository's copy stays silent where the user's own copy is wired.

The answer is always JSON, since a subagent never sees plain text. A failure is a message to the user, and exit 0.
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
from collections.abc import Iterator


# ======================================================================================================================
# common/types.py
# ======================================================================================================================
"""Names for annotations. Start-up is the whole cost of a call, and importing `typing` would add a fifth to it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser as ArgumentParser
    from argparse import Namespace as Namespace
    from subprocess import Popen as Popen
    from typing import Any as Any
    from typing import Final as Final
    from typing import NoReturn as NoReturn
else:
    Any = ArgumentParser = Final = Namespace = NoReturn = Popen = object

Json = dict[str, Any]


# ======================================================================================================================
# common/deadline.py
# ======================================================================================================================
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


# ======================================================================================================================
# common/version.py
# ======================================================================================================================
"""The release that these scripts belong to."""

VERSION = "2.0.0"


# ======================================================================================================================
# common/describe.py
# ======================================================================================================================
"""What a script says to a person who starts it by hand."""


def describe_script() -> int:
    """A person called the script, and not the client."""
    print(VERSION if sys.argv[1:] == ["--version"] else __doc__)
    return 0


# ======================================================================================================================
# common/places.py
# ======================================================================================================================
"""Where the scripts, the user's folder, the project and the hooks' state lie."""

HERE = os.path.dirname(os.path.abspath(__file__))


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
    try:
        with open(os.path.join(top, ".git"), "rb") as file:
            pointer = os.fsdecode(file.read()).removeprefix("gitdir:").strip()
    except OSError:
        return folder
    main, is_linked, _ = pointer.rpartition("/.git/worktrees/")
    is_there = is_linked and os.path.isfile(os.path.join(top, pointer, "gitdir"))
    return os.path.realpath(os.path.join(top, main)) + folder[len(top) :] if is_there else folder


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


# ======================================================================================================================
# common/policy_files.py
# ======================================================================================================================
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
    with open(path, "rb") as file:
        text = file.read().replace(b"\0", b"").decode(errors="replace").lower()
    outline = re.sub(r"""(?s)"((?:\\.|[^"\\])*)"(\s*:)?""", lambda one: f" {one[1]}:" if one[2] else "", text)
    objects = [set(re.findall(r"([\w-]+)['\s]*:", inner)) for inner in re.findall(r"\{[^{}]*", outline)]
    if any(keys & {"locked", "observe"} for keys in objects[:1]):
        return True
    sections = {
        "rules": "id action command text reads writes tools except reason owner observe locked unless_approved match",
        "audit": "retention_days",
        "redact": "kinds patterns trusted_tools",
        "context": "text file prompt",
        "verify": "id run when paths timeout",
        "undo": "days total_mb file_mb",
    }
    for section, inner in sections.items():
        is_named = any(is_near(key, section) for key in re.findall(r"(\w+)['\s]*:", outline))
        enough = (min(len(keys - {"comment"}) // 2 + 1, 3) for keys in objects)  # most of an object's keys, or three
        if is_named and any(sum(is_near(key, inner) for key in keys) >= count for keys, count in zip(objects, enough)):
            return True
    return any(is_our_script(os.path.join(folder, name)) for name in os.listdir(folder) if name.endswith(".py"))


def is_near(key: str, keys: str) -> bool:
    if key in keys.split():
        return True
    import difflib

    return bool(difflib.get_close_matches(key, keys.split(), cutoff=0.8))


def is_our_script(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return b"needs Python 3.9 or later; 3.7 shows this line" in file.read(20_000)


# ======================================================================================================================
# common/policy_keys.py
# ======================================================================================================================
"""Checks the part of a policy that a script uses. `guard.py check` validates the whole."""


def known_keys(value: object, keys: str, place: str) -> Json:
    if not isinstance(value, dict) or not value.keys() <= {*keys.split(), "comment"}:
        raise ValueError(f"policy.json: {place} takes only the keys {keys}; guard.py check says more")
    return value


def one_or_more(value: object) -> list[str]:
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(isinstance(one, str) for one in values):
        raise ValueError("policy.json: expected text or a list of texts; guard.py check says where")
    return values


# ======================================================================================================================
# common/policies.py
# ======================================================================================================================
"""Reads the policies, as far as the scripts other than the guard need them."""


def read_policies() -> dict[str, Json]:
    """Each policy, by its path. `guard.py check` is what validates the whole of one."""
    policies = {}
    for path in policy_files():
        with open(path, "rb") as file:
            try:
                policy = json.loads(file.read())
            except (ValueError, RecursionError) as error:
                raise ValueError(f"{path} is not JSON in UTF-8: {error}") from None
        keys = "version owner locked observe rules audit redact context verify undo"
        policies[path] = known_keys(policy, keys, "the top level")
    return policies


# ======================================================================================================================
# common/state.py
# ======================================================================================================================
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


# ======================================================================================================================
# common/process.py
# ======================================================================================================================
"""How a script ends, and what it prints."""


def leave(code: int) -> NoReturn:
    """Keep the bytecode out of git, and exit without the interpreter's tidying, which takes a tenth of a call."""
    try:
        private_folder(os.path.join(HERE, "__pycache__"))
    except OSError:
        pass
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


def printable(text: str) -> str:
    """Text from elsewhere stays text on a terminal, in whatever encoding that has."""
    escaped = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return escaped.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


# ======================================================================================================================
# context/entries.py
# ======================================================================================================================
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
            if not is_due(known_keys(entry, "text file prompt", "an entry").get("prompt"), prompt):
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


# ======================================================================================================================
# common/policy_shape.py
# ======================================================================================================================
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
POLICY_SHAPE = {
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


# ======================================================================================================================
# context/rules.py
# ======================================================================================================================
"""The team's rules, in words for the model."""

VERBS = {"deny": "denied", "ask": "asks the user first", "advise": "advice"}


def layered_rules(policies: list[Json]) -> list[Json]:
    """The rules as the guard sees them: a later policy adjusts all but what is locked."""
    by_id: dict[str, Json] = {}
    locked: set[str] = set()
    built_ins_locked = False
    for policy in policies:
        trial = {"observe": policy["observe"]} if "observe" in policy else {}
        by_id |= {name: by_id[name] | trial for name in by_id.keys() - locked}
        for given in policy.get("rules", ()):
            name = given["id"]
            is_built_in = name not in by_id and given.keys().isdisjoint((*MATCHERS, "tools"))
            if name in locked or (is_built_in and built_ins_locked):
                continue
            by_id[name] = {"owner": policy.get("owner")} | trial | adjusted(by_id.get(name, {}), given)
        locked.update(name for name in by_id if policy.get("locked") or by_id[name].get("locked"))
        built_ins_locked |= bool(policy.get("locked"))
    return list(by_id.values())


def adjusted(earlier: Json, given: Json) -> Json:
    """Patterns add up, and any other key replaces the earlier one."""
    in_both = earlier.keys() & given.keys() & set(MATCHERS)
    return earlier | given | {key: one_or_more(earlier[key]) + one_or_more(given[key]) for key in in_both}


def rules(policies: list[Json]) -> Iterator[tuple[str, str]]:
    """A name and a line for each rule that acts. One that is off or only observed is no rule to the model."""
    for rule in layered_rules(policies):
        if rule.get("action") == "off" or rule.get("observe"):
            continue
        if "action" in rule or "reason" in rule:
            yield f"rule {rule['id']}", describe_rule(rule)


def describe_rule(rule: Json) -> str:
    effect = VERBS.get(rule.get("action", ""), "built in")
    if rule.get("unless_approved"):
        effect += ", unless a person approves"
    matchers = {key: rule[key] for key in (*MATCHERS, "tools") if key in rule}
    line = f"Project rule {rule['id']} ({effect}): {rule.get('reason') or json.dumps(matchers)}"
    return f"{line} Owner: {rule['owner']}." if rule["owner"] else line


# ======================================================================================================================
# context/main.py
# ======================================================================================================================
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
        return [*rules(list(policies.values())), *all_entries(policies, None, problems)]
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
