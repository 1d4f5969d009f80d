// Gathering cargo. Machine code does not say where an object ends, so a symbol's size is used where
// there is one, and otherwise the run of cells that were written together.
#include "startup/cargo.h"

#include "code/runtime.h"
#include "object/describe.h"
#include "startup/literal.h"

enum {
  DEEPEST = 3,
  CARRIED_HOLDERS = 1 << 16, // apart from the numbers that this gathering gives out
  MOST_VISITS = 48,
  GUESSED_SIZE = 128,
  LARGEST_STRUCT = 512,
  LARGEST_NESTED_SIZE = 2 << 10,
  LARGEST_ALLOCATION = 16 << 10,
  LARGEST_SIZE = 256 << 10,
  SURE_SIZE = 32,  // this much of an object on the stack is surely its own
  LONGEST_GAP = 32 // of unwritten bytes within one
};

// Where a value was found; the fields are those of an Item.
typedef struct Spot {
  uint8_t depth;
  bool is_leftover;
  bool in_variable;
  uint32_t time;
  uint32_t holder;
  uint32_t field;
} Spot;

typedef struct Gatherer {
  const Gathering *setting;
  Memory *memory;
  Cargo cargo;
  const void *seen_cargo[MOST_VISITS];
  size_t seen_cargo_count;
  Value seen[MOST_VISITS];
  size_t seen_count;
  uint32_t holders;
  const Symbol *outermost; // the variable that the value itself points at
} Gatherer;

static void gather(Gatherer *gatherer, Value value, Spot where);

// Returns the item for its caller to complete; NULL if no more are wanted.
static inline Item *add(Gatherer *gatherer, ItemKind kind, Spot where) {
  Cargo *cargo = &gatherer->cargo;
  cargo->has_text |= kind == ITEM_TEXT;
  cargo->has_code |= kind == ITEM_CODE;
  Item *item = gatherer->setting->in_outline ? NULL : cargo_extend(gatherer->memory->arena, cargo);
  if (item)
    *item = (Item){.kind = kind & 3,
                   .argument = gatherer->setting->argument,
                   .depth = where.depth,
                   .is_leftover = where.is_leftover,
                   .in_variable = where.in_variable,
                   .time = where.time,
                   .holder = where.holder,
                   .field = where.field};
  return item;
}

static void add_text(Gatherer *gatherer, const char *text, Spot where) {
  Item *item = add(gatherer, ITEM_TEXT, where);
  if (item) {
    item->text = text;
    item->wording = wording_of(text) & 3;
  }
}

static void add_target(Gatherer *gatherer, ItemKind kind, Target target, Spot where) {
  Item *item = add(gatherer, kind, where);
  if (item)
    item->target = target;
}

static void add_number(Gatherer *gatherer, uint64_t number, Spot where) {
  Item *item = add(gatherer, ITEM_NUMBER, where);
  if (item)
    item->number = number;
}

static void add_carried_item(Gatherer *gatherer, const Item *carried, bool keeps_place,
                             Spot where) {
  Item *item = add(gatherer, carried->kind, where);
  if (!item)
    return;
  *item = *carried;
  item->argument = gatherer->setting->argument;
  item->in_variable = where.in_variable;
  item->is_leftover |= where.is_leftover;
  if (keeps_place) {
    item->depth = (uint8_t)(item->depth + where.depth);
    item->holder += CARRIED_HOLDERS;
  } else {
    item->carried = true;
    item->depth = where.depth;
    item->holder = where.holder;
    item->field = where.field;
  }
}

static void add_carried(Gatherer *gatherer, const Cargo *carried, Spot where) {
  if (gatherer->seen_cargo_count == MOST_VISITS)
    return;
  for (size_t i = gatherer->seen_cargo_count; i-- > 0;)
    if (gatherer->seen_cargo[i] == carried)
      return;
  gatherer->seen_cargo[gatherer->seen_cargo_count++] = carried;
  cargo_merge_flags(&gatherer->cargo, carried);
  for (size_t i = 0; i < carried->items.count && !gatherer->setting->in_outline; i++)
    add_carried_item(gatherer, &carried->items.items[i], carried->is_array, where);
}

