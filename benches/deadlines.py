#!/usr/bin/env python3
"""How long after its deadline each slow tool answers. The checkout must be a large one.

benches/deadlines.py CHECKOUT 'src/cache.rs#Cache.bucket'
"""

import argparse
import json
import time
from pathlib import Path

from measure import host, output


def seconds(checkout: Path, tool: str, given: dict[str, object], deadline: int) -> float:
    profile = "full" if tool.startswith("aeromd_") else "agent"
    options = [f"--profile={profile}", f"--input={json.dumps(given)}", f"--timeout={deadline}"]
    start = time.perf_counter()
    output([host(), "tool", tool, *options], checkout)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("symbol", help="the id of a symbol that is much used")
    options = parser.parse_args()

    path, name = options.symbol.split("#")
    calls: dict[str, dict[str, object]] = {
        "overview": {},
        "context": {"query": f"how does {name} work"},
        "check": {},
        "refs": {"target": options.symbol},
        "impact": {"targets": [options.symbol]},
        "rename": {"symbol": options.symbol, "to": "renamed_for_the_benchmark"},
        "move": {"from": path, "to": str(Path(path).with_stem("moved_for_the_benchmark"))},
        "aeromd_get_callers": {"symbol": options.symbol, "depth": 3},
        "aeromd_find_symbols": {"query": "e"},
        "aeromd_get_dead_code": {},
        "aeromd_get_hubs": {},
        "aeromd_get_graph": {"layout": "network", "maxResults": 500},
    }
    # The deadline starts once the workspace is open, and the process ends a while after the call.
    rest = min(seconds(options.checkout, "overview", {}, 0) for _ in range(3))
    print(f"{'Opening and ending':24}{rest:6.2f} s")
    for tool, given in calls.items():
        late = max(seconds(options.checkout, tool, given, it) - rest - it for it in (1, 2, 3))
        print(f"{tool:24}{max(late, 0):6.2f} s", flush=True)


if __name__ == "__main__":
    main()
