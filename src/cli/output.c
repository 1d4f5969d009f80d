// Streams, files and colour.
#include "cli/output.h"

#include "base/file.h"
#include "base/text.h"

#include <unistd.h>

int complain(const char *format, ...) {
  Arena *arena = arena_create();
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "regaudit: error: %s\n", text_safe(arena, str_vformat(arena, format, arguments)));
  va_end(arguments);
  arena_free(arena);
  return STATUS_TROUBLE;
}

// -1 for a named file. A link's standard output belongs to the linker.
static int destination(const Options *options) {
  if (options->output)
    return str_equal(options->output, "-") ? STDOUT_FILENO : -1;
  const bool is_diagnostic = options->verb == VERB_CHECK && options->format == AS_TEXT;
  return options->verb == VERB_LINK || is_diagnostic ? STDERR_FILENO : STDOUT_FILENO;
}

static bool wants_color(const Options *options) {
  if (options->color != COLOR_AUTO)
    return options->color == COLOR_ALWAYS;
  const char *no_color = getenv("NO_COLOR");
  return !(no_color && *no_color) && !str_equal(getenv("TERM"), "dumb") &&
         isatty(destination(options));
}

Style output_style(const Options *options) {
  return (Style){.color = wants_color(options), .verbose = options->verbose};
}

bool output_may_remark(const Options *options) {
  return options->format == AS_TEXT || destination(options) != STDERR_FILENO;
}

static bool check_written(bool written, const char *where, const Error *error) {
  if (!written)
    complain("cannot write %s: %s", where, error->message);
  return written;
}

bool output_write_file(const char *path, Bytes contents) {
  Error error;
  return check_written(file_write(path, contents, &error), path, &error);
}

bool output_may_replace(const char *path) {
  if (!file_is_binary(path))
    return true;
  complain("the report would overwrite %s, which is not a text file; choose another --output",
           path);
  return false;
}

bool output_write(const Options *options, Bytes contents) {
  const int descriptor = destination(options);
  if (descriptor < 0)
    return output_may_replace(options->output) && output_write_file(options->output, contents);
  Error error;
  return check_written(file_write_all(descriptor, contents, &error),
                       descriptor == STDOUT_FILENO ? "standard output" : "standard error", &error);
}

Bytes output_render(Arena *arena, Report *report, ReportFormat format, Style style) {
  report_sort(report);
  const Document document = {.reports = {report, 1, 1}};
  Draft draft = {0};
  document_write(arena, &document, format, style, draft_open(&draft));
  return draft_close(arena, &draft);
}

bool output_fails(const Options *options, const Report *report) {
  return options->fail_on != FAIL_ON_NEVER &&
         report_reaches(report,
                        options->fail_on == FAIL_ON_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING);
}

int output_report(Arena *arena, const Options *options, Report *report) {
  if (!output_write(options, output_render(arena, report, options->format, output_style(options))))
    return STATUS_TROUBLE;
  return output_fails(options, report) ? STATUS_FINDINGS : STATUS_CLEAN;
}
