// One file an entry, written under another name and then renamed, so parallel links need no lock.
// A hash only names the file. The entry holds its whole key, which is compared byte by byte, so no
// answer can be stale; and a checksum of the value, for what a crash of the machine leaves.
#include "object/store.h"

#include "base/file.h"
#include "base/pair_map.h"
#include "base/path.h"
#include "config.h"
#include "object/reader.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

enum {
  CHECKSUM_SIZE = 8,
  SETTLING_SECONDS = 2, // more than a tick of any file system's clock
  LARGEST_CACHE = 1 << 30,
  TRIM_INTERVAL = 60 * 60,
  LONGEST_UNUSED = 30 * 24 * 60 * 60
};

typedef struct Entry {
  const char *path;
  time_t used;
  off_t size;
} Entry;

typedef VEC(Entry) Entries;

const char *store_identity(Arena *arena, const struct stat *status) {
  if (time(NULL) - status->st_ctime < SETTLING_SECONDS)
    return NULL;
  return str_format(arena, "%ju %ju %jd %jd %jd", (uintmax_t)status->st_dev,
                    (uintmax_t)status->st_ino, (intmax_t)status->st_size,
                    (intmax_t)status->st_mtime, (intmax_t)status->st_ctime);
}

const char *store_file_identity(Arena *arena, const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? store_identity(arena, &status) : NULL;
}

const char *store_own_identity(Loader *loader) {
  static const char program[] = "/proc/self/exe";
  void **known = loader_state(loader, "own identity");
  Arena *arena = loader_arena(loader);
  if (!*known) {
    const char *file = file_is_regular(program) ? store_file_identity(arena, program) : "";
    *known = file ? str_format(arena, "regaudit " PACKAGE_VERSION " %s", file) : NULL;
  }
  return *known;
}

// Object -> the identity of its file when that was opened.
static PairMap *identities_of(Loader *loader) {
  void **slot = loader_state(loader, "identities");
  if (!*slot)
    *slot = ARENA_NEW(loader_arena(loader), PairMap);
  return *slot;
}

void store_note_image(const Object *image, const struct stat *status) {
  Arena *arena = loader_arena(image->loader);
  const char *identity = store_identity(arena, status);
  if (identity)
    pair_map_put(arena, identities_of(image->loader), (uintptr_t)image, 0, (void *)identity);
}

// The machine tells the slices of a universal file apart.
const char *store_image_identity(Arena *arena, const Object *image) {
  const char *opened = pair_map_get_pointer(identities_of(image->loader), image);
  if (!opened || !str_equal(opened, store_file_identity(arena, image->file)))
    return NULL;
  return str_format(arena, "%s %" PRIu32 " %zu", opened, image->format_machine, image->bytes.size);
}

static const char *entry_path(Arena *arena, const char *folder, StoreKey key) {
  const uint64_t hash = hash_combine(hash_bytes(key.input.data, key.input.size),
                                     hash_bytes(key.recipe, strlen(key.recipe)));
  return str_format(arena, "%s/%016" PRIx64, folder, hash);
}

// An entry is this line, the recipe, the input, the checksum and the value. Blanks align the value.
static const char *entry_header(Arena *arena, StoreKey key) {
  const char *header =
      str_format(arena, "regaudit 1 %zu %zu\n%s", strlen(key.recipe), key.input.size, key.recipe);
  return str_format(arena, "%s%*s", header,
                    (int)(-(strlen(header) + key.input.size) % ARENA_ALIGNMENT), "");
}

static bool read_entry(Bytes entry, const char *header, Bytes input, Bytes *value) {
  const size_t input_at = strlen(header);
  const size_t value_at = input_at + input.size + CHECKSUM_SIZE;
  if (entry.size < value_at || !bytes_start_with(entry, header) ||
      memcmp(entry.data + input_at, input.data, input.size) != 0)
    return false;
  *value = (Bytes){entry.data + value_at, entry.size - value_at};
  const uint64_t checksum = hash_bytes(value->data, value->size);
  return memcmp(value->data - CHECKSUM_SIZE, &checksum, CHECKSUM_SIZE) == 0;
}

bool store_find(Loader *loader, StoreKey key, Bytes *value) {
  Arena *arena = loader_arena(loader);
  const char *folder = path_in_cache(arena, key.folder);
  Bytes entry;
  Error ignored;
  return folder && loader_read(loader, entry_path(arena, folder, key), &entry, &ignored) &&
         read_entry(entry, entry_header(arena, key), key.input, value);
}

static Bytes make_entry(Arena *arena, StoreKey key, Bytes value) {
  const char *header = entry_header(arena, key);
  const uint64_t checksum = hash_bytes(value.data, value.size);
  const Bytes parts[] = {
      bytes_of_text(header), key.input, {(const uint8_t *)&checksum, CHECKSUM_SIZE}, value};
  return bytes_join(arena, parts, COUNT_OF(parts));
}

bool store_accepts(Loader *loader, const char *kind) {
  static const bool answers[] = {false, true};
  void **known = loader_state(loader, kind);
  if (!*known) {
    const char *folder = path_in_cache(loader_arena(loader), kind);
    Error ignored;
    *known = (void *)&answers[folder && file_make_folders(folder, &ignored) &&
                              access(folder, W_OK) == 0];
  }
  return *(const bool *)*known;
}

void store_add(StoreKey key, Bytes value) {
  Arena *arena = arena_create();
  const char *folder = path_in_cache(arena, key.folder);
  Error ignored;
  if (folder && file_make_folders(folder, &ignored))
    file_write(entry_path(arena, folder, key), make_entry(arena, key, value), &ignored);
  arena_free(arena);
}

static int compare_latest_first(const void *left, const void *right) {
  return ORDER_OF(((const Entry *)right)->used, ((const Entry *)left)->used);
}

static Entries list_entries(Arena *arena, const char *folder) {
  Entries entries = {0};
  const Strings names = file_names_in(arena, folder);
  VEC_EACH (name, &names) {
    const char *path = path_join(arena, folder, *name);
    struct stat status;
    if (strspn(*name, "0123456789abcdef") != 16 || lstat(path, &status) != 0)
      continue;
    const time_t used = status.st_atime > status.st_mtime ? status.st_atime : status.st_mtime;
    VEC_PUSH(arena, &entries, (Entry){path, used, status.st_size});
  }
  VEC_SORT(&entries, compare_latest_first);
  return entries;
}

static bool trim_is_due(Arena *arena, const char *folder, time_t now) {
  const char *stamp = path_join(arena, folder, "trimmed");
  struct stat status;
  Error ignored;
  return (stat(stamp, &status) != 0 || now - status.st_mtime >= TRIM_INTERVAL) &&
         file_write(stamp, (Bytes){0}, &ignored);
}

// A link that has an entry mapped keeps it, even once it is removed.
void store_trim(const char *kind) {
  Arena *arena = arena_create();
  const char *folder = path_in_cache(arena, kind);
  const time_t now = time(NULL);
  const Entries entries =
      folder && trim_is_due(arena, folder, now) ? list_entries(arena, folder) : (Entries){0};
  off_t total = 0;
  VEC_EACH (entry, &entries) {
    total += entry->size;
    if (total > LARGEST_CACHE || now - entry->used > LONGEST_UNUSED)
      unlink(entry->path);
  }
  arena_free(arena);
}
