"""The RISC-V forms. The state has 8 bytes for each of a0-a5, then for the doubles fa0-fa2 and the
singles fa3-fa5. Memory follows at 0x60, and s1 points 32 bytes into it.

An assembler chooses a compressed form wherever it can, so the others say `.option norvc`.
"""

from forms import Target

RUNTIME = """
.globl _start, write
_start: call main; li a7, 93; ecall
write: li a7, 64; ecall; ret
"""
OPERANDS = {
    "r": [f"a{number}" for number in range(6)],
    "z": [f"a{number}" for number in range(6)] + ["zero"],
    "d": ["fa0", "fa1", "fa2"],
    "s": ["fa3", "fa4", "fa5"],
}
SKIP = "1f; addi a0, a0, 1; 1:"


def harness(load: str, store: str) -> str:
    def transfer(word: str, double: str, single: str) -> str:
        moves = [(word, "a", number) for number in range(6)]
        moves += [(double if number < 3 else single, "fa", number) for number in range(6)]
        return "; ".join(f"{move} {bank}{number}, {8 * slot}(s0)" for slot, (move, bank, number) in enumerate(moves))

    def frame(move: str) -> str:
        return f"{move} ra, 0(sp); {move} s0, 8(sp); {move} s1, 16(sp)"

    return f"""
.globl run_form
run_form:
  addi sp, sp, -32; {frame(store)}; mv s0, a0; mv t1, a1; addi s1, s0, 0x80
  {transfer(load, "fld", "flw")}; jalr t1; {transfer(store, "fsd", "fsw")}
  {frame(load)}; addi sp, sp, 32; ret
"""


def full_forms(xlen: int) -> list[str]:
    wide = xlen == 64
    w, top = "<|w>" if wide else "", f"<0..{xlen - 1}>"
    forms = [
        f"<add|sub|sll|srl|sra|mul|div|divu|rem|remu|rol|ror>{w} <z>, <z>, <z>",
        "<slt|sltu|xor|or|and|mulh|mulhsu|mulhu|andn|orn|xnor|min|minu|max|maxu> <r>, <z>, <z>",
        "<sh1add|sh2add|sh3add|bclr|bext|binv|bset|pack|packh> <r>, <r>, <r>",
        "<addi|slti|sltiu|xori|ori|andi> <r>, <z>, <-2048..2047>",
        f"<slli|srli|srai|rori|bclri|bexti|binvi|bseti> <r>, <r>, {top}",
        f"<clz|cpop>{w} <r>, <r>", "ctz <r>, <r>", "<sext.b|sext.h|zext.h|orc.b|rev8> <r>, <r>",
        "lui <r>, <0..1048575>", "auipc t1, 0; auipc a0, <0..1048575>; sub a0, a0, t1",
        f"<beq|bne|blt|bge|bltu|bgeu> <z>, <z>, {SKIP}", f"jal t0, {SKIP} auipc a1, 0; sub a1, a1, t0",
        "lla t1, 1f - 8; jalr t1, 8(t1); addi a0, a0, 1; 1: auipc a1, 0; sub a1, a1, t1",
        "<lb|lbu|lh|lhu|lw|sb|sh|sw> <z>, <-32..56>(s1)", "<flw|fsw> <s>, <-32..56>(s1)",
        "<fld|fsd> <d>, <-32..56>(s1)", "<fence|fence.i|fence rw, w>", "frrm <r>",
    ]
    for size in "wd" if wide else "w":
        forms += [f"amo<swap|add|xor|or|and|min|max|minu|maxu>.{size}<|.aqrl> <z>, <z>, (s1)"]
        forms += [f"lr.{size} <r>, (s1); sc.{size} <r>, <r>, (s1)"]
    if wide:
        forms += ["addiw <r>, <z>, <-2048..2047>", "<slli|srli|srai|rori>w <r>, <r>, <0..31>"]
        forms += ["<add|sh1add|sh2add|sh3add>.uw <r>, <r>, <z>", "slli.uw <r>, <r>, <0..63>"]
        forms += ["zext.w a1, a1; ctzw <r>, a1"]  # qemu 7.2 wrongly counts on into the upper word
        forms += ["<lwu|ld|sd> <z>, <-32..56>(s1)", "fmv.x.d <r>, <d>", "fmv.d.x <d>, <r>"]
    integers = "<w|wu|l|lu>" if wide else "<w|wu>"
    for f in "sd":
        F = f"<{f}>"
        forms += [
            f"f<add|sub|mul|div|min|max|sgnj|sgnjn|sgnjx>.{f} {F}, {F}, {F}", f"fsqrt.{f} {F}, {F}",
            f"f<madd|msub|nmadd|nmsub>.{f} {F}, {F}, {F}, {F}", f"f<eq|lt|le>.{f} <r>, {F}, {F}",
            f"fclass.{f} <r>, {F}", f"fcvt.{integers}.{f} <r>, {F}, <rne|rtz|rdn|rup|rmm|dyn>",
            f"fcvt.{f}.{integers} {F}, <r>", f"fsrmi t1, <0..4>; fcvt.w.{f} <r>, {F}; fsrm <r>, t1",
        ]
    forms += ["fcvt.s.d <s>, <d>", "fcvt.d.s <d>, <s>", "fmv.x.w <r>, <s>", "fmv.w.x <s>, <r>"]
    forms += ["srai a0, a0, " + str(xlen - 20) + "; fcvt.s.w <s>, a0, <rdn|rup>"]
    return [f".option push; .option norvc; {form}; .option pop" for form in forms]


