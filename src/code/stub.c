// The shapes that linkers give their stubs on x86-64, AArch64, ARM and RISC-V.
#include "code/stub.h"

#include "code/riscv_encoding.h"
#include "object/elf/variants.h"

enum {
  LONGEST_STUB = 24
};

// [endbr64] [mov $index, %r11d] [bnd] jmp *slot(%rip)
static bool x86_slot(Bytes code, uint64_t address, uint64_t *slot) {
  size_t at = bytes_start_with(code, "\xf3\x0f\x1e\xfa") ? 4 : 0;
  if (bytes_has(code, at, 6) && code.data[at] == 0x41 && code.data[at + 1] == 0xbb)
    at += 6;
  if (bytes_has(code, at, 1) && code.data[at] == 0xf2)
    at++;
  if (!bytes_has(code, at, 6) || code.data[at] != 0xff || code.data[at + 1] != 0x25)
    return false;
  *slot = address + at + 6 + (uint64_t)(int32_t)load_u32(code.data + at + 2, ORDER_LITTLE);
  return true;
}

// [bti c] adrp x16, page; ldr x16 or x17, [x16, offset]
static bool aarch64_slot(Bytes code, uint64_t address, uint64_t *slot) {
  const size_t at = bytes_start_with(code, "\x5f\x24\x03\xd5") ? 4 : 0;
  if (!bytes_has(code, at, 8))
    return false;
  const uint32_t adrp = load_u32(code.data + at, ORDER_LITTLE);
  const uint32_t ldr = load_u32(code.data + at + 4, ORDER_LITTLE);
  if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003fe) != 0xf9400210)
    return false;
  const uint64_t pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);
  const uint64_t sign = UINT64_C(1) << 20;
  *slot = ((address + at) & ~UINT64_C(0xfff)) + (((pages ^ sign) - sign) << 12) +
          (uint64_t)(ldr >> 10 & 0xfff) * 8;
  return true;
}

// [bx pc] add ip, pc, #high; add ip, ip, #lower, once or twice; ldr pc, [ip, #low]!
static bool arm_slot(Bytes code, uint64_t address, uint64_t *slot) {
  const size_t first = bytes_start_with(code, "\x78\x47") ? 4 : 0;
  uint32_t sum = (uint32_t)(address + first + 8);
  for (size_t at = first; bytes_has(code, at, 4); at += 4) {
    const uint32_t word = load_u32(code.data + at, ORDER_LITTLE);
    *slot = sum + (word & 0xfff);
    if (word >> 12 != (at == first ? 0xe28fc : 0xe28cc))
      return at > first && word >> 12 == 0xe5bcf;
    sum += (uint32_t)rotated_right(word & 0xff, 2 * bits_at(word, 8, 4), 32);
  }
  return false;
}

// auipc t3, high; lw or ld t3, low(t3)
static bool riscv_slot(Bytes code, uint64_t address, uint64_t *slot) {
  if (!bytes_has(code, 0, 8))
    return false;
  const uint32_t auipc = load_u32(code.data, ORDER_LITTLE);
  const uint32_t load = load_u32(code.data + 4, ORDER_LITTLE);
  *slot = address + (uint64_t)(immediate_in(auipc, LAYOUT_U) + immediate_in(load, LAYOUT_I));
  return (auipc & 0xfff) == 0xe17 && (load & 0xfefff) == 0xe2e03;
}

static bool find_slot(const Object *object, Bytes code, uint64_t address, uint64_t *slot) {
  if (object->machine == MACHINE_X86_64)
    return x86_slot(code, address, slot);
  if (object->machine == MACHINE_AARCH64)
    return aarch64_slot(code, address, slot);
  return elf_is_arm(object) ? arm_slot(code, address, slot)
                            : elf_is_riscv(object) && riscv_slot(code, address, slot);
}

const Reference *stub_slot(Object *object, Place place) {
  const Contents *contents = object_contents(object);
  if (object->kind == OBJECT_RELOCATABLE || place.section >= contents->sections.count)
    return NULL;
  const Section *section = &contents->sections.items[place.section];
  if (section->kind != SECTION_CODE || place.offset >= section->bytes.size)
    return NULL;
  const size_t left = section->bytes.size - (size_t)place.offset;
  const Bytes code = {section->bytes.data + place.offset,
                      left < LONGEST_STUB ? left : LONGEST_STUB};
  const uint64_t address = section->address + place.offset;
  uint64_t slot = 0;
  if (!find_slot(object, code, address, &slot) || !object_place_of(object, slot, &place) ||
      contents->sections.items[place.section].kind == SECTION_DATA)
    return NULL;
  return object_reference_at(object, place);
}
