// Reading a baseline, and holding findings against it.
#include "report/baseline.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "rules/descriptor.h"

#include <fnmatch.h>

static const char *joined_key(Arena *arena, const BaselineKey *key) {
  const char *const *fields = key->fields;
  return str_format(arena, "%s\n%s\n%s\n%s", fields[0], fields[1], fields[2], fields[3]);
}

// Reads a bare or double-quoted field as a pattern, so its backslashes stay. Returns where the
// field ends, or NULL if it does not end well.
static const char *read_field(Arena *arena, const char *at, const char **pattern) {
  const bool quoted = *at == '"';
  const char *start = at + quoted;
  for (at = start; *at && (quoted ? *at != '"' : !text_blank_length(at)); at++)
    if (*at == '\\' && !*++at)
      return NULL;
  const bool none = !quoted && at == start + 1 && *start == '-';
  *pattern = str_copy_n(arena, start, none ? 0 : (size_t)(at - start));
  if (!quoted)
    return at;
  return *at && (!at[1] || text_blank_length(at + 1)) ? at + 1 : NULL;
}

static bool has_glob(const char *pattern) {
  for (; *pattern; pattern += *pattern == '\\' ? 2 : 1)
    if (strchr("*?[", *pattern))
      return true;
  return false;
}

const char *baseline_literal(Arena *arena, const char *pattern) {
  char *literal = str_copy(arena, pattern);
  char *out = literal;
  for (; *pattern; pattern++) {
    pattern += *pattern == '\\';
    *out++ = *pattern;
  }
  *out = '\0';
  return literal;
}

static bool check_rule(Arena *arena, const char *pattern, Error *error) {
  Strings ids = {0};
  for (Rule rule = 0; rule < RULE_COUNT; rule++) {
    if (fnmatch(pattern, rule_id(rule), 0) == 0)
      return true;
    VEC_PUSH(arena, &ids, rule_id(rule));
  }
  const Strings near = str_nearest(arena, pattern, &ids, 1);
  if (near.count)
    return error_set(error, "unknown rule '%s'; did you mean '%s'?", pattern, near.items[0]);
  return error_set(error, "unknown rule '%s'; a line is RULE LIBRARY MEMBER NAME", pattern);
}

static bool read_key(Arena *arena, const char *at, BaselineKey *key, Error *error) {
  size_t count = 0;
  for (; *at && *at != '#' && count < BASELINE_FIELDS; at += text_blank_length(at)) {
    at = read_field(arena, at, &key->fields[count++]);
    if (!at)
      return error_set(error, "field %zu has a stray quote or backslash", count);
    if (count == 1 && !check_rule(arena, key->fields[0], error))
      return false;
  }
  if (count < BASELINE_FIELDS)
    return error_set(error, "a field is missing from RULE LIBRARY MEMBER NAME; write * for any, "
                            "or - for none");
  if (*at && *at != '#')
    return error_set(error, "more than RULE LIBRARY MEMBER NAME; put a field with spaces in "
                            "double quotes");
  return true;
}

void baseline_add_entry(Baseline *baseline, BaselineSection *section, BaselineEntry *entry) {
  Arena *arena = baseline->arena;
  VEC_PUSH(arena, &baseline->entries, entry);
  VEC_PUSH(arena, &section->entries, entry);
  if (entry->has_globs) {
    VEC_PUSH(arena, &section->globs, entry);
    return;
  }
  void **slot = map_slot_str(arena, &section->exact, joined_key(arena, &entry->key));
  entry->twin = *slot;
  *slot = entry;
}

BaselineSection *baseline_section(Baseline *baseline, const char *glob, const char *text) {
  void **slot = map_slot_str(baseline->arena, &baseline->section_of_glob, glob);
  if (!*slot) {
    BaselineSection *section = *slot = ARENA_NEW(baseline->arena, BaselineSection);
    *section = (BaselineSection){.glob = glob, .text = text};
    VEC_PUSH(baseline->arena, &baseline->sections, section);
  }
  return *slot;
}

