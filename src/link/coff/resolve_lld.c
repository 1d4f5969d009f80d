// Symbol resolution as lld does it for COFF. Each name in an archive's index becomes a lazy symbol,
// and the first one stays. A reference does not load the member at once, as it does for ELF: the
// member joins a queue, behind all the files of the line. So every plain object is read before any
// member, and a member is loaded even if one of them has defined the symbol in the meantime:
//
//   main.obj a.lib f.obj   main.obj queues the member of a.lib for f; f.obj defines f as well
//
// Directives are obeyed as their object loads, and may add libraries and wanted symbols.
// Microsoft's link.exe has no model of its own.
#include "base/path.h"
#include "command/gnu/patterns.h"
#include "link/coff/state.h"

void coff_queue_member(CoffLink *coff, CoffEntry *entry) {
  LoadRequest request = entry->lazy;
  entry->requested = true;
  if (request.input_file->taken[request.position])
    return;
  request.input_file->taken[request.position] = true;
  request.reason = entry->wanted;
  VEC_PUSH(coff->arena, &coff->tasks, (Task){.request = request});
}

static void add_lazy(CoffLink *coff, Name name, InputFile *input_file, uint32_t position) {
  CoffEntry *entry = coff_entry(coff, name);
  const bool awaited = entry->state == STATE_UNDEFINED && !entry->requested &&
                       !entry->weak.global && !entry->fallback;
  if (entry->state != STATE_UNSEEN && !awaited)
    return;
  entry->lazy = (LoadRequest){.input_file = input_file, .position = position};
  if (awaited)
    coff_queue_member(coff, entry);
  else
    entry->state = STATE_LAZY;
}

static void add_lazy_definitions(CoffLink *coff, InputFile *input_file, uint32_t position) {
  Object *object = input_file_object(input_file, position);
  if (!object)
    return;
  VEC_EACH (global, object_globals(object))
    if (global->definition != SYMBOL_UNDEFINED)
      add_lazy(coff, global->name, input_file, position);
}

static bool is_excluded(CoffLink *coff, const char *library) {
  VEC_EACH (excluded, &coff->options.excluded)
    if (str_equal(coff_folded(coff->arena, msvc_library_name(coff->arena, *excluded)), library))
      return true;
  return coff->options.no_default_libraries;
}

static bool is_new_library(CoffLink *coff, const char *folded) {
  void **seen = map_slot_str(coff->arena, &coff->libraries_seen, folded);
  const bool first = !*seen;
  *seen = coff;
  return first;
}

static void queue_default_library(CoffLink *coff, const MsvcDefaultLibrary *library) {
  const Command *command = coff->link->command;
  const char *name = msvc_library_name(coff->arena, library->name);
  const char *folded = coff_folded(coff->arena, name);
  if (!is_new_library(coff, folded) || is_excluded(coff, folded))
    return;
  if (!budget_search(&coff->budget, name, 2 * (command->library_folders.count + 1))) {
    budget_report(&coff->budget, &coff->link->problems);
    return;
  }
  const char *path = msvc_find_file(coff->arena, command, name);
  if (!path && coff->traits.mingw)
    path = msvc_find_file(coff->arena, command, str_format(coff->arena, "lib%s.a", library->name));
  if (!path) {
    problems_add(&coff->link->problems, name, NULL, "this default library is not found");
    VEC_PUSH(coff->arena, &coff->faults, (Fault){.kind = FAULT_REFUSED, .subject = name});
    return;
  }
  Input *input = ARENA_NEW(coff->arena, Input);
  *input = (Input){.path = path, .words = library->words, .searched = true};
  input->origin =
      library->words.count ? command->words.items[library->words.first].origin : ORIGIN_USER;
  VEC_PUSH(coff->arena, &coff->tasks, (Task){.input = input});
}

static void obey_directives(CoffLink *coff, const Unit *unit, const Object *object) {
  const MsvcOptions given = msvc_parse_directives(coff->arena, &object->directives);
  MsvcOptions *options = &coff->options;
  strings_append(coff->arena, &options->exported, &given.exported);
  strings_append(coff->arena, &options->excluded, &given.excluded);
  VEC_EACH (alternate, &given.alternates)
    VEC_PUSH(coff->arena, &options->alternates, *alternate);
  VEC_EACH (symbol, &given.included)
    coff_want(coff, *symbol, true, unit);
  VEC_EACH (library, &given.default_libraries)
    queue_default_library(coff, library);
  options->entry = options->entry ? options->entry : given.entry;
  options->subsystem = options->subsystem ? options->subsystem : given.subsystem;
}

