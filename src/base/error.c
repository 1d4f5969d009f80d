// Formatting of errors and problems.
#include "base/error.h"

#include "base/str.h"

#include <stdio.h>

bool error_set(Error *error, const char *format, ...) {
  // The old message may be among the arguments, when a caller adds context to it.
  Error next;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(next.message, sizeof next.message, format, arguments);
  va_end(arguments);
  *error = next;
  return false;
}

void problems_add(Problems *problems, const char *file, const char *member, const char *format,
                  ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = str_vformat(problems->arena, format, arguments);
  va_end(arguments);
  VEC_EACH (known, &problems->list)
    if (str_equal(known->file, file) && str_equal(known->member, member) &&
        str_equal(known->message, message))
      return;
  const Problem problem = {str_copy(problems->arena, file), str_copy(problems->arena, member),
                           message};
  VEC_PUSH(problems->arena, &problems->list, problem);
}
