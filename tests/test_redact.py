"""What is redacted, what is left alone, and what happens when it can't be scanned. All values are made up."""

import json
import unittest

from tests.support import CPF, TOKEN, RepoTest, load, put

RANDOM = "q7Lm2Zx9Bv4Kd8Rt1Yp6Hs3W"
KEY_BODY = "\n".join([RANDOM * 2 + RANDOM[:16]] * 3)
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
FOUND = {
    "cpf": [CPF, "39053344705", "390533447-05"],
    "cnpj": ["45.723.174/0001-10", "45723174000110", "12.ABC.345/01DE-35", "12ABC34501DE35"],
    "card": ["5500 0000 0000 0004", "4012-8888-8888-1881", "378282246310005", "3782 822463 10005"],
    "token": [TOKEN, "AKIA" + "Q7LM2ZX9BV4KD8RT", f"sk-ant-api03-{RANDOM}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"],
}
AROUND = ["{}", "id: {}.", '"{}",', "a\\n{}", "\x1b[32m{}\x1b[0m", "?q=a%3A{}&b", "2024 {} é"]
PARTS = [
    ("postgres://me@srv:{}@db/shop", "s3/cr@t!x"),
    ("API_KEY    = '{}'", RANDOM),
    ('{{"access_token":"{}"}}', RANDOM),
    ("SECRET_KEY_BASE={}", f"{RANDOM}!{RANDOM}"),
    ("authorization: bearer {}", RANDOM),
    ("before\n{}\nafter", f"{BEGIN}\n{KEY_BODY}\nAb==\n{END}"),
    ("{}\n$ ls", f"{BEGIN}\n{KEY_BODY}"),
    ("{}\nafter", f"{KEY_BODY}\n{END}"),
]
LEFT_ALONE = f"""
390.533.447-06 111.111.111-11 01234567890 0.39053344705 x39053344705 1700000000000 4012888888881882
5500000000000004123 123e4567-e89b-12d3-a456-426614174000 ghp_{"x" * 36} task-{RANDOM}{RANDOM} me@example.com
postgres://user:password@db postgres://app:${{DB_PASSWORD}}@db http://localhost:3000?to=me@example.com
PASSWORD=/run/secrets/db_password_v2 token = read_token_from_environment(name) "nextPageToken": "{RANDOM}"
"integrity": "sha512-{RANDOM * 3}==" key: {RANDOM} if line == "{BEGIN}": pass
"""


class Finding(unittest.TestCase):
    def redact(self, text, **section):
        return load("redact").Redactor(section).redact(text)

    def test_each_kind_in_each_setting(self):
        for kind, values in FOUND.items():
            for around, value in ((around, value) for around in AROUND for value in values):
                with self.subTest(around.format(value)):
                    self.assertEqual(self.redact(around.format(value)), around.format(f"[REDACTED:{kind}]"))

    def test_only_the_secret_part_goes_and_lines_keep_their_numbers(self):
        for around, value in PARTS:
            with self.subTest(around):
                self.assertEqual(
                    self.redact(around.format(value)), around.format("[REDACTED:token]" + "\n" * value.count("\n"))
                )

    def test_look_alikes(self):
        self.assertEqual(self.redact(LEFT_ALONE), LEFT_ALONE)

    def test_the_policy_chooses(self):
        text = f"{CPF} me@example.com git@example.com:a/b icon@2x.png\nB-12"
        expected = f"{CPF} [REDACTED:email] git@example.com:a/b icon@2x.png\n[REDACTED:badge]"
        self.assertEqual(self.redact(text, kinds="email", patterns={"badge": r"^B-\d+$"}), expected)

    def test_utf_16_as_cat_prints_it(self):
        self.assertEqual(self.redact(CPF.encode("utf-16-le").decode()), "[REDACTED:cpf]")
        self.assertEqual(self.redact(f"name\0{CPF}\0next"), "name\0[REDACTED:cpf]\0next")


