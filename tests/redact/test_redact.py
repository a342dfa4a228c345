"""What is redacted, what is left alone, and what happens when it can't be scanned. All values are made up."""

import json
import unittest

from tests.support import CPF, TOKEN, RepoTest, load, put

RANDOM = "q7Lm2Zx9Bv4Kd8Rt1Yp6Hs3W"
KEY_BODY = "\n".join([RANDOM * 2 + RANDOM[:16]] * 3)
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
LONG_CARDS = ["6205500000000000004", "6205 5000 0000 0000 004"]
AWS_ID, AWS_SECRET = "AKIA" + "Q7LM2ZX9BV4KD8RT", f"{RANDOM}/{RANDOM[:15]}"
JWT = f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"
BARE = "39053344705"
MARK = "[REDACTED:cpf]"
PREFIXES = "sk-ant-api03- sk-admin- ya29.c. glrt- xoxe.xoxp-1- dckr_pat_ sb_secret_ rk_test_ GOCSPX- hvb.".split()
PREFIXES += "glsa_ figd_ nvapi- PMAK- APP_USR- tskey-auth- dp.st.prd. sk-None-".split()
PREFIXES += "cfut_ cfat_ cfk_ nfp_ nfc_ HRKU-AA fo1_ sha256~ hooks.slack.com/triggers/T1/2/".split()
FOUND = {
    "cpf": [CPF, "39053344705", "390533447-05"],
    "cnpj": ["45.723.174/0001-10", "45723174000110", "12.ABC.345/01DE-35", "12ABC34501DE35"],
    "card": ["5500 0000 0000 0004", "4012-8888-8888-1881", "378282246310005", "3782 822463 10005", *LONG_CARDS],
    "token": [
        TOKEN,
        AWS_ID,
        JWT,
        "fm2_" + RANDOM * 9,
        f"ab.8Q~{RANDOM}-{RANDOM[:9]}",
        "ghs_" + f"123456_{JWT}",
        *(prefix + RANDOM * 2 for prefix in PREFIXES),
    ],
}
AROUND = ["{}", "holder: {}.", '"{}",', "a\\n{}", "\x1b[32m{}\x1b[0m", "?q=a%3A{}&b", "2024 {} é"]
PARTS = [
    ("DB_PASSWORD={}\nDB_HOST=db", "hunter"),
    ("SMTP_PASSWORD={}", "my.p4ss(word"),
    ("export DB_PASS='{}'", "two words"),
    ("docker run -e MYSQL_PWD={} mysql", "123456"),
    ("  POSTGRES_PASSWORD: {}", "banana"),
    ("spring.datasource.password={}", "banana"),
    ("  password: {}\n", "hunter2"),
    ('{{"password": "{}"}}', "Tr0ub4dor&3"),
    ("Server=db;Pwd={};Port=1", "s3cr3t!"),
    ("DB_PW={}", "tiger"),
    ("DB_PASSWORD_PROD={}", "tiger"),
    ("DB_PASSWORD2={}", "tiger"),
    ("API_TOKEN_CI={}", RANDOM),
    ("ENV DB_PASSWORD {}", "hunter2"),
    ("mysql --password {} shop", "hunter2"),
    ("machine a login b password {}", "hunter2"),
    ("<password>{}</password>", "hunter2"),
    ("define('DB_PASSWORD', '{}');", "hunter2"),
    ("environ['DB_PASSWORD'] = '{}'", "hunter2"),
    ("- name: DB_PASSWORD\n  value: {}", "hunter2"),
    ('{{"name":"DB_PASSWORD","value":"{}"}}', "hunter2"),
    ('"Authorization": "Token {}"', RANDOM),
    ('"auth": "{}"', RANDOM),
    ("https://a.example/b?sv=1&sig={}", RANDOM * 2),
    ("APP_KEY={}", f"base64:{RANDOM}="),
    ("MAILGUN_KEY={}", RANDOM),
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
run_id: {BARE} "jobId": {BARE}, --run-id {BARE} ids=[1, {BARE}] id={LONG_CARDS[0]}
https://ci.example.com/runs/{BARE}?job={BARE} repos/a/b/actions/runs/{BARE}
DB_PASSWORD=$DB_PASSWORD DB_PASS=${{PASS}} DB_PASSWORD= PWD=/srv/app2 CACHE_BYPASS=always FIRST_PASS=true
DB_PASSWORD=os.environ["A"] connect(password=password1, secret=secret) password: string; "password": "Senha"
run(DB_PASSWORD=password, DB_PASS=settings.DB_PASS) GIT_ASKPASS: 'echo' * @SAE_PASSWORD: attribute
ERR_BAD_PASSWORD = "bad_password" PASS: test_one2 PUBLIC_KEY={RANDOM} {AWS_SECRET}
DB_PASSWORD: SecretStr SECRET_KEY: bytes FORGOT_PASSWORD = "Forgot password?" DB_PASS=%DB_PASS% DB_PASS: !Ref Db
the password sha256 hash, ("password", "utf8mb4") ("DB_PASSWORD", "S3_BUCKET") gh run view {BARE}
REMEMBER_PW: int ["EXPASS", "*EXPORT"]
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

    def test_a_cpf_that_is_named_is_no_id(self):
        for around in (
            "https://a.example/people?cpf={}",
            "/people/cpf/{}",
            "tax_id: {}",
            "paid {}",
            "id=7 {}",
            "id,cpf\n7,{}",
        ):
            self.assertEqual(self.redact(around.format(BARE)), around.format(MARK))

    def test_an_aws_secret_beside_its_key_id(self):
        self.assertEqual(self.redact(f"ana,{AWS_ID},{AWS_SECRET}"), "ana,[REDACTED:token],[REDACTED:token]")

    def test_a_card_before_its_security_code(self):
        self.assertEqual(self.redact("4012 8888 8888 1881 123"), "[REDACTED:card] 123")

    def test_the_policy_chooses(self):
        text = f"{CPF} me@example.com git@example.com:a/b icon@2x.png\nB-12"
        expected = f"{CPF} [REDACTED:email] git@example.com:a/b icon@2x.png\n[REDACTED:badge]"
        self.assertEqual(self.redact(text, kinds="email", patterns={"badge": r"^B-\d+$"}), expected)

    def test_utf_16_as_cat_prints_it(self):
        self.assertEqual(self.redact(CPF.encode("utf-16-le").decode()), "[REDACTED:cpf]")
        self.assertEqual(self.redact(f"name\0{CPF}\0next"), "name\0[REDACTED:cpf]\0next")


class Events(RepoTest):
    opt_ins = "redact"

    def before(self, tool, given, **fields):
        return self.repo.send("redact", self.repo.call(tool, given, **fields))

    def after(self, tool, response):
        return self.repo.send("redact", self.repo.call(tool, {}, "PostToolUse", tool_response=response))

    def test_outgoing_prose_is_rewritten_with_no_decision(self):
        for tool, given in (
            ("WebSearch", {"query": "select @ from"}),
            ("WebFetch", {"url": f"https://ci.example.com/runs/{BARE}", "prompt": "find @"}),
            ("mcp__slack__post_message", {"channel": "ops", "blocks": [{"text": {"text": "for @"}}]}),
            ("mcp__github__add_review_comment", {"path": "a.py", "body": "for @", "run_id": int(BARE)}),
            ("mcp__mail__send", {"html": "<p>for @</p>"}),
            ("mcp__mail__send", {"subject": "Update the set of @"}),
            ("mcp__tracker__create", {"title": "for @"}),
            ("mcp__wiki__search_pages", {"query": "who is @"}),
        ):
            with self.subTest(tool):
                sent, expected = (json.loads(json.dumps(given).replace("@", text)) for text in (CPF, MARK))
                done = self.before(tool, sent)
                self.assertEqual((done.decision, done.output["updatedInput"]), ("pass", expected))
                self.assertIn("1 cpf", done.reply["systemMessage"])

    def test_data_is_asked_about_and_not_changed(self):
        for tool, given in (
            ("WebFetch", {"url": f"https://a.example/?cpf={BARE}", "prompt": "a"}),
            ("mcp__crm__update_contact", {"cpf": int(BARE)}),
            ("mcp__crm__note", {"title": CPF, "rows": [{CPF: 1}]}),
            ("mcp__db__query", {"query": f"update a set b = '{CPF}'"}),
            ("mcp__db__insert", {"values": {"title": CPF}}),
            ("mcp__crm__search", {"query": f"SELECT a FROM b WHERE c = '{CPF}'"}),
            ("mcp__crm__search", {"query": f'mutation {{ add(cpf: "{CPF}") }}'}),
            ("mcp__fs__write_file", {"path": "a.csv", "content": CPF}),
            ("mcp__http__post", {"path": "/notes", "body": CPF}),
            ("mcp__bus__send_message", {"message": json.dumps({"cpf": CPF})}),
            ("mcp__slack__post_message", {"text": f"see https://a.example/?t={TOKEN}"}),
            ("mcp__github__update_issue", {"body": f"for {CPF}"}),
            ("mcp__bank__post", {"body": f"cpf={CPF}&a=1"}),
            ("mcp__nfe__send", {"body": f"<dest><cpf>{CPF}</cpf></dest>"}),
            ("mcp__pg__send", {"text": f"update a set b = '{CPF}'"}),
            ("mcp__phone__send_keys", {"text": CPF}),
            ("mcp__crm__search_and_delete", {"query": CPF}),
            ("mcp__users__create", {"password": "hunter2"}),
            ("mcp__shell__run", {"command": f"echo {TOKEN}"}),
        ):
            with self.subTest(tool):
                done = self.before(tool, given)
                self.assertEqual(done.decision, "ask")
                self.assertNotIn("updatedInput", done.output)
                self.assertNotIn(CPF, done.stdout)

    def test_a_question_that_could_be_dropped_is_a_denial(self):
        for mode, path, decision in (
            ("bypassPermissions", ".npmrc", "deny"),
            ("auto", "a/.vscode/settings.json", "deny"),
            ("bypassPermissions", "a.txt", "ask"),
            ("default", ".npmrc", "ask"),
        ):
            done = self.before("mcp__fs__write", {"path": path, "content": TOKEN}, permission_mode=mode)
            self.assertEqual(done.decision, decision, (mode, path))

    def test_a_trusted_tool_gets_real_data_but_no_placeholder(self):
        for trusted in ("mcp__crm__*", ["WebFetch", "mcp__crm__update"]):
            self.repo.policy(redact={"trusted_tools": trusted})
            self.assertEqual(self.before("mcp__crm__update", {"cpf": CPF, "title": CPF}).stdout, "")
            self.assertEqual(self.before("mcp__crm__update", {"cpf": MARK}).decision, "deny")
            self.assertEqual(self.before("mcp__erp__update", {"cpf": CPF}).decision, "ask")

    def test_monitor_is_denied_unless_it_is_trusted(self):
        watch = self.repo.call("Monitor", {"command": "tail -f people.csv"})
        self.assertIn("run_in_background", self.repo.send("redact", watch).output["permissionDecisionReason"])
        self.repo.policy(redact={"trusted_tools": "Monitor"})
        self.assertEqual(self.repo.send("redact", watch).decision, "pass")

    def test_a_servers_keys_and_numbers_are_redacted(self):
        shown = self.after("mcp__a__b", {CPF: int(BARE), "run_id": int(BARE)}).output["updatedToolOutput"]
        self.assertEqual(shown, {MARK: MARK, "run_id": int(BARE)})

    def test_a_file_that_has_the_placeholder_can_be_edited(self):
        self.repo.write({"lib/doc.md": MARK, "lib/test.py": f"{MARK} {CPF}"})
        for tool, given, decision in (
            ("Write", {"file_path": "doc.md", "content": f"{MARK} twice {MARK}"}, "pass"),
            ("mcp__fs__write", {"path": "doc.md", "content": MARK}, "pass"),
            ("Edit", {"file_path": "test.py", "old_string": MARK, "new_string": f"({MARK})"}, "pass"),
            ("Edit", {"file_path": "test.py", "old_string": CPF, "new_string": MARK}, "deny"),
            ("Write", {"file_path": "test.py", "content": MARK}, "deny"),
            ("Write", {"file_path": "doc.md", "content": "[REDACTED:token]"}, "deny"),
        ):
            self.assertEqual(self.before(tool, given, cwd=str(self.repo.root / "lib")).decision, decision, given)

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
            ("Write", {"file_path": "manual/intro.md", "content": mark}, "deny"),
            ("Write", {"file_path": "new.py", "content": mark}, "deny"),
            ("mcp__git__create_file", {"path": "new.py", "content": mark}, "deny"),
            ("mcp__crm__create_contact", {"cpf": mark}, "deny"),
            ("mcp__git__update_issue", {"body": mark}, "deny"),
            ("mcp__mongo__find_one_and_modify", {"doc": mark}, "deny"),
            ("mcp__web__fetch", {"method": "post", "body": mark}, "deny"),
            ("Bash", {"command": f"git commit -m \"$(cat <<'EOF'\nIt's {mark}\nEOF\n)\""}, "pass"),
            ("Bash", {"command": f"echo \"$(cat <<'EOF'\n{mark}\nEOF\n)\" > a"}, "deny"),
            ("Write", {"file_path": "new.md", "content": "[REDACTED:kind]"}, "pass"),
            ("mcp__slack__post_message", {"text": mark}, "pass"),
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
