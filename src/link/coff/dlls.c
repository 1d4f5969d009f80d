// Which DLLs the program loads. The output names a DLL only if it imports something from it; there
// is no --no-as-needed. An import library says nothing of initializers, so the DLL itself is looked
// for where builds put it: beside the import library or in its ../bin, beside the output, and
// in the current folder.
#include "base/path.h"
#include "link/coff/state.h"

#include "base/file.h"

#include <ctype.h>
#include <strings.h>

const char *coff_folded(Arena *arena, const char *name) {
  char *folded = str_copy(arena, name);
  for (char *at = folded; *at; at++)
    *at = (char)tolower((unsigned char)*at);
  return folded;
}

Dll *coff_add_dll(CoffLink *coff, const char *name, Unit *unit) {
  Dll *dll = ARENA_NEW(coff->arena, Dll);
  *dll = (Dll){.name = name, .unit = unit};
  *map_slot_str(coff->arena, &coff->dlls, coff_folded(coff->arena, name)) = dll;
  VEC_PUSH(coff->arena, &coff->dll_list, dll);
  return dll;
}

// A build folder may hold thousands of files, and a link may name hundreds of DLLs, so each folder
// is listed once.
static const char *find_in_folder(CoffLink *coff, const char *folder, const char *name) {
  void **listing = map_slot_str(coff->arena, &coff->folders, folder);
  if (!*listing) {
    *listing = ARENA_NEW(coff->arena, Map);
    const Strings files = file_names_in(coff->arena, folder);
    VEC_EACH (file, &files)
      *map_slot_str(coff->arena, *listing, coff_folded(coff->arena, *file)) = (void *)*file;
  }
  const char *found = map_get_str(*listing, coff_folded(coff->arena, name));
  return found ? path_join(coff->arena, folder, found) : NULL;
}

static const char *find_dll_file(CoffLink *coff, const char *name, const char *beside) {
  const char *folder = path_folder(coff->arena, beside);
  const char *const folders[] = {folder, path_join(coff->arena, folder, "../bin"),
                                 path_folder(coff->arena, coff->link->command->output), "."};
  for (size_t i = 0; i < COUNT_OF(folders); i++) {
    const char *path = find_in_folder(coff, folders[i], name);
    if (path)
      return path;
  }
  return NULL;
}

// The output itself may be among the imports of a plug-in, and is being written right now.
static bool is_output(CoffLink *coff, const char *name) {
  return strcasecmp(name, path_base(coff->link->command->output)) == 0;
}

static Object *open_dll(CoffLink *coff, const char *name, const char *beside) {
  const char *path = is_output(coff, name) ? NULL : find_dll_file(coff, name, beside);
  const File *file = path ? loader_open(coff->link->loader, path) : NULL;
  if (!file)
    return NULL;
  if (file->kind == FILE_OBJECT && file->object->format == FORMAT_COFF &&
      (file->object->kind == OBJECT_SHARED || file->object->kind == OBJECT_PROGRAM))
    return file->object;
  problems_add(&coff->link->problems, path, NULL, "%s",
               file->kind == FILE_UNREADABLE ? file->failure : "it is not a DLL");
  return NULL;
}

static Unit *dependency_named(CoffLink *coff, const char *name, const char *beside) {
  const Dll *known = map_get_str(&coff->dlls, coff_folded(coff->arena, name));
  if (known)
    return known->unit;
  Object *object = open_dll(coff, name, beside);
  if (!object)
    return NULL;
  Unit *unit = ARENA_NEW(coff->arena, Unit);
  *unit =
      (Unit){.kind = UNIT_DEPENDENCY, .index = (uint32_t)coff->link->units.count, .object = object};
  unit_set_input(unit, NULL, object->file);
  VEC_PUSH(coff->arena, &coff->link->units, unit);
  return coff_add_dll(coff, name, unit)->unit;
}

// The import libraries of Windows and of the toolchain lie beside one of these.
static bool is_system_library(CoffLink *coff, const char *path) {
  static const char *const landmarks[] = {"kernel32.lib", "libkernel32.a", "ucrt.lib", "msvcrt.lib",
                                          "libgcc.a"};
  for (size_t i = 0; i < COUNT_OF(landmarks); i++)
    if (find_in_folder(coff, path_folder(coff->arena, path), landmarks[i]))
      return true;
  return false;
}

static void look_behind_stub(CoffLink *coff, const Dll *dll) {
  Unit *unit = dll->unit;
  Object *found = open_dll(coff, dll->name, unit->file);
  if (found)
    unit->object = found;
  else if (!is_output(coff, dll->name) && !find_dll_file(coff, dll->name, unit->file) &&
           !is_system_library(coff, unit->file))
    problems_note(&coff->link->problems, unit->file, NULL,
                  str_format(coff->arena,
                             "%s is not beside it, in its ../bin, beside the output or in the "
                             "current folder, so what that registers is unknown",
                             dll->name));
}

// What the driver adds is the toolchain's and the system's own, and is left unopened.
static void find_files(CoffLink *coff) {
  for (size_t i = 0; i < coff->dll_list.count; i++) {
    const Dll *dll = coff->dll_list.items[i];
    Unit *unit = dll->unit;
    if (unit->object->kind == OBJECT_STUB && unit->input->origin == ORIGIN_USER)
      look_behind_stub(coff, dll);
    VEC_EACH (needed, &unit->object->dynamic.needed) {
      Unit *dependency = dependency_named(coff, *needed, unit->object->file);
      if (dependency && dependency != unit)
        VEC_PUSH(coff->arena, &unit->dependencies, dependency);
    }
  }
}

static bool is_imported(CoffLink *coff, const Dll *dll) {
  if (dll->cause.kind == REASON_NONE)
    return false;
  return dll->pinned || !coff->link->command->gc_sections ||
         marker_is_live(coff_live_sections(coff), dll->unit, 0);
}

void coff_settle_dlls(CoffLink *coff) {
  Units pending = {0};
  find_files(coff);
  VEC_EACH (dll, &coff->dll_list) {
    if (is_imported(coff, *dll)) {
      unit_keep((*dll)->unit, NULL, (*dll)->cause);
      VEC_PUSH(coff->arena, &pending, (*dll)->unit);
    }
  }
  for (size_t i = 0; i < pending.count; i++) {
    const Unit *unit = pending.items[i];
    VEC_EACH (dependency, &unit->dependencies) {
      if ((*dependency)->loaded)
        continue;
      (*dependency)->loaded = true;
      (*dependency)->reason = (Reason){.kind = REASON_DEPENDENCY, .unit = unit};
      VEC_PUSH(coff->arena, &pending, *dependency);
    }
  }
}

const Global *coff_definition_in(CoffLink *coff, const Unit *unit, Name name) {
  void **by_name = map_slot(coff->arena, &coff->definitions, &unit->index, sizeof unit->index);
  if (!*by_name) {
    *by_name = ARENA_NEW(coff->arena, Map);
    VEC_EACH (global, unit_globals(unit))
      if (global->definition != SYMBOL_UNDEFINED)
        *map_slot(coff->arena, *by_name, &global->name, sizeof(Name)) = global;
  }
  return map_get(*by_name, &name, sizeof name);
}

// On x86 an export has lost the underscore of its symbol.
const Global *coff_export_of(CoffLink *coff, const Unit *library, Name name) {
  if (library->object->kind == OBJECT_STUB)
    return NULL;
  const Global *global = coff_definition_in(coff, library, name);
  const char *bare = coff->underscored ? str_after(names_text(coff->names, name), "_") : NULL;
  return global || !bare ? global
                         : coff_definition_in(coff, library, names_find(coff->names, bare));
}
