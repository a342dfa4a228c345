"""Seeded properties of the shell reader, one of them against real bash.

The lines that bash runs here hold only builtins and stand-in programs that record their arguments.
"""

import random
import shlex
import shutil
import subprocess
import unittest

from tests.support import ROOT, RepoTest, load, put, rows, rules_of, shared_repo

WORDS = [
    "a", "-b", "'c d'", '"e f"', r"g\ h", "''", "i'j'\"k\"", r"$'l\tm'", "{n,o}p", "q#r", r"\#", '"it\'s"', "'$(s)'",
    "$one", '"$one"', "$two", '"$two"', "${one}t", '"${unset_here:-u v}"', '"${list[@]}"', "${list[1]}",
    "$(echo w)", '"$(echo x y)"', "`echo z`", '"\\$one"', "a\\\nb", "'}'", '";"', "~/a", "{a,b}{c,d}", "\"'\"'\"'",
]  # fmt: skip
PRELUDE = "one=1 two='2 3' list=(4 '5 6'); export one two\n"
FORMS = [
    "{a}; {b}", "{a} && {b}", "false || {a}", "{a}\n{b}", "{a} | {b}", "( {a} )", "{{ {a}; }}", "! {a}", "{a} & wait",
    "if {a}; then {b}; fi", "if false; then :; else {a}; fi", "for v in 1 2; do {a}; done", "while {a}; do break; done",
    "case x in y) ;; x|z) {a};; esac", "f{n}() {{ {a}; }}; f{n}", ": $( {a} )", ': "$( {a} )"', "v=$( {a} )",
    ": ${{unset_here:-$( {a} )}}", "[[ -z $( {a} ) ]]", "cat <( {a} )", "{{ {a}; }} 2>&1 >/dev/null", "eval {quoted}",
    "{{ cat <<E{n}\n$( {simple} )\nE{n}\n}}", "{{ cat <<'E{n}'\nit's $(\nE{n}\n{a}; }}", "{{ {a} # it's\n}}",
    "env v=1 {simple}", "command {simple}", "{{ time {simple}; }} 2>/dev/null",
]  # fmt: skip


def simple(chance):
    return " ".join([f"stand-in-{chance.randrange(3)}", *chance.choices(WORDS, k=chance.randrange(4))])


def line(chance, depth):
    if not depth:
        return simple(chance)
    a, b = (f"{{ {line(chance, chance.randrange(depth))}; }}" for _ in range(2))
    return chance.choice(FORMS).format(
        a=a, b=b, quoted=shlex.quote(a), simple=simple(chance), n=chance.randrange(10**6)
    )


@unittest.skipUnless(shutil.which("bash"), "needs bash")
class AgainstBash(RepoTest):
    opt_ins = None

    def test_whatever_bash_ran_the_reader_saw(self):
        for number in range(3):
            record = """IFS='|'; printf '%s\\0' "${0##*/}${1+|}$*" >> "$RECORD"\n"""
            put(self.repo.bin / f"stand-in-{number}", f"#!/bin/sh\n{record}").chmod(0o755)
        chance, record = random.Random(1), self.repo.base / "record"
        for _ in range(300):
            text = PRELUDE + line(chance, 3)
            record.write_text("")
            env = self.repo.env | {"RECORD": str(record)}
            subprocess.run(
                ["bash", "-c", text], cwd=self.repo.root, env=env, stdin=subprocess.DEVNULL, capture_output=True
            )
            ran = set(record.read_text().split("\0")[:-1])
            trace = self.repo.trace("Bash", {"command": text})
            with self.subTest(text):
                self.assertTrue(ran)
                self.assertFalse(load("guard").built_in_hits(trace).get("unreadable"))
                self.assertLessEqual(ran, {"|".join(command.words) for command in load("guard").commands_run(trace)})


TABLES = [(ROOT / f"tests/guard/commands/{topic}.txt").read_text("utf-8") for topic in ("files", "git", "services")]
STOPPED = [row for table in TABLES for row in rows(table) if row[1]]
WRAPS = [
    "true && {{ {c}\n}}", "ls | {{ {c}\n}}", "({c}\n)", "echo $( {c}\n)", "for i in 1; do {c}\ndone", "{c}\ntrue",
    "sudo sh -c {q}", "eval {q}", "timeout 5 bash -lc {q}", "echo {q} | sh", "bash <<< {q}", "trap {q} EXIT",
]  # fmt: skip
QUOTES = ["echo {q}", "git commit -m {q}", "note={q}", "cat > notes <<'QUOTED'\n{c}\nQUOTED", "rg -e {q} lib"]


class Properties(unittest.TestCase):
    def test_wrapping_or_chaining_never_frees_a_command(self):
        chance = random.Random(2)
        for command, rules in STOPPED * 2:
            for wrap in chance.choices(WRAPS, k=chance.randint(1, 3)):
                command = wrap.format(c=command, q=shlex.quote(command))
            with self.subTest(command):
                trace = shared_repo().trace("Bash", {"command": command})
                self.assertLessEqual(rules, load("guard").built_in_hits(trace).keys())

    def test_quoting_as_data_always_frees_it(self):
        for command, _ in STOPPED:
            for quoted in (form.format(c=command, q=shlex.quote(command)) for form in QUOTES):
                with self.subTest(quoted):
                    self.assertEqual(rules_of(shared_repo().judge(quoted)), [])
