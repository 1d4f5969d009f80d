// Adding to a baseline. A parallel build has many links doing this to one file, so each locks it,
// reads it again and replaces it in one step. Readers need no lock.
#include "base/file.h"
#include "base/text.h"
#include "report/baseline.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  LARGEST_BASELINE = 256 << 20
};

static const char introduction[] =
    "# Accepted findings, one a line: RULE LIBRARY MEMBER NAME. A field may hold globs, and is -\n"
    "# where a finding has none. Say why in a comment above the entry. See regaudit-baseline(5).\n";

static const char *escape(Arena *arena, const char *literal, const char *special) {
  char *escaped = arena_alloc(arena, strlen(literal) + 1, 2);
  for (char *out = escaped; *literal; literal++) {
    if (strchr(special, *literal))
      *out++ = '\\';
    *out++ = *literal;
  }
  return escaped;
}

static const char *spell_field(Arena *arena, const char *literal) {
  if (*literal == '\0')
    return "-";
  bool quoted = str_equal(literal, "-");
  for (const char *at = literal; *at; at++)
    quoted = quoted || *at == '#' || text_blank_length(at) > 0;
  const char *escaped = escape(arena, literal, "\\\"*?[");
  return quoted ? str_format(arena, "\"%s\"", escaped) : escaped;
}

// A report that has no output, such as a scan's, gets the section that is for all.
static const char *spell_section(Arena *arena, const char *output) {
  const char *name = text_safe(arena, output ? baseline_file_name(arena, output) : "");
  const bool is_plain = *name && str_equal(name, text_trim(arena, name));
  return str_format(arena, "[%s]", is_plain ? escape(arena, name, "\\*?[]") : "*");
}

static const char *spell_key(Arena *arena, BaselineKey key) {
  return str_format(arena, "%s %s %s %s", key.fields[0], spell_field(arena, key.fields[1]),
                    spell_field(arena, key.fields[2]), spell_field(arena, key.fields[3]));
}

const char *baseline_accept(Arena *arena, const char *output, Findings *findings) {
  Strings lines = {0};
  VEC_EACH (finding, findings) {
    if (finding->severity == SEVERITY_NOTE)
      continue;
    finding->suppressed = true;
    for (size_t i = 0; i < baseline_key_count(finding); i++)
      VEC_PUSH(arena, &lines, spell_key(arena, baseline_key(arena, finding, i)));
  }
  strings_sort_unique(&lines);
  VEC_PUSH(arena, &lines, "");
  return str_format(arena, "%s\n%s", spell_section(arena, output),
                    strings_join(arena, &lines, "\n"));
}

static int compare_entries(const void *left, const void *right) {
  const BaselineEntry *a = *(BaselineEntry *const *)left;
  const BaselineEntry *b = *(BaselineEntry *const *)right;
  const int order = strcmp(a->text, b->text);
  return order ? order : ORDER_OF(a->line, b->line);
}

static int compare_sections(const void *left, const void *right) {
  return strcmp((*(BaselineSection *const *)left)->glob, (*(BaselineSection *const *)right)->glob);
}

static void spell_entries(Arena *arena, BaselineSection *section, Strings *lines) {
  VEC_SORT(&section->entries, compare_entries);
  VEC_EACH (entry, &section->entries) {
    strings_append(arena, lines, &(*entry)->comments);
    VEC_PUSH(arena, lines, (*entry)->text);
  }
}

// Version 1 is written wherever it will do, so that earlier releases can read the file.
static Bytes spell_baseline(Baseline *baseline) {
  Arena *arena = baseline->arena;
  Strings lines = {0};
  VEC_PUSH(arena, &lines, baseline->sections.count ? BASELINE_HEADER "2" : BASELINE_HEADER "1");
  strings_append(arena, &lines, &baseline->preamble);
  if (baseline->common.entries.count == 0 && lines.count > 2 &&
      *lines.items[lines.count - 2] == '\0')
    lines.count--;
  spell_entries(arena, &baseline->common, &lines);
  VEC_SORT(&baseline->sections, compare_sections);
  VEC_EACH (section, &baseline->sections) {
    if (*VEC_LAST(&lines))
      VEC_PUSH(arena, &lines, "");
    strings_append(arena, &lines, &(*section)->comments);
    VEC_PUSH(arena, &lines, (*section)->text);
    spell_entries(arena, *section, &lines);
  }
  strings_append(arena, &lines, &baseline->closing);
  VEC_PUSH(arena, &lines, "");
  const char *text = strings_join(arena, &lines, "\n");
  return bytes_of_text(text);
}

