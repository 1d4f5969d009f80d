"""lld-link: random lines in the syntax of link.exe. See coff.py for the files and the referee."""

from random import Random

from coff import START, SYMBOLS, Maker, compare, definition, probe
from frame import Linker, Scenario

__all__ = ["LINKERS", "compare", "generate", "rows"]

LINKERS = [
    Linker("lld-link-14", "lld-link", "14.0", ("lld-link-14", "/threads:1")),
    Linker("lld-link-19", "lld-link", "19.1", ("lld-link-19", "/threads:1")),
    Linker("lld-link-22", "lld-link", "22.1", ("lld-link-22", "/threads:1")),
]


def option(random: Random, name: str, value: str = "") -> list[str]:
    spelled = random.choice([name.upper(), name.lower(), name.title()])
    return [random.choice("/-") + spelled + (value and f":{value}")]


def generate(random: Random) -> Scenario:
    maker = Maker(random, mingw=False)
    dlls = [maker.dll(f"d{i}", f"d{i}.lib") for i in range(random.randrange(3))]
    libraries = [maker.random_archive(name, f"sub/{name}.lib") for name in "abc"]
    maker.random_archive("e", "extra.lib")
    line = [[maker.main()], [maker.object("other", random.randrange(2))], *([dll] for dll in dlls)]
    for path in libraries + random.sample(libraries, random.randrange(2)):
        name = random.choice([path, path.removeprefix("sub/")])
        ways = [[name], option(random, "wholearchive", name), option(random, "defaultlib", name[:-4])]
        line.append(random.choices(ways, [6, 1, 2])[0])
    rare = [
        option(random, "include", random.choice(SYMBOLS + maker.imports)),
        option(random, "includeoptional", random.choice(SYMBOLS)),
        option(random, "export", random.choice(SYMBOLS)),
        option(random, "opt", random.choice(["ref", "noref", "NOICF,REF"])),
        option(random, "debug", "dwarf"),
        option(random, "nodefaultlib", random.choice(["extra", "EXTRA.lib", "a"])),
        ["--whole-archive"],
        option(random, "dll"),
        option(random, "alternatename", "f0=f1"),
    ]
    line += [words for words in rare if maker.chance(0.2)]
    line += [option(random, "force", "multiple")] * maker.chance(0.5)
    random.shuffle(line)
    line.append([maker.last_resort("last.lib")] if maker.chance(0.8) else [])
    return finish(maker, line)


def finish(maker: Maker, line: list[list[str]]) -> Scenario:
    maker.scenario.fixed = ["/entry:start", "/subsystem:console", "/out:out.exe", "/libpath:sub"]
    maker.scenario.line = line
    return maker.scenario


def written(line: str, uses: list[str]) -> Scenario:
    """main.o uses these symbols. a.lib has a member for each of f0, f1, f2 and __wrap_f0."""
    maker = Maker(Random(0), mingw=False)
    needs = {"f0": [], "f1": ["f2"], "f2": [], "__wrap_f0": []}
    members = [
        maker.assemble(f"a{i}", [f".globl {name}; " + definition(f"a{i}", name, ".data", needs[name])])
        for i, name in enumerate(needs)
    ]
    maker.archive("a.lib", members)
    maker.assemble("main", [probe("main", name) for name in uses], START)
    return finish(maker, [[word] for word in f"main.o a.lib {line}".split()])


def rows() -> dict[str, Scenario]:
    return {
        "wrapped": written("/wrap:f0", ["f0"]),
        "wrapped but unused": written("-WRAP:f0", []),
        "the original of a wrapped one": written("/wrap:f0", ["__real_f0"]),
        "wrapped, and the original": written("/wrap:f0", ["f0", "__real_f0"]),
        "no wrapper": written("/wrap:f1", ["f1"]),
        "glob": written("-includeglob:f[13]", []),
        "globs, one of no match": written("-includeglob:*_f? -includeglob:none*", []),
    }
