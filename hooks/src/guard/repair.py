"""The verdict while a policy is broken."""

from __future__ import annotations

from guard.decide import drops_questions
from guard.effects import Effect, Mention, Read, Run, Touch, Write
from guard.limits import PolicyError
from guard.policy.rule import Rule
from guard.text.paths import portable
from guard.trace.trace import Trace
from guard.verdict import Hit, Verdict


def repair_verdict(trace: Trace, fault: PolicyError) -> Verdict:
    """With a broken policy, the agent may read that file and, after asking, edit it. Nothing else."""
    policy = trace.world.real(portable(fault.path))
    touches = [effect for effect in trace.effects if isinstance(effect, Touch)]
    on_policy = {touch.path for touch in touches} == {policy}
    if not on_policy or trace.request.tool.startswith("mcp__") or not all(map(is_plain_access, trace.effects)):
        raise PolicyError(f"{fault} (until it is mended, only that file can be read or edited)")
    if all(isinstance(touch, Read) for touch in touches):
        return Verdict([])
    rule = Rule({"id": "hook-config", "action": "repair", "reason": f"This edits the broken policy. {fault}"})
    return Verdict([Hit(rule, "unasked" if drops_questions(trace) else "ask")])


def is_plain_access(effect: Effect) -> bool:
    if isinstance(effect, Run):
        return effect.command.says("output") in (["same"], ["some"])
    return isinstance(effect, (Read, Write, Mention))
