// How every command speaks. What it has to say is drafted in memory and then written in one step,
// so that a full disk or a closed pipe is an error and never leaves half a report.
#ifndef REGAUDIT_CLI_OUTPUT_H
#define REGAUDIT_CLI_OUTPUT_H

#include "cli/options.h"
#include "report/draft.h"

// Prints "regaudit: error: ..." safely to stderr, and returns STATUS_TROUBLE.
int complain(const char *format, ...) PRINTF_LIKE(1, 2);

// -v and --color, as they apply to the place where the output goes.
Style output_style(const Options *options);

// False where a line for people on stderr would land inside JSON or HTML.
bool output_may_remark(const Options *options);

// A slip with -o must not cost the user a program or a library. Complains and is false for those.
bool output_may_replace(const char *path);

// Writes to --output, or else to the command's own stream. Complains and is false on failure.
bool output_write(const Options *options, Bytes contents);

// The same for a named file.
bool output_write_file(const char *path, Bytes contents);

// Sorts the report and gives it in `format`.
Bytes output_render(Arena *arena, Report *report, ReportFormat format, Style style);

// Whether the report reaches --fail-on.
bool output_fails(const Options *options, const Report *report);

// Writes the report as the options ask, and returns the exit status.
int output_report(Arena *arena, const Options *options, Report *report);

#endif
