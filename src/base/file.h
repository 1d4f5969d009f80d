// Reading and writing whole files. Errors give the cause only; the caller adds the path.
#ifndef REGAUDIT_BASE_FILE_H
#define REGAUDIT_BASE_FILE_H

#include "base/bytes.h"
#include "base/error.h"
#include "base/str.h"

#include <errno.h>

// error_set() with the cause that errno holds.
#define error_from_system(error) error_set((error), "%s", strerror(errno))

bool file_is_regular(const char *path);
bool file_is_folder(const char *path);

// Whether it exists and is no regular file: a pipe, a device or a folder.
bool file_is_irregular(const char *path);

// The names in a folder, sorted, without "." and "..". There are none on failure.
bool file_list_folder(Arena *arena, const char *folder, Strings *names, Error *error);

// The same, for a caller to whom an unreadable folder is as good as an empty one.
Strings file_names_in(Arena *arena, const char *folder);

// Maps a regular file read-only. A FIFO, a device or a folder is refused without blocking.
bool file_map(const char *path, Bytes *bytes, Error *error);
void file_unmap(Bytes bytes);

// Takes a part of a mapping out of the process's memory. It can still be read, at a fault's cost.
void file_page_out(Bytes bytes);

// Takes what file_map() takes.
bool file_copy_to_memory(Arena *arena, const char *path, Bytes *bytes, Error *error);

// Reads a descriptor to its end, refusing more than `limit` bytes. A NUL follows the last byte.
bool file_read_all(Arena *arena, int descriptor, size_t limit, Bytes *bytes, Error *error);

// Text as people save it (UTF-8 or UTF-16, with or without a byte order mark, any line ending)
// as UTF-8 with "\n". Fails on binary data.
const char *text_decode(Arena *arena, Bytes bytes, Error *error);

// Reads and decodes a text file, which may be a pipe that has a writer; "-" is standard input.
// NULL on failure.
const char *file_read_text(Arena *arena, const char *path, Error *error);

// Whether it is a regular file that starts as no text does, such as a program or an archive.
bool file_is_binary(const char *path);

// A closed pipe or a size limit is an error here, not a signal.
bool file_write_all(int descriptor, Bytes contents, Error *error);

// Replaces a regular file in one step, so that no reader ever sees half of it. A device or a pipe
// is written directly.
bool file_write(const char *path, Bytes contents, Error *error);

// Like `mkdir -p`.
bool file_make_folders(const char *path, Error *error);

#endif
