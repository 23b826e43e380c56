"""Runs whole processes in turn and compares their median costs."""

import functools
import json
import os
import shutil
import statistics
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
NO_TELEMETRY = {
    "REV_DEP_TELEMETRY_OFF": "true",
    "FOAM_TELEMETRY": "0",
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    peak_megabytes: float


@functools.cache
def host(features: str = "") -> Path:
    """The reference host: the one in `AEROMD_BENCH_HOST`, or else a build with these features."""
    if given := os.environ.get("AEROMD_BENCH_HOST"):
        return Path(given)
    built = build("--package=aeromd-cli", f"--features={features}")
    # A build with other features takes the same name.
    return Path(shutil.copy(built, built.with_name(f"aeromd-bench-{features}")))


@functools.cache
def bench(name: str) -> Path:
    """The Rust half of a suite."""
    return build(f"--bench={name}")


def build(*targets: str) -> Path:
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics", *targets]
    done = subprocess.run(command, cwd=PROJECT, check=True, stdout=subprocess.PIPE)
    (path,) = filter(None, (json.loads(it).get("executable") for it in done.stdout.splitlines()))
    return Path(path)


def output(command: Command, folder: Path) -> bytes:
    """What a command prints. Checkers exit with an error when they find one, so that is allowed."""
    done = subprocess.run(
        command, cwd=folder, env=os.environ | NO_TELEMETRY, capture_output=True, check=False
    )
    if not done.stdout:
        raise RuntimeError(f"{command[0]} printed nothing: {done.stderr.decode()}")
    return done.stdout


def cost(command: Command, folder: Path) -> Cost:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | NO_TELEMETRY, stdin=quiet, stdout=quiet, stderr=quiet
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.WIFSIGNALED(status):
        raise RuntimeError(f"{command[0]} was killed by signal {os.WTERMSIG(status)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def compare(commands: Sequence[Command], folder: Path, rounds: int) -> list[Cost]:
    """Taking turns spreads the machine's drift over all commands. A first round warms the cache."""
    results = [[cost(command, folder) for command in commands] for _ in range(rounds + 1)][1:]
    return [
        Cost(
            statistics.median(run.cpu_seconds for run in runs),
            statistics.median(run.peak_megabytes for run in runs),
        )
        for runs in zip(*results, strict=True)
    ]


def row(label: str, ours: float, theirs: float) -> str:
    return f"{label:18}{ours:8.3f}{theirs:9.3f}{ours / theirs:7.3f}"
