// Symbol resolution as GNU ld and gold do it: once along the line, from left to right. At an
// archive they go down its index and load each member that defines a name undefined at that moment,
// and start over until nothing more loads. They never come back to it, except that a group repeats
// over its archives. With `f` defined in both archives:
//
//   liba.a main.o libb.a   nothing is undefined at liba.a, so f comes from libb.a
//   liba.a main.o          f stays undefined
//
// No member is loaded for its initializers, which is how a registrar gets lost.
//
// The passes over an index are not made literally, as that takes quadratic time. Each index entry
// is filed under its name once, and rounds.h hands out only the entries whose name has changed, in
// the order in which the passes would reach them. No section is read and no address is assigned.
#include "link/elf/resolve_bfd.h"

static LazyFile *lazy_file_of(BfdResolver *resolver, uint32_t mention_index, bool *is_new) {
  ElfLink *elf = resolver->elf;
  Source *source = elf->mentions.items[mention_index].source;
  *is_new = !source->state;
  if (*is_new)
    source->state = ARENA_NEW(elf->arena, LazyFile);
  LazyFile *lazy_file = source->state;
  if (lazy_file->group != resolver->group) {
    lazy_file->group = resolver->group;
    lazy_file->mentions.count = 0;
  }
  if (lazy_file->mentions.count == 0 || VEC_LAST(&lazy_file->mentions) < mention_index)
    VEC_PUSH(elf->arena, &lazy_file->mentions, mention_index);
  lazy_file->queued = false;
  return lazy_file;
}

static void add_lazy_definition(BfdResolver *resolver, LazyFile *lazy_file, uint32_t position,
                                const Global *global) {
  resolver_add_lazy(resolver, lazy_file, position, elf_key(resolver->elf, global));
  const Name second = elf_second_key(resolver->elf, global);
  if (second)
    resolver_add_lazy(resolver, lazy_file, position, second);
}

// The name for which a definition pulls its unit now, or NO_NAME.
static Name pulling_name(BfdResolver *resolver, const Global *global, const Unit *unit) {
  const Name key = elf_key(resolver->elf, global);
  if (resolver_pulls(resolver, key, unit))
    return key;
  const Name second = elf_second_key(resolver->elf, global);
  return second && resolver_pulls(resolver, second, unit) ? second : NO_NAME;
}

static void look_at_index_entry(BfdResolver *resolver, const ElfMention *mention,
                                const IndexEntry *listed) {
  ElfLink *elf = resolver->elf;
  Unit *unit = elf_unit(elf, mention->source->first + listed->member);
  if (unit->kept)
    return;
  const Global global = elf_index_global(elf, listed);
  const Name name = pulling_name(resolver, &global, unit);
  if (name)
    resolver_add_object(resolver, unit, mention->input, elf_reason(elf, name));
}

static void search_archive(BfdResolver *resolver, uint32_t mention_index) {
  ElfLink *elf = resolver->elf;
  const ElfMention *mention = &elf->mentions.items[mention_index];
  const ArchiveIndex *index = archive_index(mention->source->file->archive);
  bool is_new = false;
  LazyFile *lazy_file = lazy_file_of(resolver, mention_index, &is_new);
  for (uint32_t i = 0; is_new && i < index->count; i++) {
    const Global global = elf_index_global(elf, &index->items[i]);
    add_lazy_definition(resolver, lazy_file, i, &global);
  }
  while (rounds_start(&lazy_file->rounds)) {
    const uint32_t undefined_before = resolver->undefined_count;
    for (uint32_t position = 0; rounds_take(&lazy_file->rounds, &position);)
      look_at_index_entry(resolver, mention, &index->items[position]);
    if (elf->traits->as_needed_rule == NEEDED_ON_ARRIVAL &&
        resolver->undefined_count == undefined_before)
      break;
  }
  if (lazy_file->rounds.heap.count > 0)
    resolver_queue(resolver, lazy_file);
}

static void visit_library(BfdResolver *resolver, uint32_t mention_index) {
  ElfLink *elf = resolver->elf;
  const ElfMention *mention = &elf->mentions.items[mention_index];
  if (resolver_add_library(resolver, mention) || !resolver->group)
    return;
  bool is_new = false;
  LazyFile *lazy_file = lazy_file_of(resolver, mention_index, &is_new);
  const Globals *globals = unit_globals(elf_library_of(elf, mention));
  for (size_t i = 0; is_new && i < globals->count; i++) {
    const Keys keys =
        is_definition(&globals->items[i]) ? elf_library_keys(elf, &globals->items[i]) : (Keys){0};
    for (size_t k = 0; k < keys.count; k++)
      resolver_add_lazy(resolver, lazy_file, 0, keys.items[k]);
  }
}

