"""SQLite's side of the `search` suite: `fts5.py FILE-LIST QUERY...`, as `relevance.rs` is ours."""

import re
import sqlite3
import statistics
import sys
import time
from pathlib import Path


def main(file_list: str, *queries: str) -> None:
    database = sqlite3.connect(":memory:")
    database.execute("create virtual table files using fts5(path, body)")
    paths = Path(file_list).read_text().splitlines()
    rows = ((path, Path(path).read_bytes()) for path in paths)
    database.executemany("insert into files values (?, cast(? as text))", rows)
    database.commit()

    times = []
    for query in queries:
        any_word = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        started = time.perf_counter()
        best = "select path from files where files match ? order by rank limit 10"
        database.execute(best, [any_word]).fetchall()
        times.append(time.perf_counter() - started)
    print(statistics.median(times or [0]))


if __name__ == "__main__":
    main(*sys.argv[1:])
