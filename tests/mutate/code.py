"""Tests the tests: in a copy, breaks each built-in rule and each fail-closed path in turn. Each must fail a test."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import ROOT, load

TABLES = "guard.test_commands"
RULE_HITS = "hits.setdefault(rule, []).append(Cause(effect, stake))"
# The script, its text, the broken text, and the tests that should notice.
BREAKS = [
    *(("guard", RULE_HITS, f"rule == {name!r} or {RULE_HITS}", TABLES) for name in load("guard").BUILT_IN),
    ("guard", 'leave(2 if record["decision"] == "error" else 0)', "leave(0)", "guard.test_failing_closed"),
    ("guard", "except BaseException as error", "except GuardError as error", "guard.test_failing_closed"),
    ("guard", "signal.alarm(seconds)", "signal.alarm(0)", "guard.test_failing_closed.Failures.test_stdin_held_open"),
    ("guard", "len(data) > MAX_EVENT_BYTES", "False", "guard.test_failing_closed"),
    ("guard", 'raise GuardError(f"the tool\'s {name} is not a string")', "return ''", "guard.test_failing_closed"),
    (
        "guard",
        "except RecursionError:\n        trace.give",
        "except KeyError:\n        trace.give",
        "guard.test_failing_closed",
    ),
    ("guard", "\nVERSION = ", "\nmain = int\nVERSION = ", "guard.test_failing_closed"),
    ("guard", "repair_verdict(trace, policy)", "Verdict([])", "guard.test_policy"),
    ("guard", "    if lost is None:\n        return CANNOT_TELL", "", "guard.test_stakes_git"),
    ("guard", '"CLAUDE_CODE_CHILD_SESSION" in os.environ', "False", "guard.test_policy"),
    ("guard", "time.time() < terms[", "0 < terms[", "guard.test_policy"),
    ("install", "failure = 2 if blocks else 1", "failure = 1", "guard.test_failing_closed"),
    ("install", '["onFailure"] = "block"', '["onFailure"] = "continue"', "install.test_install"),
    ("install", '"$py" -IS -c', '"$py" -S -c', "install.test_wiring"),
    ("install", 'enter = "cd /"', 'enter = "cd ."', "install.test_wiring"),
    ("install", '"[ $? = 2 ] && exit 2; "', '""', "install.test_wiring"),
    ("install", "        compile_scripts(plan)", "        pass", "install.test_wiring"),
    ("doctor", "not (is_central() and self.is_repositorys)", "True", "install.test_places"),
    ("redact", "leave(2)", "leave(0)", "redact.test_redact"),
    ("redact", "rewrite(response, lambda _: said, STRUCTURE)", "response", "redact.test_redact"),
]


def survives(script, text, broken, tests):
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(
            ROOT, Path(folder, "copy"), ignore=shutil.ignore_patterns(".git", ".venv", ".*cache", "__pycache__")
        )
        path = copy / f"hooks/{script}.py"
        source = path.read_text("utf-8")
        assert source.count(text) == 1, f"{script}.py no longer has exactly one {text!r}"
        path.write_text(source.replace(text, broken), "utf-8")
        compile(path.read_bytes(), path, "exec")
        argv = [sys.executable, "-m", "unittest", "--failfast", *(f"tests.{name}" for name in tests.split())]
        return subprocess.run(argv, cwd=copy, capture_output=True).returncode == 0


if __name__ == "__main__":
    survivors = [one for one in BREAKS if survives(*one)]
    for script, _, broken, _ in survivors:
        print(f"no test notices this in {script}.py: {broken}")
    print(f"{len(BREAKS) - len(survivors)} of {len(BREAKS)} breaks were noticed")
    sys.exit(bool(survivors))
