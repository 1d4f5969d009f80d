// Cells live in small pages, found by region and offset. What no store has touched comes from the
// file if it is constant; a variable may have been changed by earlier initializers, so only the
// pointers that it starts out with are believed.
#include "startup/memory.h"

#include "code/runtime.h"
#include "object/describe.h"
#include "startup/cargo.h"

enum {
  LARGEST_COPY = 64 << 10,
  ALL_BLANK = 0xff
};

static Region *add_region(Memory *memory, RegionKind kind) {
  Region *region = ARENA_NEW(memory->arena, Region);
  region->kind = kind;
  region->number = (uint32_t)(memory->regions.count + FIRST_REGION);
  region->is_root = kind == REGION_ARGUMENT;
  VEC_PUSH(memory->arena, &memory->regions, region);
  return region;
}

static Value start_of(const Region *region) {
  return (Value){.region = region->number};
}

Value memory_add_region(Memory *memory, RegionKind kind) {
  return start_of(add_region(memory, kind));
}

static Value derive_with(Memory *memory, Value from, const Cargo *carried) {
  const Region *parent = memory_region(memory, from);
  Value root = memory_root(memory, from);
  carried = carried ? carried : parent->carried;
  if (root.region == UNKNOWN_VALUE && carried)
    root = carried->root;
  if (root.region == UNKNOWN_VALUE && !carried && !parent->arguments)
    return (Value){0};
  Region *derived = add_region(memory, REGION_DERIVED);
  derived->root = root;
  derived->arguments = parent->arguments;
  derived->is_loaded = parent->is_loaded;
  derived->is_entry = parent->is_entry;
  derived->carried = carried;
  return start_of(derived);
}

Value memory_derive(Memory *memory, Value from) {
  Region *whole = memory_region(memory, from);
  if (!whole)
    return (Value){0};
  Value part = derive_with(memory, from, NULL);
  if (whole->kind != REGION_HEAP && whole->kind != REGION_DERIVED)
    return part;
  if (part.region == UNKNOWN_VALUE)
    part = memory_add_region(memory, REGION_DERIVED);
  memory_region(memory, part)->next_part = whole->next_part;
  whole->next_part = part.region;
  return part;
}

static Region *add_static(Memory *memory, RegionKind kind, Target base) {
  Region *region = add_region(memory, kind);
  const Section *section = region->section = target_section(base);
  region->base = base;
  region->is_root = section && section->kind == SECTION_DATA && !section->thread_local;
  pair_map_put(memory->arena, &memory->statics, base.object->id, base.place.section, region);
  return region;
}

static inline Value static_address(Memory *memory, RegionKind kind, Object *object, Place place) {
  const Region *region = pair_map_get(&memory->statics, object->id, place.section);
  if (!region)
    region = add_static(memory, kind, (Target){.object = object, .place.section = place.section});
  return value_plus(start_of(region), (int64_t)place.offset);
}

static Value external_address(Memory *memory, const char *name, bool in_runtime) {
  void **slot = map_slot_str(memory->arena, &memory->externals, name);
  if (!*slot) {
    Region *region = *slot = add_region(memory, REGION_EXTERNAL);
    region->base = (Target){.name = name, .in_runtime = in_runtime};
    region->is_root = !in_runtime;
  }
  return start_of(*slot);
}

Value memory_address_of(Memory *memory, Target target) {
  if (target_section(target))
    return static_address(memory, REGION_STATIC, target.object, target.place);
  return target.name ? external_address(memory, target.name, target.in_runtime) : (Value){0};
}

static Value section_address(Memory *memory, Object *image, uint64_t address) {
  Place place;
  return object_place_of(image, address, &place)
             ? static_address(memory, REGION_STATIC, image, place)
             : (Value){0};
}

Value memory_image_address(Memory *memory, Object *image, uint64_t address) {
  if (image->machine != MACHINE_AARCH64 || address % 4096 != 0)
    return section_address(memory, image, address);
  memory->has_image_pages = true;
  return static_address(memory, REGION_PAGE, image, (Place){NO_INDEX, address});
}

Value memory_settle_page(Memory *memory, Value page) {
  return section_address(memory, memory_region(memory, page)->base.object, (uint64_t)page.offset);
}

// An allocator that replaces the runtime's gives `free` to a function that has other names too.
static Target bound(Memory *memory, Object *from, uint32_t symbol, const Symbol *entry) {
  const Target target = scope_bind(memory->scope, from, symbol);
  const Section *section = entry->definition == SYMBOL_UNDEFINED ? target_section(target) : NULL;
  if (section && section->kind == SECTION_CODE && target.name &&
      runtime_role(target.name) != ROLE_NONE)
    return (Target){.name = target.name, .in_runtime = true};
  return target;
}

