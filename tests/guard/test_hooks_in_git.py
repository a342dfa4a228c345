"""Git can take the hooks away, and asking git must run nothing of the project's."""

import os

from tests.support import RepoTest, put, rows, rules_of

COMMITTED = """
[hook-config]
git checkout before
git switch before
git switch -c topic before
git checkout -b topic before
git checkout HEAD~1
git checkout -
git checkout theirs
git -C lib switch --detach before
git switch --orphan empty
git reset --hard before
git reset --keep before
git restore --source before .
git revert HEAD
git revert --no-edit before..HEAD
git rebase --onto before HEAD
git branch topic before && git switch topic
git sparse-checkout set --no-cone '/*' '!/.claude'
git bisect start HEAD before
git sparse-checkout set lib
git sparse-checkout init --cone
[pass]
git checkout same
git checkout -b topic
git switch -c topic
git checkout no-such-branch
git checkout before -- lib
git reset --soft before
git stash -u
git sparse-checkout set lib .claude
git sparse-checkout disable
git -C nested checkout before
"""
UNCOMMITTED = """
[hook-config]
git stash -u
git stash push --include-untracked -m wip
git stash --all
git add -A && git stash
git stash -u -- .claude
git clean -fd
[pass]
git stash
git stash push -u lib
git stash push -u -- . ':!.claude'
git stash pop
git checkout before
git clean -fd ideas
"""


class TakenAway(RepoTest):
    def setUp(self):
        super().setUp()
        self.repo.git("branch", "before")

    def check(self, table):
        for command, expected in rows(table):
            with self.subTest(command):
                self.assertEqual("hook-config" in rules_of(self.repo.judge(command)), bool(expected))

    def test_once_they_are_committed(self):
        self.repo.git("update-ref", "refs/remotes/origin/theirs", "HEAD")
        self.repo.git("checkout", "-q", "before")
        self.repo.git("checkout", "-qb", "with-hooks")
        self.repo.commit()
        self.repo.git("branch", "same")
        self.repo.git("init", "-q", "nested")
        self.check(COMMITTED)

    def test_before_they_are_committed(self):
        self.check(UNCOMMITTED)

    def test_where_git_ignores_them(self):
        put(self.repo.root / ".git/info/exclude", ".claude\n")
        self.check("[hook-config]\ngit stash -a\ngit clean -fdx\n[pass]\ngit stash -u\ngit clean -fd")

    def test_where_only_the_wiring_is_new(self):
        wired = self.repo.settings.read_bytes()
        put(self.repo.settings, "{}")
        self.repo.commit()
        put(self.repo.settings, wired)
        self.check("[hook-config]\ngit stash\ngit checkout .\ngit restore .claude\n[pass]\ngit restore lib")


class Filters(RepoTest):
    def test_judging_runs_none(self):
        put(self.repo.root / ".git/info/attributes", "* filter=spy\n")
        self.repo.git("config", "filter.spy.clean", f"touch {self.repo.base}/ran; cat")
        self.repo.git("config", "filter.spy.required", "true")
        os.utime(self.repo.root / "manual/intro.md", (1, 1))
        self.assertEqual(self.repo.bash("rm -rf manual").decision, "pass")
        for command in ("git stash", "git reset --hard", "git checkout .", "rm -rf lib"):
            self.repo.bash(command)
        self.assertFalse((self.repo.base / "ran").exists())
