// Log4cxx files the class "Beta" under "beta", and libxml2 an encoding under "BETA". Both fold the
// names that they are asked for likewise, so a person knows the entry by the first spelling.
#include "registration/entry.h"

#include <strings.h>

static bool is_respelling(const char *text, const char *name, size_t length) {
  return strncasecmp(text, name, length) == 0 && memcmp(text, name, length) != 0;
}

static const char *given_to_be_folded(const Run *run, const char *name, size_t length) {
  for (size_t at = 0; at + length <= run->folded.count; at++)
    if (is_respelling(run->folded.items + at, name, length))
      return run->folded.items + at;
  return NULL;
}

// Optimized C folds by a table, which leaves no record of the letters. Then it counts that the
// object spells the name in another way, and not as it is filed.
static const char *literal_like(Object *object, const char *name, size_t length) {
  const char *found = NULL;
  VEC_EACH (section, &object_contents(object)->sections)
    for (size_t at = 0, size = 0; section->kind == SECTION_CONSTANT; at += size + 1) {
      const char *text = bytes_string(section->bytes, at);
      if (!text)
        break;
      size = strlen(text);
      if (size >= length && memcmp(text + size - length, name, length) == 0)
        return NULL;
      found = size == length && is_respelling(text, name, length) ? text : found;
    }
  return found;
}

const char *spelling_before_folding(const Walk *walk, const Field *name) {
  if (!walk->reader.run->folded.count && !walk->reader.run->uses_case_table)
    return NULL;
  const char *text = name->text;
  const size_t length = strlen(text);
  const bool has_lower = strpbrk(text, "abcdefghijklmnopqrstuvwxyz") != NULL;
  const bool has_upper = strpbrk(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != NULL;
  if (has_lower == has_upper || (name->value && space_is_static(walk->reader.space, name->value)))
    return NULL;
  const char *found = given_to_be_folded(walk->reader.run, text, length);
  if (!found && walk->home->kind == OBJECT_RELOCATABLE)
    found = literal_like(walk->home, text, length);
  return found ? str_copy_n(walk->reader.lasting, found, length) : NULL;
}
