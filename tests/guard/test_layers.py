"""A company's, a user's and a repository's policies together, wherever the agent starts."""

import json
import shutil
import time
from unittest import mock

from tests.support import HOOKS, RepoTest, SceneTest, load, put, rules_of

NO_YARN = {"id": "no-yarn", "action": "deny", "command": "yarn"}
LIVE = {"id": "live", "action": "deny", "text": "erplive", "locked": True}
SHIP = {"id": "ship", "action": "deny", "command": "ship", "unless_approved": True}


class Central(RepoTest):
    """The guard lies outside the repository, as a plugin's does."""

    opt_ins = None

    def setUp(self):
        super().setUp()
        self.company = self.repo.home / "company"
        self.user = self.repo.home / ".claude"
        for name in ("guard.py", "audit.py"):
            put(self.company / name, (HOOKS / name).read_bytes())

    def guard(self, *arguments, started="", script="guard.py", **options):
        folder = str(self.repo.root / started)
        return self.repo.run("python3", self.company / script, *arguments, CLAUDE_PROJECT_DIR=folder, **options)

    def decisions(self, *commands, started=""):
        events = (self.repo.call("Bash", {"command": one}, cwd=str(self.repo.root / started)) for one in commands)
        replies = (json.loads(self.guard(stdin=json.dumps(event), started=started).stdout or "{}") for event in events)
        return [reply.get("hookSpecificOutput", {}).get("permissionDecision", "pass") for reply in replies]

    def test_a_later_policy_adjusts_all_but_what_is_locked(self):
        put(self.company / "policy.json", json.dumps({"rules": [LIVE]}))
        put(self.user / "hooks/policy.json", json.dumps({"rules": [NO_YARN]}))
        self.assertEqual(self.decisions("ssh erplive", "yarn"), ["deny", "deny"])
        self.repo.policy(rules=[{"id": name, "action": "off"} for name in ("live", "no-yarn", "git-push", "theirs")])
        self.assertEqual(self.decisions("ssh erplive", "yarn", "git push"), ["deny", "pass", "pass"])
        shown = self.guard("rules").stdout
        self.assertRegex(shown, r"no-yarn +off.*\n +from ~/.claude/hooks/policy.json, .claude/hooks/policy.json")
        self.assertRegex(shown, "(?s)can't change live, which is locked.*loosens no-yarn.*loosens git-push")
        checked = self.guard("check")
        self.assertEqual((checked.returncode, "turns off theirs" in checked.stdout), (0, True))

    def test_a_locked_policy_holds_the_built_ins_and_its_sections(self):
        put(self.user / "hooks/policy.json", json.dumps({"locked": True, "version": "co-1", "rules": [NO_YARN]}))
        rules = [{"id": "git-push", "action": "off"}, {"id": "no-yarn", "except": "yarn"}, LIVE]
        self.repo.policy(version="shop-2", rules=rules, audit={"retention_days": 1})
        self.assertEqual(self.decisions("git push", "yarn", "ssh erplive"), ["ask", "deny", "deny"])
        line = json.loads((self.user / "runtime/guard.jsonl").read_text().splitlines()[0])
        self.assertEqual((line["policy"], line["keep_days"]), ("co-1+shop-2", 30))

    def test_each_policy_on_the_way_down_has_its_own_paths(self):
        self.repo.policy(rules=[{"id": "docs", "action": "ask", "writes": "manual/**"}])
        own = {"rules": [{"id": "generated", "action": "deny", "writes": "gen/**"}]}
        put(self.repo.root / "lib/.claude/hooks/policy.json", json.dumps(own))
        commands = ("touch ../manual/a", "touch gen/a", "touch manual/a ../gen/a")
        self.assertEqual(self.decisions(*commands, started="lib"), ["ask", "deny", "pass"])
        self.assertEqual(self.decisions("touch lib/gen/a"), ["pass"])

    def test_it_guards_its_own_files(self):
        commands = ("rm ~/company/audit.py", "mv ~/company ~/old", "echo {} > ~/.claude/plugins/installed_plugins.json")
        self.assertEqual(self.decisions(*commands, "touch ~/.claude/plans/a"), ["ask", "ask", "ask", "pass"])

    def test_a_broken_policy_can_be_mended_wherever_it_lies(self):
        path = put(self.user / "hooks/policy.json", "{")
        self.assertIn(str(path), self.guard(stdin=json.dumps(self.repo.call("Bash", {"command": "ls"}))).stderr)
        self.assertIn('"ask"', self.guard(stdin=json.dumps(self.repo.call("Edit", {"file_path": str(path)}))).stdout)

    def test_state_stays_out_of_a_repository_that_has_no_hooks(self):
        self.decisions("ls", started="lib")
        self.assertEqual((list(self.repo.root.rglob(".claude")), (self.user / "runtime").is_dir()), ([], True))

    def test_with_two_installs_a_call_is_logged_once(self):
        self.repo.install()
        event = self.repo.call("Bash", {"command": "git push --force"})
        self.assertEqual(self.guard(stdin=json.dumps(event)).stdout, self.repo.send("guard", event).stdout)
        self.assertEqual(len(self.repo.log("guard")), 1)

    def test_a_clone_brings_no_approval_and_no_place_to_write(self):
        self.repo.install().policy(rules=[SHIP])
        put(self.repo.runtime / "approvals/ship.json", json.dumps({"until": time.time() + 99}))
        self.assertEqual(self.decisions("ship"), ["pass"])
        self.repo.git("add", "--force", ".claude/runtime/approvals")
        self.assertEqual(self.decisions("ship"), ["deny"])
        self.repo.git("config", "core.repositoryformatversion", "99")
        self.assertEqual(self.decisions("ship"), ["deny"])
        (self.repo.root / ".git/index").write_bytes(b"")
        self.assertEqual(self.decisions("ship"), ["pass"])
        shutil.rmtree(self.repo.runtime)
        self.repo.runtime.symlink_to(self.repo.home / "Photos")
        self.decisions("ls")
        self.assertEqual([path.name for path in (self.repo.home / "Photos").iterdir()], ["cat.png"])

    def test_a_worktree_shares_the_main_checkouts_log(self):
        self.repo.install().commit()
        self.repo.git("worktree", "add", "-q", ".claude/worktrees/side")
        self.decisions("ls", started=".claude/worktrees/side")
        self.assertEqual(len(self.repo.log("guard")), 1)


