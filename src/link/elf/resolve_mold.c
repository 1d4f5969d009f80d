// Symbol resolution as mold does it, with all inputs at once. It first picks one owner for each
// name, by rank and then by place on the line. Then it follows strong references from the plain
// objects, loading each owner that it meets. Last, it resolves every name again among the files
// that it loaded. With `f` weak in liba.a and strong in libb.a:
//
//   main.o liba.a libb.a   the strong one has the better rank, so f comes from libb.a
//
// The other three linkers stop at the weak one, and never load the member of libb.a.
//
// mold's threads are not modelled. They can change which reference is seen to pull a member, but
// not which members are pulled.
#include "command/gnu/patterns.h"
#include "link/elf/state.h"

// A file in one place on the line.
typedef struct Candidate {
  Unit *unit;
  const Input *input;
  Reason reason; // REASON_NONE for one that is loaded only if it is wanted
} Candidate;

typedef struct MoldResolver {
  ElfLink *elf;
  VEC(Candidate) candidates;
  Units pending;
  VEC(Definer) commons;
} MoldResolver;

static void add_candidate(MoldResolver *resolver, Candidate candidate) {
  UnitState *state = elf_state(resolver->elf, candidate.unit);
  const bool required = candidate.reason.kind != REASON_NONE;
  if (state->position && (!required || unit_is_shared(candidate.unit)))
    return;
  VEC_PUSH(resolver->elf->arena, &resolver->candidates, candidate);
  if (!state->position)
    state->position = (uint32_t)resolver->candidates.count;
}

static void list_candidates(MoldResolver *resolver) {
  ElfLink *elf = resolver->elf;
  VEC_EACH (mention, &elf->mentions) {
    const bool library = mention_is_library(mention);
    const bool optional = library ? mention->input->as_needed : mention_is_lazy(elf, mention);
    for (uint32_t i = 0; i < mention->source->count; i++) {
      Unit *unit =
          library ? elf_library_of(elf, mention) : elf_unit(elf, mention->source->first + i);
      const Reason reason =
          library ? (Reason){.kind = REASON_ON_THE_LINE} : mention_reason(mention);
      add_candidate(resolver, (Candidate){unit, mention->input, optional ? (Reason){0} : reason});
    }
  }
}

// Lower wins.
static unsigned rank_of(const MoldResolver *resolver, const Candidate *candidate,
                        const Global *global) {
  const bool plain = candidate->reason.kind != REASON_NONE && !unit_is_shared(candidate->unit);
  if (global->definition == SYMBOL_COMMON)
    return plain ? 4 : 5;
  const bool outranked = !plain && resolver->elf->traits->objects_outrank_members;
  return (outranked ? 2U : 0U) + is_weak(global);
}

static void contend(MoldResolver *resolver, const Candidate *candidate, const Global *global,
                    Name name) {
  ElfLink *elf = resolver->elf;
  ElfEntry *entry = elf_entry(elf, name);
  const bool library = unit_is_shared(candidate->unit);
  if (library && entry->skips_libraries)
    return;
  const unsigned rank = rank_of(resolver, candidate, global);
  if (entry->resolution != RESOLVED_NONE && rank >= entry->rank)
    return;
  entry->rank = rank & 7U;
  elf_resolve_to(entry, library ? RESOLVED_SHARED : RESOLVED_LAZY, candidate->unit, global);
  entry->owner_is_required = candidate->reason.kind != REASON_NONE;
}

static void contend_for_all(MoldResolver *resolver, const Candidate *candidate) {
  ElfLink *elf = resolver->elf;
  const Globals *globals = elf_globals(elf, candidate->unit);
  VEC_EACH (global, globals) {
    if (!is_definition(global))
      continue;
    if (!unit_is_shared(candidate->unit)) {
      contend(resolver, candidate, global, elf_key(elf, global));
      continue;
    }
    const Keys keys = elf_library_keys(elf, global);
    for (size_t i = 0; i < keys.count; i++)
      contend(resolver, candidate, global, keys.items[i]);
  }
  if (unit_is_shared(candidate->unit)) {
    elf_index_library(elf, candidate->unit);
    elf_state(elf, candidate->unit)->admitted = true;
  }
}

