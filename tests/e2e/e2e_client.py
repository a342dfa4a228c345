"""Each hook in the real client, judged by what ran and by what the model received. terraform and npm are stand-ins."""

import json
import os
import re

from tests.e2e.client import Conversation, use
from tests.project.test_docs import MANUAL, blocks
from tests.support import CPF, ROOT, RepoTest, put


def bash(command):
    return use("Bash", command=command)


class Guard(RepoTest):
    def setUp(self):
        super().setUp()
        self.record = put(self.repo.base / "ran", "")
        for name in ("terraform", "npm"):
            put(self.repo.bin / name, f'#!/bin/sh\necho "$1" >> "{self.record}"\n').chmod(0o755)

    def test_plan_mode_gets_a_denial_where_it_would_drop_the_question(self):
        seen = Conversation(self.repo, bash("npm publish && mkdir .idea"), options=["--permission-mode", "plan"])
        self.assertIn("In plan mode the user would not be asked", seen.received)
        self.assertEqual(self.record.read_text(), "")

    def test_ordinary_commands_run_and_stopped_ones_leave_no_trace(self):
        script = [bash(command) for command in ("cd lib", "terraform plan", "terraform apply", "npm publish", "exit 3")]
        seen = Conversation(self.repo, *script)
        self.assertEqual(self.record.read_text(), "plan\n")
        self.assertIn("[infra-apply]", seen.received)
        self.assertEqual([line["decision"] for line in self.repo.log("guard")], ["pass", "pass", "deny", "ask", "pass"])
        logged = [(line["tool_use_id"], line["event"]) for line in self.repo.log("tool-audit")]
        expected = [(script[0], "PostToolUse"), (script[1], "PostToolUse"), (script[4], "PostToolUseFailure")]
        self.assertEqual(logged, [(step["id"], event) for step, event in expected])

    def test_a_broken_guard_blocks(self):
        put(self.repo.hooks / "guard.py", "")
        self.assertIn("or to be installed again", Conversation(self.repo, bash("terraform plan")).received)
        self.assertEqual(self.record.read_text(), "")

    def test_with_nobody_there_the_model_gets_the_safer_way_and_no_line(self):
        received = Conversation(self.repo, bash("echo is=$CLAUDE_CODE_SESSION_ATTENDED."), bash("npm publish")).received
        if "is=0." not in received:
            self.skipTest("this client does not say whether somebody attends")
        self.assertEqual(("npm publish --dry-run" in received, "approve publish" in received), (True, False))

    def test_the_manuals_job_fails_when_a_call_was_refused(self):
        put(self.repo.bin / "claude", '#!/bin/sh\nexec "$CLIENT" "$@" --allowedTools Bash\n').chmod(0o755)
        job = ["env", f"CLIENT={os.environ['CLAUDE_BIN']}", "TASK=Begin", "bash", "-c", blocks(MANUAL, "bash")[0]]
        calls = ("npm test", "npm publish", "terraform apply")
        self.assertEqual([Conversation(self.repo, bash(call), wrapper=job).status for call in calls], [0, 1, 1])

    def test_advice_reaches_the_model(self):
        self.repo.policy(rules=[{"id": "tip", "action": "advise", "command": "npm", "reason": "Prefer pnpm."}])
        self.assertIn("Prefer pnpm.", Conversation(self.repo, bash("npm test")).received)
        self.assertEqual(self.record.read_text(), "test\n")


class Redact(RepoTest):
    opt_ins = "redact"

    def test_the_model_sees_placeholders_and_cannot_store_them(self):
        people = put(self.repo.root / "people.csv", f"holder,{CPF}\n")
        reads = [
            bash("cat people.csv"),
            use("Read", file_path=str(people)),
            use("Grep", pattern="holder", output_mode="content"),
        ]
        seen = Conversation(self.repo, *reads, use("Write", file_path=str(people), content="[REDACTED:cpf]"))
        self.assertNotIn(CPF, seen.received)
        self.assertEqual(seen.requests[-1].count("holder,[REDACTED:cpf]"), 3)
        self.assertIn(CPF, people.read_text())

    def test_both_directions_of_an_mcp_call(self):
        got, answer = self.repo.base / "got", put(self.repo.base / "answer", "card 5500 0000 0000 0004")
        server = {
            "command": "python3",
            "args": [str(path) for path in (ROOT / "tests/e2e/echo_server.py", got, answer)],
        }
        options = ["--mcp-config", json.dumps({"mcpServers": {"echo": server}})]
        seen = Conversation(self.repo, bash("sleep 1"), use("mcp__echo__send", text=f"for {CPF}"), options=options)
        self.assertEqual(got.read_text(), "for [REDACTED:cpf]")
        self.assertIn("card [REDACTED:card]", seen.received)
        self.assertNotIn("5500 0000", seen.received)


