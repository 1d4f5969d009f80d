// Finding the initializers of a linked image. No header points at them: only the C runtime's code
// knows its tables, so each linker's traces of them are looked for in turn.
//   .CRT$XC*   link.exe merges it into .rdata but lists the pieces in the debug directory; the
//              others keep a .CRT section, or leave the symbols __xc_a and __xc_z
//   .ctors     a list between -1 and 0, which the list of destructors follows
//   DllMain    by its symbol; or the entry point, in a DLL that has no C runtime
#include "object/coff/image.h"
#include "object/loader.h"

enum {
  DEBUG_ENTRY_SIZE = 28,
  DEBUG_SECTION_LIST = 13
};

typedef struct Search {
  Object *object;
  const CoffImage *image;
  Contents *contents;
} Search;

static void add_call(Search *search, uint64_t entry, uint64_t function, Stage stage,
                     uint32_t priority) {
  Initializer initializer = {.symbol = NO_INDEX, .priority = priority, .stage = stage};
  if (image_place(search->image, entry, &initializer.entry) &&
      image_place(search->image, function, &initializer.function) &&
      search->contents->sections.items[initializer.function.section].kind == SECTION_CODE)
    VEC_PUSH(loader_arena(search->object->loader), &search->contents->initializers, initializer);
}

static void add_table(Search *search, uint64_t start, uint64_t end, Stage stage,
                      uint32_t priority) {
  const RelativeAddresses *pointers = &search->image->pointers;
  for (size_t i = image_first_pointer(search->image, start);
       i < pointers->count && pointers->items[i] < end; i++) {
    uint64_t function = 0;
    if (image_follow(search->object, pointers->items[i], &function))
      add_call(search, pointers->items[i], function, stage, priority);
  }
}

static bool find_symbol(const Search *search, const char *name, uint64_t *address) {
  VEC_EACH (symbol, &search->contents->symbols) {
    if (symbol->place.section != NO_INDEX && strcmp(symbol->name, name) == 0) {
      *address = coff_section(&search->image->header, symbol->place.section).address +
                 symbol->place.offset;
      return true;
    }
  }
  return false;
}

// After a signature, each piece is an address, a size and a name, padded to four bytes.
static bool add_listed_pieces(Search *search, Bytes list) {
  uint64_t done = 0;
  const char *name = NULL;
  for (size_t at = 4; (name = bytes_string(list, at + 8)); at += 8 + (strlen(name) + 4) / 4 * 4) {
    const uint64_t start = coff_u32(list.data + at);
    if (coff_stage_of(name) == STAGE_NONE || start < done)
      continue;
    done = start + coff_u32(list.data + at + 4);
    add_table(search, start, done, coff_stage_of(name), coff_priority_of(name));
  }
  return done != 0;
}

static bool add_from_debug_directory(Search *search) {
  const Bytes entries = image_directory(search->image, DIRECTORY_DEBUG);
  for (size_t at = 0; bytes_has(entries, at, DEBUG_ENTRY_SIZE); at += DEBUG_ENTRY_SIZE) {
    const uint8_t *entry = entries.data + at;
    Bytes list;
    if (coff_u32(entry + 12) == DEBUG_SECTION_LIST &&
        bytes_slice(search->object->bytes, coff_u32(entry + 24), coff_u32(entry + 16), &list))
      return list.data && add_listed_pieces(search, list);
  }
  return false;
}

static bool add_between_symbols(Search *search, const char *first, const char *last, Stage stage) {
  uint64_t start = 0;
  uint64_t end = 0;
  if (!find_symbol(search, first, &start) || !find_symbol(search, last, &end))
    return false;
  add_table(search, start, end, stage, DEFAULT_PRIORITY);
  return true;
}

// In .CRT the callbacks for threads (.CRT$XL*) come after the initializers, and terminators later.
static uint64_t thread_callbacks(const Search *search) {
  const size_t size = search->object->pointer_size;
  const Bytes directory = image_directory(search->image, DIRECTORY_THREAD_LOCAL);
  if (!bytes_has(directory, 3 * size, size))
    return 0;
  return coff_pointer(directory.data + 3 * size, size) - search->image->header.image_base;
}

static bool add_from_section(Search *search) {
  VEC_EACH (section, &search->contents->sections) {
    if (strcmp(section->name, ".CRT") != 0)
      continue;
    const uint64_t start = section->address - search->image->header.image_base;
    const uint64_t callbacks = thread_callbacks(search);
    const uint64_t size = callbacks - start < section->size ? callbacks - start : section->size;
    add_table(search, start, start + size, STAGE_INIT, DEFAULT_PRIORITY);
    return true;
  }
  return false;
}

static bool add_runtime_tables(Search *search) {
  if (add_from_debug_directory(search))
    return true;
  add_between_symbols(search, "__xi_a", "__xi_z", STAGE_PREINIT);
  return add_between_symbols(search, "__xc_a", "__xc_z", STAGE_INIT) || add_from_section(search);
}

static bool holds(const Search *search, uint64_t address, uint8_t byte) {
  const Bytes field = image_bytes(search->image, address);
  for (size_t i = 0; i < search->object->pointer_size; i++)
    if (i >= field.size || field.data[i] != byte)
      return false;
  return true;
}

static bool add_constructor_list(Search *search) {
  const RelativeAddresses *pointers = &search->image->pointers;
  const uint64_t size = search->object->pointer_size;
  uint64_t head = 0;
  const bool named = find_symbol(search, "__CTOR_LIST__", &head);
  for (size_t i = 0; i < pointers->count;) {
    const uint64_t start = pointers->items[i++];
    uint64_t end = start + size;
    for (; i < pointers->count && pointers->items[i] == end; i++)
      end += size;
    if (named ? start == head + size
              : holds(search, start - size, 0xff) && holds(search, end, 0) &&
                    holds(search, end + size, 0xff)) {
      add_table(search, start, end, STAGE_LEGACY, DEFAULT_PRIORITY);
      return true;
    }
  }
  return named;
}

static bool has_c_runtime(const CoffImage *image) {
  VEC_EACH (linkage, &image->linkages)
    if (linkage->dll && (strcmp(linkage->name, "_initterm") == 0 ||
                         strcmp(linkage->name, "GetSystemTimeAsFileTime") == 0))
      return true;
  return false;
}

// Windows calls the entry point, and a C runtime calls DllMain after all the tables.
static void add_dll_main(Search *search, bool has_tables) {
  uint64_t function = search->image->header.entry_point;
  if (find_symbol(search, "DllMain", &function) || find_symbol(search, "DllMain@12", &function) ||
      (!has_tables && function))
    add_call(search, function, function, STAGE_INIT, DEFAULT_PRIORITY + 2);
}

void image_find_initializers(Object *object, Contents *contents) {
  Search search = {.object = object, .image = object->reader_state, .contents = contents};
  const bool has_runtime_tables = add_runtime_tables(&search);
  const bool has_tables = add_constructor_list(&search) || has_runtime_tables;
  if (!has_tables && has_c_runtime(search.image))
    problems_add(loader_problems(object->loader), object->file, object->member,
                 "its initializers cannot be found: it has no .CRT section and no list of "
                 "merged sections");
  else if (search.image->header.dll)
    add_dll_main(&search, has_tables);
}
