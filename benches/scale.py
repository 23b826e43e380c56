"""How costs grow with the number of files, and shrink with cores."""

import json
import random
import statistics
import time
from pathlib import Path

import corpora
from measure import Command, bench, compare, cost, host, output, row

FORMS = {
    "md": "[[note_{0}]]",
    "py": "from pkg_{1} import note_{0}",
    "ts": "import '../pkg_{1}/note_{0}';",
}


def generate(files: int) -> Path:
    """Notes, Python and TypeScript in equal parts, 99 to a folder, each with six references."""
    folder, dice = corpora.CACHE / "corpora" / f"generated-{files}", random.Random(1)
    for number in range(0 if folder.exists() else files // 3):
        package = folder / f"pkg_{number // 33}"
        package.mkdir(parents=True, exist_ok=True)
        for extension, form in FORMS.items():
            targets = [int(files // 3 * dice.random() ** 2) for _ in range(6)]
            lines = [form.format(target, target // 33) for target in targets]
            text = "\n".join(lines + ["filler = 'some words that are no reference'"] * 30)
            (package / f"note_{number}.{extension}").write_text(text)
    return folder


def run(rounds: int) -> None:
    aeromd = host()
    small, large = generate(10_000), generate(100_000)
    graphs: list[Command] = [[aeromd, "-C", it, "graph", "--format=json"] for it in (large, small)]
    many, few = compare(graphs, large, rounds)
    print(f"\n{'Files':18}{'100,000':>8}{'10,000':>9}{'ratio':>7}")
    print(row("CPU seconds", many.cpu_seconds, few.cpu_seconds))
    print(row("peak MB", many.peak_megabytes, few.peak_megabytes))

    seconds = json.loads(output([bench("updates"), large], large))
    for change in ("edit", "new"):
        share = seconds["build"] / seconds[change]
        print(
            f"{change}, then backlinks: {seconds[change] * 1e6:.0f} µs, 1/{share:,.0f} of a build"
        )

    print(f"\n{'Elapsed seconds':18}{'1 core':>8}{'2 cores':>9}{'ratio':>7}")
    for folder in (corpora.PYTHON[-1].fetch(), large):
        runs = [[elapsed(aeromd, folder, count) for count in (1, 2)] for _ in range(rounds)]
        print(row(folder.name, *map(statistics.median, zip(*runs, strict=True))))


def elapsed(aeromd: Path, folder: Path, threads: int) -> float:
    start = time.perf_counter()
    cost([aeromd, f"--threads={threads}", "graph", "--format=json"], folder)
    return time.perf_counter() - start
