"""A call of one of the client's own tools, as effects."""

from __future__ import annotations

from common.client_tools import SHELL_TOOLS
from common.types import Json
from guard.effects import DropBranch, DropWorktree, Search
from guard.limits import GuardError, UnreadableError
from guard.programs.grep import name_globs, python_regex
from guard.programs.operands import use_file
from guard.tools.lines import read_line
from guard.tools.other import read_other_tool
from guard.trace.request import Request
from guard.trace.trace import Trace
from guard.world.world import World

PATH_TOOLS = {"Read": "read", "Write": "edit", "Edit": "edit", "MultiEdit": "edit", "NotebookEdit": "edit"}
PATH_FIELD_NAMES = ("file_path", "notebook_path", "path", "filePath", "target_file")  # the last are other agents'


def trace_call(event: Json, world: World) -> Trace:
    trace = Trace(Request(event), world)
    try:
        read_tool(trace)
    except UnreadableError as error:
        trace.give_up(trace.call, str(error))
    except RecursionError:
        trace.give_up(trace.call, "commands start each other without end")
    return trace


def read_tool(trace: Trace) -> None:
    tool = trace.request.tool
    if tool == "Monitor" and "command" not in trace.request.given:
        return  # it watches a socket
    if tool in SHELL_TOOLS:
        read_line(trace, field(trace, "command"), trace.call.site.but(windows=tool == "PowerShell"))
    elif tool in PATH_TOOLS:
        path = field(trace, next(filter(trace.request.given.__contains__, PATH_FIELD_NAMES), "file_path"))
        trace.show(use_file(trace, trace.call, PATH_TOOLS[tool], trace.world.from_home(path)))
    elif tool == "Grep" and "pattern" in trace.request.given:
        read_grep(trace)
    elif tool == "ExitWorktree":
        read_exit_worktree(trace)
    else:
        read_other_tool(trace)


def field(trace: Trace, name: str, default: str | None = None) -> str:
    value = trace.request.given.get(name)
    if value is None:
        value = default
    if not isinstance(value, str):
        raise GuardError(f"the tool's {name} is not a string")
    return value


def read_grep(trace: Trace) -> None:
    pattern = python_regex(field(trace, "pattern"), "extended")
    search = Search([pattern], ignore_case=bool(trace.request.given.get("-i")))
    search.wanted, search.unwanted = name_globs([field(trace, "glob", "")])
    search.skips = ("ignored",)
    found = trace.search(trace.call, trace.world.from_home(field(trace, "path", "") or "."), search)
    if trace.request.given.get("output_mode") == "content":
        trace.show(found)


def read_exit_worktree(trace: Trace) -> None:
    """Unless it is told to discard them, the client refuses to remove changes. The branch goes too."""
    forced = bool(trace.request.given.get("discard_changes"))
    if trace.request.given.get("action") == "remove":
        trace.add(DropWorktree(trace.call, trace.world.checkout(trace.call.site.cwd), forced=forced))
        trace.effects += [DropBranch(trace.call, "HEAD")] if forced else []
