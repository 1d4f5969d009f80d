// The entries of a table that the linker puts together from sections. Each is constant data, so its
// relocations say what it holds.
#include "base/name.h"
#include "code/runtime.h"
#include "registration/relocations.h"
#include "registration/text.h"
#include "registration/wording.h"

enum {
  MOST_HOPS = 2,
  MOST_VARIABLES = 32,
  LARGEST_READ = 4096,
  UNSIZED_WORDS = 8,
  SHORTEST_IN_PLACE = 3,
  MOST_ALIASES = 6
};

typedef struct Stop {
  Object *object;
  Extent extent;
  unsigned hops;
} Stop;

typedef VEC(Stop) Stops;

static Bytes bytes_from(Target target, uint64_t size) {
  const Bytes bytes = target_section(target)->bytes;
  const uint64_t left = target.place.offset < bytes.size ? bytes.size - target.place.offset : 0;
  return left ? (Bytes){bytes.data + target.place.offset, (size_t)(size < left ? size : left)}
              : (Bytes){0};
}

// In a program at fixed addresses a pointer has no relocation, and shows by its value.
static bool pointer_at(const Clues *clues, Object *object, Place place, Target *target) {
  const Reference *reference = object_reference_at(object, place);
  if (reference) {
    *target = scope_follow(clues->scope, object, reference);
    return true;
  }
  const Bytes word = bytes_from((Target){.object = object, .place = place}, object->pointer_size);
  if (!object->has_fixed_addresses || !word.size || word.size < object->pointer_size ||
      place.offset % word.size)
    return false;
  const uint64_t value =
      word.size == 8 ? load_u64(word.data, object->order) : load_u32(word.data, object->order);
  if (value <= UINT8_MAX || !object_place_of(object, value, &place))
    return false;
  *target = target_at(object, place);
  return true;
}

static Extent extent_of(Target target) {
  const Symbol *symbol = target_symbol(target);
  const uint64_t end =
      symbol && symbol->size
          ? symbol->place.offset + symbol->size
          : target.place.offset + (uint64_t)UNSIZED_WORDS * target.object->pointer_size;
  return (Extent){target.place, end - target.place.offset < LARGEST_READ ? end - target.place.offset
                                                                         : LARGEST_READ};
}

// A struct may start with a number that reads as a letter, or with its name.
static const char *literal_at(const Clues *clues, Target target) {
  Target ignored;
  if (pointer_at(clues, target.object, target.place, &ignored))
    return NULL;
  const Symbol *symbol = target_symbol(target);
  const Extent extent =
      symbol && symbol->size ? extent_of(target) : (Extent){target.place, LARGEST_READ};
  const FoundText found = text_at(clues->arena, bytes_from(target, extent.size));
  const bool is_struct =
      symbol && symbol->size && object_references_in(target.object, extent).count;
  return is_struct ? NULL : found.text;
}

static void add_target(Clues *clues, Stops *stops, Target target, unsigned hops) {
  Registration *registration = clues->registration;
  const Section *section = target_section(target);
  const Target whole = target_whole(target);
  if (name_is_type_info(whole.name)) {
    registration->type = registration->type.name ? registration->type : whole;
  } else if (name_is_vtable(whole.name) || target_is_code(target)) {
    targets_add_once(clues->arena, &registration->payload, whole);
  } else if (section && literal_at(clues, target)) {
    strings_add_once(clues->arena, &clues->texts, literal_at(clues, target));
  } else if (section && hops < MOST_HOPS && stops->count < MOST_VARIABLES) {
    VEC_PUSH(clues->arena, stops, (Stop){target.object, extent_of(target), hops + 1});
    if (target.object == registration->object) {
      targets_add_once(clues->arena, &registration->objects, whole);
      registration->hands_variable = true;
    }
  }
}

