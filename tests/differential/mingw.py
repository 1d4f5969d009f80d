"""GNU ld and lld for MinGW: random lines. See coff.py for the files and the referee."""

from random import Random

from coff import GNU, START, SYMBOLS, Maker, compare, definition, initializer, probe
from frame import Linker, Scenario, Step

__all__ = ["LINKERS", "compare", "generate", "rows"]

LINKERS = [
    Linker("mingw-bfd", "mingw-bfd", "2.40", (GNU + "ld",)),
    Linker("mingw-lld", "mingw-lld", "19.1", ("ld.lld-19", "--threads=1")),
]

# Both linkers ask for this when they import a variable by themselves.
RELOCATOR = ".text; .globl _pei386_runtime_relocator; _pei386_runtime_relocator: ret"


def library_words(maker: Maker, name: str) -> list[str]:
    word = maker.random.choice([f"-l{name}", f"./lib{name}.a"])
    return ["--whole-archive", word, "--no-whole-archive"] if maker.chance(0.12) else [word]


def finish(maker: Maker, line: list[list[str]]) -> Scenario:
    runtime = maker.assemble("runtime", [], RELOCATOR)
    maker.scenario.fixed = ["-m", "i386pep", "-s", "-e", "start", "-o", "out.exe", "-L.", runtime]
    maker.scenario.line = line
    return maker.scenario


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
    return finish(maker, line)


def written(line: str, uses: list[str], member: list[str]) -> Scenario:
    """main.o uses these symbols, liba.a holds that member, and d0.dll is at hand."""
    maker = Maker(Random(0), mingw=True)
    maker.dll("d0", "libd0.dll.a")
    maker.last_resort("liblast.a")
    members = [maker.assemble("a0", member, comdats=True)]
    # Only llvm-ar puts weak externals in the index.
    maker.scenario.steps.append(Step("liba.a", ["llvm-ar", "rcs", "liba.a"], members))
    maker.assemble("main", [probe("main", name) for name in uses], START)
    return finish(maker, [[word] for word in f"main.o {line}".split()])


def rows() -> dict[str, Scenario]:
    weak = [".weak f1; " + definition("a0", "f1", '.data$a,"dw"', []), initializer("a_L", ".ctors")]
    strong = [".globl f1; " + definition("a0", "f1", '.data$a,"dw"', [])]
    weak_slot = [".weak __imp_d0f; " + probe("a0", "__imp_d0f")]
    anyway = "--allow-multiple-definition liblast.a"
    return {
        "weak member, two mentions": written(f"-la -la {anyway}", ["f1"], weak),
        "weak member, a group": written(f"--start-group -la --end-group {anyway}", ["f1"], weak),
        "a DLL's function needs no slot": written("-la d0.dll", ["d0f"], weak_slot),
        "only the original of a wrapped one": written("-la --wrap=f1", ["__real_f1"], strong),
        **{
            f"{option} {name}, {library}": written(f"{library} {option} {name}", [], [])
            for option in ("-u", "--require-defined")
            for name in ("d0f", "__imp_d0f", "__imp_d0v")
            for library in ("d0.dll", "-ld0")
        },
    }