// An object's own copy of a function or constant is as good as any other.
Value memory_symbol_address(Memory *memory, Object *from, uint32_t symbol, int64_t addend) {
  const Symbol *entry = &object_contents(from)->symbols.items[symbol];
  const Section *section = from->kind == OBJECT_RELOCATABLE
                               ? target_section((Target){.object = from, .place = entry->place})
                               : NULL;
  const bool is_own = section && (entry->binding == BINDING_STRONG || entry->global == NO_INDEX ||
                                  (section->kind != SECTION_DATA && section->group != NO_INDEX));
  const Value start = is_own ? static_address(memory, REGION_STATIC, from, entry->place)
                             : memory_address_of(memory, bound(memory, from, symbol, entry));
  return start.region == UNKNOWN_VALUE ? start : value_plus(start, addend);
}

// One store or one item asks about the same address several times.
const Symbol *memory_symbol(const Memory *memory, Value address) {
  Region *region = memory_region(memory, address);
  if (!region->knows_symbol || region->symbol_offset != address.offset) {
    region->symbol = target_symbol(memory_target(memory, address));
    region->symbol_offset = address.offset;
    region->knows_symbol = true;
  }
  return region->symbol;
}

Target memory_whole(const Memory *memory, Value address) {
  return target_of_symbol(memory_target(memory, address), memory_symbol(memory, address));
}

// Most regions have one page at most, which needs no index.
static Page *add_page(Memory *memory, Region *region, int64_t start) {
  Page *page = ARENA_NEW(memory->arena, Page);
  page->start = start;
  if (region->page_count == 1)
    pair_map_put(memory->arena, &memory->pages, region->number, (uint64_t)region->last_page->start,
                 region->last_page);
  if (region->page_count++)
    pair_map_put(memory->arena, &memory->pages, region->number, (uint64_t)start, page);
  return region->last_page = page;
}

static inline Cell *cell_at(Memory *memory, Region *region, int64_t offset) {
  Cell *cell = memory_find_cell(memory, region, offset);
  return cell ? cell
              : &add_page(memory, region, offset & -PAGE_BYTES)
                     ->cells[(uint64_t)offset % PAGE_BYTES / CELL_SIZE];
}

Cell *memory_cell(Memory *memory, Value address) {
  return cell_at(memory, memory_region(memory, address), address.offset);
}

static Value follow(Memory *memory, Object *from, const Reference *reference) {
  if (reference->kind != REFERENCE_ABSOLUTE)
    return (Value){0};
  if (reference->symbol == NO_INDEX)
    return section_address(memory, from, (uint64_t)reference->addend);
  return memory_symbol_address(memory, from, reference->symbol, reference->addend);
}

Value value_of_bytes(Bytes bytes, uint64_t offset) {
  if (bytes_has(bytes, offset, CELL_SIZE))
    return value_number((int64_t)load_u64(bytes.data + offset, ORDER_LITTLE));
  Value value = {.region = NUMBER_VALUE};
  uint64_t number = 0;
  for (unsigned i = 0; i < CELL_SIZE; i++) {
    if (bytes_has(bytes, offset + i, 1))
      number |= (uint64_t)bytes.data[offset + i] << 8 * i;
    else
      value.blanks |= 1U << i;
  }
  value.offset = (int64_t)number;
  return value;
}

// A program that is not position-independent has no relocations to mark its pointers.
static Value fixed_pointer(Memory *memory, Object *object, Value bytes) {
  enum {
    LOW_ADDRESS = 0x1000,
    LOWEST_FIXED_ADDRESS = 0x200000
  };
  if (object->kind != OBJECT_PROGRAM || bytes.blanks || bytes.offset < LOWEST_FIXED_ADDRESS)
    return (Value){0};
  // A relocatable program starts near zero, and its small numbers are no addresses.
  Place place;
  if (object_place_of(object, LOW_ADDRESS, &place))
    return (Value){0};
  return section_address(memory, object, (uint64_t)bytes.offset);
}

static Value untouched(Memory *memory, Value address) {
  const Region *region = memory_region(memory, address);
  if (region->kind == REGION_STACK || region->kind == REGION_HEAP)
    return (Value){.region = NUMBER_VALUE, .blanks = ALL_BLANK};
  if (region->kind != REGION_STATIC || region->section->bytes.size == 0)
    return (Value){0};
  const Target target = memory_target(memory, address);
  const Reference *reference = object_reference_at(target.object, target.place);
  if (reference)
    return follow(memory, target.object, reference);
  const Value bytes = value_of_bytes(region->section->bytes, target.place.offset);
  const Value pointer = fixed_pointer(memory, target.object, bytes);
  return pointer.region != UNKNOWN_VALUE || region->section->kind == SECTION_DATA ? pointer : bytes;
}

static inline Value read_cell(Memory *memory, Value address) {
  const Cell *cell = memory_find_cell(memory, memory_region(memory, address), address.offset);
  return cell && (cell->time || cell->remembers) ? cell->value : untouched(memory, address);
}

static Value as_bytes(Value value) {
  return value.region == NUMBER_VALUE ? value
                                      : (Value){.region = NUMBER_VALUE, .blanks = ALL_BLANK};
}

static uint64_t byte_mask(unsigned size) {
  return size >= CELL_SIZE ? UINT64_MAX : (UINT64_C(1) << 8 * size) - 1;
}

