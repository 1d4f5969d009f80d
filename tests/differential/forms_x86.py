"""The x86 forms that a processor of level x86-64-v3 can referee, in 64-bit and 32-bit mode.

The state: rax, rcx, rdx, rbx, rsi, rdi, r8 and r9; the flags at 0x40; ymm0-3, ymm8 and ymm9 at 0x60;
memory from 0x120 on. rbp points to 0x180. A form names the flags that it leaves `undefined`.
"""

import platform

from forms import Target

REGISTERS = {64: "rax rcx rdx rbx rsi rdi r8 r9".split(), 32: "eax ecx edx ebx esi edi".split()}
VECTORS = {64: [0, 1, 2, 3, 8, 9], 32: [0, 1, 2, 3]}
WIDTHS = {8: "byte", 16: "word", 32: "dword", 64: "qword", 80: "tbyte", 128: "xmmword", 256: "ymmword"}
CONDITIONS = "o|no|b|ae|e|ne|be|a|s|ns|p|np|l|ge|le|g"
RUNTIMES = {
    64: ".globl _start, write\n_start: call main; mov %eax, %edi; mov $60, %eax; syscall\n"
        "write: mov $1, %eax; syscall; ret",
    32: ".globl _start, write\n_start: call main; mov %eax, %ebx; mov $1, %eax; int $0x80\n"
        "write: push %ebx; mov 8(%esp), %ebx; mov 12(%esp), %ecx; mov 16(%esp), %edx\n"
        "mov $4, %eax; int $0x80; pop %ebx; ret",
}


def harness(bits: int) -> str:
    r = "r" if bits == 64 else "e"
    slots = [(name, f"[{r}bp - 0x180 + {8 * i}]", "mov") for i, name in enumerate(REGISTERS[bits])]
    slots += [(f"ymm{n}", f"[{r}bp - 0x120 + {32 * i}]", "vmovdqu") for i, n in enumerate(VECTORS[bits])]
    arguments = "" if bits == 64 else "mov edi, [esp + 20]; mov esi, [esp + 24]"
    return f"""
.intel_syntax noprefix
CF = 1; PF = 4; AF = 0x10; ZF = 0x40; SF = 0x80; OF = 0x800; ALL = 0x8d5
.macro undefined flags; mov dword ptr [{r}bp - 0x138], ALL - (\\flags); .endm
.macro odd_mxcsr
  and dword ptr [{r}bp + 0x7c], 0xe040; or dword ptr [{r}bp + 0x7c], 0x1f80; ldmxcsr [{r}bp + 0x7c]
.endm
.macro x87_in
  fld qword ptr [{r}bp - 0x60]; fild qword ptr [{r}bp - 0x58]; fld dword ptr [{r}bp - 0x50]
  fld qword ptr [{r}bp - 0x48]; test cl, 1; jz 8f; fxch st(2); 8: test cl, 2; jz 8f; fxch st(1)
  8: test cl, 4; jz 8f; and word ptr [{r}bp + 0x7c], 0xf00; or word ptr [{r}bp + 0x7c], 0x27f
  fldcw [{r}bp + 0x7c]; 8: cmp bl, dl
.endm
.macro x87_out; fstp tbyte ptr [{r}bp - 0x60]; fstp tbyte ptr [{r}bp - 0x50]; fninit; .endm
.globl run_form
run_form:
  push {r}bx; push {r}bp; push {r}si; push {r}di; {arguments}
  lea {r}bp, [{r}di + 0x180]; push {r}si; undefined 0
  mov {r}ax, [{r}bp - 0x140]; and eax, ALL; push {r}ax; popf
  {"; ".join(f"{move} {name}, {slot}" for name, slot, move in slots)}
  call [{r}sp]
  {"; ".join(f"{move} {slot}, {name}" for name, slot, move in slots)}
  pushf; pop {r}ax; and eax, [{r}bp - 0x138]; mov [{r}bp - 0x140], eax
  mov dword ptr [{r}sp], 0x1f80; ldmxcsr [{r}sp]; cld
  pop {r}si; pop {r}di; pop {r}si; pop {r}bp; pop {r}bx; ret
"""


