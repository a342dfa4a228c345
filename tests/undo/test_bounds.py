"""The copies stay within their bounds, and within those, every version can be restored."""

import contextlib
import errno
import io
import os
import random
from unittest import mock

from tests.support import load, put
from tests.undo.test_undo import GIT, UndoTest

NAMES = ("a.txt", "ideas/b c.txt", "uploads/d.bin", "lib/main.py", "lib/new.py")
STEPS = """echo {text} > "{one}"; echo {text} > "{one}"; echo {text} >> "{one}"; rm "{one}"; mv "{one}" "{other}"
    chmod +x "{one}"; git add "{one}"; git commit -qam Save; git reset -q --hard; git clean -qxdf -e .claude
    git stash -q; git stash pop -q; git stash drop -q; git checkout -qb b{text}; git checkout -qf -; rm -r ideas"""


class Killed(BaseException):
    pass


class InProcess(UndoTest):
    """For tests that need many looks, or a fault at a chosen moment."""

    def setUp(self):
        super().setUp()
        self.module = load("undo")
        environment = mock.patch.dict(os.environ, self.repo.env | {"CLAUDE_PROJECT_DIR": str(self.repo.root)}, True)
        environment.start()
        self.addCleanup(environment.stop)

    def look(self):
        return self.module.answer(self.begin()).get("systemMessage", "")

    def command(self, *words, cwd=None):
        """The exit code and the errors."""
        errors, screen = io.StringIO(), io.TextIOWrapper(io.BytesIO())
        terminal = mock.patch.multiple("sys", argv=["undo.py", *words], stdout=screen, stderr=errors)
        with terminal, mock.patch("os.getcwd", lambda: str(cwd or self.repo.root)):
            return self.module.main(), errors.getvalue()

    def changes(self):
        with self.module.opened(str(self.repo.root)) as store:
            return list(store.changes())

    def restorable(self):
        """Each path and its contents, as restoring every ID in turn brings them back."""
        found = set()
        for number, change in self.changes():
            if files := [path for path in change["versions"] if ".git/" not in path]:
                self.assertEqual(self.command("restore", str(number), *files), (0, ""))
                found |= {(path, self.text(path)) for path in files}
        return found


