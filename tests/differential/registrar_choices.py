"""The dimensions in which generated registrars differ, and how a seed picks a point among them.

Each dimension draws from a generator of its own, so a new value in one leaves the others of a
seed alone, and a seed has the same sources on every target. A value is on offer only where its
condition holds of the dimensions above it.
"""

import random
from types import SimpleNamespace
from typing import Callable

Choices = SimpleNamespace
Condition = Callable[[Choices], bool]

C_CONTAINERS = ("array", "list", "tail-queue", "sorted-list", "cas-list", "intrusive", "realloc",
                "buckets", "open-addressing", "tree", "tsearch")
STD_SEQUENCES = ("vector", "deque", "std-list", "forward-list")
STD_CONTAINERS = (*STD_SEQUENCES, "sorted-vector", "map", "map-index", "multimap", "set",
                  "unordered-map")
# These find a place for an entry without looking at its key.
SEQUENCES = ("array", "list", "tail-queue", "cas-list", "intrusive", "realloc", *STD_SEQUENCES)
OBJECTS = ("instance", "unique-ptr", "shared-ptr")
CLASSES = ("factory", "std-function", *OBJECTS)
OWNING_PAYLOADS = ("std-function", "unique-ptr", "shared-ptr")
STRINGS = ("string", "string-from-chars")
NAMELESS = ("number", "type")
STD_LOCKS = ("std-mutex", "recursive-mutex", "shared-mutex")


def always(_: Choices) -> bool:
    return True


def cxx(c: Choices) -> bool:
    return c.language == "c++"


def x86(c: Choices) -> bool:
    return c.target == "x86-64"


def gcc(c: Choices) -> bool:
    return c.compiler == "gcc"


def clang_runtimes(c: Choices) -> bool:
    return x86(c) and c.compiler == "clang"


def shares_memory(c: Choices) -> bool:
    """The container moves or clears entries as bytes, so they can own nothing."""
    return c.container in ("realloc", "intrusive")


def needs_no_constructor(c: Choices) -> bool:
    return (c.container in C_CONTAINERS and c.payload not in OWNING_PAYLOADS
            and c.key not in (*STRINGS, "string-view") and c.lock not in STD_LOCKS)


def in_any_order(c: Choices) -> bool:
    """A nifty counter protects only the ordered variables that follow it in their file."""
    return c.singleton != "nifty-counter"


def spelled_out(c: Choices) -> bool:
    return c.naming == "literal" and c.container != "intrusive"


def plain_code(c: Choices) -> bool:
    return c.instrumentation in ("none", "stack-protector")


def each(values: tuple[str, ...], condition: Condition) -> dict[str, Condition]:
    return dict.fromkeys(values, condition)


