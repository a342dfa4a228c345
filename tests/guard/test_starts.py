"""The guard opens the files that a command starts, and what is in them counts by who wrote it."""

import json

from tests.support import SceneTest, load, put, rules_of

DISPATCH = """#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/lib.sh
mode=look
while [ $# -gt 0 ]; do
  case "$1" in
    --quiet) shift ;;
    --wipe) mode=wipe; shift ;;
    push) send; exit ;;
    clean) rm -rf "$2"; exit ;;
    *) echo "usage: never terraform destroy"; exit 1 ;;
  esac
done
# terraform destroy
if [[ $mode == wipe ]]; then terraform destroy; fi
"""
LIBRARY = "send() { git push; }\nunused() { rm -rf /; }\n"
MIXED = 'rm -rf ideas\ncat .env\ngit reset --hard\nrm -rf "$OUT"\n'


class Shell(SceneTest):
    def test_arguments_choose_the_branch(self):
        self.repo.write({"scripts/run.sh": DISPATCH, "scripts/lib.sh": LIBRARY})
        self.expect("""
            [pass]
            scripts/run.sh
            bash scripts/run.sh --quiet
            sh scripts/run.sh other --wipe
            ./scripts/run.sh clean dist
            bash -n scripts/run.sh --wipe
            source scripts/lib.sh
            [infra-apply]
            scripts/run.sh --quiet --wipe
            cd scripts && bash run.sh --wipe
            [git-push]
            scripts/run.sh push
            . scripts/lib.sh && send
            [delete-unsaved]
            scripts/run.sh clean ideas
        """)
        self.assertIn("scripts/run.sh:16 runs `terraform destroy`.", self.reason("scripts/run.sh --wipe"))
        self.assertIn("scripts/lib.sh:1 runs `git push`.", self.reason("scripts/run.sh push"))

    def test_every_route_to_a_file(self):
        self.repo.write({"go.sh": "\ufeffecho a\r\nnpm publish\r\n", "go.ps1": "Write-Host a; npm publish"})
        self.expect("""
            [publish]
            bash < go.sh
            cat go.sh | sh
            eval "$(cat go.sh)"
            ssh example.com bash -s < go.sh
            sudo env A=1 ./go.sh
            cp go.sh /tmp/copy && sh /tmp/copy
            pwsh -File go.ps1
            ./go.ps1
            [pass]
            cat go.sh
            ssh example.com ./go.sh
            echo ls > go.sh && sh go.sh
        """)

    def test_an_unknown_condition_turns_a_denial_into_a_question(self):
        for text, decision in {
            "make && terraform destroy": "deny",
            "cd infra || exit 1\nterraform destroy": "deny",
            "if probe; then echo a; fi\nterraform destroy": "deny",
            "if probe; then terraform destroy; fi": "ask",
            'read answer\n[ "$answer" = yes ] || exit\nterraform destroy': "ask",
            'case "$(probe)" in a) terraform destroy;; esac': "ask",
            "probe || terraform destroy": "ask",
        }.items():
            put(self.repo.root / "a.sh", text)
            self.assertEqual(self.repo.judge("sh a.sh").decision, decision, text)


class Authors(SceneTest):
    def test_a_new_script_is_judged_as_typed_but_for_what_is_unknown(self):
        self.repo.write({"a.sh": MIXED, "b.sh": 'rm -rf "$OUT"/*\n$TOOL -rf /\nif then ('})
        self.expect("[delete-unsaved secret-read git-discard]\nsh a.sh\n[pass]\nsh b.sh")

    def test_few_rules_see_into_a_reviewed_one(self):
        files = {"a.sh": MIXED, "reset.sh": "dropdb a", "test-all.sh": "sh reset.sh", "lint.sh": "npm publish"}
        self.repo.stage(files | {"clean.sh": 'rm -rf "$1" "$DIR" ideas', "root.sh": "rm -rf /usr"})
        self.expect("""
            [pass]
            sh a.sh
            sh test-all.sh
            sh clean.sh dist
            [database-drop]
            sh reset.sh
            [publish]
            sh lint.sh
            [delete-critical]
            sh root.sh
            [delete-outside]
            sh clean.sh ~/Photos
            DIR=~/Photos sh clean.sh
        """)

    def test_reviewed_means_that_the_team_has_it(self):
        self.repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
        self.repo.stage({"a.sh": "rm -rf ideas"})
        self.expect("[delete-unsaved]\nsh a.sh")
        self.repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
        self.expect("[pass]\nsh a.sh")
        put(self.repo.root / "a.sh", "rm -rf ideas\nls")
        self.expect("[delete-unsaved]\nsh a.sh")

    def test_a_teams_rules_see_inside_and_an_exception_covers_all(self):
        self.repo.stage({"a.sh": "# erplive\nyarn add b\n", "ship.sh": "sh inner.sh", "inner.sh": "npm publish"})
        rules = [
            {"id": "no-yarn", "action": "ask", "command": "yarn"},
            {"id": "live", "action": "deny", "text": "erplive"},
            {"id": "publish", "except": "ship.sh"},
        ]
        self.expect("[no-yarn]\nsh a.sh\n[publish]\nsh inner.sh\n[pass]\nbash ship.sh", rules=rules)


