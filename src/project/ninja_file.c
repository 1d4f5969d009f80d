// One pass over the lines, with a stack of the files that are open.
#include "project/ninja_file.h"

#include "base/path.h"
#include "base/text.h"
#include "project/reader.h"

enum {
  DEEPEST_NESTING = 32, // of files, and of a rule's variables
  MOST_FILES = 1000000,
  LONGEST_VALUE = 64 << 20
};

typedef VEC(char) Characters;

typedef struct OpenFile {
  const char *name;
  const char *at;
  unsigned line;
  NinjaScope *scope;
} OpenFile;

typedef struct NinjaReader {
  Project *project;
  Arena *arena;
  Error *error;
  VEC(OpenFile) files;
  size_t files_opened;
  NinjaEdges *edges;
} NinjaReader;

static const char simple_name[] = ASCII_ALPHANUMERICS "_-";

static const char *scope_value(const NinjaScope *scope, const char *name) {
  const char *value = NULL;
  for (; scope && !value; scope = scope->parent)
    value = map_get_str(&scope->variables, name);
  return value ? value : "";
}

static void add_text(Arena *arena, Characters *out, const char *text) {
  for (; *text; text++)
    VEC_PUSH(arena, out, *text);
}

// The name after a $, or NULL where that escapes one character. Steps over the name.
static const char *read_reference(Arena *arena, const char **at) {
  const bool braced = **at == '{';
  const size_t length = braced ? strcspn(*at + 1, "}") : strspn(*at, simple_name);
  if (!braced && !length)
    return NULL;
  const char *name = str_copy_n(arena, *at + braced, length);
  *at += braced + length;
  *at += braced && **at;
  return name;
}

static const char *quoted_paths(Arena *arena, const Strings *paths, const char *separator) {
  Strings quoted = {0};
  VEC_EACH (path, paths)
    VEC_PUSH(arena, &quoted, shell_quote(arena, *path));
  return strings_join(arena, &quoted, separator);
}

// NULL for a variable of the edge's rule, which is yet to be expanded.
static const char *edge_value(Arena *arena, const NinjaEdge *edge, const char *name) {
  if (str_equal(name, "in") || str_equal(name, "in_newline"))
    return quoted_paths(arena, &edge->inputs, name[2] ? "\n" : " ");
  if (str_equal(name, "out"))
    return quoted_paths(arena, &edge->outputs, " ");
  const bool in_rule = edge->rule && map_get_str(edge->rule, name);
  return in_rule && !map_get_str(&edge->scope.variables, name) ? NULL
                                                               : scope_value(&edge->scope, name);
}

// `edge` may be NULL. Gives NULL past a limit.
static const char *expand(Arena *arena, const NinjaScope *scope, const NinjaEdge *edge,
                          const char *text) {
  if (!strchr(text, '$'))
    return text;
  Characters out = {0};
  const char *suspended[DEEPEST_NESTING];
  size_t depth = 0;
  for (size_t steps = 0;; steps++) {
    if (out.count + steps > LONGEST_VALUE || depth == DEEPEST_NESTING)
      return NULL;
    if (!*text) {
      if (!depth)
        break;
      text = suspended[--depth];
      continue;
    }
    const bool escapes = *text == '$' && text[1];
    text += escapes;
    const char *name = escapes ? read_reference(arena, &text) : NULL;
    const char *value = !name  ? NULL
                        : edge ? edge_value(arena, edge, name)
                               : scope_value(scope, name);
    if (!name) {
      VEC_PUSH(arena, &out, *text);
      text++;
    } else if (value) {
      add_text(arena, &out, value);
    } else if (edge) {
      suspended[depth++] = text;
      text = map_get_str(edge->rule, name);
    }
  }
  VEC_PUSH(arena, &out, '\0');
  return out.items;
}

const char *ninja_variable(Arena *arena, const NinjaEdge *edge, const char *name) {
  return expand(arena, &edge->scope, edge, str_format(arena, "${%s}", name));
}

static bool refuse(const NinjaReader *reader, const char *cause) {
  const OpenFile *file = &VEC_LAST(&reader->files);
  return error_set(reader->error, "%s:%u: %s",
                   path_join(reader->arena, reader->project->folder, file->name), file->line,
                   cause);
}

static void skip_comments(OpenFile *file) {
  for (const char *start; *(start = file->at + strspn(file->at, " ")) == '#';) {
    file->at = start + strcspn(start, "\n");
    file->line += *file->at != '\0';
    file->at += *file->at != '\0';
  }
}

// Without its indentation, and joined with those that continue it.
static const char *read_line(Arena *arena, OpenFile *file) {
  Characters line = {0};
  const char *at = file->at + strspn(file->at, " ");
  file->line++;
  while (*at && *at != '\n') {
    if (at[0] == '$' && at[1] == '\n') {
      at += 2 + strspn(at + 2, " ");
      file->line++;
      continue;
    }
    for (const char *end = at + (at[0] == '$' && at[1] ? 2 : 1); at < end; at++)
      VEC_PUSH(arena, &line, *at);
  }
  file->at = *at ? at + 1 : at;
  VEC_PUSH(arena, &line, '\0');
  return line.items;
}