def operands(bits: int) -> dict[str, list[str]]:
    r = "r" if bits == 64 else "e"
    more = bits == 64
    table = {
        "r8": "al cl dl bl".split() + ("sil dil r8b r9b" if more else "ah ch dh bh").split(),
        "r16": "ax cx dx bx si di".split() + ["r8w", "r9w"] * more,
        "r32": REGISTERS[32] + ["r8d", "r9d"] * more,
        "r64": REGISTERS[64],
        "high": "al cl dl bl ah ch dh bh".split(),
        "word": REGISTERS[bits],
        "x": [f"xmm{n}" for n in VECTORS[bits]],
        "y": [f"ymm{n}" for n in VECTORS[bits]],
        "cc": CONDITIONS.split("|"),
        "i8": ["0", "1", "-1", "127", "-128", "37"],
        "i16": ["0", "1", "-1", "127", "-129", "0x7fff", "-0x8000"],
        "i32": ["0", "1", "-1", "-128", "128", "0x7fffffff", "-0x80000000", "0x12345678"],
    }
    for width, name in WIDTHS.items():
        step = 16 if width > 64 else 1  # SSE wants its operands aligned
        offsets = range(0, 0x60, 32 if width == 256 else step)
        table[f"m{width}"] = [f"{name} ptr [{r}bp + {offset - 0x20}]" for offset in offsets]
    return table | {"i64": table["i32"]}


def either(form: str, **places: tuple[str, str]) -> list[str]:
    """The form with registers for each of `places`, and with memory."""
    return [form.format(**{name: pair[side] for name, pair in places.items()}) for side in (0, 1)]


def integer_forms(size: int) -> list[str]:
    R, M, I, top = f"<r{size}>", f"<m{size}>", f"<i{size}>", f"<0..{size - 1}>"
    A, D = {8: ("al", "ah"), 16: ("ax", "dx"), 32: ("eax", "edx"), 64: ("rax", "rdx")}[size]
    C = {8: "cl", 16: "cx", 32: "ecx", 64: "rcx"}[size]
    arithmetic, logic = "<mov|add|adc|sub|sbb|cmp>", "<and|or|xor|test>"
    forms = [
        f"{arithmetic} {{E}}, {R}", f"{arithmetic} {R}, {{E}}", f"{arithmetic} {{E}}, {I}",
        f"{logic} {{E}}, {R}; undefined AF", f"{logic} {R}, {{E}}; undefined AF",
        f"{logic} {{E}}, {I}; undefined AF", f"<xchg|xadd|cmpxchg> {{E}}, {R}", "<inc|dec|neg|not> {E}",
        "<shl|shr|sar|rol|ror|rcl|rcr> {E}, 1; undefined AF",
        f"<shl|shr|sar|rol|ror|rcl|rcr> {{E}}, {top}; undefined AF+OF",
        f"<shl|shr|sar|rol|ror|rcl|rcr> {{E}}, cl; undefined AF+OF{'+CF' * (size < 32)}",
        "<mul|imul> {E}; undefined SF+ZF+AF+PF",
        f"<cmp|sub|add|and> {{E}}, {R}; set<{CONDITIONS}> <r8>; undefined AF",
    ]
    if size > 8:
        forms += [
            f"imul {R}, {{E}}<|, 77|, -300>; undefined SF+ZF+AF+PF",
            f"cmov<{CONDITIONS}> {R}, {{E}}", f"<bsf|bsr> {R}, {{E}}; undefined ALL-ZF",
            f"<tzcnt|lzcnt> {R}, {{E}}; undefined ALL-ZF-CF", f"popcnt {R}, {{E}}",
            "<bt|bts|btr|btc> {E}, <0..255>; undefined ALL-ZF-CF",
            f"and ecx, 255; <bt|bts|btr|btc> {{E}}, {C}; undefined ALL-ZF-CF",
            f"<shld|shrd> {{E}}, {R}, {top}; undefined AF+OF",
        ]
    if size > 16:
        forms += [
            f"<shld|shrd> {{E}}, {R}, cl; undefined AF+OF", f"<adcx|adox> {R}, {{E}}",
            f"<mulx|pdep|pext> {R}, {R}, {{E}}", f"<shlx|shrx|sarx> {R}, {{E}}, {R}",
            f"andn {R}, {R}, {{E}}; undefined AF+PF", f"bzhi {R}, {{E}}, {R}; undefined AF+PF",
            f"bextr {R}, {{E}}, {R}; undefined AF+PF+SF", f"rorx {R}, {{E}}, <0..255>",
            f"<blsi|blsr|blsmsk> {R}, {{E}}; undefined AF+PF",
        ]
    forms = [text for form in forms + [f"crc32 <r{max(size, 32)}>, {{E}}"] for text in either(form, E=(R, M))]
    forms += [
        f"<add|adc|sub|sbb|cmp|and|or|xor|test> {A}, {I}; undefined AF",
        f"cmp {D}, {C}; jae 1f; div {C}; 1: undefined ALL",
        f"lea ebx, [ecx + 1]; cmp bl, 1; jbe 1f; {dict(al='cbw', ax='cwd', eax='cdq', rax='cqo')[A]}; "
        f"idiv {C}; 1: undefined ALL",
        f"lock <add|xadd|cmpxchg> {M}, {R}", f"cmp {R}, {R}; j<{CONDITIONS}> 1f; not ebx; 1:",
    ]
    for source in (width for width in (8, 16) if width < size):
        forms += either(f"<movzx|movsx> {R}, {{E}}", E=(f"<r{source}>", f"<m{source}>"))
    if size > 8:
        forms += [f"movbe {R}, {M}", f"movbe {M}, {R}", f"lea {R}, [<word> + <i32>]",
                  f"lea {R}, [<word> + <word> * <1|2|4|8> + <i32>]", f"lea {R}, [<r32> + <r32> * 4 - 9]"]
    return forms + [f"bswap {R}", f"movnti {M}, {R}"] * (size > 16)


