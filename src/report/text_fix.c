// A fix in words that can be pasted: every word of a command is quoted for the shell.
#include "base/map.h"
#include "base/text.h"
#include "report/text.h"

enum {
  MOST_REPEATED_WORDS = 6, // a longer run that is only wrapped is shown by its ends
  MOST_NARROW_WORDS = 24,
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

void text_write_fix(const Printer *printer, const Fix *fix) {
  write_edit(printer, fix);
  if (fix->effect)
    text_line(printer, "       %s", fix->effect);
  if (fix->narrow.count && (fix->narrow.count <= MOST_NARROW_WORDS || printer->style.verbose))
    write_step(printer, "    ", "or with", fix->narrow, TINT_PASTE);
}

void text_write_build_edits(const Printer *printer, const Strings *edits) {
  Map seen = {0};
  size_t lines_written = 0;
  size_t left_out = 0;
  VEC_EACH (edit, edits) {
    if (!map_add_str(printer->arena, &seen, *edit))
      continue;
    if (lines_written >= MOST_BUILD_LINES && !printer->style.verbose) {
      left_out++;
      continue;
    }
    if (lines_written == 0)
      fprintf(printer->out, "  %s\n", text_tinted(printer, TINT_STRONG, "in the build:"));
    const Strings lines = str_split(printer->arena, *edit, '\n');
    VEC_EACH (line, &lines)
      fprintf(printer->out, "       %s\n",
              text_tinted(printer, **line == '#' ? TINT_NONE : TINT_PASTE, *line));
    lines_written += lines.count;
  }
  if (left_out)
    text_line(printer, "       # and %zu more edit%s (-v lists all)", left_out,
              text_plural(left_out));
}
