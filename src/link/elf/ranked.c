// Extraction as mold does it. It first picks one owner for each name among all inputs, by rank and
// then by place on the line. Then it follows strong references from the plain objects, loading each
// owner that it meets. Last, it resolves every name again among the files that it loaded.
#include "command/gnu/patterns.h"
#include "link/elf/state.h"

// A file in one place on the line.
typedef struct Candidate {
  Unit *unit;
  const Input *input;
  Reason reason; // REASON_NONE for one that is loaded only if it is wanted
} Candidate;

typedef struct Ranking {
  ElfLink *elf;
  VEC(Candidate) candidates;
  Units pending;
  VEC(Definer) commons;
} Ranking;

static void add_candidate(Ranking *ranking, Candidate candidate) {
  UnitState *state = elf_state(ranking->elf, candidate.unit);
  const bool required = candidate.reason.kind != REASON_NONE;
  if (state->position && (!required || unit_is_shared(candidate.unit)))
    return;
  VEC_PUSH(ranking->elf->arena, &ranking->candidates, candidate);
  if (!state->position)
    state->position = (uint32_t)ranking->candidates.count;
}

static void list_candidates(Ranking *ranking) {
  ElfLink *elf = ranking->elf;
  VEC_EACH (mention, &elf->mentions) {
    const bool library = mention_is_library(mention);
    const bool optional = library ? mention->input->as_needed : mention_is_lazy(elf, mention);
    for (uint32_t i = 0; i < mention->source->count; i++) {
      Unit *unit =
          library ? elf_library_of(elf, mention) : elf_unit(elf, mention->source->first + i);
      const Reason reason =
          library ? (Reason){.kind = REASON_ON_THE_LINE} : mention_reason(mention);
      add_candidate(ranking, (Candidate){unit, mention->input, optional ? (Reason){0} : reason});
    }
  }
}

// Lower wins.
static unsigned rank_of(const Ranking *ranking, const Candidate *candidate, const Global *global) {
  const bool plain = candidate->reason.kind != REASON_NONE && !unit_is_shared(candidate->unit);
  if (global->definition == SYMBOL_COMMON)
    return plain ? 4 : 5;
  const bool outranked = !plain && ranking->elf->traits->objects_outrank_members;
  return (outranked ? 2U : 0U) + is_weak(global);
}

static void contend(Ranking *ranking, const Candidate *candidate, const Global *global, Name name) {
  ElfLink *elf = ranking->elf;
  Entry *entry = elf_entry(elf, name);
  const bool library = unit_is_shared(candidate->unit);
  if (library && entry->skips_libraries)
    return;
  const unsigned rank = rank_of(ranking, candidate, global);
  if (entry->holder != HELD_BY_NOTHING && rank >= entry->rank)
    return;
  entry->rank = rank & 7U;
  elf_hold(entry, library ? HELD_BY_LIBRARY : HELD_BY_LAZY, candidate->unit, global);
  entry->owner_is_required = candidate->reason.kind != REASON_NONE;
}

static void contend_for_all(Ranking *ranking, const Candidate *candidate) {
  ElfLink *elf = ranking->elf;
  const Globals *globals = elf_globals(elf, candidate->unit);
  VEC_EACH (global, globals) {
    if (!is_definition(global))
      continue;
    if (!unit_is_shared(candidate->unit)) {
      contend(ranking, candidate, global, elf_key(elf, global));
      continue;
    }
    const Keys keys = elf_library_keys(elf, global);
    for (size_t i = 0; i < keys.count; i++)
      contend(ranking, candidate, global, keys.items[i]);
  }
  if (unit_is_shared(candidate->unit)) {
    elf_index_library(elf, candidate->unit);
    elf_state(elf, candidate->unit)->admitted = true;
  }
}

static void reach(Ranking *ranking, Name name, const Unit *from) {
  ElfLink *elf = ranking->elf;
  const Entry *entry = elf_entry(elf, name);
  if (entry->holder == HELD_BY_NOTHING || entry->owner_is_required || entry->assigned)
    return;
  Unit *owner = elf_unit(elf, entry->unit);
  Candidate *candidate = &ranking->candidates.items[elf_state(elf, owner)->position - 1];
  if (candidate->reason.kind != REASON_NONE)
    return;
  candidate->reason = (Reason){from ? REASON_REFERENCE : REASON_OPTION, from, name};
  VEC_PUSH(elf->arena, &ranking->pending, owner);
}

static void follow_object(Ranking *ranking, const Unit *unit) {
  ElfLink *elf = ranking->elf;
  const bool excluded = elf->traits->exclusion_hides_name && elf_is_excluded(elf, unit);
  const Globals *globals = elf_globals(elf, unit);
  VEC_EACH (global, globals) {
    const Name name = elf_reference_key(elf, global);
    Entry *entry = elf_entry(elf, name);
    elf_narrow(entry, global);
    if (excluded && is_definition(global))
      entry->visibility = VISIBILITY_HIDDEN;
    if (global->definition == SYMBOL_COMMON && entry->global &&
        entry->global->definition != SYMBOL_COMMON)
      reach(ranking, name, unit);
    entry->object_defines |= global->definition == SYMBOL_DEFINED;
    if (is_definition(global))
      continue;
    entry->seen = entry->used = entry->wanted = true;
    if (!entry->has_wanter && !is_weak(global))
      elf_set_wanter(elf, name, unit);
    entry->wanted |= !is_weak(global);
    if (!is_weak(global) || (entry->holder == HELD_BY_LIBRARY && elf->traits->weak_use_needs))
      reach(ranking, name, unit);
  }
}

