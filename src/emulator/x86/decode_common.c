// The forms of 64-bit code that compilers use most: at most one prefix, then REX, then an opcode of
// one or two bytes. A test holds every one of them against decode_any.c.
#include "emulator/x86/decode.h"

// Operands, named as in the opcode maps of Intel's manual. E and W are a register or memory, by the
// ModRM byte, and M is memory; G and V are that byte's other register; Z is a register in the
// opcode; A is rax and C is rcx; I is an immediate, and J a distance. b, w, d, q and x are 1, 2, 4,
// 8 and 16 bytes; v is the operand size; z is v, up to 4.
typedef enum Slot {
  // clang-format off
  NONE,
  Eb, Ew, Ed, Ev, Eq, Wq, Wx, Mv, Mq, Gb, Gv, Vx, // these need a ModRM byte
  Zb, Zv, Zq, Ab, Av, Cb, Ib, Iz, Iv, Jb, Jz, ONE
  // clang-format on
} Slot;

typedef enum Trait {
  SIZED = 1,       // the prefix 66 makes it 16 bits wide
  STACK_SIZED = 2, // it is always 64 bits wide
  CONDITIONAL = 4,
  ONLY_WIDE = 8 // without REX.W it is another instruction
} Trait;

typedef struct Form {
  uint16_t mnemonic;
  uint8_t slots[3];
  uint8_t traits;
  uint8_t flow;
  uint8_t group; // if not 0, the ModRM byte chooses among that group's forms
} Form;

enum {
  LONGEST_FORM = 13,
  PREFIX_FS = 0x64, // every stack protector reads from there
  REX_B = 1,
  REX_X = 2,
  REX_R = 4,
  REX_W = 8
};

// clang-format off
enum {
  GROUP_80 = 1, GROUP_81, GROUP_83, GROUP_C0, GROUP_C1, GROUP_C6, GROUP_C7, GROUP_D1, GROUP_D3,
  GROUP_F6, GROUP_F7, GROUP_FF, GROUP_LIMIT
};

#define FORM(name, traits, ...) {MNEMONIC(name), {__VA_ARGS__}, traits, FLOW_NEXT, 0}
#define BRANCH(name, traits, flow, slot) {MNEMONIC(name), {slot}, (traits) | STACK_SIZED, flow, 0}
#define GROUP(number) {.group = GROUP_##number}
#define EIGHT(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
                   __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define SIXTEEN(...) EIGHT(__VA_ARGS__), EIGHT(__VA_ARGS__)
#define BOTH_WAYS(name) FORM(name, 0, Eb, Gb), FORM(name, SIZED, Ev, Gv), \
                        FORM(name, 0, Gb, Eb), FORM(name, SIZED, Gv, Ev)
#define ARITHMETIC(name) BOTH_WAYS(name), FORM(name, 0, Ab, Ib), FORM(name, SIZED, Av, Iz)
#define ARITHMETIC_GROUP(...) {FORM(ADD, __VA_ARGS__), FORM(OR, __VA_ARGS__), \
    FORM(ADC, __VA_ARGS__), FORM(SBB, __VA_ARGS__), FORM(AND, __VA_ARGS__), \
    FORM(SUB, __VA_ARGS__), FORM(XOR, __VA_ARGS__), FORM(CMP, __VA_ARGS__)}
#define SHIFT_GROUP(...) {FORM(ROL, __VA_ARGS__), FORM(ROR, __VA_ARGS__), \
    [4] = FORM(SHL, __VA_ARGS__), FORM(SHR, __VA_ARGS__), [7] = FORM(SAR, __VA_ARGS__)}

