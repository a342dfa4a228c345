"""Times each hook through its wired command line, taking turns with the floor and with cc-safety-net.

Usage: python3 -m tests.bench PATH_TO_CC_SAFETY_NET
"""

import json
import os
import platform
import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.e2e.client import node_folder
from tests.support import CPF, HOOKS, Repo, examples, put

FLOOR = 'python3 -IS -c "import json, os"'
SOURCE = "".join(path.read_text("utf-8", "replace") for path in sorted(Path(json.__file__).parents[1].glob("*.py")))
MEASURE_MEMORY = (
    "import os, sys; print(os.wait4(os.posix_spawn('/bin/sh', ['sh', '-c', sys.argv[1]], os.environ), 0)[2][2])"
)
CHAIN = "cd lib && git diff --stat | tail -5; grep -rn TODO . 2>/dev/null | sort | uniq -c"


def many_rules(count):
    matchers = [
        ("text", r"\bsite{0}-(live|qa)\d*"),
        ("command", "tool{0}|alt{0} push*"),
        ("writes", "area{0}/gen/**"),
        ("reads", "area{0}/*.csv"),
    ]
    return [
        {"id": f"rule-{number}", "action": "ask", "reason": "A reason.", key: pattern.format(number)}
        for number, (key, pattern) in zip(range(count), matchers * count)
    ]