// The objects between --start-lib and --end-lib. When gold loads one, or finds no global symbol in
// it, it moves the last into its slot and looks at that slot again.
typedef struct Range {
  LazyFile lazy_file;
  const ElfMention *mentions;
  uint32_t *object_at; // by slot
  uint32_t count;      // of those not loaded
} Range;

static void vacate_slot(BfdResolver *resolver, Range *range, uint32_t slot) {
  range->object_at[slot] = range->object_at[--range->count];
  range->lazy_file.slot_of[range->object_at[slot]] = slot;
  range->lazy_file.rounds.next = slot;
  rounds_add(resolver->elf->arena, &range->lazy_file.rounds, slot);
}

static void look_at_slot(BfdResolver *resolver, Range *range, uint32_t slot) {
  ElfLink *elf = resolver->elf;
  const ElfMention *mention = &range->mentions[range->object_at[slot]];
  Unit *unit = elf_unit(elf, mention->source->first);
  const Globals *globals = elf_globals(elf, unit);
  if (globals->count == 0)
    vacate_slot(resolver, range, slot);
  VEC_EACH (global, globals) {
    const Name name = is_definition(global) ? pulling_name(resolver, global, unit) : NO_NAME;
    if (!name)
      continue;
    vacate_slot(resolver, range, slot);
    resolver_add_object(resolver, unit, mention->input, elf_reason(elf, name));
    return;
  }
}

static void search_range(BfdResolver *resolver, const ElfMention *mentions, uint32_t count) {
  ElfLink *elf = resolver->elf;
  Range *range = ARENA_NEW(elf->arena, Range);
  *range = (Range){.lazy_file = {.slot_of = ARENA_ARRAY(elf->arena, uint32_t, count)},
                   .mentions = mentions,
                   .object_at = ARENA_ARRAY(elf->arena, uint32_t, count),
                   .count = count};
  for (uint32_t i = 0; i < count; i++) {
    range->object_at[i] = range->lazy_file.slot_of[i] = i;
    const Globals *globals = elf_globals(elf, elf_unit(elf, mentions[i].source->first));
    if (globals->count == 0)
      rounds_add(elf->arena, &range->lazy_file.rounds, i);
    VEC_EACH (global, globals)
      if (is_definition(global))
        add_lazy_definition(resolver, &range->lazy_file, i, global);
  }
  while (rounds_start(&range->lazy_file.rounds))
    for (uint32_t slot = 0; rounds_take(&range->lazy_file.rounds, &slot);)
      if (slot < range->count)
        look_at_slot(resolver, range, slot);
}

static bool is_lazy_object(const ElfLink *elf, const ElfMention *mention) {
  return mention->source->file->kind == FILE_OBJECT && mention_is_lazy(elf, mention);
}

static bool continue_one_range(const ElfLink *elf, const ElfMention *first,
                               const ElfMention *second) {
  return is_lazy_object(elf, first) && is_lazy_object(elf, second) &&
         first->input->lazy_range == second->input->lazy_range;
}

// The first object of a range stands for all of it.
static void visit_lazy_object(BfdResolver *resolver, uint32_t index) {
  const ElfLink *elf = resolver->elf;
  const ElfMention *first = &elf->mentions.items[index];
  if (index > 0 && continue_one_range(elf, first - 1, first))
    return;
  uint32_t count = 1;
  while (index + count < elf->mentions.count && continue_one_range(elf, first, first + count))
    count++;
  search_range(resolver, first, count);
}

// GNU ld wants the symbols of an expression as it evaluates that; see script.c.
static bool is_heeded(const ElfLink *elf, const GnuWant *want) {
  return want->kind != WANT_EXPRESSION || !elf->traits->assigns_in_place;
}

static bool acts_in_place(const GnuWant *want) {
  return want->kind == WANT_EXTERN || (want->kind == WANT_EXPRESSION && want->is_among_inputs);
}

static bool stands_before(uint32_t next_input, uint32_t group, uint32_t position,
                          uint32_t ended_group) {
  return next_input <= position || (ended_group && group == ended_group);
}

static void evaluate(BfdResolver *resolver, const GnuAssignment *assignment) {
  static const GnuWant expression = {.kind = WANT_EXPRESSION};
  const Strings *reads = elf_assign_in_place(resolver->elf, assignment);
  VEC_EACH (symbol, reads)
    resolver_ask(resolver, elf_intern(resolver->elf, "", *symbol), &expression);
}

