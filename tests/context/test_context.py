"""What the model is told, and when."""

from tests.support import RepoTest, put

RULES = [
    {"id": "live", "action": "deny", "text": "a", "reason": "Stay off live.", "owner": "ops"},
    {"id": "bare", "action": "ask", "command": "ship"},
    {"id": "trial", "action": "deny", "text": "a", "observe": True},
    {"id": "publish", "action": "off"},
]


class Context(RepoTest):
    opt_ins = "context"

    def told(self, name="SessionStart", **fields):
        done = self.repo.send("context", self.repo.event(name, **fields))
        self.assertEqual(done.returncode, 0)
        return done.output.get("additionalContext", ""), done.reply.get("systemMessage", "")

    def test_each_start_gets_the_rules_and_entries(self):
        put(self.repo.root / "manual/é.md", "\ufeffOne\r\nTwo\r\n")
        self.repo.policy(
            rules=RULES, context=[{"text": "Hello"}, {"file": "manual/é.md"}, {"text": "No", "prompt": "a"}]
        )
        expected = (
            "Project rule live (denied): Stay off live. Owner: ops.\n"
            'Project rule bare (asks the user first): {"command": "ship"}\n'
            "Hello\nFrom manual/é.md:\nOne\nTwo"
        )
        for name in ("SessionStart", "SubagentStart"):
            self.assertEqual(self.told(name), (expected, ""))

    def test_a_teams_addition_to_a_built_in_is_told(self):
        self.repo.policy(rules=[{"id": "publish", "action": "ask", "command": "acme ship"}])
        self.assertIn("Project rule publish (asks the user first)", self.told()[0])

    def test_only_a_matching_prompt_gets_its_entry(self):
        self.repo.policy(rules=RULES, context=[{"text": "Always"}, {"text": "Runbook", "prompt": ["ship", "release"]}])
        said = [self.told("UserPromptSubmit", prompt=prompt)[0] for prompt in ("/Release now", "hello")]
        self.assertEqual(said, ["Runbook", ""])

    def test_it_says_what_it_left_out(self):
        put(self.repo.root / "long.md", "😀" * 6000)
        self.repo.policy(context=[{"file": "long.md"}, *[{"text": "x" * 99}] * 200])
        text, message = self.told()
        self.assertLess(len(text.encode("utf-16-le")) // 2, 10_000)
        self.assertIn("long.md", text.splitlines()[-1])
        self.assertIn("long.md", message)

    def test_a_faulty_entry_is_shown_and_the_others_still_go(self):
        (self.repo.root / "link").symlink_to(self.repo.home / ".zshrc")
        put(self.repo.root / "old.md", b"a\xe7\xe3o")
        for entry in ({"file": "link"}, {"file": "../../.zshrc"}, {"file": "absent"}, {"file": "old.md"}, {}):
            self.repo.policy(context=[entry, {"text": "Hello"}])
            text, message = self.told()
            self.assertEqual(text, "Hello")
            self.assertIn("left out", message)

    def test_its_own_failure_blocks_nothing(self):
        put(self.repo.hooks / "policy.json", "{")
        self.assertIn("policy.json is not JSON", self.told("UserPromptSubmit", prompt="a")[1])
        (self.repo.hooks / "context.py").unlink()
        self.assertEqual(self.repo.send("context", self.repo.event("UserPromptSubmit", prompt="a")).returncode, 1)
