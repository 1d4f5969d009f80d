"""Apple's ld64 and ld64.lld: what a real link gives, beside what the simulation predicts.

The output cannot run here, so it is read: its markers, the libraries that it names, and its table
of initializers.
"""

import re
import struct
from pathlib import Path
from typing import Any, Iterator

from darwin_random import generate
from darwin_rows import rows
from frame import Linker, Outcome, Scenario, predict, run

__all__ = ["LINKERS", "compare", "generate", "rows"]

LINKERS = [
    Linker("ld64", "ld64", "956.6", ("x86_64-apple-darwin13.4.0-ld", "-no_deduplicate")),
    Linker("ld64.lld", "ld64.lld", "19.1", ("ld64.lld-19", "--threads=1")),
]
LC_SYMTAB, LC_SEGMENT_64 = 0x2, 0x19
DYLIB_COMMANDS = (0xC, 0x80000018, 0x8000001F)


def commands(image: bytes, *wanted: int) -> Iterator[bytes]:
    at = 32
    for _ in range(struct.unpack_from("<I", image, 16)[0]):
        kind, size = struct.unpack_from("<II", image, at)
        if kind in wanted:
            yield image[at : at + size]
        at += size


def text_at(data: bytes, offset: int) -> str:
    return data[offset : data.index(0, offset)].decode()


def initializers(image: bytes) -> list[str]:
    """By the low half of their addresses, which is also their offset from the header."""
    table, count, strings = struct.unpack_from("<III", next(commands(image, LC_SYMTAB)), 8)
    symbols = [struct.unpack_from("<I4xI", image, table + 16 * i) for i in range(count)]
    named = [(address, text_at(image, strings + name)) for name, address in symbols]
    names = {address: name for address, name in named if name.startswith("I_")}
    layouts = {b"__mod_init_func\0": "<I4x", b"__init_offsets\0\0": "<I"}
    return [
        names[address]
        for segment in commands(image, LC_SEGMENT_64)
        for name, size, offset in struct.iter_unpack("<16s24xQI28x", segment[72:])
        if name in layouts
        for (address,) in struct.iter_unpack(layouts[name], image[offset : offset + size])
    ]


def stem(path: str) -> str:
    return Path(path).name.removeprefix("lib").split(".")[0]


def compare_image(outcome: Outcome, image: bytes, prediction: Any) -> None:
    markers = [marker.decode() for marker in re.findall(rb"<([US]_\w+)>", image)]
    units = prediction["units"]
    objects = [unit for unit in units if unit["kind"] in ("object", "member")]
    outcome.check(
        "objects",
        sorted(marker[2:] for marker in markers if marker[0] == "U"),
        sorted(stem(u["member"] or u["file"]) for u in objects for _ in range(u["copies"])),
    )
    libraries = {stem(text_at(command, 24)) for command in commands(image, *DYLIB_COMMANDS)}
    kept = {stem(unit["file"]) for unit in units if unit["kept"] and unit not in objects}
    outcome.check("libraries", sorted(libraries - {"System"}), sorted(kept - {"System"}))
    real = {marker for marker in markers if marker[0] == "S"}
    predicted = {n for n, fate in prediction["fates"].items() if n[:2] == "S_" and fate == "kept"}
    outcome.check("atoms only here", sorted(real - predicted), sorted(predicted - real))
    outcome.check("order", initializers(image), [n for n in prediction["order"] if n != "I_s"])


def compare(linker: Linker, scenario: Scenario, folder: Path) -> Outcome:
    words = scenario.words()
    (folder / "out").unlink(missing_ok=True)
    real = run([*linker.command, *words], folder)
    prediction = predict(linker, words, folder)
    outcome = Outcome(linked=real.returncode == 0)
    if outcome.linked == bool(prediction["faults"]):
        what = "links" if outcome.linked else "fails"
        outcome.check(what, real.stderr.strip()[-400:] or real.returncode, prediction["faults"])
    elif outcome.linked:
        outcome.check("problems", [], prediction["problems"])
        compare_image(outcome, (folder / "out").read_bytes(), prediction)
    return outcome
