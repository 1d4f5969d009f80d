"""Links written by hand: each situation in which the ELF linkers are known to differ, or to agree
where one might not expect it. The real linkers supply the right answers.

A row is a line and its files. A word NAME[...] makes a file, and stands for it on the line:

    x.o[...]   an object     a.a[...|...]   an archive's members     s.so[...]   a library

Inside the brackets: +f defines f (w+f weakly, c+f as common, f+f as a function), >f refers to it
(w>f weakly, d>f from a dead section, h>f as hidden), and ?f prints what it reaches. A word that
starts with - or lib goes to the library's own link, and any other is a key of PIECES. A ! before
the word keeps the file off the line. Every file also has an initializer. A member written as
OLD~NEW is made again after its archive, which leaves a thin archive's index stale.
"""

import re

from elf_pieces import LOADER, add_archive, add_library, add_object, define, initializer
from elf_pieces import new_scenario, refer
from frame import Scenario, Step

PIECES = {
    "f@@V": ".globl impl; define {u}, impl, object; .symver impl, f@@V",
    "f@V": ".globl impl; define {u}, impl, object; .symver impl, f@V",
    "use_f@V": '.symver old, f@V; .section .data.root,"awR"; .quad old',
    "declare_f": ".globl f",
    "hide_f": ".hidden f",
    "protect_f": ".protected f",
    "entry": '.section tab,"aw"; entry {u}_e',
    "retained_entry": '.section tab,"awR"; entry {u}_e',
    "walk": ".text; walk __start_tab, __stop_tab, 32",
    "weak_walk": ".weak __start_tab, __stop_tab; .text; walk __start_tab, __stop_tab, 32",
    "dotted": '.section .tab.{u},"aw"; entry {u}_d',
    "dotted_walk": ".text; walk begin, finish, 32",
    "initcall": '.section .initcall,"aw"; marker {u}_i',
    "typed": '.section .odd,"aw",@init_array; marker {u}_t',
    "follows_f": '.section tab,"awo",@progbits,S_{u}_f; entry {u}_follower',
    "ctors": '.section .ctors,"aw"; initializer {u}_1; initializer {u}_2',
    "early": '.section .init_array.00101,"aw"; initializer {u}_early',
    "early_ctors": '.section .ctors.65434,"aw"; initializer {u}_early_ctors',
    "preinit": '.section .preinit_array,"aw"; initializer {u}_pre',
    "group": '.section .data.g,"awG",@progbits,g,comdat; .weak g; g: marker {u}_g;'
    ' .section .data.g2,"awG",@progbits,g,comdat; marker {u}_g2;'
    ' .section .init_array,"awG",@init_array,g,comdat; initializer {u}_g',
}

START = 'start; .section .data.anchor,"awR"; .byte 0'  # INSERT needs a .data that survives
TABLE = "SECTIONS {{ .tabs : ALIGN(8) {{ begin = .; {} finish = .; }} }} INSERT AFTER .data;"
LAYOUT = """ENTRY(_start) SECTIONS {{ . = 0x400000 + SIZEOF_HEADERS; .text : {{ *(.text*) }}
  . = ALIGN(4096); .rodata : {{ *(.rodata*) *(.unit) }} . = ALIGN(4096);
  .init_array : ALIGN(8) {{ __init_array_start = .; {} __init_array_end = .; }}
  .tabs : ALIGN(8) {{ begin = .; {} finish = .; }} .data : {{ *(.data*) }}
  .got : {{ *(.got*) }} }}"""
TEXTS = {
    "v.map": "V { global: *; };",
    "local.map": '{ global: g; extern "C++" { "ns::h()"; }; local: *; };',
    "g.map": "{ global: g; local: *; };",
    "f.list": "{ f; };",
    "extern.ld": "EXTERN(f)",
    "group.ld": "/* two archives */ GROUP ( liba.a -lb )",
    "input.ld": "INPUT(liba.a libb.a)",
    "needed.ld": "GROUP(AS_NEEDED(libs.so))",
    "include.ld": "INCLUDE keep.ld",
    "sub/beside.ld": "INPUT(deep.ld)",
    "sub/deep.ld": "INPUT(liba.a)",
    "keep.ld": TABLE.format("KEEP(*(SORT(.tab.*)))"),
    "plain.ld": TABLE.format("*(.tab.*)"),
    "exclude.ld": TABLE.format("KEEP(*(EXCLUDE_FILE(*x.o) .tab.*)) KEEP(*liba.a:*(.tab.a0))"),
    "discard.ld": "SECTIONS { /DISCARD/ : { x.o(.init_array) } } INSERT AFTER .data;",
    "provide.ld": "PROVIDE(f = g);",
    "chain.ld": "PROVIDE(g = h); PROVIDE(f = g);",
    "default.ld": "f = DEFINED(f) ? f : g;",
    "setting.ld": "SIZE = 2K; chosen = SIZE >= 0x800 && !DEFINED(h) ? f : g;",
    "full.ld": LAYOUT.format("KEEP(*(.init_array)) KEEP(*(.init_array.*))", "KEEP(*(.tab.*))"),
    "unkept.ld": LAYOUT.format("*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array)", "*(.tab.*)"),
}

