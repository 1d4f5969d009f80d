// JSON that stays valid whatever bytes an input holds, on top of Jansson.
//
// JSON strings are Unicode, but paths are bytes. Prose shows a byte that is no UTF-8 as \xNN. In a
// path or a word of a command it becomes the lone surrogate \udcNN, as in Python's
// "surrogateescape", so that a script can run fixed_command as it is.
#ifndef REGAUDIT_REPORT_JSON_H
#define REGAUDIT_REPORT_JSON_H

#include "report/report.h"

#include <jansson.h>

// The version of the JSON format. It changes only if a reader of the old one would be misled.
enum {
  JSON_SCHEMA = 1
};

// Each gives null for NULL.
json_t *json_from_prose(const char *text);
json_t *json_from_path(const char *path);

json_t *json_from_prose_list(const Strings *list);
json_t *json_from_path_list(const Strings *list);

// The bytes that a string stands for; NULL if `value` is no string.
const char *json_to_bytes(Arena *arena, const json_t *value);

// Writes a value on one line, or indented, and releases it. The text is safe for a terminal.
void json_write(json_t *value, bool indented, FILE *out);

// The caller releases the result. NULL on failure.
json_t *json_parse(Arena *arena, const char *text, Error *error);

// Parts of the report format. `fix` may be NULL.
json_t *json_from_source(SourceLine source);
json_t *json_from_registration(const ListedRegistration *registration);
json_t *json_from_fix(const Fix *fix);
json_t *json_from_finding(const Finding *finding); // without its fix

// Appends the reports in the output of `link`, `scan` or `report`.
bool json_read_reports(Arena *arena, const char *text, Reports *reports, Error *error);

#endif
