"""Undo says when unsaved work has gone, and only then. Every loss is made in a throwaway repository."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

from tests.support import RepoTest, put

GIT = 'git() { command git -c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always "$@"; }'
SIDE = "git checkout -qb side; echo side > side.txt; git add side.txt; git commit -qm Side; git checkout -q -"
RIVALS = (
    "git checkout -qb side; echo side > manual/intro.md; echo side > side.txt; git add manual side.txt;"
    "git commit -qm Side; git checkout -q -; echo main > manual/intro.md; git commit -qm Main manual"
)
CONFLICT = f"{RIVALS}; git merge side || true"
TWO_COMMITS = "seq 50 > a.py; git add a.py; git commit -qm A; seq 51 > a.py; git commit -qm B a.py"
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
    ("seq 50 > a.py", "rm a.py; seq 49 > b.py", "a.py"),
    ("git stash -q; git stash pop -q", "git checkout -q lib", "lib/main.py"),
    ("", "echo other > ideas/next.md", "ideas/next.md"),
    ("seq 50 | tee .env > .env.sample; echo KEY=1 >> .env", "cp .env.sample .env", ".env"),
    ("printf 'PNG\\0data' > logo.png", "echo 'Not found' > logo.png", "logo.png"),
    ("mkdir env; touch env/pyvenv.cfg; echo mine > env/model.py", "rm -r env", "env/model.py"),
    ("echo Day one > travel; echo Day two > travel-journal", "rm travel-journal", "travel-journal"),
    ("mkdir -p env/lib/python3 env/bin; echo x | tee env/pyvenv.cfg env/lib/python3/a > env/bin/a", "rm -r env", ""),
    ("echo 'f(a,b)' > a.py", r"printf 'f(\n  a,\n  b,\n)' > a.py", ""),
    ("seq 50 > a.py", "sed s/4/four/ a.py > b; mv b a.py", ""),
    ("printf 'PNG\\0data' > logo.png", "printf 'PNG\\0other' > logo.png", ""),
    (f"{TWO_COMMITS}; echo mine >> a.py", "git checkout -q HEAD~1 -- a.py", "a.py"),
    (f"{TWO_COMMITS}; echo mine >> a.py", "git show HEAD~1:a.py > a.py", "a.py"),
    (f"{TWO_COMMITS}; echo mine >> a.py", "sed /49/d a.py > b; mv b a.py; git add a.py", ""),
    ("mkdir -p env/lib; touch env/pyvenv.cfg; echo mine > env/lib/mine.py", "rm -r env", "env/lib/mine.py"),
    ("printf 'SQL\\0' > a.db; echo rows > a.db-wal", "rm a.db-wal", "a.db"),
    ("", "cp ideas/next.md old.md; echo other > ideas/next.md", ""),
    (INNER, "git -C inner commit -qam Two", ""),
    (CONFLICT, "git merge --abort", ""),
    (RIVALS, "git rebase --autostash side || true", ""),
    (f"{RIVALS}; git rebase --autostash side || true", "git rebase --abort", ""),
    (f"{SIDE}; git checkout -q side -- side.txt", "git rm -qf side.txt", ""),
    ("git clone -q . reference", "rm -rf reference", ""),
    ("", "echo more >> lib/main.py; echo more >> ideas/next.md", ""),
    ("", "mv ideas plans", ""),
    ("", "echo more >> lib/main.py; git commit -qam More", ""),
    ("", "git checkout -qb side; git add ideas; git commit -qm Ideas; git checkout -q -", ""),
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
# What a call does after making trial/a.py and `b c.py`, what the next call does and says, and what that loses.
OWN_FILES = [
    ("", "rm 'b c.py'", ""),
    ("", "cd trial && rm -f ./a.py", ""),
    ("", "rm -r trial/", ""),
    ("", 'rm -r \\\n "$PWD/trial">/dev/null', ""),
    ("", "mv trial/a.py a.py; echo more >> a.py", ""),
    ("", "echo other > trial/a.py", ""),
    ("", "rm trial/*.py", "trial/a.py"),
    ("", "cat trial/a.py; git clean -qfd tri*", "trial/a.py"),
    ("", "rm -r trial .env", ".env"),
    ("mv ideas/next.md trial", "rm -r trial", "trial/next.md"),
]


class UndoTest(RepoTest):
    opt_ins = "undo"

    def setUp(self):
        super().setUp()
        self.store = self.repo.home / ".claude/runtime/claude-undo/v2"

    def shell(self, line, cwd=None):
        done = self.repo.run("sh", "-ec", f"{GIT}\n{line}", cwd=cwd)
        self.assertEqual(done.returncode, 0, done.stderr)

    def send(self, call, name="PreToolUse"):
        done = self.repo.send("undo", call | {"hook_event_name": name})
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.reply.get("systemMessage", "")

    def begin(self, command="tidy", **fields):
        return self.repo.call("Bash", {"command": command}, **fields)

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
                said = self.during(line, command=line)
                self.assertRegex(said, rf"^undo.py: unsaved work has gone: {lost}\. To" if lost else "^$")

    def test_the_agents_own_files(self):
        for before, line, lost in OWN_FILES:
            with self.subTest(line):
                self.setUp()
                self.assertEqual(self.during(f"mkdir trial; echo a > trial/a.py; echo b > 'b c.py'; {before}"), "")
                self.assertRegex(self.during(line, command=line), rf"gone: {lost}\. To" if lost else "^$")

    def test_what_the_agent_deletes_by_name_is_kept_all_the_same(self):
        self.during("echo trial > try.py")
        self.during("rm try.py", command="rm try.py")
        self.undo("restore", "try.py")
        self.assertEqual(self.text("try.py"), "trial\n")

    def test_a_file_is_the_users_in_a_later_conversation_or_once_they_edit_it(self):
        self.during("echo a > a.py; echo b > b.py")
        self.assertIn("gone: a.py", self.during("rm a.py", command="rm a.py", session_id="later"))
        self.shell("echo mine >> b.py")
        self.assertIn("gone: b.py", self.during("rm b.py", command="rm b.py"))

    def test_the_users_work_stays_theirs_through_a_stash(self):
        self.during("git stash -qu -- ideas")
        self.during("git stash apply -q")
        self.during("git stash drop -q")
        self.assertIn("gone: ideas/next.md", self.during("rm -r ideas", command="rm -r ideas"))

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
        runtime = self.store.parents[1]
        self.assertEqual({path.stat().st_mode & 0o077 for path in (runtime, *runtime.rglob("*"))}, {0})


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
