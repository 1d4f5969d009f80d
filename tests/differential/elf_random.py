"""Random ELF links in which a few names are fought over by objects, archives and libraries.

Each link uses only some of the features, so that each feature also meets the others in small sets.
"""

from random import Random

from elf_pieces import LOADER, add_archive, add_library, add_object, define, initializer
from elf_pieces import new_scenario, refer
from frame import Scenario

FEATURES = """weak common hidden libraries groups lazy whole repeats undefined gc tables priorities
    ctors comdat probes exports wrap defsym shared relocatable scripts oddities""".split()

ODD_SECTIONS = [
    '.initcall,"aw"', '.table,"aw"', '.finish,"aw"', '.kept,"awR"', '.jcr,"aw"',
    '__libc_hooks,"aw"',
    '.fini_array,"aw"', '.dtorsx,"aw"', '.ctorsx,"aw"', '.note.x,"a",@progbits',
]


class Generator:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.features = {feature for feature in FEATURES if random.random() < 0.45}
        self.features |= {"libraries"} if random.random() < 0.4 else set()
        self.names = [f"f{i}" for i in range(random.randint(3, 9))]
        self.scenario = new_scenario()
        # Kept apart, and the first two never common: see "What is not modelled" in doc/reference/linkers.md.
        self.wrapped, self.assigned, self.aliased = random.sample(self.names, 3)
        self.counter = 0

    def uses(self, feature: str, chance: float = 1) -> bool:
        return feature in self.features and self.random.random() < chance

    def fresh(self, prefix: str) -> str:
        self.counter += 1
        return f"{prefix}{self.counter}"

    def definition(self, unit: str, name: str, shared: bool) -> str:
        special = self.uses("wrap") and name.endswith(self.wrapped)
        special |= self.uses("defsym") and name == self.assigned
        if not shared and not special and self.uses("common", 0.2):
            return f".comm {name},8,8"
        binding = "weak" if self.uses("weak", 0.4) else "globl"
        return define(unit, name, binding, self.random.choice(["object", "function"]))

    def symbols(self, unit: str, shared: bool) -> list[str]:
        random = self.random
        extra = [f"__wrap_{self.wrapped}", f"__real_{self.wrapped}"] * self.uses("wrap", not shared)
        names = random.sample(self.names + extra, min(len(self.names), random.randint(1, 4)))
        cut = random.randint(0 if unit[0] == "o" else 1, min(2, len(names)))
        defined = [name for name in names[:cut] if not name.startswith("__real")]
        pieces = [self.definition(unit, name, shared) for name in defined]
        for name in names[cut:]:
            holder = random.choice(["", "dead", *defined])
            pieces.append(refer(unit, name, holder, weak=self.uses("weak", 0.25)))
        if not shared and self.uses("hidden", 0.15):
            pieces.append(f".hidden {random.choice(names)}")
        if self.uses("probes", 0.5) and not self.uses("common"):
            pieces.append(f"probe {unit}, {random.choice(names)}")
        return pieces

    def initializers(self, unit: str) -> list[str]:
        sections = [".init_array"] * 3
        if self.uses("priorities"):
            sections += [".init_array.00101", ".init_array.00200", ".init_array.65535"]
            sections += [".preinit_array"] * (not self.uses("shared"))
        if self.uses("ctors"):
            sections += [".ctors", ".ctors"] + [".ctors.65434"] * self.uses("priorities")
        count = self.random.choice([0, 1, 1, 2, 3])
        return [
            initializer(self.fresh(f"{unit}_"), self.random.choice(sections)) for _ in range(count)
        ]

    def sections(self, unit: str) -> list[str]:
        pieces = []
        name = self.fresh(f"{unit}_")
        if self.uses("tables", 0.6):
            flags = self.random.choice(['"aw"', '"aw"', '"aw"', '"awR"'])
            pieces.append(f".section tab{self.random.randint(0, 1)},{flags}; entry {name}")
        if self.uses("comdat", 0.4):
            group = f"g{self.random.randint(0, 1)}"
            pieces.append(
                f'.section .data.{group},"awG",@progbits,{group},comdat; .weak {group}; {group}:'
                f' marker {name}g; .section .data.{group}x,"awG",@progbits,{group},comdat;'
                f" marker {name}x"
                + f'; .section .init_array,"awG",@init_array,{group},comdat; initializer {name}i'
                * (group == "g0")
                + f"; {refer(unit, group, self.random.choice(['', 'dead']))}"
            )
        if self.uses("oddities", 0.4):
            pieces.append(f".section {self.random.choice(ODD_SECTIONS)}; marker {name}o")
        if self.uses("oddities", 0.2):
            pieces.append(
                f'.section .data.{name},"aw"; marker {name}p; .section'
                f' {self.random.choice(["follower", ".follower"])},"awo",@progbits,S_{name}p;'
                f" marker {name}c" + f"; {refer(unit, f'S_{name}p')}" * self.random.randint(0, 1)
            )
        return pieces

    def object(self, prefix: str) -> str:
        unit = self.fresh(prefix)
        pieces = self.symbols(unit, False) + self.initializers(unit) + self.sections(unit)
        return add_object(self.scenario, unit, pieces)

    def main(self) -> str:
        random = self.random
        names = random.sample(self.names, 2)
        pieces = [refer("main", name, random.choice(["", "", "dead"])) for name in names]
        for table in ("tab0", "tab1"):
            bounds = f"__start_{table}, __stop_{table}"
            if self.uses("tables", 0.6):
                pieces.append(
                    f".weak {bounds}; " * (random.random() < 0.8) + f".text; walk {bounds}, 32"
                )
            elif self.uses("tables", 0.5):
                pieces.append(refer("main", f"__start_{table}", "dead", weak=True))
        return add_object(self.scenario, "main", pieces + self.initializers("main"), "start")

    def spelled(self, path: str) -> str:
        return path if self.random.random() < 0.3 else "-l" + path[3:].split(".")[0]

    def archive(self) -> list[str]:
        members = [self.object("m") for _ in range(self.random.randint(1, 4))]
        if self.uses("lazy", 0.4):
            words = ["--start-lib", *members, "--end-lib"]
        else:
            words = [self.spelled(add_archive(self.scenario, self.fresh("a"), members))]
        return [
            "--whole-archive", *words, "--no-whole-archive"
        ] if self.uses("whole", 0.2) else words

    def libraries(self) -> list[list[str]]:
        random = self.random
        paths: list[str] = []
        for _ in range(random.randint(1, 4) * self.uses("libraries")):
            name = self.fresh("s")
            pieces = [initializer(name), *self.symbols(name, True)]
            words = [path for path in paths if random.random() < 0.35]
            words += [f"-soname=lib{name}.so"] * (random.random() < 0.8)
            words += ["-Bsymbolic"] * self.uses("probes", 0.2)
            paths.append(add_library(self.scenario, name, pieces, words))
        return [self.library_mention(self.spelled(path)) for path in paths if random.random() < 0.9]

    def library_mention(self, word: str) -> list[str]:
        as_needed = self.random.random() < 0.7
        return ["--push-state", "--as-needed", word, "--pop-state"] if as_needed else [word]

    def group(self, pieces: list[list[str]]) -> None:
        first = self.random.randrange(len(pieces))
        chosen = pieces[first : first + self.random.randint(2, 4)]
        if any("--start-lib" in piece for piece in chosen):
            return
        if self.uses("scripts", 0.5) and all(len(piece) == 1 for piece in chosen):
            command = self.random.choice(["GROUP", "INPUT"])
            self.scenario.sources["inputs.ld"] = [f"{command}({' '.join(p[0] for p in chosen)})"]
            pieces[first : first + len(chosen)] = [["inputs.ld"]]
        else:
            pieces[first : first + len(chosen)] = [["--start-group"], *chosen, ["--end-group"]]

    def inputs(self) -> list[list[str]]:
        random = self.random
        pieces = [self.archive() for _ in range(random.randint(1, 3))] + self.libraries()
        for _ in range(2 * self.uses("repeats")):
            word = random.choice(
                [w for piece in pieces for w in piece if w.startswith(("-l", "lib"))] or [""]
            )
            whole = ["--whole-archive", word, "--no-whole-archive"]
            pieces += [random.choice([[word], whole, self.library_mention(word)])] * bool(word)
        random.shuffle(pieces)
        for path in [self.main()] + [self.object("o") for _ in range(random.randint(0, 2))]:
            pieces.insert(0 if random.random() < 0.7 else random.randint(0, len(pieces)), [path])
        if self.uses("groups"):
            self.group(pieces)
        return pieces

    def safety_net(self) -> list[str]:
        """An archive at the end that defines every name, so that most links succeed."""
        names = self.names + [f"__wrap_{self.wrapped}"] * self.uses("wrap")
        members = [add_object(self.scenario, f"z{n}", [define(f"z{n}", n)]) for n in self.names]
        members += [
            add_object(self.scenario, "zw", [define("zw", n)]) for n in names[len(members) :]
        ]
        return [add_archive(self.scenario, "z", members)]

    def export_options(self) -> list[list[str]]:
        name, other = self.random.sample(self.names, 2)
        self.scenario.sources["local.map"] = [f"{{ global: {name}; {other}; local: *; }};"]
        self.scenario.sources["exported.list"] = [f"{{ {name}; }};"]
        choices = ["-E", f"--export-dynamic-symbol={name}", "--exclude-libs=ALL"]
        choices += ["--version-script=local.map", "--dynamic-list=exported.list"]
        return [[word] for word in self.random.sample(choices, self.random.randint(1, 2))]

    def options(self) -> list[list[str]]:
        random = self.random
        name = random.choice(self.names)
        options = [["-z", "muldefs"]] * (random.random() < 0.88)
        options += [["-u", random.choice(self.names)]] * self.uses("undefined")
        options += [[f"--require-defined={name}"]] * self.uses("undefined", 0.1)
        options += [[f"--wrap={self.wrapped}"]] * self.uses("wrap")
        
        options += self.export_options() if self.uses("exports") else []
        if self.uses("relocatable", 0.15) and not self.uses("libraries"):
            return [*options, ["-r"]]
        assigned = random.choice(["alias", self.assigned])
        options += [[f"--defsym={assigned}={self.aliased}"]] * self.uses("defsym", 0.4)
        options += [["--gc-sections"]] * self.uses("gc")
        options += [
            ["-z", random.choice(["start-stop-gc", "nostart-stop-gc"])]
        ] * self.uses("tables", 0.2)
        if self.uses("shared", 0.3):
            return [*options, ["-shared"]] + [["-z", "defs"]] * (random.random() < 0.3)
        return options + [["-pie"]] * (random.random() < 0.7 and not self.uses("probes"))


def generate(random: Random) -> Scenario:
    generator = Generator(random)
    line = generator.inputs()
    if random.random() < 0.92:
        line.append(generator.safety_net())
    for option in generator.options():
        line.insert(random.randint(0, len(line)), option)
    generator.scenario.line = line
    # Elsewhere a probe may see a stub in the program, and not the function itself.
    if generator.uses("probes") and ["-r"] not in line and ["-shared"] not in line:
        generator.scenario.fixed.append("-pie")
    if generator.uses("libraries") or "-pie" in generator.scenario.words():
        generator.scenario.fixed += ["-dynamic-linker", LOADER]
    return generator.scenario
