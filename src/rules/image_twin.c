// Two links of one object differ only in the fields that were relocated. No relocation is left to
// say where those are, so a difference passes where the instruction has room for an address.
#include "rules/image_twin.h"

enum {
  SMALLEST_FUNCTION = 16,
  FIELD_SIZE = 4,
  WORD_SIZE = 4
};

// After a call, a jump, or the ModRM byte that says "relative to the next instruction".
static bool starts_x86_field(const uint8_t *code, uint64_t at) {
  return at > 0 && ((code[at - 1] & 0xfe) == 0xe8 || (code[at - 1] & 0xc7) == 0x05);
}

// In a program, a linker also turns a load from the GOT into an lea.
static bool x86_matches(const uint8_t *a, const uint8_t *b, uint64_t size) {
  for (uint64_t at = 0, field_end = 0; at < size; at++) {
    if (starts_x86_field(a, at) && a[at - 1] == b[at - 1])
      field_end = at + FIELD_SIZE;
    const bool is_relaxed =
        a[at] == 0x8b && b[at] == 0x8d && at + 2 < size && starts_x86_field(a, at + 2);
    if (a[at] != b[at] && at >= field_end && !is_relaxed)
      return false;
  }
  return true;
}

static uint32_t aarch64_without_address(uint32_t word) {
  if ((word & 0x7c000000) == 0x14000000) // b, bl
    return word & 0xfc000000;
  if ((word & 0x9f000000) == 0x90000000) // adrp
    return word & 0x9f00001f;
  const bool has_low_bits = (word & 0xffc00000) == 0x91000000 || (word & 0x3b000000) == 0x39000000;
  return has_low_bits ? word & 0xffc003ff : word;
}

static bool aarch64_matches(const uint8_t *a, const uint8_t *b, uint64_t size) {
  for (uint64_t at = 0; at + WORD_SIZE <= size; at += WORD_SIZE)
    if (aarch64_without_address(load_u32(a + at, ORDER_LITTLE)) !=
        aarch64_without_address(load_u32(b + at, ORDER_LITTLE)))
      return false;
  return true;
}

static const uint8_t *code_at(Object *object, Extent function) {
  const Bytes bytes = object_contents(object)->sections.items[function.start.section].bytes;
  return bytes_has(bytes, function.start.offset, function.size) ? bytes.data + function.start.offset
                                                                : NULL;
}

static bool matches(Machine machine, const uint8_t *a, const uint8_t *b, uint64_t size) {
  if (machine == MACHINE_X86_64)
    return x86_matches(a, b, size);
  return machine == MACHINE_AARCH64 && aarch64_matches(a, b, size);
}

Target image_twin_of(ImageTwins *twins, Target function) {
  const Unit *image = link_image(twins->survey->link);
  if (!image || !target_section(function) || function.object == image->object)
    return (Target){0};
  if (!twins->program) {
    twins->program = scope_enter(twins->survey->scope, image);
    twins->functions = object_functions(twins->survey->arena, twins->program);
  }
  const Extent whole = atom_at(function.object, function.place);
  const uint8_t *code = whole.size >= SMALLEST_FUNCTION ? code_at(function.object, whole) : NULL;
  Target twin = {0};
  size_t count = 0;
  VEC_EACH (each, &twins->functions) {
    const uint8_t *other = code && each->size == whole.size ? code_at(twins->program, *each) : NULL;
    if (other && matches(twins->program->machine, code, other, whole.size)) {
      twin = target_at(twins->program, each->start);
      count++;
    }
  }
  // A function that has a name there, and not this one's, is another.
  return count == 1 && (!twin.name || !function.name) ? twin : (Target){0};
}
