// What each machine's relocation types mean, by the numbers of its processor supplement. Types that
// are not listed only use their symbol. Thread-local forms are known by their symbol, so only the
// dynamic ones, which may have none, are listed.
#include "object/elf/relocation.h"

// clang-format off
#define ABSOLUTE(field) {REFERENCE_ABSOLUTE, FIELD_##field}
#define RELATIVE(field) {REFERENCE_RELATIVE, FIELD_##field}
#define CALL(field) {REFERENCE_CALL, FIELD_##field}
#define SLOT(field) {REFERENCE_SLOT, FIELD_##field}
#define HIGH(field) {REFERENCE_PAGE, FIELD_##field}
#define LOW(field) {REFERENCE_PAGE_OFFSET, FIELD_##field}
#define SLOT_HIGH(field) {REFERENCE_SLOT_PAGE, FIELD_##field}
#define SLOT_LOW(field) {REFERENCE_SLOT_OFFSET, FIELD_##field}
#define POINTER ABSOLUTE(WORD)
#define FILLS_SLOT ABSOLUTE(NONE)
#define RESOLVER {REFERENCE_RESOLVER_RESULT, FIELD_WORD}
#define COPY {REFERENCE_COPY, FIELD_NONE}
#define TLS {REFERENCE_THREAD_LOCAL, FIELD_NONE}

static const Form x86_64[] = {
    [1] = POINTER,         // 64
    [2] = RELATIVE(32),    // PC32
    [3] = SLOT_LOW(32),    // GOT32
    [4] = CALL(32),        // PLT32
    [5] = COPY,
    [6] = FILLS_SLOT, FILLS_SLOT, POINTER, // GLOB_DAT, JUMP_SLOT, RELATIVE
    [9] = SLOT(32),        // GOTPCREL
    [10] = ABSOLUTE(32), ABSOLUTE(32), ABSOLUTE(16), // 32, 32S, 16
    [13] = RELATIVE(16), ABSOLUTE(8), RELATIVE(8),   // PC16, 8, PC8
    [16] = TLS, TLS, TLS,  // DTPMOD64, DTPOFF64, TPOFF64
    [24] = RELATIVE(WORD), // PC64
    [25] = LOW(WORD),      // GOTOFF64
    [27] = SLOT_LOW(WORD), SLOT(WORD), // GOT64, GOTPCREL64
    [30] = SLOT_LOW(WORD), LOW(WORD),  // GOTPLT64, PLTOFF64
    [36] = TLS,            // TLSDESC
    [37] = RESOLVER, POINTER,          // IRELATIVE, RELATIVE64
    [39] = RELATIVE(32), CALL(32),     // PC32_BND, PLT32_BND
    [41] = SLOT(32), SLOT(32), SLOT(32), // GOTPCRELX, REX_GOTPCRELX, CODE_4_GOTPCRELX
    [46] = SLOT(32), [49] = SLOT(32),  // CODE_5_GOTPCRELX, CODE_6_GOTPCRELX
};

static const Form x86[] = {
    [1] = POINTER,       // 32
    [2] = RELATIVE(32),  // PC32
    [3] = SLOT_LOW(32),  // GOT32
    [4] = CALL(32),      // PLT32
    [5] = COPY,
    [6] = FILLS_SLOT, FILLS_SLOT, POINTER, // GLOB_DAT, JUMP_SLOT, RELATIVE
    [9] = LOW(32),       // GOTOFF
    [10] = {REFERENCE_OTHER, FIELD_32}, // GOTPC
    [14] = TLS,          // TLS_TPOFF
    [20] = ABSOLUTE(16), RELATIVE(16), ABSOLUTE(8), RELATIVE(8), // 16, PC16, 8, PC8
    [35] = TLS, TLS, TLS, [41] = TLS, // TLS_DTPMOD32, TLS_DTPOFF32, TLS_TPOFF32, TLS_DESC
    [42] = RESOLVER,
    [43] = SLOT_LOW(32), // GOT32X
};

