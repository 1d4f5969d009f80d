// SSE4.2's comparisons of two short strings, pcmpistri and its kin.
#include "emulator/x86/flags.h"
#include "emulator/x86/vector.h"

// The fields of the immediate.
enum {
  OF_WORDS = 1,
  OF_SIGNED = 2,
  AGGREGATION = 12,
  EQUAL_ANY = 0,
  IN_RANGES = 4,
  EQUAL_EACH = 8,
  NEGATED = 16,
  ONLY_IF_VALID = 32, // with NEGATED
  LAST_OR_WIDE = 64   // the last index rather than the first; a mask of elements rather than bits
};

typedef struct Text {
  int64_t units[16];
  unsigned length;
} Text;

static unsigned unit_size(const Instruction *in) {
  return in->immediate & OF_WORDS ? 2 : 1;
}

static bool has_lengths(const Instruction *in) {
  const ZydisMnemonic mnemonic = x86_mnemonic(in);
  return mnemonic == MNEMONIC(PCMPESTRI) || mnemonic == MNEMONIC(PCMPESTRM) ||
         mnemonic == MNEMONIC(VPCMPESTRI) || mnemonic == MNEMONIC(VPCMPESTRM);
}

static Text text_of(Cpu *cpu, const Instruction *in, unsigned n) {
  const unsigned size = unit_size(in);
  const int64_t given = sign_extended(cpu->registers[n ? RDX : RAX], 4);
  Vector vector;
  x86_get_vector(cpu, in, n, &vector);
  Text text = {{0}, 0};
  for (; text.length < 16 / size; text.length++) {
    const uint64_t unit = element_of(&vector, size, text.length);
    if (has_lengths(in) ? text.length == (given < 0 ? -given : given) : unit == 0)
      break;
    text.units[text.length] = in->immediate & OF_SIGNED ? sign_extended(unit, size) : (int64_t)unit;
  }
  return text;
}

static bool matches_at(const Instruction *in, const Text *a, const Text *b, unsigned i) {
  const int64_t unit = b->units[i];
  const unsigned aggregation = in->immediate & AGGREGATION;
  if (aggregation == EQUAL_EACH)
    return i < a->length ? i < b->length && a->units[i] == unit : i >= b->length;
  if (aggregation == EQUAL_ANY || aggregation == IN_RANGES) {
    const unsigned span = aggregation == IN_RANGES;
    for (unsigned j = 0; i < b->length && j + span < a->length; j += 1 + span)
      if (a->units[j] <= unit && unit <= a->units[j + span])
        return true;
    return false;
  }
  for (unsigned j = 0; j < a->length && i + j < 16 / unit_size(in); j++)
    if (i + j >= b->length || a->units[j] != b->units[i + j])
      return false;
  return true;
}

static unsigned compare(Cpu *cpu, const Instruction *in) {
  const unsigned count = 16 / unit_size(in);
  const Text a = text_of(cpu, in, 0);
  const Text b = text_of(cpu, in, 1);
  unsigned found = 0;
  for (unsigned i = 0; i < count; i++)
    found |= (unsigned)matches_at(in, &a, &b, i) << i;
  if (in->immediate & NEGATED)
    found ^= (1U << (in->immediate & ONLY_IF_VALID ? b.length : count)) - 1;
  x86_set_flags(cpu, flag_if(found, CF) | flag_if(b.length < count, ZF) |
                         flag_if(a.length < count, SF) | flag_if(found & 1, OF));
  return found;
}

static void find_index(Cpu *cpu, const Instruction *in) {
  const unsigned found = compare(cpu, in);
  cpu->registers[RCX] = 16 / unit_size(in);
  if (found)
    cpu->registers[RCX] =
        (uint64_t)(in->immediate & LAST_OR_WIDE ? 31 - __builtin_clz(found) : __builtin_ctz(found));
}

static void find_mask(Cpu *cpu, const Instruction *in) {
  const uint64_t found = compare(cpu, in);
  Vector mask = {.u64 = {found}};
  for (unsigned i = 0; (in->immediate & LAST_OR_WIDE) && i < 16 / unit_size(in); i++)
    set_element(&mask, unit_size(in), i, -(found >> i & 1));
  x86_put_vector(cpu, in, FIRST_VECTOR, &mask);
}

// clang-format off
Handler *x86_text_handler(const Instruction *in) {
  switch (x86_mnemonic(in)) {
  case SSE_OR_AVX(PCMPISTRI): case SSE_OR_AVX(PCMPESTRI): return find_index;
  case SSE_OR_AVX(PCMPISTRM): case SSE_OR_AVX(PCMPESTRM): return find_mask;
  default: return NULL;
  }
}
// clang-format on