static void follow_library(Ranking *ranking, const Unit *library) {
  ElfLink *elf = ranking->elf;
  const Globals *globals = unit_globals(library);
  VEC_EACH (global, globals) {
    const Name name = elf->traits->library_versions_count ? elf_key(elf, global) : global->name;
    if (!is_definition(global) &&
        (elf_entry(elf, name)->holder == HELD_BY_LAZY || elf_checks_libraries(elf)) &&
        (!is_weak(global) || elf->traits->library_weak_pulls))
      reach(ranking, name, library);
  }
}

static void ask(Ranking *ranking, Name name, const GnuWant *want) {
  elf_ask(ranking->elf, name, want);
  reach(ranking, name, NULL);
}

static void ask_for(Ranking *ranking, const GnuWant *want) {
  ElfLink *elf = ranking->elf;
  if (want->kind != WANT_GLOB) {
    ask(ranking, elf_intern(elf, "", want->symbol), want);
    return;
  }
  for (Name name = 1; name < names_limit(elf->names); name++)
    if (elf_entry(elf, name)->holder == HELD_BY_LAZY &&
        wildcard_matches(want->symbol, names_text(elf->names, name)))
      ask(ranking, name, want);
}

static void follow_references(Ranking *ranking) {
  ElfLink *elf = ranking->elf;
  ranking->pending.count = 0;
  VEC_EACH (candidate, &ranking->candidates)
    if (candidate->reason.kind != REASON_NONE)
      VEC_PUSH(elf->arena, &ranking->pending, candidate->unit);
  VEC_EACH (want, &elf->options->wants)
    ask_for(ranking, want);
  const Name entry_point = elf_entry_point(elf);
  if (entry_point)
    ask(ranking, entry_point, NULL);
  for (size_t i = 0; i < ranking->pending.count; i++) {
    const Unit *unit = ranking->pending.items[i];
    if (unit_is_shared(unit))
      follow_library(ranking, unit);
    else
      follow_object(ranking, unit);
  }
}

// Takes every name from its owner. True if a hidden one had fallen to a library that should have
// been passed over, so that all must be done again.
static bool clear_owners(ElfLink *elf) {
  bool again = false;
  for (Name name = 1; name < names_limit(elf->names); name++) {
    Entry *entry = name_table_find(&elf->entries, name);
    if (!entry || entry->holder == HELD_BY_NOTHING)
      continue;
    if (entry->holder == HELD_BY_LIBRARY && entry->visibility == VISIBILITY_HIDDEN &&
        elf->traits->hidden_passes_libraries && !entry->skips_libraries && !entry->object_defines)
      again = entry->skips_libraries = true;
    elf_hold(entry, HELD_BY_NOTHING, NULL, NULL);
  }
  return again;
}

static void load_library(Ranking *ranking, const Candidate *candidate) {
  ElfLink *elf = ranking->elf;
  // To check what libraries leave undefined, mold loads some that the output may not need.
  if (!elf_checks_libraries(elf) || !candidate->input->as_needed)
    elf_need(candidate->unit, candidate->input, candidate->reason);
  VEC_PUSH(elf->arena, &elf->needed, candidate->unit);
  const Globals *globals = unit_globals(candidate->unit);
  VEC_EACH (global, globals) {
    elf_entry(elf, global->name)->library_mentions = true;
    const Keys keys = is_definition(global) ? elf_library_keys(elf, global) : (Keys){0};
    for (size_t i = 0; i < keys.count; i++) {
      Entry *entry = elf_entry(elf, keys.items[i]);
      const bool outranks =
          entry->holder == HELD_BY_LIBRARY && is_weak(entry->global) && !is_weak(global);
      if ((entry->holder == HELD_BY_NOTHING || outranks) && !entry->skips_libraries)
        elf_hold(entry, HELD_BY_LIBRARY, candidate->unit, global);
    }
  }
}

static void load_object(Ranking *ranking, const Candidate *candidate) {
  const Globals *globals =
      elf_take(ranking->elf, candidate->unit, candidate->input, candidate->reason);
  VEC_EACH (global, globals)
    if (global->definition == SYMBOL_COMMON)
      VEC_PUSH(ranking->elf->arena, &ranking->commons, (Definer){candidate->unit, global});
    else if (is_definition(global))
      elf_define(ranking->elf, candidate->unit, global);
}

// Any definition wins over a common symbol, even a weak one or a library's.
static void load_commons(Ranking *ranking) {
  VEC_EACH (common, &ranking->commons) {
    Entry *entry = elf_entry(ranking->elf, common->global->name);
    entry->used = true;
    if (entry->holder == HELD_BY_NOTHING)
      elf_define(ranking->elf, common->unit, common->global);
  }
}

void elf_extract_by_rank(ElfLink *elf) {
  Ranking ranking = {.elf = elf};
  elf_start_wrapping(elf);
  list_candidates(&ranking);
  if (!ranking.candidates.items)
    return;
  do {
    VEC_EACH (candidate, &ranking.candidates)
      contend_for_all(&ranking, candidate);
    follow_references(&ranking);
  } while (clear_owners(elf));
  VEC_EACH (candidate, &ranking.candidates) {
    if (candidate->reason.kind == REASON_NONE)
      continue;
    if (unit_is_shared(candidate->unit))
      load_library(&ranking, candidate);
    else
      load_object(&ranking, candidate);
  }
  load_commons(&ranking);
}
