// A Bazel workspace. `bazel aquery` prints each link's words without building anything, and they
// hold in the execution root, where an earlier build has left the inputs.
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "project/reader.h"

#include <jansson.h>

static const char query[] = "mnemonic(CppLink, kind('cc_(binary|test|shared_library)', ...))";

static const char *workspace_above(Arena *arena, const char *folder) {
  static const char *const markers[] = {"MODULE.bazel", "REPO.bazel", "WORKSPACE.bazel",
                                        "WORKSPACE"};
  for (;; folder = path_folder(arena, folder)) {
    for (size_t i = 0; i < COUNT_OF(markers); i++)
      if (folder_has(arena, folder, markers[i]))
        return folder;
    if (folder[0] != '/' || !folder[1])
      return NULL;
  }
}

// A package stands for the targets in and below it.
static bool recognises(Arena *arena, const char *folder) {
  const char *workspace = workspace_above(arena, folder);
  return workspace && (workspace == folder || folder_has(arena, folder, "BUILD") ||
                       folder_has(arena, folder, "BUILD.bazel"));
}

// bazel-bin leads to bazel-out/CPU-MODE/bin, of the last build.
static void add_mode_of_last_build(const Project *project, Strings *argv) {
  static const char *const modes[] = {"fastbuild", "dbg", "opt"};
  Arena *arena = project->arena;
  const char *bin =
      path_real(arena, path_join(arena, workspace_above(arena, project->folder), "bazel-bin"));
  for (size_t i = 0; i < COUNT_OF(modes); i++)
    if (str_ends_with(bin, str_format(arena, "-%s/bin", modes[i])))
      VEC_PUSH(arena, argv, str_format(arena, "--compilation_mode=%s", modes[i]));
}

// NULL on failure. With --keep_going, Bazel may fail and still print something.
static const char *ask(Project *project, const char *const *words, Error *error) {
  Arena *arena = project->arena;
  Strings argv = {0};
  const bool has_bazel =
      process_find_program(arena, "bazel") || !process_find_program(arena, "bazelisk");
  VEC_PUSH(arena, &argv, has_bazel ? "bazel" : "bazelisk");
  for (; *words; words++)
    VEC_PUSH(arena, &argv, *words);
  add_mode_of_last_build(project, &argv);
  strings_append(arena, &argv, &project->bazel_options);
  ProcessResult result;
  Error cause;
  const char *messages = NULL;
  if (!process_run_in(arena, project->folder, &argv, &result, &messages, &cause)) {
    error_format(error, "%s is built by Bazel: %s", project->folder, cause.message);
    return NULL;
  }
  if (result.status == 0)
    return result.output;
  const char *line = strstr(messages, "ERROR: ");
  error_format(error, "'bazel %s' failed: %s", argv.items[1],
               line ? str_copy_n(arena, line, strcspn(line, "\n"))
                    : process_complaint(arena, messages));
  problems_add(&project->problems, project->folder, NULL, "%s", error->message);
  return strstr(result.output, "\"actions\"") ? result.output : NULL;
}

static void add_action(Project *project, const char *root, const json_t *action) {
  Arena *arena = project->arena;
  const json_t *arguments = json_object_get(action, "arguments");
  ProjectLink link = {.folder = root};
  for (size_t i = 0; json_is_string(json_array_get(arguments, i)); i++) {
    const char *word = str_copy(arena, json_string_value(json_array_get(arguments, i)));
    if (i && str_equal(VEC_LAST(&link.argv), "-o"))
      link.output = word;
    // Before Bazel 7, the words are in a file that is named after the output.
    if (word[0] == '@' && str_ends_with(word, "-2.params")) {
      if (link.output)
        continue;
      link.output = str_copy_n(arena, word + 1, strlen(word + 1) - strlen("-2.params"));
    }
    VEC_PUSH(arena, &link.argv, word);
  }
  if (link.output)
    VEC_PUSH(arena, &project->links, link);
  else
    problems_add(&project->problems, project->folder, NULL, "a link action names no output");
}

static bool read_bazel(Project *project, Error *error) {
  const char *root = ask(project, (const char *const[]){"info", "execution_root", NULL}, error);
  const char *const words[] = {
      "aquery", query, "--output=jsonproto", "--include_artifacts=false", "--keep_going", NULL};
  const char *answer = root ? ask(project, words, error) : NULL;
  if (!answer)
    return false;
  json_error_t fault;
  json_t *graph = json_loads(*answer ? answer : "{}", 0, &fault);
  if (!graph)
    return error_set(error, "'bazel aquery' printed no valid JSON: %s", fault.text);
  root = text_trim(project->arena, str_copy_n(project->arena, root, strcspn(root, "\n")));
  const json_t *actions = json_object_get(graph, "actions");
  for (size_t i = 0; i < json_array_size(actions); i++)
    add_action(project, root, json_array_get(actions, i));
  json_decref(graph);
  return true;
}

const ProjectReader bazel_reader = {"Bazel", recognises, read_bazel};
