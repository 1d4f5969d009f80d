// Addresses wrap around, so the arithmetic is unsigned.
#include "emulator/risc/relocation.h"

static uint64_t referent_of(Referent referent, const Fixup *fixup, int64_t addend) {
  if (referent == TO_CALLEE)
    return fixup_callee(fixup, addend);
  if (referent == TO_TABLE)
    return GLOBAL_OFFSET_TABLE + (uint64_t)addend;
  if (referent == TO_TLS_MODULE_PAIR)
    return fixup_slot_pair(fixup, 1, 0);
  const uint64_t target = fixup_symbol(fixup) + (uint64_t)addend;
  const uint64_t offset = target - THREAD_POINTER;
  switch (referent) {
  case TO_SLOT:
    return fixup_slot(fixup, target);
  case TO_TLS_OFFSET:
    return offset;
  case TO_TLS_OFFSET_SLOT:
    return fixup_slot(fixup, offset);
  case TO_TLS_PAIR:
    return fixup_slot_pair(fixup, 1, offset);
  case TO_TLS_DESCRIPTOR:
    return fixup_slot_pair(fixup, fixup_model(fixup, TLS_DESCRIPTOR_MODEL), offset);
  default:
    return target;
  }
}

int64_t formula_value(Formula formula, const Fixup *fixup, int64_t addend) {
  const uint64_t referent = referent_of(formula.referent, fixup, addend);
  const uint64_t origins[] = {[FROM_PLACE] = fixup->place,
                              [FROM_PAGE] = (fixup->place & ~(uint64_t)0xfff) + (referent & 0xfff),
                              [FROM_TABLE] = GLOBAL_OFFSET_TABLE,
                              [FROM_IMAGE] = IMAGE_BASE};
  return (int64_t)(referent - origins[formula.origin]) >> formula.shift;
}

bool patch_bytes(Fixup *fixup, unsigned size, int64_t value) {
  memcpy(fixup->field, &value, size);
  return true;
}

bool patch_bits(Fixup *fixup, unsigned low, unsigned bits, int64_t value) {
  const uint64_t old = load_u64(fixup->field, ORDER_LITTLE);
  const uint64_t changed = (old ^ (uint64_t)value << low) & low_mask(bits) << low;
  return patch_bytes(fixup, sizeof old, (int64_t)(old ^ changed));
}

bool patch_tls_module(Fixup *fixup, unsigned bias) {
  const size_t size = fixup->object->pointer_size;
  uint64_t offset = 0;
  memcpy(&offset, fixup->field + size, size);
  if (fixup->reference->symbol == NO_INDEX)
    offset += referent_of(TO_TLS_OFFSET, fixup, bias);
  memcpy(fixup->field + size, &offset, size);
  return patch_bytes(fixup, (unsigned)size, 0);
}

uint64_t original_field(const Fixup *fixup) {
  const Bytes bytes = object_contents(fixup->object)->sections.items[fixup->section].bytes;
  const uint64_t offset = fixup->reference->offset;
  uint64_t field = 0;
  if (offset < bytes.size)
    memcpy(&field, bytes.data + offset,
           bytes.size - offset < sizeof field ? bytes.size - offset : sizeof field);
  return field;
}

bool patch_tls_descriptor(Fixup *fixup, int64_t addend, bool offset_first) {
  const size_t size = fixup->object->pointer_size;
  const uint64_t resolver = fixup_model(fixup, TLS_DESCRIPTOR_MODEL);
  const uint64_t offset = referent_of(TO_TLS_OFFSET, fixup, addend);
  memcpy(fixup->field, offset_first ? &offset : &resolver, size);
  memcpy(fixup->field + size, offset_first ? &resolver : &offset, size);
  return true;
}