static void take_entry(Baseline *baseline, BaselineSection *section, BaselineEntry entry) {
  for (size_t i = 0; i < BASELINE_FIELDS; i++)
    entry.has_globs |= has_glob(entry.key.fields[i]);
  for (size_t i = 0; i < BASELINE_FIELDS && !entry.has_globs; i++)
    entry.key.fields[i] = baseline_literal(baseline->arena, entry.key.fields[i]);
  entry.comments = baseline->closing;
  BaselineEntry *kept = ARENA_NEW(baseline->arena, BaselineEntry);
  *kept = entry;
  baseline_add_entry(baseline, section, kept);
}

// The "]" that ends the line, or that only a comment follows; or NULL. A glob may hold others.
static const char *find_section_end(const char *line) {
  for (const char *at = line; *at; at += at[0] == '\\' && at[1] ? 2 : 1) {
    const char *rest = *at == ']' ? at + 1 + text_blank_length(at + 1) : NULL;
    if (rest && (*rest == '\0' || *rest == '#'))
      return at;
  }
  return NULL;
}

static bool take_section(Baseline *baseline, const char *line, BaselineSection **section,
                         Error *error) {
  Arena *arena = baseline->arena;
  const char *end = find_section_end(line);
  if (!end)
    return error_set(error, "this is neither an entry nor a section, which is [GLOB] alone");
  const char *glob = text_trim(arena, str_copy_n(arena, line + 1, (size_t)(end - line - 1)));
  if (*glob == '\0' || strchr(glob, '/'))
    return error_set(error, "a section takes an output's file name, or a glob, without a folder");
  *section = baseline_section(baseline, glob, line);
  strings_append(arena, &(*section)->comments, &baseline->closing);
  return true;
}

static bool check_version(const char *version, Error *error) {
  if (version[strspn(version, "0123456789")] != '\0' || *version == '0')
    return error_set(error, "'%s' is not a format version", version);
  return strtoul(version, NULL, 10) <= BASELINE_VERSION ||
         error_set(error, "format version %s needs a newer regaudit; this one reads version %d",
                   version, BASELINE_VERSION);
}

// Comments gather in `closing` until a line below, or a blank line above all those, takes them.
static bool parse_line(Baseline *baseline, BaselineSection **section, BaselineEntry entry,
                       Error *error) {
  Arena *arena = baseline->arena;
  const char *version = str_after(entry.text, BASELINE_HEADER);
  if (version)
    return check_version(version, error);
  const bool ends_preamble =
      entry.text[0] == '\0' && baseline->entries.count == 0 && baseline->sections.count == 0;
  if (entry.text[0] == '#' || ends_preamble)
    VEC_PUSH(arena, &baseline->closing, entry.text);
  if (ends_preamble) {
    strings_append(arena, &baseline->preamble, &baseline->closing);
    baseline->closing = (Strings){0};
  }
  if (entry.text[0] == '#' || entry.text[0] == '\0')
    return true;
  entry.key = (BaselineKey){{"", "", "", ""}};
  // An entry may start with "[" too, as its rule may be a glob.
  if (read_key(arena, entry.text, &entry.key, error))
    take_entry(baseline, *section, entry);
  else if (entry.text[0] != '[' || !take_section(baseline, entry.text, section, error))
    return false;
  baseline->closing = (Strings){0};
  return true;
}

bool baseline_parse(Baseline *baseline, const char *path, const char *text, Error *error) {
  Error cause;
  if (!text_check_lines(text, &cause))
    return error_set(error, "%s: %s", path, cause.message);
  const Strings lines = str_split(baseline->arena, text, '\n');
  BaselineSection *section = &baseline->common;
  for (size_t i = 0; i < lines.count; i++) {
    const BaselineEntry entry = {
        .path = path, .line = i + 1, .text = text_trim(baseline->arena, lines.items[i])};
    if (!parse_line(baseline, &section, entry, &cause))
      return error_set(error, "%s:%zu: %s", path, entry.line, cause.message);
  }
  return true;
}