WHOLE, END, GC = "--whole-archive", "--no-whole-archive", "--gc-sections"
STATIC = "-static -z norelro"
EXCLUDE = "--exclude-libs=ALL"
VERSIONED = "--version-script=v.map"
ROWS = {
    # Extraction
    "only in an earlier archive": "a.a[+f] main.o[>f]",
    "before and after the referrer": "a.a[+f] main.o[>g] b.a[+g >f] c.a[+f]",
    "before and after, in one archive": "main.o[>g] a.a[+f|+g >f|+f]",
    "weak, then strong": "main.o[?f] a.a[w+f] b.a[+f]",
    "weak in an object": "x.o[w+f] main.o[?f] a.a[+f]",
    "archive, then object": "main.o[>f] a.a[+f] x.o[+f]",
    "common against data, function and common": "main.o[c+f c+g c+h] a.a[+f|f+g|c+h]",
    "reference to a member's common": "main.o[>f] a.a[c+f]",
    "references of a dropped library": "main.o[] --as-needed s.so[>f] a.a[+f]",
    "references of a kept library": "main.o[] s.so[w>f >g] a.a[+f|+g]",
    "versioned reference of a library": f"main.o[] t.so[+f {VERSIONED}] s.so[>f libt.so] a.a[+f]",
    "the same, the library unnamed": f"main.o[] !t.so[+f {VERSIONED}] s.so[>f libt.so] a.a[+f]",
    "reference of a dependency": "main.o[] !t.so[>f] s.so[libt.so] a.a[+f] --allow-shlib-undefined",
    "archive, object, library": "a.a[+f] main.o[?f] s.so[+f]",
    "archive, library, object": "a.a[+f] s.so[+f] main.o[?f]",
    "needless library, object, archive": "--as-needed s.so[+f] main.o[?f] a.a[+f]",
    "weak member, strong library": "main.o[?f] a.a[w+f] s.so[+f]",
    "hidden reference": "main.o[h>f] s.so[+f] a.a[+f]",
    "weak hidden reference": "main.o[w>f hide_f] s.so[+f]",
    "the same, with a member": "main.o[w>f hide_f] s.so[w+f] a.a[+f]",
    "protected reference": "main.o[>f protect_f] s.so[+f]",
    "weak protected reference": "main.o[w>f protect_f] s.so[+f]",
    "default version": f"main.o[>f] a.a[f@V|f@@V] {VERSIONED}",
    "reference with a version": f"main.o[use_f@V] --as-needed s.so[+f {VERSIONED}]",
    "options that pull": "main.o[declare_f] a.a[+f|+g|+h] -u g -u missing",
    "options that do not pull": "main.o[w>f weak_walk] a.a[+f|+g|retained_entry] -E -init=g"
    " --export-dynamic-symbol=f --dynamic-list=f.list",
    "entry point": "x.o[] a.a[+f|+g] -e f",
    "required": "main.o[] a.a[+f] --require-defined=f",
    "glob": "main.o[] a.a[+fa|+fb|+g] --undefined-glob=f*",
    "alias before": "main.o[] --defsym x=f a.a[+f]",
    "alias after": "main.o[] a.a[+f] --defsym x=f",
    "alias at the end of a group": "main.o[] -( a.a[+f] --defsym x=f -)",
    "alias after a group": "main.o[] -( a.a[+f] -) --defsym x=f",
    "alias of a common": "main.o[>f c+g] --defsym f=g a.a[+f]",
    "assigned and referenced": "main.o[?f +g] a.a[+f] --defsym f=g",
    "wrapped": "main.o[?f] a.a[+f|+__wrap_f] --wrap=f",
    "wrapped but unreferenced": "main.o[] a.a[+f|+__wrap_f] --wrap=f",
    "lazy objects": "main.o[>f] --start-lib x.o[+g] y.o[+f >g] z.o[+h] --end-lib",
    "whole lazy objects": f"main.o[] {WHOLE} --start-lib x.o[+g] --end-lib {END}",
    "no index": "main.o[>f] a.a:rcS[+f]",
    "no index, whole": f"main.o[] {WHOLE} a.a:rcS[+f] {END}",
    "thin": "main.o[>f] a.a:rcsT[+g|+f]",
    "stale index, definition gone": "main.o[>f] a.a:rcsT[+f~+g] b.a[+f]",
    "stale index, definition added": "main.o[>f] a.a:rcsT[+g~+f] b.a[+f]",
    "stale index, only definition added": "main.o[>f] a.a:rcsT[+g~+f]",
    "EXTERN before": "main.o[] extern.ld a.a[+f]",
    "EXTERN after": "main.o[] a.a[+f] extern.ld",
    "PROVIDE": "main.o[?f] provide.ld a.a[+g]",
    "PROVIDE before the use": "provide.ld main.o[>f] a.a[+g]",
    "PROVIDE, unused": "main.o[] provide.ld a.a[+g]",
    "PROVIDE, then a member": "main.o[?f] x.o[+g] provide.ld a.a[+f]",
    "PROVIDE, then an object": "main.o[?f] x.o[+g] provide.ld y.o[+f]",
    "PROVIDE in a chain": f"main.o[?f] chain.ld x.o[+h] {GC}",
    "DEFINED, by itself": "main.o[?f] x.o[+g] default.ld y.o[+f]",
    "DEFINED, with a constant": "main.o[] setting.ld a.a[+f|+g]",
    "INCLUDE": f"main.o[dotted_walk] x.o[dotted] {GC} -T include.ld",
    "GROUP": "main.o[>f] !a.a[+g] !b.a[+f >g] group.ld",
    "INPUT": "main.o[>f] !a.a[+g] !b.a[+f >g] input.ld",
    "whole through a script": f"main.o[] !a.a[+g] !b.a[+f] {WHOLE} input.ld {END}",
    "beside the script": "main.o[>f] !a.a[+f] sub/beside.ld",
    "static search": "main.o[?f] !a.a[+f] !a.so[+f] -Bstatic -la -Bdynamic",
    "static search, popped": "main.o[?f ?g] !a.a[+f] !a.so[+f] !b.a[+g] !b.so[+g]"
    " --push-state -Bstatic -la --pop-state -lb -Bdynamic",
    "static search, last": "main.o[] !s.so[] --as-needed -ls --push-state -Bstatic --pop-state",
    "static PIE": "main.o[?f ctors] !a.a[+f early|+g] !a.so[+f] -static -pie --no-dynamic-linker"
    f" -z text -la {GC} -E",
    "static PIE and a library": "main.o[] -static -pie --no-dynamic-linker --as-needed s.so[]",
    "search prefers shared": f"main.o[?f] !a.a[+f] !a.so[+f] {WHOLE} -la {END}",
    "exact search": "main.o[?f] !a.a[+f] !a.so[+f] -l:liba.a",
    "relocatable": "main.o[>f] a.a[+f|+g] -r",
    "relocatable with a duplicate": "main.o[+f] x.o[+f] -r",
    # Naming a library twice
    "plain, then whole": f"main.o[] !a.a[+f] -la {WHOLE} -la {END}",
    "plain, then whole, by path": f"main.o[] a.a[+f] {WHOLE} liba.a {END}",
    "pulled, then whole": f"main.o[>f] a.a[+f] {WHOLE} liba.a {END}",
    "whole twice": f"main.o[] !a.a[] {WHOLE} -la -la {END}",
    "whole twice, by path": f"main.o[] {WHOLE} a.a[] liba.a {END}",
    "needless, then forced": "main.o[] !s.so[] --as-needed -ls --no-as-needed -ls",
    # --as-needed
    "weak use": "main.o[w>f] --as-needed s.so[+f]",
    "weak use of what it wants": "--as-needed s.so[>f] main.o[w>f] a.a[+f]",
    "the same, defined by another": "--as-needed s.so[>f] main.o[w>f] t.so[+f]",
    "the same, defined nowhere": "--as-needed s.so[>f] main.o[w>f]",
    "dead use": f"main.o[d>f] --as-needed s.so[+f] {GC}",
    "use by -u": "main.o[] --as-needed s.so[+f] -u f",
    "use after the library": "--as-needed s.so[+f] main.o[>f]",
    "defined later": "main.o[>f] --as-needed s.so[+f] x.o[+f]",
    "use by a common": "main.o[c+f] --as-needed s.so[+f]",
    "use by a library": "main.o[] t.so[>f] --as-needed s.so[+f]",
    "use by a dependent": "main.o[] !s.so[+f] t.so[>f libs.so] --as-needed -ls",
    "weak library, strong library": "main.o[?f] --as-needed s.so[w+f] t.so[+f]",
    "AS_NEEDED": "main.o[] !s.so[] needed.ld",
    "library in a group": "main.o[>g] --as-needed -( s.so[+f] a.a[+g >f] -)",
    # What libraries leave undefined
    "beside an incomplete library": "main.o[] !u.so[] t.so[libu.so] s.so[>f]",
    "beside a needless incomplete one": "main.o[] !u.so[] s.so[>f] --as-needed t.so[libu.so]",
    "defined, wanted, hidden": "main.o[>f] t.so[+f] s.so[>f] a.a[+__wrap_f hide_f] --wrap=f",
    "wanted, defined, hidden": "main.o[>f] s.so[>f] t.so[+f] a.a[+__wrap_f hide_f] --wrap=f",
    # --gc-sections
    "roots by name": f"main.o[] x.o[initcall dotted entry ctors preinit] {GC}",
    "roots by type": f"x.o[typed] {GC} -shared",
    "table": f"main.o[walk] x.o[entry] {GC}",
    "table with one retained": f"main.o[walk] x.o[entry] y.o[retained_entry] {GC}",
    "table walked by dead code": f"main.o[d>__start_tab] x.o[entry] {GC}",
    "bound made local": f"main.o[+g d>__start_tab] x.o[entry] {GC} -shared"
    " --version-script=g.map",
    "start-stop-gc": f"main.o[weak_walk] x.o[entry] {GC} -z start-stop-gc",
    "nostart-stop-gc": f"main.o[walk] x.o[entry] {GC} -z nostart-stop-gc",
    "link order": f"main.o[weak_walk >f] x.o[+f follows_f] {GC}",
    "link order, dead parent": f"main.o[weak_walk] x.o[+f follows_f] {GC}",
    "groups": f"main.o[>g] x.o[group] y.o[group] {GC}",
    "wanted by libraries": f"main.o[+f +g] s.so[>g] --as-needed t.so[>f] {GC}",
    "defined by a library too": f"main.o[w+f +g w+h] s.so[w+f w+g +h ?f ?g ?h] {GC}",
    "exports": f"main.o[+f +h hide_f >g] a.a[+g +i] {GC} -E --exclude-libs=liba.a",
    "hidden, then a library's": f"main.o[+f hide_f] s.so[+f] {GC}",
    "a library's, then hidden": f"s.so[+f] main.o[+f hide_f] {GC}",
    "hidden between libraries": f"s.so[+f] main.o[+f hide_f] t.so[+f] {GC}",
    "hidden, a library's, used": f"main.o[+f hide_f] s.so[+f] x.o[d>f] {GC}",
    "hidden, a library's, wanted": f"main.o[+f hide_f] s.so[+f] t.so[w>f] {GC}",
    "exported, then hidden": f"main.o[+f] x.o[hide_f d>f] {GC} -E",
    "listed, then replaced": f"main.o[w+f] x.o[+f] {GC} --dynamic-list=f.list",
    "requested, then replaced": f"main.o[w+f] x.o[+f] {GC} --export-dynamic-symbol=f",
    "excluded, then replaced": f"main.o[>g] a.a[+g w+f] x.o[+f] {GC} -shared {EXCLUDE}",
    "replaced by an excluded one": f"main.o[>g w+f] a.a[+g +f] {GC} -shared {EXCLUDE}",
    "hidden duplicate": f"main.o[+f] x.o[+f hide_f] -z muldefs {GC} -E",
    "excluded, then a dependency's": f"main.o[d>f] !t.so[+f] s.so[libt.so] a.a[+f] {GC} {EXCLUDE}",
    "wanted alias of an excluded one": f"main.o[] s.so[w>f >h] a.a[+g +h] --defsym f=g {GC}"
    f" {EXCLUDE} --allow-shlib-undefined",
    "aliased, wanted, excluded": f"main.o[] --defsym x=f s.so[>f] a.a[+f] {GC} {EXCLUDE}",
    "wanted, aliased, excluded": f"main.o[] s.so[>f] --defsym x=f a.a[+f] {GC} {EXCLUDE}",
    "all exported, but static": f"main.o[+f +g] {GC} -E --export-dynamic-symbol=g {STATIC}",
    "excluded second copy": f"main.o[group >f] a.a[+f group] {GC} -E {EXCLUDE}",
    "version script": f"x.o[+f +g +_ZN2ns1hEv] {GC} -shared --version-script=local.map",
    "KEEP": f"main.o[dotted_walk] x.o[dotted] a.a[dotted] {GC} -T keep.ld",
    "no KEEP": f"main.o[dotted_walk] x.o[dotted] {GC} -T plain.ld",
    "EXCLUDE_FILE": f"main.o[] x.o[dotted] y.o[dotted] {WHOLE} a.a[dotted] {END}"
    f" {GC} -T exclude.ld",
    "DISCARD": "main.o[] x.o[] -T discard.ld",
    "own layout": f"main.o[dotted_walk] x.o[dotted early] {GC} -T full.ld {STATIC}",
    "own layout, no KEEP": f"main.o[dotted_walk] x.o[dotted early] {GC} -T unkept.ld {STATIC}",
    # Order and binding
    "members": "main.o[>b >c] a.a[+a|+b >a|+c]",
    "stages": "main.o[ctors] x.o[early early_ctors preinit] y.o[early ctors] s.so[]",
    "libraries": "main.o[] !u.so[] !v.so[libu.so] s.so[libv.so libu.so] t.so[] w.so[libu.so]",
    "interposition": "main.o[+f ?f] s.so[+f ?f] t.so[+f ?f -Bsymbolic] u.so[+f ?f protect_f]",
    "hidden in the program": "main.o[+f hide_f ?f] s.so[+f ?f] t.so[+f ?f]",
}


