"""Random static links under a whole linker script, in the forms that firmware uses.

The script varies how a table and .init_array are bounded, sorted and kept, which files its patterns
name, and what it assigns. Here the running program must walk exactly the predicted entries. mold
has no SECTIONS, and takes no part.
"""

from pathlib import Path
from random import Random

import elf
from elf_pieces import add_object, refer
from elf_random import Generator
from frame import Linker, Outcome, Scenario

__all__ = ["LINKERS", "compare", "generate"]

LINKERS = [linker for linker in elf.LINKERS if linker.kind != "mold"]
FEATURES = {"weak", "groups", "whole", "undefined", "gc", "priorities", "probes"}

HEAD = """ENTRY(_start) SECTIONS { . = 0x400000 + SIZEOF_HEADERS; .text : { *(.text*) }
  . = ALIGN(4096); .rodata : { *(.rodata*) *(.unit) } . = ALIGN(4096);"""
TAIL = ".data : { *(.data*) } .got : { *(.got*) } }"
# Without the GOT, whose slots gold misplaces under a script.
WALK = r""".purgem walk
.macro walk start, stop, step
  mov $\start,%r12d; mov $\stop,%r13d
  1: cmp %r13,%r12; jae 2f; call *(%r12); add $\step,%r12; jmp 1b; 2:
.endm"""
NO_WALK = ".text; .globl _start; _start: .subsection 1; xor %edi,%edi; mov $60,%eax; syscall; .subsection 0"

# Each gives the symbols begin and finish to the output section `name`, which holds `body`.
BOUNDS = [
    "{name} : ALIGN(8) {{ {begin} = .; {body} {finish} = .; }}",
    "{name} : ALIGN(8) {{ PROVIDE({begin} = .); {body} PROVIDE_HIDDEN({finish} = ABSOLUTE(.)); }}",
    "{name} : ALIGN(8) {{ {begin} = ALIGN(8); {body} {finish} = .; }}",
    ". = ALIGN(8); {begin} = .; {name} : {{ {body} }} {finish} = .;",
    "{name} : ALIGN(8) {{ {begin}1 = .; {body} {finish}1 = .; }} {begin} = {begin}1; {finish} = {finish}1;",
    "{name} : ALIGN(8) {{ {body} . = .; }} {begin} = ADDR({name}); {finish} = ADDR({name}) + SIZEOF({name});",
    "{name} : ALIGN(8) {{ {begin} = .; {body} }} {finish} = {begin} + SIZEOF({name});",
]
ARRAYS = [
    "KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array))",
    "KEEP(*(SORT(.init_array.*))) KEEP(*(.init_array*))",
    "KEEP(*(.init_array*))",
    "KEEP(*(.init_array))",
    "*(.init_array .init_array.*)",
]


