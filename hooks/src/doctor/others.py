"""Reviews other people's hooks. None is run."""

from __future__ import annotations

import itertools
import os
import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from common.client_tools import RETIRED_TOOLS, TOOLS
from doctor.client import BLOCKING_EVENTS, READS_STDOUT, SESSION_SOURCES, TOOL_EVENTS
from doctor.findings import Finding, Hook
from doctor.places import find_shell, run, shown, start_dir
from doctor.settings import listed_names, takes
from doctor.source import LEAD_IN, RUNNERS, Source

MAX_SCRIPT_BYTES = 100_000  # a longer file is a program, and not a hook to read


def review(hook: Hook) -> Iterator[Finding]:
    yield from review_matcher(hook)
    sources: list[Source] = []
    yield from review_line(hook, hook.command, sources)
    for source in sources:
        yield from review_input(hook, source)
        yield from review_exits(hook, source)
        yield from review_output(hook, source)


def review_matcher(hook: Hook) -> Iterator[Finding]:
    subjects = TOOLS if hook.event in TOOL_EVENTS else SESSION_SOURCES if hook.event == "SessionStart" else []
    if not subjects or hook.matcher in ("", "*"):
        return
    parts = listed_names(hook.matcher) or ([hook.matcher] if "(" in hook.matcher else hook.matcher.split("|"))
    for part in parts:
        is_mcp = re.fullmatch(r"mcp__.+__.+", part) if listed_names(hook.matcher) else re.search(r"mcp_|^\.\*", part)
        if not is_mcp and not any(takes(part, subject) for subject in subjects):
            yield unmatched(hook, part, subjects, alone=len(parts) == 1)


def unmatched(hook: Hook, part: str, subjects: list[str], *, alone: bool) -> Finding:
    """Clients gain tools, so a name that is merely unknown is no error."""
    problem = f"the matcher {part} names nothing, so the hook never runs for it"
    if part.startswith("mcp__"):
        return Finding("error", hook.place, problem, f"use {part}__.*")
    if part in RETIRED_TOOLS:
        return Finding("error" if alone else "advice", hook.place, problem, "use the name of a current tool")
    if meant := misspelt(part, subjects):
        return Finding("error", hook.place, problem, f"use {meant}")
    if hook.event not in TOOL_EVENTS:
        return Finding("error", hook.place, problem, f"use any of {', '.join(subjects)}")
    if re.search(r"^[*+?]|\\\.|/|\w \w", part) or part.count("(") != part.count(")"):
        return Finding("error", hook.place, problem, "name a tool; a matcher sees no path or command")
    return Finding("advice", hook.place, f"the matcher {part} names no tool that the doctor knows", "check the name")


def misspelt(matcher: str, names: list[str]) -> str:
    """The name that a word of the matcher misses only by its case or by one slip of the hand."""

    def slips(word: str) -> set[str]:
        word = word.lower()
        return {word[:index] + word[index + 1 :] for index in range(len(word) + 1)}

    words = [word for word in re.findall(r"[\w-]{3,}", matcher) if word not in RETIRED_TOOLS]
    return next((name for word in words for name in names if slips(word) & slips(name)), "")


def review_line(hook: Hook, line: str, sources: list[Source], shell: str = "sh") -> Iterator[Finding]:
    """Check the programs and scripts that a shell line starts, and gather the texts to read."""
    if (parsed := run([find_shell(shell), "-n", "-c", line])).returncode:  # -n only parses
        problem = f"{shell} can't parse the command, so it never runs: {parsed.stderr.strip()[-80:]}"
        yield Finding("error", hook.place, problem, "correct it; the client uses /bin/sh, which need not be bash")
        return
    sources.append(Source(hook.place, line))
    for index, words in enumerate(simple_commands(line)):
        started = next((word for word in words if not re.fullmatch(rf"-.*|\d+s?|{RUNNERS}", word)), words[0])
        option = words[words.index(started) - 1] if started != words[0] else ""
        certain = index == 0 or words[0] in ("[[", "source")  # a later program may be tested for first
        if (
            certain
            and re.fullmatch(r"[\w.\[-]+", words[0])
            and run([find_shell(shell), "-c", 'command -v "$1"', "-", words[0]]).returncode
        ):
            problem = f"{shell} finds no {words[0]}, so the hook can't do its job"
            yield Finding("error", hook.place, problem, "install it; for [[ and source, use a bash script")
        elif re.fullmatch(r"-\w*c", option) and words[0].endswith("sh"):
            yield from review_line(hook, started, sources, "bash" if words[0].endswith("bash") else "sh")
        elif option in ("-c", "-e"):
            sources.append(Source(hook.place, started))
        elif re.search(r"\.(?:sh|py|[cm]?js|ts|rb)$", started) or ("/" in started and started == words[0]):
            yield from review_file(hook, started, sources, run_directly=started == words[0])


