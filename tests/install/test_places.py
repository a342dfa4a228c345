"""Installs for a user, for a machine and as a plugin, and the doctor's view of them."""

import json
import os
import shutil
import sys
from unittest import mock

from tests.support import HOOKS, ROOT, RepoTest, load, put

FORCE = "git push --force"
NO_YARN = {"id": "no-yarn", "action": "deny", "command": "yarn"}


class Places(RepoTest):
    opt_ins = None

    def setUp(self):
        super().setUp()
        self.user = self.repo.home / ".claude"

    def installer(self, *arguments, **env):
        return self.repo.run("python3", HOOKS / "install.py", *arguments, **env)

    def make(self, dest, **env):
        return self.repo.run(shutil.which("make"), "-s", "-C", ROOT, "install", f"DEST={dest}", "PYTHON=python3", **env)

    def doctor(self, hooks, folder=""):
        done = self.repo.run("python3", hooks / "doctor.py", cwd=self.repo.root / folder)
        return done.returncode, done.stdout + done.stderr

    def decisions(self, settings, **env):
        self.repo.settings = settings
        events = (self.repo.call("Bash", {"command": command}) for command in ("ls", FORCE))
        return [self.repo.send("guard", event, **env).decision for event in events]


class ForAUser(Places):
    def test_a_round_trip_with_an_opt_in(self):
        settings = put(self.user / "settings.json", '{\n  "model": "a"\n}\n')
        done = self.make("~", WITH="undo")
        self.assertRegex(done.stdout, r"(?s)deny +git push --force.*comes back.*doctor: 0 errors[^\n]*\n$")
        self.assertEqual(self.decisions(settings), ["pass", "deny"])
        self.assertEqual(self.installer("--check", self.user).returncode, 0)
        put(self.user / "hooks/undo.py", "# mine\n")
        self.assertEqual(self.installer("--check", self.repo.home).returncode, 1)
        self.installer("--uninstall", self.repo.home)
        self.assertEqual((settings.read_text(), list(self.user.glob("hooks/*.py"))), ('{\n  "model": "a"\n}\n', []))
        self.assertFalse((self.repo.root / ".claude").exists())

    def test_the_clients_folder_may_lie_anywhere(self):
        folder = self.repo.base / "it's $(a) é"
        for dest in ("~", folder):
            done = self.make(dest, CLAUDE_CONFIG_DIR=str(folder))
            self.assertEqual((done.returncode, self.user.exists()), (0, False), done.stdout + done.stderr)
        self.assertEqual(self.decisions(folder / "settings.json", CLAUDE_CONFIG_DIR=str(folder)), ["pass", "deny"])

    def test_the_real_interpreter_comes_first_and_may_vanish(self):
        settings = self.user / "settings.json"
        self.installer(self.repo.home)
        self.assertEqual(self.decisions(settings, PATH="/nowhere"), ["pass", "deny"])
        put(settings, settings.read_text().replace(os.path.realpath(sys.executable), "/upgraded/python3"))
        self.assertEqual(self.decisions(settings), ["pass", "deny"])
        self.assertEqual(self.installer("--check", self.repo.home).returncode, 1)
        self.assertIn("advice: /upgraded/python3: it no longer runs", self.doctor(self.user / "hooks")[1])

    def test_an_interpreter_that_was_asked_for_is_kept(self):
        self.installer("--python", "python3", self.repo.home)
        self.assertEqual(self.installer("--check", self.repo.home).returncode, 0)

    def test_a_relative_config_dir_is_refused(self):
        done = self.installer(self.repo.home, CLAUDE_CONFIG_DIR="~/profile")
        self.assertIn("give its full path", done.stderr)
        self.assertEqual((done.returncode, (self.repo.root / "~").exists()), (2, False))

    def test_another_profile_is_no_repository(self):
        profile = self.repo.home / "profile"
        self.assertIn(f"{profile}: changed", self.installer(self.repo.home, CLAUDE_CONFIG_DIR=str(profile)).stdout)
        for options in ((), ("--uninstall",), ("--check",)):
            done = self.installer(*options, profile)
            self.assertIn("set CLAUDE_CONFIG_DIR to it", done.stderr)
            self.assertEqual((done.returncode, (profile / ".claude").exists()), (2, False))

    def test_uninstalling_does_not_call_the_settings_removed(self):
        self.installer(self.repo.home)
        self.assertIn("changed settings.json; removed audit.py", self.installer("--uninstall", self.repo.home).stdout)

    def test_sub_folders_are_not_covered_by_hooks_that_are_switched_off(self):
        self.installer(self.repo.home)
        settings = self.user / "settings.json"
        put(settings, json.dumps(json.loads(settings.read_bytes()) | {"disableAllHooks": True}))
        self.assertRegex(self.repo.installer().stdout, "Sub-folders are not covered.*sets disableAllHooks")

    def test_a_repositorys_wiring_in_the_users_settings_is_mended(self):
        shutil.move(self.repo.install().root / ".claude", self.user)
        self.installer(self.repo.home)
        self.assertEqual(self.decisions(self.user / "settings.json"), ["pass", "deny"])

    def test_a_repository_install_ends_with_whether_sub_folders_are_covered(self):
        self.assertRegex(self.make(self.repo.root).stdout, r"\nSub-folders are not covered.*make install DEST=~\n$")
        self.installer(self.repo.home)
        self.assertRegex(self.repo.installer().stdout, r"\nSub-folders are covered.*\n$")
        put(self.user / "settings.json", '{"enabledPlugins": {"guard-hooks@anywhere": true}}')
        self.assertIn("Sub-folders are covered", self.repo.installer().stdout)


