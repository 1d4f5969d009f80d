// Remembers a linker's version line, because starting lld to ask costs as much as a small link.
//
// An entry must never be stale. So it is tied to the file's identity and times, and is made only
// for a binary that itself holds the version that it printed: a script or a shim may run another
// linker tomorrow without changing.
#include "command/driver/identity.h"

#include "base/file.h"
#include "base/name.h"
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
  return path_in_cache(arena, "linkers");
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
  // One file may be several linkers, and tell by its name which one is meant.
  const char *name = path_base(program);
  entry->path = str_format(arena, "%s/%jx-%jx-%jx", folder, (uintmax_t)status.st_dev,
                           (uintmax_t)status.st_ino, (uintmax_t)hash_bytes(name, strlen(name)));
  entry->key = str_format(arena, "%jd %jd %jd %s\n", (intmax_t)status.st_size,
                          (intmax_t)status.st_mtime, (intmax_t)status.st_ctime, resolved);
  entry->settled = time(NULL) > status.st_ctime + 2;
  return true;
}

// A file holds its whole key, and then one line.
static const char *read_value(Arena *arena, const char *path, const char *key) {
  Error ignored;
  const char *text = file_is_regular(path) ? file_read_text(arena, path, &ignored) : NULL;
  const char *value = text && str_ends_with(text, "\n") ? str_after(text, key) : NULL;
  return value && *value ? str_copy_n(arena, value, strlen(value) - 1) : NULL;
}

static void write_value(Arena *arena, const char *path, const char *key, const char *value) {
  Error ignored;
  file_write(path, bytes_of_text(str_format(arena, "%s%s\n", key, value)), &ignored);
}

const char *identity_cache_get(Arena *arena, const char *program) {
  Entry entry;
  const char *line =
      find_entry(arena, program, &entry) ? read_value(arena, entry.path, entry.key) : NULL;
  return line && *line ? line : NULL;
}

const char *identity_stamp(Arena *arena, const char *program) {
  Entry entry;
  return find_entry(arena, program, &entry) && entry.settled ? entry.key : NULL;
}

static const char *choice_path(Arena *arena, const char *key) {
  return str_format(arena, "%s/choice-%jx", cache_folder(arena),
                    (uintmax_t)hash_bytes(key, strlen(key)));
}

const char *identity_cache_get_choice(Arena *arena, const char *key) {
  return cache_folder(arena) ? read_value(arena, choice_path(arena, key), key) : NULL;
}

void identity_cache_put_choice(Arena *arena, const char *key, const char *program) {
  if (cache_folder(arena))
    write_value(arena, choice_path(arena, key), key, program);
}

// With the character before it, or as a string of its own, a version does not occur by chance. Some
// builds of lld have theirs only as operands, in a function that is the program's own unless it
// loads a liblld.
static bool holds_version(Arena *arena, Bytes program, const char *line, const char *version) {
  const char *start = strstr(line, version);
  const Bytes own_string = {(const uint8_t *)str_format(arena, "%c%s", 0, version),
                            strlen(version) + 2};
  if (bytes_start_with(program, "#!"))
    return false;
  return bytes_contain(program, start > line ? start - 1 : line) ||
         bytes_find(program, own_string) ||
         (bytes_contain(program, "getLLDVersion") && !bytes_contain(program, "liblld"));
}

void identity_cache_put(Arena *arena, const char *program, const char *line, const char *version) {
  Entry entry;
  Error error;
  Bytes bytes;
  if (!find_entry(arena, program, &entry) || !entry.settled ||
      str_equal(read_value(arena, entry.path, entry.key), "") ||
      !file_make_folders(cache_folder(arena), &error) || !file_map(entry.program, &bytes, &error))
    return;
  const bool speaks_for_itself = holds_version(arena, bytes, line, version);
  file_unmap(bytes);
  // An empty line saves searching the same program in vain again.
  write_value(arena, entry.path, entry.key, speaks_for_itself ? line : "");
}