def simple_commands(line: str) -> Iterator[list[str]]:
    """Each command of a line, from its program on. Substitutions are left out."""
    line = line.replace("$(git rev-parse --show-toplevel)", "$CLAUDE_PROJECT_DIR")
    lexer = shlex.shlex(re.sub(r"\$\((?:[^()]|\([^()]*\))*\)", "$_", line), posix=True, punctuation_chars=";&|()>")
    lexer.whitespace_split = True
    for is_word, words in itertools.groupby(lexer, lambda word: bool(word.strip(";&|()"))):
        if is_word and (command := list(itertools.dropwhile(lambda word: re.fullmatch(LEAD_IN, word), words))):
            yield command


def expand(word: str, hook: Hook) -> str:
    """In exec form, only ${CLAUDE_PROJECT_DIR} is replaced. In single quotes, $CLAUDE_PROJECT_DIR is not."""
    word = word.replace("${CLAUDE_PROJECT_DIR}", start_dir())
    if "args" in hook.entry or (f"'{word}'" in hook.command and "-c '" not in hook.command):
        return word
    word = re.sub(r"\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR:?-[^}]*\}", lambda _: start_dir(), word)
    return os.path.expanduser(os.path.expandvars(word))


def review_file(hook: Hook, word: str, sources: list[Source], *, run_directly: bool) -> Iterator[Finding]:
    """Check how a script is named, and add its text to the sources."""
    named = expand(word, hook)
    path, quoted = Path(start_dir(), named), f'"$CLAUDE_PROJECT_DIR/.claude/hooks/{Path(word).name}"'
    if "$" in named and "$CLAUDE_" not in named:
        yield Finding(
            "advice", hook.place, f"{word} can't be found from here, so it is not reviewed", f"write {quoted}"
        )
        return
    if not os.path.isabs(named) and "$" not in named and not re.search(r"\bcd\s", hook.command):
        problem = f"{word} is relative, so it is not found once the agent changes directory"
        yield Finding("error", hook.place, problem, f'write "$CLAUDE_PROJECT_DIR/{word.removeprefix("./")}"')
    if "CLAUDE_PROJECT_DIR" in Source("", hook.command).code and "args" not in hook.entry:
        problem = f"the path of {path.name} is unquoted, so the hook is not found where the project's path has a space"
        yield Finding("error" if " " in start_dir() else "advice", hook.place, problem, f"write {quoted}")
    if not path.is_file():
        level = "advice" if re.search(r"(?:\[|test) -[efx] ", hook.command) else "error"  # it is tested for first
        yield Finding(level, hook.place, f"{named} does not exist, so the hook never runs", "correct the path")
        return
    with path.open("rb") as file:
        text = file.read(MAX_SCRIPT_BYTES).decode(errors="replace")
    if "\0" not in text and len(text) < MAX_SCRIPT_BYTES:
        sources.append(Source(shown(path), text))
        yield from review_syntax(path, text)
        yield from review_launch(path, text) if run_directly else ()


def review_syntax(path: Path, text: str) -> Iterator[Finding]:
    try:
        if path.suffix == ".py":
            compile(text.removeprefix("\ufeff"), path, "exec", dont_inherit=True)
    except SyntaxError as error:
        yield Finding("error", f"{shown(path)}:{error.lineno}", f"{error.msg}, so it exits 1 at once", "correct it")


def review_launch(path: Path, text: str) -> Iterator[Finding]:
    place, first = shown(path), text.partition("\n")[0]
    words = (
        [word for word in first[2:].split() if word != "/usr/bin/env" and word[0] != "-"] if first[:2] == "#!" else []
    )
    if not os.access(path, os.X_OK):
        yield Finding("error", place, "it has no run bit, so the hook never runs", f"chmod +x {shlex.quote(place)}")
    if first.endswith("\r") or first.startswith("\ufeff"):
        yield Finding("error", place, "a CR or BOM spoils its #! line, so it never runs", "save it with LF and no BOM")
    elif words and not shutil.which(words[0]):
        yield Finding("error", place, f"{words[0]} is not installed, so it never runs", f"install {words[0]}")
    elif not words and path.suffix not in (".sh", ""):
        yield Finding("error", place, "it has no #! line, so a shell reads it", "add a #! line")


def review_input(hook: Hook, source: Source) -> Iterator[Finding]:
    unset = r"\bCLAUDE_(?:TOOL_\w+|FILE_PATHS?)\b|(?<=\$)TOOL_(?:INPUT|NAME)\b"
    if re.search(r"""\.\w+["']?$""", hook.command):  # the script is given no argument
        unset += r"|(?m:^\w+=\"?\$\{?1\b)"
    for match in re.finditer(unset, source.text):
        if f"{match[0]}=" not in source.text:
            problem = (
                f"the client never sets ${match[0].rpartition('$')[2]}, so the hook sees nothing and stops nothing"
            )
            yield Finding("error", source.at(match), problem, "read the event, which is JSON, from stdin")
            break
    if (used := re.search(r"\bjq\s", source.text)) and not shutil.which("jq"):
        yield Finding(
            "error", source.at(used), "jq is not installed, so the hook fails and the call runs", "install jq"
        )


