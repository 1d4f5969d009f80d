"""GNU ld and lld for MinGW: random lines. See coff.py for the files and the referee."""

from random import Random

from coff import GNU, SYMBOLS, Maker, compare
from frame import Linker, Scenario

__all__ = ["LINKERS", "compare", "generate"]

LINKERS = [
    Linker("mingw-bfd", "mingw-bfd", "2.40", (GNU + "ld",)),
    Linker("mingw-lld", "mingw-lld", "19.1", ("ld.lld-19", "--threads=1")),
]

# Both linkers ask for this when they import a variable by themselves.
RELOCATOR = ".text; .globl _pei386_runtime_relocator; _pei386_runtime_relocator: ret"


def library_words(maker: Maker, name: str) -> list[str]:
    word = maker.random.choice([f"-l{name}", f"./lib{name}.a"])
    return ["--whole-archive", word, "--no-whole-archive"] if maker.chance(0.12) else [word]


def generate(random: Random) -> Scenario:
    maker = Maker(random, mingw=True)
    dlls = [f"d{i}" for i in range(random.randrange(3))]
    for name in dlls:
        maker.dll(name, f"lib{name}.dll.a")
    for name in "abc":
        maker.random_archive(name, f"lib{name}.a")
    names = random.sample("abc", 3) + random.sample("abc", random.randrange(2))
    line = [library_words(maker, name) for name in names]
    if maker.chance(0.3):
        line[:2] = [["--start-group", *line[0], *line[1], "--end-group"]]
    line.insert(random.choice([0, 0, 0, 1]), [maker.main()])
    line.insert(random.randrange(len(line)), [maker.object("other", random.randrange(2))])
    line += [[f"{name}.dll" if maker.chance(0.2) else f"-l{name}"] for name in dlls]
    rare = [
        ["-u", random.choice(SYMBOLS + maker.imports)],
        [f"--require-defined={random.choice(SYMBOLS)}"],
        ["--gc-sections"],
        ["--shared", "--exclude-all-symbols"],
    ]
    line += [words for words in rare if maker.chance(0.25)]
    line += [["--allow-multiple-definition"]] * maker.chance(0.5)
    line.append([maker.last_resort("liblast.a")] if maker.chance(0.8) else [])
    runtime = maker.assemble("runtime", [], RELOCATOR)
    maker.scenario.fixed = ["-m", "i386pep", "-s", "-e", "start", "-o", "out.exe", "-L.", runtime]
    maker.scenario.line = line
    return maker.scenario
