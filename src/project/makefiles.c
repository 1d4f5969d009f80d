// CMake's Makefiles. CMakeFiles/TargetDirectories.txt lists a folder for each target, and link.txt
// in that folder holds the commands that make the target, to be run two folders further up.
#include "base/path.h"
#include "base/text.h"
#include "project/reader.h"

static const char target_list[] = "CMakeFiles/TargetDirectories.txt";

static bool recognises(Arena *arena, const char *folder) {
  return folder_has(arena, folder, target_list) && folder_has(arena, folder, "Makefile");
}

const char *cmake_target_of(Arena *arena, const char *path) {
  const char *folder = strstr(path, "CMakeFiles/");
  const char *name = folder ? folder + strlen("CMakeFiles/") : "";
  const char *whole = str_copy_n(arena, name, strcspn(name, "/"));
  return str_ends_with(whole, ".dir") ? str_copy_n(arena, whole, strlen(whole) - strlen(".dir"))
                                      : NULL;
}

// Where the build was when CMake wrote these paths. It may have been moved or copied since.
static const char *first_home(Project *project) {
  static const char key[] = "\nCMAKE_CACHEFILE_DIR:INTERNAL=";
  Error ignored;
  const char *cache = project_read_file(
      project, path_join(project->arena, project->folder, "CMakeCache.txt"), &ignored);
  const char *entry = cache ? strstr(cache, key) : NULL;
  const char *home = entry ? entry + strlen(key) : project->folder;
  return str_format(project->arena, "%.*s/", (int)strcspn(home, "\n"), home);
}

// The archive of `ar qc libx.a x.o`.
static const char *archive_in(Arena *arena, const char *script) {
  Strings words = {0};
  Error ignored;
  if (shell_split(arena, script, &words, &ignored))
    VEC_EACH (word, &words)
      if (str_ends_with(*word, ".a") || str_ends_with(*word, ".lib"))
        return *word;
  return NULL;
}

static void read_target(Project *project, const char *target_folder) {
  Arena *arena = project->arena;
  if (!folder_has(arena, target_folder, "link.txt"))
    return;
  const char *path = path_join(arena, target_folder, "link.txt");
  Error error;
  const Recipe recipe = {.folder = path_folder(arena, path_folder(arena, target_folder)),
                         .line = project_read_file(project, path, &error),
                         .is_link = true};
  if (!recipe.line) {
    problems_add(&project->problems, path, NULL, "%s", error.message);
    return;
  }
  const size_t known = project->links.count;
  project_add_recipe(project, &recipe);
  const char *output = project->links.count > known ? VEC_LAST(&project->links).output
                                                    : archive_in(arena, recipe.line);
  const char *target = cmake_target_of(arena, target_folder + strlen(recipe.folder));
  if (output && target)
    project_add_owner(project, recipe.folder, output, target);
  else if (!output)
    problems_add(&project->problems, path, NULL, "it holds no command that links or archives");
}

static bool read_makefiles(Project *project, Error *error) {
  Arena *arena = project->arena;
  const char *list =
      project_read_file(project, path_join(arena, project->folder, target_list), error);
  if (!list)
    return false;
  const char *home = first_home(project);
  const Strings folders = str_split(arena, list, '\n');
  VEC_EACH (folder, &folders) {
    const char *inside = str_after(*folder, home);
    if (**folder)
      read_target(project, path_join(arena, project->folder, inside ? inside : *folder));
  }
  return true;
}

const ProjectReader makefiles_reader = {"CMake", recognises, read_makefiles};
