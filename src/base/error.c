// Formatting of errors and problems.
#include "base/error.h"

#include "base/str.h"

#include <stdio.h>
#include <string.h>

enum {
  MOST_PROBLEMS = 10000
};

void error_format(Error *error, const char *format, ...) {
  // The old message may be among the arguments, when a caller adds context to it.
  Error next;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(next.message, sizeof next.message, format, arguments);
  va_end(arguments);
  *error = next;
}

// Where a problem stood in the list, which a caller may since have put back to an earlier state.
typedef struct Seen {
  size_t index;
  const char *message;
} Seen;

void problems_add(Problems *problems, const char *file, const char *member, const char *format,
                  ...) {
  if (problems->list.count > MOST_PROBLEMS)
    return;
  va_list arguments;
  va_start(arguments, format);
  const char *message = str_vformat(problems->arena, format, arguments);
  va_end(arguments);
  const char *key =
      str_format(problems->arena, "%zu %s%zu %s%s", file ? strlen(file) : 0, file ? file : "",
                 member ? strlen(member) : 0, member ? member : "", message);
  void **slot = map_slot_str(problems->arena, &problems->seen, key);
  const Seen *seen = *slot;
  if (seen && seen->index < problems->list.count &&
      problems->list.items[seen->index].message == seen->message)
    return;
  if (problems->list.count == MOST_PROBLEMS)
    message = str_format(problems->arena, "%s; past the limit of %d problems, no more are listed",
                         message, MOST_PROBLEMS);
  Seen *added = *slot = ARENA_NEW(problems->arena, Seen);
  *added = (Seen){problems->list.count, message};
  const Problem problem = {str_copy(problems->arena, file), str_copy(problems->arena, member),
                           message};
  VEC_PUSH(problems->arena, &problems->list, problem);
}

void problems_note(Problems *problems, const char *file, const char *member, const char *message) {
  VEC_PUSH(problems->arena, &problems->notes, (Problem){file, member, message});
}
