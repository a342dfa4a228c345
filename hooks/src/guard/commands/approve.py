"""`approve` and `revoke`."""

from __future__ import annotations

import json
import os
import re
import sys
import time

from common.duration import seconds_in
from common.log import append_log
from common.state import private_folder, replace_file
from common.types import Namespace
from common.wording import utc_stamp
from guard.commands.common import say
from guard.limits import LOCKED_APPROVAL_SECONDS, GuardError
from guard.policy.layers import Policy, layers_of
from guard.policy.validation import fault_in, nearest
from guard.world.approvals import approval_file, approval_of
from guard.world.world import World


def has_terminal() -> bool:
    """On Windows, NUL passes for a terminal too. Only a console has a mode."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(0))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return os.isatty(0)


def require_approvable(given: Namespace, policy: Policy) -> None:
    rule = policy.by_id.get(given.rule)
    if not rule:
        raise GuardError(f'there is no rule "{given.rule}".{nearest(given.rule, policy.by_id)}')
    if not rule.can_be_approved:
        raise GuardError(f'{rule.id} does not ask, and has no "unless_approved", so it can\'t be approved')
    is_reference = re.fullmatch(r"[\w#][\w#./:-]{0,99}", given.ref) and given.ref != "TICKET"
    if not is_reference and (given.ref or rule.needs_reference):
        raise GuardError("--ref takes your own change or ticket, as in CHG-123, with no spaces")
    if rule.is_locked and seconds_in(given.duration) > LOCKED_APPROVAL_SECONDS:
        raise GuardError(f"{rule.id} is locked, so it can be approved for a day at most")


def approve(given: Namespace, policy: Policy, _: World) -> None:
    """lift one rule for a while; for a person, in their own terminal"""
    if "CLAUDE_CODE_CHILD_SESSION" in os.environ or not has_terminal():  # an editor's terminal has CLAUDECODE too
        raise GuardError("only a person can approve, in their own terminal and outside Claude Code")
    require_approvable(given, policy)
    until = time.time() + seconds_in(given.duration)
    stamp = utc_stamp(until)
    terms = {"rule": given.rule, "ref": given.ref, "until": stamp}
    append_log("guard", {"event": "Approval", "id": os.urandom(8).hex()}, terms, layers_of(policy))
    path = approval_file(given.rule)
    private_folder(os.path.dirname(path))
    replace_file(path, json.dumps({"until": until, "ref": given.ref}).encode())
    say(f"{given.rule} is approved until {stamp}. To end it sooner: guard.py revoke {given.rule}")


def revoke(given: Namespace, policy: object, world: World) -> None:
    """end an approval now"""
    if not fault_in(given.rule, "id") and approval_of(world, given.rule):
        os.remove(approval_file(given.rule))
        append_log("guard", {"event": "Revocation", "id": os.urandom(8).hex()}, {"rule": given.rule}, layers_of(policy))
        say(f"The approval of {given.rule} is revoked.")
    else:
        say(f"{given.rule} has no approval to revoke.")
