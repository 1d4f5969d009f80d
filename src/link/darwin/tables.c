// Which sections the program walks as tables. There are two ways to find one: the linker's symbols
// section$start$SEGMENT$name and section$end$..., or getsectiondata() and its older relatives,
// which take the names as strings.
#include "link/darwin/state.h"

static const char *const SECTION_FINDERS[] = {"_getsectiondata",
                                              "_getsectbyname",
                                              "_getsectdata",
                                              "_getsectbynamefromheader_64",
                                              "_getsectdatafromheader_64",
                                              "_getsectdatafromFramework",
                                              NULL};

enum {
  LONGEST_SECTION_NAME = 16
};

static void add_table(Darwin *darwin, const char *name) {
  *map_slot_str(darwin->arena, darwin->tables, name) = darwin;
}

static void add_bounded_tables(Darwin *darwin) {
  VEC_EACH (name, &darwin->referenced) {
    const char *text = names_text(darwin->names, *name);
    const char *rest = str_after(text, "section$start$");
    rest = rest ? rest : str_after(text, "section$end$");
    const char *dollar = rest ? strchr(rest, '$') : NULL;
    if (dollar)
      add_table(darwin,
                str_format(darwin->arena, "%.*s,%s", (int)(dollar - rest), rest, dollar + 1));
  }
}

static bool imports_any(const Unit *unit, const NameList *names) {
  const Globals *globals = unit_globals(unit);
  VEC_EACH (global, globals)
    VEC_EACH (name, names)
      if (global->name == *name && global->definition == SYMBOL_UNDEFINED)
        return true;
  return false;
}

static void add_short_strings(Darwin *darwin, Bytes bytes) {
  for (uint64_t at = 0; at < bytes.size;) {
    const char *text = bytes_string(bytes, at);
    const size_t length = text ? strlen(text) : bytes.size;
    if (text && length <= LONGEST_SECTION_NAME && !strchr(text, ','))
      add_table(darwin, text);
    at += length + 1;
  }
}

// Any short string of a unit that calls one of those functions may be the name that it passes.
static void add_named_tables(Darwin *darwin) {
  NameList finders = {0};
  for (const char *const *finder = SECTION_FINDERS; *finder; finder++)
    VEC_PUSH(darwin->arena, &finders, darwin_name(darwin, *finder));
  VEC_EACH (unit, &darwin->link->units) {
    if (!(*unit)->loaded || unit_object(*unit)->kind == OBJECT_STUB ||
        !imports_any(*unit, &finders))
      continue;
    Object *object = unit_native(*unit);
    if (!object)
      continue;
    VEC_EACH (section, &object_contents(object)->sections)
      if (str_equal(section->name, "__TEXT,__cstring"))
        add_short_strings(darwin, section->bytes);
  }
}

const char *darwin_table(Link *link, const Unit *unit, uint32_t section) {
  Darwin *darwin = link->state;
  Object *object = unit_is_shared(unit) ? NULL : unit_native(unit);
  if (!object || section >= object_contents(object)->sections.count)
    return NULL;
  const Section *home = &object_contents(object)->sections.items[section];
  if (object->format != FORMAT_MACHO || home->stage != STAGE_NONE ||
      !macho_section_could_be_table(home))
    return NULL;
  const char *comma = strchr(home->name, ',');
  if (!darwin->tables) {
    darwin->tables = ARENA_NEW(darwin->arena, Map);
    add_bounded_tables(darwin);
    add_named_tables(darwin);
  }
  return map_get_str(darwin->tables, home->name) || map_get_str(darwin->tables, comma + 1)
             ? home->name
             : NULL;
}
