"""Writes the links that are timed. Each is a response file for g++, and is written only once."""

import shutil
import struct
import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent
TORCH = Path("/usr/lib/x86_64-linux-gnu/libtorch_cpu.so")
LTO_MEMBERS = 200
PLACEHOLDER, NEXT_PLACEHOLDER = b"THISONE", b"NEXTONE"


def run(words: list[str], folder: Path) -> str:
    if not shutil.which(words[0]):
        sys.exit(f"{words[0]} is missing: run ./bootstrap tools")
    return subprocess.run(words, cwd=folder, check=True, text=True, stdout=subprocess.PIPE).stdout


def compile_source(source: str, output: str, flags: list[str], folder: Path) -> None:
    run(["g++", "-std=c++17", *flags, "-c", str(SOURCES / source), "-o", output], folder)


def write_link(name: str, words: list[str], folder: Path) -> None:
    (folder / f"{name}.rsp").write_text("\n".join([*words, "-o", name, ""]))


def llvm_link(name: str, folder: Path) -> None:
    """`large` or `sparse`, against all of Debian's static LLVM 14 and clang 14."""
    headers, libraries = run(["llvm-config-14", "--includedir", "--libdir"], folder).split()
    compile_source(f"{name}.cc", f"{name}.o", ["-fno-rtti", "-w", f"-I{headers}"], folder)
    patterns = ("libclang[A-Z]*.a", "libLLVM*.a")
    archives = [str(path) for glob in patterns for path in sorted(Path(libraries).glob(glob))]
    group = ["-Wl,--start-group", *archives, "-Wl,--end-group"]
    shared = ["-lz", "-ltinfo", "-lz3", "-lffi", "-lxml2"]
    write_link(name, [f"{name}.o", "-Wl,--gc-sections", *group, *shared], folder)


def small_link(name: str, folder: Path) -> None:
    compile_source("small.cc", f"{name}.o", ["-O2"], folder)
    write_link(name, [f"{name}.o"], folder)


def torch_link(name: str, folder: Path) -> None:
    """`torch-caller`, `torch-extension`, or `torch-empty`: a program that only starts libtorch."""
    if not TORCH.exists():
        sys.exit(f"{TORCH} is missing: run ./bootstrap tools")
    libraries = ["-ltorch", "-ltorch_cpu", "-lc10"]
    if name == "torch-empty":
        (folder / "empty.c").write_text("int main(void) { return 0; }\n")
        write_link(name, ["empty.c", "-Wl,--no-as-needed", *libraries], folder)
        return
    compile_source(f"{name.replace('-', '_')}.cc", f"{name}.o", ["-O1", "-fPIC", "-w"], folder)
    kind = ["-shared"] if name == "torch-extension" else []
    write_link(name, [*kind, f"{name}.o", *libraries], folder)


def label(number: int) -> bytes:
    return b"M%06d" % number


def member_header(name: bytes, size: int) -> bytes:
    return b"%-16s%-12d%-6d%-6d%-8d%-10d`\n" % (name + b"/", 0, 0, 0, 644, size)


def write_archive(path: Path, template: bytes, numbers: range) -> None:
    """Copies of one object under other names: compiling 100,000 would take an hour."""
    template += b"\0" * (len(template) % 2)
    names = b"".join(b"step_%s\0" % label(number) for number in numbers)
    names += b"\0" * (len(names) % 2)
    index_size = 4 + 4 * len(numbers) + len(names)
    offsets = [8 + 60 + index_size + i * (60 + len(template)) for i in range(len(numbers))]
    with path.open("wb") as archive:
        archive.write(b"!<arch>\n" + member_header(b"", index_size))
        archive.write(struct.pack(f">{len(offsets) + 1}I", len(offsets), *offsets) + names)
        for number in numbers:
            member = template.replace(PLACEHOLDER, label(number))
            archive.write(member_header(label(number) + b".o", len(member)))
            archive.write(member.replace(NEXT_PLACEHOLDER, label(number + 1)))


def generated_link(name: str, folder: Path) -> None:
    """SHAPE-COUNT, where each of COUNT members registers a name.

    members    one archive, in which each member pulls in the next
    findings   one archive, of which nothing is extracted
    archives   the same members, each in an archive of its own
    """
    shape, count = name.split("-")[0], int(name.split("-")[1])
    parts = folder / f"{name}.parts"
    parts.mkdir(exist_ok=True)
    chain = ["-DCHAINED"] if shape == "members" else []
    ends = [f"-DFIRST=step_{label(0).decode()}", f"-DLAST=step_{label(count).decode()}"]
    compile_source("registry.cc", "main.o", ["-O2", *chain, *ends], parts)
    compile_source("member.cc", "member.o", ["-O2", *chain], parts)
    template = (parts / "member.o").read_bytes()
    step = 1 if shape == "archives" else count
    archives = [f"{parts.name}/lib{first}.a" for first in range(0, count, step)]
    for i, archive in enumerate(archives):
        write_archive(folder / archive, template, range(i * step, (i + 1) * step))
    write_link(name, [f"{parts.name}/main.o", *archives], folder)


def expected_names(count: int, folder: Path) -> str:
    """A file for --expect-file, with every name that the link members-COUNT registers."""
    path = folder / f"members-{count}.names"
    path.write_bytes(b"".join(label(number) + b"\n" for number in range(count)))
    return path.name


def lto_link(name: str, folder: Path) -> None:
    """An archive of GCC's IR, in which each member registers a name and pulls in the next."""
    parts = folder / f"{name}.parts"
    parts.mkdir(exist_ok=True)
    flags = ["-O2", "-flto", "-DCHAINED"]
    ends = ["-DFIRST=step_0", f"-DLAST=step_{LTO_MEMBERS}"]
    compile_source("registry.cc", "main.o", [*flags, *ends], parts)
    members = [f"{number}.o" for number in range(LTO_MEMBERS)]
    for number, member in enumerate(members):
        names = [f"-Dstep_THISONE=step_{number}", f"-Dstep_NEXTONE=step_{number + 1}"]
        compile_source("member.cc", member, [*flags, *names, f'-DNAME="op{number}"'], parts)
    run(["gcc-ar", "rcs", "libir.a", *members], parts)
    write_link(name, ["-O2", "-flto", f"{parts.name}/main.o", f"{parts.name}/libir.a"], folder)


def link_words(name: str, folder: Path) -> list[str]:
    writers = {"large": llvm_link, "sparse": llvm_link, "small": small_link, "lto": lto_link}
    writers |= {f"torch-{kind}": torch_link for kind in ("caller", "extension", "empty")}
    if not (folder / f"{name}.rsp").exists():
        print(f"writing {folder / name}.rsp", file=sys.stderr)
        writers.get(name, generated_link)(name, folder)
    return ["g++", f"@{name}.rsp"]
