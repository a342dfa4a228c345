"""A git command asks only if it would lose something, or if git can't tell."""

from tests.support import SceneTest, put, rules_of


class WorkingFiles(SceneTest):
    def test_with_unsaved_work(self):
        self.expect("""
            [git-discard]
            git restore lib
            git checkout -- lib/main.py
            git -C lib reset --hard
            git rm -f lib/main.py
            git clean -fd
            git clean -f ideas
            git restore unknown.txt
            git restore "$file"
            git stash --keep-index && git reset --hard
            git stash && git stash pop && git restore .
            git stash && git clean -fd
            git stash && echo a >> lib/main.py && git reset --hard
            ssh example.com git reset --hard
            git --git-dir=../other/.git restore manual
            [pass]
            git restore manual
            git checkout HEAD -- manual/intro.md
            git rm -rf manual
            git rm lib/main.py
            git clean -f
            git clean -fd -e ideas
            git clean -fdx dist node_modules
            git stash && git reset --hard && git stash pop
            git stash -u && git clean -fd
            cd /tmp/scratch && git reset --hard
        """)
        self.assertIn("Discards uncommitted changes in lib/main.py.", self.reason("git reset --hard"))

    def test_with_none(self):
        self.repo.commit()
        (self.repo.root / "manual/intro.md").unlink()
        self.expect("""
            [pass]
            git reset --hard
            git checkout .
            git switch -f -c topic
            git clean -fd
            echo a >> lib/main.py && git restore manual
            [git-discard]
            echo a >> lib/main.py && git reset --hard
            git apply a.patch && git checkout .
            git clean -fdX
            git submodule foreach git reset --hard
            git reset --soft HEAD~1 && git reset --hard
            git rm --cached lib/main.py && git clean -f lib
            git reset --hard unknown
        """)

    def test_staged_is_not_saved(self):
        self.repo.git("add", "lib")
        self.expect("""
            [git-discard]
            git reset --hard
            git restore -SW lib
            git restore -S lib && git restore lib
            [pass]
            git restore lib
        """)

    def test_an_untracked_file_in_the_way(self):
        self.repo.commit()
        self.repo.stage({"plan.md": "theirs"}, ["branch later", "reset -q --hard HEAD~1"])
        self.expect("[pass]\ngit reset --hard later\ngit checkout later -- plan.md")
        put(self.repo.root / "plan.md", "mine")
        self.expect("[git-discard]\ngit reset --hard later\ngit checkout later -- plan.md")

    def test_submodules(self):
        self.repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(self.repo.root), "sub")
        self.repo.commit()
        commands = "git rm -f sub\ngit reset --hard --recurse-submodules\ngit submodule deinit -f --all"
        self.expect(f"[pass]\n{commands}")
        put(self.repo.root / "sub/lib/main.py", "mine")
        self.expect(f"[git-discard]\n{commands}\n[pass]\ngit reset --hard")

    def test_a_side_of_a_conflict(self):
        self.repo.commit()
        self.repo.stage({"a": "1"}, ["checkout -qb other HEAD~1"])
        self.repo.stage({"a": "2"}, ["merge -"], {"lib/main.py": "mine"})
        self.expect("[pass]\ngit checkout --theirs a\ngit restore --ours a\n[git-discard]\ngit checkout --ours .")


class Commits(SceneTest):
    def setUp(self):
        super().setUp()
        self.repo.commit()
        self.repo.stage(git=["branch -M main", "branch merged HEAD~1", "checkout -qb topic"])
        self.repo.stage({"new.md": "a"}, ["checkout -q main"])

    def test_branches(self):
        self.expect("""
            [pass]
            git branch -D merged
            git branch --delete --force merged
            git branch -d topic
            git branch -Dr origin/topic
            git pull && git branch -D merged
            git reset --hard HEAD~1
            git checkout -B merged
            git checkout -B new merged
            git branch -f merged main
            git branch -f --list topic
            git branch -M main merged
            git checkout topic && git branch backup && git reset --hard HEAD~1
            [git-discard]
            git branch -D topic
            git branch -D unknown
            git branch -f topic main
            git branch -M main topic
            git branch --contains topic && git branch -D topic
            git rebase topic && git reset --hard HEAD~1
            git checkout -B topic
            git switch -C topic main
            git checkout topic && git reset --hard HEAD~1
            git commit --allow-empty -m a && git reset --hard HEAD~1
            git checkout merged && git commit -m a && git checkout main && git branch -D merged
        """)
        self.assertIn("Drops 1 commit that only topic holds.", self.reason("git branch -D topic"))

    def test_two_that_hold_each_other(self):
        self.repo.git("branch", "twin", "topic")
        self.expect("[pass]\ngit branch -D topic\n[git-discard]\ngit branch -D topic twin")
        self.repo.git("update-ref", "refs/remotes/origin/topic", "topic")
        self.expect("[pass]\ngit branch -D topic twin")


class Worktrees(SceneTest):
    def exit_worktree(self, **given):
        return rules_of(self.repo.judge(given, "ExitWorktree", cwd=self.repo.root.parent / "side"))

    def test_removing_one(self):
        self.repo.git("worktree", "add", "-q", "../side")
        self.expect("[pass]\ngit worktree remove -f ../side\n[git-discard]\ngit worktree remove -f ../unknown")
        self.assertEqual(self.exit_worktree(action="remove", discard_changes=True), [])

        put(self.repo.root.parent / "side/new.md", "a")
        self.expect("[git-discard]\ngit worktree remove -f ../side\n[pass]\ngit worktree remove ../side")
        self.assertEqual(self.exit_worktree(action="remove", discard_changes=True), ["git-discard"])
        self.assertEqual(self.exit_worktree(action="remove"), [])

        for line in ("add -A", "commit -qm More"):
            self.repo.git("-C", "../side", *line.split())
        self.expect("[pass]\ngit worktree remove -f ../side")
        self.assertEqual(self.exit_worktree(action="remove", discard_changes=True), ["git-discard"])
