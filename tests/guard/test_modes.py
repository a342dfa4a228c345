"""Where the client would drop a question, the guard denies."""

from tests.support import RepoTest, load, put

DROPPED = [
    "git push; mkdir .idea",
    "git push; touch lib/.vscode/settings.json",
    "git push && echo a >> .yarnrc.yml",
    "git push; cp a gradle/wrapper/gradle-wrapper.properties",
    "echo {} > .claude/hooks/policy.json",
    "git push; cp .git/config copy",
    "git push; sed s/a/b/ .vscode/a",
    "git push; rmdir .idea",
    "rm .claude/hooks/guard.py",
    "echo a >> ~/.zshrc",
]
SHOWN = ["git push", "git push; touch .gitignore", "git push; cat .vscode/a", "git push > .claude/worktrees/a/log"]


class Modes(RepoTest):
    def decisions(self, commands, mode):
        return {self.repo.judge(command, event={"permission_mode": mode}).decision for command in commands}

    def test_a_question_that_would_be_dropped_is_a_denial(self):
        self.assertEqual(self.decisions(DROPPED, "default"), {"ask"})
        for mode in ("bypassPermissions", "auto", "plan"):
            self.assertEqual(self.decisions(DROPPED, mode), {"deny"})
            self.assertEqual(self.decisions(SHOWN, mode), {"ask"})
            self.assertEqual(self.decisions(["mkdir .idea"], mode), {"pass"})

    def test_it_says_how_to_go_on_and_is_logged_as_no_question(self):
        edit = self.repo.call("Edit", {"file_path": ".claude/settings.json"}, permission_mode="bypassPermissions")
        said = self.repo.send("guard", edit).output["permissionDecisionReason"]
        self.assertRegex(said, "call of its own.*leave that mode.*by hand")
        self.assertEqual(self.repo.log("guard")[0]["rules"], {"hook-config": "deny"})

    def test_a_broken_policy_can_still_be_mended(self):
        path = put(self.repo.hooks / "policy.json", "{")
        done = self.repo.send("guard", self.repo.call("Edit", {"file_path": str(path)}, permission_mode="auto"))
        self.assertEqual(done.decision, "ask")
        self.assertIn("Review this edit", done.reply["systemMessage"])
        self.assertEqual(self.repo.log("guard")[0]["rules"], {"hook-config": "unasked"})


class Readers(RepoTest):
    def told(self, command, attended):
        call = self.repo.call("Bash", {"command": command})
        return self.repo.send("guard", call, CLAUDE_CODE_SESSION_ATTENDED=attended).output["permissionDecisionReason"]

    def test_a_person_gets_the_stake_and_the_line_and_the_model_the_safer_way(self):
        person, model = (self.told("rm -r ideas", attended) for attended in "10")
        self.assertRegex(person, r"^\[delete-unsaved\] Deletes ideas/next.md, [^`]*\n.* approve delete-unsaved .*$")
        self.assertRegex(model, r"^\[delete-unsaved\] Deletes ideas/next.md, .*`git status --short --ignored`\.$")

    def test_no_first_sentence_is_advice(self):
        for reason in load("guard").ASKING.values():
            self.assertNotRegex(reason.partition(". ")[0], r"`|Show|Leave")

    def test_a_teams_reason_is_whole_and_a_denial_is_for_the_model(self):
        ship = {"id": "ship", "action": "deny", "command": "ship", "unless_approved": True}
        self.repo.policy(rules=[{"id": "git-push", "reason": "Main is frozen. Ask ops."}, ship])
        self.assertIn("Main is frozen. Ask ops.", self.told("git push", "1"))
        self.assertIn("git pull --rebase", self.told("git push -f", "1"))
        self.assertEqual(["guard.py approve" in self.told("ship", attended) for attended in "10"], [True, False])
