// How GNU ld and gold enter the symbols of one file.
#include "link/elf/sweep.h"

void sweep_queue(Sweep *sweep, Shelf *shelf) {
  if (shelf->queued || !sweep->group || shelf->group != sweep->group)
    return;
  shelf->queued = true;
  VEC_EACH (mention, &shelf->mentions)
    rounds_add(sweep->elf->arena, &sweep->group_rounds, *mention);
}

static void look_at(Sweep *sweep, const Offer *offer) {
  Shelf *shelf = offer->shelf;
  rounds_add(sweep->elf->arena, &shelf->rounds,
             shelf->slot_of ? shelf->slot_of[offer->position] : offer->position);
  if (!shelf->rounds.running)
    sweep_queue(sweep, shelf);
}

static void look_at_offers(Sweep *sweep, Name name) {
  const uint32_t *latest = name_table_at(&sweep->latest_offers, name);
  for (uint32_t at = *latest; at; at = sweep->offers.items[at - 1].next)
    look_at(sweep, &sweep->offers.items[at - 1]);
}

static bool is_open(const Entry *entry) {
  return entry->holder == HELD_BY_NOTHING && (entry->wanted || entry->option_pulls);
}

void sweep_offer(Sweep *sweep, Shelf *shelf, uint32_t position, Name name) {
  Entry *entry = elf_entry(sweep->elf, name);
  uint32_t *latest = name_table_at(&sweep->latest_offers, name);
  VEC_PUSH(sweep->elf->arena, &sweep->offers, (Offer){shelf, position, *latest});
  *latest = (uint32_t)sweep->offers.count;
  if (is_open(entry) || entry->holder == HELD_BY_COMMON)
    look_at(sweep, &VEC_LAST(&sweep->offers));
}

static bool defines_data(ElfLink *elf, const Unit *unit, Name name) {
  const Global *global = elf_definition_in(elf, unit, name);
  return global && global->definition != SYMBOL_COMMON && !is_weak(global) && !is_function(global);
}

bool sweep_pulls(Sweep *sweep, Name name, const Unit *unit) {
  ElfLink *elf = sweep->elf;
  const Entry *entry = elf_entry(elf, name);
  if (entry->holder == HELD_BY_COMMON)
    return elf->traits->common_pull == COMMON_PULLS_DATA && defines_data(elf, unit, name);
  return is_open(entry) && !(entry->assigned && entry->seen && elf->traits->assignment_stops_pull);
}

// GNU ld counts a name when it is first wanted, gold when an object first refers to it.
static bool counts_when_wanted(const Sweep *sweep) {
  return sweep->elf->traits->needing == NEEDED_ON_ARRIVAL;
}

static void want(Sweep *sweep, Name name, const Unit *wanter) {
  Entry *entry = elf_entry(sweep->elf, name);
  if (entry->wanted)
    return;
  entry->wanted = true;
  elf_set_wanter(sweep->elf, name, wanter);
  if (entry->holder != HELD_BY_NOTHING)
    return;
  sweep->undefined_count += counts_when_wanted(sweep);
  look_at_offers(sweep, name);
}

void sweep_ask(Sweep *sweep, Name name, const GnuWant *option) {
  Entry *entry = elf_ask(sweep->elf, name, option);
  if (!counts_when_wanted(sweep)) {
    entry->option_pulls = true;
    look_at_offers(sweep, name);
  } else if (!entry->seen || !option ||
             option->kind != WANT_EXPRESSION) { // an expression leaves a weak reference weak
    entry->seen = true;
    want(sweep, name, NULL);
  }
}

static void need_if_bound(ElfLink *elf, Name name) {
  const Entry *entry = elf_entry(elf, name);
  if (entry->holder == HELD_BY_LIBRARY && entry->strongly_used)
    elf_need(elf_unit(elf, entry->unit), NULL, elf_reason(elf, name));
}