static void load(CoffLink *coff, const LoadRequest *request) {
  const Object *object = coff_load(coff, request);
  if (object && object->directives.count)
    obey_directives(coff, request->input_file->units[request->position], object);
}

static const Input **whole_mention(CoffLink *coff, const Input *input) {
  const uintptr_t key = (uintptr_t)loader_open(coff->link->loader, input->path);
  return (const Input **)map_slot(coff->arena, &coff->whole_files, &key, sizeof key);
}

// A file is read once, where it is first named, and is whole if any mention says so.
static void read_input(CoffLink *coff, const Input *input) {
  bool first = false;
  const Input *whole = *whole_mention(coff, input);
  InputFile *input_file = coff_open_input(coff, whole ? whole : input, &first);
  if (!input_file || !first)
    return;
  Archive *archive = input_file->file->archive;
  if (!archive && input->lazy_range) {
    add_lazy_definitions(coff, input_file, 0);
  } else if (!archive && (input_file->units[0] || input_file->file->object->kind == OBJECT_STUB)) {
    load(coff, &(LoadRequest){input_file, 0, {.kind = REASON_ON_THE_LINE}});
  } else if (archive && whole) {
    for (uint32_t i = 0; i < input_file->count; i++)
      load(coff, &(LoadRequest){input_file, i, {.kind = REASON_WHOLE_ARCHIVE}});
  } else if (archive) {
    VEC_EACH (entry, archive_index(archive))
      add_lazy(coff, entry->name, input_file, entry->member);
  }
}

static bool run_queue(CoffLink *coff) {
  const bool any = coff->next_task < coff->tasks.count;
  while (coff->next_task < coff->tasks.count) {
    const Task task = coff->tasks.items[coff->next_task++];
    if (task.input)
      read_input(coff, task.input);
    else
      load(coff, &task.request);
  }
  return any;
}

static void queue_line(CoffLink *coff) {
  VEC_EACH (input, &coff->link->command->inputs) {
    const Input **whole = whole_mention(coff, input);
    if (input->whole_archive && !*whole)
      *whole = input;
    is_new_library(coff, coff_folded(coff->arena, path_base(input->path)));
    VEC_PUSH(coff->arena, &coff->tasks, (Task){.input = input});
  }
  if (coff->traits.defers_defaults)
    run_queue(coff);
  VEC_EACH (library, &coff->options.default_libraries)
    queue_default_library(coff, library);
  run_queue(coff);
}

static CoffEntry *entry_named(CoffLink *coff, const char *symbol) {
  return coff_entry(coff, names_find(coff->names, symbol));
}

static void want_if_lazy(CoffLink *coff, const char *symbol) {
  if (entry_named(coff, symbol)->state == STATE_LAZY)
    coff_want(coff, symbol, false, NULL);
}

static void fall_back(CoffLink *coff, CoffEntry *entry, const char *symbol) {
  if (entry->state != STATE_UNDEFINED || entry->weak.global || entry->fallback)
    return;
  coff_want(coff, symbol, false, NULL);
  entry->fallback = VEC_LAST(&coff->roots);
}

// The plain name of a C++ function outside any namespace, or on x86 of a __stdcall one; else NULL.
static const char *undecorated(const CoffLink *coff, const char *symbol) {
  const size_t length = strcspn(symbol, "@");
  if (symbol[0] == '?' && str_starts_with(symbol + length, "@@Y"))
    return coff_decorate(coff, str_copy_n(coff->arena, symbol + 1, length - 1));
  return coff->underscored && symbol[0] == '_' && symbol[length]
             ? str_copy_n(coff->arena, symbol, length)
             : NULL;
}

static const char *find_decorated(CoffLink *coff, const char *symbol) {
  if (!coff->decorated) {
    coff->decorated = ARENA_NEW(coff->arena, Map);
    for (Name name = (Name)names_limit(coff->names); name-- > 1;) {
      const CoffEntry *entry = name_table_find(&coff->entries, name);
      const char *text = names_text(coff->names, name);
      const char *plain = entry && entry->state != STATE_UNSEEN ? undecorated(coff, text) : NULL;
      if (plain)
        *map_slot_str(coff->arena, coff->decorated, plain) = (void *)text;
    }
  }
  return map_get_str(coff->decorated, symbol);
}

