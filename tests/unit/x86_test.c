// Whatever the table of common x86-64 forms accepts, it decodes as Zydis does.
#include "unit.h"

#include "startup/x86.h"

enum {
  LONGEST = 24
};

static bool same_field(X86Field a, X86Field b) {
  return a.value == b.value && a.size == b.size && (a.size == 0 || a.at == b.at);
}

static bool same_address(const X86Instruction *a, const X86Instruction *b) {
  return a->addressing == b->addressing && (a->addressing != X86_FROM_REGISTERS ||
                                            (a->base == b->base && a->index == b->index &&
                                             (a->index == NO_REGISTER || a->scale == b->scale)));
}

// Lifting goes by the size of a vector register only where it is moved whole.
static bool size_matters(const X86Instruction *x, const X86Operand *operand) {
  if (operand->kind == X86_MEMORY)
    return x->meaning != X86_LOAD_ADDRESS;
  return operand->kind == X86_REGISTER &&
         (operand->name < FIRST_VECTOR || x->meaning == X86_MOVE_VECTOR);
}

static bool same_operand(const X86Instruction *a, const X86Instruction *b, unsigned index) {
  const X86Operand *left = &a->operands[index];
  const X86Operand *right = &b->operands[index];
  return left->kind == right->kind && left->name == right->name &&
         left->is_high_byte == right->is_high_byte &&
         (!size_matters(a, left) || left->size == right->size) &&
         (left->kind != X86_MEMORY || same_address(a, b));
}

static bool does_nothing(const X86Instruction *x) {
  bool writes = x->sets_flags;
  for (unsigned i = 0; i < (unsigned)x->count + x->hidden_count; i++)
    writes |= x->operands[i].is_written;
  return !writes;
}

static bool same_instruction(const X86Instruction *a, const X86Instruction *b) {
  if (a->meaning != b->meaning || a->length != b->length || a->opcode != b->opcode)
    return false;
  if (a->meaning == X86_OTHER)
    return does_nothing(a) && does_nothing(b);
  bool same = a->count == b->count && same_field(a->displacement, b->displacement) &&
              same_field(a->immediate, b->immediate);
  for (unsigned i = 0; same && i < a->count; i++)
    same = same_operand(a, b, i);
  return same;
}

// Says whether the table took it.
static bool check(const uint8_t *bytes) {
  X86Instruction common;
  X86Instruction any;
  if (!x86_decode_common((Bytes){bytes, LONGEST}, &common))
    return false;
  if (!x86_decode_any((Bytes){bytes, LONGEST}, &any) || !same_instruction(&common, &any))
    fail_msg("%02x %02x %02x %02x %02x %02x is decoded differently", bytes[0], bytes[1], bytes[2],
             bytes[3], bytes[4], bytes[5]);
  X86Instruction cut;
  assert_true(x86_decode_common((Bytes){bytes, common.length}, &cut));
  assert_true(same_instruction(&cut, &any));
  assert_false(x86_decode_common((Bytes){bytes, common.length - 1U}, &cut));
  return true;
}

// Every opcode and ModRM byte after `start`, then bytes of a fixed pseudo-random sequence.
static size_t check_all_after(const uint8_t *start, size_t length, uint64_t *random) {
  size_t accepted = 0;
  uint8_t bytes[LONGEST] = {0};
  memcpy(bytes, start, length);
  for (unsigned pair = 0; pair <= UINT16_MAX; pair++) {
    bytes[length] = (uint8_t)(pair >> 8);
    bytes[length + 1] = (uint8_t)pair;
    for (size_t at = length + 2; at + sizeof *random <= LONGEST; at += sizeof *random) {
      *random = hash_combine(*random, pair);
      memcpy(bytes + at, random, sizeof *random);
    }
    accepted += check(bytes);
  }
  return accepted;
}

static void common_forms_agree_with_zydis(void **state) {
  (void)state;
  static const uint8_t prefixes[] = {0, 0x64, 0x66, 0x67, 0xf3};
  static const uint8_t rexes[] = {0, 0x40, 0x41, 0x42, 0x44, 0x48, 0x4f};
  uint64_t random = 1;
  size_t accepted = 0;
  for (size_t i = 0; i < 2 * COUNT_OF(prefixes) * COUNT_OF(rexes); i++) {
    const uint8_t parts[] = {prefixes[i / 2 % COUNT_OF(prefixes)],
                             rexes[i / 2 / COUNT_OF(prefixes)], i % 2 ? 0x0f : 0};
    uint8_t start[COUNT_OF(parts)] = {0};
    size_t length = 0;
    for (size_t part = 0; part < COUNT_OF(parts); part++)
      if (parts[part])
        start[length++] = parts[part];
    accepted += check_all_after(start, length, &random);
  }
  assert_true(accepted > 300000);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(common_forms_agree_with_zydis)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
