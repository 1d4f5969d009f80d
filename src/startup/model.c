// What the runtime's own functions do to values: allocating, copying and building strings.
#include "startup/walk.h"

enum {
  LARGEST_FILL = 512,
  LONGEST_STRING = 4096
};

static Value allocate(Walk *walk) {
  walk->awaits_result = false;
  return memory_add_region(&walk->memory, REGION_HEAP);
}

static Value length_at(Walk *walk, Value address) {
  const char *text = memory_text(&walk->memory, address);
  if (text)
    return value_number((int64_t)strlen(text));
  const Value first = memory_read(&walk->memory, address, 1);
  return value_is_number(first) && first.offset == 0 ? first : (Value){0};
}

static Value distance(Value start, Value end) {
  return start.region == end.region && start.region >= FIRST_REGION
             ? value_number((int64_t)((uint64_t)end.offset - (uint64_t)start.offset))
             : (Value){0};
}

// Characters that go where a stored pointer leads may be filling a stream's buffer.
static void pour_text(Walk *walk, const Thread *thread, Value to, const Cargo *cargo) {
  const size_t handovers = walk->handovers.count;
  walk_pour(walk, thread, to, cargo);
  if (walk->handovers.count > handovers && memory_region(&walk->memory, to)->is_loaded)
    VEC_LAST(&walk->handovers).is_certain = false;
}

static void copy(Walk *walk, const Thread *thread, Value to, Value from, Value size) {
  Memory *memory = &walk->memory;
  const Region *source = memory_region(memory, from);
  if (!memory_region(memory, to) || !source)
    return;
  const bool exact =
      value_is_number(size) && source->kind != REGION_DERIVED && source->kind != REGION_ARGUMENT;
  if (!exact || walk_is_shared(walk, thread, memory_root(memory, to))) {
    const Cargo cargo = walk_gather(walk, from);
    pour_text(walk, thread, to, &cargo);
  }
  if (!exact)
    return;
  walk_store(walk, thread, to, (Value){.region = NUMBER_VALUE, .blanks = 0xff}, 1);
  memory_copy(memory, to, from, (uint64_t)size.offset);
  // What an array starts out with is as good as a literal.
  const char *text = memory_is(memory, from, REGION_STATIC) ? memory_text(memory, from) : NULL;
  for (int64_t i = 0;
       text && source->section->kind == SECTION_DATA && i < size.offset && (i == 0 || text[i - 1]);
       i++)
    memory_store(memory, value_plus(to, i), value_number((uint8_t)text[i]), 1);
  walk->steps += (uint64_t)size.offset / CELL_SIZE % LONGEST_STRING;
}

static void fill(Walk *walk, const Thread *thread, Value to, Value byte, Value size) {
  if (!value_is_number(size) || !value_is_number(byte) || byte.offset != 0)
    return;
  for (int64_t at = 0; at < size.offset && at < LARGEST_FILL; at += CELL_SIZE)
    walk_store(walk, thread, value_plus(to, at), byte,
               size.offset - at < CELL_SIZE ? (unsigned)(size.offset - at) : CELL_SIZE);
}

static Value duplicate(Walk *walk, Value from) {
  const Value result = memory_add_region(&walk->memory, REGION_DERIVED);
  const Cargo cargo = walk_gather(walk, from);
  memory_region(&walk->memory, result)->carried =
      cargo_condense(walk->arena, &cargo, 0, walk->memory.clock);
  return result;
}

static void insert(Walk *walk, const Thread *thread, Value node, Value container) {
  const Cargo cargo = walk_gather(walk, node);
  const Value root = memory_root(&walk->memory, container);
  if (walk_is_shared(walk, thread, root))
    walk_pour(walk, thread, container, &cargo);
  else if (memory_region(&walk->memory, container))
    walk_store(walk, thread, value_plus(container, CELL_SIZE), node, CELL_SIZE);
  Region *region = memory_region(&walk->memory, node);
  if (region && region->root.region == UNKNOWN_VALUE && region->kind != REGION_STACK)
    region->root = root;
}

