"""The rules that a call meets, and what is said of each."""

from __future__ import annotations

import os
import re
import sys

from common.built_in_rules import BUILT_IN
from common.places import HERE, is_central, way_down
from common.wording import printable
from guard.policy.rule import Rule
from guard.text.values import quote, without_marks


class Hit:
    """A rule that a call meets. The outcome is the rule's action, `observed`, `lifted` by an approval, or `unasked`."""

    def __init__(self, rule: Rule, outcome: str, stake: str = "", way_on: str = "") -> None:
        self.rule, self.outcome = rule, outcome
        self.stake, self.way_on = stake, way_on
        self.would = outcome  # if the rule were not on trial

    def reason(self, attended: str = "") -> str:
        """A person reads a question and the model a denial, and the screen shows about two lines.

        The client says "1" if somebody attends, and "0" if the model gets the questions too. Another may say nothing.
        """
        rule, why = self.rule, self.rule.reason
        if attended == "1" and self.outcome in ("ask", "unasked") and why == BUILT_IN.get(rule.id):
            why = why.partition(". ")[0] + "."  # the rest is advice for the model
        sentences = [f"[{rule.id}]", printable(without_marks(self.stake, "<unknown>")), why, self.way_on]
        said = " ".join(filter(None, [*sentences, rule.owner and f"Owner: {rule.owner}."]))
        if rule.unless_approved and self.outcome == "deny":
            return f"{said} {NOBODY_THERE}" if attended == "0" else f"{approve_line(rule)}\n{said} {ONLY_A_PERSON}"
        return said


NOBODY_THERE = "It needs a person's approval, and nobody attends this run."
ONLY_A_PERSON = "Only a person can approve it: ask them to run the line above in their own terminal, with their TICKET."


def approve_line(rule: Rule) -> str:
    """It works from any folder."""
    python = "python3" if os.path.basename(sys.executable).startswith("python3") else sys.executable
    words = [python, os.path.join(HERE, "guard.py"), "approve", rule.id, "--for", "15m"]
    if is_central():
        words += ("--project", way_down()[-1])
    if rule.needs_reference:
        words += ("--ref", "TICKET")
    spelt = (word.replace(os.sep, "/") for word in words)
    return printable(" ".join(quote(word) if re.search(r"(?a)[^\w/.:-]", word) else word for word in spelt))


class Verdict:
    """What the rules make of one tool call. Beside a denial, no question is asked."""

    def __init__(self, hits: list[Hit]) -> None:
        outcomes = {hit.outcome for hit in hits}
        self.hits = hits
        self.decision = "pass"
        if "deny" in outcomes:
            self.decision = "deny"
            self.hits = [hit for hit in hits if hit.outcome != "ask"]
        elif outcomes & {"ask", "unasked"}:
            self.decision = "ask"

    def outcomes(self) -> dict[str, str]:
        return {hit.rule.id: hit.outcome for hit in self.hits}

    def reasons(self, *outcomes: str, attended: str = "") -> str:
        return "\n".join(hit.reason(attended) for hit in self.hits if hit.outcome in outcomes)

    def hint(self) -> str:
        """How to be spared a question that stands alone. Nobody is advised to leave the hooks open to change."""
        asking = [hit.rule for hit in self.hits if hit.outcome == "ask"]
        if len(asking) != 1 or not asking[0].can_be_approved or asking[0].id == "hook-config":
            return ""
        return f"\nTo stop being asked for a while, run in your own terminal: {approve_line(asking[0])}"