// An entry point or an export may be given without its decoration.
static void want_loosely(CoffLink *coff, const char *symbol) {
  coff_want(coff, symbol, true, NULL);
  CoffEntry *entry = entry_named(coff, symbol);
  const char *decorated =
      entry->state == STATE_UNDEFINED && !entry->requested ? find_decorated(coff, symbol) : NULL;
  if (decorated)
    fall_back(coff, entry, decorated);
}

// A directive spells its export as the linker does, and the line spells it as C does.
static void want_exports(CoffLink *coff, size_t *done, size_t from_line) {
  for (; *done < coff->options.exported.count; ++*done) {
    const char *symbol = coff->options.exported.items[*done];
    want_loosely(coff,
                 *done < from_line || coff->traits.mingw ? coff_decorate(coff, symbol) : symbol);
  }
}

static void settle_options(CoffLink *coff, size_t exports_from_line) {
  const char *entry = coff->options.entry ? coff->options.entry : coff_default_entry(coff);
  size_t exports_done = 0;
  // MinGW's drivers give the entry point already decorated.
  if (entry)
    want_loosely(coff, coff->traits.mingw && entry[0] == '_' && coff->options.entry
                           ? entry
                           : coff_decorate(coff, entry));
  do {
    want_exports(coff, &exports_done, exports_from_line);
    VEC_EACH (alternate, &coff->options.alternates)
      fall_back(coff, entry_named(coff, alternate->symbol), alternate->fallback);
    want_if_lazy(coff, coff_decorate(coff, "_load_config_used"));
  } while (run_queue(coff));
}

// Names that these members bring in are not matched in turn.
static void want_matches(CoffLink *coff, const char *glob) {
  const size_t limit = names_limit(coff->names);
  for (Name name = 1; name < limit; name++) {
    const CoffEntry *entry = name_table_find(&coff->entries, name);
    if (entry && entry->state != STATE_UNSEEN &&
        wildcard_matches(glob, names_text(coff->names, name)))
      coff_want(coff, names_text(coff->names, name), true, NULL);
  }
}

// A reference to __real_f does not pull the member that defines f. For MinGW that is no error.
static void want_wrappers(CoffLink *coff) {
  coff_start_wrapping(coff); // by now the objects have told whether names start with an underscore
  VEC_EACH (wrapped, &coff->options.wrapped) {
    const char *symbol = coff_decorate(coff, *wrapped);
    const CoffEntry *entry = entry_named(coff, symbol);
    if (entry->state == STATE_UNSEEN)
      continue;
    coff_want(coff, names_text(coff->names, entry->wrapper), entry->required, NULL);
    const char *real = coff_decorate(coff, str_format(coff->arena, "__real_%s", *wrapped));
    if (coff->traits.mingw && entry->state == STATE_LAZY)
      entry_named(coff, real)->required = false;
  }
}

// MinGW code may use a DLL's variable without dllimport; only its slot is a lazy symbol.
static void want_import_slots(CoffLink *coff) {
  coff_import_directly(coff); // what a DLL on the line defines needs no slot from an archive
  for (size_t i = 0; i < coff->undefined.count; i++) {
    const CoffEntry *entry = coff_entry(coff, coff->undefined.items[i]);
    if (entry->state != STATE_UNDEFINED || entry->weak.global ||
        str_starts_with(names_text(coff->names, coff->undefined.items[i]), COFF_IMPORT_PREFIX))
      continue;
    const Name slot = coff_import_twin(coff, coff->undefined.items[i]);
    if (coff_entry(coff, slot)->state == STATE_LAZY)
      coff_refer(coff, slot, entry->wanted);
  }
}

void coff_resolve_lld(CoffLink *coff) {
  const size_t exports_from_line = coff->options.exported.count;
  VEC_EACH (symbol, &coff->options.included)
    coff_want(coff, *symbol, true, NULL);
  queue_line(coff);
  settle_options(coff, exports_from_line);
  VEC_EACH (symbol, &coff->options.optional)
    want_if_lazy(coff, *symbol);
  run_queue(coff);
  VEC_EACH (glob, &coff->options.globs)
    want_matches(coff, *glob);
  run_queue(coff);
  want_wrappers(coff);
  run_queue(coff);
  if (coff->traits.mingw)
    want_import_slots(coff);
  run_queue(coff);
}
