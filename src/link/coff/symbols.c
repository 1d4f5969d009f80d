// The symbol table: what a reference or a definition does to an entry. The two ways of searching
// archives are told here when a symbol becomes undefined.
#include "link/coff/state.h"

enum {
  LONGEST_ALIAS_CHAIN = 64
};

static bool has_default(const CoffEntry *entry) {
  return entry->weak.global || entry->fallback;
}

bool coff_keeps_default(const CoffLink *coff, const CoffEntry *entry) {
  return entry->weak.global && (!coff->traits.searches_in_place || entry->state == STATE_WEAK);
}

void coff_refer(CoffLink *coff, Name name, Reason reason) {
  CoffEntry *entry = coff_entry(coff, name);
  entry->required |= reason.kind == REASON_REFERENCE;
  if (entry->state >= STATE_UNDEFINED)
    return;
  // Once lld has a default for a symbol it looks no further, where GNU ld does.
  if (entry->state == STATE_WEAK && !coff->traits.searches_in_place)
    return;
  const bool is_lazy = entry->state == STATE_LAZY;
  entry->state = STATE_UNDEFINED;
  entry->wanted = reason;
  VEC_PUSH(coff->arena, &coff->undefined, name);
  if (coff->traits.searches_in_place)
    coff_notice_undefined(coff, entry);
  else if (is_lazy)
    coff_queue_member(coff, entry);
}

Name coff_intern(CoffLink *coff, const char *symbol) {
  const Name name = names_find(coff->names, symbol);
  return name ? name
              : names_intern_str(coff->names, str_copy(loader_arena(coff->link->loader), symbol));
}

void coff_want(CoffLink *coff, const char *symbol, bool required, const Unit *asker) {
  const Name name = coff_intern(coff, symbol);
  VEC_PUSH(coff->arena, &coff->roots, name);
  coff_refer(coff, name, (Reason){asker ? REASON_REFERENCE : REASON_OPTION, asker, name});
  coff_entry(coff, name)->required |= required;
  coff_entry(coff, name)->demanded |= required;
}

static void add_duplicate(CoffLink *coff, Name name, const Unit *first, const Unit *second) {
  if (!coff->options.duplicates_allowed)
    VEC_PUSH(coff->arena, &coff->faults,
             (Fault){FAULT_DUPLICATE, names_text(coff->names, name), first, second});
}

// Only lld-link objects to a second default, and takes it if forced. MinGW's weak functions have
// one each, and the first stands.
static void add_weak(CoffLink *coff, CoffEntry *entry, Definer weak, const CoffExternal *external) {
  if (entry->state <= STATE_LAZY)
    entry->state = STATE_WEAK;
  if (has_default(entry)) {
    const Name earlier = entry->weak.global ? entry->default_name : entry->fallback;
    if (coff->traits.mingw || entry_is_defined(entry) || !external->default_name ||
        external->default_name == earlier)
      return;
    add_duplicate(coff, external->name, entry->weak.unit ? entry->weak.unit : weak.unit, weak.unit);
  }
  entry->weak = weak;
  entry->fallback = external->fallback;
  entry->default_name = external->default_name;
}

// Whether two COMDAT copies can be merged.
static bool copies_agree(const CoffLink *coff, const CoffExternal *old, const CoffExternal *new) {
  if (old->selection <= COFF_SELECT_ONLY || new->selection <= COFF_SELECT_ONLY)
    return false;
  const bool sized = old->selection == COFF_SELECT_SAME_SIZE || old->selection == COFF_SELECT_EXACT;
  return coff->traits.mingw || !sized || old->section == NO_INDEX || new->section == NO_INDEX ||
         old->section_size == new->section_size;
}

static bool replaces(CoffLink *coff, const CoffEntry *entry, Definer definer,
                     const CoffExternal *new) {
  const CoffExternal *old = &entry->external;
  if (entry->state != STATE_DEFINED)
    return true;
  if (!entry->definer.global) // an assignment on the line
    return false;
  const bool was_import = entry->definer.unit && unit_is_shared(entry->definer.unit);
  if (was_import && !coff->traits.searches_in_place && definer.unit &&
      !unit_is_shared(definer.unit))
    return true;
  const bool both_absolute = entry->definer.global->definition == SYMBOL_ABSOLUTE &&
                             definer.global->definition == SYMBOL_ABSOLUTE;
  if (!copies_agree(coff, old, new)) {
    if (!both_absolute && entry->definer.unit && definer.unit)
      add_duplicate(coff, new->name, entry->definer.unit, definer.unit);
    return false;
  }
  return !coff->traits.searches_in_place && new->section_size > old->section_size &&
         (old->selection == COFF_SELECT_LARGEST || new->selection == COFF_SELECT_LARGEST);
}

static void add_definition(CoffLink *coff, Definer definer, const CoffExternal *external) {
  CoffEntry *entry = coff_entry(coff, external->name);
  const bool common = definer.global->definition == SYMBOL_COMMON;
  if (common ? entry_is_defined(entry) : !replaces(coff, entry, definer, external))
    return;
  entry->state = common ? STATE_COMMON : STATE_DEFINED;
  entry->definer = definer;
  entry->external = *external;
}

static void add_global(CoffLink *coff, const Unit *unit, Object *object, const Global *global) {
  const CoffExternal external = coff_external(object, global);
  CoffEntry *entry = coff_entry(coff, external.name);
  if (external.weak) {
    add_weak(coff, entry, (Definer){unit, global}, &external);
  } else if (global->definition != SYMBOL_UNDEFINED) {
    add_definition(coff, (Definer){unit, global}, &external);
  } else {
    // GNU ld renames a wrapped reference at once; lld first resolves it as it stands.
    const Name name =
        coff->traits.searches_in_place && entry->wrapper ? entry->wrapper : external.name;
    coff_refer(coff, name, (Reason){REASON_REFERENCE, unit, name});
  }
}