def control_forms(bits: int) -> list[str]:
    r, M = "r" if bits == 64 else "e", f"<m{bits}>"
    pointers = f"lea {r}si, [{r}bp + <-8..8>]; lea {r}di, [{r}bp + <-32..32>]; and ecx, 7"
    distances = f"sub {r}si, {r}bp; sub {r}di, {r}bp"
    strings = [f"{pointers}; <cld|std>; {instruction}<b|w|d{'|q' * (bits == 64)}>; lahf; {distances}"
               for instruction in ("<|rep >movs", "<|rep >stos", "<|repe |repne >cmps", "<|repe |repne >scas")]
    forms = strings + [
        f"{pointers}; lods<b|w|d>; {distances}; undefined ALL",
        "<add|sub|cmp|mov|xchg|xadd> <high>, <high>", "<movzx|movsx> <esi|ax>, <high>",
        "<cbw|cwde|cwd|cdq|lahf|sahf|clc|stc|cmc|nop|pause|mfence|lfence|sfence|endbr64>",
        "<prefetcht0|prefetchnta|prefetchw> <m8>", "nop <m32>", f"set<{CONDITIONS}> <m8>",
        f"j<{CONDITIONS}> 1f; not ebx; .skip <0|200>, 0x90; 1:",
        f"and ecx, 3; <j{r}cxz|loop|loope|loopne> 1f; not ebx; 1: undefined AF",
        f"push <word>; pop {M}", f"push {M}; pop <word>", "push <i32>; pop <word>", "push <r16>; pop <r16>",
        f"push {r}bp; mov {r}bp, {r}sp; push {r}ax; mov {r}bx, [{r}sp]; leave",
        f"push {r}ax; call 1f; jmp 2f; 1: mov {r}bx, [{r}sp + {bits // 8}]; ret {bits // 8}; 2:",
        f"call 1f; 1: pop {r}ax; add {r}ax, 2f - 1b; jmp {r}ax; not ebx; 2: xor eax, eax; undefined AF",
        f"and eax, 3; <add|mov|cmp> [{r}bp + {r}ax * <1|2|4|8>], <word>",
        f"and eax, 3; <sub|mov|cmp> <word>, [{r}bp + {r}ax * 8 - 32]",
        f"mov eax, [{r}bp]; <nop|mov edx, [{r}bp + 4]>; lock cmpxchg8b [{r}bp]",
    ]
    if bits == 64:
        forms += either("movsxd <r64>, {E}", E=("<r32>", "<m32>")) + [
            "<cdqe|cqo>", "movabs <r64>, <-9223372036854775807..9223372036854775807>",
            "mov rax, [rbp]; <nop|mov rdx, [rbp + 8]>; lock cmpxchg16b [rbp]",
            "mov <r64>, [rip + 1f]; jmp 2f; 1: .quad <0..99999999999>; 2:",
        ]
    return forms