// With a `scope`, the value is expanded in it.
static bool bind(NinjaReader *reader, const char *line, const NinjaScope *scope, Map *into) {
  const size_t length = strspn(line, ASCII_ALPHANUMERICS "_-.");
  const char *value = line + length + strspn(line + length, " ");
  if (!length || *value != '=')
    return refuse(reader, "this is not a line of a Ninja file");
  value += 1 + strspn(value + 1, " ");
  value = scope ? expand(reader->arena, scope, NULL, value) : value;
  if (!value)
    return refuse(reader, "the value is longer than the limit of 64 MiB");
  *map_slot_str(reader->arena, into, str_copy_n(reader->arena, line, length)) = (void *)value;
  return true;
}

static bool read_bindings(NinjaReader *reader, const NinjaScope *scope, Map *into) {
  OpenFile *file = &VEC_LAST(&reader->files);
  for (skip_comments(file); *file->at == ' '; skip_comments(file)) {
    const char *line = read_line(reader->arena, file);
    if (*line && !bind(reader, line, scope, into))
      return false;
  }
  return true;
}

// Reads paths up to a colon, a bar or the end.
static bool read_paths(NinjaReader *reader, const char **at, const NinjaScope *scope,
                       Strings *paths) {
  for (*at += strspn(*at, " "); **at && !strchr(":|", **at); *at += strspn(*at, " ")) {
    const char *start = *at;
    while (**at && !strchr(" :|", **at))
      *at += **at == '$' && (*at)[1] ? 2 : 1;
    const char *path =
        expand(reader->arena, scope, NULL, str_copy_n(reader->arena, start, (size_t)(*at - start)));
    if (!path)
      return refuse(reader, "a path is longer than the limit of 64 MiB");
    VEC_PUSH(reader->arena, paths, path);
  }
  return true;
}

static bool read_edge(NinjaReader *reader, const char *at) {
  const OpenFile *file = &VEC_LAST(&reader->files);
  NinjaEdge *edge = ARENA_NEW(reader->arena, NinjaEdge);
  *edge = (NinjaEdge){.file = file->name, .scope.parent = file->scope};
  if (!read_bindings(reader, file->scope, &edge->scope.variables) ||
      !read_paths(reader, &at, &edge->scope, &edge->outputs))
    return false;
  Strings implicit = {0};
  at += *at == '|';
  if (!read_paths(reader, &at, &edge->scope, &implicit))
    return false;
  at += *at == ':';
  if (!read_paths(reader, &at, &edge->scope, &edge->inputs))
    return false;
  if (!edge->inputs.count)
    return refuse(reader, "this build statement names no rule");
  edge->rule_name = edge->inputs.items[0];
  edge->inputs = (Strings){edge->inputs.items + 1, edge->inputs.count - 1, 0};
  for (const NinjaScope *scope = file->scope; scope && !edge->rule; scope = scope->parent)
    edge->rule = map_get_str(&scope->rules, edge->rule_name);
  VEC_PUSH(reader->arena, reader->edges, edge);
  return edge->rule || str_equal(edge->rule_name, "phony") ||
         refuse(reader, str_format(reader->arena, "the rule %s is not defined", edge->rule_name));
}

static bool open_file(NinjaReader *reader, const char *name, NinjaScope *scope) {
  if (reader->files.count == DEEPEST_NESTING || ++reader->files_opened > MOST_FILES)
    return refuse(reader, "it includes itself, or more files than the limit");
  const char *text = project_read_file(
      reader->project, path_join(reader->arena, reader->project->folder, name), reader->error);
  if (text)
    VEC_PUSH(reader->arena, &reader->files, (OpenFile){name, text, 0, scope});
  return text != NULL;
}

static bool read_inclusion(NinjaReader *reader, const char *rest, bool has_own_scope) {
  NinjaScope *scope = VEC_LAST(&reader->files).scope;
  Strings paths = {0};
  if (!read_paths(reader, &rest, scope, &paths))
    return false;
  if (paths.count != 1)
    return refuse(reader, "it must name one file to include");
  NinjaScope *inner = has_own_scope ? ARENA_NEW(reader->arena, NinjaScope) : scope;
  if (has_own_scope)
    inner->parent = scope;
  return open_file(reader, paths.items[0], inner);
}

static bool read_statement(NinjaReader *reader, const char *line) {
  NinjaScope *scope = VEC_LAST(&reader->files).scope;
  const size_t length = strcspn(line, " ");
  const char *rest = line + length + strspn(line + length, " ");
  const char *keyword = *rest == '=' ? "" : str_copy_n(reader->arena, line, length);
  if (str_equal(keyword, "build"))
    return read_edge(reader, rest);
  if (str_equal(keyword, "include") || str_equal(keyword, "subninja"))
    return read_inclusion(reader, rest, keyword[0] == 's');
  if (str_equal(keyword, "rule") || str_equal(keyword, "pool")) {
    Map *values = ARENA_NEW(reader->arena, Map);
    if (keyword[0] == 'r')
      *map_slot_str(reader->arena, &scope->rules, text_trim(reader->arena, rest)) = values;
    return read_bindings(reader, NULL, values);
  }
  return !*line || str_equal(keyword, "default") || bind(reader, line, scope, &scope->variables);
}

bool ninja_read(Project *project, NinjaEdges *edges, Error *error) {
  NinjaReader reader = {project, project->arena, error, .edges = edges};
  bool good = open_file(&reader, "build.ninja", ARENA_NEW(reader.arena, NinjaScope));
  while (good && reader.files.count) {
    OpenFile *file = &VEC_LAST(&reader.files);
    skip_comments(file);
    if (*file->at)
      good = read_statement(&reader, read_line(reader.arena, file));
    else
      reader.files.count--;
  }
  return good;
}
