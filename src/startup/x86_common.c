// The forms that compilers use most: at most one prefix, then REX, then an opcode of one or two
// bytes. A test holds every one of them against Zydis.
#include "startup/x86.h"

// Operands, named as in the opcode maps of Intel's manual. E and W are a register or memory, by the
// ModRM byte; G and V are that byte's other register; Z is a register in the opcode; I is an
// immediate. b, w, d, q and x are 1, 2, 4, 8 and 16 bytes; v is the operand size; z is v, up to 4.
typedef enum Slot {
  // clang-format off
  NONE,
  Eb, Ew, Ed, Ev, Eq, Wq, Wx, Mv, Gb, Gv, Vx, // these need a ModRM byte
  Zb, Zv, Zq, Ab, Av, Ib, Iz, Iv, ONE
  // clang-format on
} Slot;

typedef struct Form {
  uint8_t meaning;
  uint8_t slots[3];
  bool is_known;
  bool allows_16_bits; // with the prefix 66
  uint8_t group;       // if not 0, the ModRM byte chooses among that group's forms
} Form;

enum {
  LONGEST_FORM = 13,
  PREFIX_THREAD = 0x64, // every stack protector reads from there
  REX_B = 1,
  REX_X = 2,
  REX_R = 4,
  REX_W = 8
};

enum {
  GROUP_80 = 1,
  GROUP_81,
  GROUP_83,
  GROUP_C1,
  GROUP_C6,
  GROUP_C7,
  GROUP_D1,
  GROUP_F6,
  GROUP_F7,
  GROUP_FF,
  GROUP_LIMIT
};

// clang-format off
#define FORM(meaning, ...) {X86_##meaning, {__VA_ARGS__}, true, false, 0}
#define SIZED(meaning, ...) {X86_##meaning, {__VA_ARGS__}, true, true, 0}
#define GROUP(number) {.group = GROUP_##number}
#define EIGHT(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
                   __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define ARITHMETIC(meaning) FORM(meaning, Eb, Gb), SIZED(meaning, Ev, Gv), FORM(meaning, Gb, Eb), \
                            SIZED(meaning, Gv, Ev), FORM(meaning, Ab, Ib), SIZED(meaning, Av, Iz)
#define ARITHMETIC_GROUP(KIND, ...) {KIND(ADD, __VA_ARGS__), KIND(OR, __VA_ARGS__), \
    [4] = KIND(AND, __VA_ARGS__), KIND(SUBTRACT, __VA_ARGS__), KIND(XOR, __VA_ARGS__), \
    KIND(COMPARE, __VA_ARGS__)}
#define SHIFT_GROUP(count) {[4] = SIZED(SHIFT_LEFT, Ev, count), SIZED(SHIFT_RIGHT, Ev, count), \
    [7] = SIZED(SHIFT_SIGNED, Ev, count)}

static const Form one_byte[256] = {
    [0x00] = ARITHMETIC(ADD), [0x08] = ARITHMETIC(OR), [0x20] = ARITHMETIC(AND),
    [0x28] = ARITHMETIC(SUBTRACT), [0x30] = ARITHMETIC(XOR), [0x38] = ARITHMETIC(COMPARE),
    [0x50] = EIGHT(FORM(PUSH, Zq)), EIGHT(FORM(POP, Zq)),
    [0x63] = FORM(SIGN_EXTEND, Gv, Ed),
    [0x68] = FORM(PUSH, Iz), SIZED(MULTIPLY, Gv, Ev, Iz), FORM(PUSH, Ib), SIZED(MULTIPLY, Gv, Ev, Ib),
    [0x70] = EIGHT(FORM(BRANCH, Ib)), EIGHT(FORM(BRANCH, Ib)),
    [0x80] = GROUP(80), GROUP(81), [0x83] = GROUP(83), FORM(TEST, Eb, Gb), SIZED(TEST, Ev, Gv),
    [0x88] = FORM(MOVE, Eb, Gb), SIZED(MOVE, Ev, Gv), FORM(MOVE, Gb, Eb), SIZED(MOVE, Gv, Ev),
    [0x8d] = SIZED(LOAD_ADDRESS, Gv, Mv),
    [0xa8] = FORM(TEST, Ab, Ib), SIZED(TEST, Av, Iz),
    [0xb0] = EIGHT(FORM(MOVE, Zb, Ib)), EIGHT(SIZED(MOVE, Zv, Iv)),
    [0xc1] = GROUP(C1), [0xc3] = FORM(RETURN, NONE), [0xc6] = GROUP(C6), GROUP(C7),
    [0xc9] = FORM(LEAVE, NONE), [0xd1] = GROUP(D1),
    [0xe8] = FORM(CALL, Iz), FORM(JUMP, Iz), [0xeb] = FORM(JUMP, Ib),
    [0xf6] = GROUP(F6), GROUP(F7), [0xff] = GROUP(FF)};

