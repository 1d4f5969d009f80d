#include "rules/copies.h"

#include "code/runtime.h"

const Unit *module_of(const Survey *survey, Target target) {
  const Unit *unit = scope_unit_of(survey->scope, target.object);
  return unit && unit_is_shared(unit) ? unit : NULL;
}

const char *module_name(const Survey *survey, Target target) {
  const Unit *library = module_of(survey, target);
  return library ? library->file : survey->link->command->output;
}

bool copies_are_one_variable(Target a, Target b) {
  return str_starts_with(a.name, "_ZZ") || target_symbol(a)->binding != BINDING_LOCAL ||
         (target_symbol(b) && target_symbol(b)->binding != BINDING_LOCAL) ||
         (str_starts_with(a.name, "_ZN") && !strstr(a.name, "_GLOBAL__N"));
}

const char *copy_why_unmerged(const Survey *survey, Target definition) {
  const Symbol *symbol = target_symbol(definition);
  const char *module = module_name(survey, definition);
  if (!symbol || symbol->binding == BINDING_LOCAL || symbol->visibility != VISIBILITY_DEFAULT)
    return str_format(
        survey->arena,
        "%s does not export its copy (hidden visibility, a version script, or a static variable)",
        module);
  if (definition.object->dynamic.symbolic && definition.object->format == FORMAT_MACHO)
    return str_format(survey->arena,
                      "%s binds to its own copy, as Mach-O images do unless it is weak", module);
  if (definition.object->dynamic.symbolic)
    return str_format(survey->arena, "%s was linked with -Bsymbolic, so it binds to its own copy",
                      module);
  return NULL;
}

// Every module has the toolchain's: completed.0, __dso_handle, DW.ref.*, and guards.
static bool is_users_variable(Object *object, const Symbol *symbol) {
  if (symbol->type != TYPE_DATA || !symbol->size || symbol->place.section == NO_INDEX ||
      object_contents(object)->sections.items[symbol->place.section].kind != SECTION_DATA)
    return false;
  const char *name = object_plain_name(object, symbol->name);
  return !strchr(name, '.') && !str_starts_with(name, "__") && !name_is_guard(name) &&
         !runtime_is_name(name);
}

static bool has_module(const Survey *survey, const Targets *copies, Target copy) {
  VEC_EACH (known, copies)
    if (module_of(survey, *known) == module_of(survey, copy))
      return true;
  return false;
}

static Target definition_in_output(Survey *survey, const char *symbol) {
  const Name name = names_find(loader_names(survey->link->loader), symbol);
  const Definer definer = name == NO_NAME ? (Definer){0} : link_bind(survey->link, NULL, name);
  Object *object = definer.unit && definer.global && !unit_is_shared(definer.unit)
                       ? scope_enter(survey->scope, definer.unit)
                       : NULL;
  return object ? scope_bind_global(survey->scope, object, definer.global) : (Target){0};
}

typedef VEC(Targets *) Namesakes;

// An exported variable counts as the copy that its library binds to.
static void add_library(Survey *survey, Object *object, Map *by_name, Namesakes *all) {
  const Contents *contents = object_contents(object);
  for (uint32_t i = 0; i < contents->symbols.count; i++) {
    const Symbol *symbol = &contents->symbols.items[i];
    if (!is_users_variable(object, symbol) ||
        (symbol->global == NO_INDEX && symbol->binding != BINDING_LOCAL))
      continue;
    void **slot = map_slot_str(survey->arena, by_name, symbol->name);
    if (!*slot) {
      VEC_PUSH(survey->arena, all, *slot = ARENA_NEW(survey->arena, Targets));
      const Target own = definition_in_output(survey, symbol->name);
      if (target_symbol(own))
        targets_add_once(survey->arena, *slot, own);
    }
    const Target copy = scope_bind(survey->scope, object, i);
    if (copy.name && target_symbol(copy) && !has_module(survey, *slot, copy))
      targets_add_once(survey->arena, *slot, copy);
  }
}

Copies copies_find(Survey *survey) {
  Map by_name = {0};
  Namesakes all = {0};
  VEC_EACH (unit, &survey->link->units) {
    const Object *object = (*unit)->loaded && unit_is_shared(*unit) && !unit_is_toolchain(*unit)
                               ? unit_object(*unit)
                               : NULL;
    if (object && object->kind != OBJECT_STUB && !image_is_large(object))
      add_library(survey, scope_enter(survey->scope, *unit), &by_name, &all);
  }
  Copies copies = {0};
  VEC_EACH (namesakes, &all)
    if ((*namesakes)->count > 1)
      VEC_PUSH(survey->arena, &copies, **namesakes);
  return copies;
}
