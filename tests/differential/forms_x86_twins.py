"""APX and AVX-512, which neither qemu 7 nor most processors have. The emulator runs the instruction,
and the real processor older ones that do the same.

A form is `NEW => OLD @ ARGUMENT @ ...`, and $0, $1 and so on stand for its arguments.
"""

import re
from dataclasses import replace

from forms_x86 import CONDITIONS, target

BASE = target("x86-64", 64, "qemu-x86_64")
# r20 and r21 are encoded like rsp and rbp, which an address treats specially.
HIGH = {"ax": 20, "dx": 17, "bx": 28, "si": 31, "di": 24, "bp": 21}
SCRATCH = {8: "r10b", 16: "r10w", 32: "r10d", 64: "r10"}


def spelled(form: str) -> list[str]:
    text, *arguments = form.split(" @ ")
    return re.sub(r"\$(\d)", lambda match: arguments[int(match[1])], text).split(" => ")


def in_high_registers(text: str) -> str:
    for name, number in HIGH.items():
        low = name[0] + "l" if name[1] == "x" else name + "l"
        for old, suffix in (("r" + name, ""), ("e" + name, "d"), (name, "w"), (low, "b")):
            text = re.sub(rf"\b{old}\b", f"r{number}{suffix}", text)
    there = "; ".join(f"mov r{number}, r{name}" for name, number in HIGH.items())
    back = "; ".join(f"mov r{name}, r{number}" for name, number in HIGH.items())
    return f"{there}; {text}; {back}"


def apx_twins(form: str) -> tuple[str, str]:
    new, old = spelled(form)
    new, _, undefined = new.partition("; undefined")
    mask = f"; undefined{undefined}" if undefined else ""
    return old + mask, in_high_registers(new) + mask


def apx_forms(size: int) -> list[str]:
    R, M, I, T = f"<r{size}>", f"<m{size}>", f"<i{size}>", SCRATCH[size]
    whole = f"<wide{size}>"  # two arguments: a register, and all 64 bits of it
    start, finish = f"mov r10d, 0; mov {T}, $3", "mov $2, r10"
    binary, unary, shifts = "<add|sub|and|or|xor>", "<inc|dec|neg>", "<shl|shr|sar|rol|ror>"
    forms = []
    for E in (R, M):
        pairs = [f"{E} @ {R}", f"{R} @ {E}", f"{E} @ {I}"]
        for pair in pairs:
            forms += [
                f"$0 $1, $2; undefined AF => $0 $1, $2 @ <mov|add|sbb|cmp|test> @ {pair}",
                f"{{nf}} $0 $1, $2 => pushf; $0 $1, $2; popf @ {binary} @ {pair}",
                f"$0 $1, $3, $4; undefined AF => {start}; $0 {T}, $4; {finish} "
                f"@ <add|adc|sub|sbb|and|or|xor> @ {whole} @ {pair}",
                f"{{nf}} $0 $1, $3, $4 => pushf; {start}; $0 {T}, $4; {finish}; popf @ {binary} @ {whole} @ {pair}",
                f"c$0$1 {{dfv=$2}} $4, $5; undefined AF => j$1 1f; push $3; popf; jmp 2f; 1: $0 $4, $5; 2: "
                f"@ {'cmp' if pair.endswith(M) else '<cmp|test>'} @ <o|b|ae|e|ne|a|s|l|ge|le> @ <given> @ {pair}",
            ]
        forms += [
            f"$0 $1, $3 => {start}; $0 {T}; {finish} @ <inc|dec|neg|not> @ {whole} @ {E}",
            f"{{nf}} $0 $1 => pushf; $0 $1; popf @ {unary} @ {E}",
            f"{{nf}} $0 $1, $3, $4 => pushf; {start}; $0 {T}, $4; {finish}; popf @ {shifts} @ {whole} @ {E} @ <cl|1|5>",
            f"ccmpt {{dfv=of}} $0, $1 => cmp $0, $1 @ {E} @ {R}",
            f"ccmpf {{dfv=$0}} $2, $3 => push $1; popf @ <given> @ {E} @ {R}",
        ]
        if size == 8:
            continue
        choose = f"{start}; cmov$0 {T}, $4; {finish}"
        forms += [
            f"$5cmov$0 $1, $3, $4 => {choose} @ <{CONDITIONS}> @ {whole} @ {R} @ {E} @ <|cf>",
            f"cfcmov$0 $1, $4 => {choose} @ <cc> @ {whole} @ 0 @ {E}",
            f"{{nf}} $0 $1, $2 => pushf; $0 $1, $2; popf @ <imul|popcnt|tzcnt|lzcnt> @ {R} @ {E}",
            f"{{nf}} $0 $1, $3, $4 => pushf; {start}; $0 {T}, $4; {finish}; popf @ imul @ {whole} @ {R} @ {E}",
            f"{{nf}} $0 $1, $3, $4, 3 => pushf; {start}; $0 {T}, $4, 3; {finish}; popf @ <shld|shrd> @ {whole} @ {E} @ {R}",
            f"imulzu $0, $2, 99; undefined ALL => mov r10d, 0; imul {T}, $2, 99; mov $1, r10 @ {whole} @ {E}",
            f"$0 $1, $2 => $0 $1, $2 @ <movzx|movsx> @ {R} @ <r8>",
        ]
        if size > 16:
            forms += [f"$0 $1, $2, $3; undefined ALL => $0 $1, $2, $3 @ <andn|pdep|pext> @ {R} @ {R} @ {E}",
                      f"$0 $1, $2, $3 => $0 $1, $2, $3 @ <shlx|sarx> @ {R} @ {E} @ {R}",
                      f"{{nf}} $0 $1, $2 => pushf; $0 $1, $2; popf @ <blsi|blsr> @ {R} @ {E}",
                      f"$0 $1, $2 => $0 $1, $2 @ <adcx|adox|crc32> @ {R} @ {E}"]
    if size > 8:
        forms += [f"cfcmov$0 $1, $2 => j$0 1f; jmp 2f; 1: mov $1, $2; 2: @ <cc> @ {M} @ {R}",
                  f"movbe $0, $1 => movbe $0, $1 @ {R} @ {M}",
                  f"movbe $0, $1 => movbe [rsp - 8], $1; mov $0, [rsp - 8] @ {R} @ {R}"]
    return forms