// Gives how many bytes it took.
static uint64_t read_field(Clues *clues, Stops *stops, Stop stop, uint64_t at) {
  const Target here = {.object = stop.object,
                       .place = {stop.extent.start.section, stop.extent.start.offset + at}};
  Target target;
  if (pointer_at(clues, stop.object, here.place, &target)) {
    add_target(clues, stops, target, stop.hops);
    return 4;
  }
  const Bytes bytes = bytes_from(here, stop.extent.size - at);
  const FoundText found = text_at(clues->arena, bytes);
  if (found.text && !found.is_cut && found.size > SHORTEST_IN_PLACE && text_is_plain(found.text)) {
    strings_add_once(clues->arena, &clues->texts, found.text);
    return (found.size + 3) / 4 * 4;
  }
  if (bytes.size >= 4 && stop.hops <= 1)
    clues->registration->key =
        hash_combine(clues->registration->key, load_u32(bytes.data, ORDER_LITTLE));
  return 4;
}

static void read_stops(Clues *clues, Stops *stops) {
  for (size_t i = 0; i < stops->count; i++)
    for (uint64_t at = 0; at < stops->items[i].extent.size && at < LARGEST_READ;)
      at += read_field(clues, stops, stops->items[i], at);
}

void clues_add(Clues *clues, Target target) {
  Stops stops = {0};
  add_target(clues, &stops, target, 0);
  read_stops(clues, &stops);
}

void clues_name(Clues *clues) {
  Registration *registration = clues->registration;
  for (Wording wanted = WORDING_NAME; wanted <= WORDING_PHRASE; wanted++)
    VEC_EACH (text, &clues->texts) {
      if (wording_of(*text) != wanted || registration->aliases.count == MOST_ALIASES)
        continue;
      VEC_PUSH(clues->arena,
               registration->texts.count ? &registration->aliases : &registration->texts,
               str_copy_n(clues->arena, *text, wording_name_length(*text)));
      if (wanted == WORDING_NAME)
        registration->key = hash_with_text(registration->key, *text);
    }
}

void trace_table_entry(Arena *arena, Scope *scope, Trace *trace, Extent entry, const char *table) {
  Registration registration = {
      .object = trace->object, .entry = entry.start, .table = table, .is_certain = true};
  VEC_PUSH(arena, &registration.objects,
           target_whole((Target){.object = trace->object, .place = entry.start}));
  Clues clues = {arena, scope, &registration, {0}};
  Stops stops = {0};
  VEC_PUSH(arena, &stops, (Stop){trace->object, entry, 0});
  read_stops(&clues, &stops);
  clues_name(&clues);
  registration.text_key = registration.key;
  const Bytes bytes =
      bytes_from((Target){.object = trace->object, .place = entry.start}, entry.size);
  bool is_zero = !object_references_in(trace->object, entry).count;
  for (size_t i = 0; i < bytes.size; i++)
    is_zero &= bytes.data[i] == 0;
  if (!is_zero) // which only marks an end of the table
    VEC_PUSH(arena, &trace->registrations, registration);
}

// Each symbol is an entry. Where assembly code or stripping left none, the section is one.
void trace_table(Arena *arena, Scope *scope, Trace *trace, uint32_t section, const char *name) {
  const Contents *contents = object_contents(trace->object);
  const SymbolIndexes symbols = object_section_symbols(trace->object, section);
  uint64_t covered = 0;
  VEC_EACH (index, &symbols) {
    const Symbol *symbol = &contents->symbols.items[*index];
    if (symbol->size && symbol->place.offset >= covered) {
      trace_table_entry(arena, scope, trace, (Extent){symbol->place, symbol->size}, name);
      covered = symbol->place.offset + symbol->size;
    }
  }
  if (covered == 0)
    trace_table_entry(arena, scope, trace,
                      (Extent){{section, 0}, contents->sections.items[section].bytes.size}, name);
}

void trace_drop_codeless(Trace *trace, size_t first) {
  size_t count = first;
  for (size_t i = first; i < trace->registrations.count; i++)
    if (trace->registrations.items[i].payload.count)
      trace->registrations.items[count++] = trace->registrations.items[i];
  trace->registrations.count = count;
}

bool section_is_instrumentation(const Section *section) {
  static const char *const marks[] = {"llvm_prf",     "llvm_cov",           ".lprf", "sancov",
                                      "asan_globals", "patchable_function", "xray_", "mcount_loc"};
  static const char *const ordinary[] = {".text", ".rodata", ".data", ".bss", NULL};
  if (str_starts_with_any(section->name, ordinary))
    return false;
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    if (strstr(section->name, marks[i]))
      return true;
  return false;
}
