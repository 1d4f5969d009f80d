// Options and a command in, an audit out.
#include "cli/pipeline.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/output.h"
#include "cpu/target.h"

// A "#" starts a comment at the start of a line or after a blank, so "C#" is still a name.
static const char *expected_name(Arena *arena, const char *line) {
  const char *name = text_trim(arena, line);
  const char *closing = *name == '"' ? strrchr(name + 1, '"') : NULL;
  if (closing) // text reports show names in quotes, and people paste them
    return str_copy_n(arena, name + 1, (size_t)(closing - name - 1));
  for (const char *at = name; *at; at++)
    if (*at == '#' && (at == name || at[-1] == ' ' || at[-1] == '\t'))
      return text_trim(arena, str_copy_n(arena, name, (size_t)(at - name)));
  return name;
}

static bool read_expect_file(Arena *arena, const char *path, Strings *expected) {
  Error error;
  const char *text = file_read_text(arena, path, &error);
  if (!text || !text_check_lines(text, &error)) {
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
  read->dumped = options->dump_run;
  Error error;
  read->cpu = options->cpu ? cpu_target_parse(arena, options->cpu, &error) : NULL;
  if (options->cpu && !read->cpu) {
    if (file_is_regular(options->cpu))
      complain("unknown CPU '%s'; for that file, say --cpu @%s", options->cpu, options->cpu);
    else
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

const Command *pipeline_resolve(const Options *options, Invocation *invocation) {
  const InvocationOptions wanted = {.linker = options->linker, .jobs = options->jobs};
  if (!invocation->may_link || !invocation_resolve(invocation, &wanted))
    return NULL;
  return invocation->command;
}

Loader *pipeline_loader(const Options *options, const Invocation *invocation) {
  return loader_create(&(LoaderOptions){.architecture = invocation->command->architecture,
                                        .compiler = invocation->compiler,
                                        .jobs = options->jobs});
}

Link *pipeline_simulate(Arena *arena, const Options *options, const Invocation *invocation,
                        const Command *command) {
  Link *link = link_simulate(arena, command, pipeline_loader(options, invocation));
  link_open_modules(link, &options->modules);
  return link;
}

// A baseline that is about to be written need not exist yet.
bool pipeline_read_baselines(const Options *options, Baseline *baseline) {
  VEC_EACH (path, &options->baselines) {
    Error error;
    if (str_equal(*path, options->write_baseline) && !file_is_regular(*path))
      continue;
    if (!baseline_read(baseline, *path, &error)) {
      complain("%s", error.message);
      return false;
    }
  }
  return true;
}

bool pipeline_write_baseline(Arena *arena, const Options *options, const char *lines) {
  Error error;
  size_t added = 0;
  const BaselineScope scope = options->per_output ? BASELINE_PER_OUTPUT : BASELINE_AS_THE_FILE;
  if (!baseline_add_to_file(arena, options->write_baseline, lines, scope, &added, &error)) {
    complain("%s", error.message);
    return false;
  }
  if (added && output_may_remark(options))
    fprintf(stderr, "regaudit: added %zu %s to %s\n", added, added == 1 ? "entry" : "entries",
            text_safe(arena, options->write_baseline));
  return true;
}
