"""What a processor tells the `instructions` referee. Each forms_*.py has a list TARGETS.

A form is a line of assembly, with `;` between instructions, and with these placeholders:

    <add|sub>   each alternative is a form of its own
    <0..63>     a random number, often at an end of the range; <-8..7*16> is one times 16
    <x>         a random operand of the class `x` in Target.operands
"""

import itertools
import re
import struct
from dataclasses import dataclass, field
from random import Random
from typing import Callable, Sequence

Operand = Sequence[str] | Callable[[Random], str]


@dataclass
class Target:
    name: str
    compiler: list[str]  # compiles C, assembles and links
    runner: list[str]  # put before the program; empty for the real processor
    # Defines run_form(state, form): loads registers and flags from the state, calls the form, and
    # stores them back. The rest of the state is memory for operands. No address may be left in it.
    harness: str
    state_size: int  # a multiple of 8. The state is aligned to 64
    forms: list[str]
    operands: dict[str, Operand]
    function: str = "{name}:\n{body}\nret"  # a form as a function
    runtime: str = ""  # defines _start and write, to link without a C library
    link_flags: list[str] = field(default_factory=list)
    # Where no referee knows the instructions: gives a form's text for the referee, and for the emulator.
    twins: Callable[[str], tuple[str, str]] | None = None


def alternatives(form: str) -> list[str]:
    parts = re.split(r"<([^<>]*\|[^<>]*)>", form)
    choices = [part.split("|") if index % 2 else [part] for index, part in enumerate(parts)]
    return ["".join(choice) for choice in itertools.product(*choices)]


def instance(form: str, operands: dict[str, Operand], random: Random) -> str:
    def fill(match: re.Match[str]) -> str:
        if numbers := re.fullmatch(r"(-?\d+)\.\.(-?\d+)(?:\*(\d+))?", match[1]):
            low, high = int(numbers[1]), int(numbers[2])
            number = random.choice([low, high] + [random.randint(low, high)] * 4)
            return str(number * int(numbers[3] or 1))
        operand = operands[match[1]]
        return operand(random) if callable(operand) else random.choice(operand)

    return re.sub(r"<([^<>]+)>", fill, form)


def integer(random: Random, bits: int) -> int:
    top = 1 << (bits - 1)
    power = 1 << random.randrange(bits)
    edges = [0, 0, 1, -1, -1, top, top - 1, top + 1, power, power - 1, -power]
    return random.choice(edges + [random.randint(-70, 70)] * 4) % (2 * top)


def real(random: Random, bits: int) -> int:
    infinity = 0x7F800000 if bits == 32 else 0x7FF << 52
    quiet = 1 << (22 if bits == 32 else 51)
    sign = random.getrandbits(1) << (bits - 1)
    if random.random() < 0.25:
        payload = random.randint(1, 99)
        nans = [infinity | payload, infinity | quiet | payload]
        return sign | random.choice([0, 0, 1, quiet, 2 * quiet, infinity - 1, infinity] + nans)
    limit = 2.0 ** random.choice([7, 15, 16, 31, 32, 63, 64]) - random.choice([0, 0.5, 1])
    value = random.choice([random.randint(0, 20) / 2, random.uniform(0, 300), random.random(), limit])
    return sign | int.from_bytes(struct.pack("<f" if bits == 32 else "<d", value), "little")


def operand_word(random: Random) -> int:
    """64 bits: random ones, or lanes of integers or floating-point numbers, many at an edge."""
    if random.random() < 0.25:
        return random.getrandbits(64)
    kinds = [(integer, bits) for bits in (8, 16, 32, 32, 64, 64)] + [(real, 32), (real, 64)] * 2
    lane, bits = random.choice(kinds)
    return sum(lane(random, bits) << shift for shift in range(0, 64, bits))