class Languages(SceneTest):
    def judge(self, name, text, command):
        put(self.repo.root / name, text)
        return rules_of(self.repo.judge(command))

    def test_python(self):
        for text, rules in {
            'root = Path(__file__).parent\nshutil.rmtree(root / "ideas")': ["delete-unsaved"],
            'for one in Path("ideas").glob("*.md"):\n    one.unlink()': ["delete-unsaved"],
            '(Path.home() / "Photos" / "cat.png").unlink()': ["delete-outside"],
            "shutil.rmtree(sys.argv[1])": ["delete-unsaved"],
            'name = "publish"\nsubprocess.run(f"npm {name}", shell=True)': ["publish"],
            'print(open(".env").read())': ["secret-read"],
            'cmd: list[str] = [sys.executable, "-m", "twine", "upload", "a"]\nsubprocess.run(cmd)': ["publish"],
            'os.system("git push origin %s" % tag)': ["git-push"],
            'subprocess.call(shlex.split("git push origin {}".format(tag)))': ["git-push"],
            'def git(*words):\n    subprocess.run(["git", *words])\ngit("status")\ngit("push")': ["git-push"],
            'if sys.argv[-1] == "ideas":\n    os.system("npm publish")': ["publish"],
            'if sys.argv[-1] == "publish":\n    os.system("npm publish")': [],
            'def release():\n    os.system("npm publish")': [],
            'settings = open(".env").read()': [],
            'def clean(out):\n    shutil.rmtree(os.path.join(out, "ideas"))': [],
            'path = "ideas"\ndef clean(path):\n    shutil.rmtree(path)': [],
            'shutil.rmtree(home)\nshutil.rmtree(args.path)\nshutil.rmtree(out.joinpath("ideas").resolve())': [],
            'shutil.rmtree(config["ideas"])\nos.remove(os.getenv("ideas"))': [],
            '"""os.system("npm publish")"""\nx = 1#os.system("npm publish")\nBAD = ["rm -rf /"]': [],
            'db = connect(":memory:")\ndb.execute("drop table a")': [],
            'subprocess.run(["rm", "-rf", "lib"], cwd=scratch)': [],
        }.items():
            with self.subTest(text):
                self.assertEqual(self.judge("a.py", text, "python3 a.py ideas"), rules)

    def test_javascript(self):
        start = 'const { execSync } = require("child_process");\n'
        for text, rules in {
            'fs.rmSync(path.join(__dirname, "ideas"), { recursive: true });': ["delete-unsaved"],
            "const tag = 'next';\nexecSync(`npm publish --tag ${tag}`);": ["publish"],
            "await $`npm publish`;": ["publish"],
            '/* execSync("npm publish")\n*/ a();// execSync("npm publish")': [],
            "const quote = /['\"]/; const text = `\nexecSync('npm publish')`;": [],
        }.items():
            with self.subTest(text):
                self.assertEqual(self.judge("a.mjs", start + text, "node a.mjs"), rules)

    def test_the_ways_to_start_one(self):
        code = 'system("npm publish")'
        self.repo.write({f"jobs/a{ending}": code for ending in (".py", ".rb", ".ts")})
        self.repo.write({"jobs/tool": f"#!/usr/bin/env python3\n{code}", "jobs/b.php": f"// {code}\n# {code}"})
        self.repo.write({"jobs/c.php": code, "jobs/b.ts": f"// {code}", "jobs/d": f"#!/usr/bin/env node\n{code}"})
        self.repo.write(
            {"jobs/b.php": f"/*\n{code}\n*/ // {code}", "jobs/b.ts": f"// {code}", "jobs/a.tcl": "npm publish"}
        )
        self.expect("""
            [publish]
            python3 -m jobs.a
            python3 < jobs/a.py
            uv run jobs/a.py
            jobs/a.rb
            jobs/tool
            jobs/d
            jobs/c.php
            npx tsx jobs/a.ts
            bun jobs/a.ts
            deno run -A jobs/a.ts
            [pass]
            php jobs/b.php
            jobs/a.tcl
            deno run jobs/b.ts
        """)

    def test_a_condition_and_the_line(self):
        put(self.repo.root / "a.py", 'def main():\n    shutil.rmtree("/usr")\nmain()')
        put(self.repo.root / "b.py", 'if ask():\n    log()\n    shutil.rmtree("/usr")\n')
        self.assertEqual([self.repo.judge(f"python3 {name}.py").decision for name in "ab"], ["deny", "ask"])
        self.assertIn("From a.py:2. Removes all of /usr.", self.reason("python3 a.py"))

    def test_sql(self):
        self.repo.write(
            {
                "reset.sql": "-- anew\nselect 1;\nDROP TABLE a;",
                "reset": "drop table a",
                "all.sql": "\\i reset.sql\n\\i all.sql",
            }
        )
        self.repo.write({"look.sql": "-- drop table a\nselect 'drop table a'", "add.sql": "insert into a values (1)"})
        self.expect("""
            [database-drop]
            psql -f all.sql
            mysql shop < reset.sql
            cat reset.sql | docker exec -i db psql
            sqlite3 db.sqlite '.read reset.sql'
            sqlcmd -i reset
            prisma db execute --file reset
            [production-change]
            psql -h prod-db -f add.sql
            [pass]
            psql -h prod-db -f look.sql -f absent.sql
        """)
        self.assertIn("reset.sql:3", self.reason("psql -f reset.sql"))


