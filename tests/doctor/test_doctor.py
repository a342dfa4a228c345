"""The doctor finds what keeps a hook from doing its job, and leaves sound hooks alone."""

import json
import os
from unittest import mock

from tests.support import RepoTest, load, put

SCRIPT = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/team'
DENY = """{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}"""
BLOCKS = "if grep -q live; then\n  echo No >&2\n  exit 2\nfi"
# The script's ending and text, what else differs from a plain PreToolUse entry, and the one finding to expect.
REVIEWS = [
    (".sh", f"# exit 1 would not block\n{BLOCKS}\nexit 0", {}, ""),
    (".sh", f"deny() {{\n  cat << 'END'\n{DENY}\nEND\n}}\ngrep -q live && deny\necho 'exit 1' >> log", {}, ""),
    (".py", 'if "live" in input():\n    print(\n        "No",\n        file=sys.stderr)\n    sys.exit(2)', {}, ""),
    (".sh", "echo Remember", {"event": "SessionStart", "matcher": "compact"}, ""),
    (".sh", "exit 1", {"command": f"{SCRIPT}.sh || exit 2"}, ""),
    (".sh", "", {"command": 'f=$(cat); test -f "$f" && sort "$f" >&2', "event": "PostToolUse"}, ""),
    (".sh", BLOCKS.replace("2\nfi", "1\nfi"), {}, "error .*team.sh:4 exit 1 does not block"),
    (
        ".sh",
        "status=1\nexit $status",
        {"command": f'cd "$CLAUDE_PROJECT_DIR" && timeout 5 {SCRIPT}.sh'},
        "error .* exit 1",
    ),
    (".py", "def main():\n    return 0 if ok() else 1\n\nsys.exit(main())", {}, "error .* exit 1"),
    (".py", 'sys.exit("No")', {}, "error .* exit 1"),
    (".py", "try:\n    load()\nexcept ValueError:\n    sys.exit(1)", {}, "advice .* exit 1"),
    (".py", "if:", {}, "error .*team.py:2 .*exits 1 at once"),
    (".sh", f"set -eu\n{BLOCKS}", {}, "advice .* under set -e"),
    (".sh", 'case "$CLAUDE_TOOL_INPUT" in *live*) exit 2; esac', {}, r"error .* never sets \$CLAUDE_TOOL_INPUT"),
    (".sh", f'command="$1"\n{BLOCKS}', {}, r"error .* never sets \$1"),
    (".sh", BLOCKS, {"event": "SessionStart"}, "error .* blocks nothing on SessionStart"),
    (".sh", BLOCKS, {"event": "PostToolUse", "matcher": "Edit"}, "advice .* only tells the model"),
    (".sh", f"echo '{DENY}'", {"event": "PostToolUse"}, "error .* PostToolUse ignores this decision"),
    (".sh", f"echo '{DENY}'\nexit 2", {}, "error .* together with exit 2"),
    (".py", f"reply = {DENY}\nif bad():\n    print(json.dumps(reply))\n    sys.exit(2)", {}, "error .* with exit 2"),
    (".sh", f"echo '{DENY.replace('deny', 'block')}'", {}, "error .* rejects block"),
    (".sh", f"echo Checking now\necho '{DENY}'", {}, "error .* stray line"),
    (".sh", "cat RULES.md", {"event": "PostCompact"}, "error .* never sees plain stdout"),
    (".sh", "echo Formatting\nprettier .", {"event": "Stop"}, "advice .* never sees plain stdout"),
    (".sh", BLOCKS, {"matcher": "Edit|bash"}, "error .* matcher bash"),
    (".sh", BLOCKS, {"matcher": "mcp__crm"}, "error .* matcher mcp__crm"),
    (".sh", BLOCKS, {"matcher": "Edit|MultiEdit"}, "advice .* matcher MultiEdit"),
    (".sh", BLOCKS, {"matcher": "Wrtie"}, "error .* matcher Wrtie"),
    (".sh", BLOCKS, {"matcher": "Bash(git push*)"}, "error .* matcher Bash"),
    (".sh", BLOCKS, {"matcher": "*.py"}, "error .* names nothing"),
    (".sh", BLOCKS, {"matcher": "TeamCreate"}, "advice .* matcher TeamCreate"),
    (".sh", BLOCKS, {"matcher": "Bash|PushNotification"}, "advice .* matcher PushNotification"),
    (".sh", BLOCKS, {"matcher": "^(Artifact|RemoteTrigger)$"}, "advice .* no tool that the doctor knows"),
    (".sh", f'if [ -t 0 ]; then\n  echo "Usage: team < event" >&2\n  exit 1\nfi\n{BLOCKS}', {}, ""),
    (".sh", f"usage() {{\n  cat README >&2\n  exit 1\n}}\n{BLOCKS}", {}, ""),
    (".sh", f"[ -t 0 ] && {{ show_help; exit 1; }}\n{BLOCKS}", {}, ""),
    (".py", 'if sys.argv[1:]:\n    sys.exit("usage: team.py < event")', {}, ""),
    (".sh", 'if full; then\n  echo "Disk usage: too high" >&2\n  exit 1\nfi', {}, "error .* exit 1"),
    (".py", 'if tty():\n    sys.exit("usage: team.py")\nif bad():\n    sys.exit(1)', {}, "error .*:5 exit 1"),
    (".sh", BLOCKS, {"event": "PermissionRequest"}, "error .* blocks nothing on PermissionRequest"),
    (".sh", BLOCKS, {"asyncRewake": True}, "error .* async hook"),
    (".sh", BLOCKS, {"asyncRewake": True, "event": "Stop"}, ""),
    (".sh", BLOCKS, {"command": ".claude/hooks/team.sh"}, "error .* is relative"),
    (".sh", BLOCKS, {"command": "$CLAUDE_PROJECT_DIR/.claude/hooks/team.sh"}, "advice .* unquoted"),
    (".sh", BLOCKS, {"command": f"sh {SCRIPT}2.sh"}, "error .* does not exist"),
    (".sh", BLOCKS, {"command": f"{SCRIPT}.sh || true"}, "error .* hides the script's exit 2"),
    (".sh", BLOCKS, {"command": "no-such-program --fix"}, "error .* finds no no-such-program"),
    (".sh", BLOCKS, {"async": True}, "error .* async hook"),
    (".sh", BLOCKS, {"mode": 0o644}, "error .* no run bit"),
    (".sh", BLOCKS, {"first": "#!/bin/sh\r"}, "error .* CR or BOM"),
    (".sh", BLOCKS, {"first": "#!/usr/bin/env no-such-shell"}, "error .* no-such-shell is not installed"),
]


