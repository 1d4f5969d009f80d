"""Small pieces of x86-64 assembly, from which test links are put together without a C library.

Markers say what reached the output: <U_x> for the object x, <S_x_n> for a section of it.
"""

from frame import Scenario, Step

# Every source includes this, so that a reproducer reads as one line a fact.
MACROS = r"""
.macro say text
  .pushsection .rodata.said,"a"; 8: .ascii "\text"; 9: .popsection
  lea 8b(%rip),%rsi; mov $9b-8b,%edx; mov $1,%edi; mov $1,%eax; syscall
.endm
.macro print pointer
  mov \pointer,%rsi; mov $8,%edx; mov $1,%edi; mov $1,%eax; syscall
.endm
.macro marker name
  S_\name: .ascii "<S_\name>"; .balign 8
.endm
.macro unit name
  .section .note.GNU-stack,""; .section .unit,"aR"; .ascii "<U_\name>"
.endm
.macro define unit, name, type
  .section .data.\unit\().\name,"aw"; .type \name,@\type; .size \name,8
  \name: .ascii "\unit      "; marker \unit\()_\name
.endm
.macro initializer name
  .balign 8; .quad I_\name; .pushsection .text.I_\name,"ax"; .type I_\name,@function
  I_\name: say "I_\name "; ret; .popsection
.endm
.macro probe unit, name
  .section .init_array,"aw"; .quad I_\unit\()_\name; .section .text.probes,"ax"
  I_\unit\()_\name: say "I_\unit\()_\name "; mov 7f(%rip),%rbp; test %rbp,%rbp; jz 1f
  say "B \unit \name "; print %rbp; say " "; 1: ret
  .section .data.probes,"aw"; .balign 8; 7: .quad \name
.endm
.macro entry name
  .balign 8; .quad 1f; marker \name; .org S_\name+24
  .pushsection .text.E_\name,"ax"; 1: say "T S_\name "; ret; .popsection
.endm
.macro walk start, stop, step
  mov \start@GOTPCREL(%rip),%r12; mov \stop@GOTPCREL(%rip),%r13
  1: cmp %r13,%r12; jae 2f; call *(%r12); add $\step,%r12; jmp 1b; 2:
.endm
.macro start
  .text; .globl _start; _start: test %rdx,%rdx; jnz 3f
  .weak __preinit_array_start, __preinit_array_end, __init_array_start, __init_array_end
  .hidden __preinit_array_start, __preinit_array_end, __init_array_start, __init_array_end
  walk __preinit_array_start, __preinit_array_end, 8
  3: walk __init_array_start, __init_array_end, 8
  .subsection 1; xor %edi,%edi; mov $60,%eax; syscall; .subsection 0
.endm
""".strip()

TARGET = "--target=elf64-x86-64"  # keeps ar from loading LTO plugins, which takes ten times as long
LOADER = "/lib64/ld-linux-x86-64.so.2"


def new_scenario() -> Scenario:
    fixed = ["-m", "elf_x86_64", "-o", "out", "-L.", "-rpath", "$ORIGIN"]
    return Scenario(sources={"macros.s": [MACROS]}, fixed=fixed)


def define(unit: str, name: str, binding: str = "globl", kind: str = "object") -> str:
    return f".{binding} {name}; define {unit}, {name}, {kind}"


def refer(unit: str, name: str, holder: str = "", weak: bool = False) -> str:
    """A pointer to `name`, in the section of the definition `holder`, or else in a retained one."""
    section = f'.data.{unit}.{holder},"aw"' if holder else '.data.root,"awR"'
    return f"{f'.weak {name}; ' * weak}.section {section}; .balign 8; .quad {name}"


def initializer(name: str, section: str = ".init_array") -> str:
    return f'.section {section},"aw"; initializer {name}'


def add_object(scenario: Scenario, name: str, pieces: list[str], head: str = "") -> str:
    scenario.sources[f"{name}.s"] = [f"unit {name}" + (head and f"; {head}"), *pieces]
    scenario.steps.append(Step(f"{name}.o", ["as", "macros.s", f"{name}.s", "-o", f"{name}.o"]))
    return f"{name}.o"


def add_archive(scenario: Scenario, name: str, members: list[str], flags: str = "rcs") -> str:
    scenario.steps.append(Step(f"lib{name}.a", ["ar", TARGET, flags, f"lib{name}.a"], members))
    return f"lib{name}.a"


def add_library(scenario: Scenario, name: str, pieces: list[str], words: list[str]) -> str:
    path = f"lib{name}.so"
    command = [
        "ld.bfd", "-shared", "-rpath=$ORIGIN", add_object(scenario, name, pieces), "-o", path
    ]
    scenario.steps.append(Step(path, command, words))
    return path
