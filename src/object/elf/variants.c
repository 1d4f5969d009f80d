// A linked ARM image has its calling convention in its header. A relocatable object has it only in
// .ARM.attributes, as a list of tags and values.
#include "object/elf/variants.h"

#include "object/elf/elf.h"
#include "object/leb128.h"
#include "object/sorted.h"

enum {
  FLAGS_AT_32 = 36,
  FLAGS_AT_64 = 48,
  EF_ARM_ABI_FLOAT_HARD = 0x400,
  SHT_ARM_ATTRIBUTES = 0x70000003,
  TAG_FILE = 1,
  TAG_CPU_RAW_NAME = 4,
  TAG_CPU_NAME = 5,
  TAG_ABI_VFP_ARGS = 28,
  TAG_COMPATIBILITY = 32
};

static bool is_for(const Object *object, uint32_t machine) {
  return object->format == FORMAT_ELF && object->format_machine == machine &&
         object->order == ORDER_LITTLE;
}

bool elf_is_arm(const Object *object) {
  return is_for(object, EM_ARM) && object->pointer_size == 4;
}

bool elf_is_riscv(const Object *object) {
  return is_for(object, EM_RISCV);
}

// Sorts by section, then by offset, and has the mode in its lowest bit.
static uint64_t mode_mark(Place place, bool is_thumb) {
  return (uint64_t)place.section << 33 | (uint64_t)(uint32_t)place.offset << 1 | is_thumb;
}

void elf_note_mode(const Elf *elf, Place place, bool is_thumb) {
  if (elf->modes && place.section != NO_INDEX)
    VEC_PUSH(elf->arena, &elf->modes->marks, mode_mark(place, is_thumb));
}

bool elf_is_thumb(Object *object, Place place) {
  if (place.section >= object_contents(object)->sections.count)
    return false;
  ArmModes *modes = ((const Elf *)object->reader_state)->modes;
  if (!modes->is_sorted)
    sorted_make(modes->marks.items, modes->marks.count, sizeof(uint64_t));
  modes->is_sorted = true;
  const uint64_t *mark = sorted_last_until(modes->marks.items, modes->marks.count, sizeof(uint64_t),
                                           mode_mark(place, true));
  return mark && *mark >> 33 == place.section && *mark & 1;
}

static void skip_length(Cursor *cursor) {
  for (size_t i = 0; i < sizeof(uint32_t); i++)
    cursor_byte(cursor);
}

static bool attributes_say_vfp_arguments(Bytes attributes) {
  Cursor cursor = {.bytes = attributes};
  cursor_byte(&cursor); // the version
  skip_length(&cursor);
  if (!str_equal(cursor_string(&cursor), "aeabi") || cursor_byte(&cursor) != TAG_FILE)
    return false;
  skip_length(&cursor);
  while (!cursor.overrun) {
    const uint64_t tag = cursor_uleb(&cursor);
    const bool is_text =
        tag == TAG_CPU_RAW_NAME || tag == TAG_CPU_NAME || (tag > TAG_COMPATIBILITY && tag % 2);
    const uint64_t value = is_text ? 0 : cursor_uleb(&cursor);
    if (tag == TAG_ABI_VFP_ARGS)
      return value == 1;
    if (is_text || tag == TAG_COMPATIBILITY)
      cursor_string(&cursor);
  }
  return false;
}

static bool has_vfp_arguments(const Elf *elf) {
  for (uint32_t i = 1; i < elf->section_count; i++) {
    Bytes bytes;
    Error ignored;
    if (elf_section(elf, i).type == SHT_ARM_ATTRIBUTES)
      return elf_section_bytes(elf, i, &bytes, &ignored) && attributes_say_vfp_arguments(bytes);
  }
  return false;
}

// Bitcode has no header to ask, and gets the convention of Linux distributions.
unsigned elf_float_argument_size(const Object *object) {
  static const uint8_t RISCV_SIZES[] = {0, 4, 8, 16};
  if (object->lto == LTO_BITCODE || object->lto == LTO_GCC_SLIM)
    return sizeof(double);
  const Elf *elf = elf_of(object);
  const uint32_t flags =
      load_u32(elf->bytes.data + (elf->wide ? FLAGS_AT_64 : FLAGS_AT_32), elf->order);
  if (elf->machine == EM_RISCV)
    return RISCV_SIZES[flags >> 1 & 3];
  return flags & EF_ARM_ABI_FLOAT_HARD || has_vfp_arguments(elf) ? sizeof(double) : 0;
}
