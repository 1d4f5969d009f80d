// CrossReferences come from relocations. Where there are none (within one section of an object, and
// all through a linked image) x86-64 code is searched for displacements, without decoding it, and
// that of AArch64, ARM and RISC-V is followed register by register.
#include "code/atom.h"

#include "code/addresses.h"
#include "code/stub.h"
#include "object/elf/variants.h"

enum {
  UNSIZED_ATOM = 64,
  CODE_ALIGNMENT = 4
};

typedef struct Finder {
  Arena *arena;
  Object *object;
  const Contents *contents;
  const Section *section;
  Extent atom;
  CrossReferences *mentions;
} Finder;

bool extent_has(Extent extent, Place place) {
  return place.section == extent.start.section && place.offset - extent.start.offset < extent.size;
}

// In a DLL, the C runtime's pointers lie right behind the strings, so a guess stops at a symbol.
static uint64_t guess_size(Object *object, Place place) {
  if (!is_windows_image(object))
    return UNSIZED_ATOM;
  for (uint64_t size = 8 - place.offset % 8; size < UNSIZED_ATOM; size += 8)
    if (object_symbol_at(object, (Place){place.section, place.offset + size}) != NO_INDEX)
      return size;
  return UNSIZED_ATOM;
}

Extent atom_at(Object *object, Place place) {
  const Target target = {.object = object, .place = place};
  Extent function = {0};
  if (target_section(target)->kind == SECTION_CODE &&
      object_function_at(object, place, &function) && function.size)
    return function;
  const Symbol *symbol = target_symbol(target);
  return symbol && symbol->size ? (Extent){symbol->place, symbol->size}
                                : (Extent){place, guess_size(object, place)};
}

uint64_t target_size(Target target) {
  return target_section(target) ? atom_at(target.object, target.place).size : 0;
}

Atoms atoms_of_section(Arena *arena, Object *object, uint32_t section) {
  const Contents *contents = object_contents(object);
  const Section *whole = &contents->sections.items[section];
  Atoms atoms = {0};
  if (object->kind != OBJECT_RELOCATABLE && whole->kind == SECTION_CODE) {
    for (Extent at = {{section, 0}, 0}; at.start.offset < whole->bytes.size;) {
      Extent function = {0};
      const bool found =
          object_function_at(object, at.start, &function) && extent_has(function, at.start);
      if (found)
        VEC_PUSH(arena, &atoms, function);
      at.start.offset = found ? function.start.offset + function.size
                              : (at.start.offset | (CODE_ALIGNMENT - 1)) + 1;
    }
    return atoms;
  }
  const SymbolIndexes symbols = object_section_symbols(object, section);
  VEC_EACH (index, &symbols) {
    const Symbol *symbol = &contents->symbols.items[*index];
    if (symbol->size && (!atoms.count || !extent_has(VEC_LAST(&atoms), symbol->place)))
      VEC_PUSH(arena, &atoms, (Extent){symbol->place, symbol->size});
  }
  return atoms;
}

Atoms object_functions(Arena *arena, Object *object) {
  Atoms functions = {0};
  const Contents *contents = object_contents(object);
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const Atoms atoms = contents->sections.items[i].kind == SECTION_CODE
                            ? atoms_of_section(arena, object, i)
                            : (Atoms){0};
    VEC_EACH (atom, &atoms)
      VEC_PUSH(arena, &functions, *atom);
  }
  return functions;
}

static void add_symbol(const Finder *finder, uint32_t index, int64_t addend, bool is_call) {
  const Symbol *symbol = &finder->contents->symbols.items[index];
  CrossReference mention = {symbol->place, index, is_call};
  if (symbol->type == TYPE_SECTION || symbol->size == 0)
    mention.place.offset += (uint64_t)addend;
  VEC_PUSH(finder->arena, finder->mentions, mention);
}

