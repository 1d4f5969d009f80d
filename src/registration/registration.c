// A registration in the words of its source code.
#include "registration/registration.h"

#include "base/path.h"
#include "code/runtime.h"
#include "registration/registry.h"

static bool is_generated(const char *name) {
  static const char *const prefixes[] = {"_GLOBAL__",
                                         "__cxx_global_",
                                         "_Z41__static_initialization",
                                         "_ZL41__static_initialization",
                                         "??__E",
                                         ".L",
                                         "l_",
                                         "L_",
                                         "ltmp",
                                         "__sti_",
                                         "$",
                                         "__unnamed",
                                         "_ZStL8__ioinit",
                                         "__dso_handle",
                                         NULL};
  return !name || name[0] == '.' || str_starts_with_any(name, prefixes);
}

static const char *without(Arena *arena, const char *text, const char *part) {
  for (const char *at = strstr(text, part); at; at = strstr(text, part))
    text = str_format(arena, "%.*s%s", (int)(at - text), text, at + strlen(part));
  return text;
}

// gcc names the clones that it makes "f.isra.0" and the like.
const char *symbol_readable(Arena *arena, const char *name) {
  const char *text = demangle(arena, str_copy_n(arena, name, strcspn(name, ".")), DETAIL_NAME);
  static const char *const noise[] = {"(anonymous namespace)::", "vtable for ", "typeinfo for ",
                                      "typeinfo name for ",      "::`vftable'", "[abi:cxx11]"};
  for (size_t i = 0; i < COUNT_OF(noise); i++)
    text = without(arena, text, noise[i]);
  return text;
}

// A stripped library still has the mangled name of a class, two pointers away from its vtable.
static const char *class_of_vtable(Arena *arena, Target vtable) {
  Place place = vtable.place;
  for (int64_t step = -8; step <= 8; step += 16) {
    place.offset += (uint64_t)step;
    const Reference *pointer = object_reference_at(vtable.object, place);
    if (pointer && pointer->symbol != NO_INDEX)
      return object_contents(vtable.object)->symbols.items[pointer->symbol].name;
    if (!pointer || !object_place_of(vtable.object, (uint64_t)pointer->addend, &place))
      return NULL;
  }
  const char *name = bytes_string(
      object_contents(vtable.object)->sections.items[place.section].bytes, place.offset);
  return name ? str_format(arena, "_ZTV%s", name + (name[0] == '*')) : NULL;
}

// Lambdas and the standard library's wrappers say less than the class that they make.
static bool tells_little(const char *name) {
  return is_generated(name) || runtime_is_name(name) || strstr(name, "Ul") || strstr(name, "$_") ||
         strstr(name, "<lambda_");
}

static const char *own_class(Arena *arena, const Registration *registration) {
  VEC_EACH (target, &registration->payload) {
    if (target->object != registration->object || target_is_code(*target))
      continue;
    const char *name = target->name ? target->name : class_of_vtable(arena, *target);
    if (name && !runtime_is_name(name))
      return name;
  }
  return NULL;
}

// The class that a factory function makes: the last vtable that it installs.
static const char *class_made_by(Target function) {
  const Symbol *symbol = target_is_code(function) ? target_symbol(function) : NULL;
  if (!symbol || function.object->kind != OBJECT_RELOCATABLE)
    return NULL;
  const char *made = NULL;
  const References references =
      object_references_in(function.object, (Extent){symbol->place, symbol->size});
  VEC_EACH (reference, &references) {
    const Symbol *used = &object_contents(function.object)->symbols.items[reference->symbol];
    Place place = used->place;
    place.offset += (uint64_t)reference->addend;
    const char *name = used->type == TYPE_SECTION ? target_at(function.object, place).name
                                                  : object_plain_name(function.object, used->name);
    if (name && !runtime_is_name(name) &&
        (name_is_vtable(name) || (!made && name_is_constructor(name))))
      made = name;
  }
  return made;
}

static const char *first_telling(const Targets *targets) {
  VEC_EACH (target, targets)
    if (!tells_little(target->name))
      return target->name;
  return NULL;
}

