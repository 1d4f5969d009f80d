// Which files a process loads, when it starts and at each dlopen. A call that fails leaves nothing
// behind.
#include "base/path.h"
#include "command/gnu/gnu.h"
#include "link/elf/libraries.h"
#include "link/process/process.h"

static LoadedProcess *process_create(Link *link) {
  LoadedProcess *process = ARENA_NEW(link->arena, LoadedProcess);
  *process =
      (LoadedProcess){.link = link,
                      .finder = {.arena = link->arena,
                                 .loader = link->loader,
                                 .sysroot = link->command->gnu->sysroot},
                      .symbols = {.arena = link->arena, .record_size = sizeof(const void *)}};
  return process;
}

static Unit *loaded_as(const LoadedProcess *process, const char *name) {
  Unit *unit = map_get_str(&process->names, name);
  return unit && unit->loaded ? unit : NULL;
}

static void add_name(LoadedProcess *process, const char *name, Unit *unit) {
  if (name && !loaded_as(process, name))
    *map_slot_str(process->link->arena, &process->names, name) = unit;
}

static void admit(LoadedProcess *process, Loading *loading, Unit *unit, const LinkMap *needer,
                  const char *path) {
  void **slot = pair_map_slot_pointer(process->link->arena, &process->maps, unit);
  if (!*slot)
    *slot = ARENA_NEW(process->link->arena, LinkMap);
  LinkMap *map = *slot;
  map->unit = unit;
  map->loading = loading;
  map->needer = needer;
  map->path = path;
  unit->loaded = true;
  unit->dlopened = loading != &process->start;
  add_name(process, unit->object->dynamic.soname, unit);
  process_index(process, map);
}

static Unit *unit_at(LoadedProcess *process, const char *path) {
  const Source *source = link_source(process->link, path, NULL, FORMAT_ELF);
  return source ? process->link->units.items[source->first] : NULL;
}

static const char *search_for(LoadedProcess *process, const LinkMap *needer, const char *soname) {
  const Object *object = needer->unit->object;
  Needers needers = {0};
  for (const LinkMap *map = needer; map; map = map->needer)
    VEC_PUSH(
        process->link->arena, &needers,
        (Needer){map->unit ? &map->unit->object->dynamic : &process->program_paths, map->path});
  return library_finder_load(&process->finder, object, &needers, soname);
}

// Where the loader would not look, but a program is plainly meant to find the library: a simulated
// one may run elsewhere, with the libraries of its link; a linked one, under LD_LIBRARY_PATH.
static const char *search_nearby(LoadedProcess *process, const Unit *needer, const char *soname) {
  Link *link = process->link;
  if (!process->image) {
    VEC_EACH (unit, &link->units)
      if (unit_is_shared(*unit) && str_equal(elf_soname(*unit), soname) &&
          !process_map(process, *unit))
        return (*unit)->file;
    return NULL;
  }
  const char *path =
      needer->dlopened
          ? NULL
          : library_finder_find(&process->finder, process->image->object, needer->object, soname);
  if (path)
    problems_note(&link->problems, needer->file, NULL,
                  str_format(link->arena, "the loader finds %s only with LD_LIBRARY_PATH=%s",
                             soname, path_folder(link->arena, path)));
  return path;
}

// NULL if it is not found.
static Unit *load_needed(LoadedProcess *process, Loading *loading, const Unit *needer,
                         const char *soname) {
  Unit *unit = loaded_as(process, soname);
  if (unit)
    return unit;
  const LinkMap *map = process_map(process, needer);
  const char *path = search_for(process, map, soname);
  path = path ? path : search_nearby(process, needer, soname);
  unit = path ? unit_at(process, path) : NULL;
  if (unit && !unit->loaded) {
    unit->reason = (Reason){.kind = REASON_DEPENDENCY, .unit = needer};
    admit(process, loading, unit, map, path);
  }
  if (unit)
    add_name(process, soname, unit);
  return unit;
}

static void load_dependencies(LoadedProcess *process, Loading *loading, Unit *unit,
                              MissingLibraries *missing) {
  Arena *arena = process->link->arena;
  unit->dependencies = (Units){0};
  VEC_EACH (soname, &unit->object->dynamic.needed) {
    Unit *dependency = load_needed(process, loading, unit, *soname);
    if (dependency)
      VEC_PUSH(arena, &unit->dependencies, dependency);
    else
      VEC_PUSH(arena, missing, (MissingLibrary){.needer = unit, .soname = *soname});
  }
}

static void load_scope(LoadedProcess *process, Loading *loading, Unit *first,
                       MissingLibraries *missing) {
  Arena *arena = process->link->arena;
  PairMap listed = {0};
  pair_map_add(arena, &listed, first->index, 0);
  VEC_PUSH(arena, &loading->scope, first);
  for (size_t i = 0; i < loading->scope.count; i++) {
    Unit *unit = loading->scope.items[i];
    if (process_map(process, unit)->loading == loading)
      load_dependencies(process, loading, unit, missing);
    VEC_EACH (dependency, &unit->dependencies)
      if (pair_map_add(arena, &listed, (*dependency)->index, 0))
        VEC_PUSH(arena, &loading->scope, *dependency);
  }
}

// Files are relocated in the order in which they start. `last` is the program or the module.
static void settle_order(LoadedProcess *process, Loading *loading, Unit *last) {
  Arena *arena = process->link->arena;
  VEC_EACH (unit, &loading->scope)
    *pair_map_slot_pointer(arena, &loading->ranks, *unit) = unit;
  const Units order = libraries_in_startup_order(process->link, &loading->scope);
  VEC_EACH (unit, &order)
    if (*unit != last && process_map(process, *unit)->loading == loading)
      VEC_PUSH(arena, &loading->added, *unit);
  if (last && process_map(process, last)->loading == loading)
    VEC_PUSH(arena, &loading->added, last);
  VEC_EACH (unit, &loading->added)
    process_map(process, *unit)->turn = ++process->turns;
}