// For a value that is no address.
static inline void gather_number(Gatherer *gatherer, Value value, Spot where) {
  gatherer->cargo.partial |= value.region == UNKNOWN_VALUE;
  if (value.region == NUMBER_VALUE && value.offset != 0)
    add_number(gatherer, (uint64_t)value.offset, where);
}

static bool first_visit(Gatherer *gatherer, Value address) {
  for (size_t i = 0; i < gatherer->seen_count; i++)
    if (gatherer->seen[i].region == address.region && gatherer->seen[i].offset == address.offset)
      return false;
  if (gatherer->seen_count == MOST_VISITS)
    return false;
  gatherer->seen[gatherer->seen_count++] = address;
  return true;
}

static bool starts_sibling(const Gathering *setting, Value address) {
  for (size_t i = 0; i < setting->sibling_count; i++)
    if (setting->siblings[i].region == address.region &&
        setting->siblings[i].offset == address.offset)
      return true;
  return false;
}

static int64_t stack_object_size(const Gatherer *gatherer, Value start) {
  const Gathering *setting = gatherer->setting;
  const int64_t limit =
      GUESSED_SIZE * (setting->count > 1 && setting->count <= 1024 ? (int64_t)setting->count : 1);
  int64_t size = 0;
  for (int64_t at = 0; at < limit && at - size < LONGEST_GAP; at += CELL_SIZE) {
    if (at > 0 && starts_sibling(setting, value_plus(start, at)))
      break;
    const Cell *cell = memory_peek(gatherer->memory, value_plus(start, at));
    if (cell && (at < SURE_SIZE || cell->time > setting->horizon))
      size = at + CELL_SIZE;
  }
  return size;
}

// A std::string is a pointer, a length and perhaps the characters: one item, not four.
static int64_t string_tail_size(Gatherer *gatherer, Value field, Value pointer) {
  const Cargo *cargo = &gatherer->cargo;
  if (!cargo->items.count || VEC_LAST(&cargo->items).kind != ITEM_TEXT)
    return 0;
  const Value length = memory_read(gatherer->memory, value_plus(field, CELL_SIZE), CELL_SIZE);
  if (!value_is_number(length) || (size_t)length.offset != strlen(VEC_LAST(&cargo->items).text))
    return 0;
  const bool in_place =
      pointer.region == field.region || memory_is(gatherer->memory, pointer, REGION_HEAP);
  return in_place ? 3 * CELL_SIZE : CELL_SIZE;
}

static uint8_t byte_of(Value number, unsigned index) {
  return (uint8_t)((uint64_t)number.offset >> 8 * index);
}

// Characters that start in a cell, or in its second half after a small number. Returns how many
// bytes from the start of the cell they take up; 0 if there are none.
static int64_t gather_characters(Gatherer *gatherer, Value field, Value number, Spot where) {
  const unsigned start = (uint32_t)number.offset < (uint32_t)'\t' << 8 ? CELL_SIZE / 2 : 0;
  // Either kind of text has a character in its second byte.
  if (number.region != NUMBER_VALUE || byte_of(number, start + 1) < '\t' ||
      gatherer->memory->follows_arguments_only)
    return 0;
  const char *text = literal_in_fields(gatherer->memory, value_plus(field, start));
  if (!text)
    return 0;
  if (start)
    gather_number(gatherer, value_number((uint32_t)number.offset), where);
  where.field += start;
  add_text(gatherer, text, where);
  return (int64_t)(start + strlen(text) + 1);
}

