"""Redaction under a user's and a repository's policies, and what the log says of it."""

import json

from tests.support import CPF, HOOKS, RepoTest, put


class Layers(RepoTest):
    opt_ins = None

    def setUp(self):
        super().setUp()
        self.user = self.repo.home / ".claude/hooks"
        for folder in (self.user, self.repo.hooks):
            put(folder / "redact.py", (HOOKS / "redact.py").read_bytes())
        put(self.repo.hooks / "guard.py", "")

    def send(self, event, copy=None, **env):
        script = (copy or self.user) / "redact.py"
        return self.repo.run("python3", script, stdin=json.dumps(event), CLAUDE_PROJECT_DIR=str(self.repo.root), **env)

    def printed(self, text, **fields):
        return self.repo.call("Bash", {"command": "ls"}, "PostToolUse", tool_response={"stdout": text}, **fields)

    def shown(self, text):
        return json.loads(self.send(self.printed(text)).stdout)["hookSpecificOutput"]["updatedToolOutput"]["stdout"]

    def test_after_a_lock_only_new_patterns_count(self):
        self.repo.policy(redact={"kinds": [], "patterns": {"staff": "none", "order": "O-1", "comment": "word"}})
        for locked, expected in (
            (False, f"{CPF} S-1 [REDACTED:order] word"),
            (True, "[REDACTED:cpf] [REDACTED:staff] [REDACTED:order] word"),
        ):
            policy = {"locked": locked, "redact": {"patterns": {"staff": "S-1"}, "comment": "Ours"}}
            put(self.user / "policy.json", json.dumps(policy))
            self.assertEqual(self.shown(f"{CPF} S-1 O-1 word"), expected)

    def test_each_broken_policy_can_be_mended(self):
        policies = [put(folder / "policy.json", "{") for folder in (self.user, self.repo.hooks)]
        edits = [self.repo.call("Edit", {"file_path": str(path)}) for path in (*policies, "lib/policy.json")]
        self.assertEqual([self.send(edit).returncode for edit in edits], [0, 0, 2])

    def test_two_installs_log_a_redaction_once_and_without_its_value(self):
        sent = self.repo.call("mcp__chat__send_message", {"text": f"Hello {CPF}"}, tool_use_id="toolu_a")
        for copy in (self.user, self.repo.hooks):
            self.send(sent, copy)
            self.send(self.printed(f"{CPF} and {CPF}", tool_use_id="toolu_a"), copy)
        lines = self.repo.log("guard")
        self.assertEqual(
            [(line["event"], line["stage"], line["tool"], line["kinds"]) for line in lines],
            [("Redaction", "input", sent["tool_name"], {"cpf": 1}), ("Redaction", "output", "Bash", {"cpf": 2})],
        )
        self.assertNotIn(CPF, json.dumps(lines))

    def test_what_leaves_no_line(self):
        self.send(self.printed("nothing"))
        self.send(self.printed(CPF, tool_use_id=None))
        self.send(self.printed(CPF), CLAUDE_HOOKS_RUNTIME=str(self.repo.runtime))
        self.send(self.repo.call("mcp__db__insert_row", {"value": CPF}))
        self.send(self.repo.call("Bash", {}, "PostToolUseFailure", error=CPF))
        self.assertEqual(self.repo.log("guard"), [])

    def test_a_log_that_cant_be_written_changes_nothing(self):
        put(self.repo.runtime, "a file")
        self.assertEqual(self.shown(CPF), "[REDACTED:cpf]")
