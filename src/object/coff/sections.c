// What the name and the flags of a section mean, in objects and images alike.
//
// A linker gathers the sections named NAME$anything into NAME, sorted by their full names. The C
// runtime's tables are built so: it calls every pointer between .CRT$XIA and .CRT$XIZ, and then
// those between .CRT$XCA and .CRT$XCZ. MinGW uses .ctors as well, which runs last.
#include "object/coff/reader.h"

#include <ctype.h>

enum {
  LAST_PRIORITY = 65535,
  COMPILER_PRIORITY = 200, // .CRT$XCC, as clang counts
  LIBRARY_PRIORITY = 400   // .CRT$XCL
};

// Whether `name` is `base`, alone or with a suffix.
static bool is_named(const char *name, const char *base) {
  const char *rest = str_after(name, base);
  return rest && (*rest == '\0' || *rest == '$' || *rest == '.');
}

static bool is_named_any(const char *name, const char *const *bases) {
  for (; *bases; bases++)
    if (is_named(name, *bases))
      return true;
  return false;
}

static bool is_unwind(const char *name) {
  static const char *const names[] = {".pdata", ".xdata", ".eh_frame", ".gcc_except_table", NULL};
  return is_named_any(name, names);
}

static bool is_for_tools(const char *name) {
  static const char *const prefixes[] = {".debug",  ".zdebug", ".drectve", ".gnu.lto_", ".llvm",
                                         ".gfids",  ".giats",  ".gljmp",   ".gehcont",  ".sxdata",
                                         ".chks64", ".voltbl", ".rsrc",    ".stab",     NULL};
  return str_starts_with_any(name, prefixes);
}

bool coff_section_is_standard(const char *name) {
  static const char *const names[] = {".text",  ".data",  ".rdata", ".bss",   ".tls",
                                      ".idata", ".edata", ".ctors", ".dtors", ".00cfg",
                                      ".CRT",   ".rtc",   NULL};
  return is_named_any(name, names) || is_unwind(name) || is_for_tools(name);
}

Stage coff_stage_of(const char *section_name) {
  if (str_starts_with(section_name, ".CRT$XI"))
    return STAGE_PREINIT;
  if (str_starts_with(section_name, ".CRT$XC") || is_named(section_name, ".init_array"))
    return STAGE_INIT;
  return is_named(section_name, ".ctors") ? STAGE_LEGACY : STAGE_NONE;
}

static uint32_t read_priority(const char *digits) {
  const unsigned long number = strtoul(digits, NULL, 10);
  return number < LAST_PRIORITY ? (uint32_t)number : LAST_PRIORITY;
}

// The order among .CRT sections is that of their names. This is the nearest number for it.
static uint32_t grouped_priority(const char *suffix) {
  if (*suffix && isdigit((unsigned char)suffix[1]) && *suffix < 'U')
    return read_priority(suffix + 1);
  if (*suffix >= 'U')
    return strcmp(suffix, "U") == 0 ? DEFAULT_PRIORITY : DEFAULT_PRIORITY + 1;
  if (*suffix > 'L')
    return LAST_PRIORITY;
  if (*suffix > 'C')
    return LIBRARY_PRIORITY;
  return *suffix == 'C' ? COMPILER_PRIORITY : 0;
}

uint32_t coff_priority_of(const char *section_name) {
  if (str_starts_with(section_name, ".CRT$X") && coff_stage_of(section_name) != STAGE_NONE)
    return grouped_priority(section_name + strlen(".CRT$XC"));
  const char *digits = str_after(section_name, ".ctors.");
  return digits ? LAST_PRIORITY - read_priority(digits) : DEFAULT_PRIORITY;
}

static SectionKind kind_of(const char *name, uint32_t flags) {
  if ((flags & (COFF_INFORMATION | COFF_REMOVED)) || is_for_tools(name))
    return SECTION_OTHER;
  if (flags & (COFF_HAS_CODE | COFF_EXECUTABLE))
    return SECTION_CODE;
  if (flags & COFF_DISCARDABLE)
    return SECTION_OTHER;
  if (is_unwind(name))
    return SECTION_UNWIND;
  if (is_named(name, ".idata") || str_starts_with(name, ".rdata$.refptr."))
    return SECTION_SLOTS;
  return flags & COFF_WRITABLE ? SECTION_DATA : SECTION_CONSTANT;
}

Section coff_make_section(const char *name, const CoffSection *raw) {
  return (Section){.name = name,
                   .bytes = raw->bytes,
                   .size = raw->size,
                   .format_flags = raw->flags,
                   .group = NO_INDEX,
                   .parent = NO_INDEX,
                   .kind = kind_of(name, raw->flags),
                   .stage = coff_stage_of(name),
                   .thread_local = is_named(name, ".tls")};
}

bool coff_symbol_is_marker(const CoffSymbol *symbol) {
  if (symbol->storage_class == COFF_CLASS_EXTERNAL || symbol->storage_class == COFF_CLASS_WEAK)
    return str_starts_with(symbol->name, ".weak.");
  // MSVC's labels start with a dollar. GNU as calls any local symbol without a type a label.
  if (symbol->storage_class == COFF_CLASS_LABEL)
    return symbol->name[0] == '$' || symbol->name[0] == '.';
  return symbol->storage_class != COFF_CLASS_STATIC || symbol->name[0] == '.' ||
         (!symbol->function && symbol->auxiliary.size > 0);
}

typedef struct Placed {
  Place place;
  Symbol *symbol;
} Placed;

static int compare_placed(const void *left, const void *right) {
  const Place *a = &((const Placed *)left)->place;
  const Place *b = &((const Placed *)right)->place;
  return a->section != b->section ? ORDER_OF(a->section, b->section)
                                  : ORDER_OF(a->offset, b->offset);
}

void coff_size_symbols(Arena *arena, Contents *contents) {
  VEC(Placed) placed = {.items = ARENA_ARRAY(arena, Placed, contents->symbols.count)};
  VEC_EACH (symbol, &contents->symbols)
    if (symbol->place.section != NO_INDEX && symbol->type != TYPE_SECTION)
      placed.items[placed.count++] = (Placed){symbol->place, symbol};
  VEC_SORT(&placed, compare_placed);
  uint64_t end = 0;
  for (size_t i = placed.count; i-- > 0;) {
    const Place here = placed.items[i].place;
    const Place *next = i + 1 < placed.count ? &placed.items[i + 1].place : NULL;
    if (!next || next->section != here.section)
      end = contents->sections.items[here.section].size;
    else if (next->offset != here.offset)
      end = next->offset;
    if (placed.items[i].symbol->size == 0)
      placed.items[i].symbol->size = end - here.offset;
  }
}
