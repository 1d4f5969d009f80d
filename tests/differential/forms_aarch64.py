"""The AArch64 forms. The state: x0-x5, the flags at 0x30, v0-v5 at 0x40, memory from 0xa0 on.

x9 points 32 bytes into that memory, and how far it moved is stored at 0x38.
"""

from random import Random

from forms import Target

HARNESS = """
.globl run_form
run_form:
  stp x19, x30, [sp, #-16]!; mov x19, x0; mov x16, x1; add x9, x19, #0xc0
  ldr x0, [x19, #0x30]; and x0, x0, #0xf0000000; msr nzcv, x0
  ldp x0, x1, [x19]; ldp x2, x3, [x19, #16]; ldp x4, x5, [x19, #32]
  ldp q0, q1, [x19, #0x40]; ldp q2, q3, [x19, #0x60]; ldp q4, q5, [x19, #0x80]
  blr x16
  stp x0, x1, [x19]; stp x2, x3, [x19, #16]; stp x4, x5, [x19, #32]
  stp q0, q1, [x19, #0x40]; stp q2, q3, [x19, #0x60]; stp q4, q5, [x19, #0x80]
  mrs x0, nzcv; sub x9, x9, x19; stp x0, x9, [x19, #0x30]
  ldp x19, x30, [sp], #16; ret
"""
RUNTIME = """
.globl _start, write
_start: bl main; mov x8, #93; svc #0
write: mov x8, #64; svc #0; ret
"""
CONDITIONS = "eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le"
BITS = {"b": 8, "h": 16, "s": 32, "d": 64, "q": 128}
WIDER = {"b": "h", "h": "s", "s": "d"}