class Limits(SceneTest):
    def skipped(self, command):
        trace = self.repo.trace("Bash", {"command": command})
        self.assertEqual(load("guard").built_in_hits(trace), {})
        return " ".join(effect.why for effect in trace.effects if isinstance(effect, load("guard").Skip))

    def test_what_is_not_read_passes_and_says_why(self):
        self.repo.write({"binary": b"\0npm publish", "package.json": "{"})
        self.assertIn("binary", self.skipped("./binary"))
        put(self.repo.root / "configure", "#! /bin/sh\n# Generated by GNU Autoconf 2.71.\nnpm publish")
        self.assertIn("generated", self.skipped("./configure"))
        self.assertIn("not there", self.skipped("sh absent.sh"))
        self.assertIn("not a JSON object", self.skipped("npm test"))

    def test_past_a_limit_a_new_script_asks_and_the_teams_does_not(self):
        self.repo.write({f"{depth}.sh": f"sh {depth + 1}.sh" for depth in range(8)} | {"8.sh": "npm publish"})
        big = dict.fromkeys(("big.sh", "dist/big.sh", "tmp/big.sh", "build/big.sh", "big.sql"), "#\n" * 700_000)
        self.repo.write(big | {"long.sh": "ls\n" * 5000, "deep.sh": "(" * 50 + "ls" + " )" * 50})
        lines = "sh 0.sh\nsh big.sh\nsh tmp/big.sh\nsh build/big.sh\nsh long.sh\nsh deep.sh\npsql -f big.sql"
        self.expect(f"[publish]\nsh 1.sh\n[pass]\nsh dist/big.sh\n[unreadable]\n{lines}")
        self.assertIn("big.sh is new or changed, and only the first 128,000 bytes", self.reason("sh big.sh"))
        self.repo.commit()
        self.expect(f"[pass]\n{lines}")

    def test_utf_16_and_a_big_manifest_are_read(self):
        self.repo.write({
            "a.ps1": "Remove-Item -Recurse ideas\r\n".encode("utf-16"),
            "a.sql": b"\xfe\xff" + "DROP TABLE users;".encode("utf-16-be"),
            "package.json": json.dumps({"notes": "x" * 500_000, "scripts": {"ship": "npm publish", "test": "true"}}),
        })  # fmt: skip
        self.expect(
            "[delete-unsaved]\npwsh a.ps1\n[database-drop]\npsql -f a.sql\n[publish]\nnpm run ship\n[pass]\nnpm test"
        )
        self.repo.stage({"a.ps1": "Remove-Item -Recurse ideas\r\n".encode("utf-16")})
        self.expect("[pass]\npwsh a.ps1")

    def test_loops_end_and_what_was_typed_is_still_judged(self):
        bomb = "f0() { :; };" + "".join(f"f{n + 1}() {{ f{n}; f{n}; }};" for n in range(30)) + "f30"
        self.repo.write({"self.sh": "sh self.sh; . ./self.sh", "bomb.sh": bomb, "grow.sh": "a=x;" + "a=$a$a;" * 60})
        self.expect(
            "[publish]\nsh self.sh; npm publish\n[publish unreadable]\nsh bomb.sh; npm publish\nsh grow.sh; npm publish"
        )

    def test_a_huge_script_hides_nothing_that_follows_it(self):
        self.repo.write(
            {"huge.sh": "ls\n" * 30_000, "all.sh": 'sh huge.sh; sh huge.sh\nif a; then unset "$1"; fi\nnpm publish'}
        )
        self.expect("[publish unreadable]\nsh all.sh")

    def test_dependencies_and_files_outside_are_not_opened(self):
        self.repo.write({"node_modules/a/x.sh": "npm publish", "vendor/x.sh": "npm publish", "../x.sh": "npm publish"})
        self.expect("[pass]\nsh node_modules/a/x.sh\nsh vendor/x.sh\nsh ../x.sh")

    def test_explain_shows_the_chain(self):
        self.repo.install().write({"Makefile": "ship:\n\tsh a.sh\n", "a.sh": "\nnpm publish\n"})
        shown = self.repo.script("guard", "explain", "make ship").stdout
        self.assertIn("run        sh a.sh  (in Makefile:2's `ship`)\n", shown)
        self.assertIn("run          npm publish  (in a.sh:2)\n", shown)