// Generated data has dull names, but the function that registers it is named after it, even where a
// compiler has inlined that.
static const char *only_export(const Registration *registration) {
  Object *object = registration->object;
  VEC_EACH (target, &registration->payload)
    if (target->object == object)
      return NULL;
  if (registration->type.name || !registration->hands_variable ||
      object->kind != OBJECT_RELOCATABLE || !tells_little(target_whole(registration->site).name))
    return NULL;
  VEC_EACH (symbol, &object_contents(object)->symbols)
    if (symbol->binding == BINDING_STRONG && symbol->type == TYPE_FUNCTION &&
        symbol->place.section != NO_INDEX)
      return object_plain_name(object, symbol->name);
  return NULL;
}

Strings registration_symbols(Arena *arena, const Registration *registration) {
  const char *type =
      registration->type.name ? registration->type.name : own_class(arena, registration);
  VEC_EACH (function, &registration->payload)
    type = type ? type : class_made_by(*function);
  const char *site = target_whole(registration->site).name;
  const char *candidates[] = {type, first_telling(&registration->payload),
                              type ? NULL : first_telling(&registration->objects),
                              type || tells_little(site) ? NULL : site, only_export(registration)};
  Strings names = {0};
  for (size_t i = 0; i < COUNT_OF(candidates); i++)
    if (candidates[i] && (i != 1 || !type || !name_is_vtable(candidates[i])))
      strings_add_once(arena, &names, symbol_readable(arena, candidates[i]));
  // What one initializer adds to an older entry is one registration, as CppUnit's suites are.
  VEC_EACH (target, &registration->payload)
    if (registration->extends && target->object == registration->object &&
        !tells_little(target->name) && name_is_vtable(target->name))
      strings_add_once(arena, &names, symbol_readable(arena, target->name));
  return names;
}

static bool hands_only_that_of(const Registration *registration, Target function) {
  VEC_EACH (target, &registration->payload)
    if (target->object == registration->object || target->object != function.object)
      return false;
  return !registration->hands_variable && !registration->type.name;
}

bool registration_hands_nothing_own(const Registration *registration) {
  return hands_only_that_of(registration, registration->receiver);
}

// VTK_MODULE_INIT only asks a module's library to register its factory.
static const char *function_asked(const Registration *registration) {
  if (registration_hands_nothing_own(registration))
    return registration->receiver.name;
  return hands_only_that_of(registration, registration->callee) ? registration->callee.name : NULL;
}

static Strings texts_and_spelling(Arena *arena, const Registration *registration) {
  Strings names = {0};
  strings_append(arena, &names, &registration->texts);
  strings_add_once(arena, &names, registration->spelling);
  return names;
}

Strings registration_names(Arena *arena, const Registration *registration) {
  if (registration->texts.count)
    return registration->spelling ? texts_and_spelling(arena, registration) : registration->texts;
  Strings names = registration_symbols(arena, registration);
  if (!names.count && registration->payload.count && registration->payload.items[0].name)
    VEC_PUSH(arena, &names, symbol_readable(arena, registration->payload.items[0].name));
  const char *asked = function_asked(registration);
  if (!is_generated(asked))
    strings_add_once(arena, &names, symbol_readable(arena, asked));
  return names;
}

