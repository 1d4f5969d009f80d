// Symbol resolution as lld does it. Each definition in an archive becomes a lazy symbol, and the
// first one for a name stays. A strong reference, earlier or later on the line, loads that member
// at once, depth first. A file's definitions are entered before its references. With `f` defined in
// both archives:
//
//   liba.a main.o libb.a   f is lazy when main.o refers to it, and comes from liba.a
//   main.o liba.a libb.a   f is undefined when liba.a defines it, and comes from there too
//
// So the first line gives another member than under GNU ld, with other initializers.
//
// Groups are not modelled, since they change nothing here. Whether an --as-needed library stays is
// left to gc.c, as lld counts only the references of live code.
#include "command/gnu/patterns.h"
#include "link/elf/state.h"

enum {
  LOOKAHEAD = 24 // entries of an index
};

// A file whose references are being entered: those in LldResolver.queue from `next` on.
typedef struct Frame {
  const Unit *unit;
  const Global *globals;
  size_t first;
  size_t next;
} Frame;

typedef struct LldResolver {
  ElfLink *elf;
  VEC(Frame) frames;
  VEC(uint32_t) queue; // a stretch for each frame, of indexes of its globals
  bool common_pulls;
} LldResolver;

static Frame *push_frame(LldResolver *resolver, const Unit *unit, const Globals *globals) {
  Arena *arena = resolver->elf->arena;
  const size_t first = resolver->queue.count;
  VEC_PUSH(arena, &resolver->frames, (Frame){unit, globals->items, first, first});
  VEC_EXTEND(arena, &resolver->queue, first + globals->count);
  return &VEC_LAST(&resolver->frames);
}

static void start_library(LldResolver *resolver, const Unit *library) {
  const Globals *globals = unit_globals(library);
  const size_t first = push_frame(resolver, library, globals)->first;
  for (uint32_t i = 0; i < globals->count; i++)
    resolver->queue.items[first + i] = i;
}

// Definitions and references alternate at random, so they are parted without a branch: references
// to the start of the stretch, definitions to its end, backwards. Meanwhile their entries are
// fetched, from all over a table that is larger than the cache.
static size_t part_globals(const ElfLink *elf, const Globals *globals, uint32_t *stretch) {
  size_t references = 0;
  size_t definitions = globals->count;
  for (uint32_t i = 0; i < globals->count; i++) {
    __builtin_prefetch(name_table_find(&elf->entries, globals->items[i].name));
    const bool defines = is_definition(&globals->items[i]);
    stretch[references] = stretch[definitions - 1] = i;
    references += !defines;
    definitions -= defines;
  }
  return references;
}

static void start_object(LldResolver *resolver, Unit *unit, const Input *input, Reason reason) {
  const Globals *globals = elf_take(resolver->elf, unit, input, reason);
  const size_t first = push_frame(resolver, unit, globals)->first;
  uint32_t *stretch = &resolver->queue.items[first];
  const size_t references = part_globals(resolver->elf, globals, stretch);
  for (size_t i = globals->count; i-- > references;)
    elf_define(resolver->elf, unit, &globals->items[stretch[i]]);
  resolver->queue.count = first + references;
}

static void extract(LldResolver *resolver, Unit *unit, const Input *input, Name name) {
  if (!unit->kept)
    start_object(resolver, unit, input, elf_reason(resolver->elf, name));
}

// `from` is NULL for an option.
static inline void refer(LldResolver *resolver, Name name, const Unit *from, bool weak) {
  ElfEntry *entry = elf_entry(resolver->elf, name);
  const bool from_library = from && unit_is_shared(from);
  if (!entry->seen || entry->resolution == RESOLVED_LAZY ||
      (!from_library && (!weak || !entry->used))) {
    if (!weak && (!entry->wanted || !entry->has_wanter))
      elf_set_wanter(resolver->elf, name, entry->asked ? NULL : from);
    entry->wanted = !weak;
  }
  entry->seen = true;
  if (entry->resolution == RESOLVED_LAZY && !weak) {
    Unit *unit = elf_unit(resolver->elf, entry->unit);
    elf_resolve_to(entry, RESOLVED_NONE, NULL, NULL);
    extract(resolver, unit, NULL, name);
  }
}

