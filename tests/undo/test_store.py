"""Where the copies lie, whose they are, and how long they last."""

import contextlib
import errno
import json
import os
import shutil
import subprocess
from unittest import mock

from tests.support import ROOT, put
from tests.undo.test_bounds import InProcess, Killed
from tests.undo.test_undo import SIDE, UndoTest

SECRET = "STRIPE_KEY=abc\n"


class Place(UndoTest):
    def holders(self, folder):
        return [path for path in folder.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]

    def test_no_copy_lies_in_the_project(self):
        self.during("rm .env")
        self.assertEqual((self.holders(self.repo.root), len(self.holders(self.store))), ([], 1))

    def test_the_clients_folder_may_be_elsewhere_even_in_the_project(self):
        self.repo.env["CLAUDE_CONFIG_DIR"] = str(self.repo.root / "client")
        self.during("rm .env")
        self.assertEqual(len(self.holders(self.repo.root / "client/runtime")), 1)
        self.assertNotIn("client/", self.undo("list").stdout.rpartition("unsaved files")[0])
        self.assertFalse(self.store.exists())

    def test_a_copied_or_moved_project_restores_nothing_into_the_original_place(self):
        self.during("rm .env")
        for line in ("cp -a shop twin", "mv shop moved"):
            self.shell(line, self.repo.root.parent)
            other = self.repo.root.with_name(line.split()[-1])
            self.assertEqual(self.repo.run("python3", ".claude/hooks/undo.py", "restore", "1", cwd=other).returncode, 2)
            self.assertFalse((self.repo.root / ".env").exists())

    def test_only_a_clone_of_the_same_repository_gets_the_copies_of_one_that_stood_there(self):
        for replacement, is_same in (
            ("git clone -q ../acme.git .", True),
            ("git clone -q ../rival.git .", False),  # made from the same template
            ("git init -q", False),
            ("git init -q; git remote add origin ../acme.git; git commit -qm New --allow-empty", False),
        ):
            with self.subTest(replacement):
                self.setUp()
                self.shell("git clone -q --bare . ../acme.git; git clone -q --bare . ../rival.git")
                self.shell('git remote add origin "$PWD/../acme.git"; git fetch -q; git commit -qam Unpushed')
                self.during("true")
                self.shell(f"mv .claude ..; find . -mindepth 1 -delete; {replacement}; mv ../.claude .")
                self.assertEqual(".env" in self.undo("list").stdout, is_same)
                self.assertEqual(self.undo("restore", ".env").returncode, 0 if is_same else 2)
                self.undo("forget")
                self.assertEqual(len(self.holders(self.store)), 0 if is_same else 1)

    def test_repositories_from_one_template_are_told_apart_by_their_remotes(self):
        for first, second, is_same in (
            ("", "https://b.example/web/site", False),
            ("https://a.example/web/site", "https://b.example/web/site", False),
            ("https://me:secret@a.example/web/site", "git@a.example:web/site.git", True),
        ):
            with self.subTest(first):
                self.setUp()
                self.shell(f"git config remote.origin.url '{first}'")
                self.during("rm .env")
                self.shell(f"rm .git/claude-undo-id; git config remote.origin.url {second}")
                self.assertEqual(self.undo("restore").returncode, 0 if is_same else 2)

    def test_the_copies_of_a_project_that_nobody_opens_expire(self):
        self.during("true")
        self.shell("git init -q ../other")
        (unopened,) = self.store.iterdir()
        for days, is_there in ((6, True), (8, False)):
            self.shell(f"find {unopened} -exec touch -d '{days} days ago' {{}} +")
            call = self.begin(cwd=str(self.repo.root.with_name("other")))
            self.repo.script("undo", stdin=json.dumps(call), CLAUDE_PROJECT_DIR=call["cwd"])
            self.assertEqual(unopened.exists(), is_there)

    def test_uninstalling_says_where_they_stay(self):
        self.during("true")
        self.assertIn(f"copies stay in {self.store.parent}; to erase", self.repo.installer("--uninstall").stdout)


