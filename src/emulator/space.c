// Giving addresses to sections, and finding the section behind an address.
#include "emulator/space.h"

#include "code/runtime.h"

enum {
  LARGEST_PLACED = 1 << 30,
  MOST_TLS = 1 << 20
};

static uint64_t round_up(uint64_t size, uint64_t unit) {
  return (size + unit - 1) & ~(unit - 1);
}

static Region *new_region(Space *space, RegionKind kind, Address start, uint64_t size) {
  Region *region = ARENA_NEW(space->arena, Region);
  *region = (Region){.start = start, .size = size, .kind = kind};
  return region;
}

static Region *add_outlier(Space *space, RegionKind kind, Address start, uint64_t size) {
  Region *region = new_region(space, kind, start, size);
  VEC_PUSH(space->arena, &space->outliers, region);
  size_t at = space->outliers.count - 1;
  for (; at > 0 && space->outliers.items[at - 1]->start > start; at--)
    space->outliers.items[at] = space->outliers.items[at - 1];
  space->outliers.items[at] = region;
  return region;
}

static Region *add_by_page(Space *space, RegionKind kind, Address start, uint64_t size) {
  Region *region = new_region(space, kind, start, size);
  const size_t first = (size_t)((start - SECTION_AREA) / GUEST_PAGE);
  VEC_EXTEND(space->arena, &space->by_page, first + (size_t)(size / GUEST_PAGE));
  for (size_t page = first; page < space->by_page.count; page++)
    space->by_page.items[page] = region;
  return region;
}

// One byte more than asked for, so that a pointer to the end is not one to the next region.
static Region *reserve(Space *space, RegionKind kind, uint64_t size, bool thread_local) {
  Address *next = thread_local ? &space->next_thread_section : &space->next_section;
  const Address end = thread_local ? STUB_AREA : SECTION_AREA_END;
  if (size > LARGEST_PLACED || round_up(size + 1, GUEST_PAGE) > end - *next) {
    space->failure = "needs more address space than the emulator has";
    return NULL;
  }
  Region *region = (thread_local ? add_outlier : add_by_page)(space, kind, *next,
                                                              round_up(size + 1, GUEST_PAGE));
  *next += region->size;
  return region;
}

Space *space_create(Arena *arena, Scope *scope, Link *link, const Object *sample) {
  const Processor *processor = processor_for(sample);
  if (!processor)
    return NULL;
  Space *space = ARENA_NEW(arena, Space);
  *space = (Space){.arena = arena,
                   .scope = scope,
                   .link = link,
                   .platform = {processor, processor->abi(sample), sample->format,
                                sample->pointer_size, sample->underscored},
                   .next_section = SECTION_AREA,
                   .next_thread_section = THREAD_SECTIONS};
  add_outlier(space, REGION_THREAD, THREAD_AREA, THREAD_SECTIONS - THREAD_AREA);
  return space;
}

bool space_accepts(const Space *space, const Object *object) {
  return processor_for(object) == space->platform.processor &&
         object->format == space->platform.format &&
         object->pointer_size == space->platform.pointer_size;
}

static void add_piece(Space *space, Region *region, Mapping *mapping, uint32_t index,
                      Address start) {
  const Section *section = &object_contents(mapping->object)->sections.items[index];
  VEC_PUSH(space->arena, &region->pieces,
           (Piece){start, section->size, mapping->object, index, section->kind == SECTION_DATA});
  if (!mapping->sections[index])
    mapping->sections[index] = (uint32_t)start;
}

static int compare_pieces(const void *left, const void *right) {
  return ORDER_OF(((const Piece *)left)->start, ((const Piece *)right)->start);
}

static bool is_in_thread_block(const Object *image, const Section *section) {
  return section->thread_local && image->format == FORMAT_ELF;
}

static bool is_mapped(const Object *image, const Section *section) {
  return section->kind != SECTION_OTHER && section->size && !is_in_thread_block(image, section) &&
         section->size <= LARGEST_PLACED;
}

// A program's code has the offsets of its own variables built in, so their place is fixed.
static Region *reserve_thread_block(Space *space, Mapping *mapping) {
  const ThreadBlock *block = &mapping->object->thread_block;
  if (block->size > MOST_TLS / 2 || block->alignment > GUEST_PAGE)
    return NULL;
  if (mapping->object->kind != OBJECT_PROGRAM) {
    Region *region = reserve(space, REGION_SECTIONS, block->size, true);
    mapping->thread_block = region ? region->start : 0;
    return region;
  }
  const Processor *processor = space->platform.processor;
  const uint64_t unit = block->alignment ? block->alignment : 1;
  mapping->thread_block = processor->tls_below
                              ? THREAD_POINTER - round_up(block->size, unit)
                              : THREAD_POINTER + round_up(processor->tls_gap, unit);
  return space_region(space, THREAD_POINTER);
}

