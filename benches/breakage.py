#!/usr/bin/env python3
"""What `aeromd impact` finds broken: breakage.py removals|history BINARY CHECKOUT [COUNT].

removals  Renames or deletes one used declaration at a time, and prints the uses that are missed.
history   Prints all that is called broken by each of the latest commits, to be read.

It works in a scratch clone.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

Json = dict[str, Any]
KINDS = {
    "function",
    "method",
    "class",
    "struct",
    "interface",
    "enum",
    "trait",
    "type",
    "variable",
    "property",
}


def git(root: Path, *words: str) -> str:
    return subprocess.run(
        ["git", *words], cwd=root, capture_output=True, check=True, text=True
    ).stdout


def ask(binary: Path, root: Path, *words: str) -> Json:
    command = [str(binary), "-C", str(root), *words, "--format", "json"]
    return dict(json.loads(subprocess.run(command, capture_output=True, check=True).stdout))


def remove(root: Path, symbol: Json, deletes: bool) -> None:
    """Changes nothing else, and moves no line."""
    path = root / symbol["path"]
    lines = path.read_text().split("\n")
    first, last = (symbol["range"][end]["line"] for end in ("start", "end"))
    if deletes and not lines[first][: symbol["range"]["start"]["character"]].strip():
        lines[first : last + 1] = [""] * (last + 1 - first)
    else:
        name = symbol["selectionRange"]["end"]
        line = lines[name["line"]]
        lines[name["line"]] = line[: name["character"]] + "Gone" + line[name["character"] :]
    path.write_text("\n".join(lines))


def removals(binary: Path, root: Path, count: int) -> None:
    inventory = ask(binary, root, "symbols")
    uses = defaultdict(list)
    for use in inventory["uses"]:
        if use["certainty"] == "exact" and use["kind"] != "mention":
            uses[use["targets"][0]].append((use["path"], use["range"]["start"]["line"]))
    # A name that is declared twice in one file may mean its twin afterwards.
    names = Counter((symbol["path"], symbol["name"]) for symbol in inventory["symbols"])

    def outside(symbol: Json) -> set[tuple[str, int]]:
        own = range(symbol["range"]["start"]["line"], symbol["range"]["end"]["line"] + 1)
        return {
            (path, line)
            for path, line in uses[symbol["id"]]
            if path != symbol["path"] or line not in own
        }

    used = [
        it
        for it in inventory["symbols"]
        if it["kind"] in KINDS and names[it["path"], it["name"]] == 1 and outside(it)
    ]
    totals: Counter[str] = Counter()
    for number, symbol in enumerate(random.Random(1).sample(used, count)):
        remove(
            root,
            symbol,
            deletes=number % 2 == 1 and symbol["kind"] in {"function", "method", "class"},
        )
        broken = {
            (it["path"], it["range"]["start"]["line"]): it["severity"]
            for it in ask(binary, root, "impact")["broken"]
        }
        git(root, "checkout", "--", ".")
        totals.update(broken.get(place, "missed") for place in outside(symbol))
        missed = sorted(outside(symbol) - broken.keys())
        totals["declarations at every use"] += not missed
        for path, line in missed[:3]:
            print(f"{symbol['id']}: missed {path}:{line + 1}")
    print(dict(totals))


def history(binary: Path, root: Path, count: int) -> None:
    commits = git(root, "rev-list", "--no-merges", f"--max-count={count}", "HEAD").split()
    for commit in commits:
        try:
            git(root, "checkout", "--force", commit)
        except subprocess.CalledProcessError as error:
            print(f"{commit[:9]} is passed over: {error.stderr.strip()}")
            continue
        for problem in ask(binary, root, "impact", "--since", "HEAD^")["broken"]:
            place = f"{problem['path']}:{problem['range']['start']['line'] + 1}"
            print(f"{commit[:9]} {place} {problem['code']}: {problem['message']}")
    print(f"{len(commits)} commits")


if __name__ == "__main__":
    trial, usual = {"removals": (removals, 20), "history": (history, 100)}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as scratch:
        git(Path(scratch), "clone", "--shared", str(Path(sys.argv[3]).resolve()), ".")
        trial(
            Path(sys.argv[2]).resolve(), Path(scratch), int(sys.argv[4]) if sys.argv[4:] else usual
        )
