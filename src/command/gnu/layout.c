// Holding an input section against the placements of a script.
#include "command/gnu/layout.h"

#include "command/gnu/patterns.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

// "archive:member", "archive:" and ":file" each name one kind of input.
static bool qualified_file_matches(const char *pattern, const char *colon, InputSection section) {
  if (colon == pattern)
    return !section.member && wildcard_matches(colon + 1, section.file);
  char archive[PATH_MAX];
  snprintf(archive, sizeof archive, "%.*s", (int)(colon - pattern), pattern);
  return section.member && wildcard_matches(archive, section.file) &&
         (!colon[1] || wildcard_matches(colon + 1, section.member));
}

static bool file_matches(const char *pattern, InputSection section) {
  const char *colon = strchr(pattern, ':');
  if (colon)
    return qualified_file_matches(pattern, colon, section);
  return wildcard_matches(pattern, section.file) ||
         (section.member && wildcard_matches(pattern, section.member));
}

static bool any_file_matches(const Strings *patterns, InputSection section) {
  VEC_EACH (pattern, patterns)
    if (file_matches(*pattern, section))
      return true;
  return false;
}

static const SectionPattern *matching_pattern(const Placement *placement, InputSection section,
                                              bool heed_exclusions) {
  VEC_EACH (pattern, &placement->sections)
    if (wildcard_matches(pattern->wildcard, section.name) &&
        file_matches(placement->file, section) &&
        !(heed_exclusions && (any_file_matches(&pattern->excluded_files, section) ||
                              any_file_matches(&placement->excluded_files, section))))
      return pattern;
  return NULL;
}

static bool has_wildcard(const Placement *placement) {
  VEC_EACH (pattern, &placement->sections)
    if (strpbrk(pattern->wildcard, "*?[\\"))
      return true;
  return false;
}

static bool is_general(const Placement *placement) {
  static const char *const ordinary[] = {
      ".text",  ".data",     ".rodata",      ".bss",      ".sdata",  ".sbss",
      ".tdata", ".tbss",     ".data.rel.ro", "COMMON",    ".text.?", ".data.?",
      ".bss.?", ".rodata.?", ".srodata",     ".eh_frame", ".got"};
  VEC_EACH (pattern, &placement->sections)
    for (size_t i = 0; i < COUNT_OF(ordinary); i++)
      if (wildcard_matches(pattern->wildcard, ordinary[i]))
        return true;
  return false;
}

void layout_add(Arena *arena, Layout *layout, const Placement *placement) {
  const uint32_t index = (uint32_t)layout->placements.count;
  VEC_PUSH(arena, &layout->placements, *placement);
  VEC_LAST(&layout->placements).general = is_general(placement);
  if (has_wildcard(placement)) {
    VEC_PUSH(arena, &layout->with_wildcards, index);
    return;
  }
  VEC_EACH (pattern, &placement->sections) {
    void **slot = map_slot_str(arena, &layout->by_section, pattern->wildcard);
    PlacementIndexes *named = *slot = *slot ? *slot : ARENA_NEW(arena, PlacementIndexes);
    VEC_PUSH(arena, named, index);
  }
}

static Placed first_among(const Layout *layout, const PlacementIndexes *indexes,
                          InputSection section, bool only_kept, bool heed_exclusions) {
  for (size_t i = 0; indexes && i < indexes->count; i++) {
    const Placement *placement = &layout->placements.items[indexes->items[i]];
    const SectionPattern *pattern = placement->keep || !only_kept
                                        ? matching_pattern(placement, section, heed_exclusions)
                                        : NULL;
    if (pattern)
      return (Placed){placement, pattern};
  }
  return (Placed){0};
}

static Placed first_placement(const Layout *layout, InputSection section, bool only_kept,
                              bool heed_exclusions) {
  if (!layout)
    return (Placed){0};
  const Placed named = first_among(layout, map_get_str(&layout->by_section, section.name), section,
                                   only_kept, heed_exclusions);
  const Placed matched =
      first_among(layout, &layout->with_wildcards, section, only_kept, heed_exclusions);
  return named.placement && (!matched.placement || named.placement < matched.placement) ? named
                                                                                        : matched;
}

Placed layout_place(const Layout *layout, InputSection section) {
  return first_placement(layout, section, false, true);
}

bool layout_keeps(const Layout *layout, InputSection section, bool heed_exclusions) {
  return first_placement(layout, section, true, heed_exclusions).placement != NULL;
}