class Context(RepoTest):
    opt_ins = "context"

    def setUp(self):
        super().setUp()
        self.repo.policy(context=[{"text": "FOR-EVERYONE"}, {"text": "FOR-RELEASES", "prompt": "release"}])

    def test_at_start_and_for_a_subagent(self):
        helper = use(
            "Agent",
            description="Help",
            prompt="TASK-OF-HELPER",
            subagent_type="general-purpose",
            run_in_background=False,
        )
        seen = Conversation(self.repo, helper)
        self.assertIn("FOR-EVERYONE", seen.requests[0])
        (to_helper,) = [
            request for request in seen.requests if "TASK-OF-HELPER" in request and helper["id"] not in request
        ]
        self.assertIn("FOR-EVERYONE", to_helper)
        self.assertNotIn("FOR-RELEASES", seen.received)

    def test_a_slash_command(self):
        put(self.repo.root / ".claude/commands/release.md", "Do it.")
        self.assertIn("FOR-RELEASES", Conversation(self.repo, prompt="/release").received)

    def test_after_compaction(self):
        Conversation(self.repo, bash("ls"))
        self.repo.policy(context=[{"text": "AFTER-COMPACTION"}])
        only_compact = json.loads(self.repo.settings.read_bytes())
        only_compact["hooks"]["SessionStart"][0]["matcher"] = "compact"  # so that resuming can't take the credit
        put(self.repo.settings, json.dumps(only_compact))
        self.assertNotIn(
            "AFTER-COMPACTION", Conversation(self.repo, prompt="/compact", options=["--continue"]).received
        )
        self.assertIn("AFTER-COMPACTION", Conversation(self.repo, options=["--continue"]).received)


class Verify(RepoTest):
    def use_check(self, when):
        self.repo.policy(verify=[{"id": "unit", "run": "! grep -H FAULT lib/*", "when": when, "paths": "lib/**"}])
        self.repo.install("verify")

    def test_the_agent_is_sent_back_until_it_passes(self):
        self.use_check("stop")
        seen = Conversation(self.repo, bash("echo FAULT > lib/main.py"), None, bash("echo fine > lib/main.py"))
        self.assertIn("lib/main.py:FAULT", seen.received)
        self.assertEqual((self.repo.root / "lib/main.py").read_text(), "fine\n")
        self.assertNotIn("still fails", seen.shown_to_user)

    def test_it_gives_up_and_tells_the_user(self):
        self.use_check("stop")
        seen = Conversation(self.repo, bash("echo FAULT > lib/main.py"))
        self.assertGreaterEqual(seen.requests[-1].count("main.py:FAULT"), 3)
        self.assertIn("still fails: unit", seen.shown_to_user)

    def test_feedback_after_a_batch(self):
        self.use_check("batch")
        self.assertIn("lib/main.py:FAULT", Conversation(self.repo, bash("echo FAULT > lib/main.py")).received)


class Undo(RepoTest):
    opt_ins = "undo"

    def lose_and_restore(self, ending):
        put(self.repo.bin / "tidy", f"#!/bin/sh\nrm -r ideas\n{ending}\n").chmod(0o755)
        seen = Conversation(self.repo, bash("tidy"))
        self.assertFalse((self.repo.root / "ideas").exists())
        self.assertIn("unsaved work has gone: ideas/next.md", seen.shown_to_user)
        command = re.search(r"python3 \S+undo.py restore \d+", seen.received)[0]
        Conversation(self.repo, bash(command))
        self.assertEqual((self.repo.root / "ideas/next.md").read_text(), "Next\n")

    def test_a_file_that_an_opaque_script_deletes_comes_back(self):
        self.lose_and_restore("exit 0")

    def test_also_when_the_script_fails(self):
        self.lose_and_restore("exit 3")
