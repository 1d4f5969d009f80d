// Joining and condensing cargo.
#include "startup/cargo.h"

enum {
  MOST_CONDENSED_TARGETS = 8
};

void cargo_add(Arena *arena, Cargo *cargo, Item item) {
  cargo->has_text |= item.kind == ITEM_TEXT;
  cargo->has_code |= item.kind == ITEM_CODE;
  Item *added = cargo_extend(arena, cargo);
  if (added)
    *added = item;
}

void cargo_merge_flags(Cargo *cargo, const Cargo *more) {
  cargo->arguments |= more->arguments;
  cargo->has_text |= more->has_text;
  cargo->has_code |= more->has_code;
  cargo->has_own_data |= more->has_own_data;
  cargo->partial |= more->partial;
}

// Items never change once gathered, so the first cargo's are shared, not copied.
void cargo_append(Arena *arena, Cargo *cargo, const Cargo *more) {
  cargo_merge_flags(cargo, more);
  if (cargo->items.count == 0) {
    cargo->items = more->items;
    cargo->items.capacity = cargo->items.count;
    return;
  }
  const size_t old = cargo->items.count;
  const size_t added = more->items.count < MOST_ITEMS - old ? more->items.count : MOST_ITEMS - old;
  cargo->partial |= added < more->items.count;
  if (added == 0)
    return;
  Item *items = ARENA_ARRAY(arena, Item, old + added);
  memcpy(items, cargo->items.items, old * sizeof *items);
  memcpy(items + old, more->items.items, added * sizeof *items);
  cargo->items.items = items;
  cargo->items.count = cargo->items.capacity = old + added;
}

bool cargo_matters(const Cargo *cargo) {
  return cargo->has_text || cargo->has_code || cargo->has_own_data || cargo->arguments;
}

bool item_is_plain_string(const Item *item) {
  return item->kind == ITEM_TEXT &&
         (item->depth == 0 || (item->depth == 1 && item->field == 0 && !item->in_variable));
}

bool item_is_plain_name(const Item *item) {
  return item_is_plain_string(item) && item->wording == WORDING_NAME;
}

bool item_names_better(const Item *item, const Item *best) {
  if (item->is_leftover != best->is_leftover)
    return best->is_leftover;
  if (item->wording != best->wording)
    return item->wording < best->wording;
  if (item->depth != best->depth)
    return item->depth < best->depth;
  // Where calls put them in, the first call gave the name, whatever the order of the fields.
  return (item->carried || best->carried) && item->time < best->time;
}

static bool looks_like_array(const Cargo *cargo) {
  size_t pairs = 0;
  const Item *name = NULL;
  VEC_EACH (item, &cargo->items) {
    if (item->kind == ITEM_TEXT && item->wording == WORDING_NAME && item->holder &&
        (!name || item->field > name->field))
      name = item;
    else if (item->kind == ITEM_CODE && name && item->holder == name->holder &&
             item->field > name->field && item[-1].kind != ITEM_CODE)
      pairs++;
  }
  return pairs > 1;
}

static bool holds_target(const Item *items, size_t count, Target target) {
  for (size_t i = 0; i < count; i++)
    if (target_equal(items[i].target, target))
      return true;
  return false;
}

static uint64_t hash_of(const Item *item) {
  if (item->kind == ITEM_TEXT)
    return item->wording == WORDING_NAME ? hash_bytes(item->text, strlen(item->text)) : 0;
  return item->kind == ITEM_NUMBER ? item->number : 0;
}

Cargo *cargo_condense(Arena *arena, const Cargo *cargo, uint64_t step, uint32_t time) {
  Cargo *condensed = ARENA_NEW(arena, Cargo);
  *condensed = *cargo;
  condensed->is_array = looks_like_array(cargo);
  if (condensed->is_array)
    return condensed;
  Item items[MOST_CONDENSED_TARGETS + 2];
  size_t count = 0;
  const Item *name = NULL;
  VEC_EACH (item, &cargo->items) {
    step = hash_combine(step, hash_of(item));
    if (item->kind == ITEM_TEXT &&
        (!name || (item->argument == name->argument ? item_names_better(item, name)
                                                    : item->wording < name->wording)))
      name = item;
    else if ((item->kind == ITEM_CODE || item->kind == ITEM_DATA) &&
             count < MOST_CONDENSED_TARGETS && !holds_target(items, count, item->target))
      items[count++] = *item;
  }
  items[count++] = (Item){.kind = ITEM_NUMBER, .number = step};
  if (name) {
    items[count] = *name;
    items[count].carried = true;
    items[count++].time = name->carried ? name->time : time;
  }
  condensed->items.items = items;
  condensed->items.count = count;
  VEC_MOVE(arena, &condensed->items);
  return condensed;
}
