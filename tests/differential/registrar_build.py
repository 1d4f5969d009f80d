"""Turns a seed's choices into files and commands, builds them, and runs the programs."""

import json
import os
import shlex
import shutil
import subprocess
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from registrar_choices import Choices, cxx, describe, gcc
from registrar_plugin import Item, invent_items, plugin_files
from registrar_registry import registry_files

# Each target's triple and emulator.
TARGETS = {
    "x86-64": ("", ""),
    "aarch64": ("aarch64-linux-gnu", "qemu-aarch64"),
    "arm": ("arm-linux-gnueabihf", "qemu-arm"),
    "riscv64": ("riscv64-linux-gnu", "qemu-riscv64"),
}

OPTIONS = {
    "instrumentation": {
        "stack-protector": "-fstack-protector-all",
        "undefined-trap": "-fsanitize=undefined -fno-sanitize=vptr -fsanitize-undefined-trap-on-error",
        **{name: f"-fsanitize={name}" for name in ("address", "undefined", "thread", "leak", "memory")},
        "gcov": "--coverage",
        "profile": "-fprofile-instr-generate -fcoverage-mapping",
        "trace-pc": "-fsanitize-coverage=trace-pc-guard,trace-cmp",
        "functions": "-finstrument-functions",
    },
    "lto": {"full": "-flto", "thin": "-flto=thin"},
    "code": {
        "no-plt": "-fno-plt", "gc-sections": "-ffunction-sections -fdata-sections", "debug": "-g",
        "medium": "-mcmodel=medium", "large": "-mcmodel=large", "retpoline": "-mretpoline",
        "cet": "-fcf-protection=full", "haswell": "-march=haswell", "block-sections": "-fbasic-block-sections=all",
        "branch-protection": "-mbranch-protection=standard", "inline-atomics": "-march=armv8.2-a",
        "tiny": "-mcmodel=tiny", "absolute": "-mcmodel=large",
        "arm": "-marm", "long-calls": "-mlong-calls",
        "no-relax": "-mno-relax", "save-restore": "-msave-restore",
    },
}


class Unbuildable(Exception):
    """A fault of the generator or of the tools, which says nothing about regaudit."""


@dataclass
class Program:
    choices: str
    lost: list[Item]
    kept: list[Item]
    sources: dict[str, str]
    steps: list[list[str]]
    links: dict[str, list[str]]  # "lost" and "twin", each of which is also its output's name
    runner: list[str]


def tool(c: Choices, name: str) -> str:
    triple = TARGETS[c.target][0]
    return f"{triple}-{name}" if triple else name


@cache
def libcxx_folder() -> Path:
    tools = Path(__file__).parents[1] / "lib/tools.sh"
    return Path(subprocess.check_output(["bash", "-c", '. "$0" && echo "$LIBCXX_PREFIX"', tools], text=True).strip())


def driver(c: Choices) -> list[str]:
    """The compiler, with the options that compiling and linking share."""
    if gcc(c):
        words = [tool(c, "g++" if cxx(c) else "gcc")]
    else:
        triple = TARGETS[c.target][0]
        words = [c.compiler.replace("clang", "clang++") if cxx(c) else c.compiler]
        words += [f"--target={triple}"] if triple else []
    words.append(c.level)
    for dimension, options in OPTIONS.items():
        words += options.get(getattr(c, dimension), "").split()
    if gcc(c) and c.code == "retpoline":
        words[-1:] = ["-mindirect-branch=thunk", "-mfunction-return=thunk"]
    if c.target == "riscv64" and not gcc(c):
        words.append("-gdwarf-4" if c.code == "debug" else "-g0")  # GNU ld 2.40 lacks clang's newer relocations
    return words


def compile_step(c: Choices, source: str, for_library: bool) -> list[str]:
    position = "-fPIC" if for_library else {"pie": "-fPIE", "pic": "-fPIC"}.get(c.position, "-fno-pic")
    words = [*driver(c), position, "-w", "-std=gnu++17" if cxx(c) else "-std=gnu11"]
    if c.library == "libc++":
        words += ["-nostdinc++", "-isystem", str(libcxx_folder() / "include/c++/v1")]
    return [*words, "-c", source]


