// Extraction as GNU ld and gold do it. They go along the line once. At an archive they sweep its
// index and load each member that defines a name now undefined, and sweep again until nothing more
// loads. They never come back to it, except that a group repeats over its archives.
#include "link/elf/sweep.h"

static Shelf *shelf_of(Sweep *sweep, uint32_t mention_index, bool *is_new) {
  ElfLink *elf = sweep->elf;
  Source *source = elf->mentions.items[mention_index].source;
  *is_new = !source->state;
  if (*is_new)
    source->state = ARENA_NEW(elf->arena, Shelf);
  Shelf *shelf = source->state;
  if (shelf->group != sweep->group) {
    shelf->group = sweep->group;
    shelf->mentions.count = 0;
  }
  if (shelf->mentions.count == 0 || VEC_LAST(&shelf->mentions) < mention_index)
    VEC_PUSH(elf->arena, &shelf->mentions, mention_index);
  shelf->queued = false;
  return shelf;
}

static void offer_definition(Sweep *sweep, Shelf *shelf, uint32_t position, const Global *global) {
  sweep_offer(sweep, shelf, position, elf_key(sweep->elf, global));
  const Name second = elf_second_key(sweep->elf, global);
  if (second)
    sweep_offer(sweep, shelf, position, second);
}

// The name for which a definition pulls its unit now, or NO_NAME.
static Name pulling_name(Sweep *sweep, const Global *global, const Unit *unit) {
  const Name key = elf_key(sweep->elf, global);
  if (sweep_pulls(sweep, key, unit))
    return key;
  const Name second = elf_second_key(sweep->elf, global);
  return second && sweep_pulls(sweep, second, unit) ? second : NO_NAME;
}

static void look_at_index_entry(Sweep *sweep, const Mention *mention, const IndexEntry *listed) {
  ElfLink *elf = sweep->elf;
  Unit *unit = elf_unit(elf, mention->source->first + listed->member);
  if (unit->kept)
    return;
  const Global global = elf_index_global(elf, listed);
  const Name name = pulling_name(sweep, &global, unit);
  if (name)
    sweep_add_object(sweep, unit, mention->input, elf_reason(elf, name));
}

static void search_archive(Sweep *sweep, uint32_t mention_index) {
  ElfLink *elf = sweep->elf;
  const Mention *mention = &elf->mentions.items[mention_index];
  const ArchiveIndex *index = archive_index(mention->source->file->archive);
  bool is_new = false;
  Shelf *shelf = shelf_of(sweep, mention_index, &is_new);
  for (uint32_t i = 0; is_new && i < index->count; i++) {
    const Global global = elf_index_global(elf, &index->items[i]);
    offer_definition(sweep, shelf, i, &global);
  }
  while (rounds_start(&shelf->rounds)) {
    const uint32_t undefined_before = sweep->undefined_count;
    for (uint32_t position = 0; rounds_take(&shelf->rounds, &position);)
      look_at_index_entry(sweep, mention, &index->items[position]);
    if (elf->traits->needing == NEEDED_ON_ARRIVAL && sweep->undefined_count == undefined_before)
      break;
  }
  if (shelf->rounds.heap.count > 0)
    sweep_queue(sweep, shelf);
}

static void visit_library(Sweep *sweep, uint32_t mention_index) {
  ElfLink *elf = sweep->elf;
  const Mention *mention = &elf->mentions.items[mention_index];
  if (sweep_add_library(sweep, mention) || !sweep->group)
    return;
  bool is_new = false;
  Shelf *shelf = shelf_of(sweep, mention_index, &is_new);
  const Globals *globals = unit_globals(elf_library_of(elf, mention));
  for (size_t i = 0; is_new && i < globals->count; i++) {
    const Keys keys =
        is_definition(&globals->items[i]) ? elf_library_keys(elf, &globals->items[i]) : (Keys){0};
    for (size_t k = 0; k < keys.count; k++)
      sweep_offer(sweep, shelf, 0, keys.items[k]);
  }
}

