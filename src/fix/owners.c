// Reads an owners file and looks files up in it. A path is first tried as it is spelled, which
// is free. Only when that fails are the paths of the map resolved, once, to see through relative
// paths and symbolic links.
#include "fix/owners.h"

#include "base/file.h"
#include "base/path.h"

#include <jansson.h>
#include <limits.h>
#include <string.h>

enum {
  OWNERS_SCHEMA = 1
};

typedef struct OwnedFile {
  const char *path;
  BuildTarget *target;
} OwnedFile;

struct Owners {
  Arena *arena;
  const char *build_system;
  const char *version;
  BuildTargets targets;
  VEC(OwnedFile) files;
  size_t files_resolved;
  Map by_name;
  Map by_path;
  Map by_real_path;
};

Owners *owners_create(Arena *arena) {
  Owners *owners = ARENA_NEW(arena, Owners);
  owners->arena = arena;
  return owners;
}

const char *owners_build_system(const Owners *owners) {
  return owners->build_system;
}

long owners_build_system_version(const Owners *owners) {
  return owners->version ? strtol(owners->version, NULL, 10) : 0;
}

const BuildTargets *owners_targets(const Owners *owners) {
  return &owners->targets;
}

BuildTarget *owners_target(Owners *owners, const char *name) {
  void **slot = map_slot_str(owners->arena, &owners->by_name, name);
  if (!*slot) {
    BuildTarget *target = ARENA_NEW(owners->arena, BuildTarget);
    target->name = str_copy(owners->arena, name);
    VEC_PUSH(owners->arena, &owners->targets, target);
    *slot = target;
  }
  return *slot;
}

void owners_add_file(Owners *owners, const char *path, BuildTarget *target) {
  *map_slot_str(owners->arena, &owners->by_path, path) = target;
  VEC_PUSH(owners->arena, &owners->files, (OwnedFile){str_copy(owners->arena, path), target});
}

// The file itself may be missing, as the output of a link that has not run is.
static const char *real_path(Arena *arena, const char *path) {
  char resolved[PATH_MAX];
  if (realpath(path, resolved))
    return str_copy(arena, resolved);
  if (realpath(path_folder(arena, path), resolved))
    return path_join(arena, resolved, path_base(path));
  return path;
}

static void resolve_files(Owners *owners) {
  for (; owners->files_resolved < owners->files.count; owners->files_resolved++) {
    const OwnedFile *file = &owners->files.items[owners->files_resolved];
    const char *path = real_path(owners->arena, file->path);
    *map_slot_str(owners->arena, &owners->by_real_path, path) = file->target;
  }
}

// The entry for `path`, or for the nearest folder above it.
static const BuildTarget *find_in(Arena *arena, const Map *map, const char *path) {
  const BuildTarget *target = map_get_str(map, path);
  char *folder = target ? NULL : str_copy(arena, path);
  for (char *slash = NULL; !target && (slash = strrchr(folder, '/'));) {
    *slash = '\0';
    target = map_get_str(map, folder);
  }
  return target;
}

const BuildTarget *owners_find(Owners *owners, const char *path) {
  const BuildTarget *target = find_in(owners->arena, &owners->by_path, path);
  if (target || !owners->files.count)
    return target;
  resolve_files(owners);
  target = find_in(owners->arena, &owners->by_real_path, real_path(owners->arena, path));
  return target ? target : map_get_str(&owners->by_path, path_base(path));
}

static bool read_text(Arena *arena, const json_t *object, const char *key, const char **text,
                      Error *error) {
  const json_t *value = json_object_get(object, key);
  *text = str_copy(arena, json_string_value(value));
  return !value || *text || error_set(error, "\"%s\" must be a string", key);
}

static bool read_flag(const json_t *object, const char *key, bool *flag, Error *error) {
  const json_t *value = json_object_get(object, key);
  *flag = json_is_true(value);
  return !value || json_is_boolean(value) || error_set(error, "\"%s\" must be true or false", key);
}

static bool read_list(Arena *arena, const json_t *object, const char *key, Strings *list,
                      Error *error) {
  const json_t *array = json_object_get(object, key);
  for (size_t i = 0; json_is_string(json_array_get(array, i)); i++)
    VEC_PUSH(arena, list, str_copy(arena, json_string_value(json_array_get(array, i))));
  return !array || (json_is_array(array) && list->count == json_array_size(array)) ||
         error_set(error, "\"%s\" must be a list of strings", key);
}

