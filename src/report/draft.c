// open_memstream() can fail only for lack of memory.
#include "report/draft.h"

#include <stdlib.h>

FILE *draft_open(Draft *draft) {
  draft->stream = open_memstream(&draft->data, &draft->size);
  if (!draft->stream)
    out_of_memory();
  return draft->stream;
}

Bytes draft_close(Arena *arena, Draft *draft) {
  if (ferror(draft->stream) || fclose(draft->stream) != 0)
    out_of_memory();
  uint8_t *copy = arena_alloc(arena, draft->size + 1, 1);
  memcpy(copy, draft->data, draft->size);
  free(draft->data);
  return (Bytes){copy, draft->size};
}
