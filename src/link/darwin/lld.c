// ld64.lld resolves each symbol as it meets it. An archive leaves a promise for each name that is
// new, and a reference to a promised name takes the member at once, depth first.
#include "link/darwin/state.h"

// An object whose references are being read.
typedef struct Frame {
  Taken object;
  uint32_t next; // in its globals
} Frame;

typedef VEC(Frame) Stack;

static void push(Darwin *darwin, Mention *mention, Unit *unit, Reason reason) {
  Stack *stack = darwin->resolver;
  if (darwin_take(darwin, mention, unit, reason))
    VEC_PUSH(darwin->arena, stack, (Frame){{unit, mention}, 0});
}

static void refer(Darwin *darwin, Name name, const Unit *referrer) {
  darwin_refer(darwin, name, referrer);
  const Entry *entry = darwin_entry(darwin, name);
  if (!entry->definer.unit && entry->offer && !entry->offer->global)
    push(darwin, entry->offer->mention, entry->offer->unit, darwin_reason_for(darwin, name));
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

static void take(Darwin *darwin, Mention *mention, Unit *unit, Reason reason) {
  push(darwin, mention, unit, reason);
  drain(darwin);
}

static bool is_weak_export(const Offer *offer) {
  return offer->global && offer->global->binding == BINDING_WEAK;
}

// Only a dylib's weak definition gives way to a later offer.
static void offer(Darwin *darwin, Name name, Offer offered) {
  Entry *entry = darwin_entry(darwin, name);
  if (entry->definer.unit ||
      (entry->offer && (!is_weak_export(entry->offer) || is_weak_export(&offered))))
    return;
  if (entry->referenced && !offered.global) {
    take(darwin, offered.mention, offered.unit, darwin_reason_for(darwin, name));
    return;
  }
  if (!entry->offer)
    entry->offer = ARENA_NEW(darwin->arena, Offer);
  *entry->offer = offered;
}

static void refer_to_all(Darwin *darwin, const Strings *names) {
  VEC_EACH (name, names) {
    refer(darwin, darwin_name(darwin, *name), NULL);
    drain(darwin);
  }
}

static void count_users(Darwin *darwin) {
  VEC_EACH (name, &darwin->referenced) {
    const Entry *entry = darwin_entry(darwin, *name);
    if (!entry->definer.unit && entry->offer && entry->offer->global)
      entry->offer->mention->users++;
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
                                 .offer = offer,
                                 .reads_any_archive = true};
