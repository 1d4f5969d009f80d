// A link is looked for beside the file that holds it, and in .debug there. libbfd's other places
// are the system's own.
#include "object/libbfd.h"

#include "object/bfd_debug_links.h"

#include "base/file.h"
#include "base/path.h"
#include "object/loader.h"

#include <stdlib.h>

static const char *beside(Arena *arena, const char *holder, const char *name) {
  return str_format(arena, "%s/%s", path_folder(arena, holder), name);
}

static const char *in_debug_folder(Arena *arena, const char *holder, const char *name) {
  return str_format(arena, "%s/.debug/%s", path_folder(arena, holder), name);
}

static bool shared_link_is_harmless(Arena *arena, const char *holder, const char *name) {
  return name && !file_is_irregular(name) && !file_is_irregular(beside(arena, holder, name)) &&
         !file_is_irregular(in_debug_folder(arena, holder, name));
}

// The loader is not asked: damage in a debug file costs source lines, and leaves the audit whole.
static bool debug_file_is_harmless(Arena *arena, const char *path) {
  if (file_is_irregular(path))
    return false;
  Bytes bytes = {0};
  Error error = {0};
  if (!file_map(path, &bytes, &error))
    return true;
  bfd *file = libbfd_open(path, NULL, &bytes);
  bfd_size_type id_size = 0;
  bfd_byte *id = NULL;
  char *name =
      file && libbfd_is_object(file) ? bfd_get_alt_debug_link_info(file, &id_size, &id) : NULL;
  const bool harmless = !name || shared_link_is_harmless(arena, path, name);
  free(name);
  free(id);
  if (file)
    bfd_close(file);
  file_unmap(bytes);
  return harmless;
}

// The section holds a file's name, padding and a checksum.
static bool link_is_harmless(Arena *arena, const char *holder, Bytes link) {
  const char *name = bytes_string(link, 0);
  return name && !strchr(name, '/') && bytes_has(link, (strlen(name) + 4) / 4 * 4, 4) &&
         debug_file_is_harmless(arena, beside(arena, holder, name)) &&
         debug_file_is_harmless(arena, in_debug_folder(arena, holder, name));
}

bool debug_links_are_harmless(Object *object) {
  Arena *arena = loader_arena(object->loader);
  VEC_EACH (section, &object_contents(object)->sections) {
    if (str_equal(section->name, ".gnu_debuglink") &&
        !link_is_harmless(arena, object->file, section->bytes))
      return false;
    if (str_equal(section->name, ".gnu_debugaltlink") &&
        !shared_link_is_harmless(arena, object->file, bytes_string(section->bytes, 0)))
      return false;
  }
  return true;
}
