"""Apple links written out, for rules that random links seldom meet. The linkers give the answers."""

from itertools import product
from random import Random

from darwin_random import Generator
from frame import Scenario


def link(objects: dict[str, list[str]], line: str) -> Scenario:
    """Each object is a list of pieces: "weak", "strong" and "common" define _v0, "use" refers to
    it, and "retain" marks it as used. The first object has _main. libt.tbd defines _v0 too."""
    generator = Generator(Random(0))
    data, head = "__DATA,__data", [".globl _v0"]
    for index, (name, words) in enumerate(objects.items()):
        pieces = {
            "weak": generator.weak_definition("_v0", data, [], head),
            "strong": generator.atom(data, "_v0", [], head),
            "common": ".comm _v0, 8, 3",
            "use": generator.lines(".text", *generator.use("_v0")),
            "retain": ".no_dead_strip _v0",
        }
        entry = [generator.atom("__TEXT,__text", "_main", ["ret"], [".globl _main"])] * (not index)
        chosen = [pieces[word] for word in words]
        generator.assemble(name, [generator.head(name, True), *entry, *chosen])
    generator.stub("t", ["_v0"], [])
    return generator.finish([[word] for word in line.split()])


def rows() -> dict[str, Scenario]:
    made = {
        f"a dylib's symbol, then {kind}: {line}": link(
            {"a": ["use"], "b": [kind]}, f"{line} -dead_strip_dylibs"
        )
        for kind, line in product(["common", "strong"], ["a.o -lt b.o", "-lt b.o a.o"])
    }
    for other, line in product(["weak", "strong"], ["a.o b.o", "b.o a.o"]):
        made[f"retained weak and {other}: {line}"] = link(
            {"a": ["weak", "retain"], "b": [other]}, f"{line} -dead_strip"
        )
    return made
