"""Random Apple links: a few objects, archives and dylibs that contend for a dozen symbols.

Sources are assembly, a piece a line. Each object holds a marker <U_name> that no linker strips, and
each atom that can be stripped holds a marker <S_name> under a local symbol of that name.
"""

from random import Random

from frame import Scenario, Step

FUNCTIONS = [f"_f{number}" for number in range(8)]
VARIABLES = [f"_v{number}" for number in range(3)]
STUB = """--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '{}'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ {} ]
    weak-symbols: [ {} ]
..."""
SYSTEM = STUB.format("/usr/lib/libSystem.B.dylib", "dyld_stub_binder", "")
ARCHIVES = {"a": "liba.a", "b": "libb.a", "K": "K.framework/K"}
DYLIBS = ["s", "t"]


class Generator:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.arch = random.choice(["x86_64", "arm64"])
        version = random.choice(["11.0", "13.0"])
        self.platform = ["-arch", self.arch, "-platform_version", "macos", version, version, "-Z"]
        self.target = f"{self.arch}-apple-macos{version}"
        self.scenario = Scenario(sources={"libSystem.tbd": [SYSTEM]})
        self.weakly_imported = random.sample(FUNCTIONS, 1)
        self.strong: set[str] = set()
        self.atoms = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def sometimes(self, probability: float, *words: str) -> list[str]:
        return list(words) if self.chance(probability) else []

    def lines(self, *statements: str) -> str:
        return (" ; " if self.arch == "x86_64" else " %% ").join(statements)

    def use(self, symbol: str) -> list[str]:
        if symbol in VARIABLES and self.arch == "arm64":
            return [f"adrp x0, {symbol}@GOTPAGE", f"ldr x0, [x0, {symbol}@GOTPAGEOFF]"]
        if symbol in VARIABLES:
            return [f"movq {symbol}@GOTPCREL(%rip), %rax"]
        return [f"bl {symbol}" if self.arch == "arm64" else f"call {symbol}"]

    def uses(self, most: int) -> list[str]:
        symbols = self.random.sample(FUNCTIONS + VARIABLES, self.random.randint(0, most))
        return [statement for symbol in symbols for statement in self.use(symbol)]

    def atom(self, section: str, label: str, body: list[str], head: list[str]) -> str:
        self.atoms += 1
        name = f"S_{self.atoms}"
        if label:
            text = [f"{label}:", *body, ".long 0", f".alt_entry {name}", f"{name}:"]
        else:
            text = [f"{name}:", *body]
        return self.lines(f".section {section}", ".p2align 3", *head, *text, f'.ascii "<{name}>"')

    def weak_definition(self, symbol: str, section: str, body: list[str], head: list[str]) -> str:
        """A second label would keep a losing copy's bytes, so its marker is an atom of its own."""
        marker = self.atom("__DATA,__const", "", [], [])
        label = f"S_{self.atoms}"
        pointer = self.point_at(label) if body else [f".quad {label}"]
        start = [f".section {section}", ".p2align 3", *head, f".weak_definition {symbol}"]
        return self.lines(marker, *start, f"{symbol}:", *body, *pointer)

    def point_at(self, label: str) -> list[str]:
        if self.arch == "arm64":
            return [f"adrp x0, {label}@PAGE", f"add x0, x0, {label}@PAGEOFF"]
        return [f"leaq {label}(%rip), %rax"]

    def definition(self, symbol: str, may_clash: bool, may_be_weak: bool) -> str:
        is_data = symbol in VARIABLES
        if is_data and self.chance(0.35):
            return f".comm {symbol}, 8, 3"
        head = [f".globl {symbol}", *self.sometimes(0.1, f".private_extern {symbol}")]
        section = "__DATA,__data" if is_data else "__TEXT,__text"
        body = [] if is_data else [*self.uses(2), "ret"]
        clashes = symbol in self.strong and not may_clash
        if may_be_weak and (clashes or self.chance(0.3)):
            return self.weak_definition(symbol, section, body, head)
        self.strong.add(symbol)
        return "" if clashes else self.atom(section, symbol, body, head)

    def initializer(self, name: str) -> str:
        code = [".text", ".p2align 2", f"I_{name}:", *self.uses(1), "ret"]
        table = [".mod_init_func", ".p2align 3", f".quad I_{name}"]
        return self.lines(*code, *table)

    def table_entry(self) -> str:
        section = self.random.choice(["__DATA,__table", "__DATA,__kept,regular,no_dead_strip"])
        pointers = [f".quad {name}" for name in self.sometimes(0.4, self.random.choice(FUNCTIONS))]
        used = self.sometimes(0.3, f".no_dead_strip S_{self.atoms + 1}")
        return self.atom(section, "", pointers, used)

    def objc(self, name: str) -> str:
        if self.chance(0.5):
            return self.lines(".section __TEXT,__swift5_types", ".long 0")
        symbol = f'"_OBJC_CLASS_$_{name}"'
        return self.lines(".data", f".globl {symbol}", f"{symbol}:", ".quad 0")

    def autolink(self) -> str:
        options = ['"-la"', '"-lb"', '"-ls"', '"-lmissing"', '"-framework", "K"']
        return f".linker_option {self.random.choice(options)}"

    def head(self, name: str, splits: bool) -> str:
        marker = [".section __DATA,__unit,regular,no_dead_strip", f'.ascii "<U_{name}>"']
        return self.lines(*marker, *[".subsections_via_symbols"] * splits)

    def source(self, name: str, most: int, extra: list[str], linked: bool = True) -> str:
        splits = self.chance(0.92)
        pieces = [self.head(name, splits), *extra]
        symbols = self.random.sample(FUNCTIONS + VARIABLES, self.random.randint(most // 2, most))
        may_clash = self.chance(0.08)
        pieces += [self.definition(symbol, may_clash, splits) for symbol in symbols]
        pieces += self.sometimes(0.7, self.initializer(name))
        if linked:
            pieces += [self.table_entry() for _ in range(self.random.randint(0, 2))]
            pieces += self.sometimes(0.15, self.objc(name)) + self.sometimes(0.08, self.autolink())
            pieces += self.sometimes(0.1, f".reference {self.random.choice(FUNCTIONS)}")
            pieces += [f".weak_reference {s}" for s in self.weakly_imported if s not in symbols]
        return self.assemble(name, pieces)

    def assemble(self, name: str, pieces: list[str]) -> str:
        self.scenario.sources[f"{name}.s"] = pieces
        words = ["llvm-mc", f"-triple={self.target}", "-filetype=obj", f"{name}.s"]
        self.scenario.steps.append(Step(f"{name}.o", [*words, "-o", f"{name}.o"]))
        return f"{name}.o"

    def archive(self, name: str, path: str) -> None:
        members = [self.source(f"{name}{i}", 3, []) for i in range(self.random.randint(1, 3))]
        self.scenario.steps.append(Step(path, ["llvm-ar", "--format=darwin", "rcs", path], members))

    def dylib(self) -> None:
        strong, self.strong = self.strong, set()
        inputs = [self.source("s", 4, [], linked=False), "libSystem.tbd"]
        self.strong = strong
        words = ["ld64.lld-19", "--threads=1", *self.platform, "-undefined", "dynamic_lookup"]
        words += ["-dylib", "-install_name", "@rpath/libs.dylib", *inputs, "-o", "libs.dylib"]
        options = self.sometimes(0.1, "-mark_dead_strippable_dylib")
        self.scenario.steps.append(Step("libs.dylib", words, options))

    def stub(self, name: str, strong: list[str], weak: list[str]) -> None:
        text = STUB.format(f"@rpath/lib{name}.dylib", ", ".join(strong), ", ".join(weak))
        self.scenario.sources[f"lib{name}.tbd"] = [text]

    def archive_mention(self, name: str) -> list[str]:
        path = ARCHIVES[name]
        searched = ["-framework", name] if "/" in path else [f"-l{name}"]
        spellings = [searched] * 5 + [[path], [f"./{path}"], ["-load_hidden", path]]
        spellings += [["-force_load", path], ["-force_load", f"./{path}"]]
        return self.random.choice(spellings)

    def dylib_mention(self, name: str) -> list[str]:
        path = "libs.dylib" if name == "s" else f"lib{name}.tbd"
        spellings = [[f"-l{name}"]] * 4 + [[path], [f"-needed-l{name}"], [f"-weak-l{name}"]]
        return self.random.choice(spellings + [["-needed_library", f"./{path}"]])

    def options(self) -> list[list[str]]:
        options = [
            self.sometimes(0.5, "-dead_strip"),
            self.sometimes(0.5, "-dead_strip_dylibs"),
            self.sometimes(0.3, "-ObjC"),
            self.sometimes(0.05, "-all_load"),
            self.sometimes(0.2, "-u", self.random.choice(FUNCTIONS)),
            self.sometimes(0.1, "-export_dynamic"),
            self.sometimes(0.15, "-dylib"),
        ]
        exports = self.random.choice(["-exported_symbol", "-unexported_symbol"])
        options.append(self.sometimes(0.15, exports, self.random.choice(["_f[0-3]", "_main"])))
        return [option for option in options if option]

    def line(self) -> list[list[str]]:
        entry = self.atom("__TEXT,__text", "_main", [*self.uses(4), "ret"], [".globl _main"])
        pieces = [[self.source("main", 1, [entry])], [self.source("other", 2, [])]]
        for name in ARCHIVES:
            count = self.random.choice([0, 1, 1, 1, 1, 2])
            pieces += [self.archive_mention(name) for _ in range(count)]
        for name in DYLIBS:
            pieces += [self.dylib_mention(name) for _ in range(self.random.choice([0, 1, 1, 2]))]
        pieces += self.options()
        self.random.shuffle(pieces)
        # Most links end in a library that has everything, so that few fail for want of a symbol.
        return pieces + [["-lrest"]] * self.chance(0.85)

    def generate(self) -> Scenario:
        for name, path in ARCHIVES.items():
            self.archive(name, path)
        self.dylib()
        offered = self.random.sample(FUNCTIONS + VARIABLES, 3)
        self.stub("t", offered[:2], offered[2:])
        self.stub("rest", FUNCTIONS + VARIABLES, [])
        return self.finish(self.line())

    def finish(self, line: list[list[str]]) -> Scenario:
        self.scenario.fixed = [*self.platform, "-L.", "-F.", "-o", "out", "libSystem.tbd"]
        self.scenario.line = line
        return self.scenario


def generate(random: Random) -> Scenario:
    return Generator(random).generate()