static Candidate *candidate_of(const MoldResolver *resolver, const Unit *unit) {
  return &resolver->candidates.items[elf_state(resolver->elf, unit)->position - 1];
}

static void reach(MoldResolver *resolver, Name name, const Unit *from) {
  ElfLink *elf = resolver->elf;
  const ElfEntry *entry = elf_entry(elf, name);
  if (entry->resolution == RESOLVED_NONE || entry->owner_is_required || entry->assigned)
    return;
  Unit *owner = elf_unit(elf, entry->unit);
  Candidate *candidate = candidate_of(resolver, owner);
  if (candidate->reason.kind != REASON_NONE)
    return;
  candidate->reason = (Reason){from ? REASON_REFERENCE : REASON_OPTION, from, name};
  VEC_PUSH(elf->arena, &resolver->pending, owner);
}

static void follow_object(MoldResolver *resolver, const Unit *unit) {
  ElfLink *elf = resolver->elf;
  const bool excluded = elf->traits->exclusion_hides_name && elf_is_excluded(elf, unit);
  const Globals *globals = elf_globals(elf, unit);
  VEC_EACH (global, globals) {
    const Name name = elf_reference_key(elf, global);
    ElfEntry *entry = elf_entry(elf, name);
    elf_narrow(entry, global);
    if (excluded && is_definition(global))
      entry->visibility = VISIBILITY_HIDDEN;
    if (global->definition == SYMBOL_COMMON && entry->global &&
        entry->global->definition != SYMBOL_COMMON)
      reach(resolver, name, unit);
    entry->object_defines |= global->definition == SYMBOL_DEFINED;
    if (is_definition(global))
      continue;
    entry->seen = entry->used = entry->wanted = true;
    if (!entry->has_wanter && !is_weak(global))
      elf_set_wanter(elf, name, unit);
    entry->wanted |= !is_weak(global);
    if (!is_weak(global) || (entry->resolution == RESOLVED_SHARED && elf->traits->weak_use_needs))
      reach(resolver, name, unit);
  }
}

static void follow_library(MoldResolver *resolver, const Unit *library) {
  ElfLink *elf = resolver->elf;
  const Globals *globals = unit_globals(library);
  VEC_EACH (global, globals) {
    const Name name = elf->traits->library_versions_count ? elf_key(elf, global) : global->name;
    if (!is_definition(global) &&
        (elf_entry(elf, name)->resolution == RESOLVED_LAZY || elf_checks_libraries(elf)) &&
        (!is_weak(global) || elf->traits->library_weak_pulls))
      reach(resolver, name, library);
  }
}

static void ask(MoldResolver *resolver, Name name, const GnuWant *want) {
  elf_ask(resolver->elf, name, want);
  reach(resolver, name, NULL);
}

static void ask_for(MoldResolver *resolver, const GnuWant *want) {
  ElfLink *elf = resolver->elf;
  if (want->kind != WANT_GLOB) {
    ask(resolver, elf_intern(elf, "", want->symbol), want);
    return;
  }
  for (Name name = 1; name < names_limit(elf->names); name++)
    if (elf_entry(elf, name)->resolution == RESOLVED_LAZY &&
        wildcard_matches(want->symbol, names_text(elf->names, name)))
      ask(resolver, name, want);
}

static void follow_references(MoldResolver *resolver) {
  ElfLink *elf = resolver->elf;
  resolver->pending.count = 0;
  VEC_EACH (candidate, &resolver->candidates)
    if (candidate->reason.kind != REASON_NONE)
      VEC_PUSH(elf->arena, &resolver->pending, candidate->unit);
  VEC_EACH (want, &elf->options->wants)
    ask_for(resolver, want);
  const Name entry_point = elf_entry_point(elf);
  if (entry_point)
    ask(resolver, entry_point, NULL);
  for (size_t i = 0; i < resolver->pending.count; i++) {
    const Unit *unit = resolver->pending.items[i];
    if (unit_is_shared(unit))
      follow_library(resolver, unit);
    else
      follow_object(resolver, unit);
  }
}