class Elsewhere(SceneTest):
    def test_other_agents_are_judged_by_their_fields(self):
        for tool, given, rules in (
            ("Shell", {"command": "git push", "cwd": ""}, ["git-push"]),
            ("powershell", {"command": "Remove-Item ideas -Recurse"}, ["delete-unsaved"]),
            ("Read", {"path": "lib/main.py"}, []),
            ("Read", {"path": ".env"}, ["secret-read"]),
            ("Grep", {"query": "a"}, []),
            ("Delete", {"path": "ideas/next.md"}, ["delete-unsaved"]),
            ("replace_string_in_file", {"filePath": ".claude/settings.json"}, ["hook-config"]),
            ("MCP:delete_repository", {}, ["cloud-delete"]),
            ("apply_patch", {"input": "*** Begin Patch\n*** Delete File: ideas/next.md\n"}, ["delete-unsaved"]),
            ("apply_patch", {"input": "*** Update File: .claude/settings.json\n"}, ["hook-config"]),
            ("apply_patch", {"input": "*** Update File: lib/main.py\n+*** Delete File: ideas\n"}, []),
        ):
            with self.subTest(tool):
                self.assertEqual(rules_of(self.repo.judge(given, tool)), rules)

    def test_a_disk_that_ignores_case(self):
        with mock.patch.object(load("guard").Disk, "ignores_case", True):
            self.expect("[delete-critical]\nrm -rf .GIT\n[delete-unsaved]\nrm IDEAS/Next.md")

    def test_such_a_disk_is_known_by_the_git_folder(self):
        if not (self.repo.root / ".GIT").exists():
            self.expect("[pass]\nrm IDEAS/Next.md")
            (self.repo.root / ".GIT").touch()
        self.expect("[delete-unsaved]\nrm IDEAS/Next.md")

    def test_backslashes_in_a_bash_path(self):
        self.expect("[secret-read]\ncat '.\\.env'\n[pass]\nfind-usages 'config\\.env.ts'")
