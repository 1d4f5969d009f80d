// A registration is its names and its registry. Names are what the program looks up, and stay. A
// registry's label does not: stripping leaves an address, and another compiler inlines another
// function. So registrations are paired by name, and labels only choose among namesakes, or keep
// apart two registries that both sides know by name.
#include "query/diff.h"

typedef enum Side {
  SIDE_OLD,
  SIDE_NEW
} Side;

typedef struct Item {
  const ListedRegistration *listed;
  const char *registry;
  bool is_paired;
} Item;

typedef VEC(Item *) Items;

typedef struct Namesakes {
  Items sides[2];
} Namesakes;

typedef struct Comparison {
  Arena *arena;
  Items items[2];
  Map labels[2];
  Map by_name;
  VEC(Namesakes *) groups;
  Map votes; // from an old and a new label to how many names have only that pair
} Comparison;

static size_t *counter(Arena *arena, Map *counters, const char *key) {
  void **slot = map_slot_str(arena, counters, key);
  *slot = *slot ? *slot : ARENA_NEW(arena, size_t);
  return *slot;
}

// Each standard library spells a type's name with a namespace of its own.
static const char *portable(Arena *arena, const char *text) {
  static const char *const noise[] = {"__1::", "__cxx11::", "__ndk1::", "[abi:cxx11]"};
  for (size_t i = 0; i < COUNT_OF(noise); i++)
    for (const char *at = strstr(text, noise[i]); at; at = strstr(text, noise[i]))
      text = str_format(arena, "%.*s%s", (int)(at - text), text, at + strlen(noise[i]));
  return text;
}

static const char *name_key(Arena *arena, const ListedRegistration *listed) {
  return portable(arena, strings_join(arena, &listed->names, "\n"));
}

static void add_item(Comparison *comparison, Side side, const ListedRegistration *listed) {
  Arena *arena = comparison->arena;
  Item *item = ARENA_NEW(arena, Item);
  *item = (Item){.listed = listed,
                 .registry = portable(arena, listed->registry ? listed->registry : "")};
  VEC_PUSH(arena, &comparison->items[side], item);
  map_add_str(arena, &comparison->labels[side], item->registry);
  void **slot = map_slot_str(arena, &comparison->by_name, name_key(arena, listed));
  if (!*slot) {
    *slot = ARENA_NEW(arena, Namesakes);
    VEC_PUSH(arena, &comparison->groups, *slot);
  }
  VEC_PUSH(arena, &((Namesakes *)*slot)->sides[side], item);
}

// A label with an address in it may be another registry's on the other side.
static bool is_name(const char *label) {
  return label && *label && !strstr(label, "0x");
}

static bool is_stable(const Comparison *comparison, const char *label) {
  return is_name(label) && map_get_str(&comparison->labels[SIDE_OLD], label) &&
         map_get_str(&comparison->labels[SIDE_NEW], label);
}

static size_t *votes_for(Comparison *comparison, const Item *old, const Item *new) {
  return counter(comparison->arena, &comparison->votes,
                 str_format(comparison->arena, "%s\n%s", old->registry, new->registry));
}

static void count_votes(Comparison *comparison) {
  VEC_EACH (group, &comparison->groups) {
    const Items *sides = (*group)->sides;
    if (sides[SIDE_OLD].count == 1 && sides[SIDE_NEW].count == 1)
      ++*votes_for(comparison, sides[SIDE_OLD].items[0], sides[SIDE_NEW].items[0]);
  }
}

// How sure it is that two labels are one registry's, from the surest down.
typedef enum Likeness {
  LIKE_BY_LABEL,
  LIKE_BY_OTHER_NAMES,
  LIKE_PERHAPS,
  LIKE_NOT
} Likeness;

static Likeness likeness_of(Comparison *comparison, const Item *old, const Item *new) {
  if (is_stable(comparison, old->registry) && is_stable(comparison, new->registry))
    return str_equal(old->registry, new->registry) ? LIKE_BY_LABEL : LIKE_NOT;
  return *votes_for(comparison, old, new) ? LIKE_BY_OTHER_NAMES : LIKE_PERHAPS;
}

// The unpaired items of one label. Those at the end are taken first.
typedef VEC(Items *) Piles;

static Piles pile_up(Arena *arena, const Items *items) {
  Piles piles = {0};
  Map by_label = {0};
  for (size_t i = items->count; i-- > 0;) {
    if (items->items[i]->is_paired)
      continue;
    void **slot = map_slot_str(arena, &by_label, items->items[i]->registry);
    if (!*slot) {
      *slot = ARENA_NEW(arena, Items);
      VEC_PUSH(arena, &piles, *slot);
    }
    VEC_PUSH(arena, (Items *)*slot, items->items[i]);
  }
  return piles;
}

static void pair_up(Comparison *comparison, const Items *olds, const Items *news) {
  const Piles left = pile_up(comparison->arena, olds);
  const Piles right = pile_up(comparison->arena, news);
  for (Likeness likeness = LIKE_BY_LABEL; likeness < LIKE_NOT; likeness++)
    VEC_EACH (old, &left)
      for (size_t i = 0; i < right.count && (*old)->count; i++) {
        Items *new = right.items[i];
        if (!new->count || likeness_of(comparison, VEC_LAST(*old), VEC_LAST(new)) != likeness)
          continue;
        for (; (*old)->count && new->count; (*old)->count--, new->count--)
          VEC_LAST(*old)->is_paired = VEC_LAST(new)->is_paired = true;
      }
}

