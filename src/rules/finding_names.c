// A registration may have several names, as a test has a suite, and still counts once.
#include "rules/finding_names.h"

static const char *entry_of(Arena *arena, const Registration *registration, const Strings *names) {
  if (!names->count)
    return NULL;
  return strings_contain(&registration->texts, names->items[0])
             ? strings_join(arena, &registration->texts, ".")
             : names->items[0];
}

void finding_names_add(Arena *arena, FindingNames *listed, const Registration *registration,
                       const Strings *names) {
  VEC_EACH (name, names)
    if (map_add_str(arena, &listed->known_names, *name))
      VEC_PUSH(arena, &listed->names, *name);
  const char *entry = entry_of(arena, registration, names);
  if (entry && map_add_str(arena, &listed->known_entries, entry))
    VEC_PUSH(arena, &listed->entries, entry);
}

static const char *subject_of(Arena *arena, const Strings *entries) {
  if (entries->count == 0)
    return "something without a name is";
  if (entries->count == 1)
    return str_format(arena, "\"%s\" is", entries->items[0]);
  if (entries->count == 2)
    return str_format(arena, "\"%s\" and \"%s\" are", entries->items[0], entries->items[1]);
  return str_format(arena, "\"%s\" and %zu more are", entries->items[0], entries->count - 1);
}

static bool entries_are_names(const FindingNames *listed) {
  for (size_t i = 0; i < listed->entries.count && listed->entries.count == listed->names.count; i++)
    if (!str_equal(listed->entries.items[i], listed->names.items[i]))
      return false;
  return listed->entries.count == listed->names.count;
}

void finding_names_fill(Arena *arena, const FindingNames *listed, Finding *finding,
                        const char *predicate) {
  finding->names = listed->names;
  finding->entries = entries_are_names(listed) ? (Strings){0} : listed->entries;
  finding->message = str_format(arena, "%s %s", subject_of(arena, &listed->entries), predicate);
}
