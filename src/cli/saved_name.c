// A readable stem and a hash. The hash is this file's own and must never change: under a new name,
// a link's report would leave the earlier one beside it, to be merged as if it were current.
#include "cli/saved_name.h"

#include "base/bytes.h"
#include "base/path.h"
#include "base/text.h"
#include "report/report.h"

#include <inttypes.h>

enum {
  LONGEST_STEM = 100
};

static uint64_t mix(uint64_t hash, uint64_t more) {
  hash = (hash ^ more) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ (hash >> 29);
}

static uint64_t frozen_hash(const char *text) {
  const uint8_t *bytes = (const uint8_t *)text;
  const size_t size = strlen(text);
  uint64_t even = size;
  uint64_t odd = UINT64_C(0xc2b2ae3d27d4eb4f);
  if (size < 8) {
    for (size_t i = 0; i < size; i++)
      even = even << 8 | bytes[i];
    return mix(mix(odd, even), 0);
  }
  for (size_t i = 0; i + 16 < size; i += 16) {
    even = mix(even, load_u64(bytes + i, ORDER_LITTLE));
    odd = mix(odd, load_u64(bytes + i + 8, ORDER_LITTLE));
  }
  even = mix(even, load_u64(bytes + (size < 16 ? 0 : size - 16), ORDER_LITTLE));
  return mix(even, mix(odd, load_u64(bytes + size - 8, ORDER_LITTLE)));
}

const char *saved_name(Arena *arena, const char *folder, const char *output) {
  const char *way = path_relative(arena, folder, output);
  const char *tail = way;
  while (str_starts_with(tail, "../"))
    tail += strlen("../");
  char *stem =
      str_copy(arena, tail + (strlen(tail) > LONGEST_STEM ? strlen(tail) - LONGEST_STEM : 0));
  for (char *at = stem; *at; at++)
    if (!strchr(ASCII_ALPHANUMERICS, *at) && (at == stem || !strchr("-.+", *at)))
      *at = '_';
  const char *hash = str_format(arena, "%016" PRIx64, frozen_hash(way));
  return str_format(arena, "%s-%.*s.json", stem, SAVED_HASH_DIGITS, hash);
}