def sse_and_avx(names: str, sources: int, memory: int = 128, tail: str = "", wide: bool = True) -> list[str]:
    """`memory` is the width of the last source in bits, for vectors of 128."""
    forms = [f"{names} <x>, {{E}}{tail}", f"v{names} {'<x>, ' * sources}{{E}}{tail}"]
    forms = [text for form in forms for text in either(form, E=("<x>", f"<m{memory}>"))]
    last = ("<y>" if memory == 128 else "<x>", f"<m{2 * memory}>")
    return forms + either(f"v{names} {'<y>, ' * sources}{{E}}{tail}", E=last) * wide


def integer_vector_forms() -> list[str]:
    byte, every = ", <0..255>", "<b|w|d|q>"
    forms = []
    for names in (f"p<add|sub|cmpeq|cmpgt>{every}", "p<add|sub><s|us><b|w>", "ph<add|sub><w|d|sw>",
                  "pmul<lw|ld|hw|huw|hrsw|dq|udq>", "p<min|max><s|u><b|w|d>", "pavg<b|w>", "psign<b|w|d>",
                  "p<maddwd|maddubsw|sadbw|shufb|and|andn|or|xor>", "pack<ss|us><wb|dw>",
                  "punpck<l|h><bw|wd|dq|qdq>", "<and|andn|or|xor|unpckl|unpckh>p<s|d>"):
        forms += sse_and_avx(names, 2)
    forms += sse_and_avx("<pabsb|pabsw|pabsd|ptest|movsldup|movshdup>", 1)
    forms += sse_and_avx("<mpsadbw|pblendw|blendps|blendpd|shufps|shufpd>", 2, tail=byte)
    forms += sse_and_avx("palignr", 2, tail=", <0..33>") + sse_and_avx("pshuf<d|lw|hw>", 1, tail=byte)
    forms += sse_and_avx("pclmulqdq", 2, tail=byte, wide=False) + sse_and_avx("phminposuw", 1, wide=False)
    forms += sse_and_avx("pcmp<i|e>str<i|m>", 1, tail=", <0..127>", wide=False)
    for sizes, memory in (("<bw|wd|dq>", 64), ("<bd|wq>", 32), ("bq", 16)):
        forms += sse_and_avx(f"pmov<z|s>x{sizes}", 1, memory)
    shifts = "ps<llw|lld|llq|rlw|rld|rlq|raw|rad>"
    forms += [f"{shifts} <x>, <0..70>", f"{shifts} <x>, <x>", "ps<l|r>ldq <x>, <0..17>",
              "<pblendvb|blendvps|blendvpd> <x>, <x>", "vzero<upper|all>"]
    for V, M in (("<x>", "<m128>"), ("<y>", "<m256>")):
        forms += [f"v{shifts} {V}, {V}, <0..70>", f"v{shifts} {V}, {V}, <x>", f"vps<l|r>ldq {V}, {V}, <0..17>"]
        for form in (f"v<psllvd|psllvq|psrlvd|psrlvq|psravd|permilps|permilpd> {V}, {V}, {{E}}",
                     f"v<pblendvb|blendvps|blendvpd> {V}, {V}, {{E}}, {V}", f"vtestp<s|d> {V}, {{E}}",
                     f"vpblendd {V}, {V}, {{E}}{byte}", f"vpermilp<s|d> {V}, {{E}}{byte}"):
            forms += either(form, E=(V, M))
    for form in ("vperm<d|ps> <y>, <y>, {E}", "vperm<q|pd> <y>, {E}" + byte, "vperm2<i|f>128 <y>, <y>, {E}" + byte):
        forms += either(form, E=("<y>", "<m256>"))
    return forms


