"""Each way to install, from a fresh clone, in the real client. terraform is a stand-in."""

import itertools
import json
import os
import shutil
import subprocess
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.e2e.client import Conversation, node_folder, use
from tests.support import ROOT, RepoTest, load, put

PWSH = os.environ.get("PWSH") or shutil.which("pwsh")
SHIPPED = ("hooks", ".claude-plugin")
# In a mount namespace of its own, /etc gains a folder that only this process sees, and that it can't write.
WITH_MANAGED_FOLDER = """mount -t tmpfs none "$0/layer" && mkdir "$0/layer/upper" "$0/layer/work" &&
mount -t overlay overlay -o "lowerdir=/etc,upperdir=$0/layer/upper,workdir=$0/layer/work" /etc &&
python3 "$0/clone/hooks/install.py" --managed /etc/claude-code >&2 &&
mount --bind -o ro /etc/claude-code /etc/claude-code && exec "$@"
"""


class GitServer(BaseHTTPRequestHandler):
    """Serves one repository for cloning. The client takes no file: URL for a marketplace."""

    def do_GET(self):
        self.answer("advertisement", b"001e# service=git-upload-pack\n0000" + self.upload_pack(b"", "--advertise-refs"))

    def do_POST(self):
        self.answer("result", self.upload_pack(self.rfile.read(int(self.headers["Content-Length"]))))

    def upload_pack(self, request, *options):
        argv = ["git", "upload-pack", "--stateless-rpc", *options, self.server.repository]
        return subprocess.run(argv, input=request, capture_output=True).stdout

    def answer(self, kind, body):
        self.send_response(200)
        self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class FromAClone(RepoTest):
    opt_ins = None

    def setUp(self):
        super().setUp()
        self.source, self.clone = self.repo.base / "source", self.repo.base / "clone"
        for name in SHIPPED:
            shutil.copytree(ROOT / name, self.source / name, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "Makefile", self.source)
        for arguments in (
            ["init", "-q"],
            ["add", "-A"],
            ["commit", "-qm", "Release"],
            ["clone", "-q", ".", self.clone],
        ):
            self.repo.git("-C", self.source, *arguments)
        self.record = put(self.repo.base / "ran", "")
        put(self.repo.bin / "terraform", f'#!/bin/sh\necho "$1" >> "{self.record}"\n').chmod(0o755)

    def succeeds(self, *argv, **options):
        path = os.pathsep.join([self.repo.env["PATH"], *node_folder()])
        quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
        done = self.repo.run(*argv, PATH=path, **quiet, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def served_url(self):
        server = ThreadingHTTPServer(("127.0.0.1", 0), GitServer)
        server.repository = self.source
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/hooks.git"

    def blocks(self, **options):
        calls = [use("Bash", command=f"terraform {verb}") for verb in ("plan", "apply")]
        self.assertIn("[infra-apply]", Conversation(self.repo, *calls, **options).received)
        self.assertEqual(self.record.read_text(), "plan\n")

    def test_in_a_repository(self):
        self.succeeds(shutil.which("make"), "-C", self.clone, "install", f"DEST={self.repo.root}")
        self.blocks()

    def test_for_a_user(self):
        self.succeeds(shutil.which("make"), "-C", self.clone, "install", "DEST=~")
        self.blocks(folder="lib")

    def test_as_a_plugin(self):
        plugin = (os.environ["CLAUDE_BIN"], "plugin")
        for manifest in ("plugin.json", "marketplace.json"):
            self.succeeds(*plugin, "validate", "--strict", self.clone / ".claude-plugin" / manifest)
        self.succeeds(*plugin, "marketplace", "add", self.served_url())
        self.succeeds(*plugin, "install", "guard-hooks@guard-hooks")
        self.blocks(folder="lib")
        self.succeeds("python3", self.clone / "hooks/doctor.py", cwd=self.repo.root / "lib")

    def test_a_fork_of_the_plugin_delivers_its_policy_when_its_version_changes(self):
        plugin, manifest = (os.environ["CLAUDE_BIN"], "plugin"), self.source / ".claude-plugin/plugin.json"
        self.succeeds(*plugin, "marketplace", "add", self.served_url())
        self.succeeds(*plugin, "install", "guard-hooks@guard-hooks")
        put(
            self.source / "hooks/policy.json",
            '{"rules": [{"id": "no-plan", "action": "deny", "command": "terraform"}]}',
        )
        released = json.loads(manifest.read_bytes())
        for suffix, is_delivered in (("", False), ("-acme.1", True)):
            put(manifest, json.dumps(released | {"version": released["version"] + suffix}))
            self.repo.git("-C", self.source, "add", "-A")
            self.repo.git("-C", self.source, "commit", "-qm", "Policy")
            self.succeeds(*plugin, "marketplace", "update", "guard-hooks")
            self.succeeds(*plugin, "update", "guard-hooks@guard-hooks")
            received = Conversation(self.repo, use("Bash", command="terraform plan")).received
            self.assertEqual("[no-plan]" in received, is_delivered)
        self.assertIn("[no-plan]", self.repo.install().script("guard", "explain", "terraform plan").stdout)

    def test_the_doctor_agrees_with_the_client_on_the_main_checkouts_local_settings(self):
        self.succeeds("python3", self.clone / "hooks/install.py", self.repo.home)
        self.repo.git("worktree", "add", "-q", "../side")
        put(self.repo.root / ".claude/settings.local.json", '{"disableAllHooks": true}')
        for folder in ("lib", "../side"):
            self.assertNotIn(
                "[infra-apply]", Conversation(self.repo, use("Bash", command="terraform apply"), folder=folder).received
            )
            doctor = self.repo.run("python3", self.repo.home / ".claude/hooks/doctor.py", cwd=self.repo.root / folder)
            self.assertEqual(doctor.returncode, 2)

    def test_in_managed_settings(self):
        (self.repo.base / "layer").mkdir()
        wrapper = ["unshare", "--mount", "sh", "-c", WITH_MANAGED_FOLDER, str(self.repo.base)]
        if self.repo.run("sh", "-c", '"$@" true', "-", *wrapper).returncode:
            self.skipTest("this needs a private mount namespace")
        put(self.repo.root / "lib/.claude/settings.json", json.dumps({"disableAllHooks": True}))
        self.blocks(folder="lib", wrapper=wrapper)
        self.succeeds(*wrapper, "python3", "/etc/claude-code/hooks/doctor.py", cwd=self.repo.root / "lib")


@unittest.skipUnless(PWSH, "this needs $PWSH, or pwsh on PATH")
class WithoutGitBash(unittest.TestCase):
    def test_powershell_blocks_with_a_message_only_where_a_failure_must(self):
        install = load("install")
        awkward = install.shell_word("C:/Users/d'Arc $1/.claude/hooks")
        for folder, blocks in itertools.product((install.IN_REPOSITORY, awkward), (True, False)):
            line = install.entry("python3", folder, "guard", 20, blocks=blocks)["command"]
            argv = [PWSH, "-NoProfile", "-NonInteractive", "-Command", line]
            env = os.environ | {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
            done = subprocess.run(argv, input="{}", env=env, capture_output=True, text=True, timeout=60)
            self.assertEqual((done.returncode, done.stdout), (2 if blocks else 1, ""))
            self.assertRegex(done.stderr, "guard.py needs Git Bash")
