"""A generated vault of notes, beside marksman and Foam."""

import random
import statistics
import time
from pathlib import Path

import corpora
from lsp import Server
from measure import Command, compare, host, row

NOTES, LINKS = 6_000, 75_000
WORDS = ["the", "graph", "idea", "reads", "from", "every", "and", "of", "draft", "small", "garden"]
ASKED = "topic-0/note-0.md"


def path_of(number: int) -> str:
    return f"topic-{number % 60}/note-{number}.md"


def generate() -> tuple[Path, set[tuple[str, int]]]:
    """The vault, about 15 MB, and the lines that link to its first note."""
    folder, dice = corpora.CACHE / "corpora" / "vault", random.Random(1)
    is_new, backlinks = not folder.exists(), set()
    for number in range(NOTES):
        lines = ["---", f"tags: [topic-{number % 60}]", "---", f"# Note {number}"]
        for link in range(LINKS // NOTES + number % 2):
            if link % 4 == 0:
                lines += ["", f"## Part {link // 4}"]
            # Low numbers are linked more, as a vault's index notes are.
            target = (number + 1) % NOTES if link == 0 else int(NOTES * dice.random() ** 2)
            target = target if target != number else (number + 1) % NOTES
            forms = [f"[[note-{target}]]", f"[[note-{target}|this]]", f"[it](../{path_of(target)})"]
            lines += ["", f"{' '.join(dice.choices(WORDS, k=36))} {dice.choice(forms)}."]
            if target == 0:
                backlinks.add((path_of(number), len(lines) - 1))
        if is_new:
            (folder / path_of(number)).parent.mkdir(parents=True, exist_ok=True)
            (folder / path_of(number)).write_text("\n".join(lines) + "\n")
    (folder / ".marksman.toml").touch()
    return folder, backlinks


def first_answer(command: Command, vault: Path, expected: set[tuple[str, int]]) -> list[float]:
    """Seconds from the start to a references answer with every link, and peak megabytes."""
    start = time.perf_counter()
    with Server(command, vault) as server:
        server.open(ASKED, "markdown")
        while not expected <= {site[:2] for site in server.references((ASKED, 3, 3))}:
            if time.perf_counter() - start > 600:
                raise RuntimeError(f"{command[0]} gave no complete answer")
            time.sleep(0.05)
        return [time.perf_counter() - start, server.cost().peak_megabytes]


def run_editor(rounds: int) -> None:
    vault, expected = generate()
    commands: list[Command] = [[host(), "lsp"], [*corpora.marksman(), "server"]]
    runs = [[first_answer(it, vault, expected) for it in commands] for _ in range(rounds)]
    print(f"\n{f'{len(expected)} references':18}{'aeromd':>8}{'marksman':>9}{'ratio':>7}")
    for index, label in enumerate(["seconds", "peak MB"]):
        ours, theirs = (statistics.median(run[side][index] for run in runs) for side in (0, 1))
        print(row(label, ours, theirs))


def run_graph(rounds: int) -> None:
    vault, _ = generate()
    foam: Command = [corpora.node_peer(".bin/foam"), "graph", "--workspace", vault]
    graph: Command = [host(), "graph", "--format", "json"]
    ours, theirs = compare([graph, foam], vault, rounds)
    print(f"\n{'CPU seconds':18}{'aeromd':>8}{'Foam':>9}{'ratio':>7}")
    print(row("vault", ours.cpu_seconds, theirs.cpu_seconds))
