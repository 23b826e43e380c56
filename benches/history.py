"""Hotspots beside a bare `git log`, and complexity beside radon."""

import json
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import corpora
from measure import Command, bench, compare, host, output, row

COMMITS = 5000


def run(rounds: int) -> None:
    django = corpora.PYTHON[0].fetch()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        invent_history(django, folder)
        ours: Command = [host(), "hotspots", "--format", "json"]
        cost, bare = compare(
            [ours, ["git", "log", "--numstat", "-M", "--no-merges"]], folder, rounds
        )
        print(f"\n{'Hotspots':18}{'aeromd':>8}{'git log':>9}{'ratio':>7}")
        print(row("CPU seconds", cost.cpu_seconds, bare.cpu_seconds))
        complexity(folder)


def invent_history(source: Path, folder: Path) -> None:
    """Commits real files, and then small edits that favour a few of them, as people do."""
    texts = {it.relative_to(source).as_posix(): it.read_bytes() for it in source.rglob("*.py")}
    dice, paths, stream = random.Random(1), sorted(texts), bytearray()
    dice.shuffle(paths)
    weights = [1 / rank for rank in range(5, len(paths) + 5)]
    for number in range(COMMITS):
        when = 1_600_000_000 + number * 20_000
        stream += (
            b"commit refs/heads/main\ncommitter b <b@example.invalid> %d +0000\ndata 0\n" % when
        )
        for path in set(dice.choices(paths, weights, k=3)) if number else paths:
            texts[path] += b"# edit %d\n" % number
            stream += b"M 100644 inline %s\ndata %d\n%s\n" % (
                path.encode(),
                len(texts[path]),
                texts[path],
            )
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], cwd=folder, check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=bytes(stream), check=True)
    subprocess.run(["git", "checkout", "--quiet", "main"], cwd=folder, check=True)


def complexity(folder: Path) -> None:
    found = json.loads(output([bench("complexity")], folder))
    ours = {(path, it["range"]["start"]["line"] + 1): it["complexity"] for path, it in found}
    radon = json.loads(
        output([corpora.python_peer("radon"), "cc", "-j", "--show-closures", "."], folder)
    )
    theirs = {
        (path, it["lineno"]): it["complexity"]
        for path, blocks in radon.items()
        for it in blocks
        if it["type"] != "class"
    }
    verdicts = Counter(ours.get(place) == value for place, value in theirs.items())
    print(f"Complexity equals radon's for {verdicts[True]} of {verdicts.total()} functions.")
