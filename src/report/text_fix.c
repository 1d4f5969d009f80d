// A fix in words that can be pasted: every word of a command is quoted for the shell.
#include "base/map.h"
#include "base/text.h"
#include "report/text.h"

enum {
  MOST_REPEATED_WORDS = 6, // a longer run that is only wrapped is shown by its ends
  MOST_NARROW_WORDS = 24,
  MOST_SPELLED_OUT = 3,
  MOST_RUNS = 20,
  MOST_BUILD_LINES = 24
};

static Strings slice(const Strings *words, size_t first, size_t count) {
  return (Strings){words->items + first, count, 0};
}

static void write_step(const Printer *printer, const char *label, const char *verb, Strings words,
                       Tint tint) {
  fprintf(printer->out, "  %s %-8s %s\n",
          text_tinted(printer, *label == ' ' ? TINT_NONE : TINT_STRONG, label), verb,
          text_tinted(printer, tint, shell_join(printer->arena, &words)));
}

// Where `replace` stands unchanged inside `with`, with words on both sides; else 0.
static size_t wrapped_at(const Fix *fix) {
  for (size_t at = 1; at <= MOST_REPEATED_WORDS && at + fix->replace.count < fix->with.count;
       at++) {
    size_t same = 0;
    while (same < fix->replace.count &&
           str_equal(fix->replace.items[same], fix->with.items[at + same]))
      same++;
    if (same == fix->replace.count)
      return at;
  }
  return 0;
}

static void write_wrapping(const Printer *printer, const Fix *fix, size_t at) {
  const size_t end = at + fix->replace.count;
  write_step(printer, "fix:", "put", slice(&fix->with, 0, at), TINT_PASTE);
  write_step(printer, "    ", "before", slice(&fix->with, at, 1), TINT_NONE);
  write_step(printer, "    ", "and", slice(&fix->with, end, fix->with.count - end), TINT_PASTE);
  write_step(printer, "    ", "after", slice(&fix->with, end - 1, 1), TINT_NONE);
}

static void write_edit(const Printer *printer, const Fix *fix) {
  const bool is_long = fix->replace.count > MOST_REPEATED_WORDS && !printer->style.verbose;
  const size_t at = is_long ? wrapped_at(fix) : 0;
  if (at) {
    write_wrapping(printer, fix, at);
  } else if (fix->replace.count && fix->with.count) {
    write_step(printer, "fix:", "replace", fix->replace, TINT_NONE);
    write_step(printer, "    ", "with", fix->with, TINT_PASTE);
  } else if (fix->replace.count) {
    write_step(printer, "fix:", "remove", fix->replace, TINT_NONE);
  } else if (fix->with.count) {
    write_step(printer, "fix:", "append", fix->with, TINT_PASTE);
  } else if (fix->summary) {
    text_line(printer, "  fix: %s", fix->summary);
  }
}

static void write_fix(const Printer *printer, const Fix *fix) {
  write_edit(printer, fix);
  if (fix->effect)
    text_line(printer, "       %s", fix->effect);
  if (fix->narrow.count > MOST_NARROW_WORDS && !printer->style.verbose)
    text_line(printer, "       -v shows the narrow form");
  else if (fix->narrow.count)
    write_step(printer, "    ", "or with", fix->narrow, TINT_PASTE);
}

static void write_left_out(const Printer *printer, const char *lead, size_t count) {
  if (count)
    text_line(printer, "       %s and %zu more edit%s (-v lists all)", lead, count,
              text_plural(count));
}

// "BEFORE ... AFTER" if the fix only puts words around others, else NULL.
static const char *wrapping_of(Arena *arena, const Fix *fix) {
  const size_t at = fix->replace.count ? wrapped_at(fix) : 0;
  if (!at)
    return NULL;
  const size_t end = at + fix->replace.count;
  const Strings before = slice(&fix->with, 0, at);
  const Strings after = slice(&fix->with, end, fix->with.count - end);
  return str_format(arena, "%s ... %s", shell_join(arena, &before), shell_join(arena, &after));
}

static void write_run(const Printer *printer, const Strings *words) {
  Arena *arena = printer->arena;
  if (words->count <= 3)
    text_line(printer, "       %s", shell_join(arena, words));
  else
    text_line(printer, "       %s through %s (%zu words)", shell_quote(arena, words->items[0]),
              shell_quote(arena, VEC_LAST(words)), words->count);
}

// Many fixes are mostly one edit in many places, which takes a line a place. Returns the others.
static FixList write_common_wrapping(const Printer *printer, const FixList *fixes) {
  const char *common = NULL;
  FixList alike = {0};
  FixList others = {0};
  VEC_EACH (fix, fixes) {
    const char *wrapping = wrapping_of(printer->arena, *fix);
    common = common ? common : wrapping;
    FixList *list = wrapping && str_equal(wrapping, common) ? &alike : &others;
    VEC_PUSH(printer->arena, list, *fix);
  }
  if (alike.count < 2)
    return *fixes;
  fprintf(printer->out, "  %s put %s around each of these:\n",
          text_tinted(printer, TINT_STRONG, "fix:"), text_tinted(printer, TINT_PASTE, common));
  const size_t shown = text_fitting(printer, alike.count, MOST_RUNS);
  for (size_t i = 0; i < shown; i++)
    write_run(printer, &alike.items[i]->replace);
  write_left_out(printer, "...", alike.count - shown);
  return others;
}

static void write_build_edits(const Printer *printer, const FixList *fixes) {
  Map seen = {0};
  size_t lines_written = 0;
  size_t left_out = 0;
  VEC_EACH (fix, fixes) {
    const char *edit = (*fix)->build_edit;
    if (!edit || !map_add_str(printer->arena, &seen, edit))
      continue;
    if (lines_written >= MOST_BUILD_LINES && !printer->style.verbose) {
      left_out++;
      continue;
    }
    if (lines_written == 0)
      fprintf(printer->out, "  %s\n", text_tinted(printer, TINT_STRONG, "in the build:"));
    const Strings lines = str_split(printer->arena, edit, '\n');
    VEC_EACH (line, &lines)
      fprintf(printer->out, "       %s\n",
              text_tinted(printer, **line == '#' ? TINT_NONE : TINT_PASTE, *line));
    lines_written += lines.count;
  }
  write_left_out(printer, "#", left_out);
}

void text_write_fixes(const Printer *printer, const FixList *fixes) {
  const bool many = fixes->count > MOST_SPELLED_OUT && !printer->style.verbose;
  const FixList rest = many ? write_common_wrapping(printer, fixes) : *fixes;
  const size_t shown = text_fitting(printer, rest.count, MOST_SPELLED_OUT);
  for (size_t i = 0; i < shown; i++)
    write_fix(printer, rest.items[i]);
  write_left_out(printer, "...", rest.count - shown);
  write_build_edits(printer, fixes);
}
