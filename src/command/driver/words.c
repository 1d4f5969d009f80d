// A driver keeps the order of inputs, -l and -Wl, words, and the probe put a marker at each end of
// them. Between the markers the two lists are walked side by side, as a diff would.
#include "command/driver/words.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "command/driver/folder.h"
#include "command/driver/identity.h"
#include "command/driver/probe.h"

#include <string.h>

enum {
  LOOKAHEAD = 64
};

// A word for the linker, before its own response files are expanded.
typedef struct Passed {
  const char *text;
  uint32_t item;
} Passed;

typedef VEC(Passed) PassedList;

typedef struct Pairing {
  Arena *arena;
  Line *line;
  PassedList actual;
  size_t start; // the user's inputs are in [start, end) of `actual`
  size_t end;
} Pairing;

static bool keeps_order(const Line *line, const Item *item) {
  if (item->kind == ITEM_SOURCE || item->kind == ITEM_INPUT)
    return !line->syntax->moves_inputs;
  return item->kind == ITEM_LIST || item->kind == ITEM_ESCAPED;
}

static void add_passes(Arena *arena, const Line *line, size_t index, PassedList *list) {
  VEC_EACH (text, &line->items.items[index].passes)
    VEC_PUSH(arena, list, (Passed){*text, (uint32_t)index});
}

// Takes the markers out, and puts back the items that some of them stand for.
static void read_answer(Pairing *pairing, const Strings *answer) {
  pairing->end = SIZE_MAX;
  VEC_EACH (text, answer) {
    const char *marker = str_after(path_base(*text), MARKER);
    if (!marker) {
      VEC_PUSH(pairing->arena, &pairing->actual, (Passed){*text, NO_ITEM});
    } else if (str_equal(marker, "start")) {
      pairing->start = pairing->actual.count;
    } else if (str_equal(marker, "end")) {
      pairing->end = pairing->actual.count;
    } else {
      char *rest = NULL;
      const size_t first = strtoul(marker, &rest, 10);
      const size_t last = *rest ? strtoul(rest + 1, NULL, 10) : first;
      for (size_t i = first; i <= last && i < pairing->line->items.count; i++)
        add_passes(pairing->arena, pairing->line, i, &pairing->actual);
    }
  }
  if (pairing->end == SIZE_MAX || pairing->end < pairing->start)
    pairing->end = pairing->actual.count;
}

// How far ahead of `from` the list has `text`; SIZE_MAX if it is not near.
static size_t distance(const PassedList *list, size_t from, size_t end, const char *text) {
  for (size_t i = from; i < end && i < from + LOOKAHEAD; i++)
    if (str_equal(list->items[i].text, text))
      return i - from;
  return SIZE_MAX;
}

static void pair_in_order(Pairing *pairing) {
  PassedList expected = {0};
  for (size_t i = 0; i < pairing->line->items.count; i++)
    if (keeps_order(pairing->line, &pairing->line->items.items[i]))
      add_passes(pairing->arena, pairing->line, i, &expected);
  Passed *actual = pairing->actual.items;
  size_t at = pairing->start;
  for (size_t i = 0; i < expected.count; i++) {
    const Passed *wanted = &expected.items[i];
    const size_t extra = distance(&pairing->actual, at, pairing->end, wanted->text);
    const size_t missing =
        at < pairing->end ? distance(&expected, i, expected.count, actual[at].text) : SIZE_MAX;
    if (extra == 0 || extra < missing) {
      at += extra;
      actual[at++].item = wanted->item;
      continue;
    }
    VEC_PUSH(pairing->arena, &pairing->line->items.items[wanted->item].unseen, wanted->text);
    const bool renamed = missing == SIZE_MAX && pairing->end - at >= expected.count - i;
    at += renamed ? 1 : 0;
  }
}

static bool stands_at(const Pairing *pairing, size_t at, const Strings *passes) {
  for (size_t i = 0; i < passes->count; i++)
    if (at + i >= pairing->actual.count || pairing->actual.items[at + i].item != NO_ITEM ||
        !str_equal(pairing->actual.items[at + i].text, passes->items[i]))
      return false;
  return true;
}

