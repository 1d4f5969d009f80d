// What a script's assignments and assertions do to the symbol table.
//
// GNU ld evaluates each assignment where it stands on the line, and wants only the symbols that it
// reads on the way: one side of a choice, and nothing of a PROVIDE that is not needed by then. gold
// and lld want every symbol that a script spells, and evaluate once all inputs are read; since
// version 19, lld leaves out those of a PROVIDE that nothing needs.
#include "link/elf/state.h"

// One pass over the assignments, in their order.
typedef struct Pass {
  ElfLink *elf;
  Map *assigned; // symbol -> Evaluation
  bool after_collection;
} Pass;

static ElfEntry *entry_named(ElfLink *elf, const char *symbol) {
  return elf_entry(elf, elf_intern(elf, "", symbol));
}

static bool has_become_undefined(ElfLink *elf, const char *symbol) {
  const ElfEntry *entry = entry_named(elf, symbol);
  return elf->traits->undefines_collected && is_defined_by_object(entry) &&
         elf_is_collected(elf, (Definer){elf_unit(elf, entry->unit), entry->global});
}

static bool is_defined(void *context, const char *symbol) {
  const Pass *pass = context;
  ElfLink *elf = pass->elf;
  const ElfEntry *entry = entry_named(elf, symbol);
  if (!is_defined_by_object(entry))
    return map_get_str(pass->assigned, symbol) ||
           (entry->resolution == RESOLVED_SHARED && elf->traits->assigns_in_place);
  return !pass->after_collection || !has_become_undefined(elf, symbol);
}

static const uint64_t *constant(void *context, const char *symbol) {
  const Evaluation *value = map_get_str(((const Pass *)context)->assigned, symbol);
  return value && value->is_constant ? &value->number : NULL;
}

static Evaluation *evaluate(Pass *pass, const Expression *expression) {
  const SymbolFacts facts = {is_defined, constant, pass,
                             pass->elf->traits->resolver_kind == RESOLVER_LLD};
  Evaluation *value = ARENA_NEW(pass->elf->arena, Evaluation);
  *value = expression_evaluate(pass->elf->arena, expression, &facts);
  return value;
}

static void record(Pass *pass, const char *symbol, Evaluation *value) {
  *map_slot_str(pass->elf->arena, pass->assigned, symbol) = value;
}

// GNU ld cannot work out a name that is undefined so far, or only common.
static bool has_value(ElfLink *elf, const Evaluation *value) {
  VEC_EACH (symbol, &value->reads) {
    const ElfEntry *entry = entry_named(elf, *symbol);
    if ((entry->resolution == RESOLVED_NONE && !entry->settled) ||
        entry->resolution == RESOLVED_COMMON)
      return false;
  }
  return true;
}

static bool is_choice(const GnuAssignment *assignment) {
  return VEC_LAST(&assignment->value).kind == TERM_CHOOSE;
}

const Strings *elf_assign_in_place(ElfLink *elf, const GnuAssignment *assignment) {
  static const Strings none = {0};
  ElfEntry *entry = entry_named(elf, assignment->symbol);
  if (assignment->provided &&
      (!entry->seen || entry->resolution != RESOLVED_NONE || entry->settled))
    return &none;
  Pass pass = {elf, &elf->assigned_in_place, false};
  Evaluation *value = evaluate(&pass, &assignment->value);
  if (assignment->provided)
    *map_slot_str(elf->arena, &elf->provided, assignment->symbol) = (void *)assignment;
  if (!has_value(elf, value) && (entry->seen || assignment->provided))
    return &value->reads;
  record(&pass, assignment->symbol, value);
  // A choice is made again at the end, and may then fall on an object's own definition.
  if (is_choice(assignment))
    entry->settled = true;
  else
    elf_assign(elf, assignment->symbol, value->alias_of);
  return &value->reads;
}

bool elf_needs_provide(ElfLink *elf, const char *symbol) {
  const ElfEntry *entry = entry_named(elf, symbol);
  return entry->resolution <= RESOLVED_SHARED && (entry->seen || entry->asked);
}

static void add_symbols(Arena *arena, const Expression *expression, Strings *symbols) {
  VEC_EACH (term, expression)
    if (term->kind == TERM_SYMBOL)
      VEC_PUSH(arena, symbols, term->name);
}

// A PROVIDE may be needed only by another, above or below it, or by an assertion.
static void find_needed_provides(ElfLink *elf) {
  Map first = {0};
  Strings pending = {0};
  VEC_EACH (assignment, &elf->options->assignments) {
    void **slot = map_slot_str(elf->arena, &first, assignment->symbol);
    *slot = *slot ? *slot : assignment;
    if (!assignment->provided || elf_needs_provide(elf, assignment->symbol))
      VEC_PUSH(elf->arena, &pending, assignment->symbol);
  }
  VEC_EACH (use, &elf->options->uses)
    add_symbols(elf->arena, &use->value, &pending);
  Map visited = {0};
  while (pending.count > 0) {
    const char *symbol = pending.items[--pending.count];
    GnuAssignment *assignment = map_get_str(&first, symbol);
    if (!assignment || !map_add_str(elf->arena, &visited, symbol) ||
        (assignment->provided && entry_named(elf, symbol)->resolution > RESOLVED_SHARED &&
         !map_get_str(&elf->provided, symbol)))
      continue;
    if (assignment->provided)
      *map_slot_str(elf->arena, &elf->provided, symbol) = assignment;
    add_symbols(elf->arena, &assignment->value, &pending);
  }
}

void elf_assign_all(ElfLink *elf) {
  Pass pass = {elf, &elf->assigned, false};
  find_needed_provides(elf);
  VEC_EACH (assignment, &elf->options->assignments) {
    if (assignment->provided && map_get_str(&elf->provided, assignment->symbol) != assignment)
      continue;
    Evaluation *value = evaluate(&pass, &assignment->value);
    strings_append(elf->arena, &elf->script_reads, &value->reads);
    if (str_equal(value->alias_of, assignment->symbol) && is_choice(assignment))
      continue;
    record(&pass, assignment->symbol, value);
    elf_assign(elf, assignment->symbol, value->alias_of);
  }
}

Strings elf_check_script(ElfLink *elf, Faults *faults) {
  Pass pass = {elf, &elf->assigned, true};
  Strings reads = {0};
  strings_append(elf->arena, &reads, &elf->script_reads);
  VEC_EACH (assignment, &elf->options->assignments)
    if (assignment->provided && has_become_undefined(elf, assignment->symbol))
      strings_append(elf->arena, &reads, &evaluate(&pass, &assignment->value)->reads);
  VEC_EACH (use, &elf->options->uses) {
    const Evaluation *value = evaluate(&pass, &use->value);
    strings_append(elf->arena, &reads, &value->reads);
    if (use->message && value->is_constant && !value->number)
      VEC_PUSH(elf->arena, faults, (Fault){.kind = FAULT_REFUSED, .subject = use->message});
  }
  VEC_EACH (symbol, &reads)
    if (has_become_undefined(elf, *symbol))
      VEC_PUSH(elf->arena, faults, (Fault){.kind = FAULT_UNDEFINED, .subject = *symbol});
  return reads;
}
