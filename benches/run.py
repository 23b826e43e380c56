#!/usr/bin/env python3
"""Fetches the corpora, runs AeroMD beside its peers, and prints ratios and differences."""

import argparse

import graph
import growth
import history
import hostile
import layout
import references
import scale
import search
import soak
import symbols
import vault

SUITES = {
    "editor": vault.run_editor,
    "graph": graph.run,
    "growth": growth.run,
    "history": history.run,
    "hostile": hostile.run,
    "layout": layout.run,
    "references": references.run,
    "scale": scale.run,
    "search": search.run,
    "soak": soak.run,
    "symbols": symbols.run,
    "vault": vault.run_graph,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", choices=SUITES, action="append", help="default: all")
    parser.add_argument("--rounds", type=int, default=7, help="runs to take the median of")
    arguments = parser.parse_args()
    for suite in arguments.suite or SUITES:
        SUITES[suite](arguments.rounds)


if __name__ == "__main__":
    main()
