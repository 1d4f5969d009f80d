// Gathers an image's fixups and hands them to the sections that they lie in.
#include "object/macho/fixups.h"

enum {
  // A pointer can be rebased, bound, and bound again as a weak symbol.
  MOST_FIXUPS_A_POINTER = 3
};

bool fixups_add(Fixups *fixups, uint64_t address, uint32_t symbol, uint64_t addend) {
  const size_t count = fixups->list.count;
  if (count >= fixups->file->object->bytes.size / POINTER_SIZE * MOST_FIXUPS_A_POINTER)
    return false;
  VEC_PUSH(fixups->scratch, &fixups->list, (DyldFixup){address, addend, symbol, (uint32_t)count});
  return true;
}

static int compare_fixups(const void *left, const void *right) {
  const DyldFixup *a = left;
  const DyldFixup *b = right;
  return a->address != b->address ? ORDER_OF(a->address, b->address)
                                  : ORDER_OF(a->sequence, b->sequence);
}

static void distribute(MachoFile *file, const Fixups *fixups) {
  for (size_t i = 0; i < fixups->list.count; i++) {
    const DyldFixup *fixup = &fixups->list.items[i];
    const bool overridden = i + 1 < fixups->list.count && fixup[1].address == fixup->address;
    Place place;
    if (!overridden && macho_place_of(file, fixup->address, &place))
      VEC_PUSH(file->arena, &file->sections.items[place.section].references,
               (Reference){.offset = place.offset,
                           .addend = (int64_t)fixup->addend,
                           .symbol = fixup->symbol,
                           .kind = REFERENCE_ABSOLUTE});
  }
}

bool macho_decode_fixups(MachoFile *file, Error *error) {
  Fixups fixups = {.file = file, .scratch = arena_create()};
  const bool sound = file->chained_fixups.size > 0 ? fixups_read_chains(&fixups, error)
                                                   : fixups_read_opcodes(&fixups, error);
  if (sound) {
    VEC_SORT(&fixups.list, compare_fixups);
    distribute(file, &fixups);
    VEC_EACH (section, &file->sections)
      section->decoded = true;
  }
  arena_free(fixups.scratch);
  return sound;
}
