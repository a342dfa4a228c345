"""Sends events to our own hooks, exactly as they are wired."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from common.our_lines import is_in_repository, our_line, text_of_word
from common.types import Json
from doctor.findings import Hook
from doctor.places import find_shell, run, start_dir

# A policy may change what any one rule does, so one command of each row must give the row's answer.
PROBES = {
    "pass": ("ls", "true"),
    "ask": ("git push origin main", "git reset --hard", "npm publish", "cat .env"),
    "deny": ("git push --force origin main", "rm -rf /", "terraform apply"),
}


class Prober:
    """Sends events as the client does, with the log in a folder of its own."""

    def __init__(self, hooks: list[Hook], runtime: str) -> None:
        self.hooks, self.runtime = hooks, runtime
        self.answers: list[Json] = []

    def wired(self, script: str, event: str) -> list[Hook]:
        return [hook for hook in self.hooks if (hook.script, hook.event) == (script, event)]

    def record(self, call: str, wanted: str, got: str) -> None:
        """Two installs that answer alike are shown once."""
        answer = {"call": call, "wanted": wanted, "got": got}
        if answer not in self.answers:
            self.answers.append(answer)

    def send(self, hook: Hook, fields: Json | None, **environment: str) -> tuple[str, Json]:
        """What the client would make of the reply, and the reply. With no fields, the event is malformed."""
        event = {"hook_event_name": hook.event, "cwd": start_dir(), "tool_use_id": "toolu_probe", **(fields or {})}
        text = json.dumps(event) if fields else "{"
        environment = {"CLAUDE_HOOKS_RUNTIME": self.runtime, "CLAUDE_PLUGIN_ROOT": hook.plugin_root} | environment
        done = run([find_shell(), "-c", hook.command], text, hook.entry.get("timeout", 60), **environment)
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2][:400]
            return "block" if done.returncode == 2 else "fail", {"systemMessage": cause}
        try:
            reply = json.loads(done.stdout or "{}")
            return reply.get("hookSpecificOutput", {}).get("permissionDecision", "pass"), reply
        except (ValueError, AttributeError):
            return "fail", {"systemMessage": f"stray output on stdout: {done.stdout[:60]}"}

    def probe_guard(self, hook: Hook) -> str:
        for wanted, commands in {**PROBES, "block": ("",)}.items():
            for command in commands:
                got, reply = self.send(hook, bash_call(command) if command else None)
                if got == "pass" and wanted in self.on_trial():
                    got = "trial"
                if got in (wanted, "trial", "block", "fail"):
                    break
            self.record(command or "(a malformed event)", wanted, got)
            if got not in (wanted, "trial"):
                return f"`{command or '{'}` should {wanted} and gave {got}. {reply.get('systemMessage', '')}".strip()
        return ""

    def on_trial(self) -> list[str]:
        """What the rules on trial would have done with the last probe, whose line in the log this takes away."""
        log = Path(self.runtime, "guard.jsonl")
        lines = log.read_bytes().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return list(json.loads(lines[-1]).get("would", {}).values()) if lines else []

    def probe_audit(self, hook: Hook) -> str:
        got, reply = self.send(hook, bash_call("ls"))
        logged = got == "pass" and Path(self.runtime, "tool-audit.jsonl").exists()
        return "" if logged else f"a finished call was not logged. {reply.get('systemMessage', '')}"

    def probe_redact(self, hook: Hook) -> str:
        got, reply = self.send(hook, bash_call("cat > a.txt <<< [REDACTED:cpf]"))
        return "" if got == "deny" else f"storing a placeholder was not denied. {reply.get('systemMessage', '')}"

    def probe_undo(self, hook: Hook) -> str:
        """Lose a file and bring it back, in a project of its own that has copies of the script and the policy."""
        project = Path(tempfile.mkdtemp(dir=self.runtime))
        hooks, draft = project / ".claude" / "hooks", project / "draft.txt"
        hooks.mkdir(parents=True)
        for name in ("undo.py", "policy.json"):
            with contextlib.suppress(OSError):  # a missing script shows in the probe
                shutil.copy(Path(scripts_folder(hook), name), hooks)
        run(["git", "init", "--quiet", "--template=", str(project)])
        draft.write_bytes(b"unsaved")
        call = bash_call("tidy") | {"cwd": str(project)}
        inside = {"CLAUDE_PROJECT_DIR": str(project), "CLAUDE_HOOKS_RUNTIME": str(project / ".claude" / "runtime")}
        replies = [self.send(hook, call, **inside)[1]]
        draft.unlink()
        afterwards = [after for after in self.wired("undo", "PostToolUse") if after.scope == hook.scope]
        replies += [self.send(after, call, **inside)[1] for after in afterwards]
        said = " ".join(reply.get("systemMessage", "") for reply in replies).strip()
        if "gone: draft.txt" not in said:
            return f"a lost file was not reported. {said}"
        restore = "import os, runpy, sys; os.chdir(sys.argv.pop()); runpy.run_path(sys.argv.pop(), None, '__main__')"
        argv = [sys.executable, "-IS", "-c", restore, "restore", str(hooks / "undo.py"), str(project)]
        done = run(argv, "", 30, **inside)
        if not draft.exists() or draft.read_bytes() != b"unsaved":
            return f"a lost file did not come back. {done.stderr.strip()}"
        self.record("(a lost file comes back)", "undo", "undo")
        return ""

    def probe_start(self, hook: Hook) -> str:
        got, reply = self.send(hook, {"source": "startup"})
        return str(reply.get("systemMessage") or ("" if got == "pass" else "it fails"))


def scripts_folder(hook: Hook) -> str:
    """Where the script of one of our lines lies."""
    if hook.plugin_root:
        return os.path.join(hook.plugin_root, "hooks")
    line = our_line(hook.command)
    if line and not is_in_repository(line):
        return text_of_word(line["folder"])
    return os.path.join(start_dir(), ".claude", "hooks")


def bash_call(command: str) -> Json:
    return {"tool_name": "Bash", "tool_input": {"command": command}}