// In gold a weak reference leaves a library's strong one in place. The name then counts as used and
// as that library's, so the library is needed, and so is a later one that defines the name.
static void join_library_reference(ElfLink *elf, const Unit *unit, Name name) {
  Entry *entry = elf_entry(elf, name);
  if (elf->traits->needing != NEEDED_ON_BINDING || entry->holder != HELD_BY_NOTHING ||
      !entry->wanted || entry->strongly_used || !entry->has_wanter)
    return;
  entry->strongly_used = true;
  elf_need(elf_wanter(elf, name), NULL, (Reason){REASON_REFERENCE, unit, name});
}

static void add_reference(Sweep *sweep, const Unit *unit, const Global *global) {
  ElfLink *elf = sweep->elf;
  const Name name = elf_reference_key(elf, global);
  Entry *entry = elf_entry(elf, name);
  elf_narrow(entry, global);
  if (entry->holder == HELD_BY_LIBRARY && global->visibility != VISIBILITY_DEFAULT &&
      elf->traits->hidden_passes_libraries) {
    elf_hold(entry, HELD_BY_NOTHING, NULL, NULL);
    entry->wanted = false;
  }
  sweep->undefined_count +=
      !entry->used && entry->holder == HELD_BY_NOTHING && !counts_when_wanted(sweep);
  entry->seen = entry->used = true;
  if (is_weak(global)) {
    join_library_reference(elf, unit, name);
    return;
  }
  if (!entry->strongly_used && entry->wanted && entry->holder == HELD_BY_NOTHING)
    look_at_offers(sweep, name); // a library that was left out may be needed now
  entry->strongly_used = true;
  want(sweep, name, unit);
  need_if_bound(elf, name);
}

// GNU ld takes a common symbol as a reference to a library's variable of that name.
static bool yields_to_library(const ElfLink *elf, const Global *definition) {
  return elf->traits->common_pull == COMMON_PULLS_DATA && !is_weak(definition) &&
         !is_function(definition);
}

static void add_common(Sweep *sweep, const Unit *unit, const Global *global) {
  ElfLink *elf = sweep->elf;
  Entry *entry = elf_entry(elf, global->name);
  const Holder before = entry->holder;
  sweep->undefined_count += !entry->seen && counts_when_wanted(sweep);
  if (!entry->has_wanter)
    elf_set_wanter(elf, global->name, unit);
  if (before == HELD_BY_LIBRARY && global->visibility == VISIBILITY_DEFAULT &&
      entry->visibility == VISIBILITY_DEFAULT && yields_to_library(elf, entry->global))
    return;
  elf_define(elf, unit, global);
  if (before < HELD_BY_COMMON)
    look_at_offers(sweep, global->name);
}

void sweep_add_object(Sweep *sweep, Unit *unit, const Input *input, Reason reason) {
  const Globals *globals = elf_take(sweep->elf, unit, input, reason);
  const bool excluded = elf_is_excluded(sweep->elf, unit);
  VEC_EACH (global, globals) {
    if (sweep->elf->traits->hides_while_reading)
      sweep_hide(sweep->elf, (Definer){unit, global}, excluded);
    if (sweep->elf->traits->marks_while_reading)
      sweep_mark(sweep->elf, global, excluded);
    if (!is_definition(global))
      add_reference(sweep, unit, global);
    else if (global->definition == SYMBOL_COMMON)
      add_common(sweep, unit, global);
    else
      elf_define(sweep->elf, unit, global);
  }
}

static bool library_takes(const ElfLink *elf, const Entry *entry, const Global *definition) {
  if (entry->visibility != VISIBILITY_DEFAULT && elf->traits->hidden_passes_libraries)
    return false;
  if (entry->holder == HELD_BY_COMMON)
    return yields_to_library(elf, definition);
  // gold lets a later library serve a weak reference, if the first is not needed otherwise.
  if (entry->holder == HELD_BY_LIBRARY)
    return entry->used && !entry->strongly_used && !elf_unit(elf, entry->unit)->kept;
  return entry->holder == HELD_BY_NOTHING;
}

