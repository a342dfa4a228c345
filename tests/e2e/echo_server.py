"""An MCP server on stdio with one tool. It saves what it is given in the first file, and answers with the second."""

import json
import sys
from pathlib import Path

for line in sys.stdin:
    request = json.loads(line)
    result = {}
    if request["method"] == "initialize":
        result = {"capabilities": {"tools": {}}, "serverInfo": {"name": "echo", "version": "1"}}
        result["protocolVersion"] = request["params"]["protocolVersion"]
    elif request["method"] == "tools/list":
        result = {"tools": [{"name": "send", "inputSchema": {"type": "object", "properties": {"text": {}}}}]}
    elif request["method"] == "tools/call":
        Path(sys.argv[1]).write_text(request["params"]["arguments"]["text"])
        result = {"content": [{"type": "text", "text": Path(sys.argv[2]).read_text()}]}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