// A slot or a stub stands for what it leads to.
static void add_place(const Finder *finder, Place place, bool is_call) {
  const SectionKind kind = finder->contents->sections.items[place.section].kind;
  const Reference *slot = kind == SECTION_SLOTS ? object_reference_at(finder->object, place)
                          : is_call             ? stub_slot(finder->object, place)
                                                : NULL;
  if (slot && slot->symbol != NO_INDEX)
    add_symbol(finder, slot->symbol, 0, is_call);
  else if (!slot || object_place_of(finder->object, (uint64_t)slot->addend, &place))
    VEC_PUSH(finder->arena, finder->mentions, (CrossReference){place, NO_INDEX, is_call});
}

// How far the end of the instruction lies beyond a four-byte field, judging by its opcode.
static int64_t x86_distance_to_end(Bytes code, uint64_t field) {
  if (field < 3 || field > code.size || (code.data[field - 1] & 0xc7) != 0x05)
    return 4;
  const uint8_t opcode = code.data[field - 2];
  if (opcode == 0x80 || opcode == 0x83 || opcode == 0xc6)
    return 5;
  if (opcode == 0x81 || opcode == 0xc7)
    return code.data[field - 3] == 0x66 ? 6 : 8;
  return 4;
}

static void add_relocations(const Finder *finder) {
  const bool is_x86_code =
      finder->object->machine == MACHINE_X86_64 && finder->section->kind == SECTION_CODE;
  const References references = object_references_in(finder->object, finder->atom);
  VEC_EACH (reference, &references) {
    int64_t addend = reference->addend;
    if (is_x86_code && reference->kind != REFERENCE_ABSOLUTE)
      addend = (int64_t)((uint64_t)addend +
                         (uint64_t)x86_distance_to_end(finder->section->bytes, reference->offset));
    Place place = {0};
    if (reference->symbol != NO_INDEX)
      add_symbol(finder, reference->symbol, addend, reference->kind == REFERENCE_CALL);
    else if (object_place_of(finder->object, (uint64_t)addend, &place))
      add_place(finder, place, false);
  }
}

static bool starts_function(Object *object, Place place) {
  Extent function = {0};
  return stub_slot(object, place) ||
         (object_function_at(object, place, &function) && function.start.offset == place.offset);
}

// Bytes that only look like a displacement seldom lead to the very start of a function.
static void add_location(const Finder *finder, uint64_t offset, bool is_call) {
  Place place = {finder->atom.start.section, offset};
  if (finder->object->kind == OBJECT_RELOCATABLE
          ? offset >= finder->section->size
          : !object_place_of(finder->object, finder->section->address + offset, &place))
    return;
  const bool is_code = finder->contents->sections.items[place.section].kind == SECTION_CODE;
  const bool is_arm = elf_is_arm(finder->object);
  if (is_code && is_arm)
    place.offset &= ~(uint64_t)1;
  // A stripped ARM image has one entry in its index for functions in a row that unwind alike.
  if (is_code ? (is_arm && is_call) || starts_function(finder->object, place) : !is_call)
    add_place(finder, place, is_call);
}

// Code that is not position-independent may hold an address as it is.
static void add_absolute(const Finder *finder, uint32_t address) {
  Place place = {0};
  if (address && object_place_of(finder->object, address, &place) &&
      finder->contents->sections.items[place.section].kind != SECTION_OTHER)
    add_location(finder, address - finder->section->address, false);
}

static void search_x86(const Finder *finder) {
  const Bytes code = finder->section->bytes;
  const uint64_t end = finder->atom.start.offset + finder->atom.size;
  for (uint64_t at = finder->atom.start.offset + 1; at + 4 <= end; at++) {
    const uint8_t before = code.data[at - 1];
    const bool is_conditional = (before & 0xf0) == 0x80 && at >= 2 && code.data[at - 2] == 0x0f;
    const bool is_call = (before & 0xfe) == 0xe8 || is_conditional;
    const int64_t displacement = (int32_t)load_u32(code.data + at, ORDER_LITTLE);
    if ((is_call || (before & 0xc7) == 0x05) && displacement != 0)
      add_location(finder, at + (uint64_t)(displacement + x86_distance_to_end(code, at)), is_call);
    if (finder->object->has_fixed_addresses)
      add_absolute(finder, (uint32_t)displacement);
  }
  if (finder->atom.size >= 2 && code.data[end - 2] == 0xeb)
    add_location(finder, end + (uint64_t)(int8_t)code.data[end - 1], true);
}

