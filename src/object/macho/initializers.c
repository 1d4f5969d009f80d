// What runs when an image is loaded: Objective-C's +load methods, the function that -init names,
// and then a table of pointers (__mod_init_func) or of 32-bit offsets (__init_offsets).
#include "object/macho/file.h"

static void add(MachoFile *file, Place entry, Pointee function) {
  VEC_PUSH(file->arena, &file->contents->initializers,
           (Initializer){entry, function.place, function.symbol, DEFAULT_PRIORITY, STAGE_INIT});
}

static bool find_function(const MachoFile *file, uint64_t address, Pointee *function,
                          Error *error) {
  if (!macho_place_of(file, address, &function->place))
    return error_set(error, "an initializer lies outside every section");
  function->symbol = macho_symbol_starting_at(file, function->place);
  return true;
}

static bool read_table(MachoFile *file, uint32_t index, Error *error) {
  const Section *section = &file->sections.items[index].section;
  const bool holds_offsets = section->format_type == S_INIT_FUNC_OFFSETS;
  const size_t size = holds_offsets ? 4 : POINTER_SIZE;
  for (Place entry = {index, 0}; entry.offset + size <= section->bytes.size; entry.offset += size) {
    Pointee function;
    const uint8_t *field = section->bytes.data + entry.offset;
    if (holds_offsets ? !find_function(file, file->base + le32(field), &function, error)
                      : !macho_follow(file, entry, &function, error))
      return false;
    if (function.place.section != NO_INDEX || function.symbol != NO_INDEX)
      add(file, entry, function);
  }
  return true;
}

static bool read_routine(MachoFile *file, Error *error) {
  Pointee function;
  if (!find_function(file, file->routine, &function, error))
    return false;
  add(file, function.place, function);
  return true;
}

bool macho_read_initializers(MachoFile *file, Error *error) {
  if (!macho_read_objc(file, error) || (file->routine != 0 && !read_routine(file, error)))
    return false;
  for (uint32_t i = 0; i < file->sections.count; i++)
    if (file->sections.items[i].section.stage == STAGE_INIT && !read_table(file, i, error))
      return false;
  return true;
}
