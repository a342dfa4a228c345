"""The examples in the docs run, and their tables agree with the code."""

import os
import re
import shlex

from tests.support import HOOKS, ROOT, RepoTest, load, put

README = (ROOT / "README.md").read_text("utf-8")
MANUAL = "".join((HOOKS / f"{page}.md").read_text("utf-8") for page in ("README", "policy", "company", "opt-ins"))


def blocks(text, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


class Docs(RepoTest):
    def setUp(self):
        super().setUp()
        put(self.repo.hooks / "policy.json", blocks(MANUAL, "json")[0])
        put(self.repo.root / "db/migrations/1.sql", "")

    def test_console_examples_print_what_they_show(self):
        examples = blocks(README + MANUAL, "console")
        self.assertTrue(examples)
        for example in examples:
            command, shown = example.removeprefix("$ ").split("\n", 1)
            printed = self.repo.run(*shlex.split(command)).stdout
            self.assertRegex(printed, "^" + re.escape(shown).replace(re.escape("..."), ".*") + "$")

    def test_a_loss_is_told_as_the_readme_shows(self):
        self.repo.install("undo")
        call = self.repo.call("Bash", {"command": "./tidy"})
        self.repo.send("undo", call)
        (self.repo.root / "ideas/next.md").unlink()
        told = self.repo.send("undo", call | {"hook_event_name": "PostToolUse"})
        self.assertIn(blocks(README, "text")[0].strip(), told.stdout)

    def test_the_manuals_commands_work(self):
        self.repo.bash("git push -f")
        (self.repo.root / "hooks").symlink_to(HOOKS)
        for name in "ab":
            (self.repo.home / "code" / name).mkdir(parents=True)
        lines = [line for block in blocks(MANUAL, "sh") for line in block.splitlines()]
        self.assertGreater(len(lines), 5)
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        for line in lines:
            line = line.replace("/var/log/claude/", ".claude/runtime")
            done = self.repo.run("/bin/sh", "-c", f"exec < {os.ttyname(terminal)}; {line}")
            self.assertEqual(done.returncode, 0, line + done.stderr)

    def test_the_wiring_is_the_one_that_is_explained(self):
        self.assertEqual(blocks(MANUAL, "wiring"), [self.repo.wired("guard", "PreToolUse") + "\n"])

    def test_the_reviewers_first_command_finds_an_edit(self):
        self.repo.root.with_name("guard-hooks").symlink_to(ROOT)
        line = blocks(README, "sh")[1].partition("&&")[0]
        self.assertEqual(self.repo.run("/bin/sh", "-c", line).returncode, 0)
        put(self.repo.hooks / "audit.py", (HOOKS / "audit.py").read_bytes() + b"# more")
        self.assertEqual(self.repo.run("/bin/sh", "-c", line).returncode, 1)

    def test_each_link_leads_somewhere(self):
        for page in (ROOT / "README.md", *HOOKS.rglob("*.md")):
            for path, anchor in re.findall(r"\]\(([^#)]*)#?([^)]*)\)", page.read_text("utf-8")):
                text = (page.parent / (path or page.name)).read_text("utf-8")
                self.assertTrue(not anchor or f"# {anchor.replace('-', ' ')}\n" in text.lower(), anchor)

    def test_the_tables_are_complete(self):
        guard = load("guard")
        actions = {rule.id: rule.action for rule in guard.Policy().rules}
        self.assertEqual(dict(re.findall(r"(?m)^\| `([\w-]+)` \| (deny|ask) \|", MANUAL)), actions)
        self.assertIn(f"{len(actions)} built-in rules", README)
        self.assertEqual([key for key in guard.RULE_SHAPE if f"`{key.rstrip('!')}`" not in MANUAL], [])
        self.assertIn(f"Claude Code {load('doctor').OLDEST_CLIENT} or later", README)
        for limit in (f"{guard.MAX_EVENT_BYTES // 10**6} MB", f"{guard.MAX_COMMANDS:,}", f"| {guard.MAX_NESTING} |"):
            self.assertIn(limit, MANUAL)