// NOLINTBEGIN(misc-no-recursion): every cycle passes gather_fields(), at most DEEPEST times
// Returns how many bytes it took up.
static int64_t gather_field(Gatherer *gatherer, Value field, Spot where, int64_t step) {
  Memory *memory = gatherer->memory;
  const Region *region = memory_region(memory, field);
  const Cell *cell = memory_peek(memory, field);
  if (!cell && (!region->section || region->section->bytes.size == 0))
    return step;
  where.time = cell ? cell->time : 0;
  where.is_leftover |=
      region->kind == REGION_STACK && where.field > 0 && where.time <= gatherer->setting->horizon;
  if (cell && cell->carried) {
    add_carried(gatherer, cell->carried, where);
    if (cell->remembers || cell->value.region == UNKNOWN_VALUE)
      return step;
  }
  const Value value = cell && cell->time && field.offset % CELL_SIZE == 0
                          ? cell->value
                          : memory_read(memory, field, CELL_SIZE);
  if (value.region >= FIRST_REGION) {
    if (!cell || !cell->remembers)
      gather(gatherer, value, where);
    return step + string_tail_size(gatherer, field, value);
  }
  // A variable is taken to hold what it starts out with.
  const bool is_known = cell || value.region == NUMBER_VALUE;
  const Value number =
      is_known ? value : value_of_bytes(region->section->bytes, (uint64_t)field.offset);
  const int64_t length = gather_characters(gatherer, field, number, where);
  if (length)
    return (length + step - 1) / step * step;
  if (is_known || !number.blanks)
    gather_number(gatherer, number, where);
  return step;
}

// An outline with a name in it is complete, unless a probe's arguments may still turn up.
static bool has_enough(const Gatherer *gatherer) {
  return gatherer->setting->in_outline && gatherer->cargo.has_text &&
         !gatherer->memory->has_arguments;
}

static void gather_fields(Gatherer *gatherer, Value start, int64_t size, Spot where) {
  if (where.depth == DEEPEST || !first_visit(gatherer, start))
    return;
  const Object *object = memory_region(gatherer->memory, start)->base.object;
  const int64_t step = object && object->pointer_size == 4 ? 4 : CELL_SIZE;
  where.depth++;
  where.in_variable |= object != NULL;
  where.holder = ++gatherer->holders;
  // Memory that a walk has written far into is an allocator's pool, not an object.
  const int64_t limit = object             ? LARGEST_SIZE
                        : where.depth == 1 ? LARGEST_ALLOCATION
                                           : LARGEST_NESTED_SIZE;
  for (int64_t at = 0; at < size && at < limit && !has_enough(gatherer);
       gatherer->memory->effort++) {
    where.field = (uint32_t)at;
    at += gather_field(gatherer, value_plus(start, at), where, step);
  }
}

static void gather_external(Gatherer *gatherer, Value address, Spot where) {
  const Target target = memory_target(gatherer->memory, address);
  if (!target.in_runtime)
    add_target(gatherer, name_is_vtable(target.name) ? ITEM_CODE : ITEM_DATA, target, where);
  else if (name_is_type_info(target.name)) // typeid(int) is no payload, but tells overloads apart
    add_number(gatherer, hash_bytes(target.name, strlen(target.name)), where);
}

// Where there is no symbol: a vtable has no offset to its top, then type information, then code.
static bool looks_like_vtable(Memory *memory, Value address) {
  const Value top = memory_read(memory, value_plus(address, -2 * (int64_t)CELL_SIZE), CELL_SIZE);
  const Value first = memory_read(memory, address, CELL_SIZE);
  const Region *region = memory_region(memory, first);
  return value_is_number(top) && top.offset == 0 && region &&
         (region->kind == REGION_EXTERNAL ||
          (region->section && region->section->kind == SECTION_CODE));
}

