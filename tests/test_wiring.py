"""The wired line starts the right Python, survives damaged bytecode, and says what is wrong when it can't start."""

import os
import sys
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


class Wiring(RepoTest):
    opt_ins = "redact context verify undo"

    def shim(self, text):
        """Put a shell script in python3's place."""
        (self.repo.bin / "python3").unlink()
        put(self.repo.bin / "python3", f"#!/bin/sh\n{text}\n").chmod(0o755)

    def each_script_says(self, message):
        for script, event in FIRST_EVENTS.items():
            with self.subTest(script):
                done = self.repo.send(script, self.repo.call("Bash", {"command": "ls"}, event))
                self.assertRegex(done.stderr, rf"^{script}\.py {message}[^\n]*\n$")
                self.assertEqual((done.stdout, done.returncode == 2), ("", script in BLOCKING))

    def test_the_interpreter_is_not_chosen_in_the_agents_folder(self):
        self.shim("pwd")
        for script, event in FIRST_EVENTS.items():
            line, root = self.repo.wired(script, event), str(self.repo.root)
            done = self.repo.run("/bin/sh", "-c", line, cwd=self.repo.root / "lib", CLAUDE_PROJECT_DIR=root)
            self.assertEqual(done.stdout.strip(), root if script == "verify" else "/")

    def test_an_interpreter_that_exits_2_does_not_make_undo_block(self):
        self.shim("exit 2")
        self.assertEqual(self.repo.send("undo", self.repo.call("Bash", {"command": "ls"})).returncode, 1)

    def test_a_python_that_says_it_is_too_old(self):
        self.shim(f'exec "{os.path.realpath(sys.executable)}" -IS -c "import sys; sys.version_info = (3, 8); $3" "$4"')
        self.each_script_says(r"needs Python 3\.9 or later")

    def test_real_pythons_that_are_too_old(self):
        if not OLD_PYTHONS:
            self.skipTest("pyenv has no Python 3 below 3.9")
        for python in OLD_PYTHONS:
            self.shim(f'exec "{python}" "$@"')
            self.each_script_says(r"needs Python 3\.9 or later")

    def test_damaged_bytecode_blocks_nothing_and_is_written_anew(self):
        self.repo.bash("ls")
        (cached,) = self.repo.hooks.glob("__pycache__/guard.*.pyc")
        whole = cached.read_bytes()
        for damaged in (whole[:16], whole[:5000], whole[:16] + bytes(5000)):
            put(cached, damaged)
            self.assertEqual(self.repo.bash("ls").decision, "pass")
            self.assertEqual(self.repo.bash(FORCE).decision, "deny")
            self.assertGreater(cached.stat().st_size, len(damaged))

    def test_scripts_that_are_empty_or_cut_off(self):
        for text in ("", "def main("):
            for script in FIRST_EVENTS:
                put(self.repo.hooks / f"{script}.py", text)
            self.each_script_says("is missing or damaged; a person must install it again")

    def test_scripts_that_are_missing(self):
        for script in FIRST_EVENTS:
            (self.repo.hooks / f"{script}.py").unlink()
        self.each_script_says("is missing or damaged; a person must install it again")
