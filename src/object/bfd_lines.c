// libbfd is opened on an object when a line is first asked of it.
#include "object/libbfd.h"

#include "object/bfd_lines.h"

#include "base/map.h"
#include "object/bfd_debug_links.h"
#include "object/cache.h"
#include "object/reader.h"
#include "object/source_path.h"

typedef struct BfdFile {
  Bytes bytes;
  bfd *file; // NULL if there is nothing to read
  asymbol **symbols;
  Map by_name;
  asection **sections; // by our index; NULL where libbfd has none
} BfdFile;

static void close_file(void *file) {
  bfd_close(file);
}

static bool may_have_lines(Object *object) {
  const char *sign = object->format == FORMAT_COFF ? ".debug_line" : ".gnu_debuglink";
  VEC_EACH (section, &object_contents(object)->sections)
    if (str_equal(section->name, sign))
      return debug_links_are_harmless(object);
  return false;
}

// libbfd hides the sections that it takes for tables, and keeps the order of the rest except
// around groups. Their position in the file is the one thing that both sides agree on.
static void match_sections(Arena *arena, Object *object, BfdFile *info) {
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

static bool read_symbols(Arena *arena, BfdFile *info) {
  const long size = bfd_get_symtab_upper_bound(info->file);
  if (size < 0 || (size_t)size > info->bytes.size)
    return false;
  info->symbols = ARENA_ARRAY(arena, asymbol *, (size_t)size / sizeof(asymbol *) + 1);
  const long count = bfd_canonicalize_symtab(info->file, info->symbols);
  for (long i = 0; i < count; i++)
    *map_slot_str(arena, &info->by_name, info->symbols[i]->name) = info->symbols[i];
  return count >= 0;
}

static void open_file(Object *object, BfdFile *info) {
  info->bytes = object->bytes;
  bfd *file = libbfd_open(object->file, NULL, &info->bytes);
  if (!file)
    return;
  loader_on_free(object->loader, close_file, file);
  file->flags |= BFD_DECOMPRESS;
  info->file = file;
  Arena *arena = loader_arena(object->loader);
  if (libbfd_is_object(file) && read_symbols(arena, info))
    match_sections(arena, object, info);
  else
    info->file = NULL;
}

// NULL if the object has none that libbfd can read.
static const BfdFile *file_of(Object *object) {
  ObjectCache *cache = object->cache;
  if (!cache->bfd_file) {
    cache->bfd_file = ARENA_NEW(loader_arena(object->loader), BfdFile);
    if (may_have_lines(object))
      open_file(object, cache->bfd_file);
  }
  return cache->bfd_file->file ? cache->bfd_file : NULL;
}

static SourceLine source_line(Object *object, const char *path, unsigned line) {
  if (!path || !line)
    return (SourceLine){0};
  return (SourceLine){source_path(loader_arena(object->loader), NULL, path), line};
}

// gcc calls this function, which constructs a file's statics, from the file's last line.
static bool is_made_by_compiler(const char *function) {
  return function && strstr(function, "__static_initialization_and_destruction");
}

SourceLine libbfd_code_line(Object *object, Place place) {
  const BfdFile *info = file_of(object);
  const char *path = NULL;
  const char *function = NULL;
  unsigned line = 0;
  if (!info || !info->sections[place.section] ||
      !bfd_find_nearest_line(info->file, info->sections[place.section], info->symbols, place.offset,
                             &path, &function, &line))
    return (SourceLine){0};
  SourceLine outermost = source_line(object, path, line);
  while (!is_made_by_compiler(function) &&
         bfd_find_inliner_info(info->file, &path, &function, &line))
    if (path && line)
      outermost = source_line(object, path, line);
  return outermost;
}

SourceLine libbfd_symbol_line(Object *object, const Symbol *symbol) {
  const BfdFile *info = file_of(object);
  asymbol *known = info ? map_get_str(&info->by_name, symbol->name) : NULL;
  const char *path = NULL;
  unsigned line = 0;
  if (!known || known->value != symbol->place.offset ||
      !bfd_find_line(info->file, info->symbols, known, &path, &line))
    return (SourceLine){0};
  return source_line(object, path, line);
}
