// The first two steps of reading an object, each taken once and remembered.
#include "object/archive.h"
#include "object/cache.h"
#include "object/occurrences.h"

void object_fail(Object *object, const Error *error) {
  object->damaged = true;
  problems_add(loader_problems(object->loader), object->file, object->member, "%s", error->message);
}

const Globals *object_read_globals(Object *object) {
  ObjectCache *cache = object->cache;
  object->globals = &cache->globals;
  Error error;
  if (!object->reader->read_globals(object, &cache->globals, &error)) {
    cache->globals = (Globals){0};
    object_fail(object, &error);
  }
  VEC_EACH (global, &cache->globals)
    object->refers_weakly |=
        (global->definition == SYMBOL_UNDEFINED) & (global->binding == BINDING_WEAK);
  occurrences_add(object);
  if (object->archive)
    archive_note_member_read(object->archive);
  return &cache->globals;
}

// Callers may hold globals that point into the symbols, so a damaged object keeps those symbols,
// with no place.
static Contents contents_of_damaged(Object *object) {
  Contents contents = {0};
  const Globals *globals = &object->cache->globals;
  const Symbol unknown = {.name = "", .place = {NO_INDEX, 0}, .global = NO_INDEX};
  VEC_EACH (global, globals) {
    if (global->symbol == NO_INDEX)
      continue;
    while (contents.symbols.count <= global->symbol)
      VEC_PUSH(loader_arena(object->loader), &contents.symbols, unknown);
    Symbol *symbol = &contents.symbols.items[global->symbol];
    symbol->name = names_text(loader_names(object->loader), global->name);
    symbol->global = (uint32_t)(global - globals->items);
    symbol->binding = global->binding;
  }
  return contents;
}

static void name_initializers(Object *object, Contents *contents) {
  VEC_EACH (initializer, &contents->initializers) {
    if (initializer->symbol != NO_INDEX)
      continue;
    const uint32_t symbol = object_symbol_at(object, initializer->function);
    if (symbol != NO_INDEX &&
        contents->symbols.items[symbol].place.offset == initializer->function.offset)
      initializer->symbol = symbol;
  }
}

const Contents *object_read_contents(Object *object) {
  ObjectCache *cache = object->cache;
  object_globals(object); // symbols point into them
  object->contents = &cache->contents;
  Error error;
  if (object->damaged || !object->reader->read_contents)
    return &cache->contents;
  if (object->reader->read_contents(object, &cache->contents, &error)) {
    name_initializers(object, &cache->contents);
  } else {
    cache->contents = contents_of_damaged(object);
    object_fail(object, &error);
  }
  return &cache->contents;
}

bool object_read_may_register(Object *object) {
  object->knows_may_register = true;
  object->may_register = object->kind != OBJECT_STUB &&
                         (!object->reader->may_register || object->reader->may_register(object));
  return object->may_register;
}