// A swap that compares first is taken to succeed.
static Value swap(Walk *walk, Thread *thread, Value pointer, Value place) {
  const Value old = walk_load(walk, thread, place, CELL_SIZE);
  walk_store(walk, thread, place, pointer, CELL_SIZE);
  return old;
}

// The characters of a string, as far as they are known.
typedef struct Characters {
  Value data;
  Value length;
} Characters;

static Characters characters_of(Walk *walk, Thread *thread, Value string) {
  return (Characters){walk_load(walk, thread, string, CELL_SIZE),
                      walk_load(walk, thread, value_plus(string, CELL_SIZE), CELL_SIZE)};
}

static Characters source_of(Walk *walk, Thread *thread, RuntimeRole role, const Value *values) {
  switch (role) {
  case ROLE_STRING_FROM_TEXT:
  case ROLE_STRING_ADD_TEXT:
    return (Characters){values[1], length_at(walk, values[1])};
  case ROLE_STRING_FROM_COUNTED:
  case ROLE_STRING_ADD_COUNTED:
    return (Characters){values[1], values[2]};
  case ROLE_STRING_FROM_RANGE:
    return (Characters){values[1], distance(values[1], values[2])};
  case ROLE_STRING_REPLACE:
    return (Characters){values[3], values[4]};
  case ROLE_STRING_EMPTY:
    return (Characters){{0}, value_number(0)};
  default:
    return characters_of(walk, thread, values[1]);
  }
}

static bool is_measured(Characters characters) {
  return value_is_number(characters.length) && (uint64_t)characters.length.offset < LONGEST_STRING;
}

// Gives the string new storage that holds `first`, then `second`.
static void set_string(Walk *walk, Thread *thread, Value string, Characters first,
                       Characters second) {
  Memory *memory = &walk->memory;
  const Value data = memory_add_region(memory, REGION_HEAP);
  Value length = {0};
  if (is_measured(first) && is_measured(second)) {
    length = value_plus(first.length, second.length.offset);
    memory_store(memory, value_plus(data, length.offset), value_number(0), 1);
    copy(walk, thread, data, first.data, first.length);
    copy(walk, thread, value_plus(data, first.length.offset), second.data, second.length);
  } else {
    Arguments both = {.values = {first.data, second.data}, .present = 3};
    const Cargo cargo = walk_cargo_of(walk, &both, 3);
    walk_pour(walk, thread, data, &cargo);
  }
  walk_store(walk, thread, string, data, CELL_SIZE);
  walk_store(walk, thread, value_plus(string, CELL_SIZE), length, CELL_SIZE);
  for (int64_t at = 2; at < 4; at++)
    walk_store(walk, thread, value_plus(string, at * CELL_SIZE), value_number(0), CELL_SIZE);
}

static void model_string(Walk *walk, Thread *thread, RuntimeRole role, const Value *values) {
  const Characters nothing = {{0}, value_number(0)};
  const Characters source = source_of(walk, thread, role, values);
  const bool inserts =
      role == ROLE_STRING_REPLACE && value_is_number(values[2]) && values[2].offset == 0;
  if (role >= ROLE_STRING_ADD_TEXT)
    set_string(walk, thread, values[0], characters_of(walk, thread, values[0]), source);
  else
    set_string(walk, thread, values[0], source,
               inserts ? characters_of(walk, thread, values[0]) : nothing);
}