static bool is_in_loaded_library(const MoldResolver *resolver, Name name) {
  const ElfLink *elf = resolver->elf;
  for (const Exporter *at = elf_first_exporter(elf, name); at; at = elf_next_exporter(elf, at))
    if (candidate_of(resolver, elf_unit(elf, at->unit))->reason.kind != REASON_NONE)
      return true;
  return false;
}

// Takes every name from its owner. True if a hidden one would now fall to a library that should
// have been passed over, so that all must be done again.
static bool clear_owners(const MoldResolver *resolver) {
  ElfLink *elf = resolver->elf;
  bool again = false;
  for (Name name = 1; name < names_limit(elf->names); name++) {
    ElfEntry *entry = name_table_find(&elf->entries, name);
    if (!entry || entry->resolution == RESOLVED_NONE)
      continue;
    if (entry->visibility == VISIBILITY_HIDDEN && elf->traits->hidden_passes_libraries &&
        !entry->skips_libraries && !entry->object_defines && is_in_loaded_library(resolver, name))
      again = entry->skips_libraries = true;
    elf_resolve_to(entry, RESOLVED_NONE, NULL, NULL);
  }
  return again;
}

static void load_library(MoldResolver *resolver, const Candidate *candidate) {
  ElfLink *elf = resolver->elf;
  // To check what libraries leave undefined, mold loads some that the output may not need.
  if (!elf_checks_libraries(elf) || !candidate->input->as_needed)
    elf_need(candidate->unit, candidate->input, candidate->reason);
  VEC_PUSH(elf->arena, &elf->needed, candidate->unit);
  const Globals *globals = unit_globals(candidate->unit);
  VEC_EACH (global, globals) {
    elf_entry(elf, global->name)->library_mentions = true;
    const Keys keys = is_definition(global) ? elf_library_keys(elf, global) : (Keys){0};
    for (size_t i = 0; i < keys.count; i++) {
      ElfEntry *entry = elf_entry(elf, keys.items[i]);
      const bool outranks =
          entry->resolution == RESOLVED_SHARED && is_weak(entry->global) && !is_weak(global);
      if ((entry->resolution == RESOLVED_NONE || outranks) && !entry->skips_libraries)
        elf_resolve_to(entry, RESOLVED_SHARED, candidate->unit, global);
    }
  }
}

static void load_object(MoldResolver *resolver, const Candidate *candidate) {
  const Globals *globals =
      elf_take(resolver->elf, candidate->unit, candidate->input, candidate->reason);
  VEC_EACH (global, globals)
    if (global->definition == SYMBOL_COMMON)
      VEC_PUSH(resolver->elf->arena, &resolver->commons, (Definer){candidate->unit, global});
    else if (is_definition(global))
      elf_define(resolver->elf, candidate->unit, global);
}

// Any definition wins over a common symbol, even a weak one or a library's.
static void load_commons(MoldResolver *resolver) {
  VEC_EACH (common, &resolver->commons) {
    ElfEntry *entry = elf_entry(resolver->elf, common->global->name);
    entry->used = true;
    if (entry->resolution == RESOLVED_NONE)
      elf_define(resolver->elf, common->unit, common->global);
  }
}

void elf_resolve_mold(ElfLink *elf) {
  MoldResolver resolver = {.elf = elf};
  elf_start_wrapping(elf);
  list_candidates(&resolver);
  if (!resolver.candidates.items)
    return;
  do {
    VEC_EACH (candidate, &resolver.candidates)
      contend_for_all(&resolver, candidate);
    follow_references(&resolver);
  } while (clear_owners(&resolver));
  VEC_EACH (candidate, &resolver.candidates) {
    if (candidate->reason.kind == REASON_NONE)
      continue;
    if (unit_is_shared(candidate->unit))
      load_library(&resolver, candidate);
    else
      load_object(&resolver, candidate);
  }
  load_commons(&resolver);
}
