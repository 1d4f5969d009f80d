// APX adds the registers r16 to r31, and gives integer instructions an EVEX form that can have a
// destination of its own, keep the flags, or depend on a condition. Zydis 4 knows none of that. So
// an instruction is respelled in the older encoding that is nearest to it, Zydis decodes that, and
// what the respelling left out is put back:
//
//   62 fc 74 10 01 c2    add r17d, r18d, eax   ->   41 01 c2    add r10d, eax
#include "emulator/x86/apx.h"

#include <Zydis/Zydis.h>

enum {
  REX2 = 0xd5,
  VEX = 0xc4,
  EVEX = 0x62,
  ESCAPE = 0x0f,
  INTEGER_MAP = 4,
  REX = 0x40,
  REX_B = 1,
  REX_X = 2,
  REX_R = 4,
  REX_W = 8,
  HIGH_V = 8 // beside the first three: the register in EVEX's own field
};

typedef struct Respelling {
  uint8_t bytes[2 * ZYDIS_MAX_INSTRUCTION_LENGTH];
  size_t size;
  size_t used;     // of the original bytes
  unsigned eights; // which register numbers have their bit 3 set, as in REX
  unsigned high;   // and which their bit 4
} Respelling;

static void put(Respelling *older, unsigned byte) {
  older->bytes[older->size++] = (uint8_t)byte;
}

static void put_all(Respelling *older, const char *bytes) {
  while (*bytes)
    put(older, (uint8_t)*bytes++);
}

// A high register is spelled as one of r8 to r15, since rsp is no index and `xchg eax, eax` no
// exchange.
static unsigned rex_bits(const Respelling *older) {
  return (older->eights | older->high) & 7;
}

static bool respell_rex2(Respelling *older, const uint8_t *at) {
  const bool is_escaped = at[1] & 0x80;
  const unsigned reserved_rows = is_escaped ? 1 << 3 | 1 << 8 : 1 << 4 | 1 << 7 | 1 << 10 | 1 << 14;
  older->eights = at[1] & 7;
  older->high = at[1] >> 4 & 7;
  put(older, REX | (at[1] & REX_W) | rex_bits(older));
  if (is_escaped)
    put(older, ESCAPE);
  older->used += 2;
  return !(reserved_rows >> (at[2] >> 4) & 1);
}

// clang-format off
// Where an instruction of the integer map used to be, if not under the same single byte.
static const struct {
  const char *prefix, *opcode;
} MOVED[256] = {
    [0x24] = {"", "\x0f\xa4"}, [0x2c] = {"", "\x0f\xac"}, [0xa5] = {"", "\x0f\xa5"}, // shld, shrd
    [0xad] = {"", "\x0f\xad"}, [0xaf] = {"", "\x0f\xaf"},                            // imul
    [0x60] = {"", "\x8b"}, [0x61] = {"", "\x89"}, // movbe, which now takes two registers, as mov does
    [0x66] = {"", "\x0f\x38\xf6"},                                                   // adcx, adox
    [0x88] = {"\xf3", "\x0f\xb8"}, [0xf4] = {"\xf3", "\x0f\xbc"}, [0xf5] = {"\xf3", "\x0f\xbd"},
    [0xf0] = {"\xf2", "\x0f\x38\xf0"}, [0xf1] = {"\xf2", "\x0f\x38\xf1"}};           // crc32
// clang-format on

static void respell_integer(Respelling *older, const uint8_t *at) {
  static const char *const PREFIXES[] = {"", "\x66", "\xf3", ""};
  const unsigned opcode = at[4];
  put_all(older, PREFIXES[at[2] & 3]);
  put_all(older, MOVED[opcode].prefix ? MOVED[opcode].prefix : "");
  put(older, REX | (at[2] >> 4 & REX_W) | rex_bits(older));
  if (MOVED[opcode].opcode) {
    put_all(older, MOVED[opcode].opcode);
  } else if (opcode >> 4 == 4) {
    put(older, ESCAPE);
    put(older, (at[2] & 3) == 3 ? opcode + 0x50 : opcode); // setcc or cmovcc
  } else {
    put(older, opcode);
  }
  older->used++;
}

// BMI and kmov, which had only a VEX form.
static bool had_vex_form(unsigned map, unsigned opcode) {
  return map == 1 ? opcode >> 2 == 0x90 >> 2 : opcode >= 0xf0;
}

