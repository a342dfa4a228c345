"""The limits on one call's work, and the errors that end it."""

from __future__ import annotations

DEADLINE_SECONDS = 8
GIT_SECONDS = 3
MAX_EVENT_BYTES = 16_000_000
MAX_NESTING = 40
MAX_STEPS = 500_000
MAX_COMMANDS = 50_000
MAX_FILES = 50_000
MAX_MATCHES = 1000
MAX_INDEX_BYTES = 100_000_000
MAX_WALKED = 300_000
MAX_LOSSES = 100
MAX_SCRIPT_DEPTH = 8
MAX_SCRIPT_BYTES = 128_000
MAX_MANIFEST_BYTES = 8_000_000
LOCKED_APPROVAL_SECONDS = 86_400
MAX_SCRIPT_COMMANDS = 4000
MAX_EXPANDED_CHARS = 32_000_000
MAX_RECIPE_CHARS = 4_000_000
MAX_ALTERNATIVES = 16


class GuardError(Exception):
    """The guard can't decide. The message is shown, so it never quotes the event."""


class PolicyError(GuardError):
    """A policy.json is broken."""

    path = ""


class UnreadableError(Exception):
    """A command line is malformed, or past a limit."""


class LimitError(UnreadableError):
    """Past a limit."""


class Budget:
    """How much is left of one kind of work."""

    def __init__(self, limit: int, what: str) -> None:
        self.left = limit
        self.fault = f"more than {limit:,} {what}"

    def spend(self, amount: int = 1) -> None:
        self.left -= amount
        if self.left < 0:
            raise LimitError(self.fault)
