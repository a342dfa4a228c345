"""Each script as a process of its own on Windows. `make windows` runs these on Wine, and `make test` on Windows.

The hooks find neither git nor sh on their PATH. Commands in events are strings for a hook to judge, and are never run.
"""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support import CPF, HOOKS, load, put, rows

SHARE = os.environ.get("HOOKS_TEST_SHARE")
SYSTEM = {name: os.environ[name] for name in os.environ if name.startswith(("SYSTEM", "COMSPEC", "PATHEXT", "WINE"))}
FILES = {
    ".env": "STRIPE_KEY=abc\r\n",
    "lib/main.py": "one = 1\r\n",
    "Schéma/1.sql": "",
    "docs/règles.md": "\ufeffÉcrivez en français.\r\n",
    "scripts/wipe.sh": "echo start\r\nrm -rf ~\r\n",
    "package.json": '\ufeff{\r\n"scripts": {"wipe": "rm -rf ~", "test": "jest"}\r\n}\r\n',
}
RULES = [
    {"id": "schema", "action": "deny", "writes": ["Schéma/**", "lib\\*.gen.py"], "reason": "Généré."},
    {"id": "deploy", "action": "deny", "command": "make deploy", "unless_approved": True, "reason": "Ask first."},
]
SLOW_PATTERN, SLOW_TEXT = "^(a|aa)+$", "a" * 80 + "!"
# Windows resolves a path on a share to a path on that share. Wine gives the local folder behind it.
KEEP_SHARES = r"""import os, sys; real, whole = os.path.realpath, os.path.abspath
os.path.realpath = lambda path: whole(path) if whole(path).startswith("\\\\") else real(path)"""
call_numbers = itertools.count()


