"""A team's own rules, and the commands that people run on them."""

import json
import os
import pty
import re
import shlex
import subprocess
import time
import unittest

from tests.support import HOOKS, RepoTest, TableTest, load, put, rules_of, shared_repo

RULES = [
    {"id": "live", "action": "deny", "text": r"erp-?live\b", "except": ["git commit ...", "rg ..."]},
    {"id": "ship", "action": "deny", "command": ["make|just ship*", "ship*", "tofu import"]},
    {"id": "schema", "action": "ask", "writes": ["schema/**/*.{sql,ddl}", "~/notes"]},
    {"id": "plans", "action": "deny", "reads": "ideas/*.md"},
    {"id": "downloads", "action": "deny", "writes": "downloads"},
    {"id": "git-push", "except": "git push origin topic/*"},
    {"id": "secret-read", "except": "cat .env.test"},
    {"id": "delete-outside", "except": "rm -rf /srv/cache/*"},
    {"id": "cloud-delete", "command": "acme wipe"},
    {"id": "publish", "action": "off"},
    {"id": "no-grep", "action": "ask", "command": "grep a"},
    {"id": "profile", "action": "ask", "command": "aws --profile live*"},
    {"id": "sweep", "action": "ask", "command": "rm -rf", "except": "rm -rf dist|/srv/*|schema/*"},
    {"id": "kube-production", "except": "kubectl get|logs ..."},
    {"id": "infra-apply", "except": ["terraform -chdir=dev/* apply", "tofu destroy -target=a ..."]},
    {"id": "database-drop", "except": "psql -h scratch ..."},
    {"id": "bump", "action": "ask", "command": "bump", "except": "bump --tag next ..."},
    {"id": "pods", "action": "ask", "command": "oc rsh", "except": "oc -n scratch rsh ..."},
]
TABLE = r"""
[live]
ping ERPLIVE
ping erp'-'live
s=erp; ping ${s}live
ping $ERPLIVE
HOST=erplive python3 sync.py
sudo HOST=erplive ./sync
ssh jump sync < erplive
ssh erplive rg a
python3 -c 'connect("erplive")'
printf erplive > hosts
git deliver erplive
sync <<< erplive
git commit -m "$(ping erplive)"
git commit -m a; ping erplive
[ship]
make -j2 ship-eu
nohup bash scripts/ship.sh
source ship.sh
tofu -chdir=a import b c
[schema]
echo > schema/a/1.sql
cd schema && touch 1.ddl
rm -rf schema/a/1.sql
mv ~/notes /tmp/a
cp a ~/notes/b
[schema git-discard]
git restore schema/1.sql
[plans]
cat ideas/next.md
kubectl apply -f ideas/next.md
head ideas/*
cp -r ideas /tmp/a
grep -r Next .
git grep --untracked Next
tar czf /tmp/a.tgz .
[git-push]
git push origin topic/a main
git push origin topic/a:main
git push origin topic/$name
git push --delete origin topic/a
git push --tags origin topic/a
git push --no-verify origin topic/a
git -C ../other push origin topic/a
git -c remote.origin.url=x push origin topic/a
git push --new-option origin topic/a
[git-force-push]
git push -f origin topic/a
[secret-read]
cat .env; cat .env.test
[delete-outside sweep]
rm -rf /srv/cache/../data
[cloud-delete]
acme wipe
aws s3 rb s3://a
[infra-apply]
terraform -chdir=dev/../live apply
terraform -chdir=dev/$name apply
[no-grep]
egrep a README
[profile]
aws s3 ls --profile live-eu
aws --profile=live s3 ls
[sweep]
rm -fr node_modules
rm -r node_modules -f
[kube-production]
kubectl -n prod delete pod get
kubectl -n prod --new-option get delete pod a
[database-drop]
psql -h scratch -c 'drop table a' -h other
[bump]
bump --tag next --tag latest
[pods]
oc -n scratch rsh a --namespace shop
[pass]
psql -h scratch -c 'drop table a'
bump --tag=next a
oc -n scratch rsh a
aws --profile dev s3 cp a live
git push -u origin topic/a
aws --profile dev s3 ls
kubectl -n prod get pods
kubectl logs web --namespace=prod
rm -r dist
terraform -chdir=dev/a apply
ping erplively; ls # erplive
sudo git commit -m erplive
git commit -m "$(cat <<'END'⏎Describe erplive⏎END⏎)"
git commit -m "$(echo erplive)" -m "$(printf erplive)"
echo make ship; cat ship.sh; make test
cat schema/1.sql; touch schema/README; rm -rf dist; ls ideas; grep -r TODO .; curl localhost
sudo git push origin topic/a; cat .env.test; rm -rf /srv/cache/a; npm publish
"""
SHIP = {"id": "ship", "action": "deny", "command": "ship", "unless_approved": True, "reason": "Needs a change."}