def review_exits(hook: Hook, source: Source) -> Iterator[Finding]:
    exits = list(source.exits())
    for match, status in exits:
        if status == 2:
            yield from review_exit_2(hook, source, match)
        elif status != 0:
            yield from review_other_exit(hook, source, match, status)
    means_to_block = source.decisions or any(status == 2 for _, status in exits)
    if means_to_block and hook.event in BLOCKING_EVENTS:
        yield from review_blocking(hook, source)


def review_exit_2(hook: Hook, source: Source, match: re.Match[str]) -> Iterator[Finding]:
    place = source.at(match)
    in_vain = f"exit 2 blocks nothing on {hook.event}"
    if source.prints_decision(source.branch_start(match), match.start()):
        problem = "JSON is printed together with exit 2, so the client ignores the JSON and its reason"
        yield Finding("error", place, problem, "exit 0 after the JSON, or exit 2 with the reason on stderr")
    elif hook.event == "PermissionRequest":
        yield Finding("error", place, in_vain, "print a JSON decision")
    elif hook.event in (*BLOCKING_EVENTS, "WorktreeCreate"):
        return
    elif hook.event.startswith("PostToolUse") and re.search("&2|stderr", source.code) and hook.matcher != "Bash":
        yield Finding("advice", place, f"{in_vain}; it only tells the model", "to prevent a call, use PreToolUse")
    else:
        yield Finding("error", place, in_vain, "to prevent a call, use PreToolUse")


def review_other_exit(hook: Hook, source: Source, match: re.Match[str], status: int) -> Iterator[Finding]:
    if hook.event not in BLOCKING_EVENTS or hook.fails_closed or source.shows_usage(match):
        return
    branch = source.code[source.branch_start(match) : match.start()]
    own_failure = re.search(r"\b(?:except|catch|command -v|which)\b|\bcd .*\|\| *$", branch)
    problem = f"exit {status} does not block, so the action goes ahead"
    yield Finding("advice" if own_failure else "error", source.at(match), problem, "use exit 2")


def review_blocking(hook: Hook, source: Source) -> Iterator[Finding]:
    """What keeps a hook that means to block from doing so."""
    if key := background_key(hook):
        problem = "an async hook can't block: the action does not wait for it"
        yield Finding("error", hook.place, problem, f'remove "{key}"')
    drops_status = re.search(r"(?:\|\||;) *(?:true|:|exit 0) *$", hook.command)
    if drops_status and not source.decisions and source.place != hook.place:
        problem = "the command hides the script's exit 2, so nothing is blocked"
        yield Finding("error", hook.place, problem, "remove its ending")
    if hook.event == "PreToolUse" and not hook.fails_closed and (strict := re.search(r"\bset -\w*e", source.code)):
        problem = "under set -e a failing command ends the hook with a status other than 2, so the call runs"
        yield Finding("advice", source.at(strict), problem, "end the hook's command with || exit 2")


def background_key(hook: Hook) -> str:
    """The key that keeps a hook from blocking. Once the work is done, waking the model is as good as a block."""
    if hook.entry.get("asyncRewake"):
        return "" if hook.event in ("Stop", "SubagentStop", "PostToolBatch") else "asyncRewake"
    return "async" if hook.entry.get("async") else ""


def review_output(hook: Hook, source: Source) -> Iterator[Finding]:
    for match in source.decisions:
        yield from review_decision(hook.event, source, match)
    if hook.event not in READS_STDOUT and (printed := source.plain_print()):
        yield review_plain_print(hook.event, source, source.at(printed))


def review_decision(event: str, source: Source, match: re.Match[str]) -> Iterator[Finding]:
    place = source.at(match)
    key, value = match[1], match[2]
    is_permission = key == "permissionDecision"
    heard_on = ("PreToolUse",) if is_permission else (*BLOCKING_EVENTS, *TOOL_EVENTS)
    wrong_value = "block" if is_permission else "deny"
    if event not in heard_on:
        yield Finding("error", place, f"{event} ignores this decision, so nothing is blocked", "use PreToolUse")
    elif value == wrong_value and match[0][-len(value) - 1] in "'\"":
        problem = f"the client rejects {value} as a {key}, so the action goes ahead"
        yield Finding("error", place, problem, 'use "permissionDecision": "deny", or "decision": "block"')
    elif is_permission and "hookEventName" not in source.text:
        problem = "the client rejects a permissionDecision with no hookEventName, so the call runs"
        yield Finding("error", place, problem, 'put both in "hookSpecificOutput"')


def review_plain_print(event: str, source: Source, place: str) -> Finding:
    unseen = f"on {event} the model never sees plain stdout"
    if source.decisions:
        return Finding("error", place, "a stray line on stdout voids the JSON decision", "print it to stderr")
    if event == "PostCompact":
        return Finding("error", place, unseen, "print it on SessionStart, which follows compaction")
    is_the_job = event == "SubagentStart" or source.only_prints()
    return Finding("error" if is_the_job else "advice", place, unseen, "use JSON, or stderr")
