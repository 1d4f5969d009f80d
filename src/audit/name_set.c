// Looks up each string that a registration could answer to. registration_matches() has the last
// word on what is found.
#include "audit/name_set.h"

#include <ctype.h>

void name_set_add(Arena *arena, NameSet *set, const char *name) {
  void **slot = map_slot_str(arena, &set->by_text, name);
  if (*slot)
    return;
  *slot = str_copy(arena, name);
  VEC_PUSH(arena, &set->names, *slot);
  if (strlen(name) > set->longest)
    set->longest = strlen(name);
}

static void look_up(Arena *arena, const NameSet *set, const char *text, size_t length,
                    Strings *found) {
  const char *name = map_get(&set->by_text, text, length);
  if (name)
    VEC_PUSH(arena, found, name);
}

// A name can match any run of whole words in a symbol, as "Type" does in "space::Type".
static void look_up_words(Arena *arena, const NameSet *set, const char *symbol, Strings *found) {
  for (const char *start = symbol; *start; start++) {
    if (start != symbol && isalnum((unsigned char)start[-1]))
      continue;
    for (size_t length = 1; length <= set->longest && start[length - 1]; length++)
      if (!isalnum((unsigned char)start[length]))
        look_up(arena, set, start, length, found);
  }
}

static Strings candidates(Arena *arena, const NameSet *set, const Registration *registration) {
  static const char *const separators[] = {".", "::", "/"};
  Strings found = {0};
  const Strings names = registration_names(arena, registration);
  VEC_EACH (name, &names)
    if (registration->texts.count)
      look_up(arena, set, *name, strlen(*name), &found);
    else
      look_up_words(arena, set, *name, &found);
  VEC_EACH (name, &registration->contents)
    look_up(arena, set, *name, strlen(*name), &found);
  for (size_t i = 0; i < COUNT_OF(separators) && registration->texts.count > 1; i++) {
    const char *joined = strings_join(arena, &registration->texts, separators[i]);
    look_up(arena, set, joined, strlen(joined), &found);
  }
  return found;
}

Strings name_set_matches(Arena *arena, const NameSet *set, const Registration *registration) {
  Strings matches = {0};
  const Strings found = set->names.count ? candidates(arena, set, registration) : matches;
  VEC_EACH (name, &found)
    if (registration_matches(arena, registration, *name))
      VEC_PUSH(arena, &matches, *name);
  return matches;
}
