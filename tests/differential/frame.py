"""What the differential tests of all linker families share.

A family is a module beside this one, named in FAMILIES, with:

    LINKERS                             a list of Linker
    generate(random) -> Scenario        one random link, which all of its linkers are given
    compare(linker, scenario, folder)   runs the real linker and predict(); gives an Outcome

It may also have rows() -> {name: Scenario}, links written by hand that are checked the same way.
"""

import copy
import json
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Iterator

FAMILIES = ["elf", "elf_script", "darwin", "msvc", "mingw"]


@dataclass(frozen=True)
class Linker:
    label: str  # as --linker takes it
    kind: str  # as predict takes it
    version: str
    command: tuple[str, ...]

    def is_installed(self) -> bool:
        return shutil.which(self.command[0]) is not None


@dataclass
class Step:
    """A command that makes `output`. Shrinking may leave out any of its `optional` words."""

    output: str
    words: list[str]
    optional: list[str] = field(default_factory=list)


@dataclass
class Scenario:
    """Shrinking may leave out any piece of the line, and any piece of a source but the first."""

    sources: dict[str, list[str]] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    line: list[list[str]] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)  # words before the line, which always stay

    def words(self) -> list[str]:
        return self.fixed + [word for piece in self.line for word in piece]


@dataclass
class Outcome:
    linked: bool
    differences: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    def check(self, what: str, real: Any, predicted: Any) -> None:
        if real != predicted:
            self.differences[what] = (real, predicted)


def run(words: list[str], folder: Path, text: str = "") -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        words, cwd=folder, input=text, capture_output=True, encoding="latin-1", timeout=600
    )


def predict(linker: Linker, words: list[str], folder: Path, brief: bool = False) -> Any:
    """See predict.c for the fields."""
    program = os.environ["PREDICT"]
    if brief:
        done = run([program, "--units", linker.kind, linker.version], folder, "\n".join(words))
    else:
        done = run([program, linker.kind, linker.version, *words], folder)
    if done.returncode != 0:
        raise RuntimeError(f"predict ended with {done.returncode} on {words}: {done.stderr}")
    return json.loads(done.stdout)


class Workshop:
    """A folder in which scenarios are built. It remakes only the files that differ."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.made: dict[str, Any] = {}

    def build(self, scenario: Scenario) -> bool:
        wanted = set(scenario.sources) | {step.output for step in scenario.steps}
        for name in set(self.made) - wanted:
            self.forget(name)
        for name, pieces in scenario.sources.items():
            text = "\n".join(pieces) + "\n"
            if self.made.get(name) != text:
                self.forget(name)
                (self.folder / name).write_text(text)
                self.made[name] = text
        return all(self.make(step) for step in scenario.steps)

    def forget(self, name: str) -> None:
        self.made.pop(name, None)
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).unlink(missing_ok=True)

    def make(self, step: Step) -> bool:
        words = step.words + step.optional
        key = hash(tuple((word, word != step.output and self.made.get(word)) for word in words))
        if self.made.get(step.output) != key:
            self.forget(step.output)
            if run(words, self.folder).returncode != 0:
                return False
            self.made[step.output] = key
        return True


def lists_in(scenario: Scenario) -> Iterator[tuple[list[Any], int]]:
    """Each list that may be shortened, with the number of entries at its start that must stay."""
    yield scenario.line, 0
    yield from ((step.optional, 0) for step in scenario.steps)
    yield from ((pieces, 1) for pieces in scenario.sources.values())


def without_unused(scenario: Scenario) -> Scenario:
    smaller = copy.deepcopy(scenario)
    used = " ".join(scenario.words())

    def is_used(name: str) -> bool:
        library = Path(name).name.removeprefix("lib").split(".")[0]
        return Path(name).name in used or f"-l{library}" in used

    scripts = [name for name in scenario.sources if is_used(name)]
    used += " ".join(piece for name in scripts for piece in scenario.sources[name])
    for step in reversed(scenario.steps):
        if is_used(step.output):
            used += " " + " ".join(step.words + step.optional)
        else:
            smaller.steps.remove(step)
    smaller.sources = {name: text for name, text in smaller.sources.items() if is_used(name)}
    return smaller


def shrink(scenario: Scenario, still_differs: Callable[[Scenario], bool]) -> Scenario:
    """Leaves out one piece after another, for as long as the difference stays."""
    before = None
    while scenario != before:
        before = copy.deepcopy(scenario)
        which = 0
        while which < len(lists := list(lists_in(scenario))):
            pieces, least = lists[which]
            for index in reversed(range(least, len(pieces))):
                piece = pieces.pop(index)
                if not still_differs(scenario):
                    pieces.insert(index, piece)
            if which in (0, len(scenario.steps)) and still_differs(without_unused(scenario)):
                scenario = without_unused(scenario)
            which += 1
    return scenario


def reproducer(linker: Linker, scenario: Scenario) -> str:
    """The scenario as a shell script."""
    names = [*scenario.sources, *(step.output for step in scenario.steps)]
    lines = [f"mkdir -p {folder}" for folder in sorted({os.path.dirname(n) for n in names} - {""})]
    for name, pieces in scenario.sources.items():
        lines += [f"cat > {name} <<'END'", *pieces, "END"]
    lines += [shlex.join(step.words + step.optional) for step in scenario.steps]
    return "\n".join([*lines, shlex.join([*linker.command, *scenario.words()])])