@unittest.skipUnless(sys.platform == "win32", "needs Windows")
class WindowsTest(unittest.TestCase):
    """A home, and a project with the scripts in it. Both have a space and an accent in their names."""

    prelude = "import os, sys"

    def setUp(self):
        self.base = self.new_folder(os.path.realpath(tempfile.gettempdir()))
        self.home = self.base / "Zoë Smith"
        self.root = self.project_folder()
        self.hooks, self.runtime = self.root / ".claude/hooks", self.root / ".claude/runtime"
        path = os.pathsep.join([os.path.dirname(sys.executable), os.path.join(SYSTEM["SYSTEMROOT"], "system32")])
        self.env = SYSTEM | {"PATH": path, "USERPROFILE": str(self.home), "TEMP": str(self.base / "temp")}
        self.env["CLAUDE_PROJECT_DIR"] = str(self.root)
        (self.base / "temp").mkdir()
        put(self.home / ".ssh/id_rsa", "private\n")
        for name, text in FILES.items():
            put(self.root / name, text)
        for script in HOOKS.glob("*.py"):
            put(self.hooks / script.name, script.read_bytes())  # Wine 8 lacks the call that shutil copies with
        self.policy(rules=RULES)

    def new_folder(self, under):
        folder = Path(tempfile.mkdtemp(prefix="hooks-test-", dir=under))
        self.addCleanup(shutil.rmtree, folder, ignore_errors=True)
        return folder

    def project_folder(self):
        return put(self.home / "work/Café Shop/.git/HEAD", "ref: refs/heads/main\n").parent.parent

    def policy(self, **sections):
        put(self.hooks / "policy.json", json.dumps(sections, ensure_ascii=False))

    def python(self, *arguments, env=(), **streams):
        argv, env = [sys.executable, "-IS", *arguments], self.env | dict(env)
        done = subprocess.run(
            argv, cwd=self.base, env=env, capture_output=True, timeout=90, **streams or {"input": b""}
        )
        done.stdout, done.stderr = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        return done

    def script(self, name, *arguments, **options):
        return self.python(self.hooks / f"{name}.py", *arguments, **options)

    def send(self, script, name, env=(), **fields):
        """By import, as the wiring does it."""
        event = {"hook_event_name": name, "session_id": "a-conversation-id", "cwd": str(self.root)}
        event |= {"tool_use_id": f"toolu_{next(call_numbers)}", **fields}
        code = f"{self.prelude}; sys.path.append(sys.argv.pop()); from {script} import main; sys.exit(main())"
        done = self.python("-c", code, self.hooks, env=env, input=json.dumps(event, ensure_ascii=False).encode())
        done.reply = json.loads(done.stdout or "{}")
        done.output = done.reply.get("hookSpecificOutput", {})
        return done

    def rules_met(self, tool, text, **options):
        given = {"command": text} if tool in ("Bash", "PowerShell") else {"file_path": text, "content": "x"}
        done = self.send("guard", "PreToolUse", tool_name=tool, tool_input=given, **options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return set(re.findall(r"\[([a-z-]+)\]", done.output.get("permissionDecisionReason", "")))

    def check(self, tool, table, **options):
        for text, expected in rows(table):
            with self.subTest(text):
                self.assertEqual(self.rules_met(tool, text, **options), expected)

    def log(self, name):
        files = sorted(self.runtime.glob(f"{name}*.jsonl"))
        return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


class Guard(WindowsTest):
    def test_bash(self):
        self.policy()
        root, home = self.root, self.home
        table = rf"""
            [pass]
            cat 'lib\main.py'
            rm -rf '{root}\node_modules'
            rm -rf '{self.base}\temp\old'
            npm test
            [secret-read]
            cat '.\.env'
            cat 'lib\..\.ENV'
            cat '{root}\.env'
            cat "{home.as_posix()}/.ssh/id_rsa"
            cat ~/.SSH/ID_RSA
            cd '{home}\.ssh' && cat id_rsa
            [delete-critical]
            rm -rf '{home}'
            rm -rf '{str(home).upper()}\'
            rm -rf "$USERPROFILE"
            rm -rf /c
            rm -rf 'C:\'
            npm run wipe
            bash 'scripts\wipe.sh'
            bash '{root}\SCRIPTS\Wipe.sh'
            rm -rf '{str(root).lower()}'
        """
        self.check("Bash", table)

    def test_powershell(self):
        self.policy()
        table = rf"""
            [pass]
            Get-Content .\lib\main.py
            Remove-Item -Recurse -Force .\node_modules
            [secret-read]
            Get-Content .\.env
            Get-Content $env:USERPROFILE\.ssh\id_rsa
            Get-Content ~\.ssh\id_rsa
            [delete-critical]
            Remove-Item -Recurse -Force '{self.home}'
            Remove-Item -Recurse -Force C:\
            npm run wipe
        """
        self.check("PowerShell", table)

    def test_a_policys_glob_holds_in_both_shells(self):
        self.check("Bash", "[schema]\necho x > 'Schéma\\2.sql'\necho x > SCHÉMA/2.sql")
        self.check("PowerShell", f"[schema]\nSet-Content '{self.root}\\schéma\\2.sql' x")

    def test_read(self):
        table = rf"""
            [pass]
            {self.root}\lib\main.py
            [secret-read]
            {self.root}\.env
            {str(self.home).upper()}\.SSH\ID_RSA
            lib\..\.env
        """
        self.check("Read", table)

    def test_write(self):
        table = rf"""
            [pass]
            {self.root}\lib\new.py
            [schema]
            {self.root}\Schéma\2.sql
            {str(self.root).upper()}\SCHÉMA\2.sql
            {self.root.as_posix()}/lib/api.gen.py
            {self.root}\lib\API.GEN.PY
            [hook-config]
            {self.root}\.claude\hooks\guard.py
            {self.root}\.CLAUDE\Settings.json
        """
        self.check("Write", table)

    def test_other_names_that_windows_has_for_a_file(self):
        long_form = "\\\\?\\" + re.sub(r"^\\\\", r"UNC\\", str(self.root))
        self.check("Read", f"[secret-read]\n{long_form}\\.env\n{self.root}\\.env.\n{self.root}\\.env::$DATA")
        self.check("Write", f"[schema]\n{long_form}\\Schéma\\2.sql\n{self.root}\\Schéma.\\2.sql")

    def test_a_policy_may_name_a_whole_path(self):
        self.policy(rules=[RULES[0] | {"writes": rf"{self.root}\lib\*.py"}])
        self.check("Write", f"[schema]\n{self.root}\\lib\\new.py\n[pass]\n{self.root}\\new.py")

    def test_the_client_may_spell_the_project_in_another_way(self):
        for root in (str(self.root).lower(), self.root.as_posix(), f"{self.root}\\"):
            self.check("Bash", "[schema]\ntouch Schéma/2.sql", cwd=root, env={"CLAUDE_PROJECT_DIR": root})
        self.assertEqual([line["decision"] for line in self.log("guard")], ["deny"] * 3)

    def test_without_git_a_delete_is_asked_about(self):
        done = self.send("guard", "PreToolUse", tool_name="Bash", tool_input={"command": "rm -rf lib"})
        self.assertEqual(done.output["permissionDecision"], "ask")


class SecondDriveLetter(WindowsTest):
    def test_a_drive_that_stands_for_a_folder_leads_to_the_same_project(self):
        """As subst makes one. A mapped network drive is alike."""
        import ctypes

        define, remove = ctypes.windll.kernel32.DefineDosDeviceW, 2
        drive = next(f"{letter}:" for letter in "QRSTUV" if not os.path.exists(f"{letter}:\\"))
        self.assertTrue(define(0, drive, str(self.root.parent)))
        self.addCleanup(define, remove, drive, None)
        roots = (rf"{drive}\{self.root.name}", str(self.root))
        if len(set(map(os.path.realpath, roots))) > 1:
            self.skipTest("Wine does not resolve such a drive")
        for root, started in itertools.product(roots, roots):
            self.check("Write", f"[schema]\n{root}\\Schéma\\2.sql", cwd=started, env={"CLAUDE_PROJECT_DIR": started})


@unittest.skipUnless(SHARE, "needs HOOKS_TEST_SHARE, a share to write in")
class GuardOnAShare(Guard):
    """The same, for a project that has no drive letter and no .git."""

    prelude = KEEP_SHARES

    def project_folder(self):
        return self.new_folder(SHARE + "\\") / "Café Shop"


class Failing(WindowsTest):
    def test_a_damaged_event_blocks(self):
        for script in ("guard", "redact"):
            done = self.script(script, input=b"\xff{")
            self.assertEqual((done.returncode, done.stdout), (2, ""), script)

    def test_the_deadline_ends_a_regex(self):
        """No signal can do it here, so the exit is 1. The wiring makes that a block."""
        self.policy(rules=[{"id": "slow", "action": "deny", "text": SLOW_PATTERN, "reason": "Slow."}])
        began = time.monotonic()
        done = self.send("guard", "PreToolUse", tool_name="Bash", tool_input={"command": SLOW_TEXT})
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("Timeout", done.stderr)
        self.assertLess(time.monotonic() - began, 20)


class Audit(WindowsTest):
    def finish(self, call):
        done = self.send("audit", "PostToolUse", tool_name="Bash", tool_use_id=call)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "", ""))

    def logged(self):
        return sorted(line["tool_use_id"] for line in self.log("tool-audit"))

    def test_parallel_writers_log_each_call_once(self):
        calls = [f"call-{number:02}" for number in range(12)]
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(self.finish, sorted(calls * 2)))
        self.assertEqual(self.logged(), calls)

    def test_the_lock_keeps_a_second_writer_waiting(self):
        with open(self.base / "lock", "wb") as first, open(self.base / "lock", "wb") as second:
            self.assertEqual([load("audit").wait_for_lock(one.fileno(), 0.2) for one in (first, second)], [True, False])

    def test_rotation_waits_for_a_reader_and_loses_nothing(self):
        path, yesterday = self.runtime / "tool-audit.jsonl", (time.time() - 86_400,) * 2
        self.finish("a")
        os.utime(path, yesterday)
        with path.open("rb"):
            self.finish("b")
        self.assertEqual(list(self.runtime.glob("*.jsonl")), [path])
        os.utime(path, yesterday)
        self.finish("c")
        self.assertEqual(len(list(self.runtime.glob("*.jsonl"))), 2)
        self.assertEqual(self.logged(), ["a", "b", "c"])

    def test_the_report_names_the_rule(self):
        self.rules_met("Bash", "make deploy")
        done = self.script("audit", "report")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("deploy", done.stdout)