static void add_reference(LldResolver *resolver, const Unit *unit, const Global *global) {
  const Name name = elf_key(resolver->elf, global);
  ElfEntry *entry = elf_entry(resolver->elf, name);
  elf_narrow(entry, global);
  if (entry->resolution == RESOLVED_SHARED && global->visibility != VISIBILITY_DEFAULT) {
    elf_resolve_to(entry, RESOLVED_NONE, NULL, NULL);
    entry->wanted = !is_weak(global);
  }
  // -u has made it strong for good.
  if (!(entry->asked && is_weak(global)))
    refer(resolver, name, unit, is_weak(global));
  entry->used = true;
}

static void add_library_symbol(LldResolver *resolver, const Unit *library, const Global *global) {
  ElfLink *elf = resolver->elf;
  if (!is_definition(global)) {
    const Name name = elf_key(elf, global);
    ElfEntry *entry = elf_entry(elf, name);
    entry->library_mentions = true;
    refer(resolver, name, library, is_weak(global));
    entry->library_wants |= entry->resolution == RESOLVED_NONE;
    return;
  }
  const Keys keys = elf_library_keys(elf, global);
  for (size_t i = 0; i < keys.count; i++) {
    ElfEntry *entry = elf_entry(elf, keys.items[i]);
    entry->library_mentions |=
        !elf->traits->passes_protected || global->visibility == VISIBILITY_DEFAULT;
    if (!entry->seen)
      entry->wanted = !is_weak(global);
    if (entry->resolution < RESOLVED_SHARED && entry->visibility == VISIBILITY_DEFAULT)
      elf_resolve_to(entry, RESOLVED_SHARED, library, global);
  }
}

// The linker recurses here. A chain of members may be as long as an archive, so this does not.
static void finish_frames(LldResolver *resolver) {
  while (resolver->frames.count > 0) {
    Frame *frame = &VEC_LAST(&resolver->frames);
    if (frame->next == resolver->queue.count) {
      resolver->queue.count = frame->first;
      resolver->frames.count--;
      continue;
    }
    const Global *global = &frame->globals[resolver->queue.items[frame->next++]];
    if (unit_is_shared(frame->unit))
      add_library_symbol(resolver, frame->unit, global);
    else
      add_reference(resolver, frame->unit, global);
  }
}

static bool replaces_common(ElfLink *elf, const Unit *unit, Name name) {
  const Global *global = elf_definition_in(elf, unit, name);
  return global && global->definition != SYMBOL_COMMON && global->binding == BINDING_STRONG;
}

static void pull(LldResolver *resolver, const ElfMention *mention, Unit *unit, Name name) {
  ElfEntry *entry = elf_entry(resolver->elf, name);
  if (entry->resolution == RESOLVED_COMMON) {
    if (!resolver->common_pulls || !replaces_common(resolver->elf, unit, name))
      return;
    elf_set_wanter(resolver->elf, name, elf_unit(resolver->elf, entry->unit));
  }
  extract(resolver, unit, mention->input, name);
  finish_frames(resolver);
}

static inline void add_lazy(LldResolver *resolver, const ElfMention *mention, Unit *unit,
                            const Global *global) {
  const Name name = elf_key(resolver->elf, global);
  ElfEntry *entry = elf_entry(resolver->elf, name);
  if (entry->resolution == RESOLVED_NONE && (!entry->seen || !entry->wanted)) {
    entry->wanted = !entry->seen;
    elf_resolve_to(entry, RESOLVED_LAZY, unit, NULL);
  } else if (entry->resolution == RESOLVED_NONE || entry->resolution == RESOLVED_COMMON) {
    pull(resolver, mention, unit, name);
  }
}

