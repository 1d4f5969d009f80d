// Each argument gives at most one name: the first and shallowest text in it that reads like one.
#include "startup/naming.h"

#include "code/runtime.h"
#include "startup/op.h"

typedef struct Items {
  const Item *first;
  const Item *end;
} Items;

// By argument: the text that is most likely a name, or NULL.
static void find_best_texts(Items items, const Item *bests[MAX_ARGUMENTS]) {
  for (size_t argument = 0; argument < MAX_ARGUMENTS; argument++)
    bests[argument] = NULL;
  for (const Item *item = items.first; item < items.end; item++) {
    if (item->kind != ITEM_TEXT || item->wording == WORDING_OTHER ||
        item->argument >= MAX_ARGUMENTS)
      continue;
    const Item **best = &bests[item->argument];
    if (!*best || item_names_better(item, *best))
      *best = item;
  }
}

static void choose_names(Arena *arena, Items items, Strings *names) {
  const Item *previous = NULL;
  const Item *bests[MAX_ARGUMENTS];
  find_best_texts(items, bests);
  for (size_t argument = 0; argument < MAX_ARGUMENTS; argument++) {
    const Item *item = bests[argument];
    if (!item || (previous && !item_is_plain_name(item)))
      continue;
    // What the method's own object holds is only a namespace for the name that it is given.
    if (previous && !item_is_plain_string(previous) && str_starts_with(item->text, previous->text))
      names->count--;
    strings_add_once(arena, names, str_copy_n(arena, item->text, wording_name_length(item->text)));
    previous = item;
  }
}

static uint64_t hash_text(const char *text) {
  return hash_bytes(text, strlen(text));
}

// A variable that other objects can name too may be a tag, such as a type's identity.
static bool may_be_tag(const Item *item, const Object *home) {
  const Symbol *symbol = target_symbol(item->target);
  return item->target.name &&
         (item->target.object != home || name_is_type_info(item->target.name) ||
          (symbol && symbol->binding != BINDING_LOCAL));
}

static bool has_code(Items items) {
  for (const Item *item = items.first; item < items.end; item++)
    if (item->kind == ITEM_CODE)
      return true;
  return false;
}

// A factory's registrar is no tag: its fields say all that there is, whatever it is called. Plain
// variables, such as two trace flags that one name switches on, stay apart.
static bool is_registrar(const Item *item, Items items, const char *receiver) {
  if (item->argument == 0 && item->depth == 0 && receiver && name_is_constructor(receiver))
    return true;
  for (const Item *field = item + 1;
       field < items.end && field->argument == item->argument && field->depth > item->depth;
       field++)
    if (field->kind == ITEM_TEXT)
      return true;
  return false;
}

static void add_to_key(Registration *registration, const Item *item, uint64_t constant) {
  registration->key = hash_combine(registration->key, constant);
  if (item->kind != ITEM_NUMBER || item->depth > 0)
    registration->bare_key = hash_combine(registration->bare_key, constant);
}

static void take_item(Arena *arena, const Item *item, Items items, Registration *registration) {
  if (item->kind == ITEM_NUMBER) {
    add_to_key(registration, item, item->number);
  } else if (item->kind == ITEM_TEXT) {
    if (item->wording == WORDING_NAME)
      add_to_key(registration, item, hash_text(item->text));
  } else if (item->kind == ITEM_CODE) {
    targets_add_once(arena, &registration->payload, item->target);
  } else {
    if (may_be_tag(item, registration->object) &&
        !(is_registrar(item, items, registration->receiver.name) && has_code(items)))
      add_to_key(registration, item, hash_text(item->target.name));
    if (name_is_type_info(item->target.name))
      registration->type = registration->type.name ? registration->type : item->target;
    else if (item->target.object == registration->object) {
      targets_add_once(arena, &registration->objects, item->target);
      registration->hands_variable = true;
    }
  }
}