// The next registrar in a linked list is not part of this one.
static bool is_next_node(Gatherer *gatherer, Value address, const Symbol *symbol, unsigned depth) {
  const Symbol *outermost = gatherer->outermost;
  if (depth == 0)
    gatherer->outermost = symbol;
  if (depth != 1 || !outermost || symbol == outermost || symbol->size != outermost->size ||
      !memory_peek(gatherer->memory, address))
    return false;
  // A node that has nothing of its own may be pointing at its entry.
  if (!gatherer->cargo.has_text && !gatherer->cargo.has_code &&
      symbol->size <= 2 * (uint64_t)CELL_SIZE)
    return false;
  gatherer->cargo.next_node = address;
  return true;
}

// A large variable is worth searching only as an array of entries, which hold pointers.
static int64_t size_to_search(Target target, const Symbol *symbol, unsigned depth) {
  const uint64_t limit = depth == 0 ? LARGEST_SIZE : LARGEST_NESTED_SIZE;
  const uint64_t size = symbol->place.offset + symbol->size - target.place.offset;
  const bool is_bulk =
      size > LARGEST_STRUCT && target_section(target)->bytes.size &&
      !object_references_in(target.object, (Extent){target.place, LARGEST_STRUCT}).count;
  return (int64_t)(is_bulk ? GUESSED_SIZE : size < limit ? size : limit);
}

static bool is_relocated(const Memory *memory, Value address) {
  const Target target = memory_target(memory, address);
  return object_reference_at(target.object, target.place) != NULL;
}

static bool is_empty_string(Memory *memory, Value address) {
  const Value first = memory_read(memory, address, 1);
  return value_is_number(first) && first.offset == 0 && !is_relocated(memory, address);
}

// Without a size, what follows a constant that is no pointer is as likely another's literal.
static bool starts_with_pointer(Memory *memory, Value address) {
  return is_relocated(memory, address) ||
         memory_read(memory, value_plus(address, CELL_SIZE), CELL_SIZE).region >= FIRST_REGION;
}

static void gather_static(Gatherer *gatherer, Value address, Spot where) {
  Memory *memory = gatherer->memory;
  const Section *section = memory_region(memory, address)->section;
  if (memory->follows_arguments_only) // they are not kept in constants, and a variable is a root
    return;
  const Target target = memory_target(memory, address);
  const Symbol *symbol = memory_symbol(memory, address);
  const char *text = section->kind == SECTION_CODE ? NULL : literal_at(memory, address, symbol);
  if (text) {
    add_text(gatherer, text, where);
    return;
  }
  const Target whole = target_of_symbol(target, symbol);
  if (section->kind == SECTION_CODE || name_is_vtable(whole.name) ||
      (!symbol && looks_like_vtable(memory, address))) {
    add_target(gatherer, ITEM_CODE, whole, where);
    return;
  }
  const bool sized = symbol && symbol->size;
  const bool is_own = target.object == gatherer->setting->home;
  if (!sized && section->kind != SECTION_DATA && is_empty_string(memory, address))
    return;
  if (is_own && sized && is_next_node(gatherer, address, symbol, where.depth))
    return;
  add_target(gatherer, ITEM_DATA, whole, where);
  if ((!is_own && where.depth > 0) || name_is_type_info(whole.name))
    return;
  gatherer->cargo.has_own_data |= is_own;
  gatherer->cargo.partial |= !sized;
  if (sized)
    gather_fields(gatherer, address, size_to_search(target, symbol, where.depth), where);
  else if (section->kind == SECTION_DATA || starts_with_pointer(memory, address))
    gather_fields(gatherer, address, GUESSED_SIZE, where);
}

// What was stored at an index that is not known, as when a vector grows.
static void gather_parts(Gatherer *gatherer, const Region *region, Spot where) {
  for (size_t i = 0; region->next_part && i < MOST_VISITS; i++) {
    Value part = {.region = region->next_part};
    region = memory_region(gatherer->memory, part);
    part.offset = region->written_start < -GUESSED_SIZE ? -GUESSED_SIZE : region->written_start;
    const Cell *first = memory_peek(gatherer->memory, part);
    if (region->written_end > 0 || region->written_start < 0 || first)
      gather_fields(
          gatherer, part,
          value_plus((Value){.offset = region->written_end}, CELL_SIZE - part.offset).offset,
          where);
  }
}

