"""The lines and entries that wire the scripts."""

from __future__ import annotations

import re
import shlex

from common.client_tools import ONLY_READING
from common.manifest import OPT_INS
from common.our_lines import our_line
from common.types import Json

ALWAYS = ("guard", "audit", "doctor")
BASH_ORIGINAL = r"""(?:bash )?[^\s;&|]*/(?:guard-bash|audit-tool-use)\.sh["']?(?: \|\| exit 2)?"""
INTERPRETER = r"\w[\w.+-]*"
PYTHONS = ("python3", "python", "py")

SHOWN_TOOLS = "Read|Grep|Bash|PowerShell|mcp__.*"
MAY_WRITE = f"^(?!({'|'.join(ONLY_READING)})$)"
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


# hooks/README.md explains this line piece by piece. All of it stands in `eval`, which PowerShell does not have.
LINE = ": {script}.py; {enter}; for py in {pythons}; do {start} && exit; {blocked}done; {complain}; exit {failure}"
START = '"$py" -IS -c "import sys; sys.path.append(sys.argv.pop()); from {} import main; sys.exit(main())" {}'
COMPLAIN = 'echo "{script}.py needs Python 3.9, or to be installed again" >&2'
NAME_PROJECT = 'export CLAUDE_PROJECT_DIR="${CLAUDE_PROJECT_DIR:-$PWD}"; '  # other agents may not set it
IN_REPOSITORY = '"${CLAUDE_PROJECT_DIR:-$OLDPWD}/.claude/hooks"'
IN_PLUGIN = '"$CLAUDE_PLUGIN_ROOT/hooks"'


def shell_word(text: str) -> str:
    """In double quotes, since the whole line stands in single ones."""
    return text if re.fullmatch(r"(?a)[\w./+-]+", text) else '"' + re.sub(r'["$`\\]', r"\\\g<0>", text) + '"'


def entry(python: str, hooks: str, script: str, timeout: int, *, blocks: bool) -> Json:
    """`hooks` is the scripts' folder, as a word for the shell."""
    enter = "cd /"  # a version manager picks the interpreter by folder, so leave the agent's
    if script == "verify":  # a shim passes its choice on to the checks, which need the project's own
        enter = 'cd "${CLAUDE_PROJECT_DIR:-.}"'
    failure = 2 if blocks else 1
    line = LINE.format(
        script=script,
        enter=enter if hooks == IN_REPOSITORY else NAME_PROJECT + enter,
        pythons=" ".join(map(shell_word, dict.fromkeys([python, *PYTHONS]))),
        start=START.format(script, hooks),
        blocked="[ $? = 2 ] && exit 2; " if blocks else "",
        complain=COMPLAIN.format(script=script),
        failure=failure,
    )
    command = f"eval {shlex.quote(line)}; Write-Error '{script}.py needs Git Bash'; exit {failure}"
    hook: Json = {"type": "command", "command": command}
    if blocks:  # older clients ignore onFailure, and only onFailure covers a timeout
        hook["onFailure"] = "block"
    return hook | {"timeout": timeout}


def wanted_groups(scripts: set[str], python: str, hooks: str, *, batch: bool) -> list[tuple[str, Json]]:
    """An older client drops every hook in a file that names PostToolBatch, so that is wired only where it is used."""
    groups = []
    for script, event, matcher, timeout, blocks in WIRING:
        if script in scripts and (batch or event != "PostToolBatch"):
            group: Json = {"matcher": matcher} if matcher else {}
            groups.append((event, group | {"hooks": [entry(python, hooks, script, timeout, blocks=blocks)]}))
    return groups


def default_settings(hooks: str) -> Json:
    """What settings.example.json holds for IN_REPOSITORY, and hooks.json for IN_PLUGIN."""
    return rewired({}, wanted_groups(set(ALWAYS), PYTHONS[0], hooks, batch=False), replace_bash=False)


def script_of(hook: Json) -> str:
    """Which of our scripts an entry runs, if any."""
    match = our_line(str(hook.get("command")))
    return match["script"] if match and match["script"] in ALWAYS + OPT_INS else ""


def options_of(hook: Json) -> Json:
    return {key: value for key, value in hook.items() if key not in ("type", "command")}


def is_bash_original(hook: Json) -> bool:
    """One of those scripts, and nothing else on its command line."""
    return re.fullmatch(BASH_ORIGINAL, str(hook.get("command"))) is not None


def hooks_in(settings: Json) -> list[Json]:
    return [hook for groups in settings.get("hooks", {}).values() for group in groups for hook in group["hooks"]]


def kept_groups(event: str, groups: list[Json], missing: list[tuple[str, Json]], *, replace_bash: bool) -> list[Json]:
    """One event's groups without our entries. One that is already right keeps its place, and is no longer missing."""

    def is_theirs(hook: Json) -> bool:
        return not script_of(hook) and not (replace_bash and is_bash_original(hook))

    kept = []
    for group in groups:
        theirs = list(filter(is_theirs, group["hooks"]))
        if (event, group) in missing:
            missing.remove((event, group))
            kept.append(group)
        elif theirs or not group["hooks"]:
            kept.append(group | {"hooks": theirs})
    return kept


def rewired(settings: Json, wanted: list[tuple[str, Json]], *, replace_bash: bool) -> Json:
    """The settings with these groups as our only entries."""
    events, missing = {}, list(wanted)
    for event, groups in settings.get("hooks", {}).items():
        kept = kept_groups(event, groups, missing, replace_bash=replace_bash)
        if kept or not groups:
            events[event] = kept
    for event, group in missing:
        events.setdefault(event, []).append(group)
    if events:
        return settings | {"hooks": events}
    emptied = bool(settings.get("hooks"))  # a "hooks" that was empty already is the team's to keep
    return {key: value for key, value in settings.items() if key != "hooks" or not emptied}
