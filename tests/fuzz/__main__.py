"""Coverage-guided fuzzing with atheris. Any exception but a refusal is a find, and so is an input that takes 8 s.

Usage: python3 -m tests.fuzz TARGET SECONDS
"""

import json
import sys

import atheris

from tests.guard import test_policy, test_tasks
from tests.redact import test_redact
from tests.support import HOOKS, ROOT, examples, put, shared_repo

sys.path.insert(0, str(HOOKS))
with atheris.instrument_imports(include=["guard", "redact"]):
    import guard

    sys.path.insert(0, str(HOOKS))  # a script takes its folder off the path
    import redact

repo = shared_repo()
world = guard.World(str(repo.root), repo.env)
RULES = guard.Policy().add("a", json.dumps({"rules": test_policy.RULES}).encode()).rules


def judge(tool, data):
    guard.decide(guard.trace_of(data.decode(errors="replace"), world, tool), RULES)


def reader(name, command):
    """A target that saves its input in a file, and judges a command that starts the file."""

    def target(data):
        (repo.root / name).write_bytes(data)
        guard.decide(guard.trace_of(command, guard.World(str(repo.root), repo.env)), RULES)

    return target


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


def mentioning(*words):
    return [command for command in commands("Bash") if any(word in command.lower() for word in words)]


def manifest(line):
    scripts = {"pretest": "run-s 'a:*'", "a:b": "yarn test $npm_config_a", "test": line}
    return json.dumps({"workspaces": ["lib", "packages/*"], "scripts": scripts})


TARGETS = {
    "make": (reader("Makefile", "make; make test A=b"), [test_tasks.MAKEFILE]),
    "just": (reader("justfile", "just; just test a"), [test_tasks.JUSTFILE]),
    "package": (reader("package.json", "npm test -- a; pnpm -r test"), map(manifest, mentioning("npm", "yarn"))),
    "sql": (reader("a.sql", "psql -h prod -f a.sql; mongosh a.sql"), mentioning("drop ", "delete from", "update ")),
    "code": (reader("a.py", "python3 a.py; node a.py; ruby a.py"), mentioning("python", "node ", "ruby", "perl")),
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
