"""The graph's speed and edges beside ruff, rev-dep, the TypeScript compiler and lychee."""

import json
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import corpora
from corpora import Corpus
from measure import Command, compare, host, output, row

Edge = tuple[str, str]


def run(rounds: int) -> None:
    aeromd = host()
    # A child starts with its parent's memory on the books, so measure before loading any graph.
    speed(aeromd, "ruff", corpora.PYTHON, ruff, rounds)
    speed(aeromd, "rev-dep", corpora.JAVASCRIPT, rev_dep, rounds)
    print("\nEdges")
    for corpus in corpora.PYTHON:
        edges(aeromd, corpus, "ruff", ruff_edges(corpus))
    for corpus in corpora.JAVASCRIPT:
        edges(aeromd, corpus, "tsc", typescript_edges(corpus))
    broken_links(aeromd, corpora.DOCUMENTS)


def ruff(corpus: Corpus) -> Command:
    options = ["--isolated", "--preview", "--target-version", "py313"]
    return [corpora.python_peer("ruff"), "analyze", "graph", *options, corpus.name]


def rev_dep(_: Corpus) -> Command:
    (binary,) = corpora.node_peer("@rev-dep").glob("*/bin/rev-dep*")
    return [binary, "circular", "--algorithm", "SCC"]


def speed(
    aeromd: Path, name: str, group: list[Corpus], peer: Callable[[Corpus], Command], rounds: int
) -> None:
    print(f"\n{'CPU seconds':18}{'aeromd':>8}{name:>9}{'ratio':>7}{'peak MB':>10}{name:>9}")
    ours_total = theirs_total = 0.0
    for corpus in group:
        commands: list[Command] = [[aeromd, "graph", "--format", "json"], peer(corpus)]
        ours, theirs = compare(commands, corpus.fetch(), rounds)
        ours_total += ours.cpu_seconds
        theirs_total += theirs.cpu_seconds
        memory = f"{ours.peak_megabytes:10.0f}{theirs.peak_megabytes:9.0f}"
        print(row(corpus.name, ours.cpu_seconds, theirs.cpu_seconds) + memory)
    print(row("together", ours_total, theirs_total))


def ruff_edges(corpus: Corpus) -> set[Edge]:
    graph = json.loads(output(ruff(corpus), corpus.fetch()))
    return {(source, target) for source, targets in graph.items() for target in targets}


def typescript_edges(corpus: Corpus) -> set[Edge]:
    script = Path(__file__).with_name("typescript-edges.mjs")
    command: Command = ["node", script, corpora.node_peer("typescript")]
    return {(source, target) for source, target in json.loads(output(command, corpus.fetch()))}


def edges(aeromd: Path, corpus: Corpus, oracle: str, expected: set[Edge]) -> None:
    graph = json.loads(output([aeromd, "graph", "--format", "json"], corpus.fetch()))
    kinds = {(it["source"], it["target"]): set(it["kinds"]) for it in graph["edges"]}
    expected = {(source, target) for source, target in expected if source != target}

    def why_only_ours(edge: Edge) -> str | None:
        if kinds[edge] == {"jsdoc"}:
            return "JSDoc imports"
        if (
            kinds[edge] == {"type-import"}
            and "<reference" in (corpus.fetch() / edge[0]).read_text()
        ):
            return "`/// <reference path>`, which the oracle's script does not follow"
        if edge[0].endswith(".md"):
            return "links in Markdown"
        return None if edge[0].startswith(f"{corpus.keep or corpus.name}/") else "from outside"

    def why_only_theirs(edge: Edge) -> str | None:
        source, target = edge
        if target.endswith(".json"):
            return "to JSON"
        if target.endswith(".pyi") and (source, target[:-1]) in kinds:
            return "to a stub beside its module"
        module = Path(target.removesuffix("/__init__.py")).stem
        return "to a standard-library name" if module in sys.stdlib_module_names else None

    print(f"{corpus.name}: {len(kinds.keys() & expected)} of {oracle}'s {len(expected)}")
    differences("only aeromd", kinds.keys() - expected, why_only_ours)
    differences(f"only {oracle}", expected - kinds.keys(), why_only_theirs)


def differences(side: str, found: set[Edge], explain: Callable[[Edge], str | None]) -> None:
    for reason, count in Counter(filter(None, map(explain, sorted(found)))).items():
        print(f"  {side}: {count} {reason}")
    for source, target in sorted(edge for edge in found if explain(edge) is None):
        print(f"  {side}, UNEXPLAINED: {source} -> {target}")


def broken_links(aeromd: Path, corpus: Corpus) -> None:
    folder = corpus.fetch()
    report = json.loads(output([aeromd, "check", "--format", "json", "*.md"], folder))
    ours = Counter(
        (it["path"], it["range"]["start"]["line"] + 1)
        for it in report["problems"]
        if it["code"] in ("missing", "missing-anchor", "inexact", "outside")
    )
    options = ["--offline", "--include-fragments", "--no-progress", "--format", "json"]
    lychee: Command = [corpora.python_peer("lychee"), *options, "--root-dir", folder, "**/*.md"]
    theirs = Counter(
        (path, error["span"]["line"])
        for path, errors in json.loads(output(lychee, folder))["error_map"].items()
        for error in errors
    )
    print(f"\nBroken links in {corpus.name}: {(ours & theirs).total()} found by both")
    for side, extra in (("aeromd", ours - theirs), ("lychee", theirs - ours)):
        for path, line in sorted(extra.elements()):
            print(f"  only {side}: {path}:{line}")
