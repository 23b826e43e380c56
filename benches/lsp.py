"""A small client for language servers that are peers."""

import json
import os
import queue
import signal
import subprocess
import threading
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from measure import Command, Cost

Site = tuple[str, int, int]


class Server:
    """Starts a server in `root`. Use it in a `with` block."""

    def __init__(self, command: Command, root: Path) -> None:
        pipe = subprocess.PIPE
        self.root, self.last_id = root, 0
        self.process = subprocess.Popen(
            command, cwd=root, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, process_group=0
        )
        self.answers: queue.Queue[Any] = queue.Queue()
        self.writing = threading.Lock()
        threading.Thread(target=self.listen, daemon=True).start()
        folders = [{"uri": root.as_uri(), "name": root.name}]
        start = {"processId": None, "rootUri": root.as_uri(), "workspaceFolders": folders}
        self.request("initialize", start | {"capabilities": {"workspace": {"configuration": True}}})
        self.send(method="initialized", params={})

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        assert self.process.stdin
        with self.writing:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def listen(self) -> None:
        output, length = self.process.stdout, 0
        assert output
        for line in output:
            if line.lower().startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
            elif not line.strip():
                message = json.loads(output.read(length))
                if "method" not in message:
                    self.answers.put(message)
                elif "id" in message:
                    items = (message.get("params") or {}).get("items")
                    self.send(id=message["id"], result=items and [{} for _ in items])

    def request(self, method: str, params: dict[str, Any]) -> list[Any]:
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        return list(self.answers.get(timeout=300).get("result") or [])

    def open(self, path: str, language: str) -> None:
        file = self.root / path
        document = {"uri": file.as_uri(), "languageId": language, "version": 1}
        params = {"textDocument": document | {"text": file.read_text()}}
        self.send(method="textDocument/didOpen", params=params)

    def references(self, site: Site) -> set[Site]:
        path, line, character = site
        params = {
            "textDocument": {"uri": (self.root / path).as_uri()},
            "position": {"line": line, "character": character},
            "context": {"includeDeclaration": True},
        }
        prefix = unquote(self.root.as_uri()) + "/"
        found = self.request("textDocument/references", params)
        return {site_of(unquote(it["uri"]).removeprefix(prefix), it) for it in found}

    def cost(self) -> Cost:
        """The CPU time and peak memory so far, of the server and its children."""
        seconds, megabytes, waiting = 0.0, 0.0, [str(self.process.pid)]
        while waiting:
            process = Path("/proc") / waiting.pop()
            ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
            seconds += sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
            status = (process / "status").read_text()
            megabytes += int(status.partition("VmHWM:")[2].split()[0]) / 1024
            for children in process.glob("task/*/children"):
                waiting += children.read_text().split()
        return Cost(seconds, megabytes)


def site_of(path: str, location: dict[str, Any]) -> Site:
    start = location["range"]["start"]
    return path, start["line"], start["character"]