static void add_library_definition(ElfLink *elf, const Unit *library, const Global *global) {
  const Keys keys = elf_library_keys(elf, global);
  for (size_t i = 0; i < keys.count; i++) {
    Entry *entry = elf_entry(elf, keys.items[i]);
    entry->library_mentions |= !elf_is_namesake(elf, entry, global);
    if (library_takes(elf, entry, global))
      elf_hold(entry, HELD_BY_LIBRARY, library, global);
    need_if_bound(elf, keys.items[i]);
  }
}

static void add_library_reference(Sweep *sweep, const Unit *library, const Global *global) {
  ElfLink *elf = sweep->elf;
  const Name name = elf_reference_key(elf, global);
  Entry *entry = elf_entry(elf, name);
  const bool may_want = !entry->seen || elf->traits->library_strengthens;
  if (elf->traits->marks_while_reading && elf_is_hidden(elf, entry))
    return;
  entry->seen = true;
  entry->library_mentions = true;
  entry->made_local |= entry->visibility == VISIBILITY_HIDDEN;
  if (is_weak(global))
    return;
  if (!entry->library_wants && entry->wanted && entry->holder == HELD_BY_NOTHING)
    look_at_offers(sweep, name);
  entry->library_wants = true;
  if (may_want)
    want(sweep, name, library);
}

// A name for which GNU ld needs the library now, or NO_NAME. What another library wants counts only
// if the loader would not bring this one in anyway.
static Name name_in_demand(Sweep *sweep, const Unit *library) {
  ElfLink *elf = sweep->elf;
  const bool listed = map_get_str(&sweep->listed, elf_soname(library)) != NULL;
  const Globals *globals = unit_globals(library);
  VEC_EACH (global, globals) {
    const Keys keys = is_definition(global) ? elf_library_keys(elf, global) : (Keys){0};
    for (size_t i = 0; i < keys.count; i++) {
      const Entry *entry = elf_entry(elf, keys.items[i]);
      if ((entry->strongly_used || entry->holder == HELD_BY_COMMON ||
           (entry->library_wants && !listed)) &&
          library_takes(elf, entry, global))
        return keys.items[i];
    }
  }
  return NO_NAME;
}

static void list_dependencies(Sweep *sweep, Unit *library) {
  VEC_EACH (soname, &library->object->dynamic.needed)
    *map_slot_str(sweep->elf->arena, &sweep->listed, *soname) = library;
}

static void admit(Sweep *sweep, Unit *library) {
  ElfLink *elf = sweep->elf;
  list_dependencies(sweep, library);

  const Globals *globals = unit_globals(library);
  VEC_EACH (global, globals) {
    if (is_definition(global))
      add_library_definition(elf, library, global);
    else
      add_library_reference(sweep, library, global);
  }
  elf_index_library(elf, library);
  elf_state(elf, library)->admitted = true;
}

bool sweep_add_library(Sweep *sweep, const Mention *mention) {
  ElfLink *elf = sweep->elf;
  Unit *library = elf_library_of(elf, mention);
  if (!mention->input->as_needed) {
    elf_need(library, mention->input, (Reason){.kind = REASON_ON_THE_LINE});
  } else if (elf->traits->needing == NEEDED_ON_ARRIVAL && !library->kept) {
    const Name name = name_in_demand(sweep, library);
    if (!name) {
      if (map_get_str(&sweep->listed, elf_soname(library)))
        list_dependencies(sweep, library);
      return false;
    }
    elf_need(library, mention->input, elf_reason(elf, name));
  }
  if (!elf_state(elf, library)->admitted) {
    elf_state(elf, library)->position = mention->position + 1;
    admit(sweep, library);
  }
  return true;
}
