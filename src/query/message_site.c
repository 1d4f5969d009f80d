// One pass over an object compares each eight bytes with the message, and widens what is equal. A
// compiler may have left a text whole, cut it into vector constants, or put it into instructions.
#include "query/message_site.h"

#include <ctype.h>

enum {
  WINDOW = 8,
  CONSTANT_SIZE = 16, // of a vector register
  FILTER_BITS = 16,
  MOST_REPEATS = 16,     // of one window in the message
  MOST_PIECES = 256,     // the longest of one object; common words occur in thousands of places
  LONGEST_LITERAL = 4096 // how far the start of a string is sought
};

// Bytes that an object and the message have in common.
typedef struct TextPiece {
  Extent literal; // where code would point in order to use them
  size_t start;   // in the message
  size_t length;
} TextPiece;

typedef VEC(size_t) Positions;

typedef struct TextSearch {
  Arena *arena;
  const char *message;
  size_t length;
  bool *filter;          // by the hash of a window: the message may have it
  PairMap windows;       // window -> Positions
  VEC(TextPiece) pieces; // of one object
  MessageSites sites;
} TextSearch;

Object *running_code(Survey *survey, const Unit *unit) {
  const Object *object = unit->loaded && !unit_is_toolchain(unit) ? unit_object(unit) : NULL;
  return object && object->kind != OBJECT_STUB ? scope_enter(survey->scope, unit) : NULL;
}

static size_t hash_of(uint64_t window) {
  return window * UINT64_C(0x9e3779b97f4a7c15) >> (64 - FILTER_BITS);
}

static void index_message(TextSearch *search) {
  search->filter = ARENA_ARRAY(search->arena, bool, 1 << FILTER_BITS);
  for (size_t at = 0; at + WINDOW <= search->length; at++) {
    const uint64_t window = load_u64((const uint8_t *)search->message + at, ORDER_LITTLE);
    void **slot = pair_map_slot(search->arena, &search->windows, window, 0);
    Positions *positions = *slot = *slot ? *slot : ARENA_NEW(search->arena, Positions);
    if (positions->count < MOST_REPEATS)
      VEC_PUSH(search->arena, positions, at);
    search->filter[hash_of(window)] = true;
  }
}

// Whether a placeholder ends here: %s, %-8lu, {} or $0.
static bool follows_placeholder(Bytes bytes, size_t at) {
  while (at > 1 && (isalnum(bytes.data[at - 1]) || strchr("-+.*#", bytes.data[at - 1])) &&
         bytes.data[at - 1])
    at--;
  return bytes.data[at - 1] && strchr("%$}", bytes.data[at - 1]);
}

// A string that shares some words with the message, and then goes on otherwise, is another text.
static bool agrees(const TextSearch *search, Bytes bytes, size_t at, const TextPiece *piece) {
  const size_t end = at + piece->length;
  const bool starts = at == 0 || piece->start == 0 || !isprint(bytes.data[at - 1]) ||
                      follows_placeholder(bytes, at);
  const bool ends = end == bytes.size || piece->start + piece->length == search->length ||
                    !isprint(bytes.data[end]) || strchr("%${", bytes.data[end]);
  const size_t vector = (at + CONSTANT_SIZE - 1) / CONSTANT_SIZE * CONSTANT_SIZE;
  return (starts && ends) ||
         (vector + CONSTANT_SIZE <= end && (at == vector || end % CONSTANT_SIZE == 0));
}

// Adds the piece around a window that is at `place` and at `position`, and returns its end.
static size_t widen(TextSearch *search, const Section *section, Place place, size_t position) {
  const Bytes bytes = section->bytes;
  const uint8_t *message = (const uint8_t *)search->message;
  size_t at = place.offset;
  TextPiece piece = {.start = position};
  for (; at && piece.start && bytes.data[at - 1] == message[piece.start - 1]; at--)
    piece.start--;
  while (at + piece.length < bytes.size && piece.start + piece.length < search->length &&
         bytes.data[at + piece.length] == message[piece.start + piece.length])
    piece.length++;
  const bool is_code = section->kind == SECTION_CODE;
  size_t first = at;
  while (!is_code && first && at - first < LONGEST_LITERAL && bytes.data[first - 1])
    first--;
  piece.literal = (Extent){{place.section, first}, at + piece.length - first};
  if (is_code || agrees(search, bytes, at, &piece))
    VEC_PUSH(search->arena, &search->pieces, piece);
  return at + piece.length;
}

