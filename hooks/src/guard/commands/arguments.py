"""The command line, for people."""

from __future__ import annotations

import gc
import os
import sys

from common.types import ArgumentParser, Namespace
from common.version import VERSION
from common.wording import printable
from guard.commands.approve import approve, revoke
from guard.commands.common import policy_with
from guard.commands.explain import check, explain, rules
from guard.commands.replay import replay
from guard.limits import GuardError, PolicyError, UnreadableError
from guard.policy.layers import Policy, policy_or_fault
from guard.world.world import World


def run_command_line() -> int:
    gc.enable()
    given = argument_parser().parse_args()
    if given.project:
        os.environ["CLAUDE_PROJECT_DIR"] = given.project
    try:
        return int(given.run(given, chosen_policy(given), World.here()) or 0)
    except (GuardError, UnreadableError, OSError, ValueError) as error:
        print(f"guard.py: {printable(str(error))}", file=sys.stderr)
        return 2


def argument_parser() -> ArgumentParser:
    import argparse

    parser = argparse.ArgumentParser(prog="guard.py", description="With no arguments, judges the event on stdin.")
    parser.add_argument("--version", action="version", version=VERSION)
    parser.set_defaults(run=lambda *_: parser.print_help(), policy=None, project=None)
    commands = parser.add_subparsers()
    made = {}
    for run in (explain, rules, check, replay, approve, revoke):
        made[run] = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        made[run].set_defaults(run=run)
        made[run].add_argument("--project", metavar="DIR", help="where the client was started")
    for run in (explain, rules, check, replay):
        made[run].add_argument("--policy", metavar="FILE", help="try this in place of the project's policy")
    made[explain].add_argument("input", help="a command line, or any tool's input as JSON")
    made[explain].add_argument("--tool", default="Bash", help="as in PowerShell, Read or mcp__db__query")
    made[replay].add_argument("files", nargs="*", metavar="FILE", help="transcripts, or one command a line")
    made[approve].add_argument("rule")
    made[approve].add_argument("--for", dest="duration", default="15m", help="as in 90s, 15m, 2h or 1d (default 15m)")
    made[approve].add_argument("--ref", default="", help="the change or ticket, which is logged")
    made[revoke].add_argument("rule")
    return parser


def chosen_policy(given: Namespace) -> Policy | PolicyError:
    if given.run is revoke:  # ending an approval can't wait for a repair
        return policy_or_fault()
    return policy_with(given.policy)
