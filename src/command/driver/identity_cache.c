// Remembers a linker's version line, because starting lld to ask costs as much as a small link.
//
// An entry must never be stale. So it is tied to the file's identity and times, and is made only
// for a binary that itself holds the version that it printed: a script or a shim may run another
// linker tomorrow without changing.
#include "command/driver/identity.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <limits.h>
#include <sys/stat.h>
#include <time.h>

typedef struct Entry {
  const char *program; // without symbolic links
  const char *path;    // of the cache file
  const char *key;     // its first line
  bool settled;        // old enough that another change would show in its times
} Entry;

static const char *cache_folder(Arena *arena) {
  const char *cache = getenv("XDG_CACHE_HOME");
  if (cache && cache[0] == '/')
    return path_join(arena, cache, "regaudit/linkers");
  const char *home = getenv("HOME");
  return home && home[0] == '/' ? path_join(arena, home, ".cache/regaudit/linkers") : NULL;
}

static bool find_entry(Arena *arena, const char *program, Entry *entry) {
  const char *folder = cache_folder(arena);
  const char *found = process_find_program(arena, program);
  char resolved[PATH_MAX];
  struct stat status;
  // Under `mold -run make`, starting any ld starts mold.
  if (!folder || !found || getenv("MOLD_PATH") || !realpath(found, resolved) ||
      stat(resolved, &status) != 0)
    return false;
  entry->program = str_copy(arena, resolved);
  entry->path =
      str_format(arena, "%s/%jx-%jx", folder, (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
  entry->key = str_format(arena, "%jd %jd %jd %s\n", (intmax_t)status.st_size,
                          (intmax_t)status.st_mtime, (intmax_t)status.st_ctime, resolved);
  entry->settled = time(NULL) > status.st_ctime + 2;
  return true;
}

const char *identity_cache_get(Arena *arena, const char *program) {
  Entry entry;
  Error error;
  if (!find_entry(arena, program, &entry) || !file_is_regular(entry.path))
    return NULL;
  const char *text = file_read_text(arena, entry.path, &error);
  return text && str_ends_with(text, "\n") ? str_after(text, entry.key) : NULL;
}

static bool holds_text(Bytes bytes, const char *text) {
  const size_t length = strlen(text);
  for (size_t at = 0; bytes_has(bytes, at, length); at++)
    if (bytes.data[at] == (uint8_t)text[0] && memcmp(bytes.data + at, text, length) == 0)
      return true;
  return false;
}

// With the character before it, a version is too long to occur by chance. Some builds of lld have
// theirs only as operands, in a function that is the program's own unless it loads a liblld.
static bool holds_version(Bytes program, const char *line, const char *version) {
  const char *start = strstr(line, version);
  if (bytes_start_with(program, "#!"))
    return false;
  return holds_text(program, start > line ? start - 1 : line) ||
         (holds_text(program, "getLLDVersion") && !holds_text(program, "liblld"));
}

void identity_cache_put(Arena *arena, const char *program, const char *line, const char *version) {
  Entry entry;
  Error error;
  Bytes bytes;
  if (!find_entry(arena, program, &entry) || !entry.settled ||
      !file_make_folders(cache_folder(arena), &error) || !file_map(entry.program, &bytes, &error))
    return;
  const bool speaks_for_itself = holds_version(bytes, line, version);
  file_unmap(bytes);
  const char *text = str_format(arena, "%s%s\n", entry.key, line);
  if (speaks_for_itself)
    file_write(entry.path, bytes_of_text(text), &error);
}
