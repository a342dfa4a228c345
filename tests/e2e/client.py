"""The real client, in print mode, against a scripted model on loopback. It gets an empty HOME and a made-up key."""

import json
import os
import subprocess
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def use(tool, **given):
    return {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": tool, "input": given}


def stream(block):
    """One assistant message with one block, as server-sent events."""
    if block["type"] == "tool_use":
        empty, delta = block | {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    else:
        empty, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
    usage = {"input_tokens": 5, "output_tokens": 5}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": "stub", "content": []}
    events = {
        "message_start": {"message": message | {"usage": usage}},
        "content_block_start": {"index": 0, "content_block": empty},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": "tool_use" if "id" in block else "end_turn"}, "usage": usage},
        "message_stop": {},
    }
    return "".join(f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n" for name, data in events.items())


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.partition("?")[0].endswith("/messages"):
            self.send_error(404)
            return
        self.server.requests.append(request)
        scripted = self.server.script.pop(0) if request.get("tools") and self.server.script else None
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(stream(scripted or {"type": "text", "text": "Finished."}).encode())

    def log_message(self, *_):
        pass


class Conversation:
    """One run of the client. Each request gets the next step of the script; None, or the end, says "Finished."."""

    def __init__(self, repo, *script, prompt="Begin", options=(), folder="", wrapper=()):
        with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
            server.script, server.requests = list(script), []
            threading.Thread(target=server.serve_forever, daemon=True).start()
            env = repo.env | {
                "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}",
                "ANTHROPIC_API_KEY": "not-a-real-key",
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                "DISABLE_AUTOUPDATER": "1",
                "TMPDIR": str(repo.base),
                "PATH": os.pathsep.join([repo.env["PATH"], *node_folder()]),
            }
            argv = [
                *wrapper,
                os.environ["CLAUDE_BIN"],
                "-p",
                prompt,
                "--output-format",
                "stream-json",
                "--verbose",
                *options,
            ]
            argv += ["--allowedTools", "Bash,Read,Write,Grep,Agent,mcp__echo"]
            done = subprocess.run(
                argv, cwd=repo.root / folder, env=env, input="", capture_output=True, text=True, timeout=120
            )
            server.shutdown()
        assert server.requests, done.stdout + done.stderr
        self.requests = [
            json.dumps(request["messages"]) + json.dumps(request.get("system")) for request in server.requests
        ]
        self.received = "\n".join(self.requests)
        self.shown_to_user, self.status = done.stdout, done.returncode


def node_folder():
    """Older clients start with `#!/usr/bin/env node`."""
    return [folder for folder in os.get_exec_path() if os.path.exists(os.path.join(folder, "node"))][:1]
