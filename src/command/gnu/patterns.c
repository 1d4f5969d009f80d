// Matching names: exact ones through a map, and the rest wildcard by wildcard.
#include "command/gnu/patterns.h"

#include <fnmatch.h>
#include <string.h>

bool wildcard_matches(const char *pattern, const char *text) {
  // Most patterns are a literal start and one star, and most texts differ within that start.
  const size_t literal = strcspn(pattern, "*?[\\");
  if (strncmp(pattern, text, literal) != 0)
    return false;
  return str_equal(pattern + literal, "*") || fnmatch(pattern + literal, text + literal, 0) == 0;
}

void patterns_add(Arena *arena, SymbolPatterns **patterns, SymbolPattern pattern) {
  if (!*patterns)
    *patterns = ARENA_NEW(arena, SymbolPatterns);
  SymbolPatterns *set = *patterns;
  if (!pattern.literal && str_equal(pattern.text, "*")) {
    set->has_star = true;
    return;
  }
  set->has_demangled |= pattern.demangled;
  PatternList *list = pattern.demangled ? &set->demangled : &set->mangled;
  if (pattern.literal || !strpbrk(pattern.text, "*?[")) {
    *map_slot_str(arena, &list->exact, pattern.text) = set;
    VEC_PUSH(arena, &list->names, pattern.text);
  } else {
    VEC_PUSH(arena, &list->wildcards, pattern.text);
  }
}

static Match list_match(const PatternList *list, const char *name) {
  if (map_get_str(&list->exact, name))
    return MATCH_EXACT;
  VEC_EACH (wildcard, &list->wildcards)
    if (wildcard_matches(*wildcard, name))
      return MATCH_WILDCARD;
  return MATCH_NONE;
}

Match patterns_match(const SymbolPatterns *patterns, const char *name, const char *demangled) {
  if (!patterns)
    return MATCH_NONE;
  Match best = list_match(&patterns->mangled, name);
  if (patterns->has_demangled) {
    const Match other = list_match(&patterns->demangled, demangled);
    best = other > best ? other : best;
  }
  return best == MATCH_NONE && patterns->has_star ? MATCH_STAR : best;
}
