"""What the two families for Windows share: random objects and libraries, and the comparison.

The output cannot run here, so the referee is its bytes. Markers say what reached it: <U_x> for the
object x, <S_x> for a section, <I_x> for an initializer, <D_x> for a definition in x, and <B_x_f>
for a pointer that shows what f is bound to in x.
"""

import re
import struct
from pathlib import Path
from random import Random
from typing import Any, Optional

from frame import Linker, Outcome, Scenario, Step, predict, run

GNU = "x86_64-w64-mingw32-"
START = ".text; .globl start; start: ret"
SYMBOLS = [f"f{number}" for number in range(8)]
INLINE = ["c0", "c1", "c2"]
TABLES = [".CRT$XCU", ".CRT$XCU", ".CRT$XCC", ".CRT$XCT00500", ".CRT$XIU", ".ctors", ".ctors.65335"]


def marked(name: str) -> str:
    return f'.balign 8; {name}: .ascii "<{name}>"; .balign 8'


def definition(unit: str, name: str, section: str, needs: list[str]) -> str:
    pointers = "".join(f"; .quad {other}" for other in needs)
    return (
        f'.section {section}; .balign 8; {name}: .ascii "<D_{unit}>"; '
        f"{marked(f'S_{unit}_{name}')}{pointers}"
    )


def probe(unit: str, name: str) -> str:
    return f'.section .xdata,"dr"; .balign 8; .ascii "<B_{unit}_{name}>"; .balign 8; .quad {name}'


def initializer(name: str, table: str, comdat: str = "") -> str:
    return (
        f'.text; .balign 8; I_{name}: .ascii "<I_{name}>"; '
        f'.section {table},"dr"{comdat}; .balign 8; .quad I_{name}'
    )


def directive(text: str) -> str:
    return f'.section .drectve,"yn"; .ascii " {text}"'


class Maker:
    """Makes the files of one link. Only llvm-mc knows the syntax for COMDATs."""

    def __init__(self, random: Random, mingw: bool) -> None:
        self.random, self.mingw = random, mingw
        self.scenario = Scenario()
        self.imports: list[str] = []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def used_symbol(self) -> str:
        return self.random.choice(SYMBOLS * 2 + self.imports)

    def definitions(self, unit: str, names: list[str]) -> list[str]:
        pieces = []
        for name in names:
            kind = self.random.choices(["globl", "weak", "common"], [12, 2, 1])[0]
            needs = [self.used_symbol()] if self.chance(0.4) else []
            if kind == "common":
                pieces.append(f".comm {name}, 8")
            else:
                section = f'.data${unit}{name},"dw"'
                pieces.append(f".{kind} {name}; " + definition(unit, name, section, needs))
        return pieces

    def inline_variable(self, unit: str) -> list[str]:
        name = self.random.choice(INLINE)
        needs = [self.used_symbol()] if self.chance(0.3) else []
        pieces = [f".globl {name}; " + definition(unit, name, f'.data${name},"dw",discard,{name}', needs)]
        if self.chance(0.5):
            pieces.append(probe(unit, name))
        # GNU ld links every copy of an associated section, and leaves the rest to a guard variable.
        if not self.mingw and self.chance(0.5):
            pieces[0] += "; " + initializer(f"{unit}_{name}_C", ".CRT$XCU", f",associative,{name}")
        return pieces

    def references(self, unit: str, defined: list[str]) -> list[str]:
        names = {self.used_symbol() for _ in range(self.random.randrange(3))} - set(defined)
        return [f".weak {name}; " * self.chance(0.15) + probe(unit, name) for name in sorted(names)]

    def directives(self) -> list[str]:
        first, second = self.random.sample(SYMBOLS, 2)
        options = [f"-include:{first}", f"/INCLUDE:{first}", "/DEFAULTLIB:extra"]
        options.append(f"/alternatename:{first}=f{(int(first[1]) + 1) % len(SYMBOLS)}")
        chosen = self.random.choice(options[:1] if self.mingw else [*options, f"/EXPORT:{second}"])
        return [directive(chosen)] * self.chance(0.15)

    def assemble(self, name: str, pieces: list[str], head: str = "", comdats: bool = False) -> str:
        unit = f'.section .xdata,"dr"; .ascii "<U_{name}>"' + (head and f"; {head}")
        self.scenario.sources[f"{name}.s"] = [unit, *pieces]
        command = [GNU + "as", *["-mbig-obj"] * self.chance(0.2)]
        if comdats:
            command = ["llvm-mc", "-triple=x86_64-windows", "-filetype=obj"]
        self.scenario.steps.append(Step(f"{name}.o", [*command, f"{name}.s", "-o", f"{name}.o"]))
        return f"{name}.o"

    def object(self, name: str, definitions: int, head: str = "") -> str:
        defined = self.random.sample(SYMBOLS, definitions)
        pieces = self.definitions(name, defined) + self.references(name, defined)
        for number in range(self.random.randrange(3)):
            table = self.random.choice(TABLES)
            kind = "L" if table.startswith(".ctors") else table[6]
            pieces.append(initializer(f"{name}_{number}_{kind}", table))
        comdats = self.chance(0.25)
        pieces += self.inline_variable(name) if comdats else []
        return self.assemble(name, pieces + self.directives(), head, comdats)

    def archive(self, path: str, members: list[str]) -> str:
        tool = ["llvm-ar", "rcs"] if self.chance(0.3) else [GNU + "ar", "rcs"]
        self.scenario.steps.append(Step(path, [*tool, path], members))
        return path

    def random_archive(self, name: str, path: str) -> str:
        count = self.random.randint(1, 3)
        members = [self.object(f"{name}{i}", self.random.randint(0, 2)) for i in range(count)]
        return self.archive(path, members)

    def last_resort(self, path: str) -> str:
        """Defines whatever is still missing, so that most links succeed."""
        self.scenario.sources["last.def"] = ["LIBRARY last.dll\nEXPORTS", *SYMBOLS]
        tool = ["llvm-dlltool", "-m", "i386:x86-64", "-d", "last.def", "-l", path]
        self.scenario.steps.append(Step(path, tool))
        return path

    def dll(self, name: str, path: str) -> str:
        """A DLL and its import library, of long members or of short ones."""
        function, variable = f"{name}f", f"{name}v"
        self.imports += [function, f"__imp_{function}", f"__imp_{variable}"]
        self.imports += [variable] * self.mingw
        exports = directive(f"-export:{function} -export:{variable},data")
        code = f".text; .globl {function}; {function}: ret; .data; .globl {variable}; {variable}: .quad 0"
        source = self.assemble(f"{name}_code", [], f"{code}; {exports}")
        command = [GNU + "ld", "-shared", "-o", f"{name}.dll", "--out-implib", path]
        if self.chance(0.5):
            command = ["lld-link-19", "/dll", "/noentry", f"/out:{name}.dll", f"/implib:{path}"]
        self.scenario.steps.append(Step(path, [*command, source]))
        return path

    def main(self) -> str:
        return self.object("main", 0, START)