static const Form groups[GROUP_LIMIT][8] = {
    [GROUP_80] = ARITHMETIC_GROUP(FORM, Eb, Ib),
    [GROUP_81] = ARITHMETIC_GROUP(SIZED, Ev, Iz),
    [GROUP_83] = ARITHMETIC_GROUP(SIZED, Ev, Ib),
    [GROUP_C1] = SHIFT_GROUP(Ib),
    [GROUP_C6] = {FORM(MOVE, Eb, Ib)},
    [GROUP_C7] = {SIZED(MOVE, Ev, Iz)},
    [GROUP_D1] = SHIFT_GROUP(ONE),
    [GROUP_F6] = {FORM(TEST, Eb, Ib)},
    [GROUP_F7] = {SIZED(TEST, Ev, Iz)},
    [GROUP_FF] = {SIZED(ADD, Ev), SIZED(SUBTRACT, Ev), FORM(CALL, Eq), [4] = FORM(JUMP, Eq),
                  [6] = FORM(PUSH, Eq)}};

// After the byte 0f: without a prefix, with 66 and with f3.
static const Form two_byte[256] = {
    [0x10] = FORM(MOVE_VECTOR, Vx, Wx), FORM(MOVE_VECTOR, Wx, Vx),
    [0x16] = FORM(PAIR_LANES, Vx, Wq), [0x1f] = SIZED(OTHER, Ev),
    [0x28] = FORM(MOVE_VECTOR, Vx, Wx), FORM(MOVE_VECTOR, Wx, Vx),
    [0x40] = EIGHT(SIZED(SELECT, Gv, Ev)), EIGHT(SIZED(SELECT, Gv, Ev)),
    [0x57] = FORM(CLEAR_VECTOR, Vx, Wx),
    [0x80] = EIGHT(FORM(BRANCH, Iz)), EIGHT(FORM(BRANCH, Iz)),
    [0x90] = EIGHT(FORM(SELECT, Eb)), EIGHT(FORM(SELECT, Eb)),
    [0xaf] = SIZED(MULTIPLY, Gv, Ev),
    [0xb6] = SIZED(ZERO_EXTEND, Gv, Eb), FORM(ZERO_EXTEND, Gv, Ew),
    [0xbe] = SIZED(SIGN_EXTEND, Gv, Eb), FORM(SIGN_EXTEND, Gv, Ew)};

static const Form two_byte_66[256] = {
    [0x6c] = FORM(PAIR_LANES, Vx, Wx), [0x6e] = FORM(MOVE_HALF_LANE, Vx, Ev),
    [0x6f] = FORM(MOVE_VECTOR, Vx, Wx), [0x7e] = FORM(MOVE_HALF_LANE, Ev, Vx),
    [0x7f] = FORM(MOVE_VECTOR, Wx, Vx), [0xd6] = FORM(MOVE_LANE, Wq, Vx),
    [0xef] = FORM(CLEAR_VECTOR, Vx, Wx)};

static const Form two_byte_f3[256] = {
    [0x6f] = FORM(MOVE_VECTOR, Vx, Wx), [0x7e] = FORM(MOVE_LANE, Vx, Wq),
    [0x7f] = FORM(MOVE_VECTOR, Wx, Vx)};
// clang-format on

// The bytes of one instruction, and what its prefixes and ModRM byte have said so far.
typedef struct Reader {
  const uint8_t *bytes;
  uint8_t at;
  uint8_t rex;
  uint8_t modrm;
  uint8_t size; // v
} Reader;

static const Form *read_opcode(Reader *reader, X86Instruction *x) {
  const uint8_t *bytes = reader->bytes;
  uint8_t prefix = bytes[0] == 0x66 || bytes[0] == 0xf3 ? bytes[reader->at++] : 0;
  // A linker pads a call that it has made direct with a prefix that means nothing.
  if (bytes[0] == PREFIX_THREAD || (bytes[0] == 0x67 && bytes[1] == 0xe8))
    reader->at++;
  reader->rex = (bytes[reader->at] & 0xf0) == 0x40 ? bytes[reader->at++] : 0;
  const bool has_two_bytes = bytes[reader->at] == 0x0f;
  reader->at += has_two_bytes;
  x->opcode = bytes[reader->at++];
  reader->modrm = bytes[reader->at];
  const Form *form = &(has_two_bytes ? two_byte : one_byte)[x->opcode];
  if (form->group)
    form = &groups[form->group][reader->modrm >> 3 & 7];
  if (prefix && !(prefix == 0x66 && form->allows_16_bits)) {
    if (!has_two_bytes)
      return NULL;
    form = &(prefix == 0x66 ? two_byte_66 : two_byte_f3)[x->opcode];
    prefix = 0;
  }
  reader->size = reader->rex & REX_W ? 8 : prefix ? 2 : 4;
  return form->is_known ? form : NULL;
}

// Eight bytes can be read at the start of any field.
static X86Field read_field(Reader *reader, unsigned size) {
  const uint64_t sign = UINT64_C(1) << (8 * size - 1);
  const uint64_t bits = load_u64(reader->bytes + reader->at, ORDER_LITTLE) & (2 * sign - 1);
  const X86Field field = {(int64_t)((bits ^ sign) - sign), reader->at, (uint8_t)size};
  reader->at = (uint8_t)(reader->at + size);
  return field;
}

