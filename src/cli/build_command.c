// regaudit build -- COMMAND: each compiler driver or linker that the build starts is held at its
// first instruction, while a child of ours takes its folder, words and environment and audits it.
// Its inputs are then all there, even those that the build deletes right after the link.
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "cli/build_link.h"
#include "cli/build_probe.h"
#include "cli/merge_reports.h"
#include "cli/output.h"
#include "cli/process_tree.h"
#include "cli/tracer.h"
#include "project/recipe.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

// How an auditing child ends. Other statuses are accidents.
typedef enum Ending {
  ENDING_AUDITED = 0,
  ENDING_NO_LINK = 10,
  ENDING_PROBE
} Ending;

// One run of a driver or a linker.
typedef struct ToolRun {
  const char *program;
  const char *report_file;
  int audit_status; // as wait gives it
  bool failed;
} ToolRun;

typedef struct Watch {
  BuildAudit *build;
  Arena *arena;
  const char *scratch;
  VEC(ToolRun *) runs;
  Map by_process; // while it lives
  Map by_auditor;
} Watch;

static void adopt_environment(Arena *arena, pid_t id) {
  Strings variables = process_tree_strings(arena, id, "environ");
  VEC_PUSH(arena, &variables, NULL);
  environ = (char **)variables.items;
}

static Ending audit_process(Watch *watch, pid_t id, const ToolRun *run) {
  Arena *arena = watch->arena;
  Strings argv = process_tree_strings(arena, id, "cmdline");
  // clang runs itself to compile.
  if (argv.count < 2 || str_starts_with(argv.items[1], "-cc1") ||
      chdir(str_format(arena, "/proc/%ld/cwd", (long)id)) != 0)
    return ENDING_NO_LINK;
  adopt_environment(arena, id);
  const char *found = process_find_program(arena, argv.items[0]);
  if (!found || !str_equal(path_real(arena, found), run->program))
    argv.items[0] = run->program;
  Error ignored;
  Invocation *invocation = invocation_read(arena, &argv, &ignored);
  if (!invocation || !invocation->may_link)
    return ENDING_NO_LINK;
  if (build_probe_author(invocation, id))
    return ENDING_PROBE;
  const Command *command = pipeline_resolve(watch->build->job.options, invocation);
  if (!invocation->may_link)
    return ENDING_NO_LINK;
  (void)file_write(run->report_file,
                   bytes_of_text(build_audit_link(watch->build, invocation, command)), &ignored);
  return ENDING_AUDITED;
}

// The linker that a driver runs makes no second link.
static bool is_part_of_a_run(const Watch *watch, pid_t id) {
  for (; id > 0 && id != getpid(); id = process_tree_parent(id))
    if (map_get(&watch->by_process, &id, sizeof id))
      return true;
  return false;
}

static pid_t on_start(void *context, pid_t id, const char *program) {
  Watch *watch = context;
  Arena *arena = watch->arena;
  if (!program_is_toolchain(arena, program) || is_part_of_a_run(watch, id))
    return 0;
  ToolRun *run = ARENA_NEW(arena, ToolRun);
  *run =
      (ToolRun){.program = str_copy(arena, program),
                .report_file = str_format(arena, "%s/%zu.json", watch->scratch, watch->runs.count)};
  VEC_PUSH(arena, &watch->runs, run);
  *map_slot(arena, &watch->by_process, &id, sizeof id) = run;
  const pid_t auditor = fork();
  if (auditor == 0) {
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGTERM, SIG_DFL);
    (void)signal(SIGALRM, SIG_DFL);
    alarm(watch->build->timeout);
    _exit((int)audit_process(watch, id, run));
  }
  if (auditor > 0)
    *map_slot(arena, &watch->by_auditor, &auditor, sizeof auditor) = run;
  return auditor > 0 ? auditor : 0;
}

// Process ids are used again, so an entry must go with its process.
static ToolRun *take(Watch *watch, Map *runs, pid_t id) {
  ToolRun *run = map_get(runs, &id, sizeof id);
  if (run)
    *map_slot(watch->arena, runs, &id, sizeof id) = NULL;
  return run;
}

static void on_end(void *context, pid_t id, int status) {
  Watch *watch = context;
  ToolRun *linking = take(watch, &watch->by_process, id);
  ToolRun *auditing = take(watch, &watch->by_auditor, id);
  if (linking)
    linking->failed = status != 0;
  if (auditing)
    auditing->audit_status = status;
}

static bool ended_as(const ToolRun *run, Ending ending) {
  return WIFEXITED(run->audit_status) && WEXITSTATUS(run->audit_status) == (int)ending;
}

static void take_run(Watch *watch, const ToolRun *run) {
  Error error;
  TaskResult result = {.answer = file_read_text(watch->arena, run->report_file, &error)};
  result.failure = ended_as(run, ENDING_AUDITED)
                       ? str_format(watch->arena, "cannot read %s: %s", run->report_file,
                                    result.answer ? "" : error.message)
                       : worker_failure(watch->arena, run->audit_status, watch->build->timeout);
  build_take_result(watch->build, str_format(watch->arena, "a link by %s", run->program), result);
  Report *report = &VEC_LAST(&watch->build->reports);
  if (run->failed)
    *report = (Report){.output = report->output, .linker = report->linker, .link_failed = true};
}

// Of several links of one file, the last counts.
static void take_runs(Watch *watch) {
  Reports *reports = &watch->build->reports;
  Map outputs = {0};
  for (size_t i = watch->runs.count; i-- > 0;) {
    const ToolRun *run = watch->runs.items[i];
    if (ended_as(run, ENDING_NO_LINK) || ended_as(run, ENDING_PROBE))
      continue;
    take_run(watch, run);
    reports->count -= !map_add_str(watch->arena, &outputs, VEC_LAST(reports).output);
  }
}

static void explain_silence(const Watch *watch, int status) {
  size_t probes = 0;
  VEC_EACH (run, &watch->runs)
    probes += ended_as(*run, ENDING_PROBE);
  const char *cause =
      status != 0 ? "It failed first"
      : probes    ? "It only ran a build system's probes, which are not audited"
      : watch->runs.count
          ? "It compiled, but made no program or shared library"
          : "It may be up to date (remove its programs first), or leave its links to a server or "
            "container (for Bazel, Ninja or CMake, name the build folder instead)";
  fprintf(stderr, "regaudit: note: the command ran no link, so nothing is audited. %s.\n", cause);
}

int build_audit_command(BuildAudit *build) {
  Arena *arena = build->job.arena;
  const Options *options = build->job.options;
  Error error;
  Watch watch = {.build = build, .arena = arena, .scratch = scratch_make_folder(arena, &error)};
  if (!watch.scratch)
    return complain("%s", error.message);
  watch.scratch = path_real(arena, watch.scratch);
  build->top = path_real(arena, ".");
  CommandResult outcome;
  const bool ran = trace_command(arena, &(Tracing){&options->command, on_start, on_end, &watch},
                                 &outcome, &error);
  take_runs(&watch);
  scratch_remove_folder(watch.scratch);
  if (!ran)
    return complain(
        "cannot watch the build (%s); build with CC=regaudit-cc CXX=regaudit-c++ instead",
        error.message);
  if (outcome.signal_number)
    return pass_on(&outcome);
  if (!build->reports.count)
    explain_silence(&watch, outcome.status);
  const bool has_text = build->reports.count || options->format != AS_TEXT || options->output;
  const int status = has_text ? reports_deliver(arena, options, build->reports) : STATUS_CLEAN;
  return outcome.status ? outcome.status : status;
}