OTHER_APX = [
    "setzu$0 $1 => mov r10d, 0; set$0 r10b; mov $2, r10 @ <cc> @ <wide8>",
    "push2 $0, $1; pop rsi; pop rdi => push $0; push $1; pop rsi; pop rdi @ <r64> @ <r64>",
    "pushp $0; push $1; pop2 rax, rbx => push $0; push $1; pop rax; pop rbx @ <r64> @ <r64>",
    *(f"{form} => {form}" for form in (
        "lea rsi, [rbx + rax * 4 + 9]", "lea rsi, [rax + rdx]", "lea edi, [rax * 8]", "xchg rax, rbx", "bswap rsi",
        "movabs rdi, 0x123456789abc", "movq xmm1, rax", "vmovq rbx, xmm2", "vcvttsd2si rsi, xmm1",
        "vcvtsi2sd xmm0, xmm1, rdx", "vpaddd ymm0, ymm1, [rbp + 32]", "movups [rbp], xmm8",
        "movzx eax, al; shr eax, 5; vmovups xmm1, [rbp + rax * 2]; test eax, eax; setne dl; add eax, 0")),
    "kmovq k1, rax; kmovd esi, k1; kmovw [rbp], k1 => mov esi, eax; mov [rbp], ax",
]
APX_OPERANDS = {
    **{f"wide{size}": [f"{part} @ {whole}" for part, whole in zip(BASE.operands[f"r{size}"], BASE.operands["r64"])]
       for size in SCRATCH},
    "given": ["of @ OF", "sf @ SF", "zf @ ZF", "cf @ CF+PF", "of,sf,zf,cf @ ALL-AF"],
}

# zmm16 is ymm0 and ymm1, zmm3 is ymm2 and ymm3, zmm30 is ymm8 and ymm9, and k2 is rax. Of the
# results in ymm12 and ymm13, `merge` copies those that the mask selects.
MACROS = """
.macro join; vinserti64x4 zmm16, zmm0, ymm1, 1; vmovdqa ymm14, ymm3; vinserti32x8 zmm3, zmm2, ymm3, 1
  vinsertf64x4 zmm30, zmm8, ymm9, 1; kmovq k2, rax; .endm
.macro part; vmovdqa64 ymm0, ymm16; vextracti64x4 ymm1, zmm16, 1; vmovdqa ymm3, ymm14; .endm
.macro merge size, target
  vmovdqu [rsp - 64], ymm12; vmovdqu [rsp - 32], ymm13; mov r10d, 0
  7: mov r11, r10; shr r11, \\size; bt rax, r11; jnc 8f
  mov r11b, [rsp + r10 - 64]; mov [\\target + r10], r11b; 8: inc r10; cmp r10, 64; jb 7b
.endm
.macro select size, zeroes
  .if \\zeroes; vpxor ymm0, ymm0, ymm0; vpxor ymm1, ymm1, ymm1; .endif
  vmovdqu [rsp - 128], ymm0; vmovdqu [rsp - 96], ymm1; merge \\size, rsp-128
  vmovdqu ymm0, [rsp - 128]; vmovdqu ymm1, [rsp - 96]
.endm
"""


def avx512_twins(form: str) -> tuple[str, str]:
    new, old = spelled(form)
    return f"{old}; undefined ALL", f"join; {new}; part; undefined ALL"


