"""How the cost of symbols, impact, context, renames and moves grows with the number of files."""

import corpora
from measure import Command, compare, host, output

SIZES = (20_000, 2_000)
QUESTIONS: dict[str, list[str]] = {
    "symbols": ["symbols", "--format=json"],
    "impact": ["impact", "shop/core.py"],
    "context": ["context", "how is the total of an order priced"],
    "rename": ["rename", "shop/core.py#price", "cost"],
    "move": ["mv", "shop/core.py", "shop/base.py"],
    "move a barrel": ["mv", "web/index.ts", "web/all.ts"],
    "hubs": ["tool", "aeromd_get_hubs"],
}


def generate(files: int) -> str:
    """Half import one Python function, and a quarter take a name each through one barrel."""
    folder = corpora.CACHE / "corpora" / f"dependants-{files}"
    texts = {"shop/__init__.py": "", "shop/core.py": "def price(order):\n    return order\n"}
    for it in range(files // 2):
        texts[f"shop/part_{it // 50}/order_{it}.py"] = (
            f"from shop.core import price\n\ndef total_{it}(order):\n    return price(order)\n"
        )
    stars = []
    for it in range(files // 4):
        stars.append(f"export * from './part_{it // 50}/item_{it}';\n")
        texts[f"web/part_{it // 50}/item_{it}.ts"] = f"export function item{it}() {{}}\n"
        texts[f"app/part_{it // 50}/page_{it}.ts"] = (
            f"import {{ item{it} }} from '../../web';\nitem{it}();\n"
        )
    texts["web/index.ts"] = "".join(stars)
    for path, text in {} if folder.exists() else texts.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return str(folder)


def run(rounds: int) -> None:
    folders = [generate(size) for size in SIZES]
    print(f"\n{'Ten times the files':20}{'CPU s':>8}{'times':>7}{'peak MB':>9}{'times':>7}")
    for name, question in QUESTIONS.items():
        commands: list[Command] = [[host(), "-C", folder, *question] for folder in folders]
        output(commands[-1], corpora.CACHE)
        many, few = compare(commands, corpora.CACHE, rounds)
        time = f"{many.cpu_seconds:8.2f}{many.cpu_seconds / few.cpu_seconds:7.1f}"
        memory = f"{many.peak_megabytes:9.0f}{many.peak_megabytes / few.peak_megabytes:7.1f}"
        print(f"{name:20}{time}{memory}", flush=True)
