// Making a link and its units. The families build on this, and it calls none of them by name.
#include "base/path.h"
#include "link/cache.h"

Link *link_create(Arena *arena, const Command *command, Loader *loader, const LinkFamily *family) {
  Link *link = ARENA_NEW(arena, Link);
  *link = (Link){.arena = arena,
                 .command = command,
                 .loader = loader,
                 .problems = {.arena = arena},
                 .model = "",
                 .family = family,
                 .cache = ARENA_NEW(arena, struct LinkCache)};
  link->family->simulate(link);
  return link;
}

static void add_unit(Link *link, Unit unit) {
  Unit *added = ARENA_NEW(link->arena, Unit);
  *added = unit;
  added->index = (uint32_t)link->units.count;
  VEC_PUSH(link->arena, &link->units, added);
}

static UnitKind kind_of(const Object *object, const Input *input) {
  if (!input)
    return UNIT_DEPENDENCY;
  if (object->kind != OBJECT_RELOCATABLE)
    return UNIT_LIBRARY;
  return input->lazy_range ? UNIT_LAZY_OBJECT : UNIT_OBJECT;
}

static Source *make_source(Link *link, const File *file, const char *path, const Input *input) {
  Source *source = ARENA_NEW(link->arena, Source);
  *source = (Source){.file = file, .first = (uint32_t)link->units.count};
  Unit unit = {.kind = UNIT_MEMBER};
  unit_set_input(&unit, input, path);
  if (file->kind == FILE_ARCHIVE) {
    VEC_EACH (member, &file->archive->members) {
      unit.member = member;
      add_unit(link, unit);
    }
  } else {
    unit.kind = kind_of(file->object, input);
    unit.object = file->object;
    add_unit(link, unit);
  }
  source->count = (uint32_t)link->units.count - source->first;
  return source;
}

Source *link_source(Link *link, const char *path, const Input *input, Format format) {
  static const char *const format_names[] = {"ELF", "Mach-O", "COFF"};
  const File *file = loader_open(link->loader, path);
  if (file->kind == FILE_UNREADABLE) {
    problems_add(&link->problems, path, NULL, "%s", file->failure);
    return NULL;
  }
  if (file->kind == FILE_OBJECT && file->object->format != format &&
      file->object->lto != LTO_BITCODE) {
    problems_add(&link->problems, path, NULL, "its format is %s, but this linker reads %s",
                 format_names[file->object->format], format_names[format]);
    return NULL;
  }
  void **slot = pair_map_slot_pointer(link->arena, &link->cache->sources, file);
  if (!*slot)
    *slot = make_source(link, file, input && input->source ? input->source : path, input);
  Source *source = *slot;
  source->mentions++;
  return source;
}

void unit_keep(Unit *unit, const Input *input, Reason reason) {
  unit->copies++;
  if (unit->kept)
    return;
  unit->kept = unit->loaded = true;
  unit->reason = reason;
  if (input)
    unit_set_input(unit, input, input->source ? input->source : input->path);
}

Object *unit_native(const Unit *unit) {
  Object *object = unit_object(unit);
  return object ? object_native(object) : NULL;
}

const Globals *unit_globals(const Unit *unit) {
  static const Globals none = {0};
  Object *object = unit_object(unit);
  return object ? object_globals(object) : &none;
}

const char *unit_describe(Arena *arena, const Unit *unit) {
  const char *file = path_without_detours(arena, unit->file);
  return unit->member ? str_format(arena, "%s(%s)", file, unit->member->name) : file;
}

const void *unit_identity(const Unit *unit) {
  return unit->member ? (const void *)unit->member : unit->object;
}

const Unit *link_unit_like(Link *link, const Unit *unit) {
  // Most edits leave every unit at its index.
  const void *wanted = unit_identity(unit);
  if (unit->index < link->units.count && unit_identity(link->units.items[unit->index]) == wanted)
    return link->units.items[unit->index];
  if (!link->cache->units.entries)
    VEC_EACH (each, &link->units)
      *pair_map_slot_pointer(link->arena, &link->cache->units, unit_identity(*each)) = *each;
  return pair_map_get_pointer(&link->cache->units, wanted);
}