def link_step(c: Choices, inputs: list[str], output: str) -> list[str]:
    words = driver(c)
    if c.lto != "none" and not gcc(c):
        words.append("-fuse-ld=lld" if c.compiler == "clang" else "-fuse-ld=lld-19")
    if output.endswith(".so"):
        words += ["-shared", "-fPIC"]
    else:
        words.append({"fixed": "-no-pie", "static": "-static"}.get(c.position, "-pie"))
    words += ["-Wl,--gc-sections"] if c.code == "gc-sections" else []
    words += inputs
    words += ["-L.", "-Wl,-rpath,$ORIGIN"] if c.home == "library" else []
    if c.library == "libc++":
        folder = libcxx_folder() / "lib"
        words += ["-nostdlib++", f"{folder}/libc++.so.1", f"{folder}/libc++abi.so.1", f"-Wl,-rpath,{folder}"]
    return [*words, "-o", output]


def archive_step(c: Choices, name: str) -> list[str]:
    words = [tool(c, "ar"), "rcs"]
    if c.lto != "none":
        # lld 19 needs no index, and the llvm-ar that is installed cannot read its bitcode.
        words = {"gcc": [tool(c, "gcc-ar"), "rcs"], "clang": ["llvm-ar", "rcs"], "clang-19": ["ar", "rcS"]}[c.compiler]
    return [*words, f"lib{name}.a", f"{name}.o"]


def plugin_words(c: Choices) -> dict[str, list[str]]:
    if c.loss == "as-needed":
        lost = ["-Wl,--push-state,--as-needed", "-lplugin", "-Wl,--pop-state"]
        whole = ["-Wl,--push-state,--no-as-needed", "-lplugin", "-Wl,--pop-state"]
    else:
        lost, whole = ["libplugin.a"], ["-Wl,--whole-archive", "libplugin.a", "-Wl,--no-whole-archive"]
    twin = {"object": ["plugin.o"], "whole": whole, "undefined": ["-Wl,-u,plugin_anchor", *lost]}[c.twin]
    return {"lost": lost, "twin": twin}


def generate(c: Choices) -> Program:
    lost, kept = invent_items(c)
    header, registry = registry_files(c)
    plugin, main = plugin_files(c, lost, kept)
    suffix = ".cc" if cxx(c) else ".c"
    units = {name: text for name, text in (("main", main), ("plugin", plugin), ("registry", registry)) if text}
    shared = {"registry": c.home == "library", "plugin": c.loss == "as-needed"}
    steps = [compile_step(c, name + suffix, shared.get(name, False)) for name in units]
    home = {"object": ["registry.o"] if registry else [], "archive": ["libregistry.a"], "library": ["-lregistry"]}[c.home]
    if c.home != "object":
        steps.append(link_step(c, ["registry.o"], "libregistry.so") if shared["registry"] else archive_step(c, "registry"))
    steps.append(link_step(c, ["plugin.o", *home], "libplugin.so") if shared["plugin"] else archive_step(c, "plugin"))
    links = {name: link_step(c, ["main.o", *words, *home], name) for name, words in plugin_words(c).items()}
    triple, emulator = TARGETS[c.target]
    return Program(describe(c), lost, kept, {"registry.h": header} | {n + suffix: t for n, t in units.items()},
                   steps, links, [emulator, "-L", f"/usr/{triple}"] if emulator else [])


def must_run(words: list[str], folder: Path) -> str:
    # The programs leak their registries on purpose.
    environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0", "LSAN_OPTIONS": "detect_leaks=0"}
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True, errors="replace",
                          timeout=600)
    if done.returncode != 0:
        cause = next((line for line in done.stderr.splitlines() if "error" in line), done.stderr.strip()[:300])
        raise Unbuildable(f"`{shlex.join(words)}` ended with {done.returncode}: {cause}")
    return done.stdout


def build(program: Program, folder: Path) -> None:
    """Builds both programs, and checks that they register what the generator meant them to.

    A folder that holds the same program already is left as it is.
    """
    stamp, recipe = folder / "built.json", json.dumps(asdict(program), indent=1)
    if stamp.exists() and stamp.read_text() == recipe:
        return
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    commands = [*program.steps, *program.links.values()]
    files = program.sources | {"build.sh": "".join(shlex.join(words) + "\n" for words in commands)}
    files |= {f"{name}.rsp": shlex.join(words) + "\n" for name, words in program.links.items()}
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    for words in commands:
        must_run(words, folder)
    for name, items in (("lost", program.kept), ("twin", program.kept + program.lost)):
        printed = sorted(must_run([*program.runner, f"./{name}"], folder).splitlines())
        if printed != sorted(item.printed for item in items):
            raise Unbuildable(f"./{name} prints {printed}")
    stamp.write_text(recipe)