class Bench:
    def __init__(self, peer):
        self.repo, self.peer = Repo(), f"{peer} hook --coding-cli"
        self.repo.policy(verify=[{"id": "a", "run": "true", "when": "batch"}])
        self.repo.install("redact context verify undo")
        self.command_rows = []
        self.env = self.repo.env | {"CLAUDE_PROJECT_DIR": str(self.repo.root)}
        self.env["PATH"] += os.pathsep + os.pathsep.join(node_folder())

    def milliseconds(self, line, stdin=b""):
        began = time.perf_counter()
        done = subprocess.run(
            ["/bin/sh", "-c", line], input=stdin, env=self.env, cwd=self.repo.root, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return (time.perf_counter() - began) * 1000

    def megabytes(self, line, stdin=b""):
        """Started from a small process, since a child's peak begins at its parent's size."""
        argv = [sys.executable, "-IS", "-c", MEASURE_MEMORY, f"{{ {line}\n}} >/dev/null"]
        done = subprocess.run(argv, input=stdin, env=self.env, cwd=self.repo.root, capture_output=True, check=True)
        return int(done.stdout) / (2**20 if sys.platform == "darwin" else 2**10)

    def hook(self, script, name, event, rounds=41, *, peer=False, line=None):
        """The median of the ratios within each round, where load falls on all alike."""
        line, table = line or self.repo.wired(script, event["hook_event_name"]), []
        for turn in range(rounds + 1):
            stdin = json.dumps(event | {"tool_use_id": f"{name}-{turn}"}).encode()
            table.append([self.milliseconds(one, stdin) for one in [line, FLOOR] + [self.peer] * peer])
        ours, floor = (statistics.median(row[column] for row in table[1:]) for column in (0, 1))
        ratio = statistics.median(row[0] / row[1] for row in table[1:])
        faster = f"{statistics.median(row[2] / row[0] for row in table[1:]):.1f}x" if peer else ""
        peak = self.megabytes(line, stdin)
        print(f"| {script} | {name} | {ours:.1f} | {floor:.1f} | {ratio:.2f}x | {faster} | {peak:.0f} |")

    def command(self, name, line):
        self.command_rows.append(f"| {name} | {self.milliseconds(line) / 1000:.2f} | {self.megabytes(line):.0f} |")

    def bash(self, command):
        return self.repo.call("Bash", {"command": command})

    def output(self, text):
        return self.repo.call("Bash", {"command": "cat a"}, "PostToolUse", tool_response={"stdout": text, "stderr": ""})

    def guard(self):
        self.repo.policy()
        message = "git commit -m \"$(cat <<'END'\n" + "A line of the message.\n" * 30 + 'END\n)"'
        script = f"python3 - <<'END'\n{SOURCE[:2000]}\nEND"
        commands = {
            "short": "npm test",
            "chain": CHAIN,
            "commit": message,
            "denied": "sudo rm -rf /usr",
            "2 KB of Python": script,
        }
        for name, command in commands.items():
            self.hook("guard", name, self.bash(command), peer=True)
        self.hook(
            "guard", "Edit", self.repo.call("Edit", {"file_path": str(self.repo.root / "lib/main.py")}), peer=True
        )
        self.hook("guard", "a delete that asks git", self.bash("rm -rf manual"), peer=True)
        self.repo.policy(rules=many_rules(200))
        self.hook("guard", "chain, 200 custom rules", self.bash(CHAIN))
        self.repo.policy()
        for count in (1000, 10_000):
            self.hook("guard", f"{count:,} commands", self.bash("; ".join(f"wc -l a{n}" for n in range(count))), 5)
        for size in (1, 10):
            self.hook(
                "guard", f"{size} MB heredoc", self.bash("cat > a <<'END'\n" + "some text\n" * size * 10**5 + "END"), 5
            )

    def for_the_user(self):
        self.repo.run("python3", str(HOOKS / "install.py"), str(self.repo.home))
        settings = json.loads((self.repo.home / ".claude/settings.json").read_bytes())
        line = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        self.hook("guard", "chain, installed for the user", self.bash(CHAIN), peer=True, line=line)
        self.repo.run("python3", str(HOOKS / "install.py"), "--uninstall", str(self.repo.home))

    def for_a_machine(self):
        """With no way to write bytecode, as in a read-only folder."""
        managed = self.repo.base / "managed"
        self.repo.run("python3", str(HOOKS / "install.py"), "--managed", str(managed))
        line = json.loads((managed / "managed-settings.json").read_bytes())["hooks"]["PreToolUse"][0]["hooks"][0]
        name = "chain, managed and read-only"
        self.hook("guard", name, self.bash(CHAIN), peer=True, line=line["command"].replace(" -IS ", " -BIS "))

    def state(self, files):
        """Calls that read scripts or ask git, in a repository of this many files."""
        self.repo.write({f"src/pkg{n // 50}/part{n // 10}/file{n}.py": f"a = {n}\n" for n in range(files)})
        targets = "".join(f"step{n}:\n\t$(PYTHON) -m tool{n} --out build/{n}\n" for n in range(40))
        self.repo.write({
            "package.json": json.dumps({"scripts": {"pretest": "eslint .", "test": "tsc && vitest run"}}),
            "Makefile": f"PYTHON = python3\ntest: step1 step2\n\t$(PYTHON) -m pytest\n{targets}",
            "check.sh": "set -e\n" + 'if [ -d src ]; then echo "step" && ls src | wc -l; fi\n' * 30,
        })  # fmt: skip
        self.repo.commit()
        commands = ["npm test", "make test", "bash check.sh", "grep -rn TODO .", "rm src/pkg1/part5/file50.py"]
        commands += ["rm -rf src/pkg1", "git restore src/pkg1", "git reset --hard", "git switch -c topic", "git stash"]
        rounds = 21 if files < 10_000 else 5
        for command in commands:
            self.hook("guard", f"{files:,} files: `{command}`", self.bash(command), rounds)
        self.hook("undo", f"{files:,} files, nothing changed", self.output("ok"), rounds)
        self.hook("git status", f"{files:,} files", self.output("ok"), rounds, line="git status")

    def others(self):
        context = [{"text": "A note."}, {"file": "manual/intro.md", "prompt": "release"}]
        self.repo.policy(rules=many_rules(8), context=context, verify=[{"id": "a", "run": "true", "paths": "lib"}])
        self.hook("audit", "short", self.output("ok"))
        self.hook("audit", "1 MB of output", self.output(SOURCE[: 10**6]), 5)
        self.hook("redact", "before a command", self.bash("npm test"))
        self.hook("redact", "3 KB of code", self.output(SOURCE[:3000]))
        for size in (1, 10):
            self.hook("redact", f"{size} MB of code", self.output(SOURCE[: 10**6] * size), 5)
        self.hook(
            "redact",
            "1 MB, a CPF on each line",
            self.output(f"A customer's name,{CPF},a street and a town\n" * 19_000),
            5,
        )
        self.hook("context", "start", self.repo.event("SessionStart", source="startup"))
        self.hook("context", "prompt", self.repo.event("UserPromptSubmit", prompt="Prepare the release"))
        self.hook("verify", "batch with no check", self.repo.event("PostToolBatch", tool_calls=[{"tool_name": "Edit"}]))
        self.hook("verify", "stop, uncommitted files", self.repo.event("Stop"))
        self.repo.commit()
        self.hook("verify", "stop, clean tree", self.repo.event("Stop"))

    def commands(self):
        lines = [command for command, _ in examples() if "\n" not in command]
        for count in (10_000, 100_000):
            file = put(
                self.repo.base / "commands", "".join(f"{lines[n % len(lines)]}; ls a{n}\n" for n in range(count))
            )
            self.command(f"replay, {count:,} commands", f"python3 .claude/hooks/guard.py replay {file}")
        for count in (100_000, 1_000_000):
            self.command(f"report, {count:,} lines", f"python3 .claude/hooks/audit.py report {self.write_log(count)}")
        self.command("the same as a page", f"python3 .claude/hooks/audit.py report --html {self.repo.base}/fleet.jsonl")
        self.repo.write({f"drafts/{n // 100}/{n}.md": f"Draft {n}\n" for n in range(1000)})
        watch = self.repo.wired("undo", "PostToolUse")
        for _ in range(5):  # a look copies for a limited time
            self.milliseconds(watch, json.dumps(self.output("ok")).encode())
        self.command("undo list, 1,000 files", "python3 .claude/hooks/undo.py list")
        self.command("undo restore, 1,000 files", "rm -r drafts && python3 .claude/hooks/undo.py restore drafts")
        self.command("explain", "python3 .claude/hooks/guard.py explain 'make test'")
        self.command("doctor", "python3 .claude/hooks/doctor.py")
        self.command("install", f"python3 {HOOKS}/install.py $(mktemp -d {self.repo.base}/XXXX)")

    def write_log(self, count):
        kinds = [self.repo.log("tool-audit")[0], *self.repo.log("guard")[:400:57]]
        lines = (json.dumps(kinds[n % len(kinds)] | {"tool_use_id": f"toolu_{n:024}"}) + "\n" for n in range(count))
        with open(self.repo.base / "fleet.jsonl", "w") as log:
            log.writelines(lines)
        return log.name

    def behind_a_long_log(self):
        log = Path(self.write_log(1_000_000))
        log.rename(self.repo.runtime / f"tool-audit.{time.strftime('%Y-%m-%d')}.1.jsonl")
        self.hook("audit", "a million lines behind it", self.output("ok"))


def main():
    bench = Bench(sys.argv[1])
    try:
        print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
        print("| hook | input | ms | floor ms | of the floor | faster than the peer | peak MB |\n" + "|---" * 7 + "|")
        bench.guard()
        bench.for_the_user()
        bench.for_a_machine()
        bench.others()
        bench.behind_a_long_log()
        bench.state(1300)
        bench.commands()
        bench.state(200_000)
        print("\n| command | seconds | peak MB |\n|---|---|---|", *bench.command_rows, sep="\n")
    finally:
        bench.repo.remove()


if __name__ == "__main__":
    main()