// Where a register is a vector, EVEX has always had a bit 4 for it, and that stays.
static void respell_evex(Respelling *older, const uint8_t *at, bool has_general_reg, Apx *apx) {
  const unsigned map = at[1] & 7;
  const bool is_vector = map != INTEGER_MAP && !had_vex_form(map, at[4]);
  const unsigned high_reg = !(at[1] & 0x10) && (!is_vector || has_general_reg) ? REX_R : 0;
  older->eights = (at[1] ^ 0xffU) >> 5;
  older->high = high_reg | (at[2] & 4 ? 0 : REX_X) | (at[1] & 8 ? REX_B : 0);
  older->used += 4;
  const unsigned inverted = (~rex_bits(older) & 7) << 5;
  if (is_vector) {
    put(older, EVEX);
    put(older, inverted | (at[1] & 0x17U) | (high_reg ? 0x10 : 0));
    put(older, at[2] | 4U);
    put(older, at[3]);
    return;
  }
  *apx = (Apx){.is_promoted = true,
               .swaps_bytes = map == INTEGER_MAP && at[4] >> 1 == 0x60 >> 1,
               .has_destination = at[3] & 0x10,
               .keeps_flags = at[3] & 4,
               .condition = at[3] & 15,
               .named = (uint8_t)((~at[2] >> 3 & 15) | (at[3] & 8 ? 0 : 16))};
  if (map == INTEGER_MAP) {
    respell_integer(older, at);
    return;
  }
  older->high |= apx->named & 16 ? HIGH_V : 0;
  put(older, VEX);
  put(older, inverted | map);
  put(older, at[2] & ~4U);
}

static void raise_register(const Respelling *older, unsigned bit, ZydisRegister *name) {
  const unsigned location = x86_location_of(*name);
  if (!(older->high & bit) || !is_general(location))
    return;
  const unsigned eight = bit == HIGH_V ? location & 8 : older->eights & bit ? 8 : 0;
  *name = (ZydisRegister)(FIRST_APX_NAME + eight + location % 8);
}

static void raise_registers(const Respelling *older, ZydisDecodedOperand *operand) {
  static const uint8_t BITS[ZYDIS_OPERAND_ENCODING_MAX_VALUE + 1] = {
      [ZYDIS_OPERAND_ENCODING_MODRM_REG] = REX_R,
      [ZYDIS_OPERAND_ENCODING_MODRM_RM] = REX_B,
      [ZYDIS_OPERAND_ENCODING_OPCODE] = REX_B,
      [ZYDIS_OPERAND_ENCODING_NDSNDD] = HIGH_V};
  if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
    raise_register(older, BITS[operand->encoding], &operand->reg.value);
  } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && BITS[operand->encoding]) {
    raise_register(older, REX_B, &operand->mem.base);
    raise_register(older, REX_X, &operand->mem.index);
  }
}

static bool decode_respelled(Bytes code, bool has_general_reg, Decoded *decoded, Apx *apx) {
  static const uint8_t PREFIXES[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65,
                                     0x66, 0x67, 0xf0, 0xf2, 0xf3};
  uint8_t bytes[2 * ZYDIS_MAX_INSTRUCTION_LENGTH] = {0};
  const size_t size =
      code.size < ZYDIS_MAX_INSTRUCTION_LENGTH ? code.size : ZYDIS_MAX_INSTRUCTION_LENGTH;
  memcpy(bytes, code.data, size);
  Respelling older = {0};
  while (memchr(PREFIXES, bytes[older.used], sizeof PREFIXES))
    put(&older, bytes[older.used++]);
  const uint8_t *at = bytes + older.used;
  if (*at == EVEX)
    respell_evex(&older, at, has_general_reg, apx);
  else if (*at != REX2 || !respell_rex2(&older, at))
    return false;
  if (older.used > size)
    return false;
  memcpy(older.bytes + older.size, bytes + older.used, size - older.used);
  if (!x86_ask_zydis((Bytes){older.bytes, older.size + size - older.used}, false, decoded))
    return false;
  decoded->instruction.length = (uint8_t)(decoded->instruction.length + older.used - older.size);
  for (unsigned i = 0; i < decoded->instruction.operand_count; i++)
    raise_registers(&older, &decoded->operands[i]);
  return true;
}

bool apx_decode(Bytes code, Decoded *decoded, Apx *apx) {
  if (!decode_respelled(code, false, decoded, apx) && !decode_respelled(code, true, decoded, apx))
    return false;
  if (apx->swaps_bytes)
    decoded->instruction.mnemonic = MNEMONIC(MOVBE);
  return true;
}