static void make_global(LoadedProcess *process, const Loading *loading) {
  VEC_EACH (unit, &loading->scope)
    if (!process_map(process, *unit)->global_rank)
      process_map(process, *unit)->global_rank = ++process->global_count;
}

static void finish_start(LoadedProcess *process, Unit *image) {
  settle_order(process, &process->start, image);
  make_global(process, &process->start);
  process->start.global_count = process->global_count;
}

LoadedProcess *process_of_image(Link *link, Unit *image) {
  LoadedProcess *process = process_create(link);
  process->image = image;
  // The kernel follows symbolic links to a program; the loader does not, to a library.
  const bool is_program = image->object->kind == OBJECT_PROGRAM;
  admit(process, &process->start, image, NULL,
        is_program ? path_real(link->arena, image->file) : image->file);
  MissingLibraries missing = {0};
  load_scope(process, &process->start, image, &missing);
  VEC_EACH (library, &missing)
    problems_add(&link->problems, library->needer->file, NULL,
                 "cannot find %s, which it needs (name its folder in LD_LIBRARY_PATH)",
                 library->soname);
  process->lacks_library = missing.count > 0;
  finish_start(process, image);
  return process;
}

static LoadedProcess *process_of_simulation(Link *link) {
  LoadedProcess *process = process_create(link);
  const GnuOptions *gnu = link->command->gnu;
  *(gnu->old_dtags ? &process->program_paths.rpath : &process->program_paths.runpath) = gnu->rpath;
  process->program.path = link->command->output;
  process->start.scope = *elf_search_order(link);
  VEC_EACH (each, &process->start.scope) {
    Unit *library = *each;
    admit(process, &process->start, library, &process->program, library->file);
    add_name(process, elf_soname(library), library);
    process->lacks_library |= library->dependencies.count < library->object->dynamic.needed.count;
  }
  finish_start(process, NULL);
  return process;
}

static const Object *sample_object(const Link *link) {
  VEC_EACH (unit, &link->units) {
    const Object *object = (*unit)->loaded ? unit_object(*unit) : NULL;
    if (object && object->format == FORMAT_ELF && object->lto != LTO_BITCODE)
      return object;
  }
  return NULL;
}

const char *link_refuses_module(Link *link, const char *path) {
  const File *file = loader_open(link->loader, path);
  const Object *sample = sample_object(link);
  if (file->kind == FILE_UNREADABLE)
    return file->failure;
  const Object *object = file->object;
  if (!object || object->format != FORMAT_ELF || object->kind != OBJECT_SHARED)
    return "it is not an ELF shared library";
  if (sample && (object->format_machine != sample->format_machine ||
                 object->pointer_size != sample->pointer_size || object->order != sample->order))
    return "it is built for another machine than the program";
  return NULL;
}

// A library that defines no version at all draws only a warning.
static bool lacks_version(const Unit *library, Name version) {
  const Dynamic *dynamic = &library->object->dynamic;
  VEC_EACH (defined, &dynamic->versions)
    if (*defined == version)
      return false;
  return dynamic->versions.count > 0;
}

static void check_versions(LoadedProcess *process, const Unit *unit, MissingLibraries *missing) {
  VEC_EACH (need, &unit->object->dynamic.version_needs) {
    const Unit *library = loaded_as(process, need->soname);
    if (library && lacks_version(library, need->version))
      VEC_PUSH(process->link->arena, missing,
               (MissingLibrary){unit, need->soname, library, need->version});
  }
}

static void open_module(LoadedProcess *process, const Module *module) {
  Arena *arena = process->link->arena;
  LoadFailure failure = {.path = module->path,
                         .refusal = link_refuses_module(process->link, module->path)};
  if (failure.refusal) {
    VEC_PUSH(arena, &process->failures, failure);
    return;
  }
  Unit *unit = unit_at(process, module->path);
  Loading *loading = ARENA_NEW(arena, Loading);
  loading->global_count = process->global_count;
  failure.module = unit;
  if (!unit->loaded) {
    unit->reason = (Reason){.kind = REASON_DLOPEN};
    admit(process, loading, unit,
          process->image ? process_map(process, process->image) : &process->program, module->path);
  }
  load_scope(process, loading, unit, &failure.libraries);
  settle_order(process, loading, unit);
  VEC_EACH (added, &loading->added)
    check_versions(process, *added, &failure.libraries);
  if (!failure.libraries.count && !process->lacks_library)
    VEC_EACH (added, &loading->added)
      process_find_undefined(process, *added, &failure.symbols);
  if (failure.libraries.count || failure.symbols.count) {
    VEC_EACH (added, &loading->added)
      (*added)->loaded = (*added)->dlopened = false;
    VEC_PUSH(arena, &process->failures, failure);
    return;
  }
  VEC_PUSH(arena, &process->openings, loading);
  if (module->global)
    make_global(process, loading);
}

void link_open_modules(Link *link, const Modules *modules) {
  link->modules = *modules;
  if (!modules->count)
    return;
  if (!link->process && !elf_search_order(link)) {
    problems_add(&link->problems, modules->items[0].path, NULL,
                 "modules are followed only in ELF programs");
    return;
  }
  if (!link->process)
    link->process = process_of_simulation(link);
  VEC_EACH (module, modules)
    open_module(link->process, module);
}

const LoadFailures *link_load_failures(const Link *link) {
  static const LoadFailures none = {0};
  return link->process ? &link->process->failures : &none;
}