static const Form ONE_BYTE[256] = {
    [0x00] = ARITHMETIC(ADD), [0x08] = ARITHMETIC(OR), [0x10] = ARITHMETIC(ADC),
    [0x18] = ARITHMETIC(SBB), [0x20] = ARITHMETIC(AND), [0x28] = ARITHMETIC(SUB),
    [0x30] = ARITHMETIC(XOR), [0x38] = ARITHMETIC(CMP),
    [0x50] = EIGHT(FORM(PUSH, 0, Zq)), EIGHT(FORM(POP, 0, Zq)),
    [0x63] = FORM(MOVSXD, ONLY_WIDE, Gv, Ed),
    [0x68] = FORM(PUSH, STACK_SIZED, Iz), FORM(IMUL, SIZED, Gv, Ev, Iz),
    [0x6a] = FORM(PUSH, STACK_SIZED, Ib), FORM(IMUL, SIZED, Gv, Ev, Ib),
    [0x70] = SIXTEEN(BRANCH(JZ, CONDITIONAL, FLOW_BRANCH, Jb)),
    [0x80] = GROUP(80), GROUP(81), [0x83] = GROUP(83),
    [0x84] = FORM(TEST, 0, Eb, Gb), FORM(TEST, SIZED, Ev, Gv),
    [0x88] = BOTH_WAYS(MOV), [0x8d] = FORM(LEA, SIZED, Gv, Mv),
    [0x90] = FORM(NOP, SIZED, NONE), [0x98] = FORM(CDQE, ONLY_WIDE, NONE),
    [0xa8] = FORM(TEST, 0, Ab, Ib), FORM(TEST, SIZED, Av, Iz),
    [0xb0] = EIGHT(FORM(MOV, 0, Zb, Ib)), EIGHT(FORM(MOV, SIZED, Zv, Iv)),
    [0xc0] = GROUP(C0), GROUP(C1), [0xc3] = BRANCH(RET, 0, FLOW_RETURN, NONE),
    [0xc6] = GROUP(C6), GROUP(C7), [0xc9] = FORM(LEAVE, STACK_SIZED, NONE),
    [0xd1] = GROUP(D1), [0xd3] = GROUP(D3),
    [0xe8] = BRANCH(CALL, 0, FLOW_CALL, Jz), BRANCH(JMP, 0, FLOW_JUMP, Jz),
    [0xeb] = BRANCH(JMP, 0, FLOW_JUMP, Jb),
    [0xf6] = GROUP(F6), GROUP(F7), [0xff] = GROUP(FF)};

static const Form GROUPS[GROUP_LIMIT][8] = {
    [GROUP_80] = ARITHMETIC_GROUP(0, Eb, Ib),
    [GROUP_81] = ARITHMETIC_GROUP(SIZED, Ev, Iz),
    [GROUP_83] = ARITHMETIC_GROUP(SIZED, Ev, Ib),
    [GROUP_C0] = SHIFT_GROUP(0, Eb, Ib),
    [GROUP_C1] = SHIFT_GROUP(SIZED, Ev, Ib),
    [GROUP_C6] = {FORM(MOV, 0, Eb, Ib)},
    [GROUP_C7] = {FORM(MOV, SIZED, Ev, Iz)},
    [GROUP_D1] = SHIFT_GROUP(SIZED, Ev, ONE),
    [GROUP_D3] = SHIFT_GROUP(SIZED, Ev, Cb),
    [GROUP_F6] = {FORM(TEST, 0, Eb, Ib)},
    [GROUP_F7] = {FORM(TEST, SIZED, Ev, Iz), [2] = FORM(NOT, SIZED, Ev), FORM(NEG, SIZED, Ev),
                  FORM(MUL, SIZED, Ev), FORM(IMUL, SIZED, Ev), FORM(DIV, SIZED, Ev),
                  FORM(IDIV, SIZED, Ev)},
    [GROUP_FF] = {FORM(INC, SIZED, Ev), FORM(DEC, SIZED, Ev), BRANCH(CALL, 0, FLOW_CALL, Eq),
                  [4] = BRANCH(JMP, 0, FLOW_JUMP, Eq), [6] = FORM(PUSH, 0, Eq)}};

// After the byte 0f: without a prefix, with 66 and with f3.
static const Form TWO_BYTES[256] = {
    [0x10] = FORM(MOVUPS, 0, Vx, Wx), FORM(MOVUPS, 0, Wx, Vx), [0x16] = FORM(MOVHPS, 0, Vx, Mq),
    [0x1f] = FORM(NOP, SIZED, Ev), [0x28] = FORM(MOVAPS, 0, Vx, Wx), FORM(MOVAPS, 0, Wx, Vx),
    [0x40] = SIXTEEN(FORM(CMOVZ, SIZED | CONDITIONAL, Gv, Ev)), [0x57] = FORM(XORPS, 0, Vx, Wx),
    [0x80] = SIXTEEN(BRANCH(JZ, CONDITIONAL, FLOW_BRANCH, Jz)),
    [0x90] = SIXTEEN(FORM(SETZ, CONDITIONAL, Eb)), [0xaf] = FORM(IMUL, SIZED, Gv, Ev),
    [0xb6] = FORM(MOVZX, SIZED, Gv, Eb), FORM(MOVZX, 0, Gv, Ew),
    [0xbe] = FORM(MOVSX, SIZED, Gv, Eb), FORM(MOVSX, 0, Gv, Ew)};