static bool is_word_character(char c) {
  return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static bool contains_word(const char *text, const char *word) {
  for (const char *at = strstr(text, word); at && *word; at = strstr(at + 1, word))
    if ((at == text || !is_word_character(at[-1]) || at[-1] == '_') &&
        !is_word_character(at[strlen(word)]) && at[strlen(word)] != ':')
      return true;
  return false;
}

bool registration_matches(Arena *arena, const Registration *registration, const char *name) {
  static const char *const separators[] = {".", "::", "/"};
  if (strings_contain(&registration->texts, name) ||
      strings_contain(&registration->contents, name) || str_equal(registration->spelling, name))
    return true;
  for (size_t i = 0; i < COUNT_OF(separators) && registration->texts.count > 1; i++)
    if (strstr(name, separators[i]) &&
        str_equal(strings_join(arena, &registration->texts, separators[i]), name))
      return true;
  if (registration->texts.count)
    return false;
  const Strings symbols = registration_names(arena, registration);
  VEC_EACH (symbol, &symbols)
    if (contains_word(*symbol, name))
      return true;
  return false;
}

// Where template arguments would fill the line, they are left out.
static const char *brief(Arena *arena, const char *name) {
  enum {
    LONGEST_NAME = 72
  };
  if (strlen(name) <= LONGEST_NAME)
    return name;
  VEC(char) kept = {0};
  size_t depth = 0;
  for (const char *at = name; *at; at++) {
    depth -= *at == '>' && depth > 0;
    if (depth == 0)
      VEC_PUSH(arena, &kept, *at);
    for (size_t dots = *at == '<' && depth++ == 0 ? 3 : 0; dots > 0; dots--)
      VEC_PUSH(arena, &kept, '.');
  }
  return str_copy_n(arena, kept.items, kept.count);
}

const char *registration_registry(Arena *arena, const Registration *registration) {
  if (registration->table)
    return registration->table;
  if (!is_generated(registration->receiver.name))
    return brief(arena, symbol_readable(arena, registration->receiver.name));
  const Target state = registration->variable;
  if (!is_generated(state.name))
    return brief(arena, symbol_readable(arena, state.name));
  if (!state.object)
    return "an unnamed registry";
  return str_format(arena, "the variable at %s+0x%llx in %s", target_section(state)->name,
                    (unsigned long long)state.place.offset,
                    state.object->member ? state.object->member : path_base(state.object->file));
}

static SourceLine declaration_of(Target variable) {
  const uint32_t symbol = object_symbol_at(variable.object, variable.place);
  return symbol == NO_INDEX ? (SourceLine){0} : object_symbol_line(variable.object, symbol);
}

SourceLine registration_source(const Registration *registration) {
  if (registration->table)
    return declaration_of((Target){.object = registration->object, .place = registration->entry});
  SourceLine line = {0};
  if (registration->site.object)
    line = object_code_line(registration->site.object, registration->site.place);
  VEC_EACH (variable, &registration->objects)
    if (!line.path && variable->object)
      line = declaration_of(*variable);
  return line;
}

bool registrations_share_registry(const Registration *a, const Registration *b) {
  if (a->table || b->table)
    return str_equal(a->table, b->table);
  return target_equal(a->variable, b->variable);
}

bool registration_is_exported(const Registration *registration) {
  const Symbol *symbol =
      registration->hands_variable ? target_symbol(registration->objects.items[0]) : NULL;
  return symbol && symbol->binding == BINDING_STRONG;
}

bool registration_is_hook(const Registration *registration) {
  const Symbol *variable = target_symbol(registration->variable);
  return !registration->texts.count && !registration->is_contained &&
         (!registration->extends || !registration->replaces) &&
         (!variable || variable->size <= 4 * (uint64_t)registration->object->pointer_size);
}

// Others can add to a global variable, and in a stripped image nothing tells a registry from a
// table.
bool registration_is_public(const Registration *registration) {
  if (!registration->is_private || (registration->registry && registration->registry->is_open))
    return true;
  const Symbol *variable = target_symbol(registration->variable);
  return registration->payload.count && registration->texts.count &&
         (variable ? variable->binding != BINDING_LOCAL
                   : registration->object->kind != OBJECT_RELOCATABLE);
}

bool registration_has_substance(const Registration *registration) {
  return registration->payload.count || registration->objects.count;
}

// Any file of a linked image may have filled it, and stripping is not to change the list.
static bool is_table_of_image(const Registration *registration) {
  return registration->object->kind != OBJECT_RELOCATABLE && registration->payload.count &&
         registration->texts.count;
}

bool registration_is_listed(const Registration *registration) {
  return (registration_is_public(registration) || is_table_of_image(registration)) &&
         !registration->is_setup &&
         (!registration->is_built_in || (registration->texts.count && registration->payload.count));
}
