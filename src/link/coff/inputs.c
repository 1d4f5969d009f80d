// Files on the line, and the DLLs that import libraries stand for.
#include "base/path.h"
#include "link/coff/state.h"

enum {
  LONGEST_CHAIN = 2 // from an import member to its head member, and on to the tail
};

Object *input_file_object(const InputFile *input_file, uint32_t position) {
  const File *file = input_file->file;
  return file->archive ? member_object(&file->archive->members.items[position]) : file->object;
}

static Dll *find_dll(CoffLink *coff, const char *name) {
  return map_get_str(&coff->dlls, coff_folded(coff->arena, name));
}

// Several import libraries may serve one DLL. The first one's unit stands for it.
static void note_dll(CoffLink *coff, InputFile *input_file, Object *stub) {
  const char *name = stub->dynamic.soname;
  if (!name || (input_file->dlls.count && str_equal(VEC_LAST(&input_file->dlls)->name, name)))
    return;
  Dll *dll = find_dll(coff, name);
  if (!dll) {
    Unit *unit = ARENA_NEW(coff->arena, Unit);
    *unit =
        (Unit){.kind = UNIT_LIBRARY, .index = (uint32_t)coff->link->units.count, .object = stub};
    unit_set_input(unit, input_file->input, input_file->input->path);
    VEC_PUSH(coff->arena, &coff->link->units, unit);
    dll = coff_add_dll(coff, name, unit);
  }
  if (!input_file->dlls.count || VEC_LAST(&input_file->dlls) != dll)
    VEC_PUSH(coff->arena, &input_file->dlls, dll);
}

// The units of the file are the last of the link. Those of import members give way to their DLLs.
static void sort_out_imports(CoffLink *coff, InputFile *input_file, const Source *source) {
  Units *units = &coff->link->units;
  memcpy(input_file->units, units->items + source->first, source->count * sizeof(Unit *));
  units->count = source->first;
  for (uint32_t i = 0; i < input_file->count; i++) {
    Object *object = input_file_object(input_file, i);
    if (object && object->kind == OBJECT_STUB) {
      input_file->units[i] = NULL;
      note_dll(coff, input_file, object);
    } else {
      input_file->units[i]->index = (uint32_t)units->count;
      VEC_PUSH(coff->arena, units, input_file->units[i]);
    }
  }
}

static void note_direct_dll(CoffLink *coff, InputFile *input_file) {
  const char *path = input_file->input->path;
  const char *soname = input_file->file->object->dynamic.soname;
  if (!coff->traits.mingw)
    VEC_PUSH(coff->arena, &coff->faults, (Fault){.kind = FAULT_REFUSED, .subject = path});
  const char *name = soname ? soname : path_base(path);
  Dll *dll = find_dll(coff, name);
  if (dll) // its import library came first
    coff->link->units.count--;
  else
    dll = coff_add_dll(coff, name, input_file->units[0]);
  dll->unit->object = input_file->file->object;
  input_file->units[0] = NULL;
  VEC_PUSH(coff->arena, &input_file->dlls, dll);
}

static InputFile *make_input_file(CoffLink *coff, const Source *source, const Input *input) {
  InputFile *input_file = ARENA_NEW(coff->arena, InputFile);
  *input_file = (InputFile){.file = source->file,
                            .input = input,
                            .units = ARENA_ARRAY(coff->arena, Unit *, source->count),
                            .taken = ARENA_ARRAY(coff->arena, bool, source->count),
                            .count = source->count};
  if (source->count)
    sort_out_imports(coff, input_file, source);
  const Object *object = source->file->object;
  if (object && (object->kind == OBJECT_SHARED || object->kind == OBJECT_PROGRAM))
    note_direct_dll(coff, input_file);
  VEC_PUSH(coff->arena, &coff->input_files, input_file);
  return input_file;
}

InputFile *coff_open_input(CoffLink *coff, const Input *input, bool *first_mention) {
  Source *source = link_source(coff->link, input->path, input, FORMAT_COFF);
  if (!source)
    return NULL;
  *first_mention = !source->state;
  if (!source->state)
    source->state = make_input_file(coff, source, input);
  return source->state;
}

// The member that defines the one symbol which a long import member refers to.
static Object *next_in_chain(CoffLink *coff, InputFile *input_file, Object *stub) {
  if (!input_file->index.entries)
    VEC_EACH (entry, archive_index(input_file->file->archive))
      *map_slot(coff->arena, &input_file->index, &entry->name, sizeof(Name)) = entry;
  VEC_EACH (global, object_globals(stub)) {
    const IndexEntry *entry = map_get(&input_file->index, &global->name, sizeof(Name));
    if (global->definition == SYMBOL_UNDEFINED && entry)
      return input_file_object(input_file, entry->member);
  }
  return NULL;
}

Dll *input_file_dll(CoffLink *coff, InputFile *input_file, uint32_t position) {
  if (input_file->dlls.count <= 1)
    return input_file->dlls.count ? input_file->dlls.items[0] : NULL;
  Object *stub = input_file_object(input_file, position);
  for (int i = 0; i < LONGEST_CHAIN && stub && !stub->dynamic.soname; i++)
    stub = next_in_chain(coff, input_file, stub);
  return stub && stub->dynamic.soname ? find_dll(coff, stub->dynamic.soname) : NULL;
}

static bool is_taken_elsewhere(CoffLink *coff, Name name, const Unit *library) {
  const CoffEntry *entry = coff_entry(coff, name);
  return entry_is_defined(entry) && entry->definer.unit != library;
}

// A function's own name, or else the slot of an import, which is all that a variable has.
static const char *anchor_on(CoffLink *coff, InputFile *input_file, const Unit *library) {
  if (!input_file->file->archive) {
    VEC_EACH (global, object_globals(input_file->file->object))
      if (global->definition != SYMBOL_UNDEFINED && input_file->dlls.items[0]->unit == library)
        return str_format(coff->arena, "%s%s", global->type == TYPE_DATA ? COFF_IMPORT_PREFIX : "",
                          coff_decorate(coff, names_text(coff->names, global->name)));
    return NULL;
  }
  VEC_EACH (entry, archive_index(input_file->file->archive)) {
    const char *slot = names_text(coff->names, entry->name);
    const char *plain = str_after(slot, COFF_IMPORT_PREFIX);
    if (!plain || input_file->units[entry->member] ||
        is_taken_elsewhere(coff, entry->name, library))
      continue;
    const Dll *dll = input_file_dll(coff, input_file, entry->member);
    if (!dll || dll->unit != library ||
        is_taken_elsewhere(coff, names_find(coff->names, plain), library))
      continue;
    VEC_EACH (global, object_globals(input_file_object(input_file, entry->member)))
      if (str_equal(names_text(coff->names, global->name), plain))
        return plain;
    return slot;
  }
  return NULL;
}

const char *coff_library_anchor(Link *link, const Unit *library) {
  CoffLink *coff = link->state;
  VEC_EACH (input_file, &coff->input_files) {
    const bool serves =
        (*input_file)->dlls.count > 1 ||
        ((*input_file)->dlls.count == 1 && (*input_file)->dlls.items[0]->unit == library);
    const char *anchor = serves ? anchor_on(coff, *input_file, library) : NULL;
    if (anchor)
      return anchor;
  }
  return NULL;
}