// Options of one name keep their order, so each search starts where the last one ended.
static void pair_forwarded(Pairing *pairing) {
  size_t cursor = 0;
  const size_t count = pairing->actual.count;
  for (uint32_t index = 0; index < pairing->line->items.count; index++) {
    const Item *item = &pairing->line->items.items[index];
    const bool moved = item->kind == ITEM_FORWARDED ||
                       (item->kind == ITEM_INPUT && !keeps_order(pairing->line, item));
    for (size_t step = 0; moved && step < count; step++) {
      const size_t at = (cursor + step) % count;
      if (!stands_at(pairing, at, &item->passes))
        continue;
      for (cursor = at; cursor < at + item->passes.count; cursor++)
        pairing->actual.items[cursor].item = index;
      break;
    }
  }
}

static void add_word(Invocation *invocation, const char *text, uint32_t index) {
  Line *line = invocation->line;
  if (index != NO_ITEM) {
    WordSpan *span = &line->items.items[index].words;
    span->first = span->count ? span->first : (uint32_t)invocation->words.count;
    span->count = (uint32_t)invocation->words.count + 1 - span->first;
  }
  VEC_PUSH(invocation->arena, &line->item_of_word, index);
  VEC_PUSH(invocation->arena, &invocation->words,
           (Word){.text = text, .origin = index == NO_ITEM ? ORIGIN_DRIVER : ORIGIN_USER});
}

static void add_folder(Invocation *invocation, const Passed *folder) {
  const Strings objects = folder_objects(invocation->arena, folder->text, &invocation->problems);
  VEC_EACH (object, &objects)
    add_word(invocation, *object, folder->item);
}

// To a linker that is called directly, a folder is far more often an option's value.
static bool is_input_folder(const Pairing *pairing, size_t at) {
  const Passed *word = &pairing->actual.items[at];
  if (word->item == NO_ITEM || pairing->line->items.items[word->item].kind != ITEM_INPUT ||
      word->text[0] == '-' || path_is_binary(word->text))
    return false;
  const char *before = at > 0 ? pairing->actual.items[at - 1].text : "";
  if (pairing->line->role == ROLE_LINKER && !path_is_binary(before) &&
      !str_ends_with(before, "-lib") && !str_ends_with(before, "whole-archive"))
    return false;
  return file_is_folder(word->text);
}

static void add_words(Invocation *invocation, const Pairing *pairing) {
  Line *line = invocation->line;
  Expansion expansion = {.arena = invocation->arena,
                         .quoting = linker_quoting(invocation->linker.kind),
                         .problems = &invocation->problems,
                         .budget = &invocation->budget};
  for (size_t at = 0; at < pairing->actual.count; at++) {
    const Passed *word = &pairing->actual.items[at];
    if (word->item != NO_ITEM)
      line->items.items[word->item].in_place = at >= pairing->start && at < pairing->end;
    expansion.arguments.count = 0;
    if (is_input_folder(pairing, at))
      add_folder(invocation, word);
    else
      response_expand(&expansion, word->text);
    VEC_EACH (argument, &expansion.arguments)
      add_word(invocation, argument->text, word->item);
    if (at < pairing->end)
      line->end_of_inputs = (uint32_t)invocation->words.count;
  }
}

// A driver gathers the -L folders, its own among them. They cannot be edited, but which of them are
// the user's matters to a search for a missing library.
static void mark_users_folders(Invocation *invocation) {
  const Line *line = invocation->line;
  Map folders = {0};
  VEC_EACH (item, &line->items) {
    const char *word = line_argument(line, item->first);
    if (item->kind == ITEM_OPTION && str_starts_with(word, "-L"))
      map_add_str(invocation->arena, &folders,
                  item->count > 1 ? line_argument(line, item->first + 1) : word + 2);
  }
  VEC_EACH (word, &invocation->words)
    if (str_starts_with(word->text, "-L") && map_get_str(&folders, word->text + 2))
      word->origin = ORIGIN_USER;
}

void words_from_driver(Invocation *invocation, const Strings *answer) {
  Pairing pairing = {.arena = invocation->arena, .line = invocation->line};
  read_answer(&pairing, answer);
  pair_in_order(&pairing);
  pair_forwarded(&pairing);
  add_words(invocation, &pairing);
  mark_users_folders(invocation);
}

void words_from_line(Invocation *invocation) {
  Pairing pairing = {.arena = invocation->arena, .line = invocation->line};
  for (size_t i = 0; i < pairing.line->items.count; i++)
    add_passes(pairing.arena, pairing.line, i, &pairing.actual);
  pairing.end = pairing.actual.count;
  add_words(invocation, &pairing);
}
