// regaudit build DIR: every link that a configured build knows of, without running any.
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/build_link.h"
#include "cli/merge_reports.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "project/project.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
  MOST_NAMED = 5,
  LARGEST_WORKER_KIB = 512 << 10 // it frees nothing, and so makes way for a fresh one
};

// Answers that are no report start with one of these.
static const char not_built[] = "unbuilt ";
static const char not_a_link[] = "no link";

typedef struct FolderAudit {
  BuildAudit *build;
  Arena *arena;
  const Project *project;
  Progress progress;
} FolderAudit;

// Damage is recorded once a loader, so the next link needs another to hear of it too.
static bool must_retire(const BuildAudit *build) {
  struct rusage usage = {0};
  getrusage(RUSAGE_SELF, &usage);
  const Problems *problems = build->latest ? loader_problems(build->latest) : NULL;
  return usage.ru_maxrss > LARGEST_WORKER_KIB ||
         (problems && (problems->seen.entries || problems->notes.count));
}

static const char *audit_link(void *context, size_t task, bool *retire) {
  const FolderAudit *audit = context;
  const ProjectLink *link = &audit->project->links.items[task];
  if (link->obstacle)
    return not_a_link;
  if (chdir(link->folder) != 0)
    return str_format(audit->arena, "%s%s", not_built, link->folder);
  Error ignored;
  Invocation *invocation = invocation_read(audit->arena, &link->argv, &ignored);
  const Command *command =
      invocation ? pipeline_resolve(audit->build->job.options, invocation) : NULL;
  if (!invocation || !invocation->may_link)
    return not_a_link;
  const char *missing = build_missing_input(link, invocation);
  if (missing) {
    invocation_close(invocation);
    return str_format(audit->arena, "%s%s", not_built, missing);
  }
  const char *report = build_audit_link(audit->build, invocation, command);
  // `env` in front of a link has changed this process's search paths.
  *retire = must_retire(audit->build) || str_equal(path_base(link->argv.items[0]), "env");
  return report;
}

static const char *output_of(const FolderAudit *audit, const ProjectLink *link) {
  return path_relative(audit->arena, audit->build->top,
                       path_join(audit->arena, link->folder, link->output));
}

static void show_link(void *context, size_t task) {
  FolderAudit *audit = context;
  const ProjectLinks *links = &audit->project->links;
  progress_show(&audit->progress, "auditing", task, links->count, links->items[task].output);
}

static void add_unbuilt(const FolderAudit *audit, const char *folder, const Strings *lines) {
  Arena *arena = audit->arena;
  const size_t count = lines->count;
  const char *message =
      str_format(arena, "%zu link%s whose inputs are not built yet", count, text_plural(count));
  Finding *finding = build_add_problem(audit->build, &(Problem){folder, NULL, message});
  const size_t shown =
      audit->build->job.options->verbose || count <= MOST_NAMED ? count : MOST_NAMED;
  finding->details = (Strings){lines->items, shown, 0};
  if (shown < count)
    VEC_PUSH(arena, &finding->details,
             str_format(arena, "and %zu more (-v lists all)", count - shown));
  finding->advice = "build first; the links themselves need not succeed";
}

static void take_results(FolderAudit *audit, const char *folder, const TaskResult *results) {
  Strings unbuilt = {0};
  for (size_t i = 0; i < audit->project->links.count; i++) {
    const ProjectLink *link = &audit->project->links.items[i];
    const char *output = output_of(audit, link);
    const char *missing = results[i].answer ? str_after(results[i].answer, not_built) : NULL;
    if (link->obstacle)
      build_add_problem(audit->build, &(Problem){output, NULL, link->obstacle});
    else if (missing)
      VEC_PUSH(audit->arena, &unbuilt, str_format(audit->arena, "%s lacks %s", output, missing));
    else if (!str_equal(results[i].answer, not_a_link))
      build_take_result(audit->build, output, results[i]);
  }
  if (unbuilt.count)
    add_unbuilt(audit, folder, &unbuilt);
  VEC_EACH (problem, &audit->project->problems.list)
    build_add_problem(audit->build, problem);
}

static int refuse_folder(Arena *arena, const char *folder) {
  if (!file_is_folder(folder))
    return complain("%s is not a folder; %s", folder,
                    file_is_regular(folder) ? "'regaudit check' takes a program"
                                            : "a build command goes after --");
  if (file_is_regular(path_join(arena, folder, "CMakeCache.txt")))
    return complain("CMake has written neither Ninja files nor Makefiles into %s; configure it to "
                    "the end, or with another generator use 'regaudit build -- cmake --build %s'",
                    folder, folder);
  const char *inner = path_join(arena, folder, "build");
  if (project_at(arena, inner))
    return complain("%s is no build folder; name %s", folder, inner);
  const Project *around = project_around(arena, folder);
  if (around)
    return complain("%s is only a part of a build folder; name %s", folder, around->folder);
  return complain("%s is no Ninja, CMake or Bazel build; name the build folder, or run the build "
                  "as in 'regaudit build -- make'",
                  folder);
}

// Sources may come with Bazel's files, and be built by something else.
static const char *default_folder(Arena *arena) {
  const Project *here = project_at(arena, ".");
  const bool is_built =
      here && (!str_equal(here->build_system, "Bazel") || file_is_folder("bazel-out"));
  return !is_built && project_at(arena, "build") ? "build" : ".";
}

int build_audit_folder(BuildAudit *build, const char *folder) {
  Arena *arena = build->job.arena;
  const Options *options = build->job.options;
  folder = folder ? folder : default_folder(arena);
  Project *project = file_is_folder(folder) ? project_at(arena, folder) : NULL;
  if (!project)
    return refuse_folder(arena, folder);
  project->bazel_options = options->bazel_options;
  Error error;
  if (!project_read(project, &error))
    return complain("%s", error.message);
  build->top =
      project->links.count && !str_starts_with(project->links.items[0].folder, project->folder)
          ? project->links.items[0].folder // Bazel's execution root
          : project->folder;
  build->job.owners = build->job.owners ? build->job.owners : project->owners;
  FolderAudit audit = {build, arena, project, progress_start(arena)};
  const Work work = {project->links.count, options->jobs, build->timeout,
                     audit_link,           show_link,     &audit};
  const TaskResult *results = workers_run(arena, &work);
  progress_clear(&audit.progress);
  take_results(&audit, folder, results);
  if (!build->reports.count)
    fprintf(stderr, "regaudit: note: the %s build in %s links no program or shared library\n",
            project->build_system, text_safe(arena, folder));
  return reports_deliver(arena, options, build->reports);
}