// Acts on the scripts and --defsym options that stand before the input at `position`, and on the
// rest of those in `ended_group`, unless that is 0.
static void pass_options(BfdResolver *resolver, uint32_t position, uint32_t ended_group) {
  ElfLink *elf = resolver->elf;
  const GnuOptions *options = elf->options;
  for (; resolver->next_want < options->wants.count; resolver->next_want++) {
    const GnuWant *want = &options->wants.items[resolver->next_want];
    if (!stands_before(want->next_input, want->group, position, ended_group))
      break;
    if (is_heeded(elf, want) && acts_in_place(want))
      resolver_ask(resolver, elf_intern(elf, "", want->symbol), want);
  }
  for (; elf->traits->assigns_in_place && resolver->next_assignment < options->assignments.count;
       resolver->next_assignment++) {
    const GnuAssignment *assignment = &options->assignments.items[resolver->next_assignment];
    if (!stands_before(assignment->next_input, assignment->group, position, ended_group))
      break;
    evaluate(resolver, assignment);
  }
}

static void visit(BfdResolver *resolver, uint32_t index) {
  ElfLink *elf = resolver->elf;
  const ElfMention *mention = &elf->mentions.items[index];
  pass_options(resolver, mention->position, 0);
  if (mention_is_library(mention)) {
    visit_library(resolver, index);
  } else if (is_lazy_object(elf, mention)) {
    visit_lazy_object(resolver, index);
  } else if (mention_is_lazy(elf, mention)) {
    search_archive(resolver, index);
  } else {
    for (uint32_t i = 0; i < mention->source->count; i++)
      resolver_add_object(resolver, elf_unit(elf, mention->source->first + i), mention->input,
                          mention_reason(mention));
  }
}

// A script inside a group is gone through in each round, so a PROVIDE may be needed only now.
static bool start_round(BfdResolver *resolver, size_t first_assignment) {
  for (size_t i = first_assignment; i < resolver->next_assignment; i++) {
    const GnuAssignment *assignment = &resolver->elf->options->assignments.items[i];
    if (assignment->provided && assignment->group == resolver->group)
      evaluate(resolver, assignment);
  }
  return rounds_start(&resolver->group_rounds);
}

// Gives the index of the first mention after the group. Later rounds hold only lazy files.
static uint32_t visit_group(BfdResolver *resolver, uint32_t first) {
  ElfLink *elf = resolver->elf;
  resolver->group = elf->mentions.items[first].input->group;
  resolver->group_rounds = (Rounds){0};
  uint32_t undefined_before = resolver->undefined_count;
  const size_t first_assignment = resolver->next_assignment;
  uint32_t end = first;
  for (; end < elf->mentions.count && elf->mentions.items[end].input->group == resolver->group;
       end++)
    visit(resolver, end);
  pass_options(resolver, 0, resolver->group);
  while (resolver->undefined_count != undefined_before && start_round(resolver, first_assignment)) {
    undefined_before = resolver->undefined_count;
    for (uint32_t index = 0; rounds_take(&resolver->group_rounds, &index);)
      visit(resolver, index);
  }
  resolver->group = 0;
  return end;
}

// In the order of the line, even where a group came back for one of them.
static void list_libraries(ElfLink *elf) {
  VEC_EACH (mention, &elf->mentions) {
    Unit *library = mention_is_library(mention) ? elf_library_of(elf, mention) : NULL;
    if (library && elf_state(elf, library)->position == mention->position + 1)
      VEC_PUSH(elf->arena, &elf->needed, library);
  }
}

void elf_resolve_bfd(ElfLink *elf) {
  BfdResolver resolver = {.elf = elf,
                          .latest_lazy = {.arena = elf->arena, .record_size = sizeof(uint32_t)}};
  elf_start_wrapping(elf);
  VEC_EACH (want, &elf->options->wants)
    if (is_heeded(elf, want) && !acts_in_place(want))
      resolver_ask(&resolver, elf_intern(elf, "", want->symbol), want);
  const Name entry_point = elf_entry_point(elf);
  if (entry_point)
    resolver_ask(&resolver, entry_point, NULL);
  for (uint32_t i = 0; i < elf->mentions.count;) {
    if (elf->mentions.items[i].input->group)
      i = visit_group(&resolver, i);
    else
      visit(&resolver, i++);
  }
  pass_options(&resolver, UINT32_MAX, 0);
  list_libraries(elf);
}