static void add_registration(Arena *arena, Items items, const Registration *common,
                             Registrations *registrations) {
  enum {
    MOST_PARTS = 512
  };
  Registration registration = *common;
  registration.objects = (Targets){0};
  VEC_EACH (object, &common->objects)
    VEC_PUSH(arena, &registration.objects, *object);
  choose_names(arena, items, &registration.texts);
  for (const Item *item = items.first; item < items.end && item < items.first + MOST_PARTS; item++)
    take_item(arena, item, items, &registration);
  VEC_PUSH(arena, registrations, registration);
}

static bool is_field_of(const Item *item, const Item *other) {
  return item->holder == other->holder && item->argument == other->argument;
}

static const Item *field_at(const Item *from, Items items, ItemKind kind, uint32_t field) {
  for (const Item *item = from; item < items.end; item++) {
    if (is_field_of(item, from) && item->field > field)
      break;
    if (is_field_of(item, from) && item->field == field && item->kind == kind)
      return item;
  }
  return NULL;
}

// The items of `name`'s holder, and of all that they lead to.
static Items holder_span(Items items, const Item *name) {
  Items span = {name, name};
  while (span.first > items.first && span.first[-1].argument == name->argument &&
         (is_field_of(span.first - 1, name) || span.first[-1].depth > name->depth))
    span.first--;
  while (span.end < items.end && span.end->argument == name->argument &&
         (is_field_of(span.end, name) || span.end->depth > name->depth))
    span.end++;
  return span;
}

// Where an array of entries lies in its holder.
typedef struct Layout {
  uint32_t start;
  uint32_t size; // of an element; 0 if there is no array
} Layout;

// Whether `name` is in the first of several elements that each hold a name and code. On the stack,
// something else may stand before them.
static Layout layout_of(Items span, const Item *name) {
  const Item *code = span.first;
  while (code < span.end &&
         !(is_field_of(code, name) && (code->kind == ITEM_CODE || code->kind == ITEM_DATA)))
    code++;
  for (const Item *next = name + 1; code < span.end && next < span.end; next++) {
    const uint32_t size = next->field - name->field;
    const uint32_t low = code->field < name->field ? code->field : name->field;
    const uint32_t high = code->field + name->field - low;
    const uint32_t start = size > high || name->in_variable ? 0 : low;
    if (is_field_of(next, name) && next->kind == ITEM_TEXT && size > high - start &&
        next->wording == WORDING_NAME && field_at(code, span, code->kind, code->field + size))
      return (Layout){start, size};
  }
  return (Layout){0};
}

static void add_elements(Arena *arena, Items span, const Item *name, Layout layout,
                         const Registration *common, Registrations *registrations) {
  const Item *start = span.first;
  uint32_t element = 0;
  for (const Item *item = span.first; item < span.end; item++) {
    if (is_field_of(item, name) && item->field >= layout.start &&
        (item->field - layout.start) / layout.size != element) {
      add_registration(arena, (Items){start, item}, common, registrations);
      start = item;
      element = (item->field - layout.start) / layout.size;
    }
  }
  add_registration(arena, (Items){start, span.end}, common, registrations);
}

void registrations_from_cargo(Arena *arena, const Cargo *cargo, const Registration *common,
                              Registrations *registrations) {
  const Item *first = cargo->items.items;
  const Items items = {first, first ? first + cargo->items.count : NULL};
  Registration shared = *common;
  shared.key_is_whole = !cargo->partial;
  const Item *bests[MAX_ARGUMENTS];
  find_best_texts(items, bests);
  for (size_t argument = 0; argument < MAX_ARGUMENTS; argument++) {
    const Item *name = bests[argument];
    const Items span = name && name->depth > 0 ? holder_span(items, name) : (Items){0};
    const Layout layout = span.first ? layout_of(span, name) : (Layout){0};
    if (layout.size == 0)
      continue;
    for (const Item *item = items.first; item < span.first; item++)
      take_item(arena, item, items, &shared);
    shared.payload = (Targets){0};
    shared.key = shared.bare_key = 0;
    shared.is_element = true;
    add_elements(arena, span, name, layout, &shared, registrations);
    return;
  }
  add_registration(arena, items, &shared, registrations);
}
