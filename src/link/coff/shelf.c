// Files on the line, and the DLLs that import libraries stand for.
#include "base/path.h"
#include "link/coff/state.h"

enum {
  LONGEST_CHAIN = 2 // from an import member to its head member, and on to the tail
};

Object *shelf_object(const Shelf *shelf, uint32_t position) {
  const File *file = shelf->file;
  return file->archive ? member_object(&file->archive->members.items[position]) : file->object;
}

static Dll *find_dll(CoffLink *coff, const char *name) {
  return map_get_str(&coff->dlls, coff_folded(coff->arena, name));
}

// Several import libraries may serve one DLL. The first one's unit stands for it.
static void note_dll(CoffLink *coff, Shelf *shelf, Object *stub) {
  const char *name = stub->dynamic.soname;
  if (!name || (shelf->dlls.count && str_equal(VEC_LAST(&shelf->dlls)->name, name)))
    return;
  Dll *dll = find_dll(coff, name);
  if (!dll) {
    Unit *unit = ARENA_NEW(coff->arena, Unit);
    *unit = (Unit){.kind = UNIT_LIBRARY,
                   .index = (uint32_t)coff->link->units.count,
                   .input = shelf->input,
                   .file = shelf->input->path,
                   .object = stub};
    VEC_PUSH(coff->arena, &coff->link->units, unit);
    dll = coff_add_dll(coff, name, unit);
  }
  if (!shelf->dlls.count || VEC_LAST(&shelf->dlls) != dll)
    VEC_PUSH(coff->arena, &shelf->dlls, dll);
}

// The units of the file are the last of the link. Those of import members give way to their DLLs.
static void sort_out_imports(CoffLink *coff, Shelf *shelf, const Source *source) {
  Units *units = &coff->link->units;
  memcpy(shelf->units, units->items + source->first, source->count * sizeof(Unit *));
  units->count = source->first;
  for (uint32_t i = 0; i < shelf->count; i++) {
    Object *object = shelf_object(shelf, i);
    if (object && object->kind == OBJECT_STUB) {
      shelf->units[i] = NULL;
      note_dll(coff, shelf, object);
    } else {
      shelf->units[i]->index = (uint32_t)units->count;
      VEC_PUSH(coff->arena, units, shelf->units[i]);
    }
  }
}

static void note_direct_dll(CoffLink *coff, Shelf *shelf) {
  const char *path = shelf->input->path;
  const char *soname = shelf->file->object->dynamic.soname;
  if (!coff->traits.mingw)
    VEC_PUSH(coff->arena, &coff->faults, (Fault){.kind = FAULT_REFUSED, .subject = path});
  const char *name = soname ? soname : path_base(path);
  Dll *dll = find_dll(coff, name);
  if (dll) // its import library came first
    coff->link->units.count--;
  else
    dll = coff_add_dll(coff, name, shelf->units[0]);
  dll->unit->object = shelf->file->object;
  shelf->units[0] = NULL;
  VEC_PUSH(coff->arena, &shelf->dlls, dll);
}

static Shelf *make_shelf(CoffLink *coff, const Source *source, const Input *input) {
  Shelf *shelf = ARENA_NEW(coff->arena, Shelf);
  *shelf = (Shelf){.file = source->file,
                   .input = input,
                   .units = ARENA_ARRAY(coff->arena, Unit *, source->count),
                   .taken = ARENA_ARRAY(coff->arena, bool, source->count),
                   .count = source->count};
  if (source->count)
    sort_out_imports(coff, shelf, source);
  const Object *object = source->file->object;
  if (object && (object->kind == OBJECT_SHARED || object->kind == OBJECT_PROGRAM))
    note_direct_dll(coff, shelf);
  VEC_PUSH(coff->arena, &coff->shelves, shelf);
  return shelf;
}

Shelf *coff_open_shelf(CoffLink *coff, const Input *input, bool *first_mention) {
  Source *source = link_source(coff->link, input->path, input, FORMAT_COFF);
  if (!source)
    return NULL;
  *first_mention = !source->state;
  if (!source->state)
    source->state = make_shelf(coff, source, input);
  return source->state;
}

// The member that defines the one symbol which a long import member refers to.
static Object *next_in_chain(CoffLink *coff, Shelf *shelf, Object *stub) {
  if (!shelf->index.entries)
    VEC_EACH (entry, archive_index(shelf->file->archive))
      *map_slot(coff->arena, &shelf->index, &entry->name, sizeof(Name)) = entry;
  VEC_EACH (global, object_globals(stub)) {
    const IndexEntry *entry = map_get(&shelf->index, &global->name, sizeof(Name));
    if (global->definition == SYMBOL_UNDEFINED && entry)
      return shelf_object(shelf, entry->member);
  }
  return NULL;
}

Dll *shelf_dll(CoffLink *coff, Shelf *shelf, uint32_t position) {
  if (shelf->dlls.count <= 1)
    return shelf->dlls.count ? shelf->dlls.items[0] : NULL;
  Object *stub = shelf_object(shelf, position);
  for (int i = 0; i < LONGEST_CHAIN && stub && !stub->dynamic.soname; i++)
    stub = next_in_chain(coff, shelf, stub);
  return stub && stub->dynamic.soname ? find_dll(coff, stub->dynamic.soname) : NULL;
}

static bool is_taken_elsewhere(CoffLink *coff, Name name, const Unit *library) {
  const Entry *entry = coff_entry(coff, name);
  return entry_is_defined(entry) && entry->definer.unit != library;
}

// A function's own name, or else the slot of an import, which is all that a variable has.
static const char *anchor_on(CoffLink *coff, Shelf *shelf, const Unit *library) {
  if (!shelf->file->archive) {
    VEC_EACH (global, object_globals(shelf->file->object))
      if (global->definition != SYMBOL_UNDEFINED && shelf->dlls.items[0]->unit == library)
        return str_format(coff->arena, "%s%s", global->type == TYPE_DATA ? COFF_IMPORT_PREFIX : "",
                          coff_decorate(coff, names_text(coff->names, global->name)));
    return NULL;
  }
  VEC_EACH (entry, archive_index(shelf->file->archive)) {
    const char *slot = names_text(coff->names, entry->name);
    const char *plain = str_after(slot, COFF_IMPORT_PREFIX);
    if (!plain || shelf->units[entry->member] || is_taken_elsewhere(coff, entry->name, library))
      continue;
    const Dll *dll = shelf_dll(coff, shelf, entry->member);
    if (!dll || dll->unit != library ||
        is_taken_elsewhere(coff, names_find(coff->names, plain), library))
      continue;
    VEC_EACH (global, object_globals(shelf_object(shelf, entry->member)))
      if (str_equal(names_text(coff->names, global->name), plain))
        return plain;
    return slot;
  }
  return NULL;
}

const char *coff_library_anchor(Link *link, const Unit *library) {
  CoffLink *coff = link->state;
  VEC_EACH (shelf, &coff->shelves) {
    const bool serves = (*shelf)->dlls.count > 1 ||
                        ((*shelf)->dlls.count == 1 && (*shelf)->dlls.items[0]->unit == library);
    const char *anchor = serves ? anchor_on(coff, *shelf, library) : NULL;
    if (anchor)
      return anchor;
  }
  return NULL;
}