class Rules(TableTest):
    def test_table(self):
        self.check(TABLE, rules=RULES)

    def test_other_tools(self):
        for tool, given, rule in (
            ("mcp__erp__run", {"steps": [{"on": "ERPLIVE"}]}, "live"),
            ("WebFetch", {"url": "https://erp-live.example.com"}, "live"),
            ("Write", {"file_path": "schema/2.sql", "content": ""}, "schema"),
            ("mcp__hub__write_files", {"files": [{"path": "schema/2.sql"}]}, "schema"),
            ("Read", {"file_path": "ideas/next.md"}, "plans"),
            ("Bash", {"command": "rg erplive", "description": "Look for erplive"}, None),
        ):
            with self.subTest(given):
                self.assertEqual(rules_of(shared_repo().judge(given, tool, RULES)), [rule] if rule else [])

    def test_a_name_that_no_file_can_have(self):
        for name in ("\0", "\ud83d"):
            self.assertEqual(rules_of(shared_repo().judge(f"cp -r ideas/a{name} /tmp", rules=RULES)), [])

    def test_tools_narrow_a_rule_or_stand_for_one(self):
        rules = [
            {"id": "a", "action": "ask", "text": "x", "tools": "Web*"},
            {"id": "b", "action": "ask", "tools": "mcp__b__*"},
        ]
        hits = [rules_of(shared_repo().judge({"q": "x"}, tool, rules)) for tool in ("WebSearch", "Agent", "mcp__b__c")]
        self.assertEqual(hits, [["a"], [], ["b"]])


def rules_in(data):
    return [rule.given for rule in load("guard").Policy().add("a", data).rules]


class Errors(unittest.TestCase):
    def test_each_names_its_place_and_cause(self):
        rule = '{"rules": [{"id": "a", "action": "ask", %s}]}'
        for text, message in {
            "": "line 1, column 1: not JSON",
            '{\n"owner": "a",\n}': "line [23], column",
            "[]": "top level: must be an object",
            "[" * 100_000: "nested|not JSON",
            '{"owner": "\xe7"}': "not UTF-8",
            '{"ruels": []}': 'unknown key "ruels". Did you mean "rules"',
            '{"rules": [{"id": "git-puhs"}]}': r'rules\[0\].*Did you mean "git-push"',
            '{"rules": [{"id": "publish"}, {"id": "publish"}]}': r"rules\[1\].*twice",
            '{"rules": [{"id": "../a"}]}': "id: must be up to 64",
            '{"rules": [{"id": "a", "text": "b"}]}': 'needs "action"',
            '{"rules": [{"id": "a", "action": "denny", "text": "b"}]}': r'\(a\).action.*Did you mean "deny"',
            rule % '"text": "b", "text": "c"': r'rules\[0\] \(a\): duplicate key "text"',
            rule % '"text": ["b", "("]': r"text\[1\]: must be a regular expression",
            rule % r'"text": "\bb"': "backspace",
            rule % '"command": "a | b"': "no space around",
            rule % '"command": "b", "tools": "bash"': 'Did you mean "Bash"',
            rule % '"command": "b", "observe": "yes"': "true or false",
            rule % '"command": "b", "review_by": "30/06/2027"': "a date like",
            '{"audit": {"retention_days": true}}': "audit.retention_days: must be a number",
            '{"redact": {"kinds": ["cfp"]}}': r'kinds\[0\].*Did you mean "cpf"',
            '{"context": [{"prompt": "a"}]}': r'context\[0\]: needs "text" or "file"',
            '{"verify": [{"id": "a"}]}': 'needs "run"',
        }.items():
            with self.subTest(text[:60]), self.assertRaisesRegex(load("guard").PolicyError, message):
                rules_in(text.encode("latin-1"))

    def test_a_file_saved_on_windows(self):
        text = json.dumps({"owner": "João", "rules": RULES}, indent=1, ensure_ascii=False)
        clean = rules_in(text.encode())
        for encoding in ("utf-8-sig", "utf-16"):
            self.assertEqual(rules_in(text.replace("\n", "\r\n").encode(encoding)), clean)


