// Recognising a build, and passing the work on to its reader.
#include "project/reader.h"

#include "base/file.h"
#include "base/path.h"

static const ProjectReader *const readers[] = {&ninja_reader, &makefiles_reader, &bazel_reader};

bool folder_has(Arena *arena, const char *folder, const char *name) {
  return file_is_regular(path_join(arena, folder, name));
}

Project *project_at(Arena *arena, const char *folder) {
  folder = path_real(arena, folder);
  for (size_t i = 0; i < COUNT_OF(readers); i++) {
    if (!readers[i]->recognises(arena, folder))
      continue;
    Project *project = ARENA_NEW(arena, Project);
    *project = (Project){.arena = arena,
                         .reader = readers[i],
                         .build_system = readers[i]->name,
                         .folder = folder,
                         .owners = owners_create(arena),
                         .problems = {.arena = arena}};
    return project;
  }
  return NULL;
}

// Bazel builds outside its workspace, and leaves the way back in this file.
static const char *workspace_of(Arena *arena, const char *folder) {
  const char *path = path_join(arena, folder, "DO_NOT_BUILD_HERE");
  Error ignored;
  const char *text = file_is_regular(path) ? file_read_text(arena, path, &ignored) : NULL;
  return text && text[0] == '/' ? str_copy_n(arena, text, strcspn(text, "\n")) : NULL;
}

Project *project_around(Arena *arena, const char *file) {
  const char *folder = path_real(arena, file);
  while (folder[0] == '/' && folder[1]) {
    folder = path_folder(arena, folder);
    const char *workspace = workspace_of(arena, folder);
    Project *project = project_at(arena, workspace ? workspace : folder);
    if (project && (workspace || project->reader != &bazel_reader))
      return project;
  }
  return NULL;
}

bool project_read(Project *project, Error *error) {
  return project->reader->read(project, error);
}

const ProjectLink *project_link_of(const Project *project, const char *file) {
  Arena *arena = project->arena;
  const char *wanted = path_real(arena, file);
  VEC_EACH (link, &project->links)
    if (str_equal(path_real(arena, path_join(arena, link->folder, link->output)), wanted))
      return link;
  return NULL;
}

void project_add_owner(Project *project, const char *folder, const char *file, const char *target) {
  owners_add_file(project->owners, path_join(project->arena, folder, file),
                  owners_target(project->owners, target));
}

const char *project_read_file(Project *project, const char *path, Error *error) {
  Error cause;
  if (file_is_irregular(path))
    error_format(&cause, "it is not a regular file");
  const char *text = file_is_irregular(path) ? NULL : file_read_text(project->arena, path, &cause);
  if (!text)
    error_format(error, "cannot read %s: %s", path, cause.message);
  return text;
}
