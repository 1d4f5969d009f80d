// A registration may have several names, as a test has a suite, and still counts once.
#include "rules/roster.h"

static const char *entry_of(Arena *arena, const Registration *registration, const Strings *names) {
  if (!names->count)
    return NULL;
  return strings_contain(&registration->texts, names->items[0])
             ? strings_join(arena, &registration->texts, ".")
             : names->items[0];
}

void roster_add(Arena *arena, Roster *roster, const Registration *registration,
                const Strings *names) {
  VEC_EACH (name, names)
    if (map_add_str(arena, &roster->known_names, *name))
      VEC_PUSH(arena, &roster->names, *name);
  const char *entry = entry_of(arena, registration, names);
  if (entry && map_add_str(arena, &roster->known_entries, entry))
    VEC_PUSH(arena, &roster->entries, entry);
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

static bool entries_are_names(const Roster *roster) {
  for (size_t i = 0; i < roster->entries.count && roster->entries.count == roster->names.count; i++)
    if (!str_equal(roster->entries.items[i], roster->names.items[i]))
      return false;
  return roster->entries.count == roster->names.count;
}

void roster_fill(Arena *arena, const Roster *roster, Finding *finding, const char *predicate) {
  finding->names = roster->names;
  finding->entries = entries_are_names(roster) ? (Strings){0} : roster->entries;
  finding->message = str_format(arena, "%s %s", subject_of(arena, &roster->entries), predicate);
}
