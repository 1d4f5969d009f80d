"""The forms of 32-bit ARM, for A32 and for Thumb.

The state: r0-r5, the flags at 0x18, the GE bits at 0x20, d0-d7 at 0x40, d16-d23 at 0x80, and memory
from 0xc0 on. r7 points 48 bytes into that memory, and how far it moved is stored at 0x1c.
"""

from random import Random

from forms import Operand, Target

HARNESS = """
.syntax unified; .thumb; .globl run_form; .type run_form, %function
run_form:
  push {r4-r10, lr}; mov r8, r0; mov r9, r1; add r7, r8, #0xf0
  add r0, r8, #0x40; vldm r0!, {d0-d7}; vldm r0, {d16-d23}
  ldr r0, [r8, #0x18]; and r1, r0, #0xf0000; and r0, r0, #0xf0000000; orr r0, r1; msr APSR_nzcvqg, r0
  ldm r8, {r0-r5}; blx r9; stm r8, {r0-r5}
  mov r0, #0; it mi; addmi r0, #8; it eq; addeq r0, #4; it cs; addcs r0, #2; it vs; addvs r0, #1
  sub r1, r7, r8; mov r2, #0; mvn r3, #0; sel r2, r3, r2; add r3, r8, #0x18; stm r3, {r0-r2}
  add r0, r8, #0x40; vstm r0!, {d0-d7}; vstm r0, {d16-d23}
  pop {r4-r10, pc}
"""
RUNTIME = """
.globl _start, write; .arm; .type write, %function
_start: bl main; mov r7, #1; svc #0
write: push {r7, lr}; mov r7, #4; svc #0; pop {r7, pc}
"""
CONDITIONS = "eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le"
SKIP = "1f; add r0, r0, #1; 1:"
BUMP = "add r0, r0, #1"


def bit_range(random: Random) -> str:
    low = random.randrange(32)
    return f"#{low}, #{random.randint(1, 32 - low)}"


def rotated_byte(random: Random) -> str:
    return hex(random.randrange(256) << 2 * random.randrange(13))


def register_list(random: Random) -> str:
    return "{" + ", ".join(f"r{number}" for number in sorted(random.sample(range(6), random.randint(2, 6)))) + "}"


def different(names: list[str]) -> Operand:
    return lambda random: ", ".join(random.sample(names, 2))


INTEGER = [
    f"<and|eor|sub|rsb|add|adc|sbc|orr|bic><|s> <r>, <r>, {operand}"
    for operand in ("#<byte>", "<r>", "<r>, rrx", "<r>, <lsl|ror> #<1..31>", "<r>, <lsr|asr> #<1..32>")
] + [
    "<tst|teq|cmp|cmn|mov|movs|mvn|mvns> <r>, #<byte>", "<tst|teq|cmp|cmn|mov|movs|mvn|mvns> <r>, <r>",
    "<tst|teq|cmp|cmn|mvn|mvns> <r>, <r>, <lsl|lsr|asr|ror> #<1..31>",
    "<lsl|lsr|asr|ror><|s> <r>, <r>, <r>", "<lsl|ror><|s> <r>, <r>, #<1..31>", "<lsr|asr><|s> <r>, <r>, #<1..32>",
    "and r1, r1, #33; <lsl|lsr|asr|ror>s r0, r0, r1", "<movw|movt> <r>, #<0..65535>",
    "<clz|rbit|rev|rev16|revsh> <r>, <r>", "<s|u>xt<b|h|b16> <r>, <r><|, ror #8|, ror #24>",
    "<s|u>xta<b|h|b16> <r>, <r>, <r>, ror #<0..3*8>", "<sbfx|ubfx|bfi> <r>, <r>, <range>", "bfc <r>, <range>",
    "pkhbt <r>, <r>, <r>, lsl #<0..31>", "pkhtb <r>, <r>, <r>, asr #<1..32>",
    "ssat <r>, #<1..32>, <r><|, lsl #3|, asr #7>", "usat <r>, #<0..31>, <r><|, lsl #3|, asr #7>",
    "<s|u|q|uq|sh|uh><add|sub><8|16> <r>, <r>, <r>", "<qadd|qsub|sel|sdiv|udiv|mul> <r>, <r>, <r>",
    "<mla|mls|smlabb|smlabt|smlatb|smlatt|smlawb|smlawt> <r>, <r>, <r>, <r>",
    "<smlad|smladx|smlsd|smlsdx|smmla|smmlar|smmls|smmlsr> <r>, <r>, <r>, <r>",
    "<smulbb|smulbt|smultb|smultt|smulwb|smulwt|smuad|smuadx|smusd|smusdx|smmul|smmulr> <r>, <r>, <r>",
    "<umull|umlal|smull|smlal|umaal|smlalbb|smlalbt|smlaltb|smlald|smlaldx|smlsld> <two>, <r>, <r>",
    "cmp <r>, <r>; ite lt; movlt r0, #1; addge r1, r2, r3",
    "ittee cs; lslcs r0, r0, #1; cmpcs r1, r2; subcc r2, #3; ldrcc r3, [r7], #4",
    "itet mi; vaddmi.f64 d0, d1, d2; vmovpl r0, s1; mulmi r1, r2, r1", "msr APSR_<nzcvq|g|nzcvqg>, <r>",
    "<nop|yield|dmb ish|dsb sy|isb|clrex|pld [r7, #8]|pldw [r7]|pli [r7, r0]|pld [r7, #-8]>",
]

