"""What is at stake in stashes, worktrees, submodules and stopped rebases, and where a line moves commits about."""

from tests.support import SceneTest, rules_of


class Stashes(SceneTest):
    def test_one_whose_changes_are_all_in_the_working_tree_may_go(self):
        self.repo.git("stash", "-u")
        self.expect("""
            [git-discard]
            git stash drop
            git stash apply; git stash drop
            git stash apply 1 && git stash drop
            git stash apply && git stash drop && git stash drop
            [pass]
            git stash apply && git stash drop stash@{0}
        """)
        self.repo.git("stash", "apply")
        self.expect("""
            [pass]
            git stash drop 0
            npm test > /tmp/out.log && git stash drop
            [git-discard]
            git stash drop 1
            git stash && git stash drop
            git stash pop; git stash drop
            git stash drop; git stash drop
            git stash clear
        """)
        self.repo.write({"ideas/next.md": "Another\n"})
        self.assertIn("ideas/next.md that only a stash holds", self.reason("git stash drop"))


class Worktrees(SceneTest):
    def test_an_ignored_file_goes_with_it_unless_the_main_checkout_has_the_same(self):
        self.repo.stage(git=["worktree add -q ../fix -b fix"], unsaved={"../fix/.env": "STRIPE_KEY=abc\n"})
        self.repo.write({"../fix/dist/a.js": "", "../fix/draft.md": "git refuses for this"})
        self.expect("[pass]\ngit worktree remove ../fix\nrm ../fix/.env\ngit worktree remove ../absent")
        self.repo.write({"../fix/.env": "STRIPE_KEY=other\n"})
        self.expect("[git-discard]\ngit worktree remove fix\n[delete-unsaved system-change]\nrm ../fix/.env")
        left = self.repo.judge({"action": "remove"}, "ExitWorktree", cwd=self.repo.root.with_name("fix"))
        self.assertEqual(rules_of(left), ["git-discard"])


class Submodules(SceneTest):
    def test_a_setting_takes_git_into_them(self):
        self.repo.commit()
        self.repo.git("-c", "protocol.file.allow=always", "submodule", "add", "./", "inner")
        self.repo.commit()
        self.repo.write({"inner/new.md": "a reset leaves this"})
        self.expect("[pass]\ngit reset --hard --recurse-submodules\n[git-discard]\ngit submodule deinit -f inner")
        self.repo.write({"inner/lib/main.py": "work"})
        self.expect("""
            [pass]
            git checkout -f
            [git-discard]
            git checkout -f --recurse-submodules
            git submodule update --force
            git -c submodule.recurse=true reset --hard
        """)
        self.repo.git("config", "submodule.recurse", "yes")
        self.expect("[git-discard]\ngit restore .\n[pass]\ngit reset --hard --no-recurse-submodules")


class Rebases(SceneTest):
    def test_an_abort_takes_only_what_the_rebase_made(self):
        self.repo.commit()
        self.repo.git("branch", "base")
        self.repo.stage({"lib/main.py": "mine\n", "lib/added.py": "new\n"}, git=["checkout -q base"])
        self.repo.stage({"lib/main.py": "theirs\n"}, git=["checkout -q -", "rebase base"])
        self.expect("[pass]\ngit rebase --abort\ngit rebase --skip")
        self.repo.write({"manual/intro.md": "An hour of work\n"})
        self.expect("[git-discard]\ngit rebase --abort\ngit rebase --skip")
        self.repo.git("add", "manual")
        self.assertIn("changes in manual/intro.md.", self.reason("git rebase --abort"))

    def test_other_aborts_take_only_what_is_staged(self):
        self.repo.commit()
        self.repo.git("branch", "side")
        self.repo.stage({"lib/main.py": "first\n"}, git=["tag first"])
        self.repo.stage({"lib/main.py": "mine\n"}, git=["checkout -q side"])
        self.repo.stage({"lib/main.py": "theirs\n", "lib/added.py": "new\n"}, git=["checkout -q -"])
        for verb, revision in (("merge", "side"), ("cherry-pick", "side"), ("revert", "first")):
            self.repo.stage(git=[f"{verb} {revision}"], unsaved={"manual/intro.md": "An hour of work\n"})
            self.expect(f"[pass]\ngit {verb} --abort")
            self.repo.git("add", "manual")
            self.expect(f"[git-discard]\ngit {verb} --abort")
            self.repo.git(verb, "--abort")


class OnOneLine(SceneTest):
    def setUp(self):
        super().setUp()
        self.repo.commit()
        self.repo.stage(git=["branch old", "checkout -qb try", "commit --allow-empty -qm Try", "checkout -q -"])

    def test_commits_that_it_has_put_elsewhere(self):
        self.expect("""
            [pass]
            git merge try && git branch -D try
            git tag -m Kept kept try && git branch -D try
            git checkout -b kept try && git branch -D try
            git branch -f old try && git branch -D try
            git switch old && git reset --hard try && git branch -D try
            [git-discard]
            git merge try && git reset --hard HEAD~0
            git cherry-pick try && git reset --hard HEAD~0
            git stash apply && git restore manual
            git merge --ff-only try; git branch -D try
            git merge --squash try && git branch -D try
            git tag -d try && git branch -D try
            git branch kept try && git branch -D try kept
            git branch -f old try && git branch -f old HEAD && git branch -D try
        """)

    def test_a_computed_revision(self):
        self.expect("""
            [pass]
            git restore --source "$(git merge-base old try)" lib
            git switch -C fresh "$(git rev-parse try)"
            git reset --hard "$(git rev-parse try)"
            git checkout -- $(git ls-files lib)
            [git-discard]
            git branch -f try "$(git rev-parse old)"
        """)
        self.repo.write({"lib/new.py": "work", "manual/intro.md": "work"})
        self.expect("""
            [git-discard]
            git restore --source "$(git merge-base old try)" lib
            git checkout -- $(git ls-files lib)
        """)