class Wired(RepoTest):
    def at_terminal(self, *arguments, **env):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        argv = [self.repo.bin / "python3", self.repo.hooks / "guard.py", *arguments]
        return subprocess.run(argv, env=self.repo.env | env, stdin=terminal, capture_output=True).returncode

    def test_advice_and_observing_interrupt_nothing(self):
        advice = {"id": "tip", "action": "advise", "command": "yarn", "reason": "Use pnpm."}
        self.repo.policy(version="v9", owner="web", rules=[advice, SHIP | {"command": "yarn", "observe": True}])
        self.assertEqual(
            self.repo.bash("yarn").output,
            {"hookEventName": "PreToolUse", "additionalContext": "[tip] Runs `yarn`. Use pnpm. Owner: web."},
        )
        (line,) = self.repo.log("guard")
        self.assertEqual((line["policy"], line["rules"]), ("v9", {"tip": "advise", "ship": "observed"}))

    def test_an_edit_takes_effect_at_once(self):
        for program, decision in (("aa", "deny"), ("bb", "pass")):
            self.repo.policy(rules=[SHIP | {"command": program}])
            self.assertEqual([self.repo.bash("aa").decision for _ in range(2)], [decision] * 2)

    def test_a_path_rule_follows_its_own_symlink(self):
        put(self.repo.home / "vault/a.txt", "a")
        (self.repo.root / "private").symlink_to(self.repo.home / "vault")
        rules = [{"id": "private", "action": "deny", "reads": "private/**"}]
        for command in ("cat private/a.txt", "cat ~/vault/a.txt", "grep -r a private/"):
            self.assertEqual(rules_of(self.repo.judge(command, rules=rules)), ["private"])

    def test_a_broken_policy_leaves_only_its_repair(self):
        path = str(put(self.repo.hooks / "policy.json", '{"rule": []}'))
        self.assertRegex(self.repo.bash("ls").stderr, 'policy.json: top level: unknown key "rule"')
        for tool, given, decision in (
            ("Bash", {"command": "ls"}, "block"),
            ("Read", {"file_path": "lib/main.py"}, "block"),
            ("Bash", {"command": f"cat {path}; git push"}, "block"),
            ("mcp__a__deploy", {"path": path}, "block"),
            ("Read", {"file_path": path}, "pass"),
            ("Edit", {"file_path": path}, "ask"),
        ):
            self.assertEqual(self.repo.send("guard", self.repo.call(tool, given)).decision, decision, given)

    def test_an_approval(self):
        self.repo.policy(rules=[SHIP, SHIP | {"id": "other", "command": "other"}])
        first_line = self.repo.bash("ship").output["permissionDecisionReason"].partition("\n")[0]
        python, script, *words = shlex.split(first_line)
        self.assertEqual((python, script), ("python3", str(self.repo.hooks / "guard.py")))
        approve = [*words[:-1], "CHG-7"]
        self.assertEqual(self.at_terminal(*approve, CLAUDE_CODE_CHILD_SESSION="1"), 2)
        self.assertEqual(self.repo.script("guard", *approve).returncode, 2)  # no terminal
        for wrong in (words, words[:-2], [*approve, "--for", "15"], ["approve", "git-force-push", "--ref", "A"]):
            self.assertEqual(self.at_terminal(*wrong), 2)
        self.assertEqual(self.repo.bash("ship").decision, "deny")

        self.assertEqual(self.at_terminal(*approve), 0)
        self.assertEqual([self.repo.bash(command).decision for command in ("ship", "ship; other")], ["pass", "deny"])
        self.assertIn("approved now", self.repo.script("guard", "rules").stdout)
        put(self.repo.hooks / "policy.json", "{")
        self.assertEqual(self.repo.script("guard", "revoke", "ship").returncode, 0)
        self.repo.policy(rules=[SHIP])
        self.assertEqual(self.repo.bash("ship").decision, "deny")
        events = [(line["event"], line.get("ref")) for line in self.repo.log("guard") if "rule" in line]
        self.assertEqual(events, [("Approval", "CHG-7"), ("Revocation", None)])

    def test_a_person_can_quiet_any_rule_that_asks(self):
        line = self.repo.bash("git push").output["permissionDecisionReason"].rpartition("guard.py ")[2]
        self.assertEqual(self.at_terminal(*line.split(), CLAUDECODE="1"), 0)  # as in an editor's terminal
        self.assertEqual(
            [self.repo.bash(command).decision for command in ("git push", "git push -f")], ["pass", "deny"]
        )
        self.repo.policy(rules=[{"id": "git-push", "action": "deny"}])
        self.assertEqual(self.repo.bash("git push").decision, "deny")

    def test_no_approval_lets_the_agent_write_one(self):
        self.assertNotIn("guard.py approve", self.repo.bash("rm .claude/settings.json").stdout)
        self.assertEqual(self.at_terminal("approve", "hook-config"), 0)
        lines = ("echo {} > .claude/hooks/policy.json", "echo {} > .claude/runtime/approvals/ship.json")
        self.assertEqual([self.repo.bash(line).decision for line in lines], ["pass", "deny"])

    def test_a_rule_for_existing_files_only(self):
        rules = [{"id": "docs", "action": "ask", "writes": "manual/**", "existing_only": True}]
        for command, hits in {
            "echo a > manual/new.md": [],
            "mkdir -p manual": [],
            "echo a >> manual/intro.md": ["docs"],
            "rm manual/*": ["docs"],
        }.items():
            self.assertEqual(rules_of(self.repo.judge(command, rules=rules)), hits, command)

    def test_a_comment_may_stand_anywhere(self):
        said = {"comment": ["any", 1]}
        sections = {"audit": said, "redact": {"patterns": said}, "context": [{"text": "a"} | said]}
        self.repo.policy(rules=[SHIP | said, SHIP | {"id": "b", "command": "go test ./... -v"}], **sections, **said)
        self.assertEqual([self.repo.bash(line).decision for line in ("ls", "go test ./... -v")], ["pass", "deny"])

    def test_check_names_a_path_that_leads_nowhere(self):
        self.repo.policy(rules=[SHIP | {"writes": ["/manual/**", "*.py", "lib", "absent/*"]}])
        found = re.findall("leads nowhere: (.*)", self.repo.script("guard", "check").stdout)
        self.assertEqual(found, ["/manual/**. Did you mean manual/**?", "*.py. Did you mean **/*.py?", "absent/*."])

    def test_explain_takes_any_tool(self):
        shown = self.repo.script("guard", "explain", "--tool", "Read", '{"file_path": ".env"}').stdout
        self.assertIn("[secret-read] Shows what .env holds.", shown)
        self.assertIn("a JSON object", self.repo.script("guard", "explain", "--tool", "Read", ".env").stderr)
        self.assertIn("not valid JSON", self.repo.script("guard", "explain", '{"command": "git push",}').stderr)

    def test_an_approval_expires(self):
        self.repo.policy(rules=[SHIP])
        self.assertEqual(self.at_terminal("approve", "ship", "--for", "1s", "--ref", "A"), 0)
        time.sleep(1.1)
        self.assertEqual(self.repo.bash("ship").decision, "deny")

    def test_check(self):
        done = self.repo.script("guard", "check", "--policy", HOOKS / "policy.example.json")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.repo.policy(rules=[SHIP | {"review_by": "2001-01-01"}])
        done = self.repo.script("guard", "check")
        self.assertEqual(done.returncode, 0)
        self.assertRegex(done.stdout, "ship has no owner\n.*ship is past its review_by")
        for wrong in ({"match": "ls"}, {"no_match": "ship"}, {"match": "ship", "tools": "Read"}, {"action": "x"}):
            self.repo.policy(rules=[SHIP | wrong])
            self.assertNotEqual(self.repo.script("guard", "check").returncode, 0, wrong)

    def test_explain_keeps_control_characters_off_the_terminal(self):
        shown = self.repo.script("guard", "explain", "rm -rf ideas $'\\x1b[2J'").stdout
        self.assertRegex(shown, r"(?s)delete +\S+/ideas  \(tree\).*\[delete-unsaved\].*decision ask")
        self.assertNotIn("\x1b", shown)

    def test_replay(self):
        def entry(call, command, cwd="/home/other/shop"):
            use = {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": command}}
            return json.dumps({"cwd": cwd, "message": {"content": [use]}})

        self.repo.policy(rules=[SHIP | {"observe": True}])
        lines = [
            entry("1", "git push"),
            entry("1", "git push"),
            entry("2", "rm -rf /home/other/shop/dist"),
            '{"message": {"cont',
        ]
        copied = put(self.repo.base / "a.jsonl", "\n".join(lines))
        shown = self.repo.script("guard", "replay", copied).stdout
        self.assertRegex(shown, "^2 calls, 1 would .*\n1 damaged .*\ngit-push: 1 ask\n    git push\n$")

        self.repo.git("worktree", "add", "-q", "../side")
        for folder in ("shop", "shop/lib", "side", "shop-admin"):
            cwd = str(self.repo.root.parent / folder)
            slug = "".join(char if char.isalnum() else "-" for char in cwd)
            put(self.repo.home / ".claude/projects" / slug / "a.jsonl", entry(folder, "ls", cwd))
        self.assertRegex(self.repo.script("guard", "replay").stdout, "^3 calls")

        commands = put(self.repo.base / "commands.txt", "\ufeffship\r\n\r\nls\r\nship now\r\n")
        self.assertRegex(self.repo.script("guard", "replay", commands).stdout, "^3 calls, 0 would .*\nship: 2 observed")
        self.assertIn("UTF-8", self.repo.script("guard", "replay", put(commands, "ls".encode("utf-16"))).stderr)
        self.assertEqual(self.repo.log("guard"), [])
