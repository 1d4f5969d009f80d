// Symbol resolution as Apple's ld64 does it. It reads every object first. Then, in rounds, it sorts
// the names that are still undefined and searches the libraries for each, from the first library
// on. When none is left, it looks in the archives for real definitions of common symbols. So the
// spelling of names can decide which members are linked:
//
//   main.o needs _a and _b; x.o defines _b, and y.o, later in the archive, defines both
//
// _a is searched first and brings y.o, so x.o and its initializers stay out.
//
// The linker that Xcode 15 introduced is not open, and has no model of its own.
#include "link/darwin/state.h"

typedef struct Wanted {
  const char *text;
  Name name;
} Wanted;

typedef VEC(Wanted) WantedList;

typedef struct Rounds {
  WantedList undefined; // since the last round
  WantedList commons;   // likewise
  WantedList all_commons;
  WantedList unmet; // searched for in vain; an autolinked library may yet have them
} Rounds;

static void want(Darwin *darwin, WantedList *list, Name name) {
  VEC_PUSH(darwin->arena, list, (Wanted){names_text(darwin->names, name), name});
}

static void refer(Darwin *darwin, Name name, const Unit *referrer) {
  Rounds *rounds = darwin->resolver;
  if (darwin_refer(darwin, name, referrer) && !darwin_entry(darwin, name)->definer.unit)
    want(darwin, &rounds->undefined, name);
}

// A name in the symbol table that no relocation uses is no reference.
static void take(Darwin *darwin, DarwinMention *mention, Unit *unit, Reason reason) {
  Rounds *rounds = darwin->resolver;
  if (!darwin_take(darwin, mention, unit, reason))
    return;
  VEC_PUSH(darwin->arena, &darwin->taken, (Taken){unit, mention});
  const Globals *globals = unit_globals(unit);
  VEC_EACH (global, globals) {
    if (global->definition == SYMBOL_COMMON)
      want(darwin, &rounds->commons, global->name);
    else if (global->definition == SYMBOL_UNDEFINED && darwin_uses(unit, global))
      refer(darwin, global->name, unit);
  }
}

// Of several members of one archive that define a name, only the first can be found.
static void add_candidate(Darwin *darwin, Name name, LibrarySymbol candidate) {
  DarwinEntry *entry = darwin_entry(darwin, name);
  if (entry->last_candidate && entry->last_candidate->mention == candidate.mention)
    return;
  LibrarySymbol *added = ARENA_NEW(darwin->arena, LibrarySymbol);
  *added = candidate;
  *(entry->last_candidate ? &entry->last_candidate->next : &entry->candidates) = added;
  entry->last_candidate = added;
}

static bool is_taken(const LibrarySymbol *member) {
  return member->mention->taken[member->unit->index - member->mention->source->first];
}

// A dylib's weak definition does not end the search, but that dylib counts as used.
static void search(Darwin *darwin, Name name) {
  DarwinEntry *entry = darwin_entry(darwin, name);
  for (LibrarySymbol *found = entry->candidates; found; found = found->next) {
    if (!found->global && is_taken(found))
      continue;
    if (!found->global) {
      take(darwin, found->mention, found->unit, darwin_reason_for(darwin, name));
      return;
    }
    found->mention->users++;
    if (!entry->chosen || found->global->binding != BINDING_WEAK)
      entry->chosen = found;
    if (found->global->binding != BINDING_WEAK)
      return;
  }
}

static bool defines_data(const Unit *unit, Name name) {
  const Globals *globals = unit_globals(unit);
  VEC_EACH (global, globals)
    if (global->name == name && global->definition == SYMBOL_DEFINED)
      return global->type != TYPE_FUNCTION;
  return false;
}

static bool is_common(Darwin *darwin, Name name) {
  return darwin_entry(darwin, name)->definer.global->definition == SYMBOL_COMMON;
}

static void search_common(Darwin *darwin, Name name) {
  const DarwinEntry *entry = darwin_entry(darwin, name);
  for (const LibrarySymbol *found = entry->candidates; found; found = found->next) {
    if (!found->global && !is_taken(found) && defines_data(found->unit, name)) {
      take(darwin, found->mention, found->unit,
           (Reason){REASON_REFERENCE, entry->definer.unit, name});
      return;
    }
  }
}