static void add_address(const void *context, CodeAddress address, bool is_call) {
  const Finder *finder = context;
  if (address.symbol != NO_INDEX)
    add_symbol(finder, address.symbol, (int64_t)address.offset, is_call);
  else
    add_location(finder, address.offset, is_call);
}

void atom_cross_references(Arena *arena, Object *object, Extent atom, CrossReferences *references) {
  const Contents *contents = object_contents(object);
  const Section *section = &contents->sections.items[atom.start.section];
  references->count = 0;
  if (atom.start.offset >= section->bytes.size)
    return;
  if (atom.size > section->bytes.size - atom.start.offset)
    atom.size = section->bytes.size - atom.start.offset;
  const Finder finder = {arena, object, contents, section, atom, references};
  const AddressSearch search = {object, section, atom, add_address, &finder};
  if (section->kind == SECTION_CODE && object->machine == MACHINE_AARCH64) {
    aarch64_find_addresses(&search);
    return;
  }
  if (section->kind != SECTION_CODE || object->kind == OBJECT_RELOCATABLE)
    add_relocations(&finder);
  if (section->kind == SECTION_CODE && elf_is_arm(object))
    arm_find_addresses(&search);
  if (section->kind == SECTION_CODE && elf_is_riscv(object))
    riscv_find_addresses(&search);
  // Nothing is interposed on Windows, so there even a function's own address has no relocation.
  if (section->kind == SECTION_CODE && object->machine == MACHINE_X86_64 &&
      (object->kind != OBJECT_RELOCATABLE || atom.size < section->size ||
       object->format == FORMAT_COFF))
    search_x86(&finder);
}

Target cross_reference_target(Scope *scope, Object *from, const CrossReference *reference) {
  const bool is_global = reference->symbol != NO_INDEX &&
                         object_contents(from)->symbols.items[reference->symbol].global != NO_INDEX;
  return is_global ? scope_bind(scope, from, reference->symbol)
                   : (Target){.object = from, .place = reference->place};
}

bool reach_bars(const Reach *reach, Extent atom) {
  return reach->is_barred && reach->is_barred(reach->context, atom);
}

bool reach_has(const Reach *reach, Extent atom) {
  return pair_map_get(&reach->known, atom.start.section, atom.start.offset) == reach;
}

bool reach_has_any(const Reach *reach, const Targets *targets) {
  VEC_EACH (target, targets)
    if (target->object == reach->object && reach_has(reach, atom_at(reach->object, target->place)))
      return true;
  return false;
}

void reach_add(Reach *reach, Place root) {
  const Section *section = target_section((Target){.object = reach->object, .place = root});
  if (!section || section->kind == SECTION_UNWIND || section->kind == SECTION_OTHER)
    return;
  const Extent atom = atom_at(reach->object, root);
  if (pair_map_get(&reach->known, atom.start.section, atom.start.offset))
    return;
  const bool barred = reach_bars(reach, atom);
  pair_map_put(reach->arena, &reach->known, atom.start.section, atom.start.offset,
               barred ? (void *)reach->object : (void *)reach);
  if (!barred)
    VEC_PUSH(reach->arena, &reach->atoms, atom);
}

bool reach_spread(Reach *reach, size_t limit) {
  CrossReferences mentions = {0};
  for (; reach->followed < reach->atoms.count && reach->atoms.count <= limit; reach->followed++) {
    atom_cross_references(reach->arena, reach->object, reach->atoms.items[reach->followed],
                          &mentions);
    VEC_EACH (mention, &mentions)
      reach_add(reach, mention->place);
  }
  return reach->followed == reach->atoms.count;
}
