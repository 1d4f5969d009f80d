// What a page holds before any code has run: the bytes of its sections, relocated.
#include "emulator/space.h"

#include "object/describe.h"

enum {
  FIELD = 16, // no relocation reaches further than this, a descriptor's two words included
  WINDOW = FIELD + GUEST_PAGE + FIELD
};

// A page with a margin on each side, for the fields that cross its edges.
typedef struct Window {
  Space *space;
  Address start;
  uint8_t bytes[FIELD + WINDOW + FIELD];
} Window;

// The part of a piece that lies in the window.
static Extent overlap(const Window *window, const Piece *piece) {
  const Address from = piece->start > window->start ? piece->start : window->start;
  const Address end = piece->start + piece->size;
  const Address to = end < window->start + WINDOW ? end : window->start + WINDOW;
  return (Extent){{piece->section, from - piece->start}, to > from ? to - from : 0};
}

static uint8_t *window_at(Window *window, Address address) {
  return window->bytes + (address - window->start);
}

static bool is_image_pointer(const Piece *piece, const Reference *reference) {
  return piece->object->kind != OBJECT_RELOCATABLE &&
         (reference->kind == REFERENCE_ABSOLUTE || reference->kind == REFERENCE_RESOLVER_RESULT);
}

static Address image_pointer(const Fixup *fixup) {
  const Address value = fixup_symbol(fixup) + (uint64_t)fixup->reference->addend;
  return fixup->reference->kind == REFERENCE_RESOLVER_RESULT
             ? space_resolver_stub(fixup->space, value)
             : value;
}

static void relocate(Window *window, const Piece *piece, const Reference *reference) {
  Space *space = window->space;
  const Address place = piece->start + reference->offset;
  Fixup fixup = {piece->object, piece->section, reference, place, window_at(window, place), space};
  if (is_image_pointer(piece, reference)) {
    const Address value = image_pointer(&fixup);
    memcpy(fixup.field, &value, space->platform.pointer_size);
  } else if (reference->kind != REFERENCE_COPY && !space->platform.processor->relocate(&fixup)) {
    space->failure = str_format(space->arena, "needs a relocation of type %u, which is not known",
                                (unsigned)reference->type);
  }
}

// One page may name hundreds of symbols, from all over their tables.
static void prefetch_symbols(Object *object, const References *references) {
  const Symbol *symbols = object_contents(object)->symbols.items;
  VEC_EACH (reference, references)
    if (reference->symbol != NO_INDEX)
      __builtin_prefetch(&symbols[reference->symbol]);
  VEC_EACH (reference, references)
    if (reference->symbol != NO_INDEX && symbols[reference->symbol].global != NO_INDEX) {
      __builtin_prefetch(symbols[reference->symbol].name);
      __builtin_prefetch(&object_globals(object)->items[symbols[reference->symbol].global]);
    }
}

static void load_piece(Window *window, const Piece *piece) {
  const Extent part = overlap(window, piece);
  if (part.size == 0)
    return;
  const Bytes bytes = object_contents(piece->object)->sections.items[piece->section].bytes;
  if (part.start.offset < bytes.size) {
    const uint64_t left = bytes.size - part.start.offset;
    memcpy(window_at(window, piece->start + part.start.offset), bytes.data + part.start.offset,
           left < part.size + FIELD ? left : part.size + FIELD);
  }
  const References references = object_references_in(piece->object, part);
  prefetch_symbols(piece->object, &references);
  VEC_EACH (reference, &references)
    relocate(window, piece, reference);
}

static const uint8_t *model_contents(Space *space, const Region *region) {
  uint8_t *all = ARENA_ARRAY(space->arena, uint8_t, region->size);
  if (region->model->contents)
    region->model->contents(
        &(Variable){space, region->name, region->start, all, space->platform.pointer_size});
  return all;
}

// A program holds the live copy of a library's variable, with that variable's first contents.
static void load_copy(Window *window, const Piece *piece, const Reference *copy) {
  Space *space = window->space;
  const Symbol *symbol = &object_contents(piece->object)->symbols.items[copy->symbol];
  const Address address = piece->start + copy->offset;
  const Extent part = overlap(window, &(Piece){.start = address, .size = symbol->size});
  if (!part.size)
    return;
  uint8_t *to = window_at(window, address + part.start.offset);
  const Target source = scope_copy_source(space->scope, piece->object, copy->symbol);
  const Model *model = model_find(&space->platform, symbol->name);
  if (model && symbol->size <= model->size &&
      (!source.object || (source.in_runtime && model->precedence != MODEL_IF_MISSING))) {
    const Region *region = space_region(space, space_model_address(space, model, symbol->name));
    if (region && region->model)
      memcpy(to, model_contents(space, region) + part.start.offset, part.size);
  } else if (source.object) {
    Window whole = {space, window->start, {0}};
    load_piece(&whole, &(Piece){address - source.place.offset, target_section(source)->size,
                                source.object, source.place.section, true});
    memcpy(to, window_at(&whole, address + part.start.offset), part.size);
  }
}