class ReadOnly(InProcess):
    def test_list_and_a_restore_that_replaces_no_work(self):
        self.during("rm .env; git checkout -q lib; echo ok > ideas/next.md")
        self.shell("echo new > later.txt")
        real_open = os.open

        def sandboxed(path, flags, *rest):
            if str(self.store) in str(path) and flags & (os.O_WRONLY | os.O_RDWR):
                raise OSError(errno.EROFS, "Read-only file system")
            return real_open(path, flags, *rest)

        with mock.patch("os.open", sandboxed):
            self.assertEqual(self.command("list"), (0, ""))
            code, errors = self.command("restore")
        self.assertRegex(errors, r"^undo.py: ideas/next.md is not restored: .*Read-only.*\n$")
        texts = [self.text(path) for path in (".env", "lib/main.py", "ideas/next.md")]
        self.assertEqual((code, texts), (2, [SECRET, "one = 2\n", "ok\n"]))


class FromTheGitFolder(InProcess):
    """The store of 2.0.0, as that release writes it."""

    def setUp(self):
        super().setUp()
        old = subprocess.run(["git", "show", "543e9da:hooks/undo.py"], cwd=ROOT, capture_output=True)
        if old.returncode:
            self.skipTest("this checkout's history lacks 543e9da")
        script = self.repo.hooks / "undo.py"
        new = script.read_bytes()
        put(script, old.stdout)
        self.shell(f"{SIDE}; git stash -q; echo rows > a.db; echo newer > a.db-wal")
        for line in ("rm .env", "echo Later > ideas/next.md", "git stash drop -q; git branch -qD side"):
            self.during(line)
        self.listed = self.undo("list").stdout.splitlines()[:-1]
        for line in ("echo newest > a.db-wal", "echo other | tee a.db > a.db-wal"):
            self.during(line)
        self.shell("git reflog expire --expire=now --all; git gc -q --prune=now; rm -r ideas")
        put(script, new)

    def assert_whole(self):
        self.assertEqual(self.undo("list").stdout.splitlines()[: len(self.listed)], self.listed)
        self.assertFalse((self.repo.root / ".git/claude-undo").exists())
        self.assertEqual([self.undo("restore", word).returncode for word in ("1", "3", "a.db", "ideas")], [0] * 4)
        self.assertEqual((self.text("a.db"), self.text("a.db-wal")), ("rows\n", "newest\n"))
        self.undo("restore", "4", "a.db")
        texts = [self.text(path) for path in (".env", "ideas/next.md", "a.db", "a.db-wal")]
        self.assertEqual(texts, [SECRET, "Later\n", "rows\n", "newer\n"])
        self.assertEqual(self.repo.git("show", "side:side.txt", "stash:lib/main.py"), "side\none = 2\n")

    def test_it_moves_whole_whenever_it_is_killed(self):
        """Each try gets one step further than the last."""
        steps = {name: getattr(os, name) for name in ("replace", "link", "unlink")}
        for allowed in range(100):
            fates = iter(range(allowed))

            def step_or_die(name, fates=fates):
                return lambda *given, **keys: steps[name](*given, **keys) if next(fates, -1) >= 0 else die()

            with mock.patch.multiple(os, **{name: step_or_die(name) for name in steps}), contextlib.suppress(Killed):
                self.look()
                break
        self.assertGreater(allowed, 5)
        self.assert_whole()

    def test_it_moves_to_another_disk(self):
        with mock.patch("os.link", side_effect=OSError(errno.EXDEV, "Invalid cross-device link")):
            self.look()
        self.assert_whole()

    def test_it_stays_while_the_new_place_is_full(self):
        with mock.patch("os.replace", side_effect=OSError(errno.ENOSPC, "No space left on device")):
            self.assertIn("No space left", self.look())
        self.assert_whole()

    def test_one_that_was_copied_with_its_project_restores_there(self):
        twin = shutil.copytree(self.repo.root, self.repo.root.with_name("twin"))
        self.repo.run("python3", ".claude/hooks/undo.py", "restore", "1", cwd=twin)
        self.assertEqual([(top / ".env").exists() for top in (twin, self.repo.root)], [True, False])


def die():
    raise Killed
