"""A command line in a tool's input."""

from __future__ import annotations

from guard.command import Site
from guard.programs.interpreter import run_program
from guard.shell.shell import Shell
from guard.trace.trace import Trace


def read_line(trace: Trace, line: str, site: Site) -> None:
    trace.journal.lines.add(line)
    trace.show(Shell(trace, site, run_program).run_script(line, trace.call))
