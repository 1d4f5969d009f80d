// Files and folders of JSON become one list.
#include "cli/saved_reports.h"

#include "base/file.h"
#include "base/path.h"
#include "cli/output.h"
#include "report/json.h"

static bool add_folder(Arena *arena, const char *path, Strings *paths) {
  Strings names;
  Error error;
  if (!file_list_folder(arena, path, &names, &error)) {
    complain("cannot read %s: %s", path, error.message);
    return false;
  }
  const size_t before = paths->count;
  VEC_EACH (name, &names)
    if (str_ends_with(*name, ".json"))
      VEC_PUSH(arena, paths, path_join(arena, path, *name));
  if (paths->count == before)
    complain("%s holds no .json report", path);
  return paths->count > before;
}

static bool read_reports(Arena *arena, const char *path, Reports *reports) {
  Arena *scratch = arena_create();
  const size_t before = reports->count;
  Error error;
  const char *text = file_read_text(scratch, path, &error);
  const bool read = text && json_read_reports(arena, text, reports, &error);
  arena_free(scratch);
  if (!read)
    complain("cannot read %s: %s", path, error.message);
  for (size_t i = before; i < reports->count; i++)
    reports->items[i].read_from =
        reports->count - before == 1 ? path : str_format(arena, "%s #%zu", path, i - before + 1);
  return read;
}

bool saved_reports_read(Arena *arena, const Strings *operands, Reports *reports) {
  Strings paths = {0};
  VEC_EACH (operand, operands) {
    if (!file_is_folder(*operand))
      VEC_PUSH(arena, &paths, *operand);
    else if (!add_folder(arena, *operand, &paths))
      return false;
  }
  strings_sort_unique(&paths);
  VEC_EACH (path, &paths)
    if (!read_reports(arena, *path, reports))
      return false;
  return true;
}