static void load_copies(Window *window, const Piece *piece) {
  if (piece->object->kind != OBJECT_PROGRAM || overlap(window, piece).size == 0 ||
      object_contents(piece->object)->sections.items[piece->section].kind == SECTION_CODE)
    return;
  VEC_EACH (reference, object_references(piece->object, piece->section))
    if (reference->kind == REFERENCE_COPY && reference->symbol != NO_INDEX)
      load_copy(window, piece, reference);
}

static void load_runtime(Window *window, const Region *region, Address page) {
  Space *space = window->space;
  const Object *image = region->pieces.count ? region->pieces.items[0].object : NULL;
  const bool is_thread_block = page == THREAD_POINTER || page == THREAD_POINTER - GUEST_PAGE;
  if (region->kind == REGION_THREAD && is_thread_block) {
    uint8_t both[2 * GUEST_PAGE] = {0};
    model_thread_block(&space->platform, both + GUEST_PAGE);
    memcpy(window_at(window, page), both + (page - (THREAD_POINTER - GUEST_PAGE)), GUEST_PAGE);
  } else if (image && image->image_base && page == region->start) {
    // Windows' start-up code reads the image's own headers.
    memcpy(window_at(window, page), image->bytes.data,
           image->bytes.size < GUEST_PAGE ? image->bytes.size : GUEST_PAGE);
  } else if (region->model && region->model->contents) {
    memcpy(window_at(window, page), model_contents(space, region) + (page - region->start),
           GUEST_PAGE);
  }
}

// Most pages of code in an image, and of text, need no copy.
static bool use_as_it_is(const Piece *piece, Address page, Bytes *bytes) {
  if (!piece || piece->object->kind == OBJECT_PROGRAM)
    return false;
  const Bytes all = object_contents(piece->object)->sections.items[piece->section].bytes;
  const uint64_t offset = page - piece->start;
  const uint64_t from = offset < FIELD ? 0 : offset - FIELD;
  return bytes_slice(all, offset, GUEST_PAGE, bytes) &&
         !object_references_in(piece->object,
                               (Extent){{piece->section, from}, offset - from + GUEST_PAGE})
              .count;
}

static size_t without_trailing_zeroes(const uint8_t *page) {
  size_t size = GUEST_PAGE;
  while (size && load_u64(page + size - 8, ORDER_LITTLE) == 0)
    size -= 8;
  return size;
}

static Bytes load_page(Space *space, const Region *region, Address page) {
  Bytes bytes = {0};
  if (use_as_it_is(region_piece(region, page), page, &bytes))
    return bytes;
  Window window = {space, page < FIELD ? 0 : page - FIELD, {0}};
  load_runtime(&window, region, page);
  VEC_EACH (piece, &region->pieces)
    load_piece(&window, piece);
  VEC_EACH (piece, &region->pieces)
    load_copies(&window, piece);
  bytes.size = without_trailing_zeroes(window_at(&window, page));
  bytes.data = vec_copy(space->arena, window_at(&window, page), bytes.size, 1);
  return bytes;
}

// A page that failed is not kept, so that each run that needs it is told.
Bytes space_page(Space *space, const Region *region, Address page) {
  const Bytes *known = pair_map_get(&space->pages, page, 0);
  space->failure = NULL;
  if (known)
    return *known;
  Bytes *bytes = ARENA_NEW(space->arena, Bytes);
  *bytes = load_page(space, region, page);
  if (!space->failure)
    pair_map_put(space->arena, &space->pages, page, 0, bytes);
  return *bytes;
}

Address space_slot(Space *space, const Piece *piece, Address slot) {
  const Reference *reference =
      object_reference_at(piece->object, (Place){piece->section, slot - piece->start});
  if (!reference || !is_image_pointer(piece, reference))
    return 0;
  return image_pointer(&(Fixup){piece->object, piece->section, reference, slot, NULL, space});
}