def piece(unit: str, word: str) -> str:
    match = re.fullmatch(r"([wcfdh]?)([+>?])(\w+)", word)
    if not match:
        return PIECES[word].format(u=unit)
    how, what, name = match.groups()
    if what == "?":
        return f"probe {unit}, {name}"
    if what == ">":
        return f".hidden {name}; " * (how == "h") + refer(
            unit, name, "dead" * (how == "d"), how == "w"
        )
    if how == "c":
        return f".comm {name},8,8"
    return define(
        unit, name, "weak" if how == "w" else "globl", "function" if how == "f" else "object"
    )


def pieces(unit: str, text: str) -> list[str]:
    words = [word for word in text.split() if not word.startswith(("-", "lib"))]
    return [initializer(unit)] + [piece(unit, word) for word in words]


def add_file(scenario: Scenario, name: str, kind: str, text: str) -> str:
    if kind == "o":
        return add_object(scenario, name, pieces(name, text), START * (name == "main"))
    if kind == "so":
        words = [word for word in text.split() if word.startswith(("-", "lib"))]
        return add_library(scenario, name, pieces(name, text), words)
    parts = {f"{name}{i}": part for i, part in enumerate(text.split("|"))}
    members = [add_object(scenario, u, pieces(u, part.split("~")[0])) for u, part in parts.items()]
    archive = add_archive(scenario, name, members, kind[2:] or "rcs")
    for unit, part in parts.items():
        if "~" in part:
            scenario.sources[f"{unit}.new.s"] = [f"unit {unit}", *pieces(unit, part.split("~")[1])]
            remake = ["as", "macros.s", f"{unit}.new.s", "-o", f"{unit}.o"]
            scenario.steps.append(Step(f"{unit}.o", remake))
    return archive


def scenario_of(row: str) -> Scenario:
    scenario = new_scenario()
    scenario.sources.update({name: [text] for name, text in TEXTS.items()})
    if not {"-r", "-shared", "-static"} & set(row.split()):
        scenario.fixed += ["-pie", "-dynamic-linker", LOADER]
    for off, name, kind, text, word in re.findall(r"(!?)(\w+)\.([\w:]+)\[(.*?)\]|(\S+)", row):
        word = word or add_file(scenario, name, kind, text)
        scenario.line += [] if off else [[word]]
    return scenario


def rows() -> dict[str, Scenario]:
    return {name: scenario_of(row) for name, row in ROWS.items()}