static void check_machine(CoffLink *coff, const Object *object) {
  coff->underscored |= object->underscored;
  if (coff_is_hybrid(object))
    problems_add(&coff->link->problems, coff->link->command->output, NULL,
                 "the symbol rules of ARM64EC are not modelled");
  if (object->machine == MACHINE_OTHER)
    return;
  if (!coff->model_object)
    coff->model_object = object;
  if (object->machine == coff->model_object->machine)
    return;
  problems_add(&coff->link->problems, object->file, object->member,
               "it is built for another machine than %s", coff->model_object->file);
  VEC_PUSH(coff->arena, &coff->faults, (Fault){.kind = FAULT_REFUSED, .subject = object->file});
}

// Only lld can drop an import again, and only that of a short member, which names its DLL.
static const Unit *use_import(CoffLink *coff, const LoadRequest *request, const Object *stub) {
  Dll *dll = input_file_dll(coff, request->input_file, request->position);
  if (!dll)
    return NULL;
  if (dll->cause.kind == REASON_NONE)
    dll->cause = request->reason;
  dll->pinned |= coff->traits.searches_in_place || !stub->dynamic.soname;
  return dll->unit;
}

Object *coff_load(CoffLink *coff, const LoadRequest *request) {
  InputFile *input_file = request->input_file;
  Object *object = input_file_object(input_file, request->position);
  Unit *unit = input_file->units[request->position];
  input_file->taken[request->position] = true;
  if (unit) {
    unit_keep(unit, input_file->input, request->reason);
    VEC_PUSH(coff->arena, &coff->loaded, unit);
  }
  if (!object)
    return NULL;
  if (object->format != FORMAT_COFF && object->lto != LTO_BITCODE) {
    problems_add(&coff->link->problems, object->file, object->member, "it is no COFF object");
    return NULL;
  }
  if (unit && object->lto == LTO_GCC_SLIM && !coff->traits.searches_in_place) {
    unit->ignored_ir = true;
    return NULL;
  }
  check_machine(coff, object);
  const Unit *definer = unit ? unit : use_import(coff, request, object);
  VEC_EACH (global, object_globals(object))
    add_global(coff, definer, object, global);
  return object;
}

static bool is_undefined(CoffLink *coff, Name name) {
  const CoffEntry *entry = coff_entry(coff, name);
  return entry->state == STATE_UNDEFINED && !coff_keeps_default(coff, entry);
}

static void define_import(CoffLink *coff, Dll *dll, const Global *global, const char *symbol) {
  const Name name = coff_intern(coff, symbol);
  const SymbolState state = coff_entry(coff, name)->state;
  if (state < STATE_COMMON && (state != STATE_WEAK || coff->traits.searches_in_place))
    add_definition(coff, (Definer){dll->unit, global},
                   &(CoffExternal){.name = name, .section = NO_INDEX});
}

// As in an import library, a variable has only a slot.
static void import_if_wanted(CoffLink *coff, Dll *dll, const Global *global) {
  const char *symbol = coff_decorate(coff, names_text(coff->names, global->name));
  const char *slot = str_format(coff->arena, COFF_IMPORT_PREFIX "%s", symbol);
  Name wanted = names_find(coff->names, slot);
  wanted = is_undefined(coff, wanted) ? wanted : names_find(coff->names, symbol);
  if (!is_undefined(coff, wanted))
    return;
  if (dll->cause.kind == REASON_NONE)
    dll->cause = coff_entry(coff, wanted)->wanted;
  dll->pinned |= coff->traits.searches_in_place;
  define_import(coff, dll, global, slot);
  if (global->type != TYPE_DATA)
    define_import(coff, dll, global, symbol);
}

void coff_import_directly(CoffLink *coff) {
  VEC_EACH (input_file, &coff->input_files) {
    Object *object = (*input_file)->file->object;
    if (!object || object->kind == OBJECT_STUB || !(*input_file)->dlls.count)
      continue;
    VEC_EACH (global, object_globals(object))
      if (global->definition != SYMBOL_UNDEFINED)
        import_if_wanted(coff, (*input_file)->dlls.items[0], global);
  }
}

Name coff_import_twin(CoffLink *coff, Name name) {
  const char *text = names_text(coff->names, name);
  const char *plain = str_after(text, COFF_IMPORT_PREFIX);
  return names_find(coff->names,
                    plain ? plain : str_format(coff->arena, COFF_IMPORT_PREFIX "%s", text));
}

Definer coff_definer(CoffLink *coff, Name name) {
  const CoffEntry *entry = coff_entry(coff, name);
  if (entry->wrapper)
    name = entry->wrapper;
  for (int i = 0; i < LONGEST_ALIAS_CHAIN && name; i++, name = entry->fallback) {
    entry = coff_entry(coff, name);
    if (entry_is_defined(entry) && entry->definer.global)
      return entry->definer;
    if (coff_keeps_default(coff, entry) && entry->weak.global->definition == SYMBOL_DEFINED)
      return entry->weak;
    const CoffEntry *twin = coff_entry(coff, coff_import_twin(coff, name));
    if (entry_is_defined(twin) && !coff_keeps_default(coff, entry) && !entry->fallback)
      return twin->definer;
  }
  return (Definer){0};
}
