"""A restore gives the exact bytes, or fails and says why: for files, folders, databases and worktrees."""

import contextlib
import os
import random
import shutil
import sqlite3

from tests.support import put
from tests.undo.test_bounds import InProcess

FILES = ("work/a.txt", "work/deep/b.txt", "work/deep/c.bin", "work/__init__.py")
DATABASE = "work/shop.db"


def write_rows(path, text, *, checkpoint):
    """As a program leaves it that dies with its last change in the write-ahead log."""
    path.parent.mkdir(exist_ok=True)
    base = sqlite3.connect(path, isolation_level=None)
    base.executescript(f"pragma journal_mode = wal; create table if not exists t (a); insert into t values ('{text}')")
    left = {} if checkpoint else {file: file.read_bytes() for file in path.parent.glob(f"{path.name}*")}
    base.close()
    for file, data in left.items():
        put(file, data)


def contents(top):
    """Each file's mode and bytes. A database's are with its log, and each folder has its mode."""
    found = {}
    for name in (*FILES, DATABASE, "work", "work/deep"):
        if (path := top / name).exists():
            parts = [part.read_bytes() for part in (path, top / f"{name}-wal") if part.is_file()]
            found[name] = (path.stat().st_mode, *parts)
    return found


class Exact(InProcess):
    def change(self, chance, top):
        name, size = chance.choice(FILES), chance.choice([20, 20, 20, 40_000])
        steps = [
            lambda: put(top / name, chance.randbytes(size) * (not name.endswith(".py"))),
            lambda: write_rows(top / DATABASE, chance.random(), checkpoint=chance.random() < 0.4),
            lambda: (top / chance.choice(["work", "work/deep"])).chmod(chance.choice([0o700, 0o750])),
        ]
        with contextlib.suppress(FileNotFoundError):
            chance.choice(steps[:2] + steps)()

    def destroy(self, chance, top):
        """What it destroyed."""
        name = chance.choice([*contents(top)])
        if name == DATABASE and chance.random() < 0.6:
            write_rows(top / DATABASE, "unwanted", checkpoint=chance.random() < 0.4)
        elif (top / name).is_dir():
            for file in sorted((top / name).rglob("*.txt")):  # over several calls
                file.unlink()
                self.look()
            shutil.rmtree(top / name)
        else:
            os.remove(top / name)
        return name

    def test_seeded_losses(self):
        outcomes = []
        for seed in range(4):
            self.setUp()
            self.repo.policy(undo={"file_mb": 0.035})
            self.shell("git worktree add -q .claude/worktrees/side")
            chance, top = random.Random(seed), self.repo.root / ("", ".claude/worktrees/side")[seed % 2]
            for turn in range(10):
                put(top / FILES[1], f"turn {turn}")
                for _ in range(4):
                    self.change(chance, top)
                self.look()
                before = contents(top)
                name = self.destroy(chance, top)
                self.look()
                code, errors = self.command("restore", name, cwd=top)
                wrong = {path for path in before if contents(top).get(path) != before[path]}
                with self.subTest(seed=seed, turn=turn, name=name):
                    self.assertEqual([path for path in wrong if f"undo.py: {path}" not in errors], [])
                    self.assertEqual(code, 2 if errors else 0)
                outcomes.append(code)
        self.assertGreater(outcomes.count(0), 20)
        self.assertGreater(outcomes.count(2), 0)

    def test_a_database_that_git_has_comes_back_with_the_log_that_it_does_not_have(self):
        write_rows(self.repo.root / DATABASE, "committed", checkpoint=True)
        self.repo.commit()
        write_rows(self.repo.root / DATABASE, "logged", checkpoint=False)
        self.during("rm -r work")
        self.undo("restore")
        with contextlib.closing(sqlite3.connect(self.repo.root / DATABASE)) as base:
            self.assertEqual(base.execute("select * from t").fetchall(), [("committed",), ("logged",)])