// A constructor has just run if the variable whose destructor is arranged has been given nulls.
// That is noted even where the same initializer has used the variable before.
static void note_construction(Walk *walk, Value variable) {
  if (walk->level > 0 || !memory_is(&walk->memory, variable, REGION_STATIC))
    return;
  const Target target = memory_target(&walk->memory, variable);
  const Symbol *symbol = target_symbol(target);
  bool has_null = false;
  for (int64_t at = 0; symbol && (uint64_t)at < symbol->size && at < 8 * (int64_t)CELL_SIZE;
       at += CELL_SIZE) {
    const Cell *cell = memory_peek(&walk->memory, value_plus(variable, at));
    has_null |= cell && value_is_number(cell->value) && cell->value.offset == 0;
  }
  if (has_null && target.object == walk->home && !str_starts_with(symbol->name, "_ZZ"))
    VEC_PUSH(walk->arena, &walk->accesses,
             (Access){.target = target, .writes = true, .whole = true, .constructs = true});
}

static void note_destructor(Walk *walk, Value function) {
  if (walk->level == 0 && memory_is(&walk->memory, function, REGION_STATIC))
    VEC_PUSH(walk->arena, &walk->entered, memory_target(&walk->memory, function));
}

static Value model_guard(Walk *walk, Thread *thread, RuntimeRole role, Value guard) {
  if (!memory_is(&walk->memory, guard, REGION_STATIC))
    return (Value){0};
  if (role == ROLE_GUARD_LEAVE)
    memory_store(&walk->memory, guard, value_number(1), 1);
  else
    walk_enter_guard(walk, thread, guard);
  return value_number(1);
}

static Value model_text(Walk *walk, Thread *thread, RuntimeRole role, Arguments *arguments) {
  const Value *values = arguments->values;
  if (role == ROLE_COPY) {
    copy(walk, thread, values[0], values[1], values[2]);
  } else if (role == ROLE_COPY_RANGE) {
    copy(walk, thread, values[0], values[1], distance(values[1], values[2]));
  } else if (role == ROLE_FILL) {
    fill(walk, thread, values[0], values[1], values[2]);
  } else if (role == ROLE_COPY_TEXT) {
    const Value length = length_at(walk, values[1]);
    copy(walk, thread, values[0], values[1],
         value_is_number(length) ? value_plus(length, 1) : length);
  } else if (role == ROLE_FORMAT) {
    Cargo cargo = walk_cargo_of(walk, arguments, arguments->present & (ArgumentSet)~1U);
    cargo.partial = true;
    pour_text(walk, thread, values[0], &cargo);
  } else {
    model_string(walk, thread, role, values);
  }
  return values[0];
}

Value walk_model(Walk *walk, Thread *thread, RuntimeRole role, Arguments *arguments) {
  const Value first = arguments->values[0];
  switch (role) {
  case ROLE_NONE:
  case ROLE_INERT:
  case ROLE_NO_RETURN:
  case ROLE_STACK_PROBE:
    return (Value){0};
  case ROLE_ALLOCATE:
    return allocate(walk);
  case ROLE_PLACE:
    return arguments->values[1];
  case ROLE_AT_EXIT:
    note_destructor(walk, first);
    note_construction(walk, arguments->values[1]);
    return value_number(0);
  case ROLE_GUARD_ENTER:
  case ROLE_GUARD_LEAVE:
    return model_guard(walk, thread, role, first);
  case ROLE_LENGTH:
    return length_at(walk, first);
  case ROLE_DUPLICATE:
    return duplicate(walk, first);
  case ROLE_TREE_INSERT:
    insert(walk, thread, arguments->values[1], arguments->values[3]);
    return (Value){0};
  case ROLE_LIST_INSERT:
    insert(walk, thread, first, arguments->values[1]);
    return (Value){0};
  case ROLE_SWAP:
    return swap(walk, thread, first, arguments->values[1]);
  case ROLE_COMPARE_SWAP:
    return swap(walk, thread, arguments->values[1], arguments->values[2]);
  case ROLE_WALK:
    return memory_derive(&walk->memory, first);
  case ROLE_STRING_DATA:
    return characters_of(walk, thread, first).data;
  case ROLE_STRING_SIZE:
    return characters_of(walk, thread, first).length;
  default:
    return model_text(walk, thread, role, arguments);
  }
}