class Events(RepoTest):
    opt_ins = "redact"

    def before(self, tool, given):
        return self.repo.send("redact", self.repo.call(tool, given))

    def after(self, tool, response):
        return self.repo.send("redact", self.repo.call(tool, {}, "PostToolUse", tool_response=response))

    def test_outgoing_input_is_rewritten_with_no_decision(self):
        done = self.before("mcp__crm__note", {"rows": [{CPF: 39053344705, "n": 1}], "xpath": TOKEN, "command": CPF})
        rows = [{"[REDACTED:cpf]": "[REDACTED:cpf]", "n": 1}]
        self.assertEqual(done.output["updatedInput"], {"rows": rows, "xpath": "[REDACTED:token]", "command": CPF})
        self.assertNotIn("permissionDecision", done.output)
        self.assertIn("2 cpf, 1 token", done.reply["systemMessage"])
        self.assertIn("2 cpf, 1 token", done.output["additionalContext"])

    def test_commands_and_files_are_never_rewritten(self):
        for tool, given in (
            ("Bash", {"command": f"echo {CPF}"}),
            ("Write", {"file_path": "a", "content": CPF}),
            ("mcp__fs__write", {"filePath": "a", "content": CPF}),
        ):
            self.assertNotIn("updatedInput", self.before(tool, given).output)

    def test_output_keeps_its_shape(self):
        for tool, response in (
            ("Bash", {"stdout": "@", "stderr": "", "interrupted": False}),
            ("Read", {"type": "text", "file": {"filePath": f"/{CPF}", "content": "a @", "numLines": 1}}),
            ("Grep", {"mode": "content", "filenames": [CPF], "content": "a:1:@"}),
            ("mcp__a__b", [{"type": "text", "text": "@"}, {"type": "image", "data": "+39053344705/"}]),
        ):
            given, expected = (json.loads(json.dumps(response).replace("@", text)) for text in (CPF, "[REDACTED:cpf]"))
            self.assertEqual(self.after(tool, given).output["updatedToolOutput"], expected)
        self.assertEqual(self.after("Bash", {"stdout": "plain"}).stdout, "")

    def test_a_placeholder_never_goes_over_real_data(self):
        people, mark = str(put(self.repo.root / "people.csv", CPF)), "[REDACTED:cpf]"
        for tool, given, decision in (
            ("Write", {"file_path": people, "content": mark}, "deny"),
            ("Edit", {"file_path": people, "old_string": "a", "new_string": mark}, "deny"),
            ("Bash", {"command": f"echo '{mark}' > people.csv"}, "deny"),
            ("mcp__fs__write", {"path": people, "content": mark}, "deny"),
            ("mcp__db__execute", {"sql": f"update a set b = '{mark}'"}, "deny"),
            ("mcp__db__search_and_replace", {"with": mark}, "deny"),
            ("Write", {"file_path": "manual/intro.md", "content": mark}, "pass"),
            ("Bash", {"command": f"cd lib && grep -rE 'a|{mark}' . 2>/dev/null | head"}, "pass"),
            ("mcp__db__search_datasets", {"q": mark}, "pass"),
        ):
            self.assertEqual(self.before(tool, given).decision, decision, given)

    def test_the_user_hears_of_a_failed_call(self):
        done = self.repo.send("redact", self.repo.call("Bash", {}, "PostToolUseFailure", error=CPF))
        self.assertIn("the model saw 1 cpf", done.reply["systemMessage"])

    def test_when_it_cannot_scan(self):
        script = self.repo.hooks / "redact.py"
        put(script, script.read_text("utf-8").replace("DEADLINE_SECONDS = 8", "DEADLINE_SECONDS = 1"))
        for section in ({"kinds": ["cfp"]}, {"pattern": {}}, {"patterns": {"a": "("}}, {"patterns": {"a": "(x+)+y"}}):
            self.repo.policy(redact=section)
            self.assertEqual(self.before("WebSearch", {"query": "x" * 60}).decision, "block")
            shown = self.after("Bash", {"stdout": "x" * 60, "interrupted": False}).output["updatedToolOutput"]
            self.assertRegex(shown["stdout"], "^redact.py withheld")
            self.assertIs(shown["interrupted"], False)
        self.assertEqual(self.before("Read", {"file_path": str(self.repo.hooks / "policy.json")}).decision, "pass")
        put(script, "")
        self.assertEqual(self.before("WebSearch", {"query": "a"}).decision, "block")
