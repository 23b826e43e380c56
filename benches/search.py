"""Relevance beside SQLite's FTS5, and text search beside ripgrep, which must be on the PATH."""

import json
import statistics
import sys
import tempfile
from pathlib import Path

import corpora
from measure import PROJECT, Command, bench, compare, host, output, row

QUESTIONS = [
    "how does the admin render inline forms",
    "where are migrations ordered by their dependencies",
    "QuerySet.bulk_create ignores conflicts on a unique field",
    "session cookie expiry",
    "template loader caches a missing template",
    "ManyToManyField",
    "rotate the CSRF token after login",
    "file upload handler writes a temporary file",
    "timezone aware datetime in a date filter",
    "reverse a URL with a namespace",
    "password hasher iterations are upgraded",
]

# Each is a tool's input, and the flags that ask the same of ripgrep.
TEXT_SEARCHES: list[tuple[dict[str, object], list[str]]] = [
    ({"query": "get_queryset"}, ["--fixed-strings", "--ignore-case"]),
    ({"query": "Ticket", "caseSensitive": True, "wholeWord": True}, ["--word-regexp"]),
    ({"query": r"def \w+_lazy\(|^\s+async with", "regex": True}, ["--ignore-case"]),
    ({"query": "ПАРОЛЬ СБРОШЕН"}, ["--fixed-strings", "--ignore-case"]),
]


def run(rounds: int) -> None:
    aeromd, folder = host(), corpora.SEARCHED.fetch()
    print(f"\n{'Text, CPU seconds':18}{'aeromd':>8}{'ripgrep':>9}{'ratio':>7}")
    for tool_input, flags in TEXT_SEARCHES:
        text(aeromd, folder, tool_input, flags, rounds)
    relevance(aeromd, folder, rounds)


def text(
    aeromd: Path, folder: Path, tool_input: dict[str, object], flags: list[str], rounds: int
) -> None:
    query, whole = str(tool_input["query"]), json.dumps(tool_input | {"maxResults": 500})
    ours: Command = [aeromd, "tool", "aeromd_search_text", "--input", whole]
    # Without `--stats`, ripgrep stops at the first match when its output goes nowhere.
    theirs: Command = ["rg", "--stats", "--hidden", "--line-number", *flags, query, "."]
    cost, peer = compare([ours, theirs], folder, rounds)

    data = json.loads(output(ours, folder))["data"]
    events = map(json.loads, output([*theirs, "--json"], folder).splitlines())
    matches = [event["data"] for event in events if event["type"] == "match"]
    expected = {(it["path"]["text"].removeprefix("./"), it["line_number"]) for it in matches}
    found = {(it["path"], it["line"]) for it in data["matches"]}
    agrees = found <= expected and data["totalMatches"] == len(expected)
    verdict = f"  {data['totalMatches']} lines, {'the same' if agrees else 'DIFFERENT'}"
    print(row(query[:17], cost.cpu_seconds, peer.cpu_seconds) + verdict)


def relevance(aeromd: Path, folder: Path, rounds: int) -> None:
    nodes = json.loads(output([aeromd, "graph", "--format", "json"], folder))["nodes"]
    with tempfile.NamedTemporaryFile("w") as file_list:
        file_list.write("\n".join(node["id"] for node in nodes))
        file_list.flush()
        sides: list[Command] = [
            [bench("relevance"), "."],
            [sys.executable, PROJECT / "benches" / "fts5.py", file_list.name],
        ]
        ours, theirs = compare([[aeromd, "search", "first"], sides[1]], folder, rounds)
        runs = [[float(output([*it, *QUESTIONS], folder)) for it in sides] for _ in range(rounds)]
    print(f"\n{'Relevance':18}{'aeromd':>8}{'FTS5':>9}{'ratio':>7}")
    print(row("build, CPU s", ours.cpu_seconds, theirs.cpu_seconds))
    print(row("warm query, ms", *(1000 * statistics.median(it) for it in zip(*runs, strict=True))))
