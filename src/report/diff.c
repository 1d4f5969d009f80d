// Text and Markdown go by registry, with what is removed first.
#include "report/diff.h"

#include "base/path.h"
#include "base/text.h"
#include "report/json.h"
#include "report/text.h"

enum {
  MOST_PROGRAMS = 3,
  // A comment on a pull request holds 65,536 characters.
  MOST_MARKDOWN_ROWS = 150,
  MOST_MARKDOWN_GAPS = 10,
  LONGEST_CELL = 100
};

typedef struct Line {
  const Change *change;
  bool is_removed;
} Line;

typedef VEC(Line) Lines;

static const char *registry_of(const Line *line) {
  const char *registry = line->change->registration.registry;
  return registry ? registry : "(unnamed registry)";
}

static int compare_lines(const void *left, const void *right) {
  const Line *a = left;
  const Line *b = right;
  int order = strcmp(registry_of(a), registry_of(b));
  order = order ? order : ORDER_OF(b->is_removed, a->is_removed);
  return order ? order : ORDER_OF(a->change, b->change);
}

static Lines lines_of(Arena *arena, const Diff *diff) {
  Lines lines = {0};
  VEC_EACH (change, &diff->removed)
    VEC_PUSH(arena, &lines, (Line){change, true});
  VEC_EACH (change, &diff->added)
    VEC_PUSH(arena, &lines, (Line){change, false});
  return lines;
}

static const char *summary_of(Arena *arena, const Diff *diff, const Findings *gaps) {
  const char *caveat = gaps->count ? " in what could be read" : "";
  if (!diff->removed.count && !diff->added.count)
    return str_format(arena, "No registration is added or removed%s", caveat);
  return str_format(arena, "%zu registration%s removed, %zu added%s", diff->removed.count,
                    text_plural(diff->removed.count), diff->added.count, caveat);
}

static const char *place_of(const Printer *printer, const Change *change) {
  const ListedRegistration *listed = &change->registration;
  const char *unit = text_unit(printer->arena, path_base(listed->file), listed->member);
  if (change->programs.count == 0 ||
      (change->programs.count == 1 && str_equal(change->programs.items[0], unit)))
    return unit;
  return str_format(printer->arena, "%s in %s", unit,
                    text_list(printer, &change->programs, MOST_PROGRAMS));
}

static const char *describe_gap(Arena *arena, const Finding *gap) {
  return str_format(arena, "%s: %s",
                    text_unit(arena, gap->file ? gap->file : "regaudit", gap->member),
                    gap->message);
}

static void write_as_text(const Printer *printer, const Diff *diff, const Findings *gaps) {
  Arena *arena = printer->arena;
  Lines lines = lines_of(arena, diff);
  VEC_SORT(&lines, compare_lines);
  for (size_t next = 0; next < lines.count;) {
    const char *registry = registry_of(&lines.items[next]);
    Rows rows = {0};
    for (; next < lines.count && str_equal(registry_of(&lines.items[next]), registry); next++) {
      const Line *line = &lines.items[next];
      Row row = text_registration_row(arena, &line->change->registration);
      row.name = str_format(arena, "%c %s", line->is_removed ? '-' : '+', row.name);
      row.holder = place_of(printer, line->change);
      VEC_PUSH(arena, &rows, row);
    }
    fprintf(printer->out, "%s:\n", text_tinted(printer, TINT_STRONG, registry));
    text_write_rows(printer, &rows, SIZE_MAX);
  }
  VEC_EACH (gap, gaps)
    text_line(printer, "warning: %s [incomplete-audit]", describe_gap(arena, gap));
  text_line(printer, "%s.", summary_of(arena, diff, gaps));
}

// Inside <code>, Markdown still reads its own marks. A character reference is always just text.
static const char *markdown_code(const Printer *printer, const char *text) {
  text = text_shorten(printer->arena, text_safe(printer->arena, text),
                      printer->style.verbose ? SIZE_MAX : LONGEST_CELL);
  char *escaped = arena_alloc(printer->arena, strlen(text) + 1, strlen("&#127;"));
  for (char *out = escaped; *text; text++) {
    const bool joins_words = *text == '_' && out > escaped && text[1] &&
                             strchr(ASCII_ALPHANUMERICS, out[-1]) &&
                             strchr(ASCII_ALPHANUMERICS, text[1]);
    if (strchr("&<>|`*_[]\\~$!@#", *text) && !joins_words)
      out = stpcpy(out, str_format(printer->arena, "&#%d;", *text));
    else
      *out++ = *text;
  }
  return str_format(printer->arena, "<code>%s</code>", escaped);
}

// Where the table is cut, the removals are what stays.
static void write_as_markdown(const Printer *printer, const Diff *diff, const Findings *gaps) {
  Arena *arena = printer->arena;
  Lines lines = lines_of(arena, diff);
  const size_t total = lines.count;
  if (total > MOST_MARKDOWN_ROWS && !printer->style.verbose)
    lines.count = MOST_MARKDOWN_ROWS;
  VEC_SORT(&lines, compare_lines);
  fprintf(printer->out, "**%s.**\n", summary_of(arena, diff, gaps));
  if (lines.count)
    fputs("\n| Registry | Change | Name | Where |\n|---|---|---|---|\n", printer->out);
  VEC_EACH (line, &lines) {
    const Strings *names = &line->change->registration.names;
    fprintf(printer->out, "| %s | %s | %s | %s |\n", markdown_code(printer, registry_of(line)),
            line->is_removed ? "**removed**" : "added",
            names->count ? markdown_code(printer, strings_join(arena, names, " ")) : "(unnamed)",
            markdown_code(printer, place_of(printer, line->change)));
  }
  if (lines.count < total)
    fprintf(printer->out, "\n... and %zu more (`-v` lists all)\n", total - lines.count);
  for (size_t i = 0; i < text_fitting(printer, gaps->count, MOST_MARKDOWN_GAPS); i++)
    fprintf(printer->out, "\nNot compared in full: %s\n",
            markdown_code(printer, describe_gap(arena, &gaps->items[i])));
}

static json_t *json_from_changes(const Changes *changes) {
  json_t *list = json_array();
  VEC_EACH (change, changes) {
    json_t *value = json_from_registration(&change->registration);
    if (change->programs.count)
      json_object_set_new(value, "programs", json_from_path_list(&change->programs));
    json_array_append_new(list, value);
  }
  return list;
}

static void write_as_json(const Diff *diff, const Findings *gaps, FILE *out) {
  json_t *root =
      json_pack("{si so so}", "schema", JSON_SCHEMA, "added", json_from_changes(&diff->added),
                "removed", json_from_changes(&diff->removed));
  if (gaps->count)
    json_object_set_new(root, "findings", json_array());
  VEC_EACH (gap, gaps)
    json_array_append_new(json_object_get(root, "findings"), json_from_finding(gap));
  json_write(root, true, out);
  fputc('\n', out);
}

void diff_write(Arena *arena, const Diff *diff, const Findings *gaps, DiffFormat format,
                Style style, FILE *out) {
  const Printer printer = {arena, out, style};
  if (format == DIFF_AS_JSON)
    write_as_json(diff, gaps, out);
  else if (format == DIFF_AS_MARKDOWN)
    write_as_markdown(&printer, diff, gaps);
  else
    write_as_text(&printer, diff, gaps);
}