static const Form TWO_BYTES_66[256] = {
    [0x6c] = FORM(PUNPCKLQDQ, 0, Vx, Wx), [0x6e] = FORM(MOVQ, ONLY_WIDE, Vx, Eq),
    [0x6f] = FORM(MOVDQA, 0, Vx, Wx), [0x7e] = FORM(MOVQ, ONLY_WIDE, Eq, Vx),
    [0x7f] = FORM(MOVDQA, 0, Wx, Vx), [0xd6] = FORM(MOVQ, 0, Wq, Vx),
    [0xef] = FORM(PXOR, 0, Vx, Wx)};

static const Form TWO_BYTES_F3[256] = {
    [0x1e] = FORM(NOP, 0, Ev), [0x6f] = FORM(MOVDQU, 0, Vx, Wx), [0x7e] = FORM(MOVQ, 0, Vx, Wq),
    [0x7f] = FORM(MOVDQU, 0, Wx, Vx)};
// clang-format on

// The bytes of one instruction, and what its prefixes and ModRM byte have said so far.
typedef struct Reader {
  const uint8_t *bytes;
  unsigned at;
  unsigned rex;
  unsigned opcode;
  unsigned modrm;
  unsigned size; // v
  bool displacement_is_relative;
} Reader;

ALWAYS_INLINE const Form *read_opcode(Reader *reader) {
  const uint8_t *bytes = reader->bytes;
  unsigned prefix = bytes[0] == 0x66 || bytes[0] == 0xf3 ? bytes[reader->at++] : 0;
  // A linker pads a call that it has made direct with a prefix that means nothing.
  if (bytes[0] == PREFIX_FS || (bytes[0] == 0x67 && bytes[1] == 0xe8))
    reader->at++;
  reader->rex = (bytes[reader->at] & 0xf0) == 0x40 ? bytes[reader->at++] : 0;
  const bool has_two_bytes = bytes[reader->at] == 0x0f;
  reader->at += has_two_bytes;
  reader->opcode = bytes[reader->at++];
  reader->modrm = bytes[reader->at];
  const Form *form = &(has_two_bytes ? TWO_BYTES : ONE_BYTE)[reader->opcode];
  if (form->group)
    form = &GROUPS[form->group][reader->modrm >> 3 & 7];
  if (prefix && !(prefix == 0x66 && (form->traits & SIZED))) {
    if (!has_two_bytes)
      return NULL;
    form = &(prefix == 0x66 ? TWO_BYTES_66 : TWO_BYTES_F3)[reader->opcode];
    prefix = 0;
  }
  reader->size = (reader->rex & REX_W) || (form->traits & STACK_SIZED) ? 8 : prefix ? 2 : 4;
  const bool is_other = ((form->traits & ONLY_WIDE) && reader->size != 8) ||
                        (form->mnemonic == MNEMONIC(NOP) && reader->rex) ||
                        ((form->slots[1] == Mv || form->slots[1] == Mq) && reader->modrm >= 0xc0);
  return form->mnemonic == MNEMONIC(INVALID) || is_other ? NULL : form;
}

// Eight bytes can be read at the start of any field.
ALWAYS_INLINE int64_t read_field(Reader *reader, unsigned size) {
  reader->at += size;
  return sign_extended(load_u64(reader->bytes + reader->at - size, ORDER_LITTLE), size);
}

ALWAYS_INLINE unsigned extended(const Reader *reader, unsigned bits, unsigned rex_bit) {
  return (bits & 7) | (reader->rex & rex_bit ? 8 : 0);
}

ALWAYS_INLINE void read_address(Reader *reader, Instruction *in) {
  const unsigned mode = reader->modrm >> 6;
  const bool has_sib = (reader->modrm & 7) == RSP;
  const unsigned base = has_sib ? reader->bytes[reader->at++] : reader->modrm;
  const bool has_base = mode != 0 || (base & 7) != RBP;
  if (has_base)
    in->operands[BASE] = (uint8_t)extended(reader, base, REX_B);
  if (has_sib && extended(reader, base >> 3, REX_X) != RSP) {
    in->operands[INDEX] = (uint8_t)extended(reader, base >> 3, REX_X);
    in->operands[SCALE] = (uint8_t)(1U << (base >> 6));
  }
  reader->displacement_is_relative = !has_base && !has_sib;
  if (mode != 0 || !has_base)
    in->displacement = read_field(reader, mode == 1 ? 1 : 4);
  if (reader->bytes[0] == PREFIX_FS && x86_mnemonic(in) != MNEMONIC(LEA))
    x86_add_thread_base(in);
}