// The objects between --start-lib and --end-lib. When gold loads one, or finds no global symbol in
// it, it moves the last into its slot and looks at that slot again.
typedef struct Range {
  Shelf shelf;
  const Mention *mentions;
  uint32_t *object_at; // by slot
  uint32_t count;      // of those not loaded
} Range;

static void vacate_slot(Sweep *sweep, Range *range, uint32_t slot) {
  range->object_at[slot] = range->object_at[--range->count];
  range->shelf.slot_of[range->object_at[slot]] = slot;
  range->shelf.rounds.next = slot;
  rounds_add(sweep->elf->arena, &range->shelf.rounds, slot);
}

static void look_at_slot(Sweep *sweep, Range *range, uint32_t slot) {
  ElfLink *elf = sweep->elf;
  const Mention *mention = &range->mentions[range->object_at[slot]];
  Unit *unit = elf_unit(elf, mention->source->first);
  const Globals *globals = elf_globals(elf, unit);
  if (globals->count == 0)
    vacate_slot(sweep, range, slot);
  VEC_EACH (global, globals) {
    const Name name = is_definition(global) ? pulling_name(sweep, global, unit) : NO_NAME;
    if (!name)
      continue;
    vacate_slot(sweep, range, slot);
    sweep_add_object(sweep, unit, mention->input, elf_reason(elf, name));
    return;
  }
}

static void search_range(Sweep *sweep, const Mention *mentions, uint32_t count) {
  ElfLink *elf = sweep->elf;
  Range *range = ARENA_NEW(elf->arena, Range);
  *range = (Range){.shelf = {.slot_of = ARENA_ARRAY(elf->arena, uint32_t, count)},
                   .mentions = mentions,
                   .object_at = ARENA_ARRAY(elf->arena, uint32_t, count),
                   .count = count};
  for (uint32_t i = 0; i < count; i++) {
    range->object_at[i] = range->shelf.slot_of[i] = i;
    const Globals *globals = elf_globals(elf, elf_unit(elf, mentions[i].source->first));
    if (globals->count == 0)
      rounds_add(elf->arena, &range->shelf.rounds, i);
    VEC_EACH (global, globals)
      if (is_definition(global))
        offer_definition(sweep, &range->shelf, i, global);
  }
  while (rounds_start(&range->shelf.rounds))
    for (uint32_t slot = 0; rounds_take(&range->shelf.rounds, &slot);)
      if (slot < range->count)
        look_at_slot(sweep, range, slot);
}

static bool is_lazy_object(const ElfLink *elf, const Mention *mention) {
  return mention->source->file->kind == FILE_OBJECT && mention_is_lazy(elf, mention);
}

static bool continue_one_range(const ElfLink *elf, const Mention *first, const Mention *second) {
  return is_lazy_object(elf, first) && is_lazy_object(elf, second) &&
         first->input->lazy_range == second->input->lazy_range;
}

// The first object of a range stands for all of it.
static void visit_lazy_object(Sweep *sweep, uint32_t index) {
  const ElfLink *elf = sweep->elf;
  const Mention *first = &elf->mentions.items[index];
  if (index > 0 && continue_one_range(elf, first - 1, first))
    return;
  uint32_t count = 1;
  while (index + count < elf->mentions.count && continue_one_range(elf, first, first + count))
    count++;
  search_range(sweep, first, count);
}

static bool acts_in_place(const ElfLink *elf, const GnuWant *want) {
  return want->kind == WANT_EXTERN ||
         (want->kind == WANT_EXPRESSION && elf->traits->assigns_in_place);
}