def bit_mask(random: Random, width: int) -> str:
    size = random.choice([size for size in (2, 4, 8, 16, 32, 64) if size <= width])
    ones = "1" * random.randint(1, size - 1)
    element, turn = ones.zfill(size), random.randrange(size)
    return hex(int((element[turn:] + element[:turn]) * (width // size), 2))


def bit_range(random: Random, width: int) -> str:
    low = random.randrange(width)
    return f"#{low}, #{random.randint(1, width - low)}"


def integer_forms(r: str, bits: int) -> list[str]:
    R, Z, top = f"<{r}>", f"<{r}z>", f"<0..{bits - 1}>"
    skip = "1f; add x0, x0, #1; 1:"
    return [
        f"<add|adds|sub|subs> {R}, {R}, #<0..4095><|, lsl #12>",
        f"<add|adds|sub|subs> {Z}, {Z}, {Z}<|, lsl #1>",
        f"<add|adds|sub|subs> {R}, {Z}, {Z}, <lsl|lsr|asr> #{top}",
        f"<add|adds|sub|subs> {R}, {R}, <w>, <uxtb|uxth|uxtw|sxtb|sxth|sxtw> #<0..4>",
        f"<cmp|cmn> {R}, #<0..70>",
        f"<and|ands|orr|eor> {R}, {Z}, #<mask{bits}>",
        f"<and|ands|orr|eor|bic|bics|orn|eon> {Z}, {Z}, {Z}, <lsl|lsr|asr|ror> #{top}",
        f"<mov|mvn|neg|negs|tst|cmp|rbit|rev|rev16|clz|cls> {R}, {Z}",
        f"<movz|movn|movk> {R}, #<0..65535>, lsl #<0..{bits // 16 - 1}*16>",
        f"<sbfx|ubfx|bfxil|sbfiz|ubfiz|bfi> {R}, {Z}, <range{bits}>",
        f"<lsl|lsr|asr|ror> {R}, {R}, #{top}",
        f"extr {R}, {Z}, {Z}, #{top}",
        f"<adc|adcs|sbc|sbcs|udiv|sdiv|lsl|lsr|asr|ror|mul> {R}, {Z}, {Z}",
        f"<madd|msub> {R}, {R}, {R}, {Z}",
        f"<csel|csinc|csinv|csneg> {R}, {Z}, {Z}, <cc>",
        f"<ccmp|ccmn> {R}, {R}, #<0..15>, <cc>",
        f"<ccmp|ccmn> {R}, #<0..31>, #<0..15>, <cc>",
        f"<cbz|cbnz> {R}, {skip}",
        f"<tbz|tbnz> {R}, #{top}, {skip}",
        f"ldr {R}, 1f; b 2f; 1: .quad <0..99999999999>; 2:",
    ]


OTHER_INTEGER = [
    "<smaddl|smsubl|umaddl|umsubl> <x>, <w>, <w>, <xz>",
    "<smulh|umulh> <x>, <x>, <x>",
    "rev32 <x>, <x>",
    "<add|subs> <x>, <x>, <x>, <uxtx|sxtx> #<0..4>",
    "crc32<|c><b|h|w> <w>, <w>, <w>",
    "crc32<|c>x <w>, <w>, <x>",
    f"b.<{CONDITIONS}|al> 1f; add x0, x0, #1; 1:",
    "mov x10, sp; sub sp, sp, #<1..9*16>; and sp, x10, #-16; add x0, sp, #5; sub x0, x0, x10",
    "adr x10, 1f; br x10; add x0, x0, #1; 1:",
    "adrp x10, 1f; add x10, x10, :lo12:1f; 1: adr x0, 1b; sub x0, x0, x10",
    "mov x10, x30; bl 1f; b 2f; 1: add x0, x0, #1; ret; 2: mov x30, x10",
    "mov x10, x30; adr x11, 1f; paciza x11; blraaz x11; b 2f; 1: paciasp; retaa; 2: mov x30, x10",
    "adr x10, 1f; pacia x10, x1; braa x10, x1; add x0, x0, #1; 1:",
    "mov x10, x9; pacdza x10; ldraa <x>, [x10, #<-4..4*8>]",
    "paciasp; autiasp; pacibsp; autibsp; xpaclri",
    "<nop|yield|bti c|bti jc|dmb ish|dsb sy|isb|clrex|prfm pldl1keep, [x0]|prfum pstl2strm, [x0, #1]>",
    "mrs <x>, fpcr",
    "mrs x10, tpidr_el0; msr tpidr_el0, <x>; mrs <x>, tpidr_el0; msr tpidr_el0, x10",
]


def memory_forms() -> list[str]:
    singles = [("<ldr|str>b <wz>", 1), ("<ldr|str>h <wz>", 2), ("<ldr|str> <wz>", 4), ("<ldr|str> <xz>", 8)]
    singles += [(f"ldrs{s} <{r}>", size) for s, size in (("b", 1), ("h", 2)) for r in "wx"]
    singles += [("ldrsw <x>", 4)] + [(f"<ldr|str> <{r}>", bits // 8) for r, bits in BITS.items()]
    forms = []
    for access, size in singles:
        shift = size.bit_length() - 1
        forms += [f"{access}, [x9, #<0..3*{size}>]", f"{access}, [x9, #<-32..32>]<|!>"]
        forms += [f"{access}, [x9], #<-256..255>", f"mov x10, #<-9..9>; {access}, [x9, x10]"]
        forms += [f"mov w10, #<-2..2>; {access}, [x9, w10, sxtw #{shift}]"]
        forms += [f"mov x10, #<0..2>; {access}, [x9, <x10, lsl|w10, uxtw> #{shift}]"]
    for r, size in ("w", 4), ("x", 8), ("s", 4), ("d", 8), ("q", 16):
        forms += [f"<ldp|stp> {r}1, {r}4, [x9, #<-2..2*{size}>]<|!>", f"<ldnp|stnp> {r}2, {r}0, [x9]"]
        forms += [f"<ldp|stp> {r}3, {r}2, [x9], #<-64..63*{size}>"]
    for s, r in ("b", "w"), ("h", "w"), ("", "w"), ("", "x"):
        forms += [f"<ldar|stlr|ldapr>{s} <{r}>, [x9]", f"<ldapur|stlur>{s} <{r}>, [x9, #<-2..2*8>]"]
        forms += [f"ld<|a>xr{s} <{r}>, [x9]; st<|l>xr{s} w5, {r}1, [x9]"]
        forms += [f"<ldadd|ldclr|ldeor|ldset|ldsmax|ldsmin|ldumax|ldumin|swp>al{s} <{r}>, <{r}z>, [x9]"]
        forms += [f"<|ldr{s} {r}0, [x9]; >cas<|al>{s} {r}0, <{r}>, [x9]"]
    for r in "wx":
        forms += [f"ldaxp {r}0, {r}1, [x9]; stlxp w5, {r}2, {r}3, [x9]"]
        forms += [f"<|ldp {r}0, {r}1, [x9]; >caspal {r}0, {r}1, {r}2, {r}3, [x9]"]
    forms += ["ldpsw x0, x3, [x9, #<-4..4*4>]", "ldapursw <x>, [x9, #-4]", "ldapursb <w>, [x9, #3]"]
    forms += ["<ldrsw x1|ldr s1|ldr d1|ldr q1>, 1f; b 2f; 1: .quad <-99999999999..0>, 7; 2:"]
    for count in 1, 2, 3, 4:
        for t in "8b", "16b", "4h", "4s", "2d":
            group, size = f"{{v1.{t}-v{count}.{t}}}".replace(f"-v1.{t}", ""), int(t[:-1]) * BITS[t[-1]] // 8
            forms += [f"<ld|st><1|{count}> {group}, [x9]<|, #{count * size}>", f"ld{count}r {group}, [x9], <x>"]
        for e in "bhsd":
            group = f"{{v1.{e}-v{count}.{e}}}".replace(f"-v1.{e}", "")
            forms += [f"<ld|st>{count} {group}[<0..{128 // BITS[e] - 1}>], [x9]<|, #{count * BITS[e] // 8}>"]
    return forms


def float_forms() -> list[str]:
    forms = [f"fcvt <{a}>, <{b}>" for a in "hsd" for b in "hsd" if a != b]
    for f in "<h>", "<s>", "<d>":
        forms += [
            f"f<add|sub|mul|div|nmul|max|min|maxnm|minnm> {f}, {f}, {f}",
            f"f<mov|abs|neg|sqrt|rintn|rintp|rintm|rintz|rinta|rintx|rinti> {f}, {f}",
            f"f<madd|msub|nmadd|nmsub> {f}, {f}, {f}, {f}",
            f"fcmp<|e> {f}, {f}", f"fcmp {f}, #0.0", f"fccmp {f}, {f}, #<0..15>, <cc>",
            f"fcsel {f}, {f}, {f}, <cc>", f"fmov {f}, #<real>",
        ]
    for f in "<s>", "<d>":
        for r in "<w>", "<x>":
            forms += [f"fcvt<n|p|m|z|a><s|u> {r}, {f}", f"<s|u>cvtf {f}, {r}"]
            forms += [f"fcvtz<s|u> {r}, {f}, #<1..32>", f"<s|u>cvtf {f}, {r}, #<1..32>"]
        forms += [f"<scvtf|ucvtf|fcvtzs|fcvtzu|fcvtms> {f}, {f}", f"<fabd|fcmeq|fcmgt> {f}, {f}, {f}"]
        forms += [f"mov x10, #<1..3*16777216>; msr fpcr, x10; f<add|mul> {f}, {f}, {f}; msr fpcr, xzr"]
    moves = ("<w>", "<s>"), ("<x>", "<d>"), ("<x>", "<v>.d[1]"), ("<w>", "<h>")
    return forms + [f"fmov {a}, {b}" for pair in moves for a, b in (pair, pair[::-1])]


def lane_forms(t: str) -> list[str]:
    e, V = t[-1], f"<v>.{t}"
    bits, r = BITS[e], "<x>" if e == "d" else "<w>"
    lane = f"<v>.{e}[<0..{128 // bits - 1}>]"
    forms = [
        f"<add|sub|cmeq|cmtst|cmgt|cmge|cmhi|cmhs|addp|zip1|zip2|uzp1|uzp2|trn1|trn2> {V}, {V}, {V}",
        f"<s|u><qadd|qsub|shl|rshl|qshl|qrshl> {V}, {V}, {V}",
        f"<abs|neg|sqabs|sqneg> {V}, {V}", f"cm<eq|gt|ge|le|lt> {V}, {V}, #0",
        f"<sshr|ushr|ssra|usra|srshr|urshr|srsra|ursra|sri> {V}, {V}, #<1..{bits}>",
        f"<shl|sli|sqshl|uqshl|sqshlu> {V}, {V}, #<0..{bits - 1}>",
        f"dup {V}, {r}", f"dup {V}, {lane}", f"dup <{e}>, {lane}",
        f"ins {lane}, {r}", f"ins {lane}, {lane}", f"umov {r}, {lane}",
    ]
    if e in "sd":
        forms += [
            f"f<add|sub|mul|div|max|min|maxnm|minnm|abd|mla|mls|cmeq|cmge|cmgt|acge|acgt> {V}, {V}, {V}",
            f"f<add|max|min|maxnm|minnm>p {V}, {V}, {V}", f"fcm<eq|gt|ge|le|lt> {V}, {V}, #0.0",
            f"f<abs|neg|sqrt|rintn|rintp|rintm|rintz|rinta|rintx|rinti> {V}, {V}",
            f"fcvt<n|p|m|z|a><s|u> {V}, {V}", f"<s|u>cvtf {V}, {V}", f"fmov {V}, #<real>",
            f"<scvtf|ucvtf|fcvtzs|fcvtzu> {V}, {V}, #<1..{bits}>",
            f"f<mul|mla|mls> {V}, {V}, {lane}", f"f<mul|mla> <{e}>, <{e}>, {lane}",
            f"f<add|max|minnm>p <{e}>, <v>.2{e}",
        ]
    if e == "d":
        return forms
    two = "2" if int(t[:-1]) * bits == 128 else ""
    W, pairs = f"<v>.{64 // bits}{WIDER[e]}", f"<v>.{int(t[:-1]) // 2}{WIDER[e]}"
    forms += [
        f"<s|u><hadd|rhadd|hsub|max|min|abd|aba|maxp|minp> {V}, {V}, {V}", f"<mul|mla|mls> {V}, {V}, {V}",
        f"<rev64|cls|clz> {V}, {V}", f"<s|u><addlp|adalp> {pairs}, {V}", f"smov <x>, {lane}",
        f"<s|u><addl|subl|abal|abdl|mlal|mlsl|mull>{two} {W}, {V}, {V}",
        f"<s|u><addw|subw>{two} {W}, {W}, {V}", f"<|r><add|sub>hn{two} {V}, {W}, {W}",
        f"<xtn|sqxtn|uqxtn|sqxtun>{two} {V}, {W}", f"shll{two} {W}, {V}, #{bits}",
        f"<shrn|rshrn|sqshrn|uqshrn|sqrshrn|uqrshrn|sqshrun|sqrshrun>{two} {V}, {W}, #<1..{bits}>",
        f"<s|u>shll{two} {W}, {V}, #<0..{bits - 1}>",
    ]
    if t != "2s":
        forms += [f"<add|smax|umax|smin|umin>v <{e}>, {V}", f"<s|u>addlv <{WIDER[e]}>, {V}"]
    if e == "b":
        return forms + [
            f"<and|bic|orr|orn|eor|bsl|bit|bif> {V}, {V}, {V}", f"<not|cnt|rbit|rev16|rev32> {V}, {V}",
            f"ext {V}, {V}, {V}, #<0..{int(t[:-1]) - 1}>", f"movi {V}, #<0..255>", f"smov <w>, {lane}",
            f"<tbl|tbx> {V}, {{v1.16b<|-v2.16b|-v3.16b|-v4.16b>}}, {V}",
        ]
    return forms + [
        f"<mul|mla|mls|sqdmulh|sqrdmulh> {V}, {V}, {lane}", f"sq<|r>dmulh {V}, {V}, {V}",
        f"<s|u><mlal|mlsl|mull>{two} {W}, {V}, {lane}", f"fcvtl{two} {W}, {V}", f"fcvtn{two} {V}, {W}",
        f"<movi|mvni|orr|bic> {V}, #<0..255>, lsl #<0..{bits // 8 - 1}*8>",
    ]


OTHER_VECTOR = [
    "<add|sub|cmeq|cmhi|cmgt|cmtst|sshl|ushl|uqadd> <d>, <d>, <d>", "<abs|neg> <d>, <d>",
    "<sshr|ushr|usra|shl|sli> <d>, <d>, #<1..63>", "cm<eq|ge|lt> <d>, <d>, #0", "addp <d>, <v>.2d",
    "<sqadd|uqsub> <b>, <b>, <b>", "sqxtn <h>, <s>", "rev32 <v>.8h, <v>.8h",
    "f<max|min|maxnm|minnm>v <s>, <v>.4s", "<movi|mvni> <v>.4s, #<0..255>, msl #<8|16>",
    "movi <d0|v1.2d>, #<bytes>", "<eor3|bcax> <v>.16b, <v>.16b, <v>.16b, <v>.16b",
    "<s|u>dot <v>.4s, <v>.16b, <v>.16b", "<s|u>dot <v>.2s, <v>.8b, <v>.8b",
]

OPERANDS = {
    **{r: [f"{r}{number}" for number in range(6)] for r in "wxbhsdqv"},
    **{f"{r}z": [f"{r}{number}" for number in (*range(6), "zr")] for r in "wx"},
    **{f"mask{bits}": lambda random, bits=bits: bit_mask(random, bits) for bits in (32, 64)},
    **{f"range{bits}": lambda random, bits=bits: bit_range(random, bits) for bits in (32, 64)},
    "cc": CONDITIONS.split("|"),
    "real": ["1.0", "-0.125", "31.0", "2.5", "-1.9375", "0.5"],
    "bytes": lambda random: "0x" + "".join(random.choices(["00", "ff"], k=8)),
}
FORMS = integer_forms("w", 32) + integer_forms("x", 64) + OTHER_INTEGER + memory_forms() + float_forms()
FORMS += [form for t in "8b 16b 4h 8h 2s 4s 2d".split() for form in lane_forms(t)] + OTHER_VECTOR

TARGETS = [
    Target("aarch64", ["aarch64-linux-gnu-gcc", "-march=armv8.5-a+fp16+sha3"],
           ["qemu-aarch64", "-cpu", "max,pauth-impdef=on"], HARNESS, 0x100, FORMS, OPERANDS, runtime=RUNTIME)
]