MEMORY = [
    "<ldr|ldrb|ldrh|ldrsb|ldrsh|str|strb|strh> <r>, [r7, #<-48..60>]<|!>",
    "<ldr|ldrb|ldrh|ldrsb|ldrsh|str|strb|strh> <r>, [r7], #<-255..255>",
    "and r1, r1, #31; <ldr|ldrb|ldrh|ldrsb|ldrsh|str|strb|strh> <r>, [r7, r1]",
    "and r1, r1, #7; <ldr|ldrb|str|strb> <r>, [r7, r1, lsl #<0..3>]",
    "sub r12, r7, #4096; <ldr|ldrb|str|strb> <r>, [r12, #<4048..4095>]",
    "<ldrd|strd> <pair>, [r7, #<-12..14*4>]<|!>", "<ldrd|strd> <pair>, [r7], #<-12..14*4>",
    "<ldm|stm><ia|db> r7<|!>, <list>", "push {r0-r2}; pop {r3-r5}",
    "mov r12, r7; ldm r7, {r0, r7}; mov r1, r7; mov r7, r12", "push {r0}; pop {r5}",
    "<lda|ldab|ldah|stl|stlb|stlh> <r>, [r7]", "ldrexd r0, r1, [r7]; strexd r2, r4, r5, [r7]",
    "ldaexd r0, r1, [r7]; stlexd r2, r4, r5, [r7]",
    *(f"ld{load}{size} r0, [r7]; st{store}{size} r1, r2, [r7]" for size in ("", "b", "h")
      for load, store in (("rex", "rex"), ("aex", "lex"))),
    "<|nop;> <ldr|ldrb|ldrsh> <r>, 1f; b 2f; .balign 4; 1: .word <0..4294967295>; 2:",
    "b 2f; .balign 8; 1: .quad <0..99999999999999>; 2: <|nop;> <ldr r0|ldrd r2, r3|vldr d1|vldr s3>, 1b",
    "<|nop;> adr r0, 1f; ldr r0, [r0]; b 2f; .balign 4; 1: .word <0..99999>; 2:",
    "b 2f; .balign 4; 1: .word <0..99999>; 2: <|nop;> adr r0, 1b; ldr r0, [r0]",
]

CONTROL = [
    f"b<{CONDITIONS}> {SKIP}", f"b {SKIP}", f"push {{r6, lr}}; bl 1f; b 2f; 1: {BUMP}; bx lr; 2: pop {{r6, lr}}",
    f"push {{r6, lr}}; it eq; popeq {{r6, pc}}; {BUMP}; pop {{r6, pc}}",
    f"push {{lr}}; {BUMP}; pop {{pc}}", f"it cs; bxcs lr; {BUMP}", f"adr r12, 1f; mov pc, r12; {BUMP}; .balign 4; 1:",
    "mov r0, pc; nop; mov r1, pc; sub r0, r1, r0; mov r1, #0",
    "push {r6, lr}; <|nop;> <bl|blx> in_<arm|thumb>; pop {r6, lr}",
    "push {r6, lr}; <|nop;> bl local_<arm|thumb>; pop {r6, lr}", "b in_<arm|thumb>",
]
CALLEES = "".join(
    f"\n.{mode}; .balign 4; .globl in_{mode}; .type in_{mode}, %function; .type local_{mode}, %function\n"
    f"in_{mode}: local_{mode}: eor r1, r1, #{number}; bx lr"
    for number, mode in enumerate(("arm", "thumb"), 1))

