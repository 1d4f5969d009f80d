// Opening each file once, with the reader of its format.
#include "object/archive.h"
#include "object/cache.h"
#include "object/coff/coff.h"
#include "object/elf/elf.h"
#include "object/loader_state.h"
#include "object/lto/lto.h"
#include "object/macho/macho.h"
#include "object/store.h"

#include <errno.h>
#include <sys/stat.h>

enum {
  // Only thin archives open files while they are being opened.
  DEEPEST_NESTING = 16
};

// The first to recognize a file gets it, so formats with a weak signature come last.
static const FileFormat *const formats[] = {
    &elf_format, &bitcode_format, &macho_format, &universal_format, &tbd_format, &coff_format,
};

const FileFormat *format_of(Bytes bytes) {
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    if (formats[i]->recognizes(bytes))
      return formats[i];
  return NULL;
}

static bool unwrap(Loader *loader, const char *file, const char *member, Bytes *bytes,
                   Error *error) {
  const Bytes whole = *bytes;
  const FileFormat *format = format_of(whole);
  if (!format || !format->unwrap)
    return true;
  if (!format->unwrap(bytes, loader->options.architecture, error))
    return false;
  const char *rest = loader->options.architecture ? NULL : format->left_out(loader->arena, whole);
  if (rest)
    problems_note(&loader->problems, file, member, rest);
  return true;
}

Object *loader_new_object(Loader *loader, const char *file, const char *member, Bytes bytes) {
  Object *object = ARENA_NEW(loader->arena, Object);
  *object = (Object){.loader = loader,
                     .file = file,
                     .member = member,
                     .bytes = bytes,
                     .id = loader->object_count++,
                     .cache = ARENA_NEW(loader->arena, ObjectCache)};
  return object;
}

Object *loader_open_object(Loader *loader, const char *file, const char *member, Bytes bytes,
                           Error *error) {
  if (!unwrap(loader, file, member, &bytes, error))
    return NULL;
  const FileFormat *format = format_of(bytes);
  if (!format || !format->open) {
    error_set(error, "it is not an object file of a known format");
    return NULL;
  }
  Object *object = loader_new_object(loader, file, member, bytes);
  return format->open(object, error) ? object : NULL;
}

// `status` is from before the file was opened; NULL for bytes that are no file's.
static bool parse(Loader *loader, File *file, Bytes bytes, const struct stat *status,
                  Error *error) {
  file->foreign = !archive_recognizes(bytes) && !format_of(bytes);
  if (file->foreign)
    return error_set(error, bytes.size ? "it is not an object file, a library or an archive"
                                       : "it is empty");
  if (!unwrap(loader, file->path, NULL, &bytes, error))
    return false;
  if (archive_recognizes(bytes)) {
    loader->depth++;
    file->archive = archive_open(loader, file->path, bytes,
                                 status ? store_identity(loader->arena, status) : NULL);
    loader->depth--;
    file->kind = FILE_ARCHIVE;
    return true;
  }
  file->object = loader_open_object(loader, file->path, NULL, bytes, error);
  file->kind = file->object ? FILE_OBJECT : FILE_UNREADABLE;
  return file->object != NULL;
}

static File *unreadable(Loader *loader, const char *path, const char *failure) {
  File *file = ARENA_NEW(loader->arena, File);
  file->path = str_copy(loader->arena, path);
  file->failure = str_copy(loader->arena, failure);
  return file;
}

const File *loader_open_bytes(Loader *loader, const char *path, Bytes bytes) {
  File *file = unreadable(loader, path, NULL);
  Error error;
  if (!parse(loader, file, bytes, NULL, &error))
    file->failure = str_copy(loader->arena, error.message);
  return file;
}

static File *open_by_identity(Loader *loader, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0)
    return unreadable(loader, path, strerror(errno));
  void **slot = pair_map_slot(loader->arena, &loader->by_identity, (uint64_t)status.st_dev,
                              (uint64_t)status.st_ino);
  if (*slot)
    return *slot;
  // Whoever finds the file in this state was reached from the file itself.
  File *file = *slot = unreadable(loader, path, "it contains itself");
  Bytes bytes = {0};
  Error error;
  const bool parsed =
      loader_read(loader, path, &bytes, &error) && parse(loader, file, bytes, &status, &error);
  file->failure = parsed ? NULL : str_copy(loader->arena, error.message);
  if (file->object && file->object->kind != OBJECT_RELOCATABLE)
    store_note_image(file->object, &status);
  return file;
}

const File *loader_open(Loader *loader, const char *path) {
  if (loader->depth >= DEEPEST_NESTING)
    return unreadable(loader, path, "thin archives nest deeper than the limit of 16");
  void **slot = map_slot_str(loader->arena, &loader->by_path, path);
  if (!*slot)
    *slot = open_by_identity(loader, path);
  return *slot;
}