class Properties(InProcess):
    def unsaved(self):
        present = {(name, self.text(name)) for name in NAMES if (self.repo.root / name).exists()}
        return {(name, text) for name, text in present if text != self.repo.git("show", f"HEAD:{name}")}

    def test_every_version_between_two_calls_can_be_restored(self):
        steps = [step.strip() for step in STEPS.replace("\n", ";").split(";")]
        for seed in range(4):
            with self.subTest(seed=seed):
                self.setUp()
                chance, existed = random.Random(seed), set()
                for _ in range(25):
                    self.assertEqual(self.look(), "")
                    existed |= self.unsaved()
                    for step in chance.choices(steps, k=chance.randint(1, 3)):
                        one, other = chance.sample(NAMES, 2)
                        line = step.format(one=one, other=other, text=chance.randrange(1000, 9999))
                        self.repo.run("sh", "-c", f"{GIT}\nmkdir -p ideas uploads lib; {line}")
                self.look()
                self.assertGreater(len(existed), 3)
                self.assertEqual(existed - self.unsaved() - self.restorable(), set())

    def test_a_kill_before_any_write_loses_no_version(self):
        replace, texts = os.replace, {"STRIPE_KEY=abc\n"}
        self.look()
        for survived in range(6):
            texts.add(put(self.repo.root / ".env", f"version {survived}").read_text())
            fates = iter([replace] * survived)

            def replace_or_die(*paths, fates=fates):
                next(fates, mock.Mock(side_effect=Killed))(*paths)

            with mock.patch("os.replace", replace_or_die), contextlib.suppress(Killed):
                self.look()
            self.assertEqual(self.look(), "")
        self.shell("rm .env")
        self.look()
        self.assertEqual({text for _, text in self.restorable()}, texts)

    def test_a_loss_is_told_once_when_nothing_can_be_written(self):
        self.look()
        with mock.patch("os.replace", side_effect=OSError(errno.ENOSPC, "No space left on device")):
            said = []
            for line in ("rm .env", "true"):
                self.module.answer(call := self.begin())
                self.shell(line)
                said.append(self.module.answer(call | {"hook_event_name": "PostToolUse"}).get("systemMessage", ""))
        self.assertRegex(said[0], r"gone: .env \(its copy may be older.* restore 1$")
        self.assertEqual((said[1], self.command("restore", "1")), ("", (0, "")))

    def test_a_disk_that_fills_up_gives_no_older_copy_for_the_last(self):
        self.look()
        replace = os.replace

        def only_in_the_reserve(draft, path):
            if "/copies/" in path or any(self.store.glob("*/due")):
                raise OSError(errno.ENOSPC, "No space left on device")
            replace(draft, path)

        for line in ("echo more >> .env", "rm .env"):
            self.shell(line)
            with mock.patch("os.replace", only_in_the_reserve):
                self.look()
        self.assertIn(".env is not restored: no copy", self.command("restore")[1])

    def test_old_versions_go_before_the_disk_is_full(self):
        def disk(_):
            used = sum(copy.stat().st_size for copy in self.store.glob("*/copies/*"))
            return mock.Mock(f_bavail=4_700_000 - used, f_frsize=1)

        put(self.repo.root / "big", os.urandom(800_000))
        with mock.patch("os.statvfs", disk):
            for _ in range(6):
                self.shell("echo more >> big")
                self.assertEqual(self.look(), "")
                self.assertGreater(disk("").f_bavail, 2_300_000)
            self.assertEqual(self.command("restore", "big"), (0, ""))

    def test_no_folder_crowds_out_the_rest(self):
        work = [".env", "new/src/main/java/com/acme/A.java", "uploads/z/deep/down/a.db"]
        for crowd in ("uploads/tiles/{}/{}", "ideas/{}/{}", "lib/{}-{}", "manual/{}-{}/a"):
            self.repo.write({crowd.format(number // 20, number): crowd for number in range(400)})
        self.repo.write({path: path for path in work})
        with mock.patch.object(self.module, "MAX_FILES", 300), mock.patch.object(self.module, "COPY_SECONDS", 60):
            self.assertIn("among too many files", self.look())
            self.shell(f"rm {' '.join(work)}")
            self.assertEqual(self.command("restore", *work), (0, ""))

    def test_a_full_disk_is_named_once_and_costs_no_copy(self):
        self.look()
        self.shell("echo new > new.txt; rm .env")
        with mock.patch("os.replace", side_effect=OSError(errno.ENOSPC, "No space left on device")):
            self.assertEqual(["No space left" in self.look() for _ in range(2)], [True, False])
        self.assertEqual(list(self.store.rglob("*.tmp")), [])
        self.look()
        self.assertIn((".env", "STRIPE_KEY=abc\n"), self.restorable())

    def test_a_file_that_has_not_changed_is_not_read_again(self):
        with mock.patch("time.time", return_value=os.path.getmtime(self.repo.settings) + 60):
            self.look()
            with mock.patch.object(self.module, "read_version") as reader:
                self.assertEqual(self.look(), "")
        reader.assert_not_called()

    def test_a_file_written_in_this_tick_of_the_clock_has_no_stamp_to_trust(self):
        status = (self.repo.root / ".env").stat()
        with mock.patch("time.time", return_value=status.st_ctime):
            self.assertEqual(self.module.stamp_of(status), "")


class Bounds(UndoTest):
    def test_a_file_that_is_too_big_is_named_once(self):
        self.repo.policy(undo={"file_mb": 0.001})
        put(self.repo.root / "film.mov", "x" * 2000)
        self.assertEqual(self.during("true"), "undo.py: no copy is kept of film.mov: over 0.001 MB (undo.file_mb)")

    def test_a_crowded_folder_is_named_once_and_its_neighbours_are_kept(self):
        self.repo.write({f"uploads/many/{number}": "x" for number in range(1001)} | {"uploads/one.db": "rows"})
        self.assertEqual(self.during("true").count("uploads/many: among too many files"), 1)
        self.assertEqual(self.during("touch uploads/many/a uploads/many/b"), "")
        self.assertIn("gone: uploads/many. No copy", self.during("rm uploads/many/1"))
        self.assertEqual(self.during("mv uploads/many uploads/all"), "")
        self.assertIn("No copy is kept of uploads/all. To bring back the rest", self.during("rm -r uploads"))
        for words in ((), ("uploads",)):
            done = self.undo("restore", *words)
            self.assertEqual((done.returncode, self.text("uploads/one.db")), (2, "rows"))
            self.assertIn("uploads/all is not restored: no copy", done.stderr)

    def test_a_busy_database_pushes_out_only_its_own_past(self):
        self.repo.policy(undo={"total_mb": 0.1})
        self.during("rm .env; echo Oops > ideas/next.md")
        for _ in range(12):
            self.during("head -c 20000 /dev/urandom > db.sqlite")
        self.assertLessEqual(sum(copy.stat().st_size for copy in self.store.glob("*/copies/*")), 100_000)
        self.undo("restore", ".env", "ideas/next.md")
        self.assertEqual((self.text(".env"), self.text("ideas/next.md")), ("STRIPE_KEY=abc\n", "Next\n"))

    def test_old_versions_expire_and_present_work_does_not(self):
        self.during("rm .env")
        for path in (*self.store.glob("*/changes/*"), *self.store.glob("*/copies/*")):
            os.utime(path, (0, 0))
        os.utime(next(self.store.glob("*/due")), (0, 0))
        self.during("rm -r ideas")
        copies = {copy.read_text() for copy in self.store.glob("*/copies/*")}
        self.assertEqual(("STRIPE_KEY=abc\n" in copies, "Next\n" in copies), (False, True))