static void find_pieces(TextSearch *search, const Section *section, uint32_t index) {
  for (size_t at = 0; at + WINDOW <= section->bytes.size; at++) {
    const uint64_t window = load_u64(section->bytes.data + at, ORDER_LITTLE);
    const Positions *positions =
        search->filter[hash_of(window)] ? pair_map_get(&search->windows, window, 0) : NULL;
    size_t end = at + WINDOW;
    for (size_t i = 0; positions && i < positions->count; i++) {
      const size_t reached = widen(search, section, (Place){index, at}, positions->items[i]);
      end = reached > end ? reached : end;
    }
    at = end - WINDOW;
  }
}

static bool uses_piece(Extent function, const CrossReferences *mentions, const TextPiece *piece) {
  VEC_EACH (mention, mentions)
    if (extent_has(piece->literal, mention->place))
      return true;
  return extent_has(function, piece->literal.start);
}

// One word alone may as well be a name.
static bool holds_two_words(const TextSearch *search, const bool *is_wording) {
  const char *message = search->message;
  size_t words = 0;
  for (size_t at = 0; at < search->length && words < 2;) {
    const size_t length = strcspn(message + at, " ");
    size_t held = 0;
    while (held < length && is_wording[at + held])
      held++;
    // The rest of a word may be a value, as in codec='gzip'.
    words = held == length || (held && !isalnum((unsigned char)message[at + held - 1]))
                ? words + (length > 0)
                : 0;
    at += length + 1;
  }
  return words == 2;
}

static void try_function(TextSearch *search, MessageSite site, Extent function,
                         const CrossReferences *mentions) {
  VEC_EACH (piece, &search->pieces) {
    if (!uses_piece(function, mentions, piece))
      continue;
    if (!site.is_wording)
      site.is_wording = ARENA_ARRAY(search->arena, bool, search->length);
    for (size_t at = piece->start; at < piece->start + piece->length; at++) {
      site.length += !site.is_wording[at];
      site.is_wording[at] = true;
    }
  }
  if (site.is_wording && holds_two_words(search, site.is_wording)) {
    site.function = target_at(site.function.object, function.start);
    VEC_PUSH(search->arena, &search->sites, site);
  }
}

static int compare_pieces(const void *left, const void *right) {
  const TextPiece *a = left;
  const TextPiece *b = right;
  return a->length != b->length ? ORDER_OF(b->length, a->length)
                                : ORDER_OF(a->literal.start.offset, b->literal.start.offset);
}

static void search_object(TextSearch *search, const Unit *unit, Object *object) {
  const Contents *contents = object_contents(object);
  search->pieces.count = 0;
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    if (section->kind == SECTION_CODE || section->kind == SECTION_CONSTANT ||
        section->kind == SECTION_DATA)
      find_pieces(search, section, i);
  }
  if (!search->pieces.count)
    return;
  VEC_SORT(&search->pieces, compare_pieces);
  search->pieces.count = search->pieces.count < MOST_PIECES ? search->pieces.count : MOST_PIECES;
  const Atoms functions = object_functions(search->arena, object);
  CrossReferences mentions = {0};
  VEC_EACH (function, &functions) {
    atom_cross_references(search->arena, object, *function, &mentions);
    try_function(search, (MessageSite){.unit = unit, .function.object = object}, *function,
                 &mentions);
  }
}

static int compare_sites(const void *left, const void *right) {
  const MessageSite *a = left;
  const MessageSite *b = right;
  if (a->length != b->length)
    return ORDER_OF(b->length, a->length);
  return a->unit != b->unit ? ORDER_OF(a->unit->index, b->unit->index)
                            : ORDER_OF(a->function.place.offset, b->function.place.offset);
}

MessageSites message_sites(Survey *survey, const char *message) {
  TextSearch search = {.arena = survey->arena, .message = message, .length = strlen(message)};
  index_message(&search);
  VEC_EACH (unit, &survey->link->units) {
    Object *object = running_code(survey, *unit);
    if (object)
      search_object(&search, *unit, object);
  }
  VEC_SORT(&search.sites, compare_sites);
  return search.sites;
}