def compressed_forms(xlen: int) -> list[str]:
    accesses = [("lw <r>", "sw <r>", 4), ("fld <d>", "fsd <d>", 8)]
    accesses += [("ld <r>", "sd <r>", 8) if xlen == 64 else ("flw <s>", "fsw <s>", 4)]
    forms = [
        "c.<li|andi> <r>, <-32..31>", "c.addi <r>, <1..31>", "c.addi <r>, <-32..-1>", "c.nop",
        "c.lui <r>, <1..31>", "c.lui <r>, <1048544..1048575>", f"c.<slli|srli|srai> <r>, <1..{xlen - 1}>",
        "c.<mv|add|sub|xor|or|and> <r>, <r>", f"c.<beqz|bnez> <r>, {SKIP}", f"c.j {SKIP}",
        "c.addi4spn a0, sp, <1..255*4>; sub a0, a0, sp", "lla t1, 1f; c.jr t1; addi a0, a0, 1; 1:",
        "mv t1, sp; c.addi16sp sp, <-32..-1*16>; c.addi16sp sp, <1..31*16>; sub a0, sp, t1; mv sp, t1",
        "mv t2, ra; lla t1, 1f; c.jalr t1; 1: sub a0, ra, t1; mv ra, t2",
    ]
    for *both, size in accesses:
        for access in both:
            on_stack = access.replace(" ", "sp ")
            for lowered in 0, 64:
                offset = f"<{lowered // size}..{(lowered + 56) // size}*{size}>"
                forms += [f"addi s1, s1, -{lowered}; c.{access}, {offset}(s1)"]
                forms += [f"mv t1, sp; addi sp, s1, -{lowered}; c.{on_stack}, {offset}(sp); mv sp, t1"]
    if xlen == 32:
        return forms + ["mv t2, ra; c.jal 1f; j 2f; 1: addi a0, a0, 1; ret; 2: mv ra, t2"]
    return forms + ["c.addiw <r>, <-32..31>", "c.<addw|subw> <r>, <r>"]


TARGETS = [
    Target(f"riscv{xlen}",
           ["riscv64-linux-gnu-gcc", f"-march=rv{xlen}gc_zba_zbb_zbs_zbkb", f"-mabi={abi}"],
           [f"qemu-riscv{xlen}", "-cpu", f"rv{xlen},zbkb=true"], harness(load, store), 0xC0,
           full_forms(xlen) + compressed_forms(xlen), OPERANDS, runtime=RUNTIME,
           link_flags=["-Wl,--no-relax"])
    for xlen, abi, load, store in [(32, "ilp32d", "lw", "sw"), (64, "lp64d", "ld", "sd")]
]
