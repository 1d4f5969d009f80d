// Whatever the emulator's small decoder for x86-64 accepts, it decodes as the one on Zydis does.
#include "unit.h"

#include "base/str.h"
#include "emulator/x86/decode.h"

enum {
  LONGEST = 24,
  SOME_ADDRESS = 0x14001000
};

static bool same_instruction(const Instruction *a, const Instruction *b) {
  return a->handler == b->handler && a->length == b->length && a->flow == b->flow &&
         a->immediate == b->immediate && a->displacement == b->displacement &&
         memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

static bool decodes_quickly(const uint8_t *bytes, size_t size, Instruction *in) {
  *in = (Instruction){0};
  return x86_decode_quickly(&(Decoder){.code = {bytes, size}, .pc = SOME_ADDRESS}, in);
}

static bool is_accepted(const uint8_t *bytes) {
  Instruction quick;
  Instruction full = {0};
  if (!decodes_quickly(bytes, LONGEST, &quick))
    return false;
  if (!x86_decode_fully(&(Decoder){.code = {bytes, LONGEST}, .pc = SOME_ADDRESS}, false, &full) ||
      !same_instruction(&quick, &full))
    fail_msg("%02x %02x %02x %02x %02x %02x is decoded differently", bytes[0], bytes[1], bytes[2],
             bytes[3], bytes[4], bytes[5]);
  assert_true(decodes_quickly(bytes, full.length, &quick) && same_instruction(&quick, &full));
  assert_false(decodes_quickly(bytes, full.length - 1U, &quick));
  return true;
}

static uint64_t next_noise(uint64_t *noise) {
  *noise = *noise * 6364136223846793005U + 1;
  return *noise ^ *noise >> 32;
}

// Every opcode and ModRM byte follows `start`; the rest is noise.
static size_t count_accepted(const char *start, uint64_t *noise) {
  size_t accepted = 0;
  for (unsigned pair = 0; pair <= UINT16_MAX; pair++) {
    uint64_t words[LONGEST / sizeof(uint64_t)];
    for (size_t i = 0; i < COUNT_OF(words); i++)
      words[i] = next_noise(noise);
    uint8_t *bytes = (uint8_t *)words;
    size_t at = 0;
    for (; start[at]; at++)
      bytes[at] = (uint8_t)start[at];
    bytes[at] = (uint8_t)(pair >> 8);
    bytes[at + 1] = (uint8_t)pair;
    accepted += is_accepted(bytes);
  }
  return accepted;
}

static void both_decoders_agree(void **state) {
  static const char *const prefixes[] = {"", "\x66", "\xf3", "\x64", "\x67"};
  static const char *const rexes[] = {"", "\x40", "\x43", "\x44", "\x48", "\x4f"};
  uint64_t noise = 1;
  size_t accepted = 0;
  for (size_t prefix = 0; prefix < COUNT_OF(prefixes); prefix++)
    for (size_t i = 0; i < 2 * COUNT_OF(rexes); i++)
      accepted += count_accepted(
          str_format(*state, "%s%s%s", prefixes[prefix], rexes[i / 2], i % 2 ? "\x0f" : ""),
          &noise);
  assert_true(accepted > 500000);
}

int main(void) {
  const struct CMUnitTest tests[] = {ARENA_TEST(both_decoders_agree)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