def move_forms(bits: int) -> list[str]:
    base = "rbp" if bits == 64 else "ebp"
    whole = "mov<aps|apd|ups|upd|dqa|dqu>"
    forms = sse_and_avx(whole, 1) + sse_and_avx("movq", 1, 64, wide=False)
    forms += sse_and_avx("movddup", 1, 64, wide=False) + sse_and_avx("insertps", 2, 32, ", <0..255>", False)
    forms += [
        f"<|v>{whole} <m128>, <x>", f"v{whole} <m256>, <y>", "<|v>movnt<ps|pd|dq> <m128>, <x>",
        "<|v><lddqu|movntdqa> <x>, <m128>", "<|v>mov<q|sd|lps|lpd|hps|hpd> <m64>, <x>",
        "<|v>mov<d|ss> <m32>, <x>", "<|v>mov<d|ss> <x>, <m32>", "<|v>movsd <x>, <m64>",
        "mov<lps|lpd|hps|hpd> <x>, <m64>", "vmov<lps|lpd|hps|hpd> <x>, <x>, <m64>",
        "mov<ss|sd|lhps|hlps> <x>, <x>", "vmov<ss|sd|lhps|hlps> <x>, <x>, <x>", "vmovddup <y>, <y>",
        "<|v>movd <x>, <r32>", "<|v>movd <r32>, <x>", "<|v><pmovmskb|movmskps|movmskpd> <r32>, <x>",
        "v<pmovmskb|movmskps|movmskpd> <r32>, <y>", "vbroadcast<i|f>128 <y>, <m128>",
        "vbroadcastsd <y>, <x>", "vbroadcastsd <y>, <m64>", "odd_mxcsr; <|v>stmxcsr <m32>; undefined AF",
        *either("vinsert<i|f>128 <y>, <y>, {E}, <0..3>", E=("<x>", "<m128>")),
        *either("vextract<i|f>128 {E}, <y>, <0..3>", E=("<x>", "<m128>")),
        *either("<|v>extractps {E}, <x>, <0..7>", E=("<r32>", "<m32>")),
    ]
    forms += ["<|v>movq <x>, <r64>", "<|v>movq <r64>, <x>"] * (bits == 64)
    for letter, size in zip("bwdq", (8, 16, 32, 64)):
        forms += either(f"vpbroadcast{letter} <xmm0|ymm1>, {{E}}", E=("<x>", f"<m{size}>"))
        for form in ("pinsr{s} <x>, {E}", "vpinsr{s} <x>, <x>, {E}", "<|v>pextr{s} {E}, <x>")[:3 * (size <= bits)]:
            forms += either(form + ", <0..31>", s=(letter, letter), E=(f"<r{max(size, 32)}>", f"<m{size}>"))
    for v, M in (("x", "<m128>"), ("y", "<m256>")):
        masked, V = "v<maskmovps|maskmovpd|pmaskmovd|pmaskmovq>", f"<{v}>"
        forms += [f"{masked} {V}, {V}, {M}", f"{masked} {M}, {V}, {V}",
                  *either(f"vbroadcastss {V}, {{E}}", E=("<x>", "<m32>"))]
        for names, index, data in (("<pgatherdd|gatherdps>", v, v), ("<pgatherdq|gatherdpd>", "x", v),
                                   ("<pgatherqd|gatherqps>", v, "x"), ("<pgatherqq|gatherqpd>", v, v)):
            narrow = "vpsrad ymm1, ymm1, 29" if "gatherd" in names else "vpsrlq ymm1, ymm1, 61"
            forms += [f"{narrow}; v{names} {data}mm0, [{base} + {index}mm1 * <1|8>], {data}mm2"]
    return forms


