"""Ten minutes of mixed calls and edits against one MCP server."""

import json
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import corpora
from measure import host, output

MINUTES = 10
Json = dict[str, Any]


class Client:
    def __init__(self, folder: Path, features: str = "") -> None:
        pipe, command = subprocess.PIPE, [str(host(features)), "mcp"]
        self.process = subprocess.Popen(
            command, cwd=folder, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
        )
        client = {"name": "soak", "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.send(method="notifications/initialized")

    def send(self, **message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def ask(self, method: str, **params: object) -> Json:
        self.send(id=1, method=method, params=params)
        assert self.process.stdout
        return dict(json.loads(self.process.stdout.readline())["result"])

    def call(self, tool: str, arguments: Json) -> Json:
        result = self.ask("tools/call", name=f"aeromd_{tool}", arguments=arguments)
        return dict(result["structuredContent"])

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def edit(file: Path, original: str, dice: random.Random) -> None:
    """Keeps the workspace's size steady, with words and names that are always new."""
    lines, word = original.splitlines(keepends=True), f"w{dice.getrandbits(48):x}"
    for earlier in file.parent.glob(f"{file.stem}_w*{file.suffix}"):
        earlier.unlink()
    file.write_text("".join(lines[dice.randrange(4) :]) + f"\n# {word} [[{word}]]\n")
    if dice.random() < 0.2:
        file.rename(file.with_stem(f"{file.stem}_{word}"))


def calls(path: str) -> list[tuple[str, Json]]:
    file, word = {"path": path}, {"query": Path(path).stem}
    about_file = ["get_backlinks", "inspect_file", "get_impact", "get_document_symbols"]
    return [
        *((tool, file) for tool in about_file),
        *((tool, word) for tool in ["search", "search_text", "find_symbols"]),
        *((tool, {}) for tool in ["get_graph", "check", "get_hubs"]),
        ("plan_move", {"from": path, "to": f"moved/{path}"}),
    ]


def run(_rounds: int) -> None:
    dice, count = random.Random(1), 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for corpus in (corpora.FLASK, corpora.DOCUMENTS):
            shutil.copytree(corpus.fetch(), folder / corpus.name)
        sources = [it for it in sorted(folder.rglob("*")) if it.suffix in (".md", ".py", ".js")]
        texts = {str(it.relative_to(folder)): it.read_text() for it in sources if it.is_file()}
        paths, client = list(texts), Client(folder)
        for minute in range(1, MINUTES + 1):
            end = time.monotonic() + 60
            while time.monotonic() < end:
                path = dice.choice(paths)
                edit(folder / path, texts[path], dice)
                client.call(*dice.choice(calls(dice.choice(paths))))
                count += 1
            print(
                f"minute {minute}: {count} edits and calls, {client.megabytes():.0f} MB", flush=True
            )

        final = [call for path in paths[::40] for call in calls(path)]
        aeromd, same = host(), 0
        for tool, arguments in final:
            fresh = output(
                [aeromd, "tool", f"aeromd_{tool}", "--input", json.dumps(arguments)], folder
            )
            same += client.call(tool, arguments) == json.loads(fresh)
        print(f"{same} of {len(final)} answers equal a fresh build's")
        client.process.kill()
