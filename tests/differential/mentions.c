// Prints the name of each thing that a function mentions, one a line:
//
//   mentions FILE FUNCTION
#include "code/atom.h"
#include "object/loader.h"

#include <stdio.h>

static void print_mentions(Arena *arena, Object *object, Place function) {
  const Symbol *symbols = object_contents(object)->symbols.items;
  CrossReferences mentions = {0};
  atom_cross_references(arena, object, atom_at(object, function), &mentions);
  VEC_EACH (mention, &mentions) {
    const uint32_t symbol = mention->place.section == NO_INDEX
                                ? mention->symbol
                                : object_symbol_at(object, mention->place);
    if (symbol != NO_INDEX)
      puts(symbols[symbol].name);
  }
}

int main(int argc, char **argv) {
  Arena *arena = arena_create();
  Loader *loader = loader_create(&(LoaderOptions){0});
  Object *object = argc == 3 ? loader_open(loader, argv[1])->object : NULL;
  if (object)
    VEC_EACH (symbol, &object_contents(object)->symbols)
      if (str_equal(symbol->name, argv[2]) && symbol->place.section != NO_INDEX)
        print_mentions(arena, object, symbol->place);
  loader_free(loader);
  arena_free(arena);
  return object ? 0 : 2;
}
