"""Runs commands in turn and gives the median cost of each."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable


@dataclass(frozen=True)
class Command:
    words: list[str]
    folder: Path
    status: int = 0  # a run that ends otherwise did other work, and must not be timed
    cache: str = os.devnull  # for XDG_CACHE_HOME; nothing can be stored under the default
    prepare: Callable[[], object] = lambda: None  # before each run, and not timed


@dataclass(frozen=True)
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, user and system, children included
    memory: float  # MiB resident in the largest process, mapped files included


def run_once(command: Command) -> Cost:
    command.prepare()
    environment = os.environ | {"XDG_CACHE_HOME": command.cache}
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command.words,
            cwd=command.folder,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read().decode(errors="replace")
    if process.returncode != command.status or "[incomplete-audit]" in said:
        sys.exit(f"{' '.join(command.words)}: status {process.returncode}\n{said[:2000]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.wall for cost in costs),
        statistics.median(cost.cpu for cost in costs),
        statistics.median(cost.memory for cost in costs),
    )


def side_by_side(commands: list[Command], runs: int) -> list[Cost]:
    """Alternating spreads the machine's changes of speed over all of the commands."""
    rounds = [[run_once(command) for command in commands] for _ in range(runs)]
    return [median(list(costs)) for costs in zip(*rounds)]