class CommandLine(WindowsTest):
    def record(self, cwd, tool, given):
        use = {"type": "tool_use", "id": f"toolu_{next(call_numbers)}", "name": tool, "input": given}
        folder = self.home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(cwd))
        entry = {"cwd": str(cwd), "message": {"content": [use]}}
        return put(folder / "one.jsonl", json.dumps(entry, ensure_ascii=False))

    def test_replay_finds_the_transcripts_of_the_project_and_its_folders(self):
        for cwd in (str(self.root).lower(), self.root / "lib", f"{self.root}-admin"):
            self.record(cwd, "Bash", {"command": "make deploy"})
        done = self.script("guard", "replay")
        self.assertIn("2 calls, 2 would have been interrupted", done.stdout, done.stderr)

    def test_replay_moves_a_transcript_from_another_checkout_here(self):
        other = self.base / "Léa" / "shop"
        transcript = self.record(other, "Write", {"file_path": str(other / "Schéma/2.sql"), "content": ""})
        self.assertIn("schema: 1 deny", self.script("guard", "replay", transcript).stdout)

    def test_approve_takes_neither_nul_nor_a_pipe_for_a_terminal(self):
        for stdin in (subprocess.DEVNULL, subprocess.PIPE):
            done = self.script("guard", "approve", "deploy", "--ref", "CHG-1", stdin=stdin)
            self.assertEqual(done.returncode, 2)
            self.assertIn("only a person", done.stderr)
        self.check("Bash", "[deploy]\nmake deploy")

    def test_approve_works_in_a_console(self):
        code = "import os, sys; os.dup2(os.open('CONIN$', os.O_RDWR), 0); sys.path.append(sys.argv.pop(1))"
        code += "; from guard import main; sys.exit(main())"
        arguments = ("-c", code, self.hooks, "approve", "deploy", "--ref", "CHG-1")
        done = self.python(*arguments, input=b"", creationflags=subprocess.CREATE_NO_WINDOW)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.check("Bash", "[pass]\nmake deploy")
        self.script("guard", "revoke", "deploy")
        self.check("Bash", "[deploy]\nmake deploy")

    def test_text_outside_the_code_page_is_printed(self):
        done = self.script("guard", "explain", "cat 日本/.env")
        self.assertEqual(done.stderr, "")
        self.assertIn("secret-read", done.stdout)