bool baseline_read(Baseline *baseline, const char *path, Error *error) {
  Error cause;
  const char *text = file_read_text(baseline->arena, path, &cause);
  return text ? baseline_parse(baseline, path, text, error)
              : error_set(error, "cannot read %s: %s", path, cause.message);
}

// "libx.so.1.2" is libx.so on the next machine too.
const char *baseline_file_name(Arena *arena, const char *path) {
  const char *name = path_base(path);
  const char *suffix = strstr(name, ".so.");
  const char *version = suffix ? suffix + strlen(".so") : NULL;
  if (version && version[strspn(version, ".0123456789")] == '\0')
    return str_copy_n(arena, name, (size_t)(version - name));
  return name;
}

size_t baseline_key_count(const Finding *finding) {
  return finding->names.count ? finding->names.count : 1;
}

BaselineKey baseline_key(Arena *arena, const Finding *finding, size_t index) {
  return (BaselineKey){
      {rule_id(finding->rule),
       text_safe(arena, finding->file ? baseline_file_name(arena, finding->file) : ""),
       text_safe(arena, finding->member ? path_base(finding->member) : ""),
       text_safe(arena, finding->names.count ? finding->names.items[index] : "")}};
}

static bool globs_match(const BaselineKey *patterns, const BaselineKey *key) {
  for (size_t i = BASELINE_FIELDS; i > 0; i--)
    if (fnmatch(patterns->fields[i - 1], key->fields[i - 1], 0) != 0)
      return false;
  return true;
}

BaselineSections baseline_sections_for(Baseline *baseline, const char *output) {
  Arena *arena = baseline->arena;
  const char *whole = text_safe(arena, output ? path_base(output) : "");
  const char *plain = baseline_file_name(arena, whole);
  BaselineSections sections = {0};
  VEC_PUSH(arena, &sections, &baseline->common);
  VEC_EACH (section, &baseline->sections)
    if (fnmatch((*section)->glob, whole, 0) == 0 || fnmatch((*section)->glob, plain, 0) == 0)
      VEC_PUSH(arena, &sections, *section);
  return sections;
}

bool baseline_matches(Arena *arena, const BaselineSections *sections, const BaselineKey *key) {
  const char *joined = joined_key(arena, key);
  bool matched = false;
  VEC_EACH (section, sections) {
    BaselineEntry *exact = map_get_str(&(*section)->exact, joined);
    matched |= exact != NULL;
    for (; exact && !exact->used; exact = exact->twin)
      exact->used = true;
    VEC_EACH (entry, &(*section)->globs)
      if (!(matched && (*entry)->used) && globs_match(&(*entry)->key, key))
        matched = (*entry)->used = true;
  }
  return matched;
}

void baseline_apply(Baseline *baseline, const char *output, Findings *findings) {
  if (baseline->entries.count == 0)
    return;
  const BaselineSections sections = baseline_sections_for(baseline, output);
  VEC_EACH (finding, findings) {
    bool accepted = true;
    for (size_t i = 0; i < baseline_key_count(finding); i++) {
      const BaselineKey key = baseline_key(baseline->arena, finding, i);
      accepted &= baseline_matches(baseline->arena, &sections, &key);
    }
    finding->suppressed |= accepted;
  }
  baseline_apply_former_names(baseline, &sections, findings);
}

Strings baseline_stale(const Baseline *baseline) {
  Strings stale = {0};
  VEC_EACH (each, &baseline->entries) {
    const BaselineEntry *entry = *each;
    if (!entry->used)
      VEC_PUSH(baseline->arena, &stale,
               str_format(baseline->arena, "%s:%zu: %s", entry->path, entry->line, entry->text));
  }
  return stale;
}
