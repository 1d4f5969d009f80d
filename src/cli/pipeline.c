// Options and a command in, an audit out.
#include "cli/pipeline.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/output.h"
#include "cpu/target.h"

// A "#" starts a comment at the start of a line or after a blank, so "C#" is still a name.
static const char *expected_name(Arena *arena, const char *line) {
  line += text_blank_length(line);
  const char *end = line;
  for (const char *at = line; *at && !(*at == '#' && (at == line || at > end));) {
    const size_t blanks = text_blank_length(at);
    at += blanks ? blanks : 1;
    end = blanks ? end : at;
  }
  const size_t length = (size_t)(end - line);
  // Text reports show names in quotes, and people paste them.
  if (length > 2 && line[0] == '"' && end[-1] == '"')
    return str_copy_n(arena, line + 1, length - 2);
  return str_copy_n(arena, line, length);
}

static bool read_expect_file(Arena *arena, const char *path, Strings *expected) {
  Error error;
  const char *text = file_read_text(arena, path, &error);
  if (!text) {
    complain("cannot read %s: %s", path, error.message);
    return false;
  }
  const Strings lines = str_split(arena, text, '\n');
  VEC_EACH (line, &lines) {
    const char *name = expected_name(arena, *line);
    if (*name)
      VEC_PUSH(arena, expected, name);
  }
  return true;
}

const AuditOptions *pipeline_read_options(Arena *arena, const Options *options) {
  AuditOptions *read = ARENA_NEW(arena, AuditOptions);
  strings_append(arena, &read->expected, &options->expected);
  VEC_EACH (path, &options->expect_files)
    if (!read_expect_file(arena, *path, &read->expected))
      return NULL;
  strings_sort_unique(&read->expected);
  Error error;
  read->cpu = options->cpu ? cpu_target_parse(arena, options->cpu, &error) : NULL;
  if (options->cpu && !read->cpu) {
    complain("%s", error.message);
    return NULL;
  }
  return read;
}

Invocation *pipeline_read_command(Arena *arena, const Options *options) {
  Error error;
  Invocation *invocation = invocation_read(arena, &options->command, &error);
  if (!invocation)
    complain("%s", error.message);
  return invocation;
}

Audit *pipeline_audit(Arena *arena, const Options *options, const AuditOptions *audit_options,
                      Invocation *invocation) {
  const InvocationOptions wanted = {.linker = options->linker, .jobs = options->jobs};
  if (!invocation->may_link || !invocation_resolve(invocation, &wanted))
    return NULL;
  const Command *command = invocation_command(arena, invocation);
  Loader *loader = loader_create(&(LoaderOptions){.architecture = command->architecture,
                                                  .compiler = invocation->compiler,
                                                  .jobs = options->jobs});
  return audit_run(arena, link_simulate(arena, command, loader), audit_options);
}

void pipeline_close(Audit *audit, Invocation *invocation) {
  if (audit)
    loader_free(audit->link->loader);
  invocation_close(invocation);
}
