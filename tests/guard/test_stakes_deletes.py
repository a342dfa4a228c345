"""A delete asks only if it would lose something."""

import json
import os
import time

from tests.support import SceneTest, put


class Files(SceneTest):
    def test_what_git_holds_and_what_tools_make_is_safe_to_lose(self):
        self.repo.write({"server.log": "a", "lib/main.pyc": "a", "build/a.js": "a", "bun.lock": "a", "notes.md": "a"})
        put(self.repo.root / "app", b"\x7fELF").chmod(0o755)
        put(self.repo.root / "tool", "#!/bin/sh").chmod(0o755)
        (self.repo.root / "link").symlink_to("notes.md")
        self.expect("""
            [pass]
            rm manual/intro.md absent.txt
            rm server.log bun.lock app link lib/main.pyc build/a.js
            rm *.log
            rm -rf manual build
            rm ideas
            echo a > new.txt && rm new.txt
            rm ~/absent.txt ~/Photos/*.jpg
            rm -rf ~/.cache/pip ~/Library/Caches/app ~/other/node_modules
            [delete-unsaved]
            rm notes.md
            rm tool
            rm lib/main.py
            rm *.md
            rm uploads/photo.png
            unlink notes.md
            python3 -c 'os.remove("notes.md")'
            [delete-outside]
            rm ~/Photos/cat.png
            rm -r ~/absent
            rm -r ~/other/build
            cat list | xargs rm
        """)

    def test_a_build_folder_is_one_only_if_git_tracks_nothing_in_it(self):
        tracked = {"pkg/build/a.go": "a", "target/a.md": "a", "tmp/.keep": "", "debug.log": "a"}
        unsaved = {"pkg/build/a.go": "b", "target/new.md": "a", "tmp/cache/a": "a", "out/a": "a", "debug.log": "b"}
        self.repo.stage(tracked, unsaved=unsaved)
        self.expect("""
            [delete-unsaved]
            rm -rf pkg
            rm -rf pkg/build
            rm -rf target
            rm target/new.md
            rm debug.log
            [pass]
            rm -rf out tmp/* target/a.md
        """)

    def test_a_name_alone_makes_no_build_folder(self):
        self.repo.stage({"src/venv/a.py": "a"}, unsaved={"src/venv/a.py": "b", "app/cache/redis.py": "a", "bin/a": "a"})
        put(self.repo.root / ".git/info/exclude", "/bin\n")
        put(self.repo.home / "notes/build/diary.md", "a")
        self.repo.git("clone", "-q", ".", "build/fork")
        self.repo.git("-C", "build/fork", "commit", "--allow-empty", "-qm", "Mine")
        self.expect("""
            [delete-unsaved]
            rm -rf src
            rm -rf app
            rm -rf build
            [delete-outside]
            rm ~/notes/build/diary.md
            [pass]
            rm -rf bin
            find . -name '*.md' -path './manual/*' -delete
        """)

    def test_a_move_makes_nothing_safe(self):
        self.expect("""
            [delete-unsaved]
            mv ideas /tmp/ideas && rm -rf /tmp/ideas
            mv ideas /tmp/ && rm /tmp/ideas/next.md
            mv ideas/next.md a.log; mv a.log b.log; rm *.log
            mv ideas dist/ && rm -rf dist
            [pass]
            mv manual /tmp/manual && rm -rf /tmp/manual
            mv ideas /tmp/ideas && rm -rf /tmp/other
        """)

    def test_a_file_that_git_was_told_to_take_for_unchanged(self):
        hiding = ["update-index --skip-worktree a/one a/two", "update-index --assume-unchanged b/one"]
        self.repo.stage({"a/one": "1", "a/two": "2", "b/one": "1"}, hiding, {"a/one": "mine", "b/one": "mine"})
        self.expect("[delete-unsaved]\nrm -r a\nrm b/one\n[git-discard]\ngit restore b\n[pass]\nrm a/two")

    def test_the_reason_names_three_files(self):
        self.repo.write({f"ideas/{name}.md": "a" for name in "abcd"})
        self.assertIn("Deletes ideas/a.md, ideas/b.md, ideas/c.md and 2 more,", self.reason("rm -r ideas"))


class Repositories(SceneTest):
    def setUp(self):
        super().setUp()
        self.repo.git("clone", "-q", ".", "libs/clone")
        self.repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(self.repo.root), "modules/one")

    def test_those_that_hold_nothing_of_their_own(self):
        self.expect("[pass]\nrm -rf libs\nrm -rf modules\nrm libs/clone/lib/main.py")

    def test_unsaved_files_in_them(self):
        self.repo.write({"libs/clone/lib/main.py": "mine", "modules/one/new.c": "a"})
        self.expect("[delete-unsaved]\nrm -rf libs\nrm -rf modules\nrm libs/clone/lib/main.py")

    def test_commits_that_no_remote_has(self):
        self.repo.git("-C", "libs/clone", "commit", "--allow-empty", "-qm", "Mine")
        self.expect("[delete-unsaved]\nrm -rf libs\n[pass]\nrm -rf libs/clone/lib")


