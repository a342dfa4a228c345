"""Coverage-guided fuzzing with atheris. Any exception but a refusal is a find, and so is an input that takes 8 s.

Usage: python3 -m tests.fuzz shell|powershell|policy|redact SECONDS
"""

import json
import sys

import atheris

from tests import test_policy, test_redact
from tests.support import HOOKS, ROOT, examples, put, shared_repo

sys.path.insert(0, str(HOOKS))
with atheris.instrument_imports(include=["guard", "redact"]):
    import guard
    import redact

repo = shared_repo()
world = guard.World(str(repo.root), repo.env)
RULES = guard.Policy().add("a", json.dumps({"rules": test_policy.RULES}).encode()).rules


def judge(tool, data):
    guard.decide(guard.trace_of(data.decode(errors="replace"), world, tool), RULES)


def load_policy(data):
    try:
        rules = guard.Policy().add("a", data).rules
    except guard.PolicyError:
        return
    guard.decide(guard.trace_of("make a > b; rm -r lib", world), rules)


def scan(data):
    redact.Redactor({"kinds": list(redact.KINDS)}).redact(data.decode(errors="replace"))


def commands(tool):
    return [command for command, _ in examples(tool)]


TARGETS = {
    "shell": (lambda data: judge("Bash", data), commands("Bash")),
    "powershell": (lambda data: judge("PowerShell", data), commands("PowerShell")),
    "policy": (
        load_policy,
        [(HOOKS / "policy.example.json").read_text(), *(json.dumps({"rules": [rule]}) for rule in test_policy.RULES)],
    ),
    "redact": (
        scan,
        [
            test_redact.LEFT_ALONE,
            *map(" ".join, test_redact.FOUND.values()),
            *(a.format(b) for a, b in test_redact.PARTS),
        ],
    ),
}

if __name__ == "__main__":
    (target, seeds), corpus = TARGETS[sys.argv[1]], ROOT / ".cache/fuzz" / sys.argv[1]
    for number, seed in enumerate(seeds):
        put(corpus / f"seed-{number}", seed)
    options = [f"-max_total_time={sys.argv[2]}", "-timeout=8", "-max_len=2048", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), *options], target)
    atheris.Fuzz()
