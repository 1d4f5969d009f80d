// Demangling every symbol would be slow, so one must first contain the last identifier typed.
#include "rules/symbol_name.h"

#include "base/text.h"
#include "object/describe.h"
#include "object/loader.h"

static const char *last_identifier(Arena *arena, const char *typed) {
  static const char word[] = ASCII_ALPHANUMERICS "_";
  const char *end = typed + strcspn(typed, "(<");
  const char *start = end;
  while (start > typed && strchr(word, start[-1]))
    start--;
  return str_copy_n(arena, start, (size_t)(end - start));
}

const Global *object_find_definition(Arena *arena, Object *object, const char *typed) {
  const char *identifier = last_identifier(arena, typed);
  VEC_EACH (global, object_globals(object)) {
    const char *symbol = names_text(loader_names(object->loader), global->name);
    if (global->definition == SYMBOL_UNDEFINED || !strstr(symbol, identifier))
      continue;
    const char *plain = object_plain_name(object, symbol);
    if (str_equal(symbol, typed) || str_equal(plain, typed) ||
        str_equal(demangle(arena, plain, strchr(typed, '(') ? DETAIL_SIGNATURE : DETAIL_NAME),
                  typed))
      return global;
  }
  return NULL;
}