// An entry without a text for a key goes by a symbol, and has no name once that is stripped.
static void pair_nameless(Comparison *comparison) {
  const Namesakes *nameless = map_get_str(&comparison->by_name, "");
  if (!nameless)
    return;
  pair_up(comparison, &nameless->sides[SIDE_OLD], &comparison->items[SIDE_NEW]);
  pair_up(comparison, &comparison->items[SIDE_OLD], &nameless->sides[SIDE_NEW]);
}

typedef VEC(const ListedRegistration *) Listing;

// The changes so far. What changes in a library changes in all that load it, and is listed once.
typedef struct Ledger {
  Arena *arena;
  Changes sides[2];
  Map places; // from a change's key to one more than its index
} Ledger;

static void record(Ledger *ledger, Comparison *comparison, Side side, const char *program) {
  Arena *arena = ledger->arena;
  Map repeats = {0};
  VEC_EACH (item, &comparison->items[side]) {
    if ((*item)->is_paired)
      continue;
    const char *key =
        str_format(arena, "%d %s\n%s", side, (*item)->registry, name_key(arena, (*item)->listed));
    size_t *place = counter(arena, &ledger->places,
                            str_format(arena, "%zu %s", ++*counter(arena, &repeats, key), key));
    if (!*place) {
      VEC_PUSH(arena, &ledger->sides[side], (Change){.registration = *(*item)->listed});
      *place = ledger->sides[side].count;
    }
    if (program)
      VEC_PUSH(arena, &ledger->sides[side].items[*place - 1].programs, program);
  }
}

static void compare(Ledger *ledger, const Listing sides[2], const char *program) {
  Comparison comparison = {.arena = arena_create()};
  for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
    VEC_EACH (listed, &sides[side])
      add_item(&comparison, side, *listed);
  count_votes(&comparison);
  VEC_EACH (group, &comparison.groups)
    pair_up(&comparison, &(*group)->sides[SIDE_OLD], &(*group)->sides[SIDE_NEW]);
  pair_nameless(&comparison);
  for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
    record(ledger, &comparison, side, program);
  arena_free(comparison.arena);
}

typedef struct Pool {
  Arena *arena;
  Listing listing;
  Map counts; // by name, and by name and registry
} Pool;

// A folder may hold one registrar as an object, in an archive and in a program. So a registration
// counts as often as in the one binary that has it most. Where its registry has no name, it is
// taken for a copy of any namesake.
static void add_to_pool(Pool *pool, const Binary *binary, bool labelled) {
  Arena *arena = pool->arena;
  Map own = {0};
  VEC_EACH (listed, &binary->registrations) {
    const char *name = str_format(arena, "\n%s", name_key(arena, listed));
    const size_t namesakes = ++*counter(arena, &own, name);
    if (is_name(listed->registry) != labelled)
      continue;
    const char *key = labelled ? str_format(arena, "%s%s", listed->registry, name) : name;
    size_t *pooled = counter(arena, &pool->counts, key);
    if ((labelled ? ++*counter(arena, &own, key) : namesakes) <= *pooled)
      continue;
    ++*pooled;
    *counter(arena, &pool->counts, name) += labelled;
    VEC_PUSH(arena, &pool->listing, listed);
  }
}

static Listing pool(Arena *arena, const Binaries *binaries, const Map *compared) {
  Pool pool = {.arena = arena};
  for (int pass = 0; pass < 2; pass++)
    VEC_EACH (binary, binaries)
      if (!binary->is_program || !map_get_str(compared, binary->name))
        add_to_pool(&pool, binary, pass == 0);
  return pool.listing;
}

// Programs of one name, from several folders, count as one.
static Map group_programs(Arena *arena, const Binaries *binaries) {
  Map groups = {0};
  VEC_EACH (binary, binaries) {
    if (!binary->is_program)
      continue;
    void **slot = map_slot_str(arena, &groups, binary->name);
    *slot = *slot ? *slot : ARENA_NEW(arena, Binaries);
    VEC_PUSH(arena, (Binaries *)*slot, *binary);
  }
  return groups;
}

static int compare_changes(const void *left, const void *right) {
  const Change *a = left;
  const Change *b = right;
  int order = str_compare(a->registration.registry, b->registration.registry);
  order = order ? order : strings_compare(&a->registration.names, &b->registration.names);
  order = order ? order : str_compare(a->registration.file, b->registration.file);
  return order ? order : str_compare(a->registration.member, b->registration.member);
}

Diff diff_compare(Arena *arena, const Binaries *before, const Binaries *after) {
  Ledger ledger = {.arena = arena};
  const Map programs[] = {group_programs(arena, before), group_programs(arena, after)};
  const Map none = {0};
  Map compared = {0};
  const bool are_several = before->count > 1 || after->count > 1;
  VEC_EACH (binary, before) {
    const Binaries *old = map_get_str(&programs[SIDE_OLD], binary->name);
    const Binaries *new = map_get_str(&programs[SIDE_NEW], binary->name);
    if (old && new &&map_add_str(arena, &compared, binary->name))
      compare(&ledger, (Listing[]){pool(arena, old, &none), pool(arena, new, &none)},
              are_several ? binary->name : NULL);
  }
  compare(&ledger, (Listing[]){pool(arena, before, &compared), pool(arena, after, &compared)},
          NULL);
  Diff diff = {.added = ledger.sides[SIDE_NEW], .removed = ledger.sides[SIDE_OLD]};
  VEC_SORT(&diff.added, compare_changes);
  VEC_SORT(&diff.removed, compare_changes);
  return diff;
}