static int compare_wanted(const void *left, const void *right) {
  return strcmp(((const Wanted *)left)->text, ((const Wanted *)right)->text);
}

static WantedList take_sorted(WantedList *list) {
  WantedList taken = *list;
  *list = (WantedList){0};
  VEC_SORT(&taken, compare_wanted);
  return taken;
}

static bool is_met(Darwin *darwin, Name name) {
  const DarwinEntry *entry = darwin_entry(darwin, name);
  return entry->definer.unit || entry->chosen;
}

static void read_autolinks(Darwin *darwin) {
  Rounds *rounds = darwin->resolver;
  const size_t before = darwin->mentions.count;
  darwin_read_autolinks(darwin);
  if (darwin->mentions.count == before)
    return;
  VEC_EACH (wanted, &rounds->unmet)
    want(darwin, &rounds->undefined, wanted->name);
  rounds->unmet.count = 0;
}

static void run_round(Darwin *darwin) {
  Rounds *rounds = darwin->resolver;
  const WantedList undefined = take_sorted(&rounds->undefined);
  VEC_EACH (wanted, &undefined) {
    if (!is_met(darwin, wanted->name))
      search(darwin, wanted->name);
    if (!is_met(darwin, wanted->name))
      want(darwin, &rounds->unmet, wanted->name);
    read_autolinks(darwin);
  }
}

static void search_commons(Darwin *darwin) {
  Rounds *rounds = darwin->resolver;
  const WantedList commons = take_sorted(&rounds->commons);
  for (size_t i = 0; i < commons.count; i++) {
    const Name name = commons.items[i].name;
    want(darwin, &rounds->all_commons, name);
    if ((i == 0 || name != commons.items[i - 1].name) && is_common(darwin, name))
      search_common(darwin, name);
    read_autolinks(darwin);
  }
}

// ld64 looks for each exported common symbol in the dylibs, only to warn of it. A dylib that has it
// then counts as used.
static void check_commons_against_dylibs(Darwin *darwin) {
  const Rounds *rounds = darwin->resolver;
  VEC_EACH (common, &rounds->all_commons) {
    if (!is_common(darwin, common->name))
      continue;
    for (const LibrarySymbol *found = darwin_entry(darwin, common->name)->candidates; found;
         found = found->next) {
      if (!found->global)
        continue;
      found->mention->users += darwin_may_export(darwin, common->name);
      if (found->global->binding != BINDING_WEAK)
        break;
    }
  }
}

static void refer_to_all(Darwin *darwin, const Strings *names) {
  VEC_EACH (name, names)
    refer(darwin, darwin_name(darwin, *name), NULL);
}

static int compare_positions(const void *left, const void *right) {
  const Taken *a = left;
  const Taken *b = right;
  return a->mention != b->mention ? ORDER_OF(a->mention->position, b->mention->position)
                                  : ORDER_OF(a->unit->index, b->unit->index);
}

static void resolve(Darwin *darwin) {
  const DarwinOptions *options = darwin->options;
  Rounds *rounds = darwin->resolver = ARENA_NEW(darwin->arena, Rounds);
  darwin_read_line(darwin);
  read_autolinks(darwin);
  darwin->is_searching = true;
  if (options->entry)
    refer(darwin, darwin_name(darwin, options->entry), NULL);
  refer_to_all(darwin, &options->required);
  refer_to_all(darwin, &options->exported_names);
  VEC_EACH (alias, &options->aliases)
    refer(darwin, darwin_name(darwin, alias->symbol), NULL);
  while (rounds->undefined.count > 0 || rounds->commons.count > 0)
    (rounds->undefined.count > 0 ? run_round : search_commons)(darwin);
  check_commons_against_dylibs(darwin);
  // Pointers to initializers are sorted like any data. Offsets are made before that, as files came.
  if (!darwin_uses_init_offsets(darwin->link->command))
    VEC_SORT(&darwin->taken, compare_positions);
}

const DarwinLinker darwin_ld64 = {.model = "ld64 956",
                                  .major = 956,
                                  .resolve = resolve,
                                  .take = take,
                                  .add_candidate = add_candidate,

                                  .prefers_visible_copy = true,
                                  .loads_autolinks_whole = true,
                                  .strips_only_split_code = true,
                                  .forgives_dead_duplicates = true};
