// Which shared libraries are present when the program runs. One that --as-needed leaves out still
// loads, and still registers, if any loaded library names it.
#include "base/path.h"
#include "link/elf/state.h"

const char *elf_soname(const Unit *library) {
  if (library->object->dynamic.soname)
    return library->object->dynamic.soname;
  return library->input && !library->input->searched ? library->file : path_base(library->file);
}

Unit *elf_library_of(ElfLink *elf, const ElfMention *mention) {
  Unit *library = elf_unit(elf, mention->source->first);
  void **first = map_slot_str(elf->arena, &elf->libraries, elf_soname(library));
  if (!*first)
    *first = library;
  return *first;
}

void elf_need(Unit *library, const Input *input, Reason reason) {
  if (library->kept)
    return;
  // The mention may be of another file with the same soname.
  const bool same_file = input && str_equal(input->path, library->file);
  unit_keep(library, same_file ? input : NULL, reason);
}

bool elf_checks_libraries(const ElfLink *elf) {
  const Setting allowed = elf->options->library_undefined_allowed;
  return elf->traits->library_check != CHECK_NONE &&
         (allowed ? allowed == SETTING_OFF : elf->link->command->output_kind == OUTPUT_PROGRAM);
}

static Unit *dependency_named(ElfLink *elf, const Unit *library, const char *soname) {
  Unit *known = map_get_str(&elf->libraries, soname);
  const char *path = known ? NULL : elf_find_dependency(elf, library, soname);
  const Source *source = path ? elf_open(elf, path, NULL) : NULL;
  if (!source)
    return known;
  Unit *found = elf_unit(elf, source->first);
  *map_slot_str(elf->arena, &elf->libraries, soname) = found;
  return found;
}

static void find_dependencies(ElfLink *elf, Unit *library) {
  VEC_EACH (soname, &library->object->dynamic.needed) {
    Unit *dependency = dependency_named(elf, library, *soname);
    if (!dependency)
      continue;
    VEC_PUSH(elf->arena, &library->dependencies, dependency);
    if (!dependency->loaded)
      library_finder_pass_on(&elf->finder, library->object, dependency->object);
  }
}

static void load(ElfLink *elf, Unit *library) {
  library->loaded = true;
  VEC_PUSH(elf->arena, &elf->search_order, library);
  elf_state(elf, library)->position = (uint32_t)elf->search_order.count;
}

static void report_missing_dependencies(ElfLink *elf, const Unit *library) {
  VEC_EACH (soname, &library->object->dynamic.needed)
    if (!map_get_str(&elf->libraries, *soname))
      problems_add(&elf->link->problems, library->file, NULL,
                   "cannot find %s, which it needs (name its folder with -rpath-link)", *soname);
}

// In the loader's order, since where a library's dependencies are found depends on who loads it.
void elf_load_libraries(ElfLink *elf) {
  elf->finder.arena = elf->arena;
  elf->finder.loader = elf->link->loader;
  elf->finder.sysroot = elf->options->sysroot;
  VEC_EACH (library, &elf->needed)
    if ((*library)->kept)
      load(elf, *library);
  for (size_t i = 0; i < elf->search_order.count; i++) {
    Unit *library = elf->search_order.items[i];
    find_dependencies(elf, library);
    VEC_EACH (dependency, &library->dependencies) {
      if ((*dependency)->loaded)
        continue;
      (*dependency)->reason = (Reason){.kind = REASON_DEPENDENCY, .unit = library};
      load(elf, *dependency);
    }
  }
  VEC_EACH (library, &elf->search_order)
    report_missing_dependencies(elf, *library);
  for (size_t i = 0; i < elf->link->units.count; i++) {
    Unit *library = elf->link->units.items[i];
    if (unit_is_shared(library) && !library->loaded)
      find_dependencies(elf, library);
  }
}