class Doctor(RepoTest):
    opt_ins = "redact context verify"

    def examine(self):
        done = self.repo.script("doctor", "--json")
        result = json.loads(done.stdout)
        return done.returncode, "\n".join(finding["problem"] for finding in result["findings"]), result

    def finds(self, code, problem):
        found = self.examine()
        self.assertRegex(found[1], problem)
        self.assertEqual(found[0], code)

    def edit_settings(self, old, new):
        self.repo.install()
        put(self.repo.settings, self.repo.settings.read_text().replace(old, new))

    def test_reviews(self):
        doctor = load("doctor")
        for ending, text, given, expected in REVIEWS:
            given = {"type": "command", "command": SCRIPT + ending, **given}
            first = given.get("first", "#!/bin/sh" if ending == ".sh" else "#!/usr/bin/env python3")
            put(self.repo.hooks / f"team{ending}", f"{first}\n{text}\n").chmod(given.get("mode", 0o755))
            hook = doctor.Hook("settings", given.get("event", "PreToolUse"), given.get("matcher", ""), given)
            with (
                self.subTest(text=text, given=given),
                mock.patch.dict(os.environ, self.repo.env, CLAUDE_PROJECT_DIR=str(self.repo.root)),
            ):
                found = "\n".join(" ".join(finding[:3]) for finding in doctor.review(hook))
                self.assertRegex(found, f"^{expected}.*$" if expected else "^$")

    def test_a_fresh_install_is_sound_and_probes_leave_no_trace(self):
        self.repo.policy(rules=[{"id": "git-push", "action": "off"}], verify=[{"id": "a", "run": "touch ran"}])
        other = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch ran"}]}]}}
        put(self.repo.home / ".claude/settings.json", json.dumps(other))
        code, problems, result = self.examine()
        self.assertEqual(
            (code, problems, result["reviewed"], result["guard_last_ran"]), (0, "it loosens git-push", 1, None)
        )
        self.assertEqual([probe["got"] for probe in result["probes"]], ["pass", "ask", "deny", "block"])
        self.assertFalse(self.repo.runtime.exists() or (self.repo.root / "ran").exists())
        self.repo.bash("ls")
        self.assertEqual(self.examine()[2]["guard_last_ran"], self.repo.log("guard")[0]["time"])

    def test_scripts_that_do_nothing(self):
        for name, code in (("guard", 2), ("audit", 1), ("redact", 1)):
            put(self.repo.install().hooks / f"{name}.py", "def main():\n    return 0\n")
            self.finds(code, f"{name}.py does not work as wired")

    def test_faulty_wiring(self):
        for old, new, code, problem in (
            ("&& exit 2", "&& exit 1", 2, "guard.py can fail open"),
            ('"matcher": "*"', '"matcher": "Bash"', 2, "guard.py never sees PreToolUse for PowerShell"),
            ('"onFailure"', '"asyncRewake": true, "onFailure"', 2, "does not wait for guard.py"),
            ('"onFailure"', '"if": "Bash(git *)", "onFailure"', 2, "guard.py misses calls"),
            ('"onFailure"', '"shell": "powershell", "onFailure"', 2, "needs a POSIX shell"),
            ('"timeout": 3600', '"async": true', 1, "does not wait for verify.py"),
            ('"Stop"', '"Stopp"', 1, "Stopp is not an event"),
            ('"block"', '"deny"', 2, "neither.*drops hooks"),
            ('"PostToolUseFailure"', '"PostToolUse"', 2, "stands twice"),
        ):
            self.repo.settings.unlink()
            self.edit_settings(old, new)
            self.finds(code, problem)

    def test_hooks_switched_off(self):
        put(self.repo.home / ".claude/settings.json", '{"disableAllHooks": true}')
        self.finds(2, "disableAllHooks")
        put(self.repo.root / ".claude/settings.local.json", '{"disableAllHooks": false}')
        self.finds(0, "^$")

    def test_a_section_whose_script_is_not_wired(self):
        self.repo.policy(redact={}, verify=[{"id": "a", "run": "true", "when": "batch"}])
        self.finds(1, "verify.py never sees PostToolBatch")
        self.repo.installer("--without", "redact")
        self.finds(1, "redact.py is not wired")

    def test_an_old_client(self):
        put(self.repo.bin / "claude", "#!/bin/sh\necho '2.1.9 (Claude Code)'\n").chmod(0o755)
        self.finds(1, "version 2.1.9 is older")

    def test_a_shim(self):
        self.edit_settings("in python3", "in shim")
        for start, code, problem in (("echo Using 3.12", 2, "prints to stdout"), ("sleep 0.2", 0, "slows every call")):
            put(self.repo.bin / "shim", f'#!/bin/sh\n{start}\nexec python3 "$@"\n').chmod(0o755)
            self.finds(code, problem)

    def test_a_runtime_folder_that_git_tracks(self):
        self.repo.bash("ls")
        self.repo.git("add", "--force", ".claude/runtime")
        self.finds(1, "git tracks it")

    def test_other_tools_may_keep_tracked_files_in_the_runtime_folder(self):
        self.repo.write({".claude/runtime/notes.md": "", ".claude/runtime/team.jsonl": ""})
        self.repo.commit()
        self.finds(0, "^$")
        self.repo.write({".claude/runtime/approvals/deploy.json": "{}"})
        self.repo.git("add", "--force", ".claude/runtime")
        self.finds(1, "git tracks it")

    def test_files_that_a_clone_would_lack(self):
        for pattern, code, problem in (
            (".claude/hooks/", 2, "everyone who clones gets wiring that fails"),
            ("audit.py", 1, "everyone who clones gets wiring that fails"),
            (".claude/", 1, "nobody who clones is guarded"),
        ):
            self.repo.write({".gitignore": pattern})
            self.finds(code, problem)
        self.repo.settings.rename(self.repo.settings.with_name("settings.local.json"))
        self.finds(0, "^$")

    def test_wiring_that_is_committed_without_its_scripts(self):
        self.repo.git("add", ".claude/settings.json")
        self.repo.git("commit", "-qm", "Wire the hooks")
        self.finds(1, "its wiring is committed and it is not")

    def test_a_mode_without_hooks_counts_only_where_the_client_obeys_it(self):
        settings = '{"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}'
        put(self.repo.root / ".claude/settings.local.json", settings)
        self.finds(0, "^$")
        self.assertEqual(self.repo.script("doctor", CLAUDE_CODE_SIMPLE="1").returncode, 2)
        put(self.repo.home / ".claude/settings.json", settings)
        self.finds(2, "CLAUDE_CODE_SAFE_MODE is set")

    def test_wiring_in_the_users_own_settings(self):
        put(self.repo.home / ".claude/settings.json", self.repo.settings.read_bytes())
        self.finds(1, "guard.py is wired for every project")

    def test_switches_in_managed_settings(self):
        doctor, managed = load("doctor"), self.repo.base / "managed.json"
        for settings, is_dead in (
            ({"strictPluginOnlyCustomization": True}, True),
            ({"strictPluginOnlyCustomization": ["skills", "hooks"]}, True),
            ({"strictPluginOnlyCustomization": ["skills"]}, False),
            ({"strictPluginOnlyCustomization": False}, False),
            ({"allowManagedHooksOnly": True}, True),
            ({"env": {"CLAUDE_CODE_SIMPLE": "1"}}, True),
            ({"env": {"CLAUDE_CODE_SAFE_MODE": "0"}}, False),
        ):
            findings, files = [], {put(managed, json.dumps(settings)): "managed"}
            with self.subTest(settings), mock.patch.object(doctor, "settings_files", return_value=files):
                doctor.read_settings(findings)
                self.assertEqual(any(finding.fatal for finding in findings), is_dead)


class Undo(RepoTest):
    opt_ins = "undo"

    def test_a_round_trip_that_leaves_the_project_alone(self):
        done = self.repo.script("doctor")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertIn("a lost file comes back", done.stdout)
        self.assertFalse((self.repo.home / ".claude/runtime").exists())

    def test_a_script_that_keeps_nothing(self):
        put(self.repo.hooks / "undo.py", "def main(): pass")
        self.assertIn("a lost file was not reported", self.repo.script("doctor").stdout)

    def test_a_script_that_restores_nothing(self):
        script = self.repo.hooks / "undo.py"
        put(script, script.read_text().replace("os.replace(draft, target + ending)", "pass"))
        self.assertIn("a lost file did not come back", self.repo.script("doctor").stdout)

    def test_wiring_that_would_block(self):
        put(self.repo.settings, self.repo.settings.read_text().replace("exit 1", "exit 2"))
        self.assertIn("a failure of undo.py would block calls", self.repo.script("doctor").stdout)
