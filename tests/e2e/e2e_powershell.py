"""The guard's PowerShell reader against the real parser. The examples are only parsed, and never run."""

import json
import os
import shutil
import subprocess
import unittest

from tests.support import examples, load

PWSH = os.environ.get("PWSH") or shutil.which("pwsh")
PARSE = """
$parsed = foreach ($text in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
    $errors = $null
    $tree = [System.Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
    $commands = $tree.FindAll({ $args[0] -is [System.Management.Automation.Language.CommandAst] }, $true)
    @{ valid = -not $errors; names = @($commands | ForEach-Object { $_.GetCommandName() } | Where-Object { $_ }) }
}
ConvertTo-Json @($parsed) -Depth 3 -EscapeHandling EscapeNonAscii
"""
QUIET = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}


def really_parsed(texts):
    command = [PWSH, "-NoProfile", "-NonInteractive", "-Command", PARSE]
    done = subprocess.run(
        command, input=json.dumps(texts), env=os.environ | QUIET, capture_output=True, text=True, timeout=60, check=True
    )
    return json.loads(done.stdout)


def spelling(word):
    return word.text + "".join(map(spelling, word.kids))


def names_in(nodes):
    for node in nodes:
        if node.kind == "simple" and node.kids:
            yield spelling(node.kids[0])
        yield from names_in(node.kids + node.redirects)


@unittest.skipUnless(PWSH, "PowerShell is not installed: put pwsh on PATH, or name it in $PWSH")
class RealParser(unittest.TestCase):
    def test_the_reader_accepts_what_is_valid_and_sees_every_command(self):
        texts = [text for text, _ in examples("PowerShell")]
        parsed = really_parsed(texts)
        self.assertEqual(len(parsed), len(texts))
        self.assertGreater(sum(bool(real["valid"] and real["names"]) for real in parsed), len(texts) / 2)
        for text, real in zip(texts, parsed):
            if real["valid"]:
                with self.subTest(text):
                    nodes = []
                    load("guard").PowerShellReader(text).statements(nodes)
                    self.assertLessEqual(set(real["names"]), set(names_in(nodes)))