static Register extended(const Reader *reader, unsigned bits, unsigned rex_bit) {
  return (Register)((bits & 7) | (reader->rex & rex_bit ? 8 : 0));
}

static void read_address(Reader *reader, X86Instruction *x) {
  const unsigned mode = reader->modrm >> 6;
  const bool has_sib = (reader->modrm & 7) == RSP;
  const uint8_t base = has_sib ? reader->bytes[reader->at++] : reader->modrm;
  const bool has_base = mode != 0 || (base & 7) != RBP;
  const Register index = has_sib ? extended(reader, base >> 3, REX_X) : RSP;
  x->addressing = has_base || has_sib ? X86_FROM_REGISTERS : X86_FROM_END;
  if (reader->bytes[0] == PREFIX_THREAD)
    x->addressing = X86_FROM_THREAD;
  x->base = has_base ? extended(reader, base, REX_B) : NO_REGISTER;
  x->index = index == RSP ? NO_REGISTER : index;
  x->scale = (uint8_t)(1U << (base >> 6));
  if (mode != 0 || !has_base)
    x->displacement = read_field(reader, mode == 1 ? 1 : 4);
}

static X86Operand general(const Reader *reader, Register name, unsigned size) {
  const bool is_high_byte = size == 1 && !reader->rex && name >= RSP;
  return (X86Operand){X86_REGISTER, (Register)(is_high_byte ? name - RSP : name), is_high_byte,
                      false, (uint16_t)size};
}

static X86Operand vector(Register number, unsigned size) {
  return (X86Operand){X86_REGISTER, (Register)(FIRST_VECTOR + X86_LANES * number), false, false,
                      (uint16_t)size};
}

static X86Operand of_kind(X86OperandKind kind, unsigned size) {
  return (X86Operand){(uint8_t)kind, NO_REGISTER, false, false, (uint16_t)size};
}

static X86Operand read_operand(Reader *reader, Slot slot, X86Instruction *x) {
  static const uint8_t fixed_sizes[ONE + 1] = {
      [Eb] = 1,  [Ew] = 2,  [Ed] = 4, [Eq] = 8, [Wq] = 8, [Gb] = 1,
      [Wx] = 16, [Vx] = 16, [Zb] = 1, [Zq] = 8, [Ab] = 1, [Ib] = 1};
  const unsigned size = fixed_sizes[slot] ? fixed_sizes[slot] : reader->size;
  if (slot <= Mv && reader->modrm < 0xc0)
    return of_kind(X86_MEMORY, size);
  switch (slot) {
    // clang-format off
  case Wq: case Wx: return vector(extended(reader, reader->modrm, REX_B), size);
  case Gb: case Gv: return general(reader, extended(reader, reader->modrm >> 3, REX_R), size);
  case Vx: return vector(extended(reader, reader->modrm >> 3, REX_R), size);
  case Zb: case Zv: case Zq: return general(reader, extended(reader, x->opcode, REX_B), size);
  case Ab: case Av: return general(reader, RAX, size);
    // clang-format on
  case Ib:
  case Iz:
  case Iv:
    x->immediate = read_field(reader, slot == Iz && size == 8 ? 4 : size);
    return of_kind(X86_IMMEDIATE, size);
  case ONE:
    x->immediate.value = 1;
    return of_kind(X86_IMMEDIATE, size);
  default:
    return general(reader, extended(reader, reader->modrm, REX_B), size);
  }
}

// A few opcodes mean something else, or nothing, with other operands.
static bool settle_meaning(const Reader *reader, X86Instruction *x) {
  if (x->meaning == X86_MOVE_HALF_LANE && reader->size == 8)
    x->meaning = X86_MOVE_LANE;
  if (x->meaning == X86_CLEAR_VECTOR)
    return x->operands[0].name == x->operands[1].name;
  return x->meaning != X86_LOAD_ADDRESS ||
         (x->operands[1].kind == X86_MEMORY && x->addressing != X86_FROM_THREAD);
}

static bool decode(const uint8_t *bytes, X86Instruction *x) {
  Reader reader = {.bytes = bytes};
  const Form *form = read_opcode(&reader, x);
  if (!form)
    return false;
  x->meaning = form->meaning;
  x->hidden_count = 0;
  x->sets_flags = false;
  x->displacement = x->immediate = (X86Field){0};
  if (form->slots[0] != NONE && form->slots[0] <= Vx) {
    reader.at++;
    if (reader.modrm < 0xc0)
      read_address(&reader, x);
  }
  unsigned count = 0;
  for (; count < COUNT_OF(form->slots) && form->slots[count] != NONE; count++)
    x->operands[count] = read_operand(&reader, form->slots[count], x);
  x->count = (uint8_t)count;
  x->length = reader.at;
  return settle_meaning(&reader, x);
}

// The last bytes of a section are padded, so that decoding need not watch for the end.
bool x86_decode_common(Bytes code, X86Instruction *instruction) {
  uint8_t padded[LONGEST_FORM + sizeof(uint64_t)];
  if (code.size < sizeof padded)
    code.data = memcpy(memset(padded, 0, sizeof padded), code.data, code.size);
  return decode(code.data, instruction) && instruction->length <= code.size;
}
