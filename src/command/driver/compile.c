// The objects go into a temporary folder, which lasts as long as the invocation.
#include "command/driver/compile.h"

#include "base/file.h"
#include "base/process.h"
#include "base/scratch.h"
#include "command/driver/probe.h"

typedef struct Job {
  Item *item;
  const char *source;
  Process process;
  bool started;
  Error error;
} Job;

// These variables make gcc write a depfile without any option.
static Strings quiet_compiler(Arena *arena, const Line *line) {
  static const char *const variables[] = {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"};
  Strings argv = {0};
  for (size_t i = 0; i < COUNT_OF(variables); i++)
    if (getenv(variables[i])) {
      VEC_PUSH(arena, &argv, "env");
      VEC_PUSH(arena, &argv, str_format(arena, "-u%s", variables[i]));
    }
  const Strings options = probe_options(arena, line, NULL);
  strings_append(arena, &argv, &options);
  return argv;
}

// What we read from a pipe, the real compiler would miss.
static bool can_be_read_twice(const char *path) {
  static const char *const streams[] = {"/dev/stdin", "/dev/fd/", "/proc/self/fd/", NULL};
  if (str_equal(path, "-") || str_starts_with_any(path, streams))
    return false;
  return !file_is_irregular(path) || str_equal(path, "/dev/null");
}

static void start_job(Invocation *invocation, Job *job) {
  Arena *arena = invocation->arena;
  const Line *line = invocation->line;
  if (!can_be_read_twice(job->source)) {
    error_set(&job->error, "a source that comes from a pipe cannot be read twice");
    return;
  }
  const char *object = str_format(arena, "%s/%u.o", invocation->scratch->folder, job->item->first);
  Strings argv = quiet_compiler(arena, line);
  line->syntax->compile(arena, line, job->item, object, &argv);
  job->item->passes.count = 0;
  VEC_PUSH(arena, &job->item->passes, object);
  job->started = process_start(arena, &argv, &job->process, &job->error);
}

static bool finish_job(Invocation *invocation, Job *job) {
  ProcessResult result;
  if (!job->started || !process_finish(invocation->arena, &job->process, &result, &job->error))
    return false;
  return result.status == 0 || error_set(&job->error, "it does not compile: %s",
                                         process_complaint(invocation->arena, result.output));
}

// A source may need a module that an earlier one writes, so one that failed beside others gets a
// second try alone.
static bool run_jobs(Invocation *invocation, Job *jobs, size_t count, size_t at_once) {
  VEC(Job *) failed = {0};
  size_t started = 0;
  for (size_t finished = 0; finished < count; finished++) {
    for (; started < count && started < finished + at_once; started++)
      start_job(invocation, &jobs[started]);
    if (!finish_job(invocation, &jobs[finished]))
      VEC_PUSH(invocation->arena, &failed, &jobs[finished]);
  }
  VEC_EACH (job, &failed) {
    if (count > 1 && at_once > 1) {
      start_job(invocation, *job);
      if (finish_job(invocation, *job))
        continue;
    }
    problems_add(&invocation->problems, (*job)->source, NULL, "%s", (*job)->error.message);
    return false;
  }
  return true;
}

bool compile_sources(Invocation *invocation, unsigned jobs) {
  VEC(Job) list = {0};
  VEC_EACH (item, &invocation->line->items)
    if (item->kind == ITEM_SOURCE)
      VEC_PUSH(invocation->arena, &list,
               (Job){.item = item, .source = line_argument(invocation->line, item->first)});
  if (list.count == 0)
    return true;
  Error error;
  invocation->scratch = scratch_open(invocation->arena, &error);
  if (!invocation->scratch) {
    problems_add(&invocation->problems, list.items[0].source, NULL, "%s", error.message);
    return false;
  }
  return run_jobs(invocation, list.items, list.count, process_job_count(jobs));
}