// Puts the low `size` bytes of `part` at byte `at` of `whole`.
static inline Value with_bytes(Value whole, unsigned at, Value part, unsigned size) {
  whole = as_bytes(whole);
  part = as_bytes(part);
  const uint64_t mask = byte_mask(size) << 8 * at;
  const unsigned bits = ((1U << size) - 1) << at;
  whole.offset =
      (int64_t)(((uint64_t)whole.offset & ~mask) | ((uint64_t)part.offset << 8 * at & mask));
  whole.blanks = (whole.blanks & ~bits) | (part.blanks << at & bits);
  return whole;
}

static Value from_byte(Value value, unsigned at) {
  value = as_bytes(value);
  value.offset = (int64_t)((uint64_t)value.offset >> 8 * at);
  value.blanks >>= at;
  return value;
}

Value memory_read(Memory *memory, Value address, unsigned size) {
  const Region *region = memory_region(memory, address);
  if (!region)
    return (Value){0};
  const unsigned at = (unsigned)(address.offset & (CELL_SIZE - 1));
  // Off a cell's boundary, this finds the four-byte pointers of the processors without a decoder.
  if (size == CELL_SIZE && (at == 0 || (region->kind == REGION_STATIC && !region->last_page)))
    return read_cell(memory, address);
  const Value low = read_cell(memory, value_plus(address, -(int64_t)at));
  if (low.region != NUMBER_VALUE)
    return (Value){0};
  const unsigned first = size < CELL_SIZE - at ? size : CELL_SIZE - at;
  const Value value = with_bytes(value_number(0), 0, from_byte(low, at), first);
  if (first == size)
    return value;
  return with_bytes(value, first, read_cell(memory, value_plus(address, first)), size - first);
}

Value memory_load(Memory *memory, Value address, unsigned size) {
  const Region *region = memory_region(memory, address);
  const Value known = memory_read(memory, address, size);
  // A single byte keeps its origin too, so that a hand-written copy loop is followed.
  if (!region || (size != CELL_SIZE && size != 1) ||
      (known.region != UNKNOWN_VALUE && known.blanks != ALL_BLANK))
    return known;
  const Cell *cell = memory_peek(memory, address);
  const Cargo *carried = cell ? cell->carried : NULL;
  if (known.region != UNKNOWN_VALUE && !carried)
    return known;
  const Value made = derive_with(memory, address, carried);
  if (made.region != UNKNOWN_VALUE)
    memory_region(memory, made)->is_loaded = true;
  if (made.region != UNKNOWN_VALUE && size == CELL_SIZE && address.offset % CELL_SIZE == 0) {
    Cell *remembering = memory_cell(memory, address);
    remembering->value = made;
    remembering->remembers = true;
  }
  return made;
}

static inline void store_in_cell(Memory *memory, Value address, Value value, unsigned size) {
  const unsigned at = (unsigned)(address.offset & (CELL_SIZE - 1));
  if (size != CELL_SIZE) {
    const Value old = read_cell(memory, value_plus(address, -(int64_t)at));
    value = value.region == NUMBER_VALUE || at != 0 ? with_bytes(old, at, value, size) : (Value){0};
  }
  Cell *cell = cell_at(memory, memory_region(memory, address), address.offset);
  *cell = (Cell){value, ++memory->clock, false, size == CELL_SIZE ? NULL : cell->carried};
}

void memory_store(Memory *memory, Value address, Value value, unsigned size) {
  Region *region = memory_region(memory, address);
  if (!region || (region->kind == REGION_STATIC && region->section->kind == SECTION_CODE))
    return;
  const unsigned room = CELL_SIZE - (unsigned)(address.offset & (CELL_SIZE - 1));
  store_in_cell(memory, address, value, size < room ? size : room);
  if (size > room)
    store_in_cell(memory, value_plus(address, room), from_byte(value, room), size - room);
  if (address.offset < region->written_start)
    region->written_start = address.offset & -CELL_SIZE;
  if (value_plus(address, size).offset > region->written_end)
    region->written_end = value_plus(address, size).offset;
}

void memory_copy(Memory *memory, Value to, Value from, uint64_t size) {
  size = size < LARGEST_COPY ? size : LARGEST_COPY;
  for (int64_t done = 0; (uint64_t)done < size; done += CELL_SIZE) {
    const uint64_t left = size - (uint64_t)done;
    const unsigned part = left < CELL_SIZE ? (unsigned)left : CELL_SIZE;
    memory_store(memory, value_plus(to, done), memory_load(memory, value_plus(from, done), part),
                 part);
  }
}

void memory_erase(Memory *memory, Value from, int64_t end) {
  Region *region = memory_region(memory, from);
  for (int64_t done = 0; done < LARGEST_COPY && value_plus(from, done).offset < end;
       done += CELL_SIZE) {
    Cell *cell = memory_find_cell(memory, region, value_plus(from, done).offset);
    if (cell)
      *cell = (Cell){0};
  }
}
