"""The script's entry."""

from __future__ import annotations

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator

from common.places import HERE
from common.types import Json
from common.version import VERSION
from common.wording import printable
from doctor.copies import check_bytecode, check_copies
from doctor.findings import Finding
from doctor.machine import check_client, check_clones, check_interpreter, check_runtime, last_real_run
from doctor.others import review
from doctor.ours import check_foreign_policies, check_loosened, check_ours, hand_over_bytecode
from doctor.places import find_shell, folder_to_judge
from doctor.probes import Prober
from doctor.settings import read_settings


def check_hooks(prober: Prober) -> Iterator[Finding]:
    if not find_shell():
        problem = "Git Bash is missing, so the guard's line blocks every call and no other hook of ours runs"
        yield Finding("error", "bash.exe", problem, "install Git for Windows", fatal=True)
        return
    yield from check_ours(prober)
    for hook in prober.hooks:
        try:
            yield from () if hook.script else review(hook)
        except (OSError, ValueError) as error:
            yield Finding("advice", hook.place, f"it can't be reviewed: {error}", "review it by hand")
    yield from check_interpreter(prober.hooks)


def examine() -> Json:
    findings: list[Finding] = []
    hooks = read_settings(findings)
    with tempfile.TemporaryDirectory() as runtime:
        prober = Prober(hooks, runtime)
        copies = list(check_copies(hooks))
        findings += copies
        if not any(finding.fatal for finding in copies):  # or a probe would run what stands in
            findings += check_hooks(prober)
    hand_over_bytecode()
    findings += (*check_client(), *check_loosened(hooks), *check_clones(hooks), *check_runtime())
    findings += (*check_foreign_policies(), *check_bytecode(hooks))
    findings = list(dict.fromkeys(findings))
    return {
        "errors": sum(finding.level == "error" for finding in findings),
        "findings": [finding._asdict() for finding in findings],
        "probes": prober.answers,
        "reviewed": sum(not hook.script for hook in hooks),
        "guard_last_ran": last_real_run(),
    }


def report_lines(result: Json) -> Iterator[str]:
    for answer in result["probes"]:
        yield f"{answer['got']:<6} {answer['call']}"
    for finding in result["findings"]:
        yield f"{finding['level']}: {finding['place']}: {finding['problem']}"
        yield f"  fix: {finding['fix']}"
    yield f"The guard last ran for real: {result['guard_last_ran'] or 'never'}"
    advice = len(result["findings"]) - result["errors"]
    yield f"doctor: {result['errors']} errors, {advice} advice, {result['reviewed']} other hooks reviewed"


def main() -> int:
    parser = argparse.ArgumentParser(prog="doctor.py", description=__doc__)
    parser.add_argument("--json", action="store_true", help="for CI")
    parser.add_argument("--version", action="version", version=VERSION)
    as_json = parser.parse_args().json
    os.environ["CLAUDE_PROJECT_DIR"] = folder_to_judge()
    os.chdir(HERE)  # Windows looks for a program in the current folder first, which may be a clone
    result = examine()
    print(json.dumps(result, indent=2) if as_json else "\n".join(map(printable, report_lines(result))))
    return 2 if any(finding["fatal"] for finding in result["findings"]) else int(result["errors"] > 0)


if __name__ == "__main__":
    sys.exit(main())