A32_ONLY = [
    "rsc<|s> <r>, <r>, <r>", "<and|sub|adc|orr|bic><|s> <r>, <r>, <r>, <lsl|lsr|asr|ror> <r>",
    "movs r0, #<0..255>, <0..15*2>", f"add<{CONDITIONS}> <r>, <r>, <r>",
    "muls <r>, <r>, <r>",
    "<umull|umlal|smull|smlal>s <two>, <r>, <r>", "<ldm|stm><ib|da> r7<|!>, <list>",
    "and r1, r1, #31; <ldr|ldrb|ldrh|ldrsb|str|strh> r0, [r7, <|->r1]<|!>",
    "and r1, r1, #24; <ldrd|strd> r2, r3, [r7], <|->r1", "lsr r1, r1, #4; ldr r0, [r7], r1, <lsr|asr> #24",
    f"and r1, r1, #1; add pc, pc, r1, lsl #2; nop; {BUMP}; {BUMP}",
    f"and r1, r1, #1; ldr pc, [pc, r1, lsl #2]; nop; .word 1f, 2f; 1: {BUMP}; 2:",
    "mov r0, r1; .inst 0xe1070092 + <0|0x400000> @ swp",
]

THUMB_ONLY = [
    "<adds|subs>.n <r>, <r>, <r>", "<adds|subs>.n <two>, #<0..7>", "<movs|cmp|adds|subs>.n <r>, #<0..255>",
    "<ands|eors|lsls|lsrs|asrs|adcs|sbcs|rors|tst|negs|cmp|cmn|orrs|muls|bics|mvns>.n <r>, <r>",
    "<and|eor|sub|add|adc|orr|bic><|s>.w <r>, <r>, <r>", "<lsl|lsr|asr|ror><|s>.w <r>, <r>, <r>",
    "mov r12, r1; <add|cmp|mov>.n r0, r12", "orn<|s> <r>, <r>, <r>", "<orn|ands|adds> <r>, <r>, #<pattern>",
    "<addw|subw> <r>, <r>, #<0..4095>", "<rev|rev16|revsh|sxtb|uxth>.w <r>, <r>",
    "mov r10, sp; sub sp, #<0..127*4>; add r0, sp, #<0..255*4>; add r1, sp, #0; sub r0, r1; mov r1, #0; mov sp, r10",
    "sub sp, #64; str r0, [sp, #60]; ldr r1, [sp, #60]; add sp, #64",
    "<ldr|str>.n <r>, [r7, #<0..15*4>]", "<ldrh|strh>.n <r>, [r7, #<0..31*2>]", "<ldrb|strb>.n <r>, [r7, #<0..31>]",
    "<ldrd|strd> <two>, [r7, #<-12..14*4>]", "ldrex r0, [r7, #8]; strex r1, r2, [r7, #8]",
    f"<cbz|cbnz> <r>, {SKIP}", "<cbz|cbnz> <r>, 1f; .rept 50; adds r0, #1; .endr; 1:",
    f"b<{CONDITIONS}>.w {SKIP}", f"b.w {SKIP}", f"b 2f; 1: b 3f; 2: b<ne|cs><.n|.w> 1b; {BUMP}; 3:",
    f"and r1, r1, #1; tbb [pc, r1]; 1: .byte (2f - 1b) / 2, (3f - 1b) / 2; 2: {BUMP}; 3:",
    f"and r1, r1, #1; tbh [pc, r1, lsl #1]; 1: .short (2f - 1b) / 2, (3f - 1b) / 2; 2: {BUMP}; 3:",
    "and r1, r1, #2; add pc, r1; nop; adds r0, #1; adds r0, #1",
]


def vfp_forms(r: str, f: str) -> list[str]:
    R = f"<{r}>"
    return [
        f"v<mla|mls|nmla|nmls|mul|nmul|add|sub|div|fma|fms|fnma|fnms|maxnm|minnm>.{f} {R}, {R}, {R}",
        f"v<mov|abs|neg|sqrt|rintr|rintz|rintx|rinta|rintn|rintp|rintm>.{f} {R}, {R}", f"vmov.{f} {R}, #<real>",
        f"vsel<eq|vs|ge|gt>.{f} {R}, {R}, {R}", f"vcmp<|e>.{f} {R}, {R}; vmrs APSR_nzcv, fpscr",
        f"vcmp.{f} {R}, #0; vmrs APSR_nzcv, fpscr", f"vcvt<|r|a|n|p|m>.<s|u>32.{f} <s>, {R}",
        f"vcvt.{f}.<s|u>32 {R}, <s>", f"vcvt.{f}.<s|u><16|32> {r}1, {r}1, #<1..16>",
        f"vcvt.<s|u><16|32>.{f} {r}1, {r}1, #<1..16>", f"v<ldr|str> {R}, [r7, #<-12..14*4>]",
        f"v<ldm|stm><ia r7|ia r7!|db r7!>, {{{r}1-{r}5}}", f"vpush {{{r}0-{r}2}}; vpop {{{r}3-{r}5}}",
        f"mov r12, #<0x1000000|0x2000000>; vmsr fpscr, r12; vadd.{f} {R}, {R}, {R}; mov r12, #0; vmsr fpscr, r12",
    ]


