"""How the cost of symbols, impact, context, renames and moves grows with the size of the work."""

from collections.abc import Callable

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


def dependants(files: int) -> dict[str, str]:
    """Half import one Python function, and a quarter take a name each through one barrel."""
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
    return texts


def written(shape: Callable[[int], dict[str, str]], size: int) -> str:
    folder = corpora.CACHE / "corpora" / f"{shape.__name__}-{size}"
    for path, text in {} if folder.exists() else shape(size).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return str(folder)


def overriders(count: int) -> dict[str, str]:
    base = "class Base:\n    def fire(self): ...\n"
    heir = "from base import Base\nclass Kiln{0}(Base):\n    def fire(self): ...\n"
    return {"base.py": base} | {f"kiln_{it}.py": heir.format(it) for it in range(count)}


def overriders_in_one_file(count: int) -> dict[str, str]:
    heirs = (f"class Kiln{it} extends Base {{ void fire() {{}} }}\n" for it in range(count))
    return {"Base.java": "class Base { void fire() {} }\n" + "".join(heirs)}


def deep_hierarchy(count: int) -> dict[str, str]:
    heirs = (f"class C{it + 1} extends C{it} {{ fire() {{}} }}\n" for it in range(count))
    return {"base.ts": "export class C0 { fire() {} }\n" + "".join(heirs)}


def one_line(count: int) -> dict[str, str]:
    return {"base.ts": "export function fire() {}\n" + "fire(); " * 5 * count}


def go_implementors(count: int) -> dict[str, str]:
    base = "package base\n\ntype Base interface{ Fire() }\n"
    heir = (
        'package kiln{0}\n\nimport "shop/base"\n\ntype Kiln{0} struct{{}}\n\n'
        "func (Kiln{0}) Fire() {{}}\n\nfunc Use(it base.Base) {{ it.Fire() }}\n"
    )
    heirs = {f"kiln{it}/kiln.go": heir.format(it) for it in range(count)}
    return {"go.mod": "module shop\n", "base/base.go": base} | heirs


def go_package(count: int) -> dict[str, str]:
    heir = "package base\n\ntype Kiln{0} struct{{}}\n\nfunc (Kiln{0}) Fire() {{ Heat() }}\n"
    base = "package base\n\ntype Base interface{ Fire() }\n\nfunc Heat() {}\n"
    heirs = {f"base/kiln{it}.go": heir.format(it) for it in range(count)}
    return {"go.mod": "module shop\n", "base/base.go": base} | heirs


SHAPES: list[tuple[Callable[[int], dict[str, str]], list[str]]] = [
    (overriders, ["rename", "base.py#Base.fire", "bake"]),
    (overriders_in_one_file, ["rename", "Base.java#Base.fire", "bake"]),
    (deep_hierarchy, ["rename", "base.ts#C0.fire", "bake"]),
    (one_line, ["rename", "base.ts#fire", "bake"]),
    (go_implementors, ["rename", "base/base.go#Base.Fire", "Bake"]),
    (go_implementors, ["refs", "base/base.go#Base", "--implementations"]),
    (go_implementors, ["mv", "base", "core"]),
    (go_package, ["rename", "base/base.go#Base.Fire", "Bake"]),
    (go_package, ["refs", "base/base.go#Base", "--implementations"]),
    (go_package, ["mv", "base", "core"]),
]


def report(name: str, folders: list[str], question: list[str], rounds: int) -> None:
    commands: list[Command] = [[host(), "-C", folder, *question] for folder in folders]
    output(commands[-1], corpora.CACHE)
    many, few = compare(commands, corpora.CACHE, rounds)
    time = f"{many.cpu_seconds:8.2f}{many.cpu_seconds / few.cpu_seconds:7.1f}"
    memory = f"{many.peak_megabytes:9.0f}{many.peak_megabytes / few.peak_megabytes:7.1f}"
    print(f"{name:32}{time}{memory}", flush=True)


def run(rounds: int) -> None:
    print(f"\n{'Ten times the work':32}{'CPU s':>8}{'times':>7}{'peak MB':>9}{'times':>7}")
    for name, question in QUESTIONS.items():
        report(name, [written(dependants, size) for size in SIZES], question, rounds)
    for shape, question in SHAPES:
        folders = [written(shape, size // 10) for size in SIZES]
        report(f"{question[0]}, {shape.__name__}", folders, question, rounds)