class Doctor(Places):
    def test_it_judges_the_folder_that_it_is_run_in(self):
        self.repo.install("context")
        self.assertEqual(self.doctor(self.repo.hooks, self.repo.base)[0], 0)
        code, said = self.doctor(self.repo.hooks, "lib")
        self.assertEqual((code, "make install DEST=~" in said), (2, True))
        self.installer("--with", "context", self.repo.home)
        for hooks in (self.repo.hooks, self.user / "hooks"):
            self.assertEqual([self.doctor(hooks, folder)[0] for folder in ("", "lib")], [0, 0])

    def test_it_judges_a_worktree_that_lies_outside(self):
        self.repo.git("worktree", "add", "-q", "../old")
        self.repo.install().commit()
        self.repo.git("worktree", "add", "-q", "../new")
        codes = [self.doctor(self.repo.hooks, folder)[0] for folder in ("../old", "../new", "../new/lib")]
        self.assertEqual(codes, [2, 0, 2])

    def test_it_says_when_a_repositorys_checks_do_not_run(self):
        self.repo.policy(verify=[{"id": "a", "run": "true", "when": "batch"}])
        self.repo.install("verify")
        for option in ("--with", "--without"):
            self.installer(option, "verify", self.repo.home)
            code, said = self.doctor(self.user / "hooks", "lib")
            self.assertEqual((code, "its checks do not run in a client started here" in said), (0, True), said)
            self.assertNotIn("checks do not run", self.doctor(self.user / "hooks")[1])

    def test_it_says_when_the_users_checks_do_not_run(self):
        self.repo.install("verify")
        put(self.user / "hooks/policy.json", json.dumps({"verify": [{"id": "a", "run": "true"}]}))
        self.assertIn("its checks do not run", self.doctor(self.repo.hooks)[1])

    def test_in_a_sub_folder_an_opt_in_is_the_users_to_add(self):
        self.repo.install("redact").policy(redact={})
        self.installer(self.repo.home)
        self.assertIn("make install DEST=~ WITH=redact", self.doctor(self.user / "hooks", "lib")[1])

    def test_a_central_copy_runs_nothing_of_a_clones(self):
        self.repo.install("verify").policy(verify=[{"id": "theirs", "run": "touch ran"}])
        self.installer("--with", "verify", self.repo.home)
        ran = self.repo.root / "ran"
        for script in self.repo.hooks.glob("*.py"):
            put(script, f"open({str(ran)!r}, 'w')\n")
        python = put(self.repo.root / "python", f"#!/bin/sh\ntouch {ran}\n")
        python.chmod(0o755)
        put(self.repo.settings, self.repo.settings.read_text().replace("in python3", f"in {python}"))
        code, said = self.doctor(self.user / "hooks")
        self.assertEqual((code, "scripts were not run" in said, ran.exists()), (1, True, False))  # 1: they are edited
        (self.repo.hooks / "guard.py").unlink()
        self.assertEqual(self.doctor(self.user / "hooks")[0], 2)

    def test_it_shows_what_a_repository_loosens(self):
        self.installer(self.repo.home)
        put(self.user / "hooks/policy.json", json.dumps({"rules": [NO_YARN]}))
        self.repo.policy(rules=[{"id": name, "action": "off"} for name in ("no-yarn", "publish")])
        self.assertRegex(
            self.doctor(self.user / "hooks", "lib")[1], "advice: .*policy.json: it loosens no-yarn, publish"
        )

    def test_a_plugin_counts_while_it_is_installed_and_enabled(self):
        plugin = shutil.copytree(HOOKS, self.user / "plugins/cache/one/hooks").parent
        put(self.user / "settings.json", '{"enabledPlugins": {"guard-hooks@a": true}}')
        self.assertEqual(self.doctor(plugin / "hooks", "lib")[0], 2)
        installs = {"plugins": {"guard-hooks@a": [{"scope": "user", "installPath": str(plugin)}]}}
        put(self.user / "plugins/installed_plugins.json", json.dumps(installs))
        self.assertEqual(self.doctor(plugin / "hooks", "lib")[0], 0)
        put(self.repo.root / "lib/.claude/settings.json", '{"enabledPlugins": {"guard-hooks@a": false}}')
        self.assertEqual(self.doctor(plugin / "hooks", "lib")[0], 2)

    def test_managed_wiring_counts_when_no_other_is_allowed(self):
        managed = put(self.repo.base / "managed/managed-settings.json", '{"allowManagedHooksOnly": true}')
        self.installer("--managed", managed.parent)
        self.assertEqual(self.decisions(managed), ["pass", "deny"])
        doctor = load("doctor")
        with (
            mock.patch.object(doctor, "managed_dir", lambda: str(managed.parent)),
            mock.patch.dict(os.environ, self.repo.env | {"CLAUDE_PROJECT_DIR": str(self.repo.root)}, clear=True),
        ):
            result = doctor.examine()
        (finding,) = result["findings"]
        self.assertEqual((finding["level"], "MDM" in finding["problem"], len(result["probes"])), ("advice", True, 4))

    def test_a_managed_install_is_readable_by_all_whatever_the_umask(self):
        managed = self.repo.base / "etc/managed"
        install = ("sh", "-c", 'umask 077; python3 "$@"', "-", HOOKS / "install.py", "--managed", managed)
        self.repo.run(*install)
        self.assertEqual({path.stat().st_mode & 0o004 for path in (managed.parent, *managed.rglob("*"))}, {0o004})
        put(managed / "hooks/notes/rules.md", "Rules").chmod(0o640)
        codes = [self.repo.run(*install, *options).returncode for options in (["--check"], [], ["--check"])]
        self.assertEqual(codes, [1, 0, 0])

    def test_the_main_checkouts_local_settings_count_in_a_sub_folder_and_a_worktree(self):
        self.installer(self.repo.home)
        self.repo.git("worktree", "add", "-q", "../side")
        put(self.repo.root / ".claude/settings.local.json", '{"disableAllHooks": true}')
        for folder in ("lib", "../side"):
            self.assertEqual(self.doctor(self.repo.home / ".claude/hooks", folder)[0], 2)

    def test_on_windows_the_shell_lies_beside_git(self):
        doctor, git = load("doctor"), self.repo.base / "Git/cmd/git.exe"
        with mock.patch.object(sys, "platform", "win32"), mock.patch.object(shutil, "which", return_value=str(git)):
            (finding,) = doctor.check_hooks(doctor.Prober([], ""))
            self.assertEqual(("Git Bash is missing" in finding.problem, finding.fatal), (True, True))
            bash = put(self.repo.base / "Git/bin/bash.exe", "")
            self.assertEqual(doctor.find_shell(), str(bash))


class Plugin(Places):
    def test_its_wiring_is_what_the_installer_writes(self):
        install = load("install")
        self.assertEqual(json.loads((HOOKS / "hooks.json").read_bytes()), install.default_settings(install.IN_PLUGIN))

    def test_its_name_and_version_are_the_scripts(self):
        install, manifest = load("install"), json.loads((ROOT / ".claude-plugin/plugin.json").read_bytes())
        self.assertEqual((manifest["name"], manifest["version"]), (install.PLUGIN, install.VERSION))