static void place_thread_block(Space *space, Mapping *mapping) {
  const ThreadBlock *block = &mapping->object->thread_block;
  Region *region = block->size ? reserve_thread_block(space, mapping) : NULL;
  const Contents *contents = object_contents(mapping->object);
  for (uint32_t i = 0; region && i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    const uint64_t offset = section->address - block->address;
    if (is_in_thread_block(mapping->object, section) && offset <= block->size &&
        section->size <= block->size - offset)
      add_piece(space, region, mapping, i, mapping->thread_block + offset);
  }
  if (region)
    VEC_SORT(&region->pieces, compare_pieces);
}

// Firmware has its flash and its RAM far apart, with devices between them. So each cluster of
// sections is a region, and later ones are placed above those that lie in their way.
static void place_fixed_image(Space *space, Mapping *mapping) {
  const Contents *contents = object_contents(mapping->object);
  Region all = {0};
  for (uint32_t i = 0; i < contents->sections.count; i++)
    if (is_mapped(mapping->object, &contents->sections.items[i]) &&
        contents->sections.items[i].address <= UINT32_MAX - LARGEST_PLACED)
      add_piece(space, &all, mapping, i, contents->sections.items[i].address);
  VEC_SORT(&all.pieces, compare_pieces);
  Region *region = NULL;
  VEC_EACH (piece, &all.pieces) {
    const Address start = piece->start & ~(Address)(GUEST_PAGE - 1);
    if (!region || start > region->start + region->size)
      region = add_outlier(space, REGION_SECTIONS, start, 0);
    const Address end = round_up(piece->start + piece->size, GUEST_PAGE);
    if (end > region->start + region->size)
      region->size = end - region->start;
    VEC_PUSH(space->arena, &region->pieces, *piece);
    space->fixed_end = end > space->fixed_end ? end : space->fixed_end;
    if (end > space->next_section && start < SECTION_AREA_END)
      space->next_section = end < SECTION_AREA_END ? end : SECTION_AREA_END;
  }
}

static void place_movable_image(Space *space, Mapping *mapping) {
  const Contents *contents = object_contents(mapping->object);
  Address low = UINT64_MAX;
  Address high = 0;
  VEC_EACH (section, &contents->sections)
    if (is_mapped(mapping->object, section) && section->address < UINT64_MAX / 2) {
      low = section->address < low ? section->address : low;
      high = section->address + section->size > high ? section->address + section->size : high;
    }
  if (mapping->object->image_base && mapping->object->image_base < low)
    low = mapping->object->image_base;
  low &= ~(Address)(GUEST_PAGE - 1);
  Region *region = high ? reserve(space, REGION_SECTIONS, high - low, false) : NULL;
  if (!region)
    return;
  mapping->bias = region->start - low;
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    if (is_mapped(mapping->object, section) && section->address < UINT64_MAX / 2)
      add_piece(space, region, mapping, i, section->address + mapping->bias);
  }
  VEC_SORT(&region->pieces, compare_pieces);
}

Mapping *space_mapping(Space *space, Object *object) {
  VEC_EXTEND(space->arena, &space->mappings, (size_t)object->id + 1);
  if (space->mappings.items[object->id])
    return space->mappings.items[object->id];
  Mapping *mapping = space->mappings.items[object->id] = ARENA_NEW(space->arena, Mapping);
  *mapping = (Mapping){
      .object = object,
      .in_runtime = runtime_is_library(object->file) || runtime_is_dll(object->dynamic.soname),
      .sections = ARENA_ARRAY(space->arena, uint32_t, object_contents(object)->sections.count)};
  if (object->kind == OBJECT_RELOCATABLE)
    return mapping;
  if (object->has_fixed_addresses)
    place_fixed_image(space, mapping);
  else
    place_movable_image(space, mapping);
  place_thread_block(space, mapping);
  if (object->global_pointer)
    space->global_pointer = mapping->bias + object->global_pointer;
  return mapping;
}

// A reference takes at least two bytes of code, and its veneer four.
static void place_section(Space *space, Mapping *mapping, uint32_t index) {
  const Section *section = &object_contents(mapping->object)->sections.items[index];
  const bool is_code = section->kind == SECTION_CODE && section->size <= LARGEST_PLACED;
  const uint64_t body = round_up(section->size + 1, STUB_SIZE);
  Region *region =
      reserve(space, REGION_SECTIONS, is_code ? 3 * body : section->size, section->thread_local);
  if (!region)
    return;
  region->veneers = is_code ? region->start + body : 0;
  region->pieces.items = ARENA_NEW(space->arena, Piece);
  region->pieces.capacity = 1;
  add_piece(space, region, mapping, index, region->start);
}

// COFF has no symbols for the bounds of a table. Code walks from a variable in "name$a" to one in
// "name$z", and the linker sorts what lies between.
static void place_group(Space *space, const Section *section) {
  static const char *const ordinary[] = {".data$", ".rdata$", ".bss$", ".tls$", ".idata$", NULL};
  const char *dollar = strchr(section->name, '$');
  if (dollar && (section->kind == SECTION_DATA || section->kind == SECTION_CONSTANT) &&
      !str_starts_with_any(section->name, ordinary))
    space_table(space,
                str_copy_n(space->arena, section->name, (size_t)(dollar - section->name) + 1));
}

