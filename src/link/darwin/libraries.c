// Dylibs: what they offer, which of them the output names, and which others those bring along. A
// dylib is known by its install name, the path under which the loader will look for it.
#include "base/file.h"
#include "base/path.h"
#include "link/darwin/state.h"

static const Dynamic *dynamic_of(const Unit *library) {
  return &library->object->dynamic;
}

Unit *darwin_library_named(const Darwin *darwin, const char *install_name) {
  return install_name ? map_get_str(&darwin->by_install_name, install_name) : NULL;
}

// The linker prefers a stub, which says nothing of initializers. Where the dylib itself lies beside
// it, that is what will run.
static void look_behind_stub(const Darwin *darwin, Unit *library) {
  const int stem = (int)(strlen(library->file) - strlen(".tbd"));
  static const char *const SUFFIXES[] = {".dylib", ""};
  for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++) {
    const char *path = str_format(darwin->arena, "%.*s%s", stem, library->file, SUFFIXES[i]);
    Object *real = file_is_regular(path) ? loader_open(darwin->link->loader, path)->object : NULL;
    if (real && real->format == FORMAT_MACHO && real->kind == OBJECT_SHARED &&
        real->machine == library->object->machine &&
        str_equal(real->dynamic.soname, dynamic_of(library)->soname))
      library->object = real;
  }
}

void darwin_note_library(Darwin *darwin, Unit *library) {
  if (library->object->kind == OBJECT_STUB && str_ends_with(library->file, ".tbd"))
    look_behind_stub(darwin, library);
  const char *name = dynamic_of(library)->soname;
  void **slot = name ? map_slot_str(darwin->arena, &darwin->by_install_name, name) : NULL;
  if (slot && !*slot)
    *slot = library;
}

static const char *expand(const Darwin *darwin, const char *path, const char *loader) {
  const char *rest = str_after(path, "@loader_path");
  if (!rest && (rest = str_after(path, "@executable_path")))
    loader = darwin->link->command->output;
  return rest ? str_format(darwin->arena, "%s%s", path_folder(darwin->arena, loader), rest) : path;
}

static const char *find_in(const Darwin *darwin, const Strings *folders, const char *loader,
                           const char *rest) {
  VEC_EACH (folder, folders) {
    const char *path = path_join(darwin->arena, expand(darwin, *folder, loader), rest);
    const char *found = darwin_find_dylib(darwin->arena, darwin->link->command, path);
    if (found)
      return found;
  }
  return NULL;
}

bool darwin_may_search(Darwin *darwin, const char *culprit, size_t paths) {
  return budget_search(&darwin->budget, culprit, paths) ||
         !budget_report(&darwin->budget, &darwin->link->problems);
}

// As the loader would; failing that, by its last name in the folders of the link.
static const char *find_dependency(Darwin *darwin, const Unit *user, const char *name) {
  const Command *command = darwin->link->command;
  const size_t folders = dynamic_of(user)->rpath.count + darwin->options->rpath.count +
                         command->library_folders.count + darwin->options->framework_folders.count;
  if (!darwin_may_search(darwin, user->file, 2 * (folders + 1)))
    return NULL;
  const char *rest = str_after(name, "@rpath/");
  const char *found =
      rest ? find_in(darwin, &dynamic_of(user)->rpath, user->file, rest)
           : darwin_find_dylib(darwin->arena, command, expand(darwin, name, user->file));
  if (!found && rest)
    found = find_in(darwin, &darwin->options->rpath, command->output, rest);
  const char *base = path_base(name);
  if (!found && strstr(name, ".framework/"))
    found = darwin_find(darwin->arena, command, &(DarwinInput){NAMING_FRAMEWORK, .name = base});
  return found ? found : find_in(darwin, &command->library_folders, user->file, base);
}

// NULL if it is nowhere to be found, as the system's own libraries usually are.
static Unit *open_dependency(Darwin *darwin, const Unit *user, const char *name) {
  Unit *known = darwin_library_named(darwin, name);
  const char *path = known ? NULL : find_dependency(darwin, user, name);
  const Object *object = path ? loader_open(darwin->link->loader, path)->object : NULL;
  if (!path || (object && (object->kind == OBJECT_RELOCATABLE || object->format != FORMAT_MACHO)) ||
      loader_open(darwin->link->loader, path)->archive)
    return known;
  const Source *source = link_source(darwin->link, path, NULL, FORMAT_MACHO);
  if (!source)
    return NULL;
  Unit *library = darwin->link->units.items[source->first];
  darwin_note_library(darwin, library);
  *map_slot_str(darwin->arena, &darwin->by_install_name, name) = library;
  return library;
}

