// Finds a name in the tables, whose patterns are spelled out once, on first use.
#include "emulator/libc/table.h"

#include "emulator/space.h"

static const Model *const tables[] = {
    allocation_models, arithmetic_models,      atomic_models, clock_models,      microsoft_models,
    exception_models,  iostream_models,        string_models, type_info_models,  container_models,
    exit_models,       instrumentation_models, locale_models, math_models,       number_models,
    objc_models,       printf_models,          search_models, stream_models,     system_models,
    text_models,       thread_models,          wide_models,   windows_x86_models};

enum {
  LONGEST_NAME = 255
};

typedef struct Prefix {
  const Model *model;
  const struct Prefix *shorter; // the longest other one that it starts with
} Prefix;

static struct {
  Arena *arena;
  Map exact;
  VEC(Prefix) prefixes; // sorted
} known;

// Spells out the pattern's `choice`th name, counting as an odometer does. False past the last.
static bool spell(const char *pattern, size_t choice, char *name) {
  for (; *pattern && *pattern != ' '; pattern++) {
    if (*pattern != '{') {
      *name++ = *pattern;
      continue;
    }
    const char *end = strchr(pattern, '}');
    size_t count = 1;
    for (const char *at = pattern; at < end; at++)
      count += *at == ',';
    size_t skip = choice % count;
    choice /= count;
    while (++pattern < end)
      if (*pattern == ',')
        skip--;
      else if (skip == 0)
        *name++ = *pattern;
  }
  *name = 0;
  return choice == 0;
}

static void add_name(const Model *row, char *name) {
  char *star = strchr(name, '*');
  if (star)
    *star = 0;
  Model *model = ARENA_NEW(known.arena, Model);
  *model = *row;
  model->name = str_copy(known.arena, name);
  if (star)
    VEC_PUSH(known.arena, &known.prefixes, (Prefix){model, NULL});
  else
    *map_slot_str(known.arena, &known.exact, name) = model;
}

static void add_row(const Model *row) {
  for (const char *pattern = row->name; *pattern; pattern += strspn(pattern, " ")) {
    char name[LONGEST_NAME + 1];
    for (size_t choice = 0; spell(pattern, choice, name); choice++)
      add_name(row, name);
    pattern += strcspn(pattern, " ");
  }
}

// Most names are of a program's own C++ classes, and long.
static bool is_in_own_namespace(const char *name) {
  const char *rest = str_after(name, "_ZN");
  if (!rest)
    return false;
  rest += strspn(rest, "KRO");
  return *rest != 'S' && !str_starts_with(rest, "9__gnu_cxx") &&
         !str_starts_with(rest, "10__cxxabiv1");
}

static int compare_prefixes(const void *left, const void *right) {
  return strcmp(((const Prefix *)left)->model->name, ((const Prefix *)right)->model->name);
}

// Each prefix of a name is one of the last that sorts before it, too.
static const Prefix *longest_prefix(size_t sorted_before, const char *name) {
  const Prefix *prefix = sorted_before ? &known.prefixes.items[sorted_before - 1] : NULL;
  while (prefix && !str_starts_with(name, prefix->model->name))
    prefix = prefix->shorter;
  return prefix;
}

static void spell_tables(void) {
  known.arena = arena_create();
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    for (const Model *row = tables[i]; row->name; row++)
      add_row(row);
  VEC_SORT(&known.prefixes, compare_prefixes);
  for (size_t i = 0; i < known.prefixes.count; i++)
    known.prefixes.items[i].shorter = longest_prefix(i, known.prefixes.items[i].model->name);
}

// On 32-bit Windows, `f@8` and `@f@8` are `f` under other calling conventions.
static const char *undecorated(const char *name, char plain[LONGEST_NAME + 1]) {
  const char *start = name + (name[0] == '@');
  const size_t length = strcspn(start, "@");
  if (name[0] == '?' || length > LONGEST_NAME)
    return name;
  plain[length] = 0;
  return memcpy(plain, start, length);
}

const Model *model_find(const Platform *platform, const char *name) {
  char plain[LONGEST_NAME + 1];
  if (platform->abi->popped_bytes)
    name = undecorated(name, plain);
  if (is_in_own_namespace(name))
    return NULL;
  if (!known.arena)
    spell_tables();
  const Model *model = map_get_str(&known.exact, name);
  if (model)
    return model;
  size_t low = 0;
  for (size_t high = known.prefixes.count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (strcmp(known.prefixes.items[middle].model->name, name) <= 0)
      low = middle + 1;
    else
      high = middle;
  }
  const Prefix *prefix = longest_prefix(low, name);
  return prefix ? prefix->model : NULL;
}
