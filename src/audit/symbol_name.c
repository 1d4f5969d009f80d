// Demangling every symbol would be slow, so one must first contain the last identifier typed.
#include "audit/symbol_name.h"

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

static bool is_spelled(Arena *arena, const Object *object, const char *symbol, const char *typed) {
  const char *plain = object_plain_name(object, symbol);
  if (str_equal(symbol, typed) || str_equal(plain, typed))
    return true;
  const char *name = demangle(arena, plain, strchr(typed, '(') ? DETAIL_SIGNATURE : DETAIL_NAME);
  const size_t length = strlen(typed);
  return str_starts_with(name, typed) && (!name[length] || str_starts_with(name + length, "[abi:"));
}

const Global *object_find_definition(Arena *arena, Object *object, const char *typed) {
  const char *identifier = last_identifier(arena, typed);
  VEC_EACH (global, object_globals(object)) {
    const char *symbol = names_text(loader_names(object->loader), global->name);
    if (global->definition != SYMBOL_UNDEFINED && strstr(symbol, identifier) &&
        is_spelled(arena, object, symbol, typed))
      return global;
  }
  return NULL;
}

const Symbol *object_find_local(Arena *arena, Object *object, const char *typed) {
  const char *identifier = last_identifier(arena, typed);
  VEC_EACH (symbol, &object_contents(object)->symbols)
    if (symbol->binding == BINDING_LOCAL && symbol->type != TYPE_SECTION &&
        symbol->place.section != NO_INDEX && strstr(symbol->name, identifier) &&
        is_spelled(arena, object, symbol->name, typed))
      return symbol;
  return NULL;
}