TRANSFERS = [
    "vcvt.f32.f64 <s>, <d>", "vcvt.f64.f32 <d>, <s>", "vmov <r>, <s>", "vmov <s>, <r>", "vmov <two>, <d>",
    "vmov <d>, <r>, <r>", "vmov <two>, s3, s4", "vmov s5, s6, <r>, <r>", "vmov.8 <d>[<0..7>], <r>",
    "vmov.16 <d>[<0..3>], <r>", "vmov.32 <d>[<0..1>], <r>", "vmov.<s|u>8 <r>, <d>[<0..7>]",
    "vmov.<s|u>16 <r>, <d>[<0..3>]", "vmov.32 <r>, <d>[<0..1>]", "f<ld|st>miax r7!, {d1-d2}",
]


def neon_forms(v: str) -> list[str]:
    V = f"<{v}>"
    forms = [
        f"v<and|bic|orr|orn|eor|bsl|bit|bif> {V}, {V}, {V}", f"v<mvn|cnt.8> {V}, {V}", f"vswp <{v}{v}>",
        f"v<hadd|rhadd|hsub|cgt|cge|max|min|abd|aba>.<s|u><8|16|32> {V}, {V}, {V}",
        f"v<qadd|qsub|shl|qshl|rshl|qrshl>.<s|u><8|16|32|64> {V}, {V}, {V}",
        f"v<add|sub>.i<8|16|32|64> {V}, {V}, {V}", f"v<tst.|ceq.i|mla.i|mls.i|mul.i><8|16|32> {V}, {V}, {V}",
        f"vq<|r>dmulh.s<16|32> {V}, {V}, {V}", f"v<mla.i16|mls.i16|mul.i16|qdmulh.s16> {V}, {V}, d<0..7>[<0..3>]",
        f"v<mla.i32|mls.i32|mul.i32|qrdmulh.s32|mla.f32|mls.f32|mul.f32> {V}, {V}, d<0..7>[<0..1>]",
        f"v<add|sub|abd|mul|mla|mls|fma|fms|ceq|cge|cgt|acge|acgt|max|min|maxnm|minnm>.f32 {V}, {V}, {V}",
        f"v<cgt|cge|ceq|cle|clt>.<s8|s16|s32|f32> {V}, {V}, #0", f"v<abs|neg>.<s8|s16|s32|f32> {V}, {V}",
        f"v<cls|clz|qabs|qneg>.s<8|16|32> {V}, {V}", f"vpad<dl|al>.<s|u><8|16|32> {V}, {V}",
        f"vrev<64.8|64.16|64.32|32.8|32.16|16.8> {V}, {V}", f"v<trn|uzp|zip>.<8|16|32> <{v}{v}>",
        f"vrint<n|x|a|z|m|p>.f32 {V}, {V}", f"vcvt<|a|n|p|m>.<s|u>32.f32 {V}, {V}", f"vcvt.f32.<s|u>32 {V}, {V}",
        f"vcvt.<f32.s32|f32.u32|s32.f32|u32.f32> {V}, {V}, #<1..32>", f"vext.8 {V}, {V}, {V}, #<0..{7 if v == 'd' else 15}>",
        f"v<mov|mvn|orr|bic>.i32 {V}, #<1..255*65536>", f"v<mov|mvn|orr|bic>.i16 {V}, #<1..255*256>",
        f"vmov.i8 {V}, #<0..255>", f"vmov.i64 {V}, #0xff00ffff000000ff", f"vmov.f32 {V}, #<real>",
        f"vdup.<8|16|32> {V}, <r>",
    ]
    for bits in 8, 16, 32, 64:
        forms += [f"v<shr|sra|rshr|rsra>.<s|u>{bits} {V}, {V}, #<1..{bits}>", f"vsri.{bits} {V}, {V}, #<1..{bits}>",
                  f"v<shl.i|sli.|qshl.s|qshl.u|qshlu.s>{bits} {V}, {V}, #<0..{bits - 1}>"]
        forms += [f"vdup.{bits} {V}, <d>[<0..{64 // bits - 1}>]"] if bits < 64 else []
    return forms


