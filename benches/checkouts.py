#!/usr/bin/env python3
"""AeroMD on a checkout of your choice: beside a peer, or its lists beside its own graph."""

import argparse
import tempfile
from pathlib import Path

import corpora
from measure import Command, compare, host, row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=["foam", "iwe", "mkdocs", "lists"])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--page", default="README.md", help="whose backlinks to list")
    parser.add_argument("--mkdocs", default="mkdocs", help="one that has the site's plugins")
    parser.add_argument("--iwe", default="iwe", help="from `cargo install --locked iwe`")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    folder = arguments.checkout.resolve()
    graph: Command = [host(), "graph", "--format=json"]
    with tempfile.TemporaryDirectory() as site:
        pairs: dict[str, list[Command]] = {}
        if arguments.suite == "foam":
            pairs["graph"] = [
                graph,
                [corpora.node_peer(".bin/foam"), "graph", "--workspace", folder],
            ]
        elif arguments.suite == "iwe":
            # Counting the notes is the least that IWE does after loading them.
            pairs["graph"] = [graph, [arguments.iwe, "count"]]
            pairs["beside its export"] = [graph, [arguments.iwe, "export"]]
        elif arguments.suite == "mkdocs":
            build = [arguments.mkdocs, "build", "--strict", "--site-dir", site]
            pairs["check"] = [[host(), "check"], build]
        else:
            lists = [["backlinks", arguments.page], ["orphans"], ["unused"], ["tags"], ["urls"]]
            pairs = {it[0]: [[host(), *it], graph] for it in lists}
        print(f"{'CPU seconds':18}{'aeromd':>8}{'beside':>9}{'ratio':>7}")
        for name, commands in pairs.items():
            ours, theirs = compare(commands, folder, arguments.rounds)
            print(row(name, ours.cpu_seconds, theirs.cpu_seconds))


if __name__ == "__main__":
    main()
