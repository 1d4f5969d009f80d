// Sorting and searching with the program's own comparison.
#include "emulator/libc/table.h"

typedef struct Comparison {
  Address function;
  uint64_t context;
  bool context_first;
} Comparison;

static int32_t compare(Guest *guest, const Comparison *comparison, Address a, Address b) {
  const uint64_t arguments[] = {comparison->context, a, b, comparison->context};
  return (int32_t)known_result_of(guest, comparison->function,
                                  arguments + !comparison->context_first, 3);
}

// Stable, as glibc's is. It sorts the elements' addresses, and then moves each element once.
static void merge_sort(Guest *guest, const Comparison *comparison) {
  const Address base = argument(guest, 0);
  const uint64_t count = argument(guest, 1), size = argument(guest, 2);
  if (count < 2)
    return;
  guest_spend(guest, count >> 32 ? UINT64_MAX : count * 16);
  Address *order = ARENA_ARRAY(guest_scratch(guest), Address, (size_t)count);
  Address *merged = ARENA_ARRAY(guest_scratch(guest), Address, (size_t)count);
  for (size_t i = 0; i < count; i++)
    order[i] = base + i * size;
  for (uint64_t width = 1; width < count; width *= 2) {
    for (uint64_t start = 0; start < count; start += 2 * width) {
      const uint64_t middle = start + width < count ? start + width : count;
      const uint64_t end = middle + width < count ? middle + width : count;
      for (uint64_t to = start, left = start, right = middle; to < end; to++) {
        const bool takes_left =
            right == end ||
            (left < middle && compare(guest, comparison, order[left], order[right]) <= 0);
        merged[to] = order[takes_left ? left++ : right++];
      }
    }
    memcpy(order, merged, (size_t)count * sizeof *order);
  }
  const Address copy = allocate(guest, count * size);
  guest_copy(guest, copy, base, count * size);
  for (size_t i = 0; i < count; i++)
    if (order[i] != base + i * size)
      guest_copy(guest, base + i * size, copy + (order[i] - base), size);
  guest_free(guest, copy);
}

static void run_qsort(Guest *guest) {
  merge_sort(guest, &(Comparison){.function = argument(guest, 3)});
}

static void run_qsort_r(Guest *guest) {
  const bool is_apple = guest_format(guest) == FORMAT_MACHO;
  merge_sort(guest, &(Comparison){argument(guest, 3 + is_apple), argument(guest, 4 - is_apple),
                                  guest_format(guest) != FORMAT_ELF});
}

static void run_bsearch(Guest *guest) {
  const Comparison comparison = {.function = argument(guest, 4)};
  for (uint64_t low = 0, high = argument(guest, 2); low < high;) {
    const uint64_t middle = low + (high - low) / 2;
    const Address element = argument(guest, 1) + middle * argument(guest, 3);
    const int32_t order = compare(guest, &comparison, argument(guest, 0), element);
    if (!order) {
      return_word(guest, element);
      return;
    }
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return_word(guest, 0);
}

// ---- tsearch(), whose tree is not balanced here. A sanitizer's wrapper could not reach the real
// one.

enum {
  NODE_KEY,
  NODE_LEFT,
  NODE_RIGHT,
  NODE_WORDS
};

// The pointer that leads to the key's node, or would.
static Address find_link(Guest *guest) {
  const Comparison comparison = {.function = argument(guest, 2)};
  Address link = argument(guest, 1);
  for (Address node = 0; (node = load_word(guest, link));) {
    const int32_t order = compare(guest, &comparison, argument(guest, 0), load_word(guest, node));
    if (!order)
      break;
    link = field_address(guest, node, order < 0 ? NODE_LEFT : NODE_RIGHT);
  }
  return link;
}

static void run_tfind(Guest *guest) {
  return_word(guest, load_word(guest, find_link(guest)));
}

static void run_tsearch(Guest *guest) {
  const Address link = find_link(guest);
  if (!load_word(guest, link)) {
    const Address node = allocate(guest, field_address(guest, 0, NODE_WORDS));
    store_field(guest, node, NODE_KEY, argument(guest, 0));
    store_word(guest, link, node);
  }
  return_word(guest, load_word(guest, link));
}

// A node is visited before, between and after its children, and a leaf once.
static void run_twalk(Guest *guest) {
  enum {
    AFTER = 2,
    LEAF = 3
  };
  typedef struct Visit {
    Address node;
    uint64_t stage;
  } Visit;
  VEC(Visit) path = {0};
  if (argument(guest, 0))
    VEC_PUSH(guest_scratch(guest), &path, (Visit){argument(guest, 0), 0});
  while (path.count) {
    const Address node = VEC_LAST(&path).node;
    const bool is_leaf =
        !load_field(guest, node, NODE_LEFT) && !load_field(guest, node, NODE_RIGHT);
    const uint64_t stage = is_leaf ? LEAF : VEC_LAST(&path).stage++;
    guest_call(guest, argument(guest, 1), (const uint64_t[]){node, stage, path.count - 1}, 3);
    const Address child = stage < AFTER ? load_field(guest, node, NODE_LEFT + stage) : 0;
    if (child)
      VEC_PUSH(guest_scratch(guest), &path, (Visit){child, 0});
    path.count -= stage >= AFTER;
  }
}

static void run_insque(Guest *guest) {
  const Address element = argument(guest, 0), before = argument(guest, 1);
  const Address after = before ? load_word(guest, before) : 0;
  store_field(guest, element, 0, after);
  store_field(guest, element, 1, before);
  if (before)
    store_field(guest, before, 0, element);
  if (after)
    store_field(guest, after, 1, element);
}

const Model search_models[] = {
    FUNCTION("qsort", run_qsort),     FUNCTION("qsort_{r,s}", run_qsort_r),
    FUNCTION("bsearch", run_bsearch), FUNCTION("tfind", run_tfind),
    FUNCTION("tsearch", run_tsearch), FUNCTION("twalk", run_twalk),
    IF_MISSING("insque", run_insque), END_OF_MODELS};
