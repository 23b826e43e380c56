"""The force layout beside d3-force, at 300 steps each, and how its time grows."""

import json
import math
import random
import statistics
import tempfile
from pathlib import Path

import corpora
from measure import PROJECT, Command, bench, host, output, row

Edge = tuple[str, str]


def run(rounds: int) -> None:
    sympy = next(corpus for corpus in corpora.PYTHON if corpus.name == "sympy").fetch()
    graph = json.loads(output([host(), "graph", "--format", "json"], sympy))
    nodes = [node["id"] for node in graph["nodes"]]
    edges = [(edge["source"], edge["target"]) for edge in graph["edges"]]
    ours: Command = [bench("force")]
    d3: Command = ["node", PROJECT / "benches" / "d3-force.mjs", corpora.node_peer("d3-force")]

    jobs = [(ours, nodes, edges), (d3, nodes, edges), (ours, *tenfold(nodes, edges))]
    runs = [[settle(*job) for job in jobs] for _ in range(rounds)]
    seconds = [statistics.median(time for time, _ in job) for job in zip(*runs, strict=True)]
    print(f"\n{'Force layout':18}{'aeromd':>8}{'d3':>9}{'ratio':>7}")
    print(row("seconds", seconds[0], seconds[1]))
    print(row("stress", runs[0][0][1], runs[0][1][1]))
    print(f"Ten times the nodes take {seconds[2] / seconds[0]:.1f} times as long.")


def tenfold(nodes: list[str], edges: list[Edge]) -> tuple[list[str], list[Edge]]:
    """Ten copies of a graph, joined into one by sending a tenth of the edges to any copy."""
    dice = random.Random(1)
    return [f"{copy}/{node}" for copy in range(10) for node in nodes], [
        (f"{copy}/{source}", f"{dice.randrange(10) if dice.random() < 0.1 else copy}/{target}")
        for copy in range(10)
        for source, target in edges
    ]


def settle(command: Command, nodes: list[str], edges: list[Edge]) -> tuple[float, float]:
    """The seconds, and the stress: the mean squared error of edge lengths, at the best scale."""
    export = {
        "nodes": [{"id": node} for node in nodes],
        "edges": [{"source": source, "target": target} for source, target in edges],
    }
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "graph.json").write_text(json.dumps(export))
        result = json.loads(output([*command, "graph.json"], Path(folder)))
    places = dict(result["places"])
    lengths = [math.dist(places[source], places[target]) for source, target in edges]
    stress = 1 - statistics.fmean(lengths) ** 2 / statistics.fmean(it**2 for it in lengths)
    return result["seconds"], stress
