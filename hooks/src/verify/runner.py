"""Which checks run, and how often."""

from __future__ import annotations

import time

from common.types import Json
from verify.files import Files, Tree
from verify.memory import Memory
from verify.output import ALL_OUTPUT_BYTES, OUTPUT_BYTES, describe_failure
from verify.process import run_check

DEFAULT_TIMEOUT_SECONDS = 300
ALL_CHECKS_SECONDS = 3500  # inside the wiring's timeout, at which the client would end this hook in silence

MAX_RUNS = 3  # of one check in one event, while other checks change its files


def timing(check: Json) -> str:
    return str(check.get("when", "stop"))


class Runner:
    """Runs the checks that are due in one event, and again those whose files another check then changes."""

    def __init__(self, checks: list[Json], memory: Memory) -> None:
        self.checks, self.memory, self.tree = checks, memory, Tree(memory.folder)
        self.give_up_at = time.monotonic() + ALL_CHECKS_SECONDS
        self.failures: dict[str, str] = {}
        self.runs: list[str] = []
        self.left: dict[str, Files] = {}  # each check's files as its last run left them
        self.rerun_for: dict[str, set[str]] = {}

    def settle(self) -> list[str]:
        """What the checks that fail in the end have to say."""
        while True:
            runs_before = len(self.runs)
            for check in self.checks:
                try:
                    self.visit(check)
                except (OSError, ValueError) as error:
                    self.memory.note(f"{check['id']} can't run: {error}")
            if len(self.runs) == runs_before:
                return list(self.failures.values())

    def visit(self, check: Json) -> None:
        name, files = check["id"], self.tree.files(check)
        if name in self.left:
            if self.is_due_again(name, files):
                self.run(check, files)
        elif files.fingerprint == self.memory.good.get(name):
            if name in self.memory.failed:  # the change that broke it was undone
                self.memory.record_pass(name, files.fingerprint)
        elif timing(check) == "stop" or files.fingerprint != self.memory.failed.get(name):
            self.run(check, files)

    def is_due_again(self, name: str, files: Files) -> bool:
        """Once for each file that other checks write, so that two which write reports come to rest."""
        earlier, known = self.left[name], self.rerun_for.setdefault(name, set())
        news = files.changed_since(earlier) - known
        if news and self.runs.count(name) < MAX_RUNS:
            known.update(news)
            return True
        if news and not files.only_reports_since(earlier):
            self.memory.note(f"other checks keep changing the files of {name}, so its result may be out of date")
        self.memory.carry_over(name, earlier, files)
        self.left[name] = files
        return False

    def run(self, check: Json, before: Files) -> None:
        name = check["id"]
        seconds = min(check.get("timeout", DEFAULT_TIMEOUT_SECONDS), self.give_up_at - time.monotonic())
        self.memory.write(self.memory.failure_mark(name), "")  # first, since a check that is interrupted has not passed
        failure, output = run_check(check["run"], self.memory.folder, max(seconds, 0))
        self.runs.append(name)
        self.left[name] = before
        if failure:
            self.memory.failed[name] = before.fingerprint
            shown_bytes = min(OUTPUT_BYTES, ALL_OUTPUT_BYTES // len(self.checks))
            self.failures[name] = describe_failure(check, failure, output, shown_bytes)
        else:
            self.memory.record_pass(name, before.fingerprint)
            self.failures.pop(name, None)
        self.tree = Tree(self.memory.folder)
        self.left[name] = self.tree.files(check)
        self.memory.carry_over(name, before, self.left[name])