class Image:
    def __init__(self, data: bytes) -> None:
        self.data = data
        (header,) = struct.unpack_from("<I", data, 0x3C)
        count, optional = struct.unpack_from("<H12xH", data, header + 6)
        (self.base,) = struct.unpack_from("<Q", data, header + 48)
        table = header + 24 + optional
        self.sections = [struct.unpack_from("<12xIII", data, table + 40 * i) for i in range(count)]

    def markers(self, kind: str) -> list[str]:
        return [name.decode() for name in re.findall(rb"<%b_(\w+)>" % kind.encode(), self.data)]

    def marker_behind(self, position: int) -> Optional[str]:
        """The marker that the pointer at this position of the file points at."""
        target = struct.unpack_from("<Q", self.data, position)[0] - self.base
        for address, size, offset in self.sections:
            if address <= target < address + size:
                found = re.match(rb"<(\w+)>", self.data[offset + target - address :][:64])
                return found[1].decode() if found else None
        return None

    def initializers(self, runs_ctors: bool) -> list[str]:
        """In the order in which the C runtime would call them."""
        behind = (self.marker_behind(at) for at in range(0, len(self.data) - 7, 8))
        names = [name for name in behind if name and name[0] == "I"]
        tables = {kind: [name for name in names if name[-1] == kind] for kind in "ICL"}
        return tables["I"] + tables["C"] + tables["L"][::-1] * runs_ctors


def stem(path: str) -> str:
    return re.split(r"[(/]", path)[-1].removeprefix("lib").split(".")[0]


def compare_bindings(outcome: Outcome, image: Image, prediction: Any) -> None:
    bindings = {stem(unit): names for unit, names in prediction["bindings"].items()}
    for found in re.finditer(rb"<B_([a-z0-9]+)_([fc]\d)>", image.data):
        unit, name = found[1].decode(), found[2].decode()
        real = image.marker_behind((found.end() + 7) // 8 * 8)
        if real:
            predicted = bindings.get(unit, {}).get(name) or "nothing"
            outcome.check(f"binding of {name}", real[2:], stem(predicted))


def compare_image(outcome: Outcome, image: Image, prediction: Any, mingw: bool) -> None:
    units = prediction["units"]
    objects = [unit for unit in units if unit["kind"] in ("object", "member", "lazy")]
    outcome.check(
        "objects",
        sorted(image.markers("U")),
        sorted(stem(u["member"] or u["file"]) for u in objects for _ in range(u["copies"])),
    )
    outcome.check(
        "libraries",
        sorted({name.decode() for name in re.findall(rb"(d\d|last)\.dll\0", image.data)}),
        sorted({stem(unit["file"]) for unit in units if unit["kept"] and unit not in objects}),
    )
    real = {f"S_{name}" for name in image.markers("S")}
    predicted = {n for n, fate in prediction["fates"].items() if n[:2] == "S_" and fate == "kept"}
    outcome.check("sections only here", sorted(real - predicted), sorted(predicted - real))
    order = [name for name in prediction["order"] if name.startswith("I_")]
    outcome.check("order", image.initializers(runs_ctors=mingw), order)
    compare_bindings(outcome, image, prediction)


def compare(linker: Linker, scenario: Scenario, folder: Path) -> Outcome:
    words = scenario.words()
    output = folder / "out.exe"
    output.unlink(missing_ok=True)
    real = run([*linker.command, *words], folder)
    prediction = predict(linker, words, folder)
    outcome = Outcome(linked=real.returncode == 0)
    if outcome.linked == bool(prediction["faults"]):
        what = "links" if outcome.linked else "fails"
        outcome.check(what, real.stderr.strip()[:400] or real.returncode, prediction["faults"])
    elif outcome.linked:
        outcome.check("problems", [], prediction["problems"])
        compare_image(outcome, Image(output.read_bytes()), prediction, linker.kind != "lld-link")
    return outcome
