// Symbol resolution as GNU ld does it for PE. It goes down an archive's index where the archive
// stands, loads the member of each symbol that is undefined by then, and starts over until nothing
// loads. A symbol that is only common or weak pulls nothing. `__imp_f` in the index also serves a
// plain `f`, which is how a DLL's variable is imported without dllimport:
//
//   main.o libx.dll.a   main.o refers to `count`; the index has only `__imp_count`, which is pulled
//
// Of an object's directives only the exports are obeyed: GNU ld ignores /DEFAULTLIB and /INCLUDE.
#include "base/pair_map.h"
#include "link/coff/state.h"
#include "link/elf/rounds.h"

// One of the index entries that can serve a symbol.
typedef struct IndexPlace {
  uint32_t position;
  uint32_t next; // in ArchiveSearch.places; 0 ends the list
} IndexPlace;

typedef struct ArchiveSearch {
  VEC(IndexPlace) places;
  Rounds rounds;
  PairMap taken; // mention and member
  bool running;
} ArchiveSearch;

void coff_notice_undefined(CoffLink *coff, const CoffEntry *entry) {
  ArchiveSearch *search = coff->search;
  if (!search->running || entry->visit != coff->visits)
    return;
  for (uint32_t at = entry->places; at; at = search->places.items[at].next)
    rounds_add(coff->arena, &search->rounds, search->places.items[at].position);
}

static void add_place(CoffLink *coff, Name name, uint32_t position) {
  ArchiveSearch *search = coff->search;
  CoffEntry *entry = coff_entry(coff, name);
  VEC_PUSH(coff->arena, &search->places,
           (IndexPlace){position, entry->visit == coff->visits ? entry->places : 0});
  entry->visit = coff->visits;
  entry->places = (uint32_t)search->places.count - 1;
  if (entry->state == STATE_UNDEFINED)
    rounds_add(coff->arena, &search->rounds, position);
}

static Name without_import_prefix(CoffLink *coff, Name name) {
  const char *plain = str_after(names_text(coff->names, name), COFF_IMPORT_PREFIX);
  return plain ? names_intern_str(coff->names, plain) : NO_NAME;
}

static const CoffEntry *served_by(CoffLink *coff, Name name) {
  const CoffEntry *entry = coff_entry(coff, name);
  return entry->state == STATE_UNSEEN ? coff_entry(coff, without_import_prefix(coff, name)) : entry;
}

static void load(CoffLink *coff, const LoadRequest *request) {
  const Object *object = coff_load(coff, request);
  if (!object || !object->directives.count)
    return;
  const MsvcOptions given = msvc_parse_directives(coff->arena, &object->directives);
  strings_append(coff->arena, &coff->options.exported, &given.exported);
}

// Each mention opens the archive anew. A member that leaves its symbol undefined, as a weak
// definition does, is therefore linked once for each.
static bool take_once(CoffLink *coff, const InputFile *input_file, uint32_t member) {
  return pair_map_add(coff->arena, &coff->search->taken, (uintptr_t)input_file->input, member);
}

static void search_archive(CoffLink *coff, InputFile *input_file) {
  const ArchiveIndex *index = archive_index(input_file->file->archive);
  ArchiveSearch *search = coff->search;
  coff->visits++;
  search->places.count = 1;
  for (uint32_t i = 0; i < index->count; i++) {
    const Name plain = without_import_prefix(coff, index->items[i].name);
    add_place(coff, index->items[i].name, i);
    if (plain)
      add_place(coff, plain, i);
  }
  search->running = true;
  while (rounds_start(&search->rounds)) {
    for (uint32_t position = 0; rounds_take(&search->rounds, &position);) {
      const IndexEntry *item = &index->items[position];
      const CoffEntry *entry = served_by(coff, item->name);
      if (entry->state == STATE_UNDEFINED && take_once(coff, input_file, item->member))
        load(coff, &(LoadRequest){input_file, item->member, entry->wanted});
    }
  }
  search->running = false;
}

static void read_archive(CoffLink *coff, InputFile *input_file, bool again) {
  const Archive *archive = input_file->file->archive;
  if (input_file->input->whole_archive) {
    for (uint32_t i = 0; i < input_file->count && !again; i++)
      load(coff, &(LoadRequest){input_file, i, {.kind = REASON_WHOLE_ARCHIVE}});
  } else if (archive->has_index) {
    search_archive(coff, input_file);
  } else if (input_file->count && !again) {
    VEC_PUSH(coff->arena, &coff->faults,
             (Fault){.kind = FAULT_REFUSED, .subject = input_file->input->path});
  }
}

// `again` is set when a group comes round once more.
static void read_input(CoffLink *coff, const Input *input, bool again) {
  bool first = false;
  InputFile *input_file = coff_open_input(coff, input, &first);
  if (!input_file)
    return;
  input_file->input = input;
  if (input_file->file->archive)
    read_archive(coff, input_file, again);
  else if (!again && (input_file->units[0] || input_file->file->object->kind == OBJECT_STUB))
    load(coff, &(LoadRequest){input_file, 0, {.kind = REASON_ON_THE_LINE}});
}

static const Input *read_group(CoffLink *coff, const Input *first, const Input *end) {
  const Input *past = first + 1;
  while (past < end && first->group && past->group == first->group)
    past++;
  for (bool again = false;; again = true) {
    const size_t undefined = coff->undefined.count;
    for (const Input *input = first; input < past; input++)
      read_input(coff, input, again);
    if (!first->group || undefined == coff->undefined.count)
      return past;
  }
}

static void want_from_options(CoffLink *coff) {
  const MsvcOptions *options = &coff->options;
  VEC_EACH (symbol, &options->optional)
    coff_want(coff, *symbol, false, NULL);
  VEC_EACH (symbol, &options->included)
    coff_want(coff, *symbol, true, NULL);
  VEC_EACH (symbol, &options->exported)
    coff_want(coff, coff_decorate(coff, *symbol), true, NULL);
  if (options->entry)
    coff_want(coff, options->entry, false, NULL);
  VEC_EACH (alternate, &options->alternates)
    coff_entry(coff, names_find(coff->names, alternate->symbol))->fallback =
        names_find(coff->names, alternate->fallback);
}

void coff_resolve_bfd(CoffLink *coff) {
  coff->search = ARENA_NEW(coff->arena, ArchiveSearch);
  VEC_PUSH(coff->arena, &coff->search->places, (IndexPlace){0});
  want_from_options(coff);
  const Input *input = coff->link->command->inputs.items;
  for (const Input *end = input ? input + coff->link->command->inputs.count : NULL; input != end;)
    input = read_group(coff, input, end);
  // The default entry point pulls nothing, but the collector starts from it.
  const char *entry = coff->options.entry ? NULL : coff_default_entry(coff);
  if (entry)
    VEC_PUSH(coff->arena, &coff->roots, names_find(coff->names, coff_decorate(coff, entry)));
}
