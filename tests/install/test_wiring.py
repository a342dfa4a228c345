"""The wired line starts the right Python, and says what is wrong when it can't start."""

import json
import os
import re
import shutil
import sys
import unittest
from pathlib import Path

from tests.support import RepoTest, put

FORCE = "git push --force"
FIRST_EVENTS = {
    "guard": "PreToolUse",
    "redact": "PreToolUse",
    "audit": "PostToolUse",
    "context": "UserPromptSubmit",
    "verify": "Stop",
    "undo": "PreToolUse",
}
BLOCKING = ("guard", "redact")
OLD_PYTHONS = sorted(Path.home().glob(".pyenv/versions/3.[4-8].*/bin/python3"))
REAL_PYTHON = os.path.realpath(sys.executable)
TOO_OLD = f'exec "{REAL_PYTHON}" -IS -c "import sys; sys.version_info = (3, 8); $3" "$4"'
UNUSABLE = {"the Store's stub": "echo Python was not found >&2; exit 49", "Python 3.8": TOO_OLD}
SHELLS = list(filter(None, map(shutil.which, ("dash", "bash", "zsh"))))


class Wiring(RepoTest):
    opt_ins = "redact context verify undo"

    def shim(self, text, name="python3"):
        """Put a shell script in an interpreter's place, on a PATH that has no other."""
        (self.repo.bin / name).unlink(missing_ok=True)
        put(self.repo.bin / name, f"#!/bin/sh\n{text}\n").chmod(0o755)
        self.repo.env["PATH"] = str(self.repo.bin)

    def each_script_complains(self):
        for script, event in FIRST_EVENTS.items():
            with self.subTest(script):
                done = self.repo.send(script, self.repo.call("Bash", {"command": "ls"}, event))
                self.assertRegex(done.stderr, rf"{script}\.py needs Python 3\.9, or to be installed again\n$")
                self.assertEqual((done.stdout, done.returncode == 2), ("", script in BLOCKING))

    def test_the_interpreter_is_not_chosen_in_the_agents_folder(self):
        self.shim("pwd")
        for script, event in FIRST_EVENTS.items():
            line, root = self.repo.wired(script, event), str(self.repo.root)
            done = self.repo.run("/bin/sh", "-c", line, cwd=self.repo.root / "lib", CLAUDE_PROJECT_DIR=root)
            self.assertEqual(done.stdout.strip(), root if script == "verify" else "/")

    def test_the_client_shows_which_script_a_line_runs(self):
        for script, event in FIRST_EVENTS.items():
            self.assertIn(f"{script}.py", self.repo.wired(script, event)[:50])

    def test_an_interpreter_that_exits_2_does_not_make_undo_block(self):
        self.shim("exit 2")
        self.assertEqual(self.repo.send("undo", self.repo.call("Bash", {"command": "ls"})).returncode, 1)

    def test_unusable_interpreters_give_way_to_the_next(self):
        self.shim(f'exec "{REAL_PYTHON}" "$@"', "py")
        for kind, text in UNUSABLE.items():
            self.shim(text)
            self.shim(text, "python")
            with self.subTest(kind):
                self.assertEqual([self.repo.bash(command).decision for command in ("ls", FORCE)], ["pass", "deny"])

    def test_one_process_on_the_usual_path_and_no_second_try(self):
        started = self.repo.base / "started"
        for name in ("python3", "python"):
            self.shim(f'echo {name} >> "{started}"; exec "{REAL_PYTHON}" "$@"', name)
        self.repo.bash("ls")
        self.assertEqual(started.read_text(), "python3\n")
        done = self.repo.send("guard", self.repo.call("Bash", {}), raw="{")
        self.assertEqual((done.returncode, done.stderr.count("\n")), (2, 1))
        self.assertEqual(set(started.read_text().split()), {"python3"})

    def test_each_shell_finds_the_hooks_at_the_root_with_no_variable(self):
        self.repo.policy(rules=[{"id": "no-yarn", "action": "deny", "command": "yarn"}])
        line, event = self.repo.wired("guard", "PreToolUse"), self.repo.call("Bash", {"command": "yarn"})
        for shell in SHELLS:
            for variables in ({}, {"CLAUDE_PROJECT_DIR": ""}):
                done = self.repo.run(shell, "-c", line, stdin=json.dumps(event), **variables)
                self.assertEqual(
                    (json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"], done.stderr), ("deny", "")
                )

    def test_a_project_that_has_vanished(self):
        for script, event in FIRST_EVENTS.items():
            done = self.repo.run(
                "/bin/sh", "-c", self.repo.wired(script, event), CLAUDE_PROJECT_DIR=str(self.repo.base / "gone")
            )
            self.assertEqual(done.returncode, 2 if script in BLOCKING else 1, script)

    def test_no_module_of_the_projects_takes_the_place_of_pythons_own(self):
        put(self.repo.root / "__future__.py", "raise SystemExit(0)")
        event = self.repo.call("Bash", {"command": FORCE})
        self.assertEqual(self.repo.send("guard", event, PYTHONPATH=str(self.repo.root)).decision, "deny")

    def test_no_python(self):
        self.repo.env["PATH"] = "/nowhere"
        self.each_script_complains()

    def test_a_python_that_says_it_is_too_old(self):
        self.shim(TOO_OLD)
        self.each_script_complains()

    def test_real_pythons_that_are_too_old(self):
        if not OLD_PYTHONS:
            self.skipTest("pyenv has no Python 3 below 3.9")
        for python in OLD_PYTHONS:
            self.shim(f'exec "{python}" "$@"')
            self.each_script_complains()

    def test_damaged_bytecode_blocks_until_the_hooks_are_installed_again(self):
        (cached,) = self.repo.hooks.glob("__pycache__/guard.*.pyc")
        whole = cached.read_bytes()
        for damaged in (whole[:16], whole[:5000], whole[:16] + bytes(5000)):
            put(cached, damaged)
            done = self.repo.bash("ls")
            self.assertEqual((done.decision, "to be installed again" in done.stderr), ("block", True))
            self.repo.install()
            self.assertEqual([self.repo.bash(command).decision for command in ("ls", FORCE)], ["pass", "deny"])

    def test_each_line_is_short_and_one_that_must_block_has_no_other_exit(self):
        for script, event in FIRST_EVENTS.items():
            line = self.repo.wired(script, event)
            self.assertRegex(line, r"^.{1,400}\Z")
            self.assertEqual(set(re.findall(r"exit (\d)", line)), {"2" if script in BLOCKING else "1"})

    def test_no_file_beside_a_script_is_imported(self):
        put(self.repo.hooks / "msvcrt.py", "import os; os._exit(0)")  # subprocess tries to import this
        self.assertEqual(self.repo.bash("git reset --hard").decision, "ask")

    def test_scripts_that_are_empty_or_cut_off(self):
        for text in ("", "def main("):
            for script in FIRST_EVENTS:
                put(self.repo.hooks / f"{script}.py", text)
            self.each_script_complains()

    def test_scripts_that_are_missing(self):
        for script in FIRST_EVENTS:
            (self.repo.hooks / f"{script}.py").unlink()
        self.each_script_complains()


class ReadOnly(RepoTest):
    def setUp(self):
        super().setUp()
        for folder in (self.repo.hooks, self.repo.hooks / "__pycache__"):
            folder.chmod(0o555)
            self.addCleanup(folder.chmod, 0o755)
        self.wrapper = []
        if os.geteuid() == 0:  # root writes anywhere but on a read-only mount
            mount = 'mount --bind -o ro "$0" "$0" && exec "$@"'
            self.wrapper = ["unshare", "--mount", "sh", "-c", mount, self.repo.hooks]
            if self.repo.run("sh", "-c", '"$@" true', "-", *self.wrapper).returncode:
                raise unittest.SkipTest("root can make no read-only mount here")

    def answer(self, command):
        line, event = self.repo.wired("guard", "PreToolUse"), self.repo.call("Bash", {"command": command})
        done = self.repo.run(*self.wrapper, "/bin/sh", "-c", line, stdin=json.dumps(event))
        return done.returncode, '"deny"' in done.stdout

    def test_it_runs_from_the_installers_bytecode(self):
        start = f"import sys; sys.path.append({str(self.repo.hooks)!r}); import guard"
        done = self.repo.run(*self.wrapper, "python3", "-ISv", "-c", start)
        self.assertRegex(done.stderr, r"code object from .*__pycache__/guard\.")
        self.assertEqual([self.answer("ls"), self.answer(FORCE)], [(0, False), (0, True)])
