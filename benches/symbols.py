"""The whole symbol graph beside codegraph, and one question, cold and warm, in a large package."""

import json
import shutil
import tempfile
from pathlib import Path

import corpora
from measure import Command, bench, compare, host, output, row

CORPORA = [corpora.FLASK, corpora.JAVASCRIPT[0], corpora.PYTHON[0]]
LARGE = corpora.PYTHON[2]
# It is declared in this file, and a handful of others call it.
RARE, EDITED = "async_get_all_descriptions", "homeassistant/helpers/service.py"


def run(rounds: int) -> None:
    aeromd = host()
    codegraph = corpora.node_peer("@colbymchenry/codegraph") / "npm-shim.js"
    whole: Command = [aeromd, "symbols", "--format", "json"]
    print(f"\n{'Symbol graph':18}{'aeromd':>8}{'peer':>9}{'ratio':>7}")
    for corpus in CORPORA:
        # codegraph writes its index into the folder.
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(shutil.copytree(corpus.fetch(), Path(scratch) / corpus.name))
            output(["node", codegraph, "init", "--yes"], folder)
            ours, theirs = compare([whole, ["node", codegraph, "index"]], folder, rounds)
        print(row(f"{corpus.name}, CPU s", ours.cpu_seconds, theirs.cpu_seconds))
        print(row("  memory, MB", ours.peak_megabytes, theirs.peak_megabytes), flush=True)

    folder = LARGE.fetch()
    question: Command = [aeromd, "refs", "--callers", f"{EDITED}#{RARE}"]
    cold, files = compare([question, [aeromd, "graph"]], folder, rounds)
    print(f"\n{LARGE.name:18}{'callers':>8}{'beside':>9}{'ratio':>7}")
    print(row("cold, file graph", cold.cpu_seconds, files.cpu_seconds), flush=True)
    seconds = json.loads(output([bench("symbols"), EDITED, RARE], folder))
    print(row("warm, whole graph", seconds["warm"], seconds["whole"]))