static void gather_dynamic(Gatherer *gatherer, Value address, Spot where) {
  Memory *memory = gatherer->memory;
  const Region *region = memory_region(memory, address);
  gatherer->cargo.arguments |= region->arguments;
  if (region->carried)
    add_carried(gatherer, region->carried, where);
  if (region->kind == REGION_ARGUMENT)
    return;
  gatherer->cargo.partial |= region->kind == REGION_DERIVED && !region->carried;
  const int64_t size = region->kind == REGION_STACK ? stack_object_size(gatherer, address)
                       : address.offset >= 0        ? region->written_end - address.offset
                                                    : 0;
  // Behind a pointer, even one letter is text; on the stack it may be a number passed by reference.
  const char *text = memory->follows_arguments_only ? NULL : memory_text(memory, address);
  if (text && !literal_in_short_string(memory, address) && (where.depth > 0 || strlen(text) > 1) &&
      (region->kind == REGION_STACK ? where.depth > 0 || size <= (int64_t)strlen(text) + CELL_SIZE
                                    : size <= (int64_t)strlen(text) + 1))
    add_text(gatherer, text, where);
  else
    gather_fields(gatherer, address, size, where);
  if (region->root.region == UNKNOWN_VALUE || region->kind == REGION_HEAP)
    gather_parts(gatherer, region, where);
}

static void gather(Gatherer *gatherer, Value value, Spot where) {
  Memory *memory = gatherer->memory;
  value = memory_settle(memory, value);
  const Region *region = memory_region(memory, value);
  if (!region) {
    gather_number(gatherer, value, where);
    return;
  }
  if (where.depth == 1 && gatherer->cargo.root.region == UNKNOWN_VALUE)
    gatherer->cargo.root = memory_root(memory, value);
  if (region->kind == REGION_STATIC)
    gather_static(gatherer, value, where);
  else if (region->kind == REGION_EXTERNAL)
    gather_external(gatherer, value, where);
  else
    gather_dynamic(gatherer, value, where);
}
// NOLINTEND(misc-no-recursion)

// The lists of what was seen are left unset: this runs for every argument of every call.
static void start_gathering(Gatherer *gatherer, const Gathering *gathering) {
  gatherer->setting = gathering;
  gatherer->memory = gathering->memory;
  gatherer->cargo =
      (Cargo){.items = {gathering->memory->spare_items, 0, gathering->memory->spare_capacity}};
  gatherer->outermost = NULL;
  gatherer->seen_count = gatherer->seen_cargo_count = gatherer->holders = 0;
}

// Items are gathered in one buffer, and then given just the room that they need.
static Cargo finish_gathering(Gatherer *gatherer) {
  Memory *memory = gatherer->memory;
  Cargo *cargo = &gatherer->cargo;
  memory->spare_items = cargo->items.items;
  memory->spare_capacity = cargo->items.capacity;
  VEC_MOVE(memory->arena, &cargo->items);
  return *cargo;
}

Cargo cargo_gather(const Gathering *gathering, Value value) {
  Gatherer gatherer;
  start_gathering(&gatherer, gathering);
  gather(&gatherer, value, (Spot){.time = gathering->memory->clock});
  return finish_gathering(&gatherer);
}

Cargo cargo_gather_fields(const Gathering *gathering, Value start, uint64_t size) {
  Gatherer gatherer;
  start_gathering(&gatherer, gathering);
  gather_fields(&gatherer, start, size < LARGEST_SIZE ? (int64_t)size : LARGEST_SIZE, (Spot){0});
  return finish_gathering(&gatherer);
}
