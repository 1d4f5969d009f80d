#include "registration/category.h"

// The selectors are names too, since "unrecognized selector" is how the loss shows itself.
static Strings names_of(Arena *arena, const Category *category) {
  Strings names = {0};
  VEC_PUSH(arena, &names, str_format(arena, "%s(%s)", category->class_name, category->name));
  strings_append(arena, &names, &category->selectors);
  return names;
}

void categories_register(Arena *arena, Scope *scope, Object *object, Registrations *registrations) {
  VEC_EACH (category, &object_contents(object)->categories) {
    if (category->class_symbol == NO_INDEX || category->selectors.count == 0)
      continue;
    const Target class = scope_bind(scope, object, category->class_symbol);
    if (!class.object && !class.name)
      continue;
    Registration registration = {
        .object = object,
        .entry = category->entry,
        .texts = names_of(arena, category),
        .receiver = {.name = str_format(arena, "the Objective-C class %s", category->class_name)},
        .site = target_at(object, category->first_method),
        .variable = class,
        .is_certain = true};
    VEC_PUSH(arena, &registration.payload, target_at(object, category->record));
    VEC_PUSH(arena, registrations, registration);
  }
}
