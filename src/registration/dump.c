// --dump-run: one initializer's run on standard error, for a person who doubts a finding.
#include "base/path.h"
#include "base/text.h"
#include "registration/reading.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

enum {
  MOST_LINES = 2000 // of each kind
};

bool dump_is_wanted(const Reading *reading, Target function) {
  const char *glob = reading->reader->options->dumped;
  const Object *object = reading->trace->object;
  return glob && ((function.name && fnmatch(glob, function.name, 0) == 0) ||
                  fnmatch(glob, path_base(object->member ? object->member : object->file), 0) == 0);
}

static const char *describe(const Walk *walk, uint64_t value) {
  Arena *arena = walk->reader.arena;
  const HeapBlock *block = guest_heap_block(walk->reader.guest, value);
  if (block)
    return str_format(arena, "heap %" PRIx32 "[%" PRIu32 "]+%" PRIu64, (uint32_t)block->start,
                      block->size, value - block->start);
  const Target target = space_is_static(walk->reader.space, value)
                            ? space_target(walk->reader.space, value)
                            : (Target){0};
  const uint64_t offset = target.place.offset - target_whole(target).place.offset;
  if (target.name)
    return text_safe(arena, str_format(arena, offset ? "%.200s+%" PRIu64 : "%.200s",
                                       demangle(arena, target.name, DETAIL_NAME), offset));
  if (target_section(target))
    return text_safe(arena, str_format(arena, "%s+0x%" PRIx64, target_section(target)->name,
                                       target.place.offset));
  return str_format(arena, "0x%" PRIx64, value);
}

static void dump_calls(const Walk *walk) {
  const Run *run = walk->reader.run;
  int *depths = ARENA_ARRAY(walk->reader.arena, int, run->calls.count);
  fputs("  calls that led to a write:\n", stderr);
  for (size_t i = 0; i < run->calls.count && i < MOST_LINES; i++) {
    depths[i] = i ? depths[run->calls.items[i].caller] + 1 : 0;
    fprintf(stderr, "    %*s%s\n", depths[i], "", describe(walk, run->calls.items[i].function));
  }
}

static void dump_writes(const Walk *walk) {
  fputs("  words changed:\n", stderr);
  for (size_t i = 0; i < walk->changed.count && i < MOST_LINES; i++) {
    const Address word = walk->changed.items[i];
    fprintf(stderr, "    %s = %s\n", describe(walk, word), describe(walk, walk_word(walk, word)));
  }
}

static const char *role_of(const Element *element) {
  if (!element->entry)
    return "structure";
  if (element->entry != element)
    return "detail";
  return element->is_group ? "group" : "entry";
}

static void dump_element(const Walk *walk, const Element *element) {
  int depth = 0;
  for (const Element *above = element->parent; above; above = above->parent)
    depth++;
  fprintf(stderr, "    %*s%s %s%s%s%s%s:", 2 * depth, "", role_of(element),
          describe(walk, element->head.start), element->is_contained ? ", contained" : "",
          element->is_private ? ", private" : "", element->is_built_in ? ", built in" : "",
          element->reopened ? ", in an older entry" : "");
  VEC_EACH (fact, &element->facts) {
    if (fact->is_detail)
      continue;
    if (fact->field.kind == FIELD_TEXT)
      fprintf(stderr, " \"%.60s\"", text_safe(walk->reader.arena, fact->field.text));
    else
      fprintf(stderr, " &%.60s", describe(walk, fact->field.value));
    if (fact->depth)
      fprintf(stderr, "^%" PRIu32, fact->depth);
  }
  fputc('\n', stderr);
}

void dump_run(const Walk *walk) {
  const Run *run = walk->reader.run;
  const Object *home = walk->home;
  fprintf(stderr, "%s of %s: %" PRIu64 " instructions\n",
          run->entered.count ? describe(walk, run->entered.items[0]) : "an initializer",
          text_safe(walk->reader.arena, home->member ? home->member : home->file), run->steps);
  dump_calls(walk);
  dump_writes(walk);
  fputs("  what they lead to:\n", stderr);
  for (size_t i = 0; i < walk->elements.count && i < MOST_LINES; i++)
    dump_element(walk, walk->elements.items[i]);
  VEC_EACH (assumption, &run->assumptions)
    fprintf(stderr, "  assumed %s\n", text_safe(walk->reader.arena, *assumption));
}

void dump_result(Arena *arena, const Entries *entries, const Execution *execution) {
  static const char *const outcomes[] = {"inert", "registers", "dies", "unresolved"};
  VEC_EACH (entry, entries) {
    const Registration *registration = entry->registration;
    const Strings names = registration_names(arena, registration);
    fprintf(stderr, "  %s \"%s\" in %s\n",
            registration->is_setup     ? "sets up"
            : registration->is_private ? "holds"
                                       : "registers",
            text_safe(arena, strings_join(arena, &names, "\", \"")),
            text_safe(arena, registration_registry(arena, registration)));
  }
  fprintf(stderr, "  outcome: %s%s%s\n", outcomes[execution->outcome],
          execution->reason ? ": it " : "",
          execution->reason ? text_safe(arena, execution_describe(arena, execution)) : "");
  if (execution->message)
    fprintf(stderr, "  printed: %s\n", text_safe(arena, execution->message));
}