static void add_exports(Darwin *darwin, DarwinMention *mention, Unit *library) {
  const Globals *globals = unit_globals(library);
  VEC_EACH (global, globals)
    if (global->definition != SYMBOL_UNDEFINED)
      darwin->linker->add_candidate(darwin, global->name,
                                    (LibrarySymbol){mention, library, global, NULL});
}

void darwin_add_library(Darwin *darwin, DarwinMention *mention) {
  Units pending = {0};
  Map seen = {0};
  if (mention->source->state) // a repeat offers nothing new
    return;
  mention->source->state = mention;
  VEC_PUSH(darwin->arena, &pending, darwin->link->units.items[mention->source->first]);
  for (size_t i = 0; i < pending.count; i++) {
    Unit *library = pending.items[i];
    if (!darwin_is_new(darwin, &seen, &library->index, sizeof library->index))
      continue;
    add_exports(darwin, mention, library);
    VEC_EACH (name, &dynamic_of(library)->reexported) {
      Unit *passed_on = open_dependency(darwin, library, *name);
      if (passed_on)
        VEC_PUSH(darwin->arena, &pending, passed_on);
      else if (library->object->kind != OBJECT_STUB)
        problems_add(&darwin->link->problems, library->file, NULL,
                     "cannot find %s, which it re-exports", *name);
    }
  }
}

static Reason reason_to_keep(const Darwin *darwin, const DarwinMention *mention,
                             const Unit *library) {
  const bool optional = mention->autolinked || darwin->options->dead_strip_dylibs ||
                        macho_is_strippable_library(library->object);
  if (!optional || mention->linkage == LINKAGE_NEEDED || mention->linkage == LINKAGE_LOADER)
    return (Reason){.kind = REASON_ON_THE_LINE};
  return (Reason){.kind = mention->users > 0 ? REASON_REFERENCE : REASON_NONE};
}

static void keep_library(const Darwin *darwin, const DarwinMention *mention) {
  Unit *library = darwin->link->units.items[mention->source->first];
  const Reason reason = reason_to_keep(darwin, mention, library);
  if (library->kind == UNIT_DEPENDENCY) {
    library->kind = UNIT_LIBRARY;
    unit_set_input(library, mention->input, library->file);
  }
  if (reason.kind != REASON_NONE && !library->kept)
    unit_keep(library, mention->input, reason);
}

// Names a symbol for each library that is kept only because it is used.
static void explain_uses(Darwin *darwin) {
  VEC_EACH (name, &darwin->referenced) {
    const LibrarySymbol *candidate = darwin_entry(darwin, *name)->chosen;
    if (!candidate || !candidate->global)
      continue;
    Unit *library = darwin->link->units.items[candidate->mention->source->first];
    if (library->reason.kind == REASON_REFERENCE && !library->reason.symbol)
      library->reason = darwin_reason_for(darwin, *name);
  }
  VEC_EACH (unit, &darwin->link->units)
    if ((*unit)->reason.kind == REASON_REFERENCE && !(*unit)->reason.symbol)
      (*unit)->reason.kind = REASON_ON_THE_LINE;
}

// Opening a dependency adds a unit, which this loop then reaches too.
static void open_dependencies(Darwin *darwin) {
  for (size_t i = 0; i < darwin->link->units.count; i++) {
    Unit *library = darwin->link->units.items[i];
    if (!unit_is_shared(library))
      continue;
    VEC_EACH (name, &dynamic_of(library)->needed) {
      Unit *dependency = open_dependency(darwin, library, *name);
      if (dependency && dependency != library)
        VEC_PUSH(darwin->arena, &library->dependencies, dependency);
    }
  }
}

static void load_dependencies(const Darwin *darwin) {
  Units loaded = {0};
  VEC_EACH (unit, &darwin->link->units)
    if (unit_is_shared(*unit) && (*unit)->kept)
      VEC_PUSH(darwin->arena, &loaded, *unit);
  for (size_t i = 0; i < loaded.count; i++) {
    const Unit *user = loaded.items[i];
    VEC_EACH (dependency, &user->dependencies) {
      if ((*dependency)->loaded)
        continue;
      (*dependency)->loaded = true;
      (*dependency)->reason = (Reason){.kind = REASON_DEPENDENCY, .unit = user};
      VEC_PUSH(darwin->arena, &loaded, *dependency);
    }
  }
}

void darwin_settle_libraries(Darwin *darwin) {
  VEC_EACH (mention, &darwin->mentions) {
    const Source *source = (*mention)->source;
    if (source->file->object && unit_is_shared(darwin->link->units.items[source->first]))
      keep_library(darwin, *mention);
  }
  explain_uses(darwin);
  open_dependencies(darwin);
  load_dependencies(darwin);
}