class OptIns(WindowsTest):
    def test_redact_rewrites_output_and_keeps_the_rest(self):
        response = {"stdout": f"João 日本 {CPF}\r\n", "stderr": ""}
        done = self.send("redact", "PostToolUse", tool_name="Bash", tool_input={}, tool_response=response)
        self.assertRegex(done.output["updatedToolOutput"]["stdout"], r"^João 日本 \[.*\]\r\n$")
        self.assertNotIn(CPF, done.stdout)
        self.assertEqual([line["event"] for line in self.log("guard")], ["Redaction"])

    def test_context_reads_a_file_of_the_project_and_no_other(self):
        self.policy(context=[{"file": "DOCS\\règles.md"}, {"file": str(self.home / ".ssh/id_rsa")}])
        done = self.send("context", "SessionStart", env={"CLAUDE_PROJECT_DIR": str(self.root).lower()})
        self.assertEqual(done.output["additionalContext"], "From DOCS\\règles.md:\nÉcrivez en français.")
        self.assertIn("outside the project", done.reply["systemMessage"])

    def assert_only_tells(self, done, text):
        self.assertEqual((done.returncode, list(done.reply)), (0, ["systemMessage"]), done.stderr)
        self.assertIn(text, done.reply["systemMessage"])

    def test_verify_without_git_says_so_and_does_not_block(self):
        self.policy(verify=[{"id": "unit", "run": "exit 1"}])
        for event in ("SessionStart", "Stop"):
            self.assert_only_tells(self.send("verify", event, source="startup"), "unit can't run")

    def test_verify_runs_a_check_in_cmd_where_there_is_no_sh(self):
        code = "import sys; sys.path.append(sys.argv[1]); import verify; print(verify.run_check(*sys.argv[2:], 30))"
        done = self.python("-c", code, self.hooks, r'type "lib\main.py" && exit 3', self.root)
        self.assertIn("failed with exit status 3', b'one = 1", done.stdout, done.stderr)

    def test_verify_gives_up_on_a_check_that_hangs(self):
        code = "import sys; sys.path.append(sys.argv[1]); import verify; print(verify.run_check(*sys.argv[2:], 1))"
        done = self.python("-c", code, self.hooks, 'python -c "import time; time.sleep(4)"', self.root)
        self.assertIn("timed out", done.stdout, done.stderr)

    def test_undo_without_git_says_so_and_does_not_block(self):
        done = self.send("undo", "PreToolUse", tool_name="Bash", tool_input={"command": "ls"})
        self.assert_only_tells(done, "undo.py")


class Installing(WindowsTest):
    def setUp(self):
        super().setUp()
        shutil.rmtree(self.hooks)
        self.installed = self.installer("--with", "redact context verify undo")

    def installer(self, *arguments):
        return self.python(HOOKS / "install.py", *arguments, self.root)

    def test_install_check_and_uninstall(self):
        self.assertEqual(self.installed.returncode, 0, self.installed.stderr)
        self.assertEqual((self.hooks / "guard.py").read_bytes(), (HOOKS / "guard.py").read_bytes())
        self.check("Bash", "[secret-read]\ncat .env")
        self.assertEqual(self.installer("--check").returncode, 0)
        self.assertEqual(self.installer("--uninstall").returncode, 0)
        self.assertFalse((self.hooks / "guard.py").exists())

    def test_the_doctor_fails_where_no_shell_can_run_the_wiring(self):
        done = self.script("doctor")
        self.assertEqual((done.returncode, done.stderr), (2, ""), done.stdout)
        self.assertIn("error:", done.stdout)
