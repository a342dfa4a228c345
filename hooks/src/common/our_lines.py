"""Tells the lines that wire our scripts."""

from __future__ import annotations

import re

OUR_COMMAND = (  # as this release wires it, and as 1.0.0 did
    r"(?s)echo (?P<script>\w+)\.py [^\n]* <#.*\nfor python in (?P<python>(?:'[^']*'|[^\s;])+).*\n#> [^\n]*$",
    r"(?P<python>\S+)(?: -3[\d.]*)? -IS -c '[^']*import (?P<script>\w+); sys\.exit\((?P=script)\.main\(\)\)' "
    r"\S+(?: \|\| exit 2)?$",
)


def our_line(command: str) -> re.Match[str] | None:
    """Its groups are the script, and the interpreter that is tried first."""
    matches = (re.match(form, command) for form in OUR_COMMAND)
    return next(filter(None, matches), None)
