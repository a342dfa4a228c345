"""What was lost comes back as it was, and a restore destroys nothing."""

import os
import time

from tests.support import put
from tests.undo.test_undo import INNER, SIDE, UndoTest


class Files(UndoTest):
    def test_bytes_modes_links_and_odd_names(self):
        names = ["odd/-rf", "odd/é x", "odd/line\nbreak", "odd/*", "odd/:(top)a"]
        self.repo.write({name: bytes(range(256)) + name.encode() for name in names})
        self.shell("chmod 751 odd/-rf; ln -s nowhere odd/link")
        self.during("rm -r odd")
        self.assertEqual(self.undo("restore").returncode, 0)
        self.assertEqual([(self.repo.root / name).read_bytes()[256:].decode() for name in names], names)
        self.assertEqual((self.repo.root / "odd/-rf").stat().st_mode & 0o777, 0o751)
        self.assertEqual(os.readlink(self.repo.root / "odd/link"), "nowhere")

    def test_empty_files_and_a_databases_log_come_back_with_the_rest(self):
        files = {"app/__init__.py": "", "app/a.db": "rows", "app/a.db-wal": "newer rows"}
        self.repo.write(files)
        self.during("rm -r app")
        self.undo("restore")
        self.assertEqual({path: self.text(path) for path in files}, files)

    def test_a_path_goes_back_one_change_and_that_can_be_undone(self):
        self.during("echo Oops > ideas/next.md")
        for expected in ("Next\n", "Oops\n"):
            self.undo("restore", "next.md", cwd=self.repo.root / "ideas")
            self.assertEqual(self.text("ideas/next.md"), expected)

    def test_an_id_brings_back_an_older_version(self):
        self.during("echo two > .env; echo two > ideas/next.md")
        self.during("echo three > .env")
        self.assertRegex(self.undo("list").stdout, r"(?m)^ +1 .* lost +\.env$")
        self.undo("restore", "1", ".env")
        self.assertEqual((self.text(".env"), self.text("ideas/next.md")), ("STRIPE_KEY=abc\n", "two\n"))

    def test_the_last_loss_leaves_the_same_calls_edits(self):
        self.during("rm .env; echo edited >> ideas/next.md")
        self.undo("restore")
        self.assertEqual((self.text(".env"), self.text("ideas/next.md")), ("STRIPE_KEY=abc\n", "Next\nedited\n"))

    def test_unsaved_work_is_replaced_only_where_it_is_named(self):
        self.during("rm .env; git checkout -q lib; : > ideas/next.md")
        self.during("echo rotated > .env")
        for words in ((), ("1",)):
            self.assertIn(".env is not restored: newer unsaved work", self.undo("restore", *words).stderr)
        texts = [self.text(path) for path in (".env", "lib/main.py", "ideas/next.md")]
        self.assertEqual(texts, ["rotated\n", "one = 2\n", "Next\n"])
        self.undo("restore", "1", ".env")
        self.assertEqual(self.text(".env"), "STRIPE_KEY=abc\n")

    def test_a_copy_that_a_commit_overtook_is_not_passed_off_as_the_last(self):
        self.during("echo final > lib/main.py; git commit -qam Final")
        self.during("echo oops > lib/main.py")
        self.assertIn("git has what lib/main.py was", self.undo("restore", "lib/main.py").stderr)

    def test_a_copy_of_what_was_committed_comes_back(self):
        self.during("git commit -qam Final")
        self.during("echo oops > lib/main.py")
        self.undo("restore", "lib/main.py")
        self.assertEqual(self.text("lib/main.py"), "one = 2\n")

    def test_a_file_that_outgrew_its_copy_is_not_promised_back(self):
        self.repo.policy(undo={"file_mb": 0.001})
        self.during("seq 1000 >> .env")
        self.assertIn("gone: .env. No copy of it is kept", self.during("rm .env"))
        self.assertEqual(self.undo("restore", ".env").returncode, 2)
        self.assertEqual(self.undo("restore", "1").returncode, 0)

    def test_a_file_in_the_place_of_a_folder_stays(self):
        self.during("rm -r ideas; echo mine > ideas")
        self.assertIn("stands in the place of its folder; move", self.undo("restore").stderr)
        self.assertEqual(self.text("ideas"), "mine\n")

    def test_it_does_not_swap_the_hooks_folder_through_a_link(self):
        self.during("ln -s old ideas/.claude")
        self.during("ln -sfn new ideas/.claude")
        self.assertIn("belongs to the hooks", self.undo("restore", "ideas").stderr)

    def test_it_follows_no_link(self):
        self.during('rm -r ideas .env; ln -s "$HOME/Photos" ideas')
        self.shell('ln -s "$HOME/.zshrc" .env')
        self.assertIn("ideas/next.md is not restored: a link", self.undo("restore", "1", ".").stderr)
        self.assertEqual(os.listdir(self.repo.home / "Photos"), ["cat.png"])
        self.assertEqual((self.repo.home / ".zshrc").read_text(), "private\n")
        self.assertEqual(self.text(".env"), "STRIPE_KEY=abc\n")

    def test_it_leaves_the_hooks_alone(self):
        self.repo.policy(version="old")
        self.during("echo {} > .claude/hooks/policy.json; echo >> .claude/settings.json")
        for path in (".claude", ".claude/hooks/policy.json", ".claude/settings.json"):
            self.assertEqual(self.undo("restore", path).returncode, 2)
        self.assertEqual(self.text(".claude/hooks/policy.json"), "{}\n")

    def test_it_does_not_replace_what_it_cannot_keep(self):
        self.repo.policy(undo={"file_mb": 0.001})
        self.during("rm .env")
        put(self.repo.root / ".env", "x" * 2000)
        self.assertIn("too big to keep", self.undo("restore").stderr)
        self.assertEqual(len(self.text(".env")), 2000)

    def test_a_damaged_copy_is_refused(self):
        self.during("rm .env")
        for copy in self.store.glob("*/copies/*"):
            put(copy, bytes(copy.stat().st_size))
        self.assertIn("its copy is damaged", self.undo("restore").stderr)

    def test_a_copy_that_is_damaged_during_the_call_is_named(self):
        self.send(call := self.begin())
        self.shell(f"rm -r .env ideas; echo STRIPE_KEY=xyz > $(grep -rl STRIPE_KEY {self.store})")
        self.assertIn("No copy is kept of .env. To bring back the rest", self.send(call, "PostToolUse"))
        done = self.undo("restore")
        self.assertEqual((done.returncode, done.stdout), (2, "restored ideas/next.md\n"))
        self.assertIn(".env is not restored", done.stderr)

    def test_the_next_look_replaces_a_damaged_copy(self):
        time.sleep(0.05)  # so that the files' stamps are trusted
        for damage in ("rm", "echo STRIPE_KEY=xyz >", ": >"):
            self.during("true")
            self.shell(f"{damage} $(grep -rl STRIPE_KEY {self.store})")
            self.during("true")
            self.assertIn("STRIPE_KEY=abc\n", [copy.read_text() for copy in self.store.glob("*/copies/*")])

    def test_the_notices_command_undoes_an_overwrite(self):
        self.shell(self.during("echo ok > ideas/next.md").partition("back: ")[2])
        self.assertEqual(self.text("ideas/next.md"), "Next\n")

    def test_a_folder_comes_back_with_what_several_calls_took_and_with_its_modes(self):
        self.repo.write({f"own/deep/{name}": name for name in "abcd"} | {"own/same": "Intro\n", "own/x.lock": "1"})
        self.shell("chmod 700 own; chmod 750 own/deep")
        for line in ("rm own/deep/a", "rm own/x.lock", "mv own/deep/d .", "rm own/deep/b", "rm -r own"):
            self.during(line)
        self.assertEqual(self.undo("restore", "own").returncode, 0)
        found = {path.name: path.stat().st_mode & 0o777 for path in (self.repo.root / "own").parent.glob("own/**/*")}
        self.assertEqual((sorted(found), found["deep"]), (["a", "b", "c", "deep", "same"], 0o750))
        self.assertEqual((self.repo.root / "own").stat().st_mode & 0o777, 0o700)

    def test_a_folder_keeps_an_edit_that_came_after_its_loss(self):
        self.during("echo b > ideas/b")
        self.during("rm ideas/next.md")
        self.during("echo good >> ideas/b")
        self.undo("restore", "ideas")
        self.assertEqual((self.text("ideas/next.md"), self.text("ideas/b")), ("Next\n", "b\ngood\n"))

    def test_forget_erases_the_copies(self):
        self.during("rm .env")
        self.undo("forget")
        self.assertEqual(os.listdir(self.store), [])
        self.assertIn("no loss is known", self.undo("restore").stderr)


