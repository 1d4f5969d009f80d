// In each format, the longer tables go to the end of the file and the headers are pointed at them.
#include "object/anchor.h"

#include "object/describe.h"
#include "object/loader.h"

bool object_add_anchors(Arena *arena, Object *object, const Anchors *anchors, Bytes *copy,
                        Error *error) {
  object_contents(object);
  if (object->damaged || object->kind != OBJECT_RELOCATABLE)
    return error_set(error, "it is damaged, or no relocatable object");
  Buffer file = {.arena = arena, .order = object->order};
  const bool added = object->format == FORMAT_ELF ? elf_add_anchors(object, anchors, &file, error)
                     : object->format == FORMAT_MACHO
                         ? macho_add_anchors(object, anchors, &file, error)
                         : coff_add_anchors(object, anchors, &file, error);
  *copy = buffer_bytes(&file);
  return added;
}

bool object_has_anchor(Object *object) {
  VEC_EACH (global, object_globals(object))
    if (str_starts_with(
            object_plain_name(object, names_text(loader_names(object->loader), global->name)),
            ANCHOR_PREFIX))
      return true;
  return false;
}