static const Form aarch64[] = {
    [257] = POINTER, ABSOLUTE(32), ABSOLUTE(16),        // ABS64, ABS32, ABS16
    [260] = RELATIVE(WORD), RELATIVE(32), RELATIVE(16), // PREL64, PREL32, PREL16
    // MOVW_UABS_G0 to G3: each of the four moves names the whole address
    [263] = ABSOLUTE(NONE), ABSOLUTE(NONE), ABSOLUTE(NONE), ABSOLUTE(NONE), ABSOLUTE(NONE),
            ABSOLUTE(NONE), ABSOLUTE(NONE),
    [273] = RELATIVE(NONE), RELATIVE(NONE), // LD_PREL_LO19, ADR_PREL_LO21
    [275] = HIGH(NONE), HIGH(NONE),         // ADR_PREL_PG_HI21, and _NC
    [277] = LOW(NONE), LOW(NONE),           // ADD_ABS_LO12_NC, LDST8_ABS_LO12_NC
    [279] = CALL(NONE), CALL(NONE),         // TSTBR14, CONDBR19
    [282] = CALL(NONE), CALL(NONE),         // JUMP26, CALL26
    [284] = LOW(NONE), LOW(NONE), LOW(NONE), [299] = LOW(NONE), // LDST16, 32, 64, 128
    [309] = SLOT(NONE),                     // GOT_LD_PREL19
    [310] = SLOT_LOW(NONE),                 // LD64_GOTOFF_LO15
    [311] = SLOT_HIGH(NONE),                // ADR_GOT_PAGE
    [312] = SLOT_LOW(NONE), SLOT_LOW(NONE), // LD64_GOT_LO12_NC, LD64_GOTPAGE_LO15
    [314] = RELATIVE(32), SLOT(32),         // PLT32, GOTPCREL32
    [580] = POINTER,                        // AUTH_ABS64
    [1024] = COPY, FILLS_SLOT, FILLS_SLOT, POINTER, // GLOB_DAT, JUMP_SLOT, RELATIVE
    [1028] = TLS, TLS, TLS, TLS, RESOLVER,
    [1041] = POINTER,                       // AUTH_RELATIVE
};

static const Form arm[] = {
    [1] = CALL(ARM_CALL),        // PC24
    [2] = POINTER,               // ABS32
    [3] = RELATIVE(ARM_LITERAL), // REL32
    [10] = CALL(THUMB_CALL),     // THM_CALL
    [13] = TLS,                  // TLS_DESC
    [17] = TLS, TLS, TLS, COPY,
    [21] = FILLS_SLOT, FILLS_SLOT, POINTER, // GLOB_DAT, JUMP_SLOT, RELATIVE
    [24] = LOW(32),              // GOTOFF32
    [26] = SLOT_LOW(NONE),       // GOT_BREL
    [27] = CALL(ARM_CALL), CALL(ARM_CALL), CALL(ARM_CALL), // PLT32, CALL, JUMP24
    [30] = CALL(THUMB_CALL),     // THM_JUMP24
    [38] = POINTER,              // TARGET1, which .init_array uses
    [43] = LOW(ARM_MOVE), HIGH(ARM_MOVE),     // MOVW_ABS_NC, MOVT_ABS
    [45] = LOW(NONE), HIGH(NONE),             // MOVW_PREL_NC, MOVT_PREL
    [47] = LOW(THUMB_MOVE), HIGH(THUMB_MOVE), // THM_MOVW_ABS_NC, THM_MOVT_ABS
    [49] = LOW(NONE), HIGH(NONE),             // THM_MOVW_PREL_NC, THM_MOVT_PREL
    [51] = CALL(NONE), [102] = CALL(NONE), CALL(NONE), // THM_JUMP19, THM_JUMP11, THM_JUMP8
    [96] = SLOT(NONE),           // GOT_PREL
    [160] = RESOLVER,
};

// The low half of a pc-relative pair names the label of its high half, and so is not listed.
static const Form riscv[] = {
    [1] = ABSOLUTE(32), POINTER, POINTER, COPY, FILLS_SLOT, // 32, 64, RELATIVE, COPY, JUMP_SLOT
    [6] = TLS, TLS, TLS, TLS, TLS, TLS, TLS,
    [17] = CALL(NONE), CALL(NONE), CALL(NONE), // JAL, CALL, CALL_PLT
    [20] = SLOT_HIGH(NONE),                    // GOT_HI20
    [23] = HIGH(NONE),                         // PCREL_HI20
    [26] = HIGH(NONE), LOW(NONE), LOW(NONE),   // HI20, LO12_I, LO12_S
    [57] = RELATIVE(32), RESOLVER, RELATIVE(32), // 32_PCREL, IRELATIVE, PLT32
};

static const Form loongarch[] = {
    [1] = ABSOLUTE(32), POINTER, POINTER, COPY, FILLS_SLOT, // 32, 64, RELATIVE, COPY, JUMP_SLOT
    [6] = TLS, TLS, TLS, TLS, TLS, TLS, RESOLVER,
    [66] = CALL(NONE),                      // B26
    [67] = HIGH(NONE), LOW(NONE),           // ABS_HI20, ABS_LO12
    [71] = HIGH(NONE), LOW(NONE),           // PCALA_HI20, PCALA_LO12
    [75] = SLOT_HIGH(NONE), SLOT_LOW(NONE), // GOT_PC_HI20, GOT_PC_LO12
    [99] = RELATIVE(32), [103] = RELATIVE(NONE), // 32_PCREL, PCREL20_S2
    [109] = RELATIVE(WORD), CALL(NONE),     // 64_PCREL, CALL36
};

