// The part of the simulation that is the same for every linker: making units from files, and
// passing each question on to the linker's family.
#include "base/pair_map.h"
#include "base/path.h"
#include "link/coff/coff.h"
#include "link/darwin/darwin.h"
#include "link/elf/elf.h"
#include "link/elf/libraries.h"
#include "link/process/process.h"

struct LinkCache {
  PairMap sources; // by File
  PairMap units;   // by identity
  NameTable *dropped_definers;
  StartupOrder *startup_order;
  Faults *faults;
};

static const LinkFamily *family_of(LinkerKind kind) {
  switch (kind) {
  case LINKER_BFD:
  case LINKER_GOLD:
  case LINKER_LLD:
  case LINKER_MOLD:
    return &elf_family;
  case LINKER_LD64:
  case LINKER_LD64_LLD:
    return &darwin_family;
  case LINKER_LLD_LINK:
  case LINKER_MINGW_BFD:
  case LINKER_MINGW_LLD:
    break;
  }
  return &coff_family;
}

Link *link_simulate(Arena *arena, const Command *command, Loader *loader) {
  return link_create(arena, command, loader, family_of(command->linker.kind));
}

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
  if (file->kind == FILE_ARCHIVE) {
    VEC_EACH (member, &file->archive->members)
      add_unit(link, (Unit){.kind = UNIT_MEMBER, .input = input, .file = path, .member = member});
  } else {
    const UnitKind kind = kind_of(file->object, input);
    add_unit(link, (Unit){.kind = kind, .input = input, .file = path, .object = file->object});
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
  if (input) {
    unit->input = input;
    unit->file = input->source ? input->source : input->path;
  }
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

// A Definer in half the space.
typedef struct DroppedDefiner {
  uint32_t unit;   // one more than its index; 0 if there is none
  uint32_t global; // in its globals
} DroppedDefiner;

static NameTable *index_dropped_definers(const Link *link) {
  NameTable *table = ARENA_NEW(link->arena, NameTable);
  *table = (NameTable){.arena = link->arena, .record_size = sizeof(DroppedDefiner)};
  VEC_EACH (unit, &link->units) {
    const Globals *globals = (*unit)->loaded ? NULL : unit_globals(*unit);
    for (uint32_t i = 0; globals && i < globals->count; i++) {
      if (globals->items[i].definition == SYMBOL_UNDEFINED)
        continue;
      DroppedDefiner *definer = name_table_at(table, globals->items[i].name);
      if (!definer->unit)
        *definer = (DroppedDefiner){(*unit)->index + 1, i};
    }
  }
  return table;
}

Definer link_dropped_definer(Link *link, Name name) {
  if (link->family->dropped_definer)
    return link->family->dropped_definer(link, name);
  if (!link->cache->dropped_definers)
    link->cache->dropped_definers = index_dropped_definers(link);
  const DroppedDefiner *definer = name_table_find(link->cache->dropped_definers, name);
  if (!definer || !definer->unit)
    return (Definer){0};
  const Unit *unit = link->units.items[definer->unit - 1];
  return (Definer){unit, &unit_globals(unit)->items[definer->global]};
}

Definer link_bind(Link *link, const Unit *from, Name name) {
  if (link->process && from && from->loaded && process_map(link->process, from))
    return process_bind(link->process, from, name);
  return link->family->bind(link, from, name);
}

Definer link_bind_copy(Link *link, Name name) {
  return link_image(link) ? process_bind_in_libraries(link->process, name) : (Definer){0};
}

bool link_exports(Link *link, Name name) {
  return link->family->exports(link, name);
}

Fate link_fate(Link *link, const Unit *unit, Place place) {
  return unit->loaded ? link->family->fate(link, unit, place) : FATE_UNIT_DROPPED;
}

const char *link_table(Link *link, const Unit *unit, uint32_t section) {
  return link->family->table(link, unit, section);
}

const StartupOrder *link_startup_order(Link *link) {
  if (!link->cache->startup_order) {
    link->cache->startup_order = ARENA_NEW(link->arena, StartupOrder);
    link->family->startup_order(link, link->cache->startup_order);
    for (size_t i = 0; link->process && i < link->process->openings.count; i++)
      libraries_add_initializers(link, &link->process->openings.items[i]->added,
                                 link->cache->startup_order);
  }
  return link->cache->startup_order;
}

const Faults *link_faults(Link *link) {
  if (!link->cache->faults) {
    link->cache->faults = ARENA_NEW(link->arena, Faults);
    link->family->faults(link, link->cache->faults);
  }
  return link->cache->faults;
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