def resizing_forms(bits: int) -> list[str]:
    wide, last = 2 * bits, 64 // bits - 1
    forms = [
        f"v<addl|subl|abal|abdl|mlal|mlsl|mull>.<s|u>{bits} <q>, <d>, <d>", f"v<addw|subw>.<s|u>{bits} <q>, <q>, <d>",
        f"v<|r><add|sub>hn.i{wide} <d>, <q>, <q>", f"v<movn.i|qmovn.s|qmovn.u|qmovun.s>{wide} <d>, <q>",
        f"v<shrn.i|rshrn.i|qshrn.s|qshrn.u|qrshrn.s|qrshrn.u|qshrun.s|qrshrun.s>{wide} <d>, <q>, #<1..{bits}>",
        f"vshll.<s|u>{bits} <q>, <d>, #<1..{bits}>", f"vshll.i{bits} <q>, <d>, #{bits}", f"vmovl.<s|u>{bits} <q>, <d>",
        f"vp<add.i|max.s|max.u|min.s|min.u>{bits} <d>, <d>, <d>",
    ]
    forms += [f"v<mlal|mlsl|mull>.<s|u>{bits} <q>, <d>, d<0..7>[<0..{last}>]"] if bits > 8 else []
    for members in range(1, 5):
        for spacing in (1, 2) if members > 1 else (1,):
            def listed(suffix: str) -> str:
                return "{" + ", ".join(f"d{16 + spacing * member}{suffix}" for member in range(members)) + "}"

            forms += [f"v<ld|st>{members}.{bits} {listed('')}, [r7]<|!|, r1>", f"vld{members}.{bits} {listed('[]')}, [r7]!"]
            if bits > 8 or spacing == 1:
                forms += [f"v<ld|st>{members}.{bits} {listed(f'[{lane}]')}, [r7]!" for lane in (0, last)]
    return forms + [f"v<ld|st>2.{bits} {{d2-d5}}, [r7]!", f"vld1.{bits} {{d2[], d3[]}}, [r7]!"]


OTHER_NEON = [
    "vp<add|max|min>.f32 <d>, <d>, <d>", "v<ld|st>1.<8|64> {d1-d<2|3|4>}, [r7]<|!>", "v<ld|st>1.64 {d16-d17}, [r7:128]",
    "vshr.u8 d7, d7, #3; vtb<l|x>.8 <d>, {d1<|-d2|-d3|-d4>}, d7",
]

D_REGISTERS = [f"d{number}" for number in (*range(8), *range(16, 24))]
Q_REGISTERS = [f"q{number}" for number in (*range(4), *range(8, 12))]
LOW_REGISTERS = [f"r{number}" for number in range(6)]
OPERANDS = {
    "r": LOW_REGISTERS, "s": [f"s{number}" for number in range(16)], "d": D_REGISTERS, "q": Q_REGISTERS,
    "two": different(LOW_REGISTERS), "dd": different(D_REGISTERS), "qq": different(Q_REGISTERS),
    "pair": ["r0, r1", "r2, r3", "r4, r5"], "list": register_list, "range": bit_range, "byte": rotated_byte,
    "pattern": ["0x00ab00ab", "0x81008100", "0xf3f3f3f3", "0x1fe"],
    "real": ["1.0", "-0.125", "31.0", "2.5", "-1.9375", "0.5"],
}
FORMS = INTEGER + MEMORY + CONTROL + vfp_forms("s", "f32") + vfp_forms("d", "f64") + TRANSFERS
FORMS += neon_forms("d") + neon_forms("q") + [form for bits in (8, 16, 32) for form in resizing_forms(bits)] + OTHER_NEON

TARGETS = [
    Target(mode, ["arm-linux-gnueabihf-gcc", f"-m{mode}", "-march=armv8-a", "-mfpu=neon-fp-armv8"],
           ["qemu-arm", "-cpu", "max"], HARNESS + CALLEES, 0x140, FORMS + own, OPERANDS, runtime=RUNTIME,
           function=f".{mode}; .balign 4; .type {{name}}, %function\n{{name}}:\n{{body}}\nbx lr")
    for mode, own in (("arm", A32_ONLY), ("thumb", THUMB_ONLY))
]