Address space_address(Space *space, Object *object, Place place) {
  Mapping *mapping = space_mapping(space, object);
  const Contents *contents = object_contents(object);
  if (place.section >= contents->sections.count)
    return 0;
  if (!mapping->sections[place.section] && object->kind != OBJECT_RELOCATABLE)
    return contents->sections.items[place.section].address + mapping->bias + place.offset;
  if (!mapping->sections[place.section] && object->format == FORMAT_COFF)
    place_group(space, &contents->sections.items[place.section]);
  if (!mapping->sections[place.section])
    place_section(space, mapping, place.section);
  return mapping->sections[place.section] ? mapping->sections[place.section] + place.offset : 0;
}

Address space_entry(Space *space, Object *object, Place place) {
  const Processor *processor = space->platform.processor;
  const Address address = space_address(space, object, place);
  return address && processor->mode_bit ? address | processor->mode_bit(object, place) : address;
}

Region *space_outlier(const Space *space, Address address) {
  size_t low = 0;
  for (size_t high = space->outliers.count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (space->outliers.items[middle]->start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  Region *region = low ? space->outliers.items[low - 1] : NULL;
  return region && address - region->start < region->size ? region : NULL;
}

Address space_variable(Space *space, RegionKind kind, const char *name, uint64_t size,
                       const Model *model) {
  void **slot = map_slot_str(space->arena, &space->variables[kind == REGION_PRIVATE], name);
  Region *region = *slot;
  if (!region) {
    region = *slot = reserve(space, kind, size, model && model->thread_local);
    if (!region)
      return 0;
    region->name = str_copy(space->arena, name);
    region->model = model;
  }
  return region->start;
}

static bool is_in_table(const Section *section, const char *name) {
  return str_ends_with(name, "$") ? str_starts_with(section->name, name)
                                  : str_equal(section->name, name);
}

static int compare_section_names(const void *left, const void *right) {
  const Piece *a = left, *b = right;
  const int order = strcmp(object_contents(a->object)->sections.items[a->section].name,
                           object_contents(b->object)->sections.items[b->section].name);
  return order ? order : compare_pieces(left, right);
}

static Region gather_table(Space *space, const char *name) {
  Region table = {0};
  VEC_EACH (unit, &space->link->units) {
    const bool is_linked = (*unit)->kept && !unit_is_shared(*unit) && unit_object(*unit);
    Object *object = is_linked && object_may_register(unit_object(*unit))
                         ? scope_enter(space->scope, *unit)
                         : NULL;
    for (uint32_t i = 0; object && i < object_contents(object)->sections.count; i++) {
      const Section *section = &object_contents(object)->sections.items[i];
      if (section->size > LARGEST_PLACED || !is_in_table(section, name) ||
          link_fate(space->link, *unit, (Place){i, 0}) != FATE_KEPT)
        continue;
      VEC_PUSH(space->arena, &table.pieces, (Piece){table.size, section->size, object, i, false});
      table.size += section->size;
    }
  }
  VEC_SORT(&table.pieces, compare_section_names);
  table.size = 0;
  VEC_EACH (piece, &table.pieces) {
    piece->start = table.size;
    table.size += piece->size;
  }
  return table;
}

const Region *space_table(Space *space, const char *name) {
  void **slot = map_slot_str(space->arena, &space->tables, name);
  if (*slot || !space->link)
    return *slot;
  const Region table = gather_table(space, name);
  Region *region = table.size ? reserve(space, REGION_SECTIONS, table.size, false) : NULL;
  if (!region)
    return NULL;
  VEC_EACH (piece, &table.pieces)
    add_piece(space, region, space_mapping(space, piece->object), piece->section,
              region->start + piece->start);
  return *slot = region;
}

static Target target_of_stub(Space *space, const Stub *stub) {
  if (stub->from && !stub->is_missing)
    return scope_bind(space->scope, stub->from, stub->symbol);
  const bool is_imported =
      stub->from && scope_bind(space->scope, stub->from, stub->symbol).in_runtime;
  return (Target){.name = stub->name,
                  .in_runtime =
                      is_imported || stub->model || (stub->name && runtime_is_name(stub->name))};
}

Target space_target(Space *space, Address address) {
  const Stub *stub = space_stub(space, address);
  if (stub)
    return target_of_stub(space, stub);
  const Region *region = space_region(space, address);
  const Piece *piece = region ? region_piece(region, address) : NULL;
  if (!piece)
    return region ? (Target){.name = region->name, .in_runtime = region->kind != REGION_COMMON}
                  : (Target){0};
  const bool is_code =
      object_contents(piece->object)->sections.items[piece->section].kind == SECTION_CODE;
  if (is_code && space->platform.processor->mode_bit)
    address &= ~(Address)1;
  Target target = target_at(piece->object, (Place){piece->section, address - piece->start});
  target.in_runtime = space->mappings.items[piece->object->id]->in_runtime;
  return target;
}
