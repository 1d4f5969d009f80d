// Symbol resolution as ld64.lld does it: each symbol as it is met. An archive leaves a lazy symbol
// for each name that is new, and a reference to one takes the member at once, depth first. An
// object is finished only after all that it pulled, and initializers run in that order:
//
//   liba.a main.o   the member that main.o needs starts before main.o
//
// Unlike ld64, it does not ask whether a relocation uses an undefined name.
#include "link/darwin/state.h"

// An object whose references are being read.
typedef struct Frame {
  Taken object;
  uint32_t next; // in its globals
} Frame;

typedef VEC(Frame) Stack;

static void push(Darwin *darwin, DarwinMention *mention, Unit *unit, Reason reason) {
  Stack *stack = darwin->resolver;
  if (darwin_take(darwin, mention, unit, reason))
    VEC_PUSH(darwin->arena, stack, (Frame){{unit, mention}, 0});
}

static void refer(Darwin *darwin, Name name, const Unit *referrer) {
  darwin_refer(darwin, name, referrer);
  const DarwinEntry *entry = darwin_entry(darwin, name);
  if (!entry->definer.unit && entry->chosen && !entry->chosen->global)
    push(darwin, entry->chosen->mention, entry->chosen->unit, darwin_reason_for(darwin, name));
}

static void drain(Darwin *darwin) {
  Stack *stack = darwin->resolver;
  while (stack->count > 0) {
    Frame *top = &VEC_LAST(stack);
    const Globals *globals = unit_globals(top->object.unit);
    if (top->next == globals->count) {
      VEC_PUSH(darwin->arena, &darwin->taken, top->object);
      stack->count--;
      continue;
    }
    const Global *global = &globals->items[top->next++];
    if (global->definition == SYMBOL_UNDEFINED)
      refer(darwin, global->name, top->object.unit);
  }
}

static void take(Darwin *darwin, DarwinMention *mention, Unit *unit, Reason reason) {
  push(darwin, mention, unit, reason);
  drain(darwin);
}

static bool is_weak_export(const LibrarySymbol *candidate) {
  return candidate->global && candidate->global->binding == BINDING_WEAK;
}

// Only a dylib's weak definition gives way to a later candidate.
static void add_candidate(Darwin *darwin, Name name, LibrarySymbol candidate) {
  DarwinEntry *entry = darwin_entry(darwin, name);
  if (entry->definer.unit ||
      (entry->chosen && (!is_weak_export(entry->chosen) || is_weak_export(&candidate))))
    return;
  if (entry->referenced && !candidate.global) {
    take(darwin, candidate.mention, candidate.unit, darwin_reason_for(darwin, name));
    return;
  }
  if (!entry->chosen)
    entry->chosen = ARENA_NEW(darwin->arena, LibrarySymbol);
  *entry->chosen = candidate;
}

static void refer_to_all(Darwin *darwin, const Strings *names) {
  VEC_EACH (name, names) {
    refer(darwin, darwin_name(darwin, *name), NULL);
    drain(darwin);
  }
}

static void count_users(Darwin *darwin) {
  VEC_EACH (name, &darwin->referenced) {
    const DarwinEntry *entry = darwin_entry(darwin, *name);
    if (!entry->definer.unit && entry->chosen && entry->chosen->global)
      entry->chosen->mention->users++;
  }
}

static void resolve(Darwin *darwin) {
  const DarwinOptions *options = darwin->options;
  darwin->resolver = ARENA_NEW(darwin->arena, Stack);
  if (options->entry)
    refer(darwin, darwin_name(darwin, options->entry), NULL);
  refer_to_all(darwin, &options->required);
  darwin_read_line(darwin);
  refer_to_all(darwin, &options->exported_names);
  darwin_read_autolinks(darwin);
  count_users(darwin);
}

const DarwinLinker darwin_lld = {.model = "ld64.lld 19",
                                 .major = 19,
                                 .resolve = resolve,
                                 .take = take,
                                 .add_candidate = add_candidate,
                                 .reads_any_archive = true,
                                 .merges_weak_marks = true};
