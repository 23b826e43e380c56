"""Odd and hostile workspaces, each given to many commands under a 2 GB memory cap."""

import json
import os
import resource
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from measure import host

MANY = 100_000
EXTENSIONS = ["md", "py", "ts", "tsx", "rs"]
Build = Callable[[Path], object]


def files(texts: Callable[[], Iterable[tuple[str, str]]]) -> Build:
    def build(folder: Path) -> None:
        for name, text in texts():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)

    return build


def in_each_language(text: str) -> Build:
    return files(lambda: [(f"a.{extension}", text) for extension in EXTENSIONS])


def odd_entries(folder: Path) -> None:
    (folder / "a.md").write_text("[[b]] [loop](loop/a.md) [[pipe]]")
    (folder / "b.md").write_text("![[a]]")
    (folder / "loop").symlink_to(".")
    (folder / "self.md").symlink_to("self.md")
    for name in ("pipe.md", ".gitignore", "tsconfig.json", "Cargo.toml"):
        os.mkfifo(folder / name)
    for name in ("c.ts", "lib.rs", os.fsdecode(b"caf\xe9.md")):
        (folder / name).write_text("import 'x'; mod a;")


def vanishing(folder: Path) -> None:
    notes = files(lambda: ((f"{n % 50}/{n}.md", f"[[{n + 1}]]") for n in range(2_000)))

    def churn() -> None:
        while (folder / "a.md").exists():
            notes(folder)
            subprocess.run(["rm", "-rf", *map(str, range(50))], cwd=folder, check=False)

    (folder / "a.md").write_text("[[1]]")
    threading.Thread(target=churn).start()


CASES: dict[str, Build] = {
    "a 1 MiB line": in_each_language("word " * (2**20 // 5)),
    "nested brackets": in_each_language("[" * MANY + "a" + "]" * MANY),
    "open brackets": in_each_language("([{" * (MANY // 3)),
    "nested quotes": in_each_language(">" * MANY + " a"),
    "quote marks": in_each_language("\"'`" * (MANY // 3)),
    "nested JSX": in_each_language("x = " + "<a>" * MANY + "</a>" * MANY),
    "open JSX": in_each_language("x = " + "<a>{" * (MANY // 2)),
    "nested use trees": in_each_language("use " + "a::{" * (MANY // 2)),
    "50,000 links": in_each_language("".join(f"[[b]] [](c{n}) " for n in range(25_000))),
    "10,000 namesakes": files(
        lambda: (
            [("a.md", "[[b]]"), ("b.md", "")]
            + [(f"{n}/same.md", f"[[same]] [[x/same]] [[sam{n}]]") for n in range(10_000)]
        )
    ),
    "an import chain": files(
        lambda: (
            [("a.md", "`m0.py`")]
            + [(f"m{n}.py", f"from m{(n + 1) % MANY} import f") for n in range(MANY)]
        )
    ),
    "loops, pipes, names": odd_entries,
    "vanishing files": vanishing,
}


def commands(folder: Path) -> Iterable[list[str]]:
    def tool(name: str, **arguments: object) -> list[str]:
        return ["tool", f"aeromd_{name}", "--input", json.dumps(arguments)]

    yield from (["graph"], ["check"], ["graph", "--format=svg"], ["search", "word"])
    yield from (tool("get_hubs"), tool("find_symbols", query="a"), tool("search_text", query="a"))
    for path in sorted(it.name for it in [*folder.glob("a.*"), *folder.glob("m0.py")]):
        for name in ("get_document_symbols", "inspect_file", "get_backlinks", "get_impact"):
            yield tool(name, path=path)
        yield tool("plan_move", **{"from": path, "to": f"moved/{path}"})
        if path.endswith(".py"):
            yield tool("get_symbol_references", path=path, position={"line": 0, "character": 15})


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))


def attempt(command: list[str], folder: Path) -> tuple[float, str]:
    """The seconds taken, and the command with any failure that is no answer or refusal."""
    start, line = time.perf_counter(), ["timeout", "30", str(host("python")), *command]
    done = subprocess.run(line, cwd=folder, preexec_fn=cap_memory, capture_output=True, check=False)
    name, seconds = " ".join(command), time.perf_counter() - start
    if done.returncode not in (0, 1, 2):
        print(f"  FAILED with {done.returncode}: {name} {done.stderr[-200:]!r}")
    return seconds, name


def run(_rounds: int) -> None:
    host("python")
    print("\nThe slowest command of each case")
    for name, build in CASES.items():
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            build(folder)
            seconds, command = max(attempt(it, folder) for it in commands(folder))
            print(f"{name:22}{seconds:6.2f} s  {command}", flush=True)
            (folder / "a.md").unlink()
            for thread in threading.enumerate()[1:]:
                thread.join()
