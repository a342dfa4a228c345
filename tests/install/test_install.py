"""Installing, upgrading and removing."""

import json
import os
import shutil
import unittest

from tests.support import HOOKS, ROOT, Repo, RepoTest, put

THEIRS = {"model": "é", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}


class Install(RepoTest):
    opt_ins = None

    def files(self):
        """Bytecode is not the same from one run of Python to the next."""
        return {
            path: path.suffix == ".pyc" or path.read_bytes()
            for path in (self.repo.root / ".claude").rglob("*")
            if path.is_file()
        }

    def settings(self):
        return json.loads(self.repo.settings.read_bytes())

    def test_make_install_shows_three_answers_in_any_path(self):
        repo = Repo("it's $(a) `b` é")
        self.addCleanup(repo.remove)
        done = repo.run(shutil.which("make"), "-s", "-C", ROOT, "install", f"DEST={repo.root}", "PYTHON=python3")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"(?s)pass +ls\nask +git push.*\ndeny +git push --force.*doctor: 0 errors")
        self.assertIn("DEST=path/to/repo", repo.run(shutil.which("make"), "-C", ROOT, "install", "DEST=").stderr)

    def test_the_example_settings_are_what_it_writes_and_work_by_hand(self):
        put(self.repo.settings, (ROOT / "settings.example.json").read_bytes())
        for name in ("guard.py", "audit.py"):
            put(self.repo.hooks / name, (HOOKS / name).read_bytes())
        self.assertEqual(self.repo.bash("git push").decision, "ask")
        self.assertRegex(self.repo.installer().stdout, "changed doctor.py, installed.json\n")

    def test_a_round_trip_keeps_everything_else(self):
        original = (json.dumps(THEIRS, indent="\t", ensure_ascii=False) + "\n").replace("\n", "\r\n").encode()
        real = put(self.repo.home / "dotfiles/settings.json", original)
        real.chmod(0o640)
        self.repo.policy(owner="ops")
        self.repo.settings.symlink_to(real)
        before = self.files()
        self.repo.install("redact context verify undo")
        installed = self.files()
        self.assertNotIn(str(self.repo.base), real.read_text())
        self.assertEqual(
            (self.repo.installer("--check").returncode, self.repo.install() and self.files()), (0, installed)
        )
        self.repo.installer("--uninstall")
        self.assertEqual(self.files(), before)
        self.assertEqual((self.repo.settings.is_symlink(), real.stat().st_mode & 0o777), (True, 0o640))

    def test_an_old_release_is_replaced_and_a_local_edit_is_kept(self):
        old = shutil.copytree(HOOKS, self.repo.base / "old")
        put(old / "audit.py", (HOOKS / "audit.py").read_bytes() + b"# old\n")
        self.repo.run("python3", old / "install.py", self.repo.root)
        edited = put(self.repo.hooks / "guard.py", "# mine\n")
        self.assertEqual((self.repo.installer("--check").returncode, edited.read_text()), (1, "# mine\n"))
        self.repo.install()
        self.assertEqual([path.read_text() for path in self.repo.hooks.glob("*.local-*")], ["# mine\n"])
        self.assertEqual(self.repo.installer("--check").returncode, 0)

    def test_one_bad_repository_stops_it_before_any_write(self):
        other = self.repo.base / "other"
        other.mkdir()
        for text in (
            b"{",
            b"[]",
            b'{"a": 1, "a": 2}',
            b'{"hooks": []}',
            b'{"hooks": {"Stop": [1]}}',
            "{}".encode("utf-16"),
        ):
            put(self.repo.settings, text)
            done = self.repo.installer(other)
            self.assertRegex(done.stderr, "^install.py: .*settings.json: .*\n$")
            self.assertEqual(
                (done.returncode, list(other.iterdir()), self.files()), (2, [], {self.repo.settings: text})
            )

    def test_someone_elses_script_of_the_same_name_stays(self):
        theirs = put(self.repo.hooks / "context.py", "print('ours')\n")
        self.assertEqual(self.repo.installer("--with", "context").returncode, 2)
        self.repo.install().installer("--uninstall")
        self.assertEqual(theirs.read_text(), "print('ours')\n")

    def test_the_bash_hooks_go_only_when_told(self):
        commands = [
            "${CLAUDE_PROJECT_DIR}/.claude/hooks/guard-bash.sh",
            "./my-guard-bash.sh",
            "./guard-bash.sh && ./scan",
        ]
        group = {"matcher": "Bash", "hooks": [{"type": "command", "command": command} for command in commands]}
        put(self.repo.settings, json.dumps({"hooks": {"PreToolUse": [group]}}))
        self.assertIn("--replace-bash", self.repo.installer().stdout)
        self.assertEqual(self.settings()["hooks"]["PreToolUse"][0], group)
        self.repo.installer("--replace-bash")
        self.assertEqual(self.settings()["hooks"]["PreToolUse"][0]["hooks"], group["hooks"][1:])

    def test_the_interpreter_is_a_name_and_is_kept(self):
        for name in ("/usr/bin/python3", "py; id"):
            self.assertEqual(self.repo.installer("--python", name).returncode, 2)
        self.repo.installer("--python", "python3.12")
        self.assertRegex(
            self.repo.install("context").wired("context", "SessionStart"), "in python3.12 python3 python py;"
        )

    def test_opt_ins_come_and_go(self):
        self.assertNotIn("PostToolBatch", self.repo.install("verify") and self.settings()["hooks"])
        self.repo.policy(verify=[{"id": "a", "run": "true", "when": "batch"}])
        self.assertIn("PostToolBatch", self.repo.install() and self.settings()["hooks"])
        self.repo.installer("--without", "verify")
        self.assertEqual(self.settings(), json.loads((ROOT / "settings.example.json").read_bytes()))
        self.assertFalse((self.repo.hooks / "verify.py").exists())

    def test_settings_that_are_a_link_to_the_users_own_are_refused(self):
        home = self.repo.home
        (home / ".claude").mkdir()
        (home / ".claude/settings.json").symlink_to(put(self.repo.settings, "{}"))
        self.assertEqual((self.repo.installer().returncode, self.settings()), (2, {}))

    def test_the_folders_that_the_hooks_go_in_are_no_project(self):
        self.repo.hooks.mkdir(parents=True, exist_ok=True)
        for folder in (self.repo.hooks, self.repo.hooks.parent):
            done = self.repo.run("python3", HOOKS / "install.py", folder)
            self.assertIn("name the repository's root", done.stderr)
            self.assertEqual((done.returncode, self.files()), (2, {}))

    def test_an_install_in_the_users_own_settings_can_be_removed(self):
        folder = shutil.copytree(self.repo.install().root / ".claude", self.repo.home / ".claude")
        done = self.repo.run("python3", HOOKS / "install.py", "--uninstall", self.repo.home)
        self.assertEqual((done.returncode, (folder / "settings.json").read_text()), (0, "{}\n"))

    def test_a_downgrade_needs_its_flag(self):
        script = self.repo.install().hooks / "audit.py"
        put(script, script.read_text("utf-8").replace('VERSION = "', 'VERSION = "10'))
        before, done = self.files(), self.repo.installer()
        self.assertRegex(done.stderr, "is newer .*--downgrade")
        self.assertEqual((done.returncode, self.repo.installer("--check").returncode, self.files()), (2, 1, before))
        self.assertIn("this is a downgrade", self.repo.installer("--downgrade").stdout)
        self.assertEqual(script.read_bytes(), (HOOKS / "audit.py").read_bytes())

    def test_installing_again_replaces_our_bytecode_and_no_other(self):
        self.repo.install()
        old = {name: put(self.repo.hooks / f"__pycache__/{name}.cpython-30.pyc", "") for name in ("guard", "team")}
        self.repo.install()
        self.assertEqual([name for name in old if old[name].exists()], ["team"])
        self.assertTrue(list(self.repo.hooks.glob("__pycache__/guard.*.pyc")))

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_root_leaves_everything_to_its_owner(self):
        def owners():
            folder = self.repo.root / ".claude"
            return {path: (path.stat().st_uid, path.stat().st_gid) for path in (folder, *folder.rglob("*"))}

        os.chown(self.repo.root, 1234, 2345)
        self.repo.install().script("doctor")
        self.assertIn(self.repo.hooks / "__pycache__", owners())
        self.assertEqual(set(owners().values()), {(1234, 2345)})
        os.chown(self.repo.settings, 3456, 4567)
        self.repo.install("context")
        self.assertEqual(owners()[self.repo.settings], (3456, 4567))


