"""From a call's effects to the strictest answer of the rules."""

from __future__ import annotations

from common.client_modes import UNASKING_MODES, client_protects
from guard.effects import Read, Touch
from guard.policy.rule import Rule
from guard.rules.stakes import Cause, stake_of
from guard.trace.trace import Trace
from guard.verdict import Hit, Verdict


def decide(trace: Trace, rules: list[Rule], *, approvals: bool = True) -> Verdict:
    hits = []
    for rule in rules:
        if causes := rule.action != "off" and rule.causes(trace):
            hits.append(hit := Hit(rule, outcome_of(rule, causes), stake_of(causes, trace.world)))
            if approvals and rule.is_approved(trace.world):
                hit.outcome = "lifted"
            elif rule.observe:
                hit.outcome = "observed"
    verdict = Verdict(hits)
    if verdict.decision == "ask" and drops_questions(trace):
        return Verdict([without_question(hit, trace.request.mode) for hit in hits])
    return verdict


def outcome_of(rule: Rule, causes: list[Cause]) -> str:
    """In a script, a denial that hangs on a condition which can't be known is a question."""
    if rule.action == "deny" and all(cause.command.site.is_conditional() for cause in causes):
        return "ask"
    return rule.action


HOW_TO_GO_ON = """In {mode} mode the user would not be asked, because this call writes a path that the client \
protects. If the question is about something else, do that in a call of its own. Otherwise ask the user to leave that \
mode or to make the change by hand."""


def drops_questions(trace: Trace) -> bool:
    if trace.request.mode not in UNASKING_MODES:
        return False
    touches = (effect for effect in trace.effects if isinstance(effect, Touch))
    changes = (one for one in touches if not isinstance(one, Read) or one.command.means("looks-like-a-write"))
    return any(client_protects(change.named) or client_protects(change.path) for change in changes)


def without_question(hit: Hit, mode: str) -> Hit:
    if hit.outcome != "ask":
        return hit
    return Hit(hit.rule, "deny", hit.stake, HOW_TO_GO_ON.format(mode=UNASKING_MODES[mode]))