class ScriptGenerator(Generator):
    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.features &= FEATURES
        self.scenario.sources["macros.s"][0] += "\n" + WALK
        self.has_markers = random.random() < 0.3

    def sections(self, unit: str) -> list[str]:
        count = self.random.choice([0, 1, 1, 2])
        levels = [self.random.choice(["1", "3", "5", "10", "9"]) for _ in range(count)]
        return [f'.section .tab.{n},"aw"; entry {self.fresh(f"{unit}_")}' for n in levels]

    def main(self) -> str:
        pieces = [refer("main", name) for name in self.random.sample(self.names, 2)]
        pieces += self.initializers("main") + [".text; walk begin, finish, 32"]
        if self.has_markers:
            pieces[-1] += '; .section .tab.2,"aw"; .balign 8; begin: .quad 1f, 0, 0, 0'
            pieces[-1] += '; .section .tab.8,"aw"; .balign 8; finish: .section .text.e,"ax"; 1: ret'
        return add_object(self.scenario, "main", pieces, self.random.choice(["start"] * 5 + [NO_WALK]))

    def file_pattern(self) -> str:
        files = [step.output for step in self.scenario.steps]
        file = self.random.choice([name for name in files if name[0] != "z"])
        if self.random.random() < 0.15:
            return self.object("n")  # only the script names it
        if file[-1] == "a":
            return self.random.choice(["*{}", "{}", "*{}:*", "*{}:", "*{}*"]).format(file)
        # A member's own name would have GNU ld link a second copy, with the same markers.
        is_member = file[0] == "m" and file != "main.o"
        return self.random.choice(["*{}", "*:{}", ":{}"] + ["{}"] * (not is_member)).format(file)

    def placement(self, sections: str) -> str:
        choice = self.random.random()
        if choice < 0.25 and not self.has_markers:
            text = f"{self.file_pattern()}({sections})"
        elif choice < 0.4 and not self.has_markers:
            text = f"*(EXCLUDE_FILE({self.file_pattern()}) .tab.*)"
        else:
            text = f"*({sections})"
        return f"KEEP({text})" if self.random.random() < 0.6 else text

    def table(self) -> str:
        random = self.random
        sort = random.choice(["SORT({})", "SORT_BY_NAME({})", "SORT_BY_INIT_PRIORITY({})"])
        if self.has_markers:
            listed = [f".tab.{n}" for n in random.choice(["1 2 3 5 8 9", "2 9 1 8"]).split()]
            patterns = random.choice([[sort.format(".tab.*")], listed])
            return f".tabs : ALIGN(8) {{ {' '.join(map(self.placement, patterns))} }}"
        patterns = random.sample([".tab.*", sort.format(".tab.*"), ".tab.1*", ".tab.3 .tab.5"], 2)
        body = " ".join(map(self.placement, patterns))
        return random.choice(BOUNDS).format(name=".tabs", begin="begin", finish="finish", body=body)

    def array(self) -> str:
        stem = self.random.choice(["__init_array"] * 5 + ["__ctors"])
        name = self.random.choice([".init_array"] * 3 + [".ctor_list"])
        return self.random.choice(BOUNDS[:5]).format(
            name=name, begin=f"{stem}_start", finish=f"{stem}_end", body=self.random.choice(ARRAYS)
        )

    def statement(self, name: str, later: list[str]) -> str:
        """It reads only names after its own, so that there is no cycle."""
        one, other = self.random.choice(later), self.random.choice(later)
        return self.random.choice([
            f"PROVIDE({name} = {one});",
            f"PROVIDE({name} = {one});",
            f"PROVIDE(unused_{name} = {one});",
            f"PROVIDE({name} = DEFINED({one}) ? {one} : {other});",
            f"alias_{name} = {one};",
            f"offset_{name} = ({one} + 2 * 4) & ~1;",
            f"choice_{name} = !DEFINED({one}) ? {other} : {one};",
            f'ASSERT(DEFINED({one}) || DEFINED({other}), "neither")',
            f'ASSERT({one} == {one}, "equal")',
            f"SECTIONS {{ .stored_{name} : {{ QUAD({one}) }} }}",
        ])

    def script(self) -> list[str]:
        sections = [self.array(), self.table()]
        self.random.shuffle(sections)
        assigned = self.random.sample(range(len(self.names) - 1), self.random.randint(0, 2))
        statements = [self.statement(self.names[i], self.names[i + 1 :]) for i in sorted(assigned)]
        return [HEAD, *sections, ".preinit_array : { KEEP(*(.preinit_array)) }", TAIL, *statements]


def generate(random: Random) -> Scenario:
    generator = ScriptGenerator(random)
    line = generator.inputs()
    net = generator.safety_net()
    generator.scenario.sources["layout.ld"] = generator.script()
    line.insert(random.choice([0, len(line), random.randint(0, len(line))]), ["-T", "layout.ld"])
    line += [net] + [["--gc-sections"]] * generator.uses("gc")
    line += [["-u", random.choice(generator.names)]] * generator.uses("undefined")
    generator.scenario.line = line
    generator.scenario.fixed += ["-static", "-z", "norelro", "-z", "muldefs"]
    return generator.scenario


def compare(linker: Linker, scenario: Scenario, folder: Path) -> Outcome:
    return elf.compare(linker, scenario, folder, walks_every_table=True)
