// What the reader finds out about files. Each is looked at once for a link, however often it is
// named, and however many edited lines are read after the user's own.
#include "command/gnu/reader.h"

#include "base/file.h"

enum {
  MOST_MISSES_KEPT = 100000
};

typedef struct Known {
  bool regular;
  bool is_sniffed;
  Sniffed sniffed;
} Known;

static const Known *known_earlier(const GnuReader *reader, const char *path) {
  const Command *earlier = reader->command->earlier;
  return earlier && earlier->gnu ? map_get_str(&earlier->gnu->files, path) : NULL;
}

static Known *remember(GnuReader *reader, const char *path, Known known) {
  Known *kept = *map_slot_str(reader->arena, &reader->options->files, path) =
      ARENA_NEW(reader->arena, Known);
  *kept = known;
  return kept;
}

bool reader_has_file(GnuReader *reader, const char *path) {
  const Known *known = known_earlier(reader, path);
  if (known || (known = map_get_str(&reader->options->files, path)))
    return known->regular || (known->is_sniffed && file_is_regular(path));
  const bool regular = file_is_regular(path);
  if (regular || reader->misses++ < MOST_MISSES_KEPT)
    remember(reader, path, (Known){.regular = regular});
  return regular;
}

const Sniffed *reader_sniff(GnuReader *reader, const char *path) {
  const Known *earlier = known_earlier(reader, path);
  if (earlier && earlier->is_sniffed)
    return &earlier->sniffed;
  Known *known = map_get_str(&reader->options->files, path);
  if (!known)
    known = remember(reader, path, (Known){0});
  if (!known->is_sniffed)
    known->sniffed = sniff_file(path);
  known->is_sniffed = true;
  return &known->sniffed;
}
