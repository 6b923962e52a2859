"""Edits a script through hone-lsp-server, and prints what an editor would show."""

import json
import subprocess

SCRIPT = """transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %n = transform.hone.measure FIGURE in %root : (!transform.any_op) -> !transform.param<i64>
}
"""
DOCUMENT = {"uri": "file:///schedule.mlir"}

server = subprocess.Popen(
    ["hone-lsp-server", "--log=error"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
)


def send(method, params, **fields):
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def send_request(method, params, **fields):
    send(method, params, **fields)
    length = int(server.stdout.readline().split()[1])
    server.stdout.readline()
    return json.loads(server.stdout.read(length))


send_request("initialize", {"capabilities": {}}, id=1)
text = SCRIPT.replace("FIGURE", "speed")
opened = {"textDocument": {**DOCUMENT, "languageId": "mlir", "version": 1, "text": text}}
for error in send_request("textDocument/didOpen", opened)["params"]["diagnostics"]:
    print(f"error at line {error['range']['start']['line'] + 1}: {error['message']}")


def send_did_change(text, version):
    edit = {"textDocument": {**DOCUMENT, "version": version}, "contentChanges": [{"text": text}]}
    return send_request("textDocument/didChange", edit)["params"]["diagnostics"]


print("errors after the fix:", len(send_did_change(SCRIPT.replace("FIGURE", "copies"), 2)))

typed = SCRIPT[: SCRIPT.index("hone.measure")]
send_did_change(typed + "\n}\n", 3)
position = {"line": 2, "character": len(typed.splitlines()[2])}
cursor = {"textDocument": DOCUMENT, "position": position}
for item in send_request("textDocument/completion", cursor, id=2)["result"]["items"]:
    print("completion:", item["label"])

send_request("shutdown", None, id=3)
send("exit", None)
assert server.wait(timeout=60) == 0
