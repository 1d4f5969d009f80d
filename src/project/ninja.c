// A Ninja build, whoever generated it. CMake and GN also tell which target an edge is for; Meson
// lists that in a file of its own, which fix/build/meson.c reads.
#include "base/path.h"
#include "command/driver/response.h"
#include "project/ninja_file.h"
#include "project/reader.h"

static bool recognises(Arena *arena, const char *folder) {
  return folder_has(arena, folder, "build.ninja");
}

// CMake and Meson call their rules LANGUAGE_..._LINKER; GN, after a toolchain's name, as below.
static bool is_link_rule(const char *name) {
  static const char *const endings[] = {"_link", "_solink", "_solink_module"};
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    if (str_ends_with(name, endings[i]) || str_equal(name, endings[i] + 1))
      return true;
  return strstr(name, "_LINKER") && !strstr(name, "STATIC_");
}

// GN writes the edges of //FOLDER:NAME to obj/FOLDER/NAME.ninja.
static const char *gn_target_of(Arena *arena, const char *file) {
  const char *inner = strstr(file, "/obj/");
  const char *path = str_after(file, "obj/");
  path = path || !inner ? path : inner + strlen("/obj/");
  if (!path || !str_ends_with(path, ".ninja"))
    return NULL;
  const char *name = path_base(path);
  return str_format(arena, "//%.*s:%.*s", name > path ? (int)(name - path) - 1 : 0, path,
                    (int)(strlen(name) - strlen(".ninja")), name);
}

static void add_owner(Project *project, const NinjaEdge *edge, bool is_gn) {
  const char *objects = map_get_str(&edge->scope.variables, "OBJECT_DIR");
  const char *target = is_gn     ? gn_target_of(project->arena, edge->file)
                       : objects ? cmake_target_of(project->arena, objects)
                                 : NULL;
  if (target)
    VEC_EACH (output, &edge->outputs)
      project_add_owner(project, project->folder, *output, target);
}

// `rspfile = $out.rsp` has $out in quotes here, where Ninja itself makes an exception.
static const char *unquoted(Arena *arena, const char *path) {
  const Strings words = quoting_gnu(arena, path);
  return words.count == 1 ? words.items[0] : path;
}

static void add_edge(Project *project, const NinjaEdge *edge) {
  Arena *arena = project->arena;
  const char *response_file = ninja_variable(arena, edge, "rspfile");
  const Recipe recipe = {.folder = project->folder,
                         .line = ninja_variable(arena, edge, "command"),
                         .is_link = is_link_rule(edge->rule_name),
                         .response_file = response_file ? unquoted(arena, response_file) : NULL,
                         .response_text = ninja_variable(arena, edge, "rspfile_content")};
  if (recipe.line && recipe.response_file && recipe.response_text)
    project_add_recipe(project, &recipe);
  else
    problems_add(&project->problems, edge->outputs.items[0], NULL,
                 "the rule %s refers to itself, or expands past the limit of 64 MiB",
                 edge->rule_name);
}

static bool read_ninja(Project *project, Error *error) {
  NinjaEdges edges = {0};
  if (!ninja_read(project, &edges, error))
    return false;
  const bool is_gn = folder_has(project->arena, project->folder, "toolchain.ninja");
  VEC_EACH (each, &edges) {
    const NinjaEdge *edge = *each;
    if (!edge->rule || !edge->outputs.count || str_ends_with(edge->outputs.items[0], ".o") ||
        str_ends_with(edge->outputs.items[0], ".obj"))
      continue;
    add_owner(project, edge, is_gn);
    add_edge(project, edge);
  }
  return true;
}

const ProjectReader ninja_reader = {"Ninja", recognises, read_ninja};