static void add_lazy_members(LldResolver *resolver, const ElfMention *mention) {
  for (uint32_t i = 0; i < mention->source->count; i++) {
    Unit *unit = elf_unit(resolver->elf, mention->source->first + i);
    if (unit->kept)
      continue;
    const Globals *globals = elf_globals(resolver->elf, unit);
    for (size_t g = 0; g < globals->count && !unit->kept; g++)
      if (is_definition(&globals->items[g]))
        add_lazy(resolver, mention, unit, &globals->items[g]);
  }
}

static void add_lazy_index(LldResolver *resolver, const ElfMention *mention) {
  const ArchiveIndex *index = archive_index(mention->source->file->archive);
  VEC_EACH (listed, index) {
    if (index->items + index->count - listed > LOOKAHEAD)
      __builtin_prefetch(name_table_find(&resolver->elf->entries, listed[LOOKAHEAD].name));
    const Global global = elf_index_global(resolver->elf, listed);
    add_lazy(resolver, mention, elf_unit(resolver->elf, mention->source->first + listed->member),
             &global);
  }
}

static void add_library(LldResolver *resolver, const ElfMention *mention) {
  ElfLink *elf = resolver->elf;
  Unit *library = elf_library_of(elf, mention);
  if (!mention->input->as_needed)
    elf_need(library, mention->input, (Reason){.kind = REASON_ON_THE_LINE});
  if (elf_state(elf, library)->admitted)
    return;
  VEC_PUSH(elf->arena, &elf->needed, library);
  start_library(resolver, library);
  finish_frames(resolver);
  elf_index_library(elf, library);
  elf_state(elf, library)->admitted = true;
}

static void add_mention(LldResolver *resolver, const ElfMention *mention) {
  ElfLink *elf = resolver->elf;
  const File *file = mention->source->file;
  if (mention_is_library(mention)) {
    add_library(resolver, mention);
  } else if (!mention_is_lazy(elf, mention)) {
    for (uint32_t i = 0; i < mention->source->count; i++) {
      start_object(resolver, elf_unit(elf, mention->source->first + i), mention->input,
                   mention_reason(mention));
      finish_frames(resolver);
    }
  } else if (file->kind == FILE_ARCHIVE && file->archive->has_index &&
             !elf->traits->reads_members) {
    add_lazy_index(resolver, mention);
  } else {
    add_lazy_members(resolver, mention);
  }
}

static void ask(LldResolver *resolver, Name name, bool weak) {
  refer(resolver, name, NULL, weak);
  finish_frames(resolver);
}

static void ask_as(LldResolver *resolver, const GnuWant *want) {
  const Name name = elf_intern(resolver->elf, "", want->symbol);
  elf_ask(resolver->elf, name, want);
  ask(resolver, name, false);
}

static void ask_for(LldResolver *resolver, WantKind kind) {
  ElfLink *elf = resolver->elf;
  VEC_EACH (want, &elf->options->wants) {
    if (want->kind == kind && !(want->provided && elf->traits->provides_on_demand))
      ask_as(resolver, want);
  }
}

typedef VEC(const GnuWant *) WantList;

// Follows the PROVIDEs that are needed, and those that they need in turn.
static void ask_for_provides(LldResolver *resolver) {
  ElfLink *elf = resolver->elf;
  Map waiting = {0}; // the provided symbol -> WantList
  WantList pending = {0};
  VEC_EACH (want, &elf->options->wants) {
    if (!want->provided)
      continue;
    WantList **list = (WantList **)map_slot_str(elf->arena, &waiting, want->provided);
    *list = *list ? *list : ARENA_NEW(elf->arena, WantList);
    WantList *into = elf_needs_provide(elf, want->provided) ? &pending : *list;
    VEC_PUSH(elf->arena, into, want);
  }
  while (pending.count > 0) {
    const GnuWant *want = pending.items[--pending.count];
    ask_as(resolver, want);
    WantList *list = map_get_str(&waiting, want->symbol);
    while (list && list->count > 0 && elf_needs_provide(elf, want->symbol))
      VEC_PUSH(elf->arena, &pending, list->items[--list->count]);
  }
}