// Acts on the wants that stand before the input at `position`, and on the rest of those in
// `ended_group`, unless that is 0.
static void pass_wants(Sweep *sweep, uint32_t position, uint32_t ended_group) {
  ElfLink *elf = sweep->elf;
  const GnuOptions *options = elf->options;
  for (; sweep->next_want < options->wants.count; sweep->next_want++) {
    const GnuWant *want = &options->wants.items[sweep->next_want];
    if (want->next_input > position && (!ended_group || want->group != ended_group))
      break;
    if (acts_in_place(elf, want))
      sweep_ask(sweep, elf_intern(elf, "", want->symbol), want);
  }
}

// GNU ld cannot work out an alias of a name that is undefined so far, or only common.
static bool has_value(ElfLink *elf, const char *symbol) {
  const Holder holder = elf_entry(elf, elf_intern(elf, "", symbol))->holder;
  return holder != HELD_BY_NOTHING && holder != HELD_BY_COMMON;
}

// Acts on the scripts and --defsym options that stand before the input at `position`.
static void pass_options(Sweep *sweep, uint32_t position) {
  ElfLink *elf = sweep->elf;
  const GnuOptions *options = elf->options;
  pass_wants(sweep, position, 0);
  for (; elf->traits->assigns_in_place && sweep->next_assignment < options->assignments.count;
       sweep->next_assignment++) {
    const GnuAssignment *assignment = &options->assignments.items[sweep->next_assignment];
    if (assignment->next_input > position)
      break;
    const char *alias = assignment->alias_of;
    if (!assignment->provided &&
        (!alias || !elf_entry(elf, elf_intern(elf, "", assignment->symbol))->seen ||
         has_value(elf, alias)))
      elf_assign(elf, assignment);
  }
}

static void visit(Sweep *sweep, uint32_t index) {
  ElfLink *elf = sweep->elf;
  const Mention *mention = &elf->mentions.items[index];
  pass_options(sweep, mention->position);
  if (mention_is_library(mention)) {
    visit_library(sweep, index);
  } else if (is_lazy_object(elf, mention)) {
    visit_lazy_object(sweep, index);
  } else if (mention_is_lazy(elf, mention)) {
    search_archive(sweep, index);
  } else {
    for (uint32_t i = 0; i < mention->source->count; i++)
      sweep_add_object(sweep, elf_unit(elf, mention->source->first + i), mention->input,
                       mention_reason(mention));
  }
}

// Gives the index of the first mention after the group. Later rounds hold only searchable shelves.
static uint32_t visit_group(Sweep *sweep, uint32_t first) {
  ElfLink *elf = sweep->elf;
  sweep->group = elf->mentions.items[first].input->group;
  sweep->group_rounds = (Rounds){0};
  uint32_t undefined_before = sweep->undefined_count;
  uint32_t end = first;
  for (; end < elf->mentions.count && elf->mentions.items[end].input->group == sweep->group; end++)
    visit(sweep, end);
  pass_wants(sweep, 0, sweep->group);
  while (sweep->undefined_count != undefined_before && rounds_start(&sweep->group_rounds)) {
    undefined_before = sweep->undefined_count;
    for (uint32_t index = 0; rounds_take(&sweep->group_rounds, &index);)
      visit(sweep, index);
  }
  sweep->group = 0;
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

void elf_extract_by_sweep(ElfLink *elf) {
  Sweep sweep = {.elf = elf,
                 .latest_offers = {.arena = elf->arena, .record_size = sizeof(uint32_t)}};
  elf_start_wrapping(elf);
  VEC_EACH (want, &elf->options->wants)
    if (!acts_in_place(elf, want))
      sweep_ask(&sweep, elf_intern(elf, "", want->symbol), want);
  const Name entry_point = elf_entry_point(elf);
  if (entry_point)
    sweep_ask(&sweep, entry_point, NULL);
  for (uint32_t i = 0; i < elf->mentions.count;) {
    if (elf->mentions.items[i].input->group)
      i = visit_group(&sweep, i);
    else
      visit(&sweep, i++);
  }
  pass_options(&sweep, UINT32_MAX);
  list_libraries(elf);
}