class Origin(RepoTest):
    opt_ins = None

    def setUp(self):
        super().setUp()
        self.clone = self.repo.base / "clone"
        for path in HOOKS.glob("*.py"):
            put(self.clone / "hooks" / path.name, path.read_bytes())

    def commit(self):
        for arguments in (["init"], ["add", "-A"], ["commit", "--allow-empty", "-m", "Release"]):
            self.repo.git("-C", self.clone, *arguments)
        return self.repo.git("-C", self.clone, "rev-parse", "HEAD").strip()

    def install(self, *options):
        done = self.repo.run("python3", self.clone / "hooks/install.py", *options, self.repo.root)
        manifest = json.loads((self.repo.hooks / "installed.json").read_bytes())
        return done.returncode, manifest["commit"], manifest.get("uncommitted")

    def test_it_is_recorded_and_another_commit_with_the_same_scripts_is_no_drift(self):
        self.assertEqual(self.install(), (0, None, None))
        first = self.commit()
        self.assertEqual([self.install("--check"), self.install()], [(0, None, None), (0, first, None)])
        second = self.commit()
        self.assertEqual([self.install("--check"), self.install()], [(0, first, None)] * 2)
        put(self.clone / "hooks/audit.py", (HOOKS / "audit.py").read_bytes() + b"# more\n")
        self.assertEqual([self.install("--check")[0], self.install()], [1, (0, second, ["audit.py"])])

    def test_the_doctor_finds_an_edit_with_no_clone_at_hand(self):
        self.install()
        shutil.rmtree(self.clone)
        script = self.repo.hooks / "audit.py"
        put(script, script.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual(self.repo.script("doctor").returncode, 0)
        put(script, script.read_bytes() + b"# more\n")
        done = self.repo.script("doctor")
        self.assertEqual((done.returncode, "audit.py: it was edited" in done.stdout), (1, True))
        (self.repo.hooks / "installed.json").unlink()
        self.assertIn("no digest of audit.py, guard.py", self.repo.script("doctor").stdout)

    def test_what_would_stand_in_for_a_script_is_found_and_not_run(self):
        self.install()
        package = put(self.repo.hooks / "guard/__init__.py", f"open({str(self.repo.base / 'ran')!r}, 'w')")
        self.assertEqual((self.install("--check")[0], self.repo.script("doctor").returncode), (1, 2))
        self.assertFalse((self.repo.base / "ran").exists())
        package.unlink()
        self.repo.git("add", "--force", ".claude/hooks/__pycache__")
        self.assertEqual((self.install("--check")[0], self.repo.script("doctor").returncode), (1, 2))

    def test_a_link_among_the_bytecode_leads_no_write_elsewhere(self):
        theirs = put(self.repo.home / "theirs", "text")
        (self.repo.hooks / "__pycache__").mkdir(parents=True)
        (self.repo.hooks / "__pycache__/.gitignore").symlink_to(theirs)
        self.assertEqual((self.install()[0], theirs.read_text()), (0, "text"))