def avx512_forms(letter: str, log: int) -> list[str]:
    bits = 8 << log
    masking = f" @ <{{k2}} @ select {log}, 0|{{k2}}{{z}} @ select {log}, 1| @ vmovdqa ymm0, ymm12; vmovdqa ymm1, ymm13>"
    load, move = "vmovdqu ymm12, [rbp]; vmovdqu ymm13, [rbp + 32]", f"vmovdqu{bits}"
    names = f"<vpadd{letter}|vpsub{letter}|" + {
        "b": "vpshufb|vpminub|vpunpcklbw|vpacksswb>", "w": "vpmullw|vpmaxsw|vpunpckhwd|vpmaddubsw>",
        "d": "vpmulld|vpsllvd|vaddps|vunpcklps|vpermilps>", "q": "vpmuludq|vpsrlvq|vmulpd|vpunpckhqdq>"}[letter]
    signs = {"b": "vpmovmskb", "d": "vmovmskps", "q": "vmovmskpd"}.get(letter)
    forms = [
        f"{move} zmm16$0, zmm30 => vmovdqa ymm12, ymm8; vmovdqa ymm13, ymm9; $1{masking}",
        f"{move} zmm16$0, [rbp] => {load}; $1{masking}",
        f"{move} [rbp]{{k2}}, zmm30 => vmovdqa ymm12, ymm8; vmovdqa ymm13, ymm9; merge {log}, rbp",
        f"{move} [rbp], zmm3 => vmovdqu [rbp], ymm2; vmovdqu [rbp + 32], ymm3",
        f"{move} ymm16$0, [rbp] => {load}; $1; vpxor ymm1, ymm1, ymm1{masking}",
        f"vpbroadcast{letter} zmm16$0, {'rdx' if log == 3 else 'edx'} => vmovq xmm12, rdx; "
        f"vpbroadcast{letter} ymm12, xmm12; vmovdqa ymm13, ymm12; $1{masking}",
        f"$2 zmm16$0, zmm3, zmm30 => $2 ymm12, ymm2, ymm8; $2 ymm13, ymm3, ymm9; $1{masking} @ {names}",
        f"$2 zmm16$0, zmm3, [rbp] => $2 ymm12, ymm2, [rbp]; $2 ymm13, ymm3, [rbp + 32]; $1{masking} @ {names}",
    ]
    if log > 1:
        forms += [f"$2 zmm16$0, zmm3, [rbp + 8]{{1to{64 >> log}}} => vpbroadcast{letter} ymm13, [rbp + 8]; "
                  f"$2 ymm12, ymm2, ymm13; $2 ymm13, ymm3, ymm13; $1{masking} @ {names}"]
    if signs:
        forms += [f"$0 k1{{k2}}, zmm3, zmm30; kmovq rbx, k1 => $0 ymm12, ymm2, ymm8; $0 ymm13, ymm3, ymm9; "
                  f"{signs} r10d, ymm12; {signs} ebx, ymm13; shl rbx, {32 >> log}; or rbx, r10; and rbx, rax "
                  f"@ vpcmp<eq|gt>{letter}"]
    return forms


def mask_forms() -> list[str]:
    forms = []
    for letter, bits in zip("bwdq", (8, 16, 32, 64)):
        start = "kmovq k1, rdx; "
        cut = f"shl rbx, {64 - bits}; shr rbx, {64 - bits}"
        forms += [f"{start}k{name}{letter} k3, {operands}; kmovq rbx, k3 => mov rbx, rax; {old}; {cut}"
                  for name, operands, old in (
                      ("mov", "k2", "nop"), ("not", "k2", "not rbx"), ("andn", "k2, k1", "andn rbx, rax, rdx"),
                      ("xnor", "k2, k1", "xor rbx, rdx; not rbx"), ("shiftl", "k2, 3", "shl rbx, 3"),
                      ("shiftr", "k2, 3", f"{cut}; shr rbx, 3"),
                      *((name, "k2, k1", f"{name} rbx, rdx") for name in ("and", "or", "xor", "add")))]
        forms += [f"{start}k{name}{letter} k2, k1; mov ebx, 0; setz bl => mov rbx, rax; {old} rbx, rdx; {cut}; "
                  "test rbx, rbx; mov ebx, 0; setz bl" for name, old in (("ortest", "or"), ("test", "and"))]
    return forms


TARGETS = [
    replace(BASE, name="apx", compiler=["clang-19", "--target=x86_64-linux-gnu"], twins=apx_twins,
            forms=[form for size in SCRATCH for form in apx_forms(size)] + OTHER_APX,
            operands=BASE.operands | APX_OPERANDS),
    replace(BASE, name="avx512", harness=BASE.harness + MACROS, twins=avx512_twins,
            forms=[form for log, letter in enumerate("bwdq") for form in avx512_forms(letter, log)] + mask_forms()),
]
