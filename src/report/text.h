// The pieces of a text report. Whatever comes from an input passes through text_safe() here.
#ifndef REGAUDIT_REPORT_TEXT_H
#define REGAUDIT_REPORT_TEXT_H

#include "report/report.h"

typedef struct Printer {
  Arena *arena;
  FILE *out;
  Style style;
} Printer;

typedef enum Tint {
  TINT_NOTE = SEVERITY_NOTE,
  TINT_WARNING = SEVERITY_WARNING,
  TINT_ERROR = SEVERITY_ERROR,
  TINT_STRONG,
  TINT_PASTE,
  TINT_NONE
} Tint;

// One line of a table of registrations. Any cell but the first may be NULL.
typedef struct Row {
  const char *name;
  const char *holder;
  const char *remark;
} Row;

typedef VEC(Row) Rows;

// Safe, and coloured if the style asks for it.
const char *text_tinted(const Printer *printer, Tint tint, const char *text);

// A line whose whole text is made safe.
void text_line(const Printer *printer, const char *format, ...) PRINTF_LIKE(2, 3);

// How many of `count` things to show where `most` fit. Never cuts off just one, nor any under -v.
size_t text_fitting(const Printer *printer, size_t count, size_t most);

// "a, b and 3 more"; not yet safe.
const char *text_list(const Printer *printer, const Strings *items, size_t most);

// Adds a row for each name, or one row if there is none.
void text_add_rows(Arena *arena, Rows *rows, const Strings *names, Row row);

// "kernels/add.cc:14", or NULL.
const char *text_source(Arena *arena, SourceLine source);

// "libx.a(m.o)", or the file alone.
const char *text_unit(Arena *arena, const char *file, const char *member);

// In aligned columns.
void text_write_rows(const Printer *printer, const Rows *rows, size_t most);

// The names alone, many to a line.
void text_write_packed(const Printer *printer, const Rows *rows, size_t most_lines);

typedef VEC(const Fix *) FixList;

// Any number of fixes, briefly if they are many, and then their edits to the build.
void text_write_fixes(const Printer *printer, const FixList *fixes);

Row text_registration_row(Arena *arena, const ListedRegistration *registration);

// What a scan found, by registry.
void text_write_registrations(const Printer *printer, const Report *report);

// Whether each scanned file loads on the CPU.
void text_write_cpu_loads(const Printer *printer, const CpuLoads *loads);

#endif