ALWAYS_INLINE unsigned general(const Reader *reader, unsigned number, unsigned size) {
  return size == 1 && !reader->rex && number >= RSP ? FIRST_HIGH_BYTE + number - RSP : number;
}

// clang-format off
ALWAYS_INLINE unsigned read_location(Reader *reader, Slot slot, unsigned size, Instruction *in) {
  if (slot <= Mq && reader->modrm < 0xc0)
    return IN_MEMORY;
  switch (slot) {
  case Wq: case Wx: return FIRST_VECTOR + extended(reader, reader->modrm, REX_B);
  case Gb: case Gv: return general(reader, extended(reader, reader->modrm >> 3, REX_R), size);
  case Vx: return FIRST_VECTOR + extended(reader, reader->modrm >> 3, REX_R);
  case Zb: case Zv: case Zq: return general(reader, extended(reader, reader->opcode, REX_B), size);
  case Ab: case Av: return RAX;
  case Cb: return RCX;
  case Ib: case Iz: case Iv: case Jb: case Jz:
    in->immediate = read_field(reader, slot != Iv && size == 8 ? 4 : size);
    return IMMEDIATE;
  case ONE:
    in->immediate = 1;
    return IMMEDIATE;
  default: return general(reader, extended(reader, reader->modrm, REX_B), size);
  }
}
// clang-format on

ALWAYS_INLINE void read_operand(Reader *reader, Slot slot, unsigned n, Instruction *in) {
  static const uint8_t FIXED_SIZES[ONE + 1] = {
      [Eb] = 1,  [Ew] = 2, [Ed] = 4, [Eq] = 8, [Wq] = 8, [Mq] = 8, [Gb] = 1, [Wx] = 16,
      [Vx] = 16, [Zb] = 1, [Zq] = 8, [Ab] = 1, [Cb] = 1, [Ib] = 1, [Jb] = 1};
  if (slot == NONE)
    return;
  const unsigned size = FIXED_SIZES[slot] ? FIXED_SIZES[slot] : reader->size;
  const unsigned location = read_location(reader, slot, size, in);
  in->operands[n] = (uint8_t)location;
  if (location != IMMEDIATE)
    in->operands[n ? SOURCE_SIZE : SIZE] = (uint8_t)(is_vector(location) ? 16 : size);
}

static bool decode(const uint8_t *bytes, Address pc, Instruction *in) {
  Reader reader = {.bytes = bytes};
  const Form *form = read_opcode(&reader);
  if (!form)
    return false;
  x86_begin(in, form->mnemonic, reader.size);
  if (form->slots[0] != NONE && form->slots[0] <= Vx) {
    reader.at++;
    if (reader.modrm < 0xc0)
      read_address(&reader, in);
  }
  read_operand(&reader, form->slots[0], 0, in);
  read_operand(&reader, form->slots[1], 1, in);
  read_operand(&reader, form->slots[2], 2, in);
  in->length = (uint8_t)reader.at;
  in->flow = form->flow;
  if (reader.displacement_is_relative)
    in->displacement = (int64_t)(pc + reader.at + (uint64_t)in->displacement);
  if (form->slots[0] == Jb || form->slots[0] == Jz)
    in->immediate = (int64_t)(pc + reader.at + (uint64_t)in->immediate);
  if (form->traits & CONDITIONAL)
    in->operands[CONDITION] = reader.opcode & 15;
  if (form->mnemonic == MNEMONIC(NOP)) {
    x86_begin(in, MNEMONIC(NOP), 0);
    in->displacement = 0;
  }
  in->handler = x86_handler(in);
  return in->handler != NULL;
}

// The last bytes of a section are padded, so that decoding need not watch for the end.
bool x86_decode_quickly(const Decoder *decoder, Instruction *in) {
  uint8_t padded[LONGEST_FORM + sizeof(uint64_t)];
  Bytes code = decoder->code;
  if (code.size == 0)
    return false;
  if (code.size < sizeof padded)
    code.data = memcpy(memset(padded, 0, sizeof padded), code.data, code.size);
  return decode(code.data, decoder->pc, in) && in->length <= code.size;
}