// The two PowerPCs agree on the numbers that both have.
static const Form powerpc[] = {
    [1] = ABSOLUTE(32),                      // ADDR32
    [4] = LOW(NONE), HIGH(NONE), HIGH(NONE), // ADDR16_LO, _HI, _HA
    [10] = CALL(NONE),                       // REL24
    [14] = SLOT_LOW(NONE), SLOT_LOW(NONE), SLOT_HIGH(NONE), SLOT_HIGH(NONE), // GOT16, _LO, _HI, _HA
    [18] = CALL(IGNORED),                    // PLTREL24, whose addend locates .got2
    [19] = COPY, FILLS_SLOT, FILLS_SLOT, POINTER, // GLOB_DAT, JMP_SLOT, RELATIVE
    [23] = CALL(NONE),                       // LOCAL24PC
    [26] = RELATIVE(32),                     // REL32
    [38] = POINTER, [44] = RELATIVE(WORD),   // ADDR64, REL64
    [47] = LOW(NONE), LOW(NONE), HIGH(NONE), HIGH(NONE), // TOC16, _LO, _HI, _HA
    [56] = LOW(NONE), LOW(NONE), SLOT_LOW(NONE), SLOT_LOW(NONE), // the _DS forms of ADDR16, GOT16
    [63] = LOW(NONE), LOW(NONE),             // TOC16_DS, TOC16_LO_DS
    [68] = TLS, [73] = TLS, [78] = TLS,
    [116] = CALL(NONE),                      // REL24_NOTOC
    [132] = RELATIVE(NONE), SLOT(NONE),      // PCREL34, GOT_PCREL34
    [248] = RESOLVER,
};

static const Form s390[] = {
    [4] = ABSOLUTE(32), RELATIVE(32), // 32, PC32
    [9] = COPY, FILLS_SLOT, FILLS_SLOT, POINTER, // GLOB_DAT, JMP_SLOT, RELATIVE
    [19] = RELATIVE(S390_HALFWORDS), CALL(S390_HALFWORDS), // PC32DBL, PLT32DBL
    [22] = POINTER, RELATIVE(WORD),   // 64, PC64
    [26] = SLOT(S390_HALFWORDS),      // GOTENT
    [54] = TLS, TLS, TLS,
    [61] = RESOLVER,
};

static const Form mips[] = {
    [2] = ABSOLUTE(32), POINTER,          // 32, REL32
    [4] = CALL(MIPS_JUMP),                // 26
    [5] = HIGH(MIPS_HIGH), LOW(MIPS_LOW), // HI16, LO16
    [7] = LOW(MIPS_LOW),                  // GPREL16
    [9] = SLOT_HIGH(MIPS_HIGH),           // GOT16
    [11] = SLOT_LOW(NONE),                // CALL16
    [18] = POINTER,                       // 64
    [19] = SLOT_LOW(NONE), HIGH(NONE), LOW(NONE), // GOT_DISP, GOT_PAGE, GOT_OFST
    [22] = SLOT_HIGH(NONE), SLOT_LOW(NONE), [30] = SLOT_HIGH(NONE), SLOT_LOW(NONE), // the large GOT
    [37] = CALL(NONE),                    // JALR, which marks the call through a slot
    [126] = COPY, FILLS_SLOT,
};

static const Form sparc[] = {
    [3] = ABSOLUTE(32),                   // 32
    [6] = RELATIVE(32), CALL(NONE),       // DISP32, WDISP30
    [9] = HIGH(NONE), [12] = LOW(NONE),   // HI22, LO10
    [13] = SLOT_LOW(NONE), SLOT_LOW(NONE), SLOT_HIGH(NONE), // GOT10, GOT13, GOT22
    [18] = CALL(NONE),                    // WPLT30
    [19] = COPY, FILLS_SLOT, FILLS_SLOT, POINTER, ABSOLUTE(32), // ..., RELATIVE, UA32
    [32] = POINTER, [54] = POINTER,       // 64, UA64
    [50] = HIGH(NONE), HIGH(NONE), LOW(NONE), // H44, M44, L44
    [82] = SLOT_HIGH(NONE), SLOT_LOW(NONE),   // GOTDATA_OP_HIX22, GOTDATA_OP_LOX10
    [249] = RESOLVER,
};

#define FORMS(table) ((Forms){(table), COUNT_OF(table)})
// clang-format on

Forms elf_forms(uint16_t machine) {
  switch (machine) {
  case EM_X86_64:
    return FORMS(x86_64);
  case EM_386:
  case EM_IAMCU:
    return FORMS(x86);
  case EM_AARCH64:
    return FORMS(aarch64);
  case EM_ARM:
    return FORMS(arm);
  case EM_RISCV:
    return FORMS(riscv);
  case EM_LOONGARCH:
    return FORMS(loongarch);
  case EM_PPC:
  case EM_PPC64:
    return FORMS(powerpc);
  case EM_S390:
    return FORMS(s390);
  case EM_MIPS:
    return FORMS(mips);
  case EM_SPARC:
  case EM_SPARC32PLUS:
  case EM_SPARCV9:
    return FORMS(sparc);
  default:
    return (Forms){0};
  }
}
