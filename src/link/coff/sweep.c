// How GNU ld searches archives for PE. It goes down an archive's index where the archive stands,
// loads the member of each symbol that is undefined by then, and starts over until nothing loads.
// A symbol that is only common or weak pulls nothing. `__imp_f` in the index also serves a plain
// `f`, which is how a DLL's variable is imported without dllimport.
#include "base/pair_map.h"
#include "link/coff/state.h"
#include "link/elf/rounds.h"

// One of the index entries that can serve a symbol.
typedef struct IndexPlace {
  uint32_t position;
  uint32_t next; // in Sweep.places; 0 ends the list
} IndexPlace;

typedef struct Sweep {
  VEC(IndexPlace) places;
  Rounds rounds;
  PairMap taken; // mention and member
  bool running;
} Sweep;

void sweep_notice(CoffLink *coff, const Entry *entry) {
  Sweep *sweep = coff->sweep;
  if (!sweep->running || entry->visit != coff->visits)
    return;
  for (uint32_t at = entry->places; at; at = sweep->places.items[at].next)
    rounds_add(coff->arena, &sweep->rounds, sweep->places.items[at].position);
}

static void add_place(CoffLink *coff, Name name, uint32_t position) {
  Sweep *sweep = coff->sweep;
  Entry *entry = coff_entry(coff, name);
  VEC_PUSH(coff->arena, &sweep->places,
           (IndexPlace){position, entry->visit == coff->visits ? entry->places : 0});
  entry->visit = coff->visits;
  entry->places = (uint32_t)sweep->places.count - 1;
  if (entry->state == STATE_UNDEFINED)
    rounds_add(coff->arena, &sweep->rounds, position);
}

static Name without_import_prefix(CoffLink *coff, Name name) {
  const char *plain = str_after(names_text(coff->names, name), COFF_IMPORT_PREFIX);
  return plain ? names_intern_str(coff->names, plain) : NO_NAME;
}

static const Entry *served_by(CoffLink *coff, Name name) {
  const Entry *entry = coff_entry(coff, name);
  return entry->state == STATE_UNSEEN ? coff_entry(coff, without_import_prefix(coff, name)) : entry;
}

static void load(CoffLink *coff, const Offer *offer) {
  const Object *object = coff_load(coff, offer);
  if (!object || !object->directives.count)
    return;
  const MsvcOptions given = msvc_parse_directives(coff->arena, &object->directives);
  strings_append(coff->arena, &coff->options.exported, &given.exported);
}

// Each mention opens the archive anew. A member that leaves its symbol undefined, as a weak
// definition does, is therefore linked once for each.
static bool take_once(CoffLink *coff, const Shelf *shelf, uint32_t member) {
  return pair_map_add(coff->arena, &coff->sweep->taken, (uintptr_t)shelf->input, member);
}

static void sweep_archive(CoffLink *coff, Shelf *shelf) {
  const ArchiveIndex *index = archive_index(shelf->file->archive);
  Sweep *sweep = coff->sweep;
  coff->visits++;
  sweep->places.count = 1;
  for (uint32_t i = 0; i < index->count; i++) {
    const Name plain = without_import_prefix(coff, index->items[i].name);
    add_place(coff, index->items[i].name, i);
    if (plain)
      add_place(coff, plain, i);
  }
  sweep->running = true;
  while (rounds_start(&sweep->rounds)) {
    for (uint32_t position = 0; rounds_take(&sweep->rounds, &position);) {
      const IndexEntry *item = &index->items[position];
      const Entry *entry = served_by(coff, item->name);
      if (entry->state == STATE_UNDEFINED && take_once(coff, shelf, item->member))
        load(coff, &(Offer){shelf, item->member, entry->wanted});
    }
  }
  sweep->running = false;
}

static void read_archive(CoffLink *coff, Shelf *shelf, bool again) {
  const Archive *archive = shelf->file->archive;
  if (shelf->input->whole_archive) {
    for (uint32_t i = 0; i < shelf->count && !again; i++)
      load(coff, &(Offer){shelf, i, {.kind = REASON_WHOLE_ARCHIVE}});
  } else if (archive->has_index) {
    sweep_archive(coff, shelf);
  } else if (shelf->count && !again) {
    VEC_PUSH(coff->arena, &coff->faults,
             (Fault){.kind = FAULT_REFUSED, .subject = shelf->input->path});
  }
}

// `again` is set when a group comes round once more.
static void read_input(CoffLink *coff, const Input *input, bool again) {
  bool first = false;
  Shelf *shelf = coff_open_shelf(coff, input, &first);
  if (!shelf)
    return;
  shelf->input = input;
  if (shelf->file->archive)
    read_archive(coff, shelf, again);
  else if (!again && (shelf->units[0] || shelf->file->object->kind == OBJECT_STUB))
    load(coff, &(Offer){shelf, 0, {.kind = REASON_ON_THE_LINE}});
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

void coff_extract_by_sweeps(CoffLink *coff) {
  coff->sweep = ARENA_NEW(coff->arena, Sweep);
  VEC_PUSH(coff->arena, &coff->sweep->places, (IndexPlace){0});
  want_from_options(coff);
  const Input *input = coff->link->command->inputs.items;
  for (const Input *end = input ? input + coff->link->command->inputs.count : NULL; input != end;)
    input = read_group(coff, input, end);
  // The default entry point pulls nothing, but the collector starts from it.
  const char *entry = coff->options.entry ? NULL : coff_default_entry(coff);
  if (entry)
    VEC_PUSH(coff->arena, &coff->roots, names_find(coff->names, coff_decorate(coff, entry)));
}
