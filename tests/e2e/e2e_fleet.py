"""The manual's recipe for a fleet, with the real rsyslog following the logs through a rotation."""

import json
import os
import shutil
import subprocess
import time

from tests.project.test_docs import MANUAL, blocks
from tests.support import HOOKS, RepoTest, put


class Fleet(RepoTest):
    def push(self, times):
        for _ in range(times):
            event = self.repo.call("Bash", {"command": "git push"})
            self.repo.send("guard", event)
            self.repo.send("audit", event | {"hook_event_name": "PostToolUse"})

    def wait_for(self, collected, lines):
        give_up = time.monotonic() + 30
        while not collected.exists() or collected.read_text().count("\n") < lines:
            self.assertLess(time.monotonic(), give_up, "rsyslog did not collect every line")
            time.sleep(0.1)

    def test_every_event_arrives_once(self):
        base, collected = self.repo.base, self.repo.base / "collected.jsonl"
        recipe = (
            blocks(MANUAL, "rsyslog")[0].replace("/home/*/code", f"{base}/*/work").replace('"/home/*/.', f'"{base}/*/.')
        )
        recipe = f'global(workDirectory="{base}")\n' + recipe.replace("/var/log/claude/hooks.jsonl", str(collected))
        program = shutil.which("rsyslogd", path=os.environ["PATH"] + ":/usr/sbin")
        self.assertTrue(program, "install rsyslog")
        self.push(1)
        collector = subprocess.Popen([program, "-n", "-f", put(base / "rsyslog.conf", recipe), "-i", base / "pid"])
        self.addCleanup(collector.wait)
        self.addCleanup(collector.terminate)
        self.wait_for(collected, 2)
        self.push(4)
        for log in self.repo.runtime.glob("*.jsonl"):
            os.utime(log, (time.time() - 86_400,) * 2)  # a day passes
        self.push(5)
        self.repo.installer("--uninstall")
        self.repo.run("python3", HOOKS / "install.py", self.repo.home)
        self.repo.settings = self.repo.home / ".claude/settings.json"
        self.push(1)
        self.wait_for(collected, 22)
        self.assertEqual(len(list(self.repo.runtime.glob("*.jsonl"))), 4)
        report = json.loads(self.repo.run("python3", HOOKS / "audit.py", "report", "--json", collected).stdout)
        self.assertEqual(
            (report["calls"], report["rules"]["git-push"]["approved"], report["damaged_lines"]), (11, 11, 0)
        )
