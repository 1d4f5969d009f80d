// The note advises taking code out, so every doubt counts for keeping it.
#include "rules/needless_keep.h"

#include "audit/survey.h"
#include "code/atom.h"
#include "code/runtime.h"
#include "link/family.h"

enum {
  MOST_ATOMS = 10000
};

// A framework may find any section that its author named through the section headers.
static bool is_found_by_section(Link *link, const Unit *unit, Object *object, uint32_t index) {
  static const char *const marks[] = {"fini_array", "dtors",   "mod_term", "objc",   "swift",
                                      ".CRT$XT",    ".CRT$XP", ".CRT$XL",  ".CRT$XI"};
  static const char *const usual[] = {".text", ".data",    ".rodata",   ".bss",     ".tdata",
                                      ".tbss", ".sdata",   ".sbss",     ".srodata", ".ldata",
                                      ".lbss", ".lrodata", ".note.gnu", NULL};
  const Section *section = &object_contents(object)->sections.items[index];
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    if (strstr(section->name, marks[i]))
      return true;
  if (section->kind == SECTION_OTHER || section->kind == SECTION_UNWIND ||
      section->stage != STAGE_NONE)
    return false;
  return section->retained || link_table(link, unit, index) ||
         (object->format == FORMAT_ELF && !str_starts_with_any(section->name, usual));
}

// What it takes to construct and destroy the object's own variables.
static bool is_housekeeping(const char *name) {
  static const char *const prefixes[] = {"_Zn",
                                         "_Zd",
                                         "??2",
                                         "??3",
                                         "mem",
                                         "strlen",
                                         "atexit",
                                         "_Unwind_",
                                         "__gxx_personality",
                                         "__stack_chk_",
                                         "_GLOBAL_OFFSET_TABLE_",
                                         NULL};
  const bool is_stream = str_starts_with(name, "_ZSt4c") || str_starts_with(name, "_ZSt5wc");
  return !is_stream && (runtime_is_name(name) || str_starts_with_any(name, prefixes));
}

// An initializer that registers nothing may still install a signal handler or fill a table.
static bool starts_something(Object *object) {
  const Contents *contents = object_contents(object);
  Reach reach = {.arena = arena_create(), .object = object};
  bool acts = false;
  VEC_EACH (initializer, &contents->initializers) {
    acts |= initializer->function.section == NO_INDEX;
    if (!acts)
      reach_add(&reach, initializer->function);
  }
  acts = acts || !reach_spread(&reach, MOST_ATOMS);
  CrossReferences mentions = {0};
  for (size_t i = 0; i < reach.atoms.count && !acts; i++) {
    atom_cross_references(reach.arena, object, reach.atoms.items[i], &mentions);
    VEC_EACH (mention, &mentions)
      acts |= mention->place.section == NO_INDEX && mention->symbol != NO_INDEX &&
              !is_housekeeping(
                  object_plain_name(object, contents->symbols.items[mention->symbol].name));
  }
  arena_free(reach.arena);
  return acts;
}

static bool is_exported(Link *link, const Unit *unit) {
  VEC_EACH (global, unit_globals(unit))
    if (global->definition != SYMBOL_UNDEFINED && link_exports(link, global->name) &&
        link_bind(link, NULL, global->name).unit == unit)
      return true;
  return false;
}

bool unit_acts_unasked(Audit *audit, const Unit *unit) {
  if (unit_is_toolchain(unit) || (unit->member && !unit_object(unit)))
    return false;
  const Trace *trace = survey_trace(audit->survey, unit);
  if (trace && trace->registrations.count)
    return true;
  if (unit_is_shared(unit))
    return false;
  Object *object = is_exported(audit->link, unit) ? NULL : unit_native(unit);
  if (!object || object->damaged || starts_something(object))
    return true;
  for (uint32_t i = 0; i < object_contents(object)->sections.count; i++)
    if (is_found_by_section(audit->link, unit, object, i))
      return true;
  return false;
}