static void ask_if_lazy(LldResolver *resolver, Name name) {
  if (elf_ask(resolver->elf, name, NULL)->resolution == RESOLVED_LAZY)
    ask(resolver, name, false);
}

static void ask_for_glob(LldResolver *resolver, const char *glob) {
  ElfLink *elf = resolver->elf;
  const size_t limit = names_limit(elf->names);
  for (Name name = 1; name < limit; name++)
    if (elf_entry(elf, name)->seen && wildcard_matches(glob, names_text(elf->names, name)))
      ask_if_lazy(resolver, name);
}

static bool has_weak_binding(const ElfEntry *entry) {
  return is_defined_by_object(entry) ? is_weak(entry->global) : !entry->wanted;
}

// lld first resolves the names as they are written, then pulls in what the wrapping needs.
static void wrap(LldResolver *resolver, const char *symbol) {
  ElfLink *elf = resolver->elf;
  const Name name = elf_intern(elf, "", symbol);
  const Name real_name = elf_intern(elf, "__real_", symbol);
  const Name wrapper_name = elf_intern(elf, "__wrap_", symbol);
  ElfEntry *entry = elf_entry(elf, name);
  ElfEntry *real = elf_entry(elf, real_name);
  if (!entry->seen)
    return;

  if (!elf->traits->real_pulls_only_if_used)
    ask(resolver, real_name, false);
  ask(resolver, wrapper_name, has_weak_binding(entry));
  if (elf->traits->real_pulls_only_if_used && real->seen) {
    ask(resolver, name, has_weak_binding(entry));
    entry->wanted = real->wanted;
  }
  ElfEntry *wrapper = elf_entry(elf, wrapper_name);
  wrapper->used |= entry->used;

  entry->used =
      real->used || (entry->resolution != RESOLVED_NONE && !elf->traits->real_pulls_only_if_used);

  real->used = false;
}

// The libraries that objects name in their .deplibs sections follow the whole line.
static void add_dependent_libraries(LldResolver *resolver) {
  ElfLink *elf = resolver->elf;
  for (size_t i = 0; i < elf->layout_order.count; i++) {
    const Unit *unit = elf->layout_order.items[i];
    const Strings *names = &unit_object(unit)->directives;
    VEC_EACH (name, names) {
      ElfMention mention;
      if (elf_open_dependent_library(elf, unit, *name, &mention))
        add_mention(resolver, &mention);
    }
  }
}

void elf_resolve_lld(ElfLink *elf) {
  const Setting fortran = elf->options->fortran_common;
  LldResolver resolver = {.elf = elf,
                          .common_pulls = fortran ? fortran == SETTING_ON
                                                  : elf->traits->common_pull == COMMON_PULLS_ANY};
  ask_for(&resolver, WANT_UNDEFINED);
  ask_for(&resolver, WANT_REQUIRED);
  ask_for(&resolver, WANT_EXTERN);
  VEC_EACH (mention, &elf->mentions)
    add_mention(&resolver, mention);
  if (!elf->options->no_dependent_libraries)
    add_dependent_libraries(&resolver);
  ask_for(&resolver, WANT_EXPRESSION);
  if (elf->traits->provides_on_demand)
    ask_for_provides(&resolver);
  const Name entry_point = elf_entry_point(elf);
  if (entry_point)
    ask_if_lazy(&resolver, entry_point);
  VEC_EACH (want, &elf->options->wants)
    if (want->kind == WANT_GLOB)
      ask_for_glob(&resolver, want->symbol);
  VEC_EACH (wrapped, &elf->options->wrapped)
    wrap(&resolver, *wrapped);
  elf_start_wrapping(elf);
}
