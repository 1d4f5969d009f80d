"""GNU ld, gold, lld and mold: what a real link gives, beside what the simulation predicts.

The referee is the output itself. Each object and section holds a marker that is looked for in it,
and the program is run: each initializer prints its name, and what its references reach.
"""

import os
import re
import struct
from pathlib import Path
from typing import Any

from elf_pieces import LOADER
from elf_random import generate
from elf_rows import rows
from frame import Linker, Outcome, Scenario, predict, run

__all__ = ["LINKERS", "compare", "generate", "rows"]

SHT_DYNAMIC, DT_NEEDED = 6, 1
QUIET_MOLD = ("--no-fork", "--no-threads")
LINKERS = [
    Linker("bfd", "bfd", "2.40", ("ld.bfd",)),
    Linker("gold", "gold", "1.16", ("ld.gold",)),
    Linker("lld-14", "lld", "14.0", ("ld.lld-14", "--threads=1")),
    Linker("lld-19", "lld", "19.1", ("ld.lld-19", "--threads=1")),
    Linker("lld-22", "lld", "22.1", ("ld.lld-22", "--threads=1")),
    Linker("mold-1", "mold", "1.10", ("ld.mold", *QUIET_MOLD)),
    Linker("mold-2", "mold", "2.40", (os.environ.get("MOLD2", "mold-2.40"), *QUIET_MOLD)),
]


def sections_of(image: bytes) -> list[tuple[int, ...]]:
    """The type, offset, size and link of each."""
    (table,) = struct.unpack_from("<Q", image, 0x28)
    (count,) = struct.unpack_from("<H", image, 0x3C)
    return [struct.unpack_from("<4xI16xQQI", image, table + 64 * i) for i in range(count)]


def can_run(words: list[str], image: bytes) -> bool:
    """The loader crashes on a program that names it but has no dynamic section."""
    dynamic = any(section[0] == SHT_DYNAMIC for section in sections_of(image))
    whole = "main.o" in words and not {"-r", "-shared"} & set(words)
    return whole and dynamic == (LOADER.encode() in image)


def needed_libraries(image: bytes) -> list[str]:
    sections = sections_of(image)
    return [
        image[sections[link][1] + value :].split(b"\0", 1)[0].decode()
        for kind, offset, size, link in sections
        if kind == SHT_DYNAMIC
        for tag, value in struct.iter_unpack("<QQ", image[offset : offset + size])
        if tag == DT_NEEDED
    ]


def stem(unit: str) -> str:
    """libx.a(m.o) and m.o are m; libs.so is s."""
    return re.split(r"[(/]", unit)[-1].removeprefix("lib").split(".")[0]


def compare_image(outcome: Outcome, image: bytes, prediction: Any) -> None:
    markers = [marker.decode() for marker in re.findall(rb"<([US]_\w+)>", image)]
    units = prediction["units"]
    objects = [unit for unit in units if unit["kind"] in ("object", "member", "lazy")]
    outcome.check(
        "objects",
        sorted(marker[2:] for marker in markers if marker[0] == "U"),
        sorted(stem(u["member"] or u["file"]) for u in objects for _ in range(u["copies"])),
    )
    outcome.check(
        "libraries",
        sorted({stem(name) for name in needed_libraries(image)}),
        sorted({stem(unit["file"]) for unit in units if unit["kept"] and unit not in objects}),
    )
    real = {marker for marker in markers if marker[0] == "S"}
    fates = prediction["fates"].items()
    predicted = {n for n, fate in fates if n[:2] == "S_" and fate in ("kept", "never-run")}
    outcome.check("sections only here", sorted(real - predicted), sorted(predicted - real))


def compare_run(outcome: Outcome, printed: str, prediction: Any, walks_every_table: bool) -> None:
    outcome.check("order", re.findall(r"I_\w+", printed), prediction["order"])
    bindings = {stem(unit): names for unit, names in prediction["bindings"].items()}
    for unit, name, definer in re.findall(r"B (\w+) (\w+) (\w+)", printed):
        predicted = bindings.get(unit, {}).get(name)
        outcome.check("binding", (unit, name, definer), (unit, name, stem(predicted or "none")))
    walked = set(re.findall(r"T (S_\w+)", printed))
    entries = {n for n in prediction["tables"] if prediction["fates"][n] == "kept"}
    outcome.check("entries outside their table", sorted(walked - entries), [])
    if walks_every_table:
        unwalked = [name for name in entries - walked if name[:2] == "S_"]
        outcome.check("entries that are not walked", [], sorted(unwalked))


def gist(message: str) -> str:
    """The plain words of the last complaint, which stay the same while a link is shrunk."""
    errors = [line for line in message.splitlines() if "warning" not in line and line[:1] != ">"]
    return " ".join(re.findall(r"(?<!\S)[a-z-]+(?=:?\s)", errors[0] if errors else "")[:8])


def compare(
    linker: Linker, scenario: Scenario, folder: Path, walks_every_table: bool = False
) -> Outcome:
    words = scenario.words()
    (folder / "out").unlink(missing_ok=True)
    real = run([*linker.command, *words], folder)
    prediction = predict(linker, words, folder)
    outcome = Outcome(linked=real.returncode == 0)
    if outcome.linked == bool(prediction["faults"]):
        what = "links" if outcome.linked else f"fails with '{gist(real.stderr)}'"
        outcome.check(what, real.stderr.strip()[:400] or real.returncode, prediction["faults"])
    elif outcome.linked:
        outcome.check("problems", [], prediction["problems"])
        image = (folder / "out").read_bytes()
        compare_image(outcome, image, prediction)
        if not outcome.differences and can_run(words, image):
            program = run(["./out"], folder)
            # A link that lets undefined symbols pass may give a program that the loader refuses.
            if program.returncode != 127:
                outcome.check("exit status", program.returncode, 0)
                compare_run(outcome, program.stdout, prediction, walks_every_table)
    return outcome
