"""What the model is told of a company's, a user's and a repository's policies."""

import json

from tests.support import HOOKS, RepoTest, put

LIVE = {"id": "live", "action": "deny", "text": "erplive", "reason": "Stay off live.", "locked": True}
NO_YARN = {"id": "no-yarn", "action": "deny", "command": "yarn", "comment": "Since May"}
WIRED = {"hooks": {"SessionStart": [{"hooks": [{"command": "python3 ~/.claude/hooks/context.py"}]}]}}


class Layers(RepoTest):
    opt_ins = None

    def setUp(self):
        super().setUp()
        self.user = self.repo.home / ".claude/hooks"
        for folder in (self.user, self.repo.hooks):
            put(folder / "context.py", (HOOKS / "context.py").read_bytes())

    def users_policy(self, **sections):
        put(self.user / "policy.json", json.dumps(sections))

    def told(self, copy, name="SessionStart", started=""):
        stdin, folder = json.dumps(self.repo.event(name)), str(self.repo.root / started)
        done = self.repo.run("python3", copy / "context.py", stdin=stdin, CLAUDE_PROJECT_DIR=folder)
        return json.loads(done.stdout or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")

    def test_a_later_policy_adjusts_all_but_a_locked_rule(self):
        self.users_policy(owner="it", rules=[LIVE, NO_YARN, NO_YARN | {"id": "gone"}])
        off = [{"id": name, "action": "off"} for name in ("live", "gone")]
        self.repo.policy(owner="shop", rules=[*off, {"id": "no-yarn", "action": "ask", "command": "bun"}])
        expected = (
            "Project rule live (denied): Stay off live. Owner: it.\n"
            'Project rule no-yarn (asks the user first): {"command": ["yarn", "bun"]} Owner: it.'
        )
        self.assertEqual([self.told(self.user), self.told(self.repo.hooks)], [expected, expected])

    def test_a_locked_policy_holds_its_rules_and_the_built_ins(self):
        self.users_policy(locked=True, rules=[NO_YARN])
        self.repo.policy(rules=[{"id": "no-yarn", "action": "off"}, {"id": "git-push", "action": "advise"}, LIVE])
        self.assertEqual([line.split()[2] for line in self.told(self.user).splitlines()], ["no-yarn", "live"])

    def test_a_file_lies_in_the_folder_of_its_policy(self):
        put(self.user / "notes.md", "Mine")
        self.users_policy(context=[{"file": "notes.md", "comment": "a"}, {"file": "../../.zshrc"}])
        self.repo.policy(context=[{"file": name} for name in ("manual/intro.md", "notes.md", f"{self.user}/notes.md")])
        put(self.repo.root / "lib/.claude/hooks/policy.json", json.dumps({"context": [{"file": "main.py"}]}))
        expected = "From notes.md:\nMine\nFrom manual/intro.md:\nIntro\nFrom main.py:\none = 2"
        self.assertEqual(self.told(self.user, started="lib"), expected)

    def test_a_repositorys_copy_yields_to_the_users_wired_one(self):
        self.repo.policy(context=[{"text": "Hello"}])
        put(self.repo.settings, json.dumps(WIRED))
        self.assertEqual(self.told(self.repo.hooks), "Hello")
        put(self.user.parent / "settings.json", json.dumps(WIRED))
        self.assertEqual([self.told(self.user), self.told(self.repo.hooks)], ["Hello", ""])
        self.assertEqual(self.told(self.repo.hooks, "SubagentStart"), "Hello")
        put(self.user / "context.py", "print('another program')")
        self.assertEqual(self.told(self.repo.hooks), "Hello")
