"""Python references beside basedpyright: the cost of a cold answer, and the sites of a sample."""

import ast
import json
import random
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import corpora
from corpora import Corpus
from lsp import Server, Site, site_of
from measure import Command, compare, host, output, row
from soak import Client

SAMPLED = 30


def run(rounds: int) -> None:
    django = corpora.PYTHON[0]
    with configured(django) as root:
        speed(root, rounds)
        after_an_edit(root)
    for corpus in (corpora.FLASK, django):
        with configured(corpus) as root:
            agreement(corpus.name, root)


@contextmanager
def configured(corpus: Corpus) -> Iterator[Path]:
    """A copy in which basedpyright looks at every file, and at no installed package."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(corpus.fetch(), Path(scratch) / "repo"))
        (root / "pyrightconfig.json").write_text('{"include": ["."], "typeCheckingMode": "off"}')
        yield root


def peer(root: Path) -> Server:
    return Server([corpora.python_peer("basedpyright-langserver"), "--stdio"], root)


def ours(site: Site) -> Command:
    position = {"line": site[1], "character": site[2]}
    asked = {"path": site[0], "position": position, "maxResults": 500, "timeoutMs": 30_000}
    tool = ["tool", "aeromd_get_symbol_references", "--input", json.dumps(asked)]
    return [host("python"), *tool]


def our_sites(root: Path, site: Site) -> tuple[set[Site], set[Site], bool]:
    data = json.loads(output(ours(site), root))["data"]
    confirmed, unconfirmed = (
        {site_of(it["path"], it) for it in data[name]} for name in ("locations", "unconfirmed")
    )
    return confirmed, unconfirmed, data["truncated"]


def speed(root: Path, rounds: int) -> None:
    site = next(it for name, _, it in declarations(root) if name == "cached_property")
    (cost,) = compare([ours(site)], root, rounds)
    count = len(our_sites(root, site)[0])
    with peer(root) as server:
        server.open(site[0], "python")
        while len(server.references(site)) < 0.9 * count:
            time.sleep(1)
        theirs = server.cost()
    print(f"\n{'Cold references':18}{'aeromd':>8}{'pyright':>9}{'ratio':>7}")
    print(row("CPU seconds", cost.cpu_seconds, theirs.cpu_seconds))
    print(row("peak GB", cost.peak_megabytes / 1024, theirs.peak_megabytes / 1024))


def after_an_edit(root: Path) -> None:
    """A running server is asked twice, and in between a file that uses the name is edited."""
    path, line, character = next(
        it for name, _, it in declarations(root) if name == "cached_property"
    )
    asked = {"path": path, "position": {"line": line, "character": character}, "timeoutMs": 30_000}
    client, seconds = Client(root, "python"), []
    client.call("get_index_status", {})
    for _ in range(2):
        start = time.perf_counter()
        client.call("get_symbol_references", asked)
        seconds.append(time.perf_counter() - start)
        with (root / "django/db/models/query.py").open("a") as file:
            file.write("\nedited = cached_property\n")
    client.process.kill()
    print(row("second, first", seconds[1], seconds[0]))


def declarations(root: Path) -> Iterator[tuple[str, str, Site]]:
    """The name, kind and site of each public class, function and method outside the tests."""
    for file in sorted(root.rglob("*.py")):
        path, text = file.relative_to(root).as_posix(), file.read_text()
        top = [] if "tests/" in path else ast.parse(text).body
        members = [inner for it in top if isinstance(it, ast.ClassDef) for inner in it.body]
        for node, is_member in [(it, False) for it in top] + [(it, True) for it in members]:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name[0] != "_":
                keyword = "class" if isinstance(node, ast.ClassDef) else "def"
                site = (path, node.lineno - 1, node.col_offset + len(keyword) + 1)
                yield node.name, "member" if is_member else keyword, site


def agreement(name: str, root: Path) -> None:
    found = list(declarations(root))
    print(f"\n{name}: sites of {SAMPLED} symbols of each kind")
    with peer(root) as server:
        server.open(found[0][2][0], "python")
        time.sleep(15)
        for kind in ("class", "def", "member"):
            counts: Counter[str] = Counter()
            sites = [site for _, other, site in found if other == kind]
            for site in random.Random(1).sample(sites, SAMPLED):
                server.open(site[0], "python")
                theirs = server.references(site)
                confirmed, unconfirmed, is_cut = our_sites(root, site)
                for each in set() if is_cut else theirs | confirmed:
                    verdict = "both" if each in confirmed else "only basedpyright"
                    verdict = "unconfirmed here" if each in unconfirmed else verdict
                    counts[verdict if each in theirs else "only aeromd"] += 1
            print(f"  {kind:7}{dict(counts)}")
