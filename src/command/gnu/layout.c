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

static bool file_matches(const char *pattern, MemberNaming naming, InputSection section) {
  const char *colon = strchr(pattern, ':');
  if (colon && (naming == MEMBER_BY_PARTS ||
                (naming == MEMBER_OR_ONE_PART && (colon == pattern || !colon[1]))))
    return qualified_file_matches(pattern, colon, section);
  if (!section.member || str_equal(pattern, "*"))
    return wildcard_matches(pattern, section.file);
  if (naming == MEMBER_BY_PARTS)
    return wildcard_matches(pattern, section.member);
  char name[2 * PATH_MAX];
  snprintf(name, sizeof name, naming == MEMBER_IN_BRACKETS ? "%s(%s)" : "%s:%s", section.file,
           section.member);
  return wildcard_matches(pattern, name);
}

// In GNU ld an archive's name alone places none of its members, but does exclude them.
static bool is_excluded(const Strings *patterns, MemberNaming naming, InputSection section) {
  VEC_EACH (pattern, patterns)
    if (file_matches(*pattern, naming == MEMBER_OR_ONE_PART ? MEMBER_AFTER_COLON : naming,
                     section) ||
        (naming == MEMBER_BY_PARTS && wildcard_matches(*pattern, section.file)))
      return true;
  return false;
}

static const SectionPattern *matching_pattern(const Placement *placement, MemberNaming naming,
                                              InputSection section, bool heed_exclusions) {
  VEC_EACH (pattern, &placement->sections)
    if (wildcard_matches(pattern->wildcard, section.name) &&
        file_matches(placement->file, naming, section) &&
        !(heed_exclusions && (is_excluded(&pattern->excluded_files, naming, section) ||
                              is_excluded(&placement->excluded_files, naming, section))))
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
  Placement *added = &VEC_LAST(&layout->placements);
  added->general = is_general(placement);
  const bool continues =
      index > 0 && added[-1].output == added->output && !added[-1].general && !added->general;
  added->run = continues ? added[-1].run : index + 1;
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

const Placement *layout_neighbour(const Layout *layout, const Placement *placement, int step) {
  if (!placement->run ||
      placement == (step < 0 ? layout->placements.items : &VEC_LAST(&layout->placements)))
    return NULL;
  return placement[step].run == placement->run ? &placement[step] : NULL;
}

const char *placement_text(Arena *arena, const Placement *placement) {
  char *text = str_copy_n(arena, placement->start, (size_t)(placement->end - placement->start));
  char *end = text;
  for (const char *at = text; *at;) {
    const size_t blanks = strspn(at, " \t\r\n");
    const char next = blanks > 0 ? ' ' : *at;
    at += blanks > 0 ? blanks : 1;
    if (*at || blanks == 0)
      *end++ = next;
  }
  *end = '\0';
  return text;
}

unsigned placement_line(const Placement *placement) {
  return lexer_line(placement->script_text, placement->start);
}

static Placed first_among(const Layout *layout, const PlacementIndexes *indexes,
                          InputSection section, bool only_kept, bool heed_exclusions) {
  for (size_t i = 0; indexes && i < indexes->count; i++) {
    const Placement *placement = &layout->placements.items[indexes->items[i]];
    const SectionPattern *pattern =
        placement->keep || !only_kept
            ? matching_pattern(placement, layout->naming, section, heed_exclusions)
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
