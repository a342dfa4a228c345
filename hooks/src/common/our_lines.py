"""Tells the lines that wire our scripts."""

from __future__ import annotations

import re
import shlex

WORD = r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s;"'])+"""  # for a shell
# As this release wires a script, and as 2.0.0 and 1.0.0 did.
OUR_COMMANDS = (
    rf"""eval ': (?P<script>\w+)\.py; .*?for py in (?P<python>{WORD}).*?main\(\)\)" (?P<folder>{WORD}) && exit; .*"""
    r"'; Write-Error '\w+\.py needs Git Bash'; exit \d$",
    rf"(?s)echo (?P<script>\w+)\.py [^\n]* <#.*\nfor python in (?P<python>{WORD}).*main\(\)\)' (?P<folder>{WORD}) .*"
    r"\n#> [^\n]*$",
    r"(?P<python>\S+)(?: -3[\d.]*)? -IS -c '[^']*import (?P<script>\w+); sys\.exit\((?P=script)\.main\(\)\)' "
    r"(?P<folder>\S+)(?: \|\| exit 2)?$",
)


def our_line(command: str) -> re.Match[str] | None:
    """Its groups are the script and, as words for a shell, its folder and the interpreter that is tried first."""
    if command.startswith("eval '"):
        command = command.replace("""'"'"'""", "'")
    return next(filter(None, (re.match(form, command) for form in OUR_COMMANDS)), None)


def text_of_word(word: str) -> str:
    return shlex.split(re.sub(r"\\([$`])|(\\.)", r"\1\2", word) if word.startswith('"') else word)[0]


def is_in_repository(line: re.Match[str]) -> bool:
    return bool(re.match(r'"?\$\{?CLAUDE_PROJECT_DIR', line["folder"]))
