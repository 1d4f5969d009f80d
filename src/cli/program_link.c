// A link is of use only while its inputs are there: a build may have been cleaned since.
#include "cli/program_link.h"

#include "base/file.h"
#include "base/path.h"
#include "cli/build_link.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *find_newer_input(const Command *command) {
  struct stat output;
  struct stat status;
  if (command->output && stat(command->output, &output) == 0)
    VEC_EACH (input, &command->inputs)
      if (!input->source && stat(input->path, &status) == 0 && status.st_mtime > output.st_mtime)
        return input->path;
  return NULL;
}

// Why it cannot be simulated, or NULL.
static const char *resolve(Arena *arena, const Options *options, const ProjectLink *link,
                           ProgramLink *found) {
  Error error;
  if (link->obstacle)
    return link->obstacle;
  if (chdir(link->folder) != 0)
    return str_format(arena, "%s: %s", link->folder, strerror(errno));
  Invocation *invocation = invocation_read(arena, &link->argv, &error);
  if (!invocation)
    return str_copy(arena, error.message);
  const Command *command = pipeline_resolve(options, invocation);
  const char *missing = build_missing_input(link, invocation);
  if (command && !missing) {
    found->invocation = invocation;
    found->folder = link->folder;
    found->newer_input = find_newer_input(command);
    return NULL;
  }
  invocation_close(invocation);
  if (missing)
    return str_format(arena, "%s is gone", missing);
  VEC_EACH (problem, &invocation->problems.list)
    return str_format(arena, "%s: %s", problem->file, problem->message);
  return "its command links nothing";
}

// The user's paths were typed in `home`.
static void follow_into_folder(Arena *arena, Options *options, const char *home) {
  const char **written[] = {&options->output, &options->output_dir, &options->write_baseline};
  for (size_t i = 0; i < COUNT_OF(written); i++)
    if (*written[i] && !str_equal(*written[i], "-"))
      *written[i] = path_join(arena, home, *written[i]);
  VEC_EACH (module, &options->modules)
    module->path = path_relative(arena, ".", path_join(arena, home, module->path));
}

ProgramLink program_link_find(Arena *arena, Options *options, const char *program) {
  Project *project = file_is_regular(program) ? project_around(arena, program) : NULL;
  if (!project)
    return (ProgramLink){.obstacle = "it is in no Ninja, CMake or Bazel build folder"};
  project->bazel_options = options->bazel_options;
  Error error;
  if (!project_read(project, &error))
    return (ProgramLink){.obstacle = str_copy(arena, error.message)};
  const ProjectLink *link = project_link_of(project, program);
  if (!link)
    return (ProgramLink){.obstacle = str_format(arena, "the %s build in %s does not link it",
                                                project->build_system, project->folder)};
  const char *home = path_real(arena, ".");
  ProgramLink found = {.project = project};
  const char *cause = resolve(arena, options, link, &found);
  if (cause && chdir(home) != 0)
    cause = str_format(arena, "%s: %s", home, strerror(errno));
  if (cause)
    found.obstacle =
        str_format(arena, "the one in %s cannot be simulated (%s)", project->folder, cause);
  else
    follow_into_folder(arena, options, home);
  return found;
}
