"""Undo says when unsaved work has gone, and only then. Every loss is made in a throwaway repository."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

from tests.support import RepoTest, put

GIT = 'git() { command git -c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always "$@"; }'
SIDE = "git switch -qc side; echo side > side.txt; git add side.txt; git commit -qm Side; git switch -q -"
RIVALS = (
    "git switch -qc side; echo side > manual/intro.md; echo side > side.txt; git add manual side.txt;"
    "git commit -qm Side; git switch -q -; echo main > manual/intro.md; git commit -qm Main manual"
)
CONFLICT = f"{RIVALS}; git merge side || true"
INNER = "git init -q inner; cd inner; echo one > a; git add a; git commit -qm A; echo two > a"
# What happened before the call, what the call does, and what it loses.
CALLS = [
    ("", "rm -r ideas", "ideas/next.md"),
    ("", "git checkout -q lib", "lib/main.py"),
    ("", "git reset -q --hard; git clean -qxdf -e .claude", ".env, ideas/next.md, lib/main.py and 1 more"),
    ("", "git add ideas lib; git reset -q --hard", "ideas/next.md, lib/main.py"),
    ("git update-index --assume-unchanged lib/main.py", "rm lib/main.py", "lib/main.py"),
    (SIDE, "git branch -qD side", "branch side"),
    ("git stash -q", "git stash drop -q", r"stash \w{8}"),
    ("", ": > ideas/next.md", "ideas/next.md"),
    ("git add lib; echo more >> lib/main.py", "git commit -qm Part; git reset -q --hard", "lib/main.py"),
    (INNER, "git -C inner reset -q --hard", "inner/a"),
    (f"{CONFLICT}; echo resolved > manual/intro.md", "git merge --abort", "manual/intro.md"),
    (f"{RIVALS}; git rebase --autostash side || true", "rm -r .git/rebase-merge", r"stash \w{8}"),
    ("seq 50 > a.py", "rm a.py; seq 40 90 > b.py", "a.py"),
    ("seq 50 > a.py", "mv a.py b.py; echo more >> b.py", ""),
    (INNER, "git -C inner commit -qam Two", ""),
    (CONFLICT, "git merge --abort", ""),
    (RIVALS, "git rebase --autostash side || true", ""),
    (f"{RIVALS}; git rebase --autostash side || true", "git rebase --abort", ""),
    (f"{SIDE}; git checkout -q side -- side.txt", "git rm -qf side.txt", ""),
    ("git clone -q . reference", "rm -rf reference", ""),
    ("", "echo more >> lib/main.py; echo other > ideas/next.md", ""),
    ("", "mv ideas plans", ""),
    ("", "echo more >> lib/main.py; git commit -qam More", ""),
    ("", "git switch -qc side; git add ideas; git commit -qm Ideas; git switch -q -", ""),
    ("", "git stash -qu -- ideas lib", ""),
    ("git stash -qu -- ideas lib", "git stash pop -q", ""),
    ("git stash -q; git stash apply -q", "git stash drop -q", ""),
    ("git branch merged", "git branch -qd merged", ""),
    (SIDE, "git branch -m side aside", ""),
    ("echo x > dist/main.js; echo x > run.log", "rm -r dist node_modules run.log", ""),
    ("mkdir vendor; echo vendor >> .gitignore; echo x > vendor/a", "rm -r vendor", ""),
    ("", "rm manual/intro.md", ""),
    ("touch empty; echo rows > a.db-wal", "rm empty a.db-wal", ""),
]


class UndoTest(RepoTest):
    opt_ins = "undo"

    def setUp(self):
        super().setUp()
        self.store = self.repo.root / ".git/claude-undo"

    def shell(self, line, cwd=None):
        done = self.repo.run("sh", "-ec", f"{GIT}\n{line}", cwd=cwd)
        self.assertEqual(done.returncode, 0, done.stderr)

    def send(self, call, name="PreToolUse"):
        done = self.repo.send("undo", call | {"hook_event_name": name})
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.reply.get("systemMessage", "")

    def begin(self, **fields):
        return self.repo.call("Bash", {"command": "tidy"}, **fields)

    def during(self, line, ending="PostToolUse", **fields):
        """What the user is told around a call that does this."""
        call = self.begin(**fields)
        said = self.send(call)
        self.shell(line, fields.get("cwd"))
        return said + self.send(call, ending)

    def undo(self, *arguments, **options):
        return self.repo.script("undo", *arguments, **options)

    def text(self, path):
        return (self.repo.root / path).read_text()


class Telling(UndoTest):
    def test_what_counts_as_a_loss(self):
        for before, line, lost in CALLS:
            with self.subTest(line):
                self.setUp()
                self.shell(before)
                self.assertRegex(self.during(line), rf"^undo.py: unsaved work has gone: {lost}\. To" if lost else "^$")

    def test_the_model_is_told_after_a_failed_call_too(self):
        self.send(call := self.begin())
        self.shell("rm .env")
        output = self.repo.send("undo", call | {"hook_event_name": "PostToolUseFailure"}).output
        self.assertEqual(output["hookEventName"], "PostToolUseFailure")
        self.assertIn("python3 .claude/hooks/undo.py restore 1\n", output["additionalContext"])

    def test_a_loss_between_calls_is_blamed_on_neither(self):
        self.during("true")
        self.shell("rm .env")
        self.assertEqual(self.during("true"), "")

    def test_a_loss_that_another_call_sees_first_is_told_once(self):
        self.send(first := self.begin())
        self.shell("rm .env")
        self.assertEqual(self.during("true"), "")
        self.assertIn("gone: .env", self.send(first, "PostToolUse"))

    def test_parallel_calls_tell_each_loss_once(self):
        names = [f"draft{number}" for number in range(3)]
        self.repo.write({name: name for name in names})
        with ThreadPoolExecutor() as pool:
            said = "".join(pool.map(self.during, [f"rm {name}" for name in names]))
        self.assertEqual([said.count(name) for name in names], [1, 1, 1])

    def test_a_users_copy_beside_the_repositorys_makes_one_message(self):
        own = self.repo.root / ".claude/hooks/undo.py"
        scripts, call = [own, put(self.repo.home / ".claude/hooks/undo.py", own.read_text())], self.begin()

        def send_to_both(name):
            event = json.dumps(call | {"hook_event_name": name})
            line = 'printf %s "$1" | python3 "$2" & printf %s "$1" | python3 "$3"; wait'
            return self.repo.run("sh", "-c", line, "sh", event, *scripts).stdout

        self.assertEqual(send_to_both("PreToolUse"), "")
        self.shell("rm .env")
        self.assertEqual(send_to_both("PostToolUse").count("undo.py: unsaved work has gone: .env"), 1)

    def test_git_runs_nothing_of_the_repositorys_and_writes_nothing(self):
        spy = put(self.repo.base / "spy", f'#!/bin/sh\ntouch "{self.repo.base}/ran"\ncat\n')
        spy.chmod(0o755)
        self.shell(f"git config filter.a.clean {spy}; git config core.fsmonitor {spy}")
        self.shell("echo '* filter=a' > .gitattributes")
        index = (self.repo.root / ".git/index").read_bytes()
        self.assertIn("gone", self.during("touch manual/intro.md; rm .env"))
        self.assertFalse((self.repo.base / "ran").exists())
        self.assertEqual((self.repo.root / ".git/index").read_bytes(), index)

    def test_the_copies_are_for_their_owner_alone(self):
        self.during("true")
        self.assertEqual({path.stat().st_mode & 0o077 for path in (self.store, *self.store.rglob("*"))}, {0})


class Failing(UndoTest):
    def test_outside_a_repository_it_says_once_that_it_is_off(self):
        shutil.rmtree(self.repo.root / ".git")
        self.assertEqual(self.during("true").count("in no git repository"), 1)
        self.assertEqual(self.during("true"), "")

    def test_a_wrong_policy_is_named_once_in_a_conversation(self):
        self.repo.policy(undo={"days": "7"})
        self.assertEqual(self.during("true").count("a number above 0"), 1)

    def test_a_malformed_event_blocks_nothing(self):
        done = self.repo.send("undo", self.begin(), raw="{")
        self.assertEqual(done.returncode, 0)
        self.assertIn("not watched", done.reply["systemMessage"])

    def test_damaged_records_are_made_anew(self):
        self.during("true")
        for path in (*self.store.glob("*/trees/*"), *self.store.glob("*/ledger"), *self.store.glob("*/copies/*")):
            put(path, "{")
        self.assertIn("gone: .env", self.during("rm .env"))
