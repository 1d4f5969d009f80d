// Source lines from debug information, through libbfd.
#include "object/libbfd.h"

#include "base/map.h"
#include "object/cache.h"
#include "object/describe.h"
#include "object/macho/macho.h"
#include "object/reader.h"

typedef struct DebugInfo {
  Bytes bytes;
  bfd *file; // NULL if there is nothing to read
  asymbol **symbols;
  asection **sections; // by our index; NULL where libbfd has none
} DebugInfo;

static void close_file(void *file) {
  bfd_close(file);
}

static bool has_line_table(const Contents *contents) {
  VEC_EACH (section, &contents->sections)
    if (str_equal(section->name, ".debug_line") || str_equal(section->name, ".zdebug_line") ||
        str_equal(section->name, "__DWARF,__debug_line"))
      return true;
  return false;
}

// libbfd hides the sections that it takes for tables, and keeps the order of the rest except
// around groups. Their position in the file is the one thing that both sides agree on.
static void match_sections(Arena *arena, Object *object, DebugInfo *info) {
  const Contents *contents = object_contents(object);
  Map by_position = {0};
  for (asection *section = info->file->sections; section; section = section->next)
    if (section->size && section->flags & SEC_HAS_CONTENTS)
      *map_slot(arena, &by_position, &section->filepos, sizeof section->filepos) = section;
  info->sections = ARENA_ARRAY(arena, asection *, contents->sections.count);
  for (size_t i = 0; i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    const file_ptr position = section->bytes.size ? section->bytes.data - object->bytes.data : -1;
    info->sections[i] = map_get(&by_position, &position, sizeof position);
  }
}

static bool read_symbols(Arena *arena, DebugInfo *info) {
  const long size = bfd_get_symtab_upper_bound(info->file);
  if (size < 0 || (size_t)size > info->bytes.size)
    return false;
  info->symbols = ARENA_ARRAY(arena, asymbol *, (size_t)size / sizeof(asymbol *) + 1);
  return bfd_canonicalize_symtab(info->file, info->symbols) >= 0;
}

static void open_debug_info(Object *object, DebugInfo *info) {
  info->bytes = object->format == FORMAT_MACHO ? macho_debug_image(object) : object->bytes;
  bfd *file = libbfd_open(object->file, NULL, &info->bytes);
  if (!file)
    return;
  loader_on_free(object->loader, close_file, file);
  file->flags |= BFD_DECOMPRESS;
  info->file = file;
  Arena *arena = loader_arena(object->loader);
  if (bfd_check_format(file, bfd_object) && read_symbols(arena, info))
    match_sections(arena, object, info);
  else
    info->file = NULL;
}

// NULL if the object has none that libbfd can read.
static const DebugInfo *debug_info(Object *object) {
  ObjectCache *cache = object->cache;
  if (!cache->debug_info) {
    cache->debug_info = ARENA_NEW(loader_arena(object->loader), DebugInfo);
    if (has_line_table(object_contents(object)))
      open_debug_info(object, cache->debug_info);
  }
  return cache->debug_info->file ? cache->debug_info : NULL;
}

static SourceLine source_line(Object *object, const char *path, unsigned line) {
  if (!path || !line)
    return (SourceLine){0};
  return (SourceLine){str_copy(loader_arena(object->loader), path), line};
}

SourceLine object_code_line(Object *object, Place place) {
  const DebugInfo *info = debug_info(object);
  if (!info || place.section >= object_contents(object)->sections.count ||
      !info->sections[place.section])
    return (SourceLine){0};
  const char *path = NULL;
  const char *function = NULL;
  unsigned line = 0;
  if (!bfd_find_nearest_line(info->file, info->sections[place.section], info->symbols, place.offset,
                             &path, &function, &line))
    return (SourceLine){0};
  SourceLine outermost = source_line(object, path, line);
  while (bfd_find_inliner_info(info->file, &path, &function, &line))
    if (path && line)
      outermost = source_line(object, path, line);
  return outermost;
}

SourceLine object_symbol_line(Object *object, uint32_t symbol) {
  const DebugInfo *info = debug_info(object);
  const Contents *contents = object_contents(object);
  if (!info || symbol >= contents->symbols.count)
    return (SourceLine){0};
  const Symbol *wanted = &contents->symbols.items[symbol];
  const char *path = NULL;
  unsigned line = 0;
  for (asymbol **known = info->symbols; *known; known++)
    if ((*known)->value == wanted->place.offset && str_equal((*known)->name, wanted->name) &&
        bfd_find_line(info->file, info->symbols, *known, &path, &line) && path && line)
      return source_line(object, path, line);
  return wanted->type == TYPE_FUNCTION ? object_code_line(object, wanted->place) : (SourceLine){0};
}
