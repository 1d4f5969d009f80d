// The symbols of a dylib or program. Its exports are in a trie, which survives stripping: each node
// may end a name, and each edge adds letters. Imports and local names are in the symbol table.
#include "object/leb128.h"
#include "object/macho/file.h"

enum {
  EXPORT_KIND = 0x03,
  EXPORT_ABSOLUTE = 0x02,
  EXPORT_WEAK = 0x04,
  EXPORT_REEXPORT = 0x08
};

typedef struct TrieNode {
  uint64_t offset;
  size_t prefix_length; // of the name up to the edge that leads here
  const char *edge;
} TrieNode;

typedef struct TrieWalk {
  MachoFile *file;
  Globals *globals;
  Arena *scratch;
  VEC(TrieNode) pending;
  VEC(char) name;
  uint64_t edge_bytes_left;
  Error *error;
} TrieWalk;

static bool add_global(MachoFile *file, Globals *globals, const Symbol *symbol, ImageSymbol more,
                       Error *error) {
  Name name = NO_NAME;
  if (!macho_intern(file, symbol->name, &name, error))
    return false;
  const Global global = macho_global_of(symbol, name, (uint32_t)globals->count);
  VEC_PUSH(file->arena, globals, global);
  VEC_PUSH(file->arena, &file->image_symbols, more);
  return true;
}

// A name that is passed on from another library has no address here.
static bool add_export(TrieWalk *walk, Cursor *cursor) {
  MachoFile *file = walk->file;
  const uint64_t flags = cursor_uleb(cursor);
  const uint64_t address = file->base + cursor_uleb(cursor);
  Symbol symbol = {.name = str_copy_n(file->arena, walk->name.items, walk->name.count),
                   .definition = SYMBOL_ABSOLUTE,
                   .binding = flags & EXPORT_WEAK ? BINDING_WEAK : BINDING_STRONG};
  if (!(flags & EXPORT_REEXPORT) && (flags & EXPORT_KIND) != EXPORT_ABSOLUTE &&
      macho_place_of(file, address, &symbol.place)) {
    symbol.definition = SYMBOL_DEFINED;
    symbol.type = macho_type_in(file, symbol.place.section);
  }
  return add_global(file, walk->globals, &symbol, (ImageSymbol){.address = address}, walk->error);
}

static bool damaged(const TrieWalk *walk) {
  return error_set(walk->error, "the export trie is cut short or has a loop");
}

static bool push_children(TrieWalk *walk, Cursor *cursor) {
  for (unsigned children = cursor_byte(cursor); children > 0; children--) {
    const char *edge = cursor_string(cursor);
    const uint64_t offset = cursor_uleb(cursor);
    // Each edge of a tree is read once, so they cannot add up to more than the trie.
    const size_t size = strlen(edge) + 1;
    if (size > walk->edge_bytes_left)
      return false;
    walk->edge_bytes_left -= size;
    VEC_PUSH(walk->scratch, &walk->pending, (TrieNode){offset, walk->name.count, edge});
  }
  return !cursor->overrun;
}

static bool visit_node(TrieWalk *walk, TrieNode node) {
  walk->name.count = node.prefix_length;
  for (const char *letter = node.edge; *letter; letter++)
    VEC_PUSH(walk->scratch, &walk->name, *letter);
  Cursor cursor = {.bytes = walk->file->exports, .at = node.offset};
  const uint64_t export_size = cursor_uleb(&cursor);
  if (!bytes_has(cursor.bytes, cursor.at, export_size))
    return damaged(walk);
  const uint64_t children_at = cursor.at + export_size;
  if (export_size > 0 && walk->name.count > 0 && !add_export(walk, &cursor))
    return false;
  cursor.at = children_at;
  return push_children(walk, &cursor) || damaged(walk);
}

static bool read_exports(MachoFile *file, Globals *globals, Error *error) {
  TrieWalk walk = {.file = file,
                   .globals = globals,
                   .scratch = arena_create(),
                   .edge_bytes_left = file->exports.size,
                   .error = error};
  bool sound = visit_node(&walk, (TrieNode){0, 0, ""});
  while (sound && walk.pending.count > 0)
    sound = visit_node(&walk, walk.pending.items[--walk.pending.count]);
  arena_free(walk.scratch);
  return sound;
}

bool macho_read_image_globals(MachoFile *file, Globals *globals, Error *error) {
  const bool has_trie = file->exports.size > 0;
  if (has_trie && !read_exports(file, globals, error))
    return false;
  for (uint32_t i = 0; i < macho_nlist_count(file); i++) {
    Nlist entry;
    if (!macho_nlist(file, i, &entry, error))
      return false;
    const Symbol symbol = macho_symbol_of(file, &entry);
    const bool imported = symbol.definition == SYMBOL_UNDEFINED;
    const ImageSymbol more = {entry.value, imported ? entry.description >> 8U : 0};
    if (symbol.binding != BINDING_LOCAL && (imported || !has_trie) &&
        !add_global(file, globals, &symbol, more, error))
      return false;
  }
  return true;
}

static void **symbol_slot(MachoFile *file, Name name) {
  return map_slot(file->arena, &file->symbol_by_name, &name, sizeof name);
}

static uint32_t push_named(MachoFile *file, Name name, Symbol symbol) {
  uint32_t *index = ARENA_NEW(file->arena, uint32_t);
  *index = (uint32_t)file->contents->symbols.count;
  *symbol_slot(file, name) = index;
  symbol.name = names_text(loader_names(file->object->loader), name);
  VEC_PUSH(file->arena, &file->contents->symbols, symbol);
  return *index;
}

static void add_dynamic_symbol(MachoFile *file, const Global *global) {
  Symbol symbol = {.place = {NO_INDEX, 0},
                   .global = global->symbol,
                   .definition = global->definition,
                   .binding = global->binding,
                   .visibility = global->visibility,
                   .type = global->type};
  if (global->definition == SYMBOL_DEFINED &&
      !macho_place_of(file, file->image_symbols.items[global->symbol].address, &symbol.place))
    symbol.definition = SYMBOL_ABSOLUTE;
  push_named(file, global->name, symbol);
}

bool macho_read_image_symbols(MachoFile *file, Error *error) {
  VEC_EACH (global, object_globals(file->object))
    add_dynamic_symbol(file, global);
  for (uint32_t i = 0; i < macho_nlist_count(file); i++) {
    Nlist entry;
    if (!macho_nlist(file, i, &entry, error))
      return false;
    const Symbol symbol = macho_symbol_of(file, &entry);
    if (symbol.definition == SYMBOL_DEFINED && symbol.binding == BINDING_LOCAL)
      VEC_PUSH(file->arena, &file->contents->symbols, symbol);
  }
  return true;
}

uint32_t macho_image_symbol(MachoFile *file, const char *text) {
  Name interned = NO_NAME;
  Error error;
  if (!macho_intern(file, text, &interned, &error))
    return NO_INDEX;
  const uint32_t *known = *symbol_slot(file, interned);
  const Symbol unlisted = {.place = {NO_INDEX, 0}, .global = NO_INDEX, .binding = BINDING_STRONG};
  return known ? *known : push_named(file, interned, unlisted);
}

const char *macho_import_library(Object *object, const Global *import) {
  const MachoFile *file = object->reader_state;
  if (object->kind == OBJECT_STUB || !(file->flags & MH_TWOLEVEL) ||
      import->symbol >= file->image_symbols.count)
    return NULL;
  const uint32_t library = file->image_symbols.items[import->symbol].library;
  return library - 1 < object->dynamic.needed.count ? object->dynamic.needed.items[library - 1]
                                                    : NULL;
}