// `wanted` is the section of one output.
static void add_uncovered(Baseline *baseline, const BaselineSection *wanted, bool per_output) {
  Arena *arena = baseline->arena;
  const char *output =
      !wanted->glob || str_equal(wanted->glob, "*") ? NULL : baseline_literal(arena, wanted->glob);
  BaselineSections sections = baseline_sections_for(baseline, output);
  VEC_EACH (entry, &wanted->entries) {
    if (baseline_matches(arena, &sections, &(*entry)->key))
      continue;
    BaselineSection *section = per_output && output
                                   ? baseline_section(baseline, wanted->glob, wanted->text)
                                   : &baseline->common;
    if (section != &baseline->common && section->entries.count == 0)
      VEC_PUSH(arena, &sections, section);
    baseline_add_entry(baseline, section, *entry);
  }
}

// Whoever held the lock before may have replaced the file; the lock is then on a dead one.
static int open_locked(const char *path) {
  for (;;) {
    const int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    struct stat held;
    struct stat current;
    if (descriptor < 0)
      return -1;
    const bool locked = fcntl(descriptor, F_SETLKW, &lock) == 0 && fstat(descriptor, &held) == 0;
    const int cause = errno;
    if (locked && stat(path, &current) == 0 && held.st_ino == current.st_ino)
      return descriptor;
    close(descriptor);
    errno = cause;
    if (!locked && cause != EINTR)
      return -1;
  }
}

// `old` is what the file holds.
static bool merge(const Baseline *wanted, BaselineScope scope, const char *path, Bytes old,
                  size_t *added, Error *error) {
  Baseline baseline = {.arena = wanted->arena};
  Error cause;
  const char *text = old.size ? text_decode(wanted->arena, old, &cause) : introduction;
  if (!text)
    return error_set(error, "cannot read %s: %s", path, cause.message);
  if (!baseline_parse(&baseline, path, text, error))
    return false;
  const size_t before = baseline.entries.count;
  const bool per_output = scope == BASELINE_PER_OUTPUT || baseline.sections.count;
  add_uncovered(&baseline, &wanted->common, per_output);
  VEC_EACH (section, &wanted->sections)
    add_uncovered(&baseline, *section, per_output);
  *added = baseline.entries.count - before;
  return (old.size && !*added) || file_write(path, spell_baseline(&baseline), &cause) ||
         error_set(error, "cannot write %s: %s", path, cause.message);
}

bool baseline_add_to_file(Arena *arena, const char *path, const char *lines, BaselineScope scope,
                          size_t *added, Error *error) {
  Baseline wanted = {.arena = arena};
  if (!baseline_parse(&wanted, path, lines, error))
    return false;
  Bytes old = {0};
  struct stat status;
  const bool exists = stat(path, &status) == 0;
  if ((exists && !S_ISREG(status.st_mode)) || str_starts_with(path, "/dev/std"))
    return merge(&wanted, scope, path, old, added, error);
  const int descriptor = open_locked(path);
  if (descriptor < 0)
    return error_set(error, "cannot write %s: %s", path, strerror(errno));
  Error cause;
  const bool merged = file_read_all(arena, descriptor, LARGEST_BASELINE, &old, &cause)
                          ? merge(&wanted, scope, path, old, added, error)
                          : error_set(error, "cannot read %s: %s", path, cause.message);
  if (!merged && !exists && fstat(descriptor, &status) == 0 && status.st_size == 0)
    unlink(path);
  close(descriptor);
  return merged;
}