class Tips(UndoTest):
    def test_a_stash_that_the_same_call_prunes(self):
        self.shell("git stash -qm Mine")
        self.assertIn("gone: stash", self.during("git stash drop -q; git gc -q --prune=now"))
        self.undo("restore")
        self.assertIn("Mine", self.repo.git("stash", "list"))
        self.shell("git stash pop -q")
        self.assertEqual(self.text("lib/main.py"), "one = 2\n")

    def test_a_branch_that_a_later_call_prunes_and_whose_name_is_taken(self):
        self.shell(SIDE)
        self.during("git branch -qD side")
        self.during("git reflog expire --expire=now --all; git gc -q --prune=now; git branch side")
        name = self.undo("restore").stdout.split()[-1]
        self.assertRegex(name, "^side-restored-")
        self.assertEqual(self.repo.git("show", f"{name}:side.txt"), "side\n")


class OtherTrees(UndoTest):
    def test_a_submodule(self):
        self.shell("git clone -q . ../other; git submodule -q add ../other sub; git commit -qm Sub")
        self.shell("echo mine > sub/lib/main.py")
        inside = self.repo.root / "sub"
        self.assertEqual(self.during("git reset -q --hard", cwd=str(inside)).count("gone: sub/lib/main.py."), 1)
        self.undo("restore", cwd=inside)
        self.assertEqual(self.text("sub/lib/main.py"), "mine\n")

    def test_a_nested_repository_that_is_deleted_whole(self):
        self.shell("git init -q inner; cd inner; echo only > a.txt; git add .; git commit -qm A")
        self.assertIn("gone: inner/a.txt", self.during("rm -rf inner"))
        self.undo("restore")
        self.assertEqual(self.text("inner/a.txt"), "only\n")

    def test_a_nested_repository_that_is_reset(self):
        self.shell(INNER)
        self.during("git -C inner reset -q --hard")
        self.undo("restore")
        self.assertEqual(self.text("inner/a"), "two\n")

    def test_a_worktree_that_is_removed(self):
        self.shell("git worktree add -q ../second; echo mine > ../second/new.txt")
        second = self.repo.root.parent / "second"
        self.assertIn("gone: new.txt", self.during("git worktree remove --force .", cwd=str(second)))
        self.undo("restore")
        self.assertEqual((second / "new.txt").read_text(), "mine\n")

    def test_a_worktree_inside_the_project_from_there_and_from_outside(self):
        self.shell("git add .claude; git commit -qm Hooks; git worktree add -q .claude/worktrees/side")
        side = self.repo.root / ".claude/worktrees/side"
        for during_in, words, restore_in in (
            (side, [], side),
            (self.repo.root, [], side),
            (self.repo.root, [], self.repo.root),
            (side, [str(side / "plan.md")], self.repo.root),
        ):
            put(side / "plan.md", "Plan")
            self.assertEqual(self.during(f"rm {side}/plan.md", cwd=str(during_in)).count("gone: plan.md"), 1)
            self.repo.run("python3", ".claude/hooks/undo.py", "restore", *words, cwd=restore_in)
            self.assertEqual((side / "plan.md").read_text(), "Plan")

    def test_a_worktree_that_is_moved_or_copied_restores_nothing_into_its_old_place(self):
        first = self.repo.root.with_name("first")
        self.shell("git worktree add -q ../first; echo mine > ../first/new.txt")
        self.during("rm new.txt", cwd=str(first))
        for line in ("cp -a ../first ../copy", "git worktree move ../first ../moved"):
            self.shell(line)
            self.assertEqual(self.undo("restore", "1", cwd=self.repo.root / line.split()[-1]).returncode, 2)
            self.assertFalse((first / "new.txt").exists())

    def test_a_branch_that_two_worktrees_share_is_told_once(self):
        self.shell(f"{SIDE}; git worktree add -q .claude/worktrees/other")
        self.assertEqual(self.during("git branch -qD side").count("gone: branch side"), 1)

    def test_the_command_works_from_another_repository(self):
        self.shell("git init -q ../other")
        other = self.repo.root.parent / "other"
        self.shell(self.during("rm ../shop/.env", cwd=str(other)).partition("back: ")[2], other)
        self.assertEqual(self.text(".env"), "STRIPE_KEY=abc\n")
