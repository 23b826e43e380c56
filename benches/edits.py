#!/usr/bin/env python3
"""Makes random renames and moves in a copy of a checkout, and has its own tools judge them.

Each plan that says it is complete is written on top of those before it. The check runs after every
few, and if it fails, the plan that broke it is found, printed and dropped.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import host

Json = dict[str, Any]
Edit = tuple[str, Json]


class Server:
    """`aeromd mcp` on one folder."""

    def __init__(self, folder: Path, cache: Path) -> None:
        self.process = subprocess.Popen(
            [host(), "mcp"],
            cwd=folder,
            env=os.environ | {"AEROMD_CACHE": str(cache)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        client = {"name": "edits", "version": "0"}
        opening = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        self.ask("initialize", opening)
        self.send({"method": "notifications/initialized"})

    def send(self, message: Json) -> None:
        print(json.dumps({"jsonrpc": "2.0"} | message), file=self.process.stdin, flush=True)

    def ask(self, method: str, params: Json) -> Json:
        self.send({"id": 1, "method": method, "params": params})
        assert self.process.stdout
        return dict(json.loads(self.process.stdout.readline())["result"])

    def call(self, tool: str, arguments: Json) -> Json:
        call = {"name": f"aeromd_{tool}", "arguments": arguments}
        return dict(self.ask("tools/call", call)["structuredContent"])


class Trial:
    def __init__(self, folder: Path, server: Server, options: argparse.Namespace) -> None:
        self.folder, self.server, self.options = folder, server, options
        self.dice = random.Random(options.seed)
        self.unchecked: list[tuple[str, Edit]] = []
        self.good = self.git("rev-parse", "HEAD")

    def git(self, *arguments: str) -> str:
        command = ["git", "-c", "user.name=b", "-c", "user.email=b@example.invalid", *arguments]
        return subprocess.check_output(command, cwd=self.folder, text=True).strip()

    def failure(self) -> str | None:
        command = ["sh", "-c", self.options.check]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        return (done.stdout + done.stderr)[-1500:] if done.returncode else None

    def files(self) -> list[str]:
        return self.git("ls-files", "--", *self.options.files).splitlines()

    def renames(self) -> Callable[[int], Edit]:
        """Of every five, four are of listed symbols, and one is of a parameter or a local."""
        command = [str(host()), "symbols", "--format", "json"]
        listing, files = subprocess.check_output(command, cwd=self.folder), set(self.files())
        symbols = [it for it in json.loads(listing)["symbols"] if it["path"] in files]
        shared = {it["name"] for it in symbols} | {"self"}
        symbols = [it for it in symbols if it["kind"] != "impl" and it["name"].isidentifier()]
        self.dice.shuffle(symbols)

        def draw(number: int) -> Edit:
            while True:
                symbol = symbols.pop()
                name, subject = symbol["name"], {"symbol": symbol["id"]}
                if number % 5 == 4:
                    words = self.words_in(symbol)
                    own = [it for it in words if it[0] not in shared]
                    if symbol["kind"] not in ("function", "method") or not own:
                        continue
                    name, position = self.dice.choice(own)
                    subject = {"path": symbol["path"], "position": position}
                new_name = name + ("_x" if name.islower() else "X")
                return "plan_rename", subject | {"newName": new_name}

        return draw

    def words_in(self, symbol: Json) -> list[tuple[str, Json]]:
        path = self.folder / symbol["path"]
        lines = path.read_text().splitlines() if path.exists() else []
        first, last = symbol["selectionRange"]["start"]["line"], symbol["range"]["end"]["line"]
        return [
            (word.group(), {"line": line, "character": word.start()})
            for line, text in enumerate(lines[first:last], first)
            for word in re.finditer(r"(?<![.\w])[a-z]\w*(?= ?[:=,)])", text)
        ]

    def move(self, number: int) -> Edit:
        """In turn: a new name for a file, another folder for a file, a new name for a folder."""
        files = [Path(it) for it in self.files()]
        entries = ("__init__", "__main__", "lib", "main", "mod", "module-info", "package-info")
        file = self.dice.choice([it for it in files if it.stem not in entries])
        folders = sorted({it.parent for it in files} - {Path()})
        inner = [it for it in folders if it.parent in folders] or folders
        if number % 3 == 2:
            old = self.dice.choice(inner)
            return "plan_move", {"from": str(old), "to": f"{old}x"}
        if number % 3 == 1:
            near = [it for it in folders if file.parent in (it.parent, *it.parents[:2])]
            near += [it for it in folders if it.parent == file.parent.parent and it in inner]
            folder = self.dice.choice(
                [it for it in near if it != file.parent] or [file.parent / "x"]
            )
            return "plan_move", {"from": str(file), "to": str(folder / file.name)}
        name = re.sub(r"(_test|Test)?\.", r"x\g<0>", file.name, count=1)
        return "plan_move", {"from": str(file), "to": str(file.with_name(name))}

    def symbol_move(self, number: int) -> Edit:
        """Moves a top-level declaration to a new file or to an existing one, in turn."""
        command, files = [str(host()), "symbols", "--format", "json"], set(self.files())
        listing = json.loads(subprocess.check_output(command, cwd=self.folder))["symbols"]
        top = [it for it in listing if it["path"] in files and it["id"].endswith(f"#{it['name']}")]
        symbol = self.dice.choice([it for it in top if it["kind"] != "namespace"])
        file = Path(symbol["path"])
        beside = [it for it in map(Path, self.files()) if it.parent == file.parent and it != file]
        new = file.with_name(f"moved{self.dice.randrange(10**4)}{file.suffix}")
        to = self.dice.choice(beside) if beside and number % 2 else new
        place = {"path": symbol["path"], "position": symbol["selectionRange"]["start"]}
        return "plan_refactor", place | {"action": f"move:{to}"}

    def run(self, count: int, draw: Callable[[int], Edit]) -> Counter[str]:
        tally: Counter[str] = Counter()
        while (number := tally["complete"] + tally["incomplete"]) < count:
            edit = draw(number)
            reply = self.server.call(*edit)
            if not reply["ok"]:
                # A random word need not be a name, and an earlier rename can outdate an id.
                is_a_miss = "point at a declaration" in reply["error"]["message"]
                if not is_a_miss and reply["error"]["code"] != "NOT_FOUND":
                    tally["refused"] += 1
                    self.explain("refused", edit, reply["error"]["message"])
            elif reply["data"]["analysis"]["complete"]:
                tally["complete"] += 1
                self.write(reply["data"]["id"], edit)
            else:
                tally["incomplete"] += 1
                analysis = reply["data"]["analysis"]
                concerns = analysis["scopeConcerns"] + analysis["diagnostics"]
                self.explain("incomplete", edit, *(self.describe(it) for it in concerns))
            if len(self.unchecked) >= self.options.batch:
                tally["broken"] += self.judge()
        tally["broken"] += self.judge()
        return tally

    def describe(self, concern: Json) -> str:
        line = (concern["range"] or {"start": {"line": 0}})["start"]["line"]
        path = self.folder / concern["path"]
        lines = path.read_text(errors="replace").splitlines() if path.is_file() else []
        text = "".join(lines[line : line + 1]).strip()[:100]
        return f"{concern['path']}:{line + 1}: {concern['message']} | {text}"

    def explain(self, verdict: str, edit: Edit, *reasons: str) -> None:
        if self.options.verbose:
            print(verdict, *edit[1].values(), *(f"\n    {it}" for it in reasons), flush=True)

    def write(self, plan: str, edit: Edit) -> None:
        applied = self.server.call("apply_edit_plan", {"id": plan})
        if not applied["ok"]:
            raise RuntimeError(f"{edit}: {applied['error']['message']}")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", json.dumps(edit))
        self.unchecked.append((self.git("rev-parse", "HEAD"), edit))

    def judge(self) -> int:
        """Counts the unchecked plans that break the check. Those after one are made again."""
        plans, self.unchecked = self.unchecked, []
        if not plans or (failure := self.failure()) is None:
            self.good = self.git("rev-parse", "HEAD")
            return 0
        passing, failing = -1, len(plans) - 1
        while failing - passing > 1:
            middle = (passing + failing) // 2
            self.git("reset", "--quiet", "--hard", plans[middle][0])
            if (found := self.failure()) is None:
                passing = middle
            else:
                failing, failure = middle, found
        print(f"BROKEN by {plans[failing][1]}:\n{failure}", flush=True)
        self.git("reset", "--quiet", "--hard", plans[passing][0] if passing >= 0 else self.good)
        self.good = self.git("rev-parse", "HEAD")
        for _, edit in plans[failing + 1 :]:
            reply = self.server.call(*edit)
            if reply["ok"] and reply["data"]["analysis"]["complete"]:
                self.write(reply["data"]["id"], edit)
        return 1 + self.judge()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a Git repository, which is left as it is")
    parser.add_argument("--files", nargs="+", required=True, help="Git pathspecs to choose from")
    parser.add_argument("--check", required=True, help="a shell command that compiles or tests")
    parser.add_argument("--renames", type=int, default=50)
    parser.add_argument("--moves", type=int, default=20)
    parser.add_argument("--symbol-moves", type=int, default=0)
    parser.add_argument("--batch", type=int, default=1, help="plans between two checks")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="say why a plan is not complete")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "copy")
        subprocess.run(
            ["git", "clone", "--quiet", "--shared", options.checkout, folder], check=True
        )
        server = Server(folder, Path(scratch, "cache"))
        with server.process:
            trial = Trial(folder, server, options)
            if failure := trial.failure():
                sys.exit(f"the check fails before any edit:\n{failure}")
            tallies = {
                "renames": trial.run(options.renames, trial.renames()),
                "moves": trial.run(options.moves, trial.move),
                "moves of symbols": trial.run(options.symbol_moves, trial.symbol_move),
            }
    for kind, tally in tallies.items():
        counts = (f"{tally[it]} {it}" for it in ("complete", "broken", "incomplete", "refused"))
        print(f"{kind}: {', '.join(counts)}")
    return int(any(it["broken"] for it in tallies.values()))


if __name__ == "__main__":
    sys.exit(main())