class Conversation(SceneTest):
    def test_single_files_that_it_made_may_go(self):
        time.sleep(0.02)
        now = time.time()
        stamp = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(now)) + f".{int(now % 1 * 1000):03}Z"
        transcript = put(self.repo.base / "transcript.jsonl", "{}\n" + json.dumps({"timestamp": stamp}))
        time.sleep(0.02)
        self.repo.write({"plan.md": "a", "work/a.py": "a", "test.db": "a", "id_rsa": "a", "manual/intro.md": "b"})
        os.utime(put(self.repo.root / "unpacked.md", "a"), (1, 1))
        table = """
            [pass]
            rm plan.md work/a.py
            rm -rf plan.md
            rm work/*.py
            [delete-unsaved]
            rm -r work
            rm test.db
            rm ideas/next.md
            rm manual/intro.md
            rm unpacked.md
            [delete-unsaved system-change]
            rm id_rsa
        """
        self.expect(table, event={"transcript_path": str(transcript)})


class Searches(SceneTest):
    def test_a_secret_is_found_at_any_depth(self):
        self.repo.write({"apps/api/.env": "DB_PASSWORD=a", "node_modules/a/.env": "SAMPLE=a"})
        self.expect("""
            [secret-read]
            grep -rn DB_PASSWORD .
            grep -r PASSWORD apps
            find apps -type f -exec grep PASSWORD {} +
            grep -r private ~
            [pass]
            grep -rn TODO .
            grep -r SAMPLE .
            grep -r DB_PASSWORD lib
            grep -r DB_PASSWORD --include=*.py .
            grep -r DB_PASSWORD --exclude-dir=api .
            rg DB_PASSWORD
            git grep DB_PASSWORD
        """)

    def test_the_copies_that_undo_keeps_are_secret(self):
        put(self.repo.home / ".claude/runtime/claude-undo/v2/a-b/copies/cdef", "OLD_PASSWORD=a")
        self.repo.write({f"../../.claude/projects/{number // 100}/{number}": "" for number in range(6000)})
        self.expect("""
            [secret-read]
            cat ~/.claude/runtime/claude-undo/v2/a-b/copies/cdef
            grep -r OLD_PASSWORD ~/.claude/runtime
            grep -r OLD_PASSWORD ~/.claude
            rg OLD_PASSWORD ~/.claude
            [pass]
            grep -r OLD_PASSWORD .
            grep -r other ~/.claude
        """)

    def test_so_are_those_that_it_has_not_moved_yet(self):
        put(self.repo.root / ".git/claude-undo/copies/ab/cdef", "OLD_PASSWORD=a")
        self.expect("""
            [secret-read]
            cat .git/claude-undo/copies/ab/cdef
            grep -r OLD_PASSWORD .git
            grep -r OLD_PASSWORD .
            [pass]
            rg OLD_PASSWORD
            grep -r OLD_PASSWORD --exclude-dir=.git .
        """)


class Names(SceneTest):
    def test_two_stars_at_the_end_find_what_one_finds(self):
        self.repo.write({"keys/id_rsa": "private"})
        self.expect("[secret-read]\ncat keys/**\n[delete-unsaved]\nrm ideas/**")

    def test_only_a_file_is_compiled(self):
        self.repo.write({"bio.class/essay.md": "Cells", "lib/A.class": "", "setup-shm": "mount"})
        self.expect("[delete-unsaved]\nrm -r bio.class\nrm setup-shm\n[pass]\nrm lib/A.class")

    def test_a_filter_that_git_cannot_be_told_to_skip_is_not_run(self):
        self.repo.stage({".gitattributes": "*.txt filter=a=b\n", "a.txt": "one"}, unsaved={"a.txt": "two"})
        self.repo.git("config", "filter.a=b.clean", "touch ran; cat")
        self.expect("[delete-unsaved]\nrm a.txt")
        self.assertFalse((self.repo.root / "ran").exists())


class Markers(SceneTest):
    VENV = ("pyvenv.cfg", "CACHEDIR.TAG", "bin/pip", "lib/python3.12/site-packages/six.py")

    def test_an_environment_or_a_cache_says_what_it_is(self):
        self.repo.write({f"{folder}/{name}": "a" for folder in ("py", "../../envs/py") for name in self.VENV})
        self.repo.write({"forge/conda-meta/history": "a", "forge/lib/libz.txt": "a"})
        self.repo.write({"blobs/CACHEDIR.TAG": "a", "blobs/b/c": "a"})
        self.expect("[pass]\nrm -rf py forge blobs\nrm -r py/lib blobs/b\nrm py/bin/pip\nrm -rf ~/envs/py")
        self.repo.write({f"{folder}/train.py": "work" for folder in ("py", "forge", "../../envs/py")})
        self.expect("[delete-unsaved]\nrm -rf py\nrm -rf forge\n[delete-outside]\nrm -rf ~/envs/py")

    def test_a_marker_covers_no_repository_and_nothing_that_git_tracks(self):
        self.repo.write({"CACHEDIR.TAG": "a", "lib/CACHEDIR.TAG": "a", "lib/new.py": "work"})
        self.expect("[delete-unsaved]\nrm -r ideas\nrm lib/new.py")

    def test_an_environment_at_the_top_hides_no_folder_of_the_projects(self):
        self.repo.write(dict.fromkeys((*self.VENV, "bin/backup.sh", "scripts/seed.sh"), "a"))
        self.expect("[delete-unsaved]\nrm -r bin\nrm -r scripts\n[pass]\nrm -r lib/python3.12")

    def test_brackets_in_a_name(self):
        self.repo.write({"app/[id]/page.tsx": "work"})
        self.expect("[delete-unsaved]\nrm app/[id]/page.tsx\necho 'app/[id]' | xargs rm -r")