def float_forms(bits: int) -> list[str]:
    forms = []
    for letter, size in (("s", 32), ("d", 64)):
        forms += sse_and_avx(f"<add|sub|mul|div|min|max|hadd|hsub|addsub>p{letter}", 2)
        forms += sse_and_avx(f"<add|sub|mul|div|min|max|sqrt>s{letter}", 2, size, wide=False)
        forms += sse_and_avx(f"sqrtp{letter}", 1) + sse_and_avx(f"<|u>comis{letter}", 1, size, wide=False)
        forms += sse_and_avx(f"roundp{letter}", 1, tail=", <0..15>")
        forms += sse_and_avx(f"rounds{letter}", 2, size, ", <0..15>", False)
        forms += sse_and_avx(f"cmpp{letter}", 2, tail=", <0..7>") + [f"vcmpp{letter} <y>, <y>, <y>, <8..31>"]
        forms += sse_and_avx(f"cmps{letter}", 2, size, ", <0..7>", False)
        forms += sse_and_avx("cvtss2sd" if size == 32 else "cvtsd2ss", 2, size, wide=False)
        forms += [f"vf<madd|msub|nmadd|nmsub|maddsub|msubadd><132|213|231>p{letter} <y>, <y>, <y>",
                  f"vf<madd|msub|nmadd|nmsub><132|213|231>s{letter} <x>, <x>, <m{size}>"]
        for width in range(32, bits + 1, 32):
            forms += either(f"<|v>cvt<|t>s{letter}2si <r{width}>, {{E}}", E=("<x>", f"<m{size}>"))
            for form in (f"cvtsi2s{letter} <x>, {{E}}", f"vcvtsi2s{letter} <x>, <x>, {{E}}"):
                forms += either(form, E=(f"<r{width}>", f"<m{width}>"))
    forms += sse_and_avx("cvt<dq2ps|ps2dq|tps2dq>", 1) + sse_and_avx("cvt<dq2pd|ps2pd>", 1, 64)
    forms += sse_and_avx("cvt<pd2ps|pd2dq|tpd2dq>", 1, wide=False) + [
        "vcvt<pd2ps|pd2dq|tpd2dq> <x>, <y>", "vcvtph2ps <xmm0|ymm1>, <x>", "vcvtps2ph <x>, <xmm0|ymm1>, <0..7>",
        "vcvtps2ph <m128>, <y>, <0..7>",
        # Processors differ in which NaN a dot product passes on.
        "cvtdq2ps xmm0, xmm0; cvtdq2ps xmm1, xmm1; dpps xmm0, xmm1, <0..255>",
        "cvtdq2pd xmm0, xmm0; cvtdq2pd xmm1, xmm1; dppd xmm0, xmm1, <0..255>",
    ]
    return forms + [f"odd_mxcsr; {form}; undefined AF" for form in forms if "<m" not in form]


def x87_forms() -> list[str]:
    other, conditions = "st(<0..3>)", "fnstsw ax; and eax, 0x7d00"
    arithmetic = "<add|sub|subr|mul|div|divr>"
    forms = [
        f"f{arithmetic} st, {other}", f"f{arithmetic} {other}, st", f"f{arithmetic}p st(<1..3>), st",
        f"f{arithmetic} <m32>", f"f{arithmetic} <m64>", f"fi{arithmetic} <m16>", f"fi{arithmetic} <m32>",
        f"f<ld|st|stp|xch> {other}", "f<ld|st|stp|ild|ist|istp|isttp> <m32>", "f<ld|st|stp|ild|istp|isttp> <m64>",
        "fi<ld|st|stp|sttp> <m16>", "f<ld|stp> <m80>", "fld<z|1|pi|l2t|l2e|lg2|ln2>",
        "f<sqrt|rndint|chs|abs|wait|nop>", "fnstcw <m16>", "ffreep st(0)",
        f"f<|u>comi<|p> st, {other}", f"fcmov<b|nb|e|ne|be|nbe|u|nu> st, {other}",
        f"f<|u>com<|p> {other}; {conditions}", f"f<compp|ucompp|tst|xam>; {conditions}",
        f"f<|i>com<|p> <m32>; {conditions}", f"fcom<|p> <m64>; {conditions}",
        "1: fprem<|1>; fnstsw ax; test ah, 4; jnz 1b; xor eax, eax",
    ]
    return [f"x87_in; {form}; x87_out; undefined AF" for form in forms]


def target(name: str, bits: int, qemu: str) -> Target:
    forms = [form for size in (8, 16, 32, 64) if size <= bits for form in integer_forms(size)]
    forms += control_forms(bits) + integer_vector_forms() + move_forms(bits) + float_forms(bits) + x87_forms()
    runner = [] if platform.machine() == "x86_64" else [qemu, "-cpu", "max"]
    return Target(name, ["x86_64-linux-gnu-gcc", f"-m{bits}"], runner, harness(bits), 0x200, forms,
                  operands(bits), runtime=RUNTIMES[bits])


TARGETS = [target("x86-64", 64, "qemu-x86_64"), target("i386", 32, "qemu-i386")]
