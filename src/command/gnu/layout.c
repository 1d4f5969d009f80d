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

Placed layout_place(const Layout *layout, InputSection section) {
  if (!layout)
    return (Placed){0};
  VEC_EACH (placement, &layout->placements) {
    const SectionPattern *pattern = matching_pattern(placement, section, true);
    if (pattern)
      return (Placed){placement, pattern};
  }
  return (Placed){0};
}

bool layout_keeps(const Layout *layout, InputSection section, bool heed_exclusions) {
  if (!layout)
    return false;
  VEC_EACH (placement, &layout->placements)
    if (placement->keep && matching_pattern(placement, section, heed_exclusions))
      return true;
  return false;
}

bool placement_is_general(const Placement *placement) {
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