DIMENSIONS: dict[str, dict[str, Condition]] = {
    "language": each(("c", "c++"), always),
    "container": each(C_CONTAINERS, always) | each(STD_CONTAINERS, cxx),
    "payload": each(("function", "ops", "data", "integer"), always)
    | each(("factory", "instance"), cxx)
    | each(OWNING_PAYLOADS, lambda c: cxx(c) and not shares_memory(c)),
    "key": each(("pointer", "strdup", "buffer", "hashed", "pair"), always)
    | each(STRINGS, lambda c: cxx(c) and not shares_memory(c))
    | {
        "string-view": lambda c: cxx(c) and not shares_memory(c),
        "number": lambda c: c.payload in ("function", *CLASSES),
        "type": lambda c: c.payload in CLASSES,
        "in-payload": lambda c: c.container in SEQUENCES and c.payload in ("ops", *OBJECTS),
    },
    "naming": {
        "literal": lambda c: c.key not in (*NAMELESS, "in-payload"),
        "joined": lambda c: c.key in ("strdup", "buffer", *STRINGS),
        "field": lambda c: c.payload == "ops",
        "getter": lambda c: c.payload in OBJECTS and c.key not in NAMELESS,
        "none": lambda c: c.key in NAMELESS,
    },
    "spelling": each(("short", "word", "boundary", "long", "dotted", "scoped", "path", "operator",
                      "utf-8"), always),
    "remark": each(("none", "description", "file"), always),
    "repeats": {
        "kept": always,
        "refused": lambda c: c.container in SEQUENCES,
        "abort": lambda c: c.container in SEQUENCES,
    },
    "lock": each(("none", "pthread", "rwlock", "spin"), always) | each(STD_LOCKS, cxx),
    "singleton": each(("lazy-pointer", "pthread-once"), always)
    | each(("local-static", "leaked", "call-once", "placement", "init-priority", "nifty-counter"), cxx)
    | {"global": needs_no_constructor},
    "interface": each(("function", "ops-table", "hook"), always)
    | each(("method", "virtual"), cxx)
    | {"header-only": lambda c: c.singleton not in ("init-priority", "nifty-counter")},
    "home": {
        "object": always,
        "archive": lambda c: c.interface != "header-only",
        "library": lambda c: c.interface != "header-only",
    },
    "loss": {"member": always, "as-needed": lambda c: c.home == "library"},
    "form": each(("constructor", "init-array", "nested", "once"), in_any_order)
    | each(("static-bool", "object"), cxx)
    | each(("template", "inline-variable"), lambda c: cxx(c) and in_any_order(c))
    | {
        "priority": in_any_order,
        "loop": spelled_out,
        "builder": lambda c: cxx(c) and spelled_out(c),
        "queued": lambda c: c.loss == "member",
        "section": lambda c: c.loss == "member" and spelled_out(c)
        and c.payload in ("function", "ops", "data", "factory"),
    },
    "exports": each(("none", "anchor", "variable", "unrelated", "large", "payload"), always),
    "sibling": each(("yes", "no"), always),
    "twin": {
        "object": always,
        "whole": always,
        "undefined": lambda c: c.loss == "member" and c.exports == "anchor",
    },
    "compiler": each(("gcc", "clang", "clang-19"), always),
    "library": {
        "default": always,
        "libc++": lambda c: cxx(c) and x86(c) and c.compiler == "clang-19",
    },
    "level": each(("-O0", "-O1", "-O2", "-O3", "-Os"), always),
    "instrumentation": each(("none", "stack-protector", "undefined-trap"), always)
    | each(("address", "undefined", "thread", "leak"), lambda c: x86(c) and c.compiler != "clang-19")
    | {
        # MemorySanitizer needs all code instrumented, which the C++ library is not.
        "memory": lambda c: clang_runtimes(c) and not cxx(c),
        "gcov": lambda c: gcc(c) or clang_runtimes(c),
        "profile": clang_runtimes,
        "trace-pc": lambda c: clang_runtimes(c) and c.home != "library",
        "functions": lambda c: not cxx(c),
    },
    "lto": {
        "none": always,
        "full": lambda c: gcc(c) or x86(c),
        "thin": lambda c: not gcc(c) and x86(c),
    },
    "position": {"pie": always, "pic": always, "fixed": always,
                 "static": lambda c: c.home != "library" and plain_code(c) and c.library == "default"},
    "code": each(("default", "no-plt", "gc-sections", "debug"), always)
    | each(("medium", "large", "retpoline", "cet", "haswell"), x86)
    | each(("branch-protection", "inline-atomics"), lambda c: c.target == "aarch64")
    | each(("arm", "long-calls"), lambda c: c.target == "arm")
    | each(("no-relax", "save-restore"), lambda c: c.target == "riscv64")
    | {
        "block-sections": lambda c: x86(c) and not gcc(c),
        "tiny": lambda c: c.target == "aarch64" and gcc(c) and c.position != "static",
        "absolute": lambda c: c.target == "aarch64" and c.position in ("fixed", "static")
        and c.home != "library",
    },
}

# How much likelier than its neighbours a value is. They make the plain choices common, and give
# the rare ones, which have narrow conditions, their turn.
WEIGHTS = {
    "language": {"c++": 2},
    "container": {"map": 2, "unordered-map": 2},
    "key": {"string": 2, "in-payload": 3},
    "naming": {"field": 2, "getter": 2},
    "repeats": {"kept": 2},
    "lock": {"none": 4},
    "singleton": {"global": 2, "local-static": 2},
    "interface": {"header-only": 2},
    "exports": {"none": 3},
    "sibling": {"yes": 2},
    "twin": {"undefined": 4},
    "compiler": {"gcc": 2},
    "library": {"libc++": 2},
    "level": {"-O0": 2, "-O2": 2},
    "instrumentation": {"none": 8, "address": 2, "memory": 2},
    "lto": {"none": 8},
    "position": {"pie": 3},
    "code": {"default": 5},
}


def choose(seed: int, target: str, pinned: dict[str, str]) -> Choices | None:
    """None if a pinned value does not go with the seed's other choices."""
    choices = Choices(seed=seed, target=target)
    for dimension, values in DIMENSIONS.items():
        offered = [value for value, condition in values.items() if condition(choices)]
        if dimension in pinned:
            offered = [value for value in offered if value == pinned[dimension]]
        if not offered:
            return None
        weights = [WEIGHTS.get(dimension, {}).get(value, 1) for value in offered]
        setattr(choices, dimension, random.Random(f"{seed} {dimension}").choices(offered, weights)[0])
    return choices


def describe(choices: Choices) -> str:
    return " ".join(f"{dimension}={getattr(choices, dimension)}" for dimension in DIMENSIONS)
