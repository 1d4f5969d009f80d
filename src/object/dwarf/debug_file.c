// A stripped image may name the file that holds its debug information, in .gnu_debuglink. That file
// is sought where gdb looks, and counts only if its checksum or its build id is the right one.
#include "object/dwarf/dwarf.h"

#include "base/path.h"
#include "object/reader.h"

#include <zlib.h>

#define SYSTEM_FOLDER "/usr/lib/debug"

enum {
  BUILD_ID_AT = 16, // after the note's header and "GNU"
  LONGEST_BUILD_ID = 64
};

static Bytes section_named(Object *object, const char *name) {
  VEC_EACH (section, &object_contents(object)->sections)
    if (str_equal(section->name, name))
      return section->bytes;
  return (Bytes){0};
}

static void free_loader(void *loader) {
  loader_free(loader);
}

// NULL if the image has no build id.
static const char *path_by_build_id(Arena *arena, Object *image) {
  const Bytes note = section_named(image, ".note.gnu.build-id");
  if (note.size <= BUILD_ID_AT || note.size > BUILD_ID_AT + LONGEST_BUILD_ID)
    return NULL;
  const char *path = str_format(arena, SYSTEM_FOLDER "/.build-id/%02x/", note.data[BUILD_ID_AT]);
  for (size_t i = BUILD_ID_AT + 1; i < note.size; i++)
    path = str_format(arena, "%s%02x", path, note.data[i]);
  return str_format(arena, "%s.debug", path);
}

static Object *open_by_name(Loader *loader, const char *holder, const char *name,
                            uint32_t checksum) {
  Arena *arena = loader_arena(loader);
  const char *folder = path_folder(arena, holder);
  const char *const paths[] = {
      str_format(arena, "%s/%s", folder, name), str_format(arena, "%s/.debug/%s", folder, name),
      str_format(arena, SYSTEM_FOLDER "%s/%s", path_real(arena, folder), name)};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    Object *found = loader_open(loader, paths[i])->object;
    if (found && crc32_z(0, found->bytes.data, found->bytes.size) == checksum)
      return found;
  }
  return NULL;
}

Object *dwarf_debug_file(Object *image) {
  // The section holds a file's name, padding and a checksum.
  const Bytes link = section_named(image, ".gnu_debuglink");
  const char *name = bytes_string(link, 0);
  const size_t checksum_at = name ? (strlen(name) + 4) / 4 * 4 : 0;
  if (!name || strchr(name, '/') || !bytes_has(link, checksum_at, 4))
    return NULL;
  // With a loader of its own, damage in the file costs source lines and leaves the audit whole.
  Loader *loader = loader_create(NULL);
  loader_on_free(image->loader, free_loader, loader);
  const char *by_id = path_by_build_id(loader_arena(loader), image);
  Object *found = by_id ? loader_open(loader, by_id)->object : NULL;
  return found ? found
               : open_by_name(loader, image->file, name,
                              load_u32(link.data + checksum_at, image->order));
}
