// The output's symbol table: which definition of a name wins, and which names the linker supplies.
#include "command/gnu/patterns.h"
#include "link/darwin/state.h"

static unsigned strength(const Global *global) {
  if (global->definition == SYMBOL_COMMON)
    return 1;
  return global->binding == BINDING_WEAK ? 2 : 3;
}

// Where ld64 lets a duplicate pass, the one that stands later on the line wins.
static void add_duplicate(Darwin *darwin, DarwinEntry *entry, Definer definer, uint32_t position,
                          bool visible) {
  VEC_PUSH(darwin->arena, &darwin->duplicates,
           (Duplicate){definer.global->name, entry->definer, definer, darwin->is_searching});
  const bool is_later = position == entry->position
                            ? definer.unit->index > entry->definer.unit->index
                            : position > entry->position;
  if (darwin->linker->forgives_dead_duplicates && is_later) {
    entry->definer = definer;
    entry->visible = visible;
    entry->position = position;
  }
}

static void define(Darwin *darwin, const DarwinMention *mention, Definer definer) {
  DarwinEntry *entry = darwin_entry(darwin, definer.global->name);
  const unsigned old = entry->definer.unit ? strength(entry->definer.global) : 0;
  const unsigned new = strength(definer.global);
  const bool visible =
      definer.global->visibility != VISIBILITY_HIDDEN && mention->linkage != LINKAGE_HIDDEN;
  // lld does not take back a dylib's count of uses when a common symbol replaces its definition.
  if (!old && definer.global->definition == SYMBOL_COMMON && entry->referenced && entry->chosen &&
      entry->chosen->global)
    entry->chosen->mention->users++;
  if (new > old) {
    entry->definer = definer;
    entry->visible = visible;
    entry->position = mention->position;
  } else if (new == old &&new < 3) {
    if (darwin->linker->prefers_visible_copy && visible && !entry->visible)
      entry->definer = definer;
    entry->visible |= visible;
  } else if (new == old) {
    add_duplicate(darwin, entry, definer, mention->position, visible);
  }
}

static void note_autolinks(Darwin *darwin, const Object *object) {
  if (darwin->options->no_autolink)
    return;
  const DarwinInputs wanted = darwin_autolinks(darwin->arena, &object->directives);
  VEC_EACH (input, &wanted)
    if (!strings_contain(&darwin->options->ignored_autolinks, input->name))
      VEC_PUSH(darwin->arena, &darwin->autolinks, *input);
}

// Both linkers pass over a file for another processor with only a warning.
static bool is_linkable(Darwin *darwin, const Unit *unit, const Object *object) {
  const char *architecture = darwin->link->command->architecture;
  const char *member = unit->member ? unit->member->name : NULL;
  if (object->lto != LTO_BITCODE &&
      (object->format != FORMAT_MACHO || object->kind != OBJECT_RELOCATABLE))
    problems_add(&darwin->link->problems, unit->file, member, "it is not a Mach-O object");
  else if (!macho_suits(object, architecture))
    problems_add(&darwin->link->problems, unit->file, member,
                 "it is not built for %s, so the linker ignores it", architecture);
  else
    return true;
  return false;
}

bool darwin_take(Darwin *darwin, DarwinMention *mention, Unit *unit, Reason reason) {
  bool *taken = &mention->taken[unit->index - mention->source->first];
  if (*taken)
    return false;
  *taken = true;
  const Object *object = unit_object(unit);
  if (!object || !is_linkable(darwin, unit, object))
    return false;
  unit_keep(unit, mention->input, reason);
  note_autolinks(darwin, object);
  const Globals *globals = unit_globals(unit);
  VEC_EACH (global, globals)
    if (global->definition != SYMBOL_UNDEFINED)
      define(darwin, mention, (Definer){unit, global});
  return true;
}

bool darwin_refer(Darwin *darwin, Name name, const Unit *referrer) {
  DarwinEntry *entry = darwin_entry(darwin, name);
  if (entry->referenced)
    return false;
  entry->referenced = true;
  entry->referrer = referrer;
  VEC_PUSH(darwin->arena, &darwin->referenced, name);
  return true;
}

Reason darwin_reason_for(Darwin *darwin, Name name) {
  const Unit *referrer = darwin_entry(darwin, name)->referrer;
  return (Reason){referrer ? REASON_REFERENCE : REASON_OPTION, referrer, name};
}

bool darwin_uses(const Unit *unit, const Global *reference) {
  return reference->symbol == NO_INDEX ||
         macho_symbol_is_used(unit_object(unit), reference->symbol);
}

bool darwin_linker_defines(const Darwin *darwin, const char *name) {
  static const char *const PREFIXES[] = {"section$start$",
                                         "section$end$",
                                         "segment$start$",
                                         "segment$end$",
                                         "___dtrace_",
                                         "_objc_msgSend$",
                                         NULL};
  static const char *const NAMES[] = {"___dso_handle",       "__mh_execute_header",
                                      "__mh_dylib_header",   "__mh_bundle_header",
                                      "__mh_preload_header", NULL};
  VEC_EACH (alias, &darwin->options->aliases)
    if (str_equal(alias->alias, name))
      return true;
  return str_starts_with_any(name, PREFIXES) || str_is_any(name, NAMES);
}

bool darwin_may_export(Darwin *darwin, Name name) {
  const DarwinEntry *entry = darwin_entry(darwin, name);
  if (!entry->definer.unit || !entry->visible)
    return false;
  const DarwinOptions *options = darwin->options;
  const char *text = names_text(darwin->names, name);
  if (options->restricts_exports)
    return patterns_match(options->exported, text, text) != MATCH_NONE;
  return patterns_match(options->unexported, text, text) == MATCH_NONE;
}
