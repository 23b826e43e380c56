#!/usr/bin/env python3
"""The CPU time of everyday commands from cold, as multiples of the graph's.

benches/everyday.py CHECKOUT 'src/cache.rs#Cache.bucket'
"""

import argparse
from pathlib import Path

from measure import Command, compare, host


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("symbol", help="the id of a symbol to ask about")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    name = options.symbol.split("#")[-1]
    questions = [
        ["graph", "--format=json"],
        ["check"],
        ["refs", options.symbol],
        ["impact", options.symbol],
        ["context", f"how does {name} work"],
        ["overview"],
        ["rename", options.symbol, "renamed_for_the_benchmark"],
    ]
    commands: list[Command] = [[host(), *question] for question in questions]
    costs = compare(commands, options.checkout, options.rounds)
    for question, cost in zip(questions, costs, strict=True):
        ratio = cost.cpu_seconds / costs[0].cpu_seconds
        print(f"{question[0]:10}{cost.cpu_seconds:7.2f} s{ratio:7.1f}{cost.peak_megabytes:7.0f} MB")


if __name__ == "__main__":
    main()
