// From a symbol to an address: the definition that the link chose, a model, or a stub.
#include "code/runtime.h"
#include "emulator/space.h"
#include "object/describe.h"

enum {
  // What is nowhere at hand may be a variable, and an address within it should still tell its name.
  STUBS_A_VARIABLE = 16,
  VENEER_SIZE = 4,
  MOST_ALIASES = 64,      // of one function, that are looked up among the models
  TLS_ARRAY_OFFSET = 0x2c // in a thread's block on 32-bit Windows
};

// An address that is kept in a map, where NULL means that there is none.
static void *as_value(Address address) {
  return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static Address add_stub(Space *space, Stub stub) {
  const size_t count = stub.is_missing ? STUBS_A_VARIABLE : 1;
  const Address address = STUB_AREA + space->stubs.count * STUB_SIZE;
  if (address + count * STUB_SIZE > SLOT_AREA) {
    space->failure = "names more functions than the emulator has room for";
    return 0;
  }
  Stub *kept = ARENA_NEW(space->arena, Stub);
  *kept = stub;
  for (size_t i = 0; i < count; i++)
    VEC_PUSH(space->arena, &space->stubs, kept);
  return address;
}

const Stub *space_stub(const Space *space, Address address) {
  const uint64_t index = (address - STUB_AREA) / STUB_SIZE;
  return index < space->stubs.count ? space->stubs.items[index] : NULL;
}

Address space_model_address(Space *space, const Model *model, const char *name) {
  if (!model->run)
    return space_variable(space, REGION_PRIVATE, name, model->size, model);
  void **slot = map_slot_str(space->arena, &space->model_stubs, name);
  if (!*slot)
    *slot = as_value(add_stub(space, (Stub){.name = str_copy(space->arena, name), .model = model}));
  return (uintptr_t)*slot;
}

static Address named_stub(Space *space, const Object *definer, Name name, Stub stub) {
  void **slot =
      pair_map_slot(space->arena, &space->stubs_by_name, definer ? definer->id + 1U : 0, name);
  if (!*slot)
    *slot = as_value(add_stub(space, stub));
  return (uintptr_t)*slot;
}

Address space_resolver_stub(Space *space, Address resolver) {
  void **slot = pair_map_slot(space->arena, &space->stubs_by_name, UINT64_MAX, resolver);
  if (!*slot)
    *slot = as_value(add_stub(space, (Stub){.resolver = resolver}));
  return (uintptr_t)*slot;
}

// Mach-O spells the bounds of "SEGMENT,section" as section$start$SEGMENT$section.
static const char *bounded_section(Space *space, const char *name, const char *in_elf,
                                   const char *in_macho) {
  const char *rest = str_after(name, in_macho);
  if (!rest || !strchr(rest, '$'))
    return str_after(name, in_elf);
  char *section = str_copy(space->arena, rest);
  *strchr(section, '$') = ',';
  return section;
}

static Address table_bound(Space *space, const char *name) {
  const char *stop = bounded_section(space, name, "__stop_", "section$end$");
  const char *section = stop ? stop : bounded_section(space, name, "__start_", "section$start$");
  const Region *table = section ? space_table(space, section) : NULL;
  if (!table)
    return 0;
  return stop ? VEC_LAST(&table->pieces).start + VEC_LAST(&table->pieces).size : table->start;
}

// 0 if the linker does not define it, or if its value is not known here.
static Address defined_by_linker(Space *space, const char *name) {
  if (str_equal(name, "_GLOBAL_OFFSET_TABLE_"))
    return GLOBAL_OFFSET_TABLE;
  if (str_equal(name, "_TLS_MODULE_BASE_"))
    return THREAD_POINTER;
  if (str_equal(name, "_tls_array"))
    return TLS_ARRAY_OFFSET;
  return str_equal(name, "__ImageBase") ? IMAGE_BASE : table_bound(space, name);
}

static bool prevails(const Model *model, const Provider *provider) {
  if (!provider->object || provider->object->kind == OBJECT_STUB)
    return true;
  return model->precedence >= (provider->in_runtime ? MODEL_OVER_RUNTIME : MODEL_ALWAYS);
}

static Address own_definition(Space *space, Object *object, const Symbol *symbol) {
  if (symbol->definition == SYMBOL_COMMON)
    return space_variable(space, REGION_COMMON, object_plain_name(object, symbol->name),
                          symbol->size, NULL);
  if (symbol->place.section == NO_INDEX)
    return symbol->definition == SYMBOL_ABSOLUTE ? symbol->place.offset : 0;
  if (symbol->type == TYPE_IFUNC)
    return space_resolver_stub(space, space_entry(space, object, symbol->place));
  return symbol->type == TYPE_FUNCTION ? space_entry(space, object, symbol->place)
                                       : space_address(space, object, symbol->place);
}

static Address provided_definition(Space *space, const Provider *provider) {
  Object *native = provider->object ? object_native(provider->object) : NULL;
  if (!native || native->kind == OBJECT_STUB || !space_accepts(space, native))
    return 0;
  const uint32_t index = provider_symbol(native, provider->global);
  const Contents *contents = object_contents(native);
  if (index >= contents->symbols.count)
    return 0;
  scope_enter_provider(space->scope, provider);
  return own_definition(space, native, &contents->symbols.items[index]);
}

static void note_stream(Space *space, const char *name, Address address) {
  static const char *const names[STREAM_COUNT] = {"3cin",  "4cout",  "4cerr",  "4clog",
                                                  "4wcin", "5wcout", "5wcerr", "5wclog"};
  const char *in_llvm = str_after(name, "_ZNSt3__1");
  const char *rest = in_llvm ? in_llvm : str_after(name, "_ZSt");
  for (size_t i = 0; rest && i < STREAM_COUNT; i++)
    if (str_equal(str_after(rest, names[i]), in_llvm ? "E" : "")) {
      space->streams[i] = address;
      space->streams_set_up = in_llvm ? "_ZNSt3__18ios_base4InitC1Ev" : "_ZNSt8ios_base4InitC1Ev";
    }
}

// The scope lets a name lead to a unit that was left out, so that such a unit can be run. A weak
// reference would not bring it in.
static bool stays_null(const Global *global, const Provider *provider) {
  return global->definition == SYMBOL_UNDEFINED && global->binding == BINDING_WEAK &&
         (!provider->object || (provider->unit && !provider->unit->loaded));
}

static Address bind_global(Space *space, Object *from, uint32_t index) {
  const Symbol *symbol = &object_contents(from)->symbols.items[index];
  const Global *global = &object_globals(from)->items[symbol->global];
  const Provider provider = scope_provider(space->scope, from, global);
  Stub stub = {.name = object_plain_name(from, symbol->name), .from = from, .symbol = index};
  const Model *model = model_find(&space->platform, stub.name);
  if (provider.unit && stays_null(global, &provider))
    VEC_PUSH(space->arena, &space->missed, provider.unit);
  // A weak reference to an optional runtime, such as a sanitizer's, asks whether it is there.
  const bool is_absent =
      model && model->precedence == MODEL_ALWAYS && stays_null(global, &provider);
  if (model && !is_absent && prevails(model, &provider))
    return space_model_address(space, model, stub.name);
  const Address special = provider.object ? 0 : defined_by_linker(space, stub.name);
  if (special || stays_null(global, &provider))
    return special;
  if (provider.object && provider.object->kind != OBJECT_STUB &&
      provider.global->type == TYPE_FUNCTION)
    return named_stub(space, provider.object, global->name, stub);
  const Address address = provided_definition(space, &provider);
  note_stream(space, stub.name, address);
  stub.is_missing = true;
  return address ? address : named_stub(space, NULL, global->name, stub);
}

Address space_bind(Space *space, Object *from, uint32_t symbol) {
  Mapping *mapping = space_mapping(space, from);
  const Contents *contents = object_contents(from);
  const Symbol *entry = &contents->symbols.items[symbol];
  if (entry->global == NO_INDEX)
    return own_definition(space, from, entry);
  if (!mapping->symbols)
    mapping->symbols = ARENA_ARRAY(space->arena, uint32_t, contents->symbols.count);
  if (!mapping->symbols[symbol])
    mapping->symbols[symbol] = (uint32_t)bind_global(space, from, symbol);
  return mapping->symbols[symbol];
}

static Provider provider_named(Space *space, const char *name) {
  return scope_provider_named(
      space->scope, space->platform.underscored ? str_format(space->arena, "_%s", name) : name);
}

Address space_real_code(Space *space, const char *name) {
  const Provider provider = provider_named(space, name);
  return provided_definition(space, &provider);
}

Address space_bind_name(Space *space, const char *name) {
  const Provider provider = provider_named(space, name);
  const Model *model = model_find(&space->platform, name);
  if (model && prevails(model, &provider))
    return space_model_address(space, model, name);
  if (!provider.object)
    return defined_by_linker(space, name);
  return provider.unit && !provider.unit->loaded ? 0 : provided_definition(space, &provider);
}

// Which models may stand in for a function that an image defines. Parts of the runtime are linked
// into many images, under names that a program may not use.
static const Model *model_of_definition(Space *space, Object *image, const Symbol *symbol) {
  static const char *const reserved[] = {"__", "pthread_", NULL};
  const char *name = object_plain_name(image, symbol->name);
  const char *intercepted = str_after(name, "__interceptor_");
  const Model *model = model_find(&space->platform, intercepted ? intercepted : name);
  if (!model || !model->run || (symbol->binding == BINDING_LOCAL && *name != '_'))
    return NULL;
  if (intercepted)
    return model;
  const bool holds_runtime = image->kind == OBJECT_PROGRAM
                                 ? !image->dynamic.needed.count
                                 : space_mapping(space, image)->in_runtime;
  // The real ios_base::Init must stay within reach: see guest_run().
  const bool is_runtime =
      (holds_runtime && !str_starts_with(name, "_Z")) || str_starts_with_any(name, reserved);
  return model->precedence >= (is_runtime ? MODEL_OVER_RUNTIME : MODEL_ALWAYS) ? model : NULL;
}

Address space_model_at(Space *space, Address code) {
  const Region *region = space_region(space, code);
  const Piece *piece = region ? region_piece(region, code) : NULL;
  if (!piece || piece->object->kind == OBJECT_RELOCATABLE)
    return code;
  const uint64_t offset =
      (code & ~(Address)(space->platform.processor->mode_bit ? 1 : 0)) - piece->start;
  const Symbol *all = object_contents(piece->object)->symbols.items;
  uint32_t aliases[MOST_ALIASES];
  const size_t count = object_symbols_starting(piece->object, (Place){piece->section, offset},
                                               aliases, COUNT_OF(aliases));
  for (size_t i = 0; i < count; i++) {
    const Symbol *symbol = &all[aliases[i]];
    const Model *model = model_of_definition(space, piece->object, symbol);
    const char *name = object_plain_name(piece->object, symbol->name);
    if (model)
      return space_model_address(space, model,
                                 str_starts_with(name, model->name) ? name : model->name);
  }
  return code;
}

Address fixup_symbol(const Fixup *fixup) {
  if (fixup->reference->symbol != NO_INDEX)
    return space_bind(fixup->space, fixup->object, fixup->reference->symbol);
  const Mapping *mapping = space_mapping(fixup->space, fixup->object);
  return fixup->reference->kind == REFERENCE_THREAD_LOCAL ? mapping->thread_block : mapping->bias;
}

Address fixup_callee(const Fixup *fixup, int64_t offset) {
  Space *space = fixup->space;
  const Symbol *symbol = &object_contents(fixup->object)->symbols.items[fixup->reference->symbol];
  const References *all = object_references(fixup->object, fixup->section);
  const size_t index = (size_t)(fixup->reference - all->items);
  Region *region = space_region(space, fixup->place);
  if ((symbol->global == NO_INDEX && symbol->place.section == fixup->section) || !region->veneers ||
      index >= (region->start + region->size - region->veneers) / VENEER_SIZE)
    return fixup_symbol(fixup) + (uint64_t)offset;
  if (!region->callee_offsets)
    region->callee_offsets = ARENA_ARRAY(space->arena, int32_t, all->count);
  region->callee_offsets[index] = (int32_t)offset;
  return region->veneers + index * VENEER_SIZE;
}

Address space_veneer_target(Space *space, const Region *region, Address address) {
  const Piece *piece = region->pieces.items;
  const References *all = object_references(piece->object, piece->section);
  const uint64_t index = (address - region->veneers) / VENEER_SIZE;
  if (!region->callee_offsets || index >= all->count)
    return 0;
  const uint32_t symbol = all->items[index].symbol;
  const Symbol *entry = &object_contents(piece->object)->symbols.items[symbol];
  const uint64_t offset = (uint64_t)(int64_t)region->callee_offsets[index];
  if (entry->type == TYPE_SECTION && entry->place.section != NO_INDEX)
    return space_entry(space, piece->object,
                       (Place){entry->place.section, entry->place.offset + offset});
  const Address callee = space_bind(space, piece->object, symbol);
  return callee ? callee + offset : 0;
}

static Address add_slots(Space *space, uint64_t first, uint64_t second, size_t count) {
  void **known = pair_map_slot(space->arena, &space->slots_by_value, first, second);
  if (*known)
    return (uintptr_t)*known;
  const Address address = SLOT_AREA + space->slots.count * space->platform.pointer_size;
  VEC_PUSH(space->arena, &space->slots, first);
  if (count == 2)
    VEC_PUSH(space->arena, &space->slots, second);
  *known = as_value(address);
  return address;
}

Address fixup_slot(const Fixup *fixup, uint64_t value) {
  return add_slots(fixup->space, value, UINT64_MAX, 1);
}

Address fixup_slot_pair(const Fixup *fixup, uint64_t first, uint64_t second) {
  return add_slots(fixup->space, first, second, 2);
}

Address fixup_model(const Fixup *fixup, const char *name) {
  const Model *model = model_find(&fixup->space->platform, name);
  return model ? space_model_address(fixup->space, model, name) : 0;
}

Fixup fixup_other(const Fixup *fixup, const Reference *other) {
  Fixup result = *fixup;
  result.reference = other;
  result.place += other->offset - fixup->reference->offset;
  result.field = NULL;
  return result;
}