static bool check_string_map(json_t *map, const char *what, Error *error) {
  if (map && !json_is_object(map))
    return error_set(error, "\"%s\" must be an object", what);
  const char *path = NULL;
  json_t *value = NULL;
  json_object_foreach (map, path, value)
    if (!json_string_length(value))
      return error_set(error, "the value for \"%s\" must be a string that names a target", path);
  return true;
}

static bool read_prebuilt(Arena *arena, json_t *prebuilt, BuildTarget *target, Error *error) {
  if (!check_string_map(prebuilt, "prebuilt", error))
    return false;
  const char *path = NULL;
  json_t *entry = NULL;
  json_object_foreach (prebuilt, path, entry)
    *map_slot_str(arena, &target->prebuilt, path) = str_copy(arena, json_string_value(entry));
  return true;
}

static bool read_target(Arena *arena, const json_t *facts, BuildTarget *target, Error *error) {
  if (!json_is_object(facts))
    return error_set(error, "it must be an object");
  bool alwayslink = false;
  if (!read_flag(facts, "alwayslink", &alwayslink, error))
    return false;
  if (alwayslink)
    target->alwayslink = ALWAYSLINK_ON;
  else if (!json_object_get(facts, "alwayslink") && json_object_get(facts, "kind"))
    target->alwayslink = ALWAYSLINK_UNAVAILABLE;
  return read_flag(facts, "tree_sources", &target->tree_sources, error) &&
         read_text(arena, facts, "kind", &target->kind, error) &&
         read_text(arena, facts, "defined_in", &target->defined_in, error) &&
         read_text(arena, facts, "macro", &target->macro, error) &&
         read_list(arena, facts, "link_flags", &target->link_flags, error) &&
         read_list(arena, facts, "deps", &target->deps, error) &&
         read_prebuilt(arena, json_object_get(facts, "prebuilt"), target, error);
}

static bool read_targets(Owners *owners, json_t *targets, Error *error) {
  if (targets && !json_is_object(targets))
    return error_set(error, "\"targets\" must be an object");
  const char *name = NULL;
  json_t *facts = NULL;
  json_object_foreach (targets, name, facts) {
    Error cause;
    if (!read_target(owners->arena, facts, owners_target(owners, name), &cause))
      return error_set(error, "target \"%s\": %s", name, cause.message);
  }
  return true;
}

static bool read_files(Owners *owners, json_t *files, Error *error) {
  if (!check_string_map(files, "files", error))
    return false;
  const char *path = NULL;
  json_t *name = NULL;
  json_object_foreach (files, path, name)
    owners_add_file(owners, path, owners_target(owners, json_string_value(name)));
  return true;
}

static json_t *load_json(Arena *arena, const char *path, Error *error) {
  const char *text = file_read_text(arena, path, error);
  json_error_t fault;
  json_t *root = text ? json_loads(text, 0, &fault) : NULL;
  if (text && !root)
    error_set(error, "line %d: not valid JSON: %s", fault.line, fault.text);
  return root;
}

static bool read_files_from(Owners *owners, const json_t *root, Error *error) {
  Strings paths = {0};
  if (!read_list(owners->arena, root, "files_from", &paths, error))
    return false;
  VEC_EACH (path, &paths) {
    Error cause;
    json_t *files = load_json(owners->arena, *path, &cause);
    const bool valid = files && read_files(owners, files, &cause);
    json_decref(files);
    if (!valid)
      return error_set(error, "%s: %s", *path, cause.message);
  }
  return true;
}

static bool read_document(Owners *owners, json_t *root, Error *error) {
  if (!json_is_object(root))
    return error_set(error, "an owners file is a JSON object that maps files to targets");
  json_t *files = json_object_get(root, "files");
  if (!files)
    return read_files(owners, root, error);
  const json_t *schema = json_object_get(root, "schema");
  if (schema && json_integer_value(schema) != OWNERS_SCHEMA)
    return error_set(error, "this regaudit reads only schema %d of owners files", OWNERS_SCHEMA);
  return read_text(owners->arena, root, "build_system", &owners->build_system, error) &&
         read_text(owners->arena, root, "build_system_version", &owners->version, error) &&
         read_files(owners, files, error) && read_files_from(owners, root, error) &&
         read_targets(owners, json_object_get(root, "targets"), error);
}

Owners *owners_read(Arena *arena, const char *path, Error *error) {
  json_t *root = load_json(arena, path, error);
  if (!root)
    return NULL;
  Owners *owners = owners_create(arena);
  const bool valid = read_document(owners, root, error);
  json_decref(root);
  return valid ? owners : NULL;
}
