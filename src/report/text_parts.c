// Colour, tables and cut lists.
#include "base/text.h"
#include "report/text.h"

enum {
  LINE_WIDTH = 100,
  ROW_INDENT = 4,
  WIDEST_COLUMN = 48, // a longer cell does not widen its column
  LONGEST_CELL = 240
};

const char *text_tinted(const Printer *printer, Tint tint, const char *text) {
  static const char *const codes[] = {[TINT_NOTE] = "1;36",
                                      [TINT_WARNING] = "1;35",
                                      [TINT_ERROR] = "1;31",
                                      [TINT_STRONG] = "1",
                                      [TINT_PASTE] = "32"};
  text = text_safe(printer->arena, text);
  if (!printer->style.color || tint == TINT_NONE)
    return text;
  return str_format(printer->arena, "\033[%sm%s\033[0m", codes[tint], text);
}

void text_line(const Printer *printer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *line = str_vformat(printer->arena, format, arguments);
  va_end(arguments);
  fprintf(printer->out, "%s\n", text_safe(printer->arena, line));
}

size_t text_fitting(const Printer *printer, size_t count, size_t most) {
  return printer->style.verbose || count - 1 <= most || count == 0 ? count : most;
}

const char *text_list(const Printer *printer, const Strings *items, size_t most) {
  const size_t shown = text_fitting(printer, items->count, most);
  if (items->count < 2)
    return items->count ? items->items[0] : "";
  const Strings leading = {items->items, shown < items->count ? shown : shown - 1, 0};
  const char *start = strings_join(printer->arena, &leading, ", ");
  if (shown == items->count)
    return str_format(printer->arena, "%s and %s", start, VEC_LAST(items));
  return str_format(printer->arena, "%s and %zu more", start, items->count - shown);
}

void text_add_rows(Arena *arena, Rows *rows, const Strings *names, Row row) {
  VEC_EACH (name, names) {
    row.name = str_format(arena, "\"%s\"", *name);
    VEC_PUSH(arena, rows, row);
  }
  if (names->count == 0) {
    row.name = "(unnamed)";
    VEC_PUSH(arena, rows, row);
  }
}

const char *text_source(Arena *arena, SourceLine source) {
  return source.path && source.line ? str_format(arena, "%s:%u", source.path, source.line)
                                    : source.path;
}

const char *text_unit(Arena *arena, const char *file, const char *member) {
  return member ? str_format(arena, "%s(%s)", file, member) : file;
}

static const char *cell(const Printer *printer, const char *text) {
  return text_shorten(printer->arena, text ? text : "",
                      printer->style.verbose ? SIZE_MAX : LONGEST_CELL);
}

static size_t widened(size_t column, const char *text) {
  const size_t width = text_width(text);
  return width > column && width <= WIDEST_COLUMN ? width : column;
}

static int gap_after(const char *text, size_t column) {
  const size_t width = text_width(text);
  return column == 0 && width == 0 ? 0 : 2 + (int)(width < column ? column - width : 0);
}

void text_write_rows(const Printer *printer, const Rows *rows, size_t most) {
  const size_t shown = text_fitting(printer, rows->count, most);
  size_t name_column = 0;
  size_t holder_column = 0;
  for (size_t i = 0; i < shown; i++) {
    name_column = widened(name_column, cell(printer, rows->items[i].name));
    holder_column = widened(holder_column, cell(printer, rows->items[i].holder));
  }
  for (size_t i = 0; i < shown; i++) {
    const char *name = cell(printer, rows->items[i].name);
    const char *holder = cell(printer, rows->items[i].holder);
    const char *remark = cell(printer, rows->items[i].remark);
    fprintf(printer->out, "%*s%s%*s%s%*s%s\n", ROW_INDENT, "", name,
            *holder || *remark ? gap_after(name, name_column) : 0, "", holder,
            *remark ? gap_after(holder, holder_column) : 0, "", remark);
  }
  if (shown < rows->count)
    text_line(printer, "%*s... and %zu more (-v lists all)", ROW_INDENT, "", rows->count - shown);
}

void text_write_packed(const Printer *printer, const Rows *rows, size_t most_lines) {
  size_t next = 0;
  for (size_t line = 1; next < rows->count; line++) {
    const size_t room = LINE_WIDTH - (line == most_lines ? strlen(" and 999 more") : 0);
    size_t column = ROW_INDENT - 1;
    fprintf(printer->out, "%*s", (int)column, "");
    do {
      const char *name = cell(printer, rows->items[next++].name);
      fprintf(printer->out, " %s", name);
      column += 1 + text_width(name);
    } while (next < rows->count && column + 1 + text_width(rows->items[next].name) <= room);
    if (line == most_lines && next < rows->count) {
      fprintf(printer->out, " and %zu more", rows->count - next);
      next = rows->count;
    }
    fputc('\n', printer->out);
  }
}
