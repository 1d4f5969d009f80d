// Extraction as lld does it. Each definition in an archive becomes a lazy symbol, and the first one
// for a name stays. A strong reference, earlier or later, loads that member at once, depth first.
// A file's definitions are entered before its references.
#include "command/gnu/patterns.h"
#include "link/elf/state.h"

enum {
  LOOKAHEAD = 24 // entries of an index
};

// A file whose references are being entered: those in Lazy.queue from `next` on.
typedef struct Frame {
  const Unit *unit;
  const Global *globals;
  size_t first;
  size_t next;
} Frame;

typedef struct Lazy {
  ElfLink *elf;
  VEC(Frame) frames;
  VEC(uint32_t) queue; // a stretch for each frame, of indexes of its globals
  bool common_pulls;
} Lazy;

static Frame *push_frame(Lazy *lazy, const Unit *unit, const Globals *globals) {
  Arena *arena = lazy->elf->arena;
  const size_t first = lazy->queue.count;
  VEC_PUSH(arena, &lazy->frames, (Frame){unit, globals->items, first, first});
  VEC_EXTEND(arena, &lazy->queue, first + globals->count);
  return &VEC_LAST(&lazy->frames);
}

static void start_library(Lazy *lazy, const Unit *library) {
  const Globals *globals = unit_globals(library);
  const size_t first = push_frame(lazy, library, globals)->first;
  for (uint32_t i = 0; i < globals->count; i++)
    lazy->queue.items[first + i] = i;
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

static void start_object(Lazy *lazy, Unit *unit, const Input *input, Reason reason) {
  const Globals *globals = elf_take(lazy->elf, unit, input, reason);
  const size_t first = push_frame(lazy, unit, globals)->first;
  uint32_t *stretch = &lazy->queue.items[first];
  const size_t references = part_globals(lazy->elf, globals, stretch);
  for (size_t i = globals->count; i-- > references;)
    elf_define(lazy->elf, unit, &globals->items[stretch[i]]);
  lazy->queue.count = first + references;
}

static void extract(Lazy *lazy, Unit *unit, const Input *input, Name name) {
  if (!unit->kept)
    start_object(lazy, unit, input, elf_reason(lazy->elf, name));
}

// `from` is NULL for an option.
static inline void refer(Lazy *lazy, Name name, const Unit *from, bool weak) {
  Entry *entry = elf_entry(lazy->elf, name);
  const bool from_library = from && unit_is_shared(from);
  if (!entry->seen || entry->holder == HELD_BY_LAZY || (!from_library && (!weak || !entry->used))) {
    if (!weak && (!entry->wanted || !entry->has_wanter))
      elf_set_wanter(lazy->elf, name, entry->asked ? NULL : from);
    entry->wanted = !weak;
  }
  entry->seen = true;
  if (entry->holder == HELD_BY_LAZY && !weak) {
    Unit *unit = elf_unit(lazy->elf, entry->unit);
    elf_hold(entry, HELD_BY_NOTHING, NULL, NULL);
    extract(lazy, unit, NULL, name);
  }
}

static void add_reference(Lazy *lazy, const Unit *unit, const Global *global) {
  const Name name = elf_key(lazy->elf, global);
  Entry *entry = elf_entry(lazy->elf, name);
  elf_narrow(entry, global);
  if (entry->holder == HELD_BY_LIBRARY && global->visibility != VISIBILITY_DEFAULT) {
    elf_hold(entry, HELD_BY_NOTHING, NULL, NULL);
    entry->wanted = !is_weak(global);
  }
  // -u has made it strong for good.
  if (!(entry->asked && is_weak(global)))
    refer(lazy, name, unit, is_weak(global));
  entry->used = true;
}

static void add_library_symbol(Lazy *lazy, const Unit *library, const Global *global) {
  ElfLink *elf = lazy->elf;
  if (!is_definition(global)) {
    const Name name = elf_key(elf, global);
    Entry *entry = elf_entry(elf, name);
    entry->library_mentions = true;
    refer(lazy, name, library, is_weak(global));
    entry->library_wants |= entry->holder == HELD_BY_NOTHING;
    return;
  }
  const Keys keys = elf_library_keys(elf, global);
  for (size_t i = 0; i < keys.count; i++) {
    Entry *entry = elf_entry(elf, keys.items[i]);
    entry->library_mentions = true;
    if (!entry->seen)
      entry->wanted = !is_weak(global);
    if (entry->holder < HELD_BY_LIBRARY && entry->visibility == VISIBILITY_DEFAULT)
      elf_hold(entry, HELD_BY_LIBRARY, library, global);
  }
}

// The linker recurses here. A chain of members may be as long as an archive, so this does not.
static void finish_frames(Lazy *lazy) {
  while (lazy->frames.count > 0) {
    Frame *frame = &VEC_LAST(&lazy->frames);
    if (frame->next == lazy->queue.count) {
      lazy->queue.count = frame->first;
      lazy->frames.count--;
      continue;
    }
    const Global *global = &frame->globals[lazy->queue.items[frame->next++]];
    if (unit_is_shared(frame->unit))
      add_library_symbol(lazy, frame->unit, global);
    else
      add_reference(lazy, frame->unit, global);
  }
}

static bool replaces_common(ElfLink *elf, const Unit *unit, Name name) {
  const Global *global = elf_definition_in(elf, unit, name);
  return global && global->definition != SYMBOL_COMMON && global->binding == BINDING_STRONG;
}

static void pull(Lazy *lazy, const Mention *mention, Unit *unit, Name name) {
  Entry *entry = elf_entry(lazy->elf, name);
  if (entry->holder == HELD_BY_COMMON) {
    if (!lazy->common_pulls || !replaces_common(lazy->elf, unit, name))
      return;
    elf_set_wanter(lazy->elf, name, elf_unit(lazy->elf, entry->unit));
  }
  extract(lazy, unit, mention->input, name);
  finish_frames(lazy);
}

static inline void offer(Lazy *lazy, const Mention *mention, Unit *unit, const Global *global) {
  const Name name = elf_key(lazy->elf, global);
  Entry *entry = elf_entry(lazy->elf, name);
  if (entry->holder == HELD_BY_NOTHING && (!entry->seen || !entry->wanted)) {
    entry->wanted = !entry->seen;
    elf_hold(entry, HELD_BY_LAZY, unit, NULL);
  } else if (entry->holder == HELD_BY_NOTHING || entry->holder == HELD_BY_COMMON) {
    pull(lazy, mention, unit, name);
  }
}

static void offer_members(Lazy *lazy, const Mention *mention) {
  for (uint32_t i = 0; i < mention->source->count; i++) {
    Unit *unit = elf_unit(lazy->elf, mention->source->first + i);
    if (unit->kept)
      continue;
    const Globals *globals = elf_globals(lazy->elf, unit);
    for (size_t g = 0; g < globals->count && !unit->kept; g++)
      if (is_definition(&globals->items[g]))
        offer(lazy, mention, unit, &globals->items[g]);
  }
}

static void offer_index(Lazy *lazy, const Mention *mention) {
  const ArchiveIndex *index = archive_index(mention->source->file->archive);
  VEC_EACH (listed, index) {
    if (index->items + index->count - listed > LOOKAHEAD)
      __builtin_prefetch(name_table_find(&lazy->elf->entries, listed[LOOKAHEAD].name));
    const Global global = elf_index_global(lazy->elf, listed);
    offer(lazy, mention, elf_unit(lazy->elf, mention->source->first + listed->member), &global);
  }
}

static void add_library(Lazy *lazy, const Mention *mention) {
  ElfLink *elf = lazy->elf;
  Unit *library = elf_library_of(elf, mention);
  if (!mention->input->as_needed)
    elf_need(library, mention->input, (Reason){.kind = REASON_ON_THE_LINE});
  if (elf_state(elf, library)->admitted)
    return;
  VEC_PUSH(elf->arena, &elf->needed, library);
  start_library(lazy, library);
  finish_frames(lazy);
  elf_index_library(elf, library);
  elf_state(elf, library)->admitted = true;
}

static void add_mention(Lazy *lazy, const Mention *mention) {
  ElfLink *elf = lazy->elf;
  const File *file = mention->source->file;
  if (mention_is_library(mention)) {
    add_library(lazy, mention);
  } else if (!mention_is_lazy(elf, mention)) {
    for (uint32_t i = 0; i < mention->source->count; i++) {
      start_object(lazy, elf_unit(elf, mention->source->first + i), mention->input,
                   mention_reason(mention));
      finish_frames(lazy);
    }
  } else if (file->kind == FILE_ARCHIVE && file->archive->has_index &&
             !elf->traits->reads_members) {
    offer_index(lazy, mention);
  } else {
    offer_members(lazy, mention);
  }
}

static void ask(Lazy *lazy, Name name, bool weak) {
  refer(lazy, name, NULL, weak);
  finish_frames(lazy);
}

static void ask_for(Lazy *lazy, WantKind kind) {
  ElfLink *elf = lazy->elf;
  VEC_EACH (want, &elf->options->wants) {
    if (want->kind != kind)
      continue;
    const Name name = elf_intern(elf, "", want->symbol);
    elf_ask(elf, name, want);
    ask(lazy, name, false);
  }
}

static void ask_if_lazy(Lazy *lazy, Name name) {
  if (elf_ask(lazy->elf, name, NULL)->holder == HELD_BY_LAZY)
    ask(lazy, name, false);
}

static void ask_for_glob(Lazy *lazy, const char *glob) {
  ElfLink *elf = lazy->elf;
  const size_t limit = names_limit(elf->names);
  for (Name name = 1; name < limit; name++)
    if (elf_entry(elf, name)->seen && wildcard_matches(glob, names_text(elf->names, name)))
      ask_if_lazy(lazy, name);
}

static bool has_weak_binding(const Entry *entry) {
  return is_held_by_object(entry) ? is_weak(entry->global) : !entry->wanted;
}

// lld first resolves the names as they are written, then pulls in what the wrapping needs.
static void wrap(Lazy *lazy, const char *symbol) {
  ElfLink *elf = lazy->elf;
  const Name name = elf_intern(elf, "", symbol);
  const Name real_name = elf_intern(elf, "__real_", symbol);
  const Name wrapper_name = elf_intern(elf, "__wrap_", symbol);
  Entry *entry = elf_entry(elf, name);
  Entry *real = elf_entry(elf, real_name);
  if (!entry->seen)
    return;

  if (!elf->traits->real_pulls_only_if_used)
    ask(lazy, real_name, false);
  ask(lazy, wrapper_name, has_weak_binding(entry));
  if (elf->traits->real_pulls_only_if_used && real->seen) {
    ask(lazy, name, has_weak_binding(entry));
    entry->wanted = real->wanted;
  }
  Entry *wrapper = elf_entry(elf, wrapper_name);
  wrapper->used |= entry->used;

  entry->used =
      real->used || (entry->holder != HELD_BY_NOTHING && !elf->traits->real_pulls_only_if_used);

  real->used = false;
}

// The libraries that objects name in their .deplibs sections follow the whole line.
static void add_dependent_libraries(Lazy *lazy) {
  ElfLink *elf = lazy->elf;
  for (size_t i = 0; i < elf->layout_order.count; i++) {
    const Unit *unit = elf->layout_order.items[i];
    const Strings *names = &unit_object(unit)->directives;
    VEC_EACH (name, names) {
      Mention mention;
      if (elf_open_dependent_library(elf, unit, *name, &mention))
        add_mention(lazy, &mention);
    }
  }
}

void elf_extract_lazily(ElfLink *elf) {
  const Setting fortran = elf->options->fortran_common;
  Lazy lazy = {.elf = elf,
               .common_pulls =
                   fortran ? fortran == SETTING_ON : elf->traits->common_pull == COMMON_PULLS_ANY};
  ask_for(&lazy, WANT_UNDEFINED);
  ask_for(&lazy, WANT_REQUIRED);
  ask_for(&lazy, WANT_EXTERN);
  VEC_EACH (mention, &elf->mentions)
    add_mention(&lazy, mention);
  if (!elf->options->no_dependent_libraries)
    add_dependent_libraries(&lazy);
  ask_for(&lazy, WANT_EXPRESSION);
  const Name entry_point = elf_entry_point(elf);
  if (entry_point)
    ask_if_lazy(&lazy, entry_point);
  VEC_EACH (want, &elf->options->wants)
    if (want->kind == WANT_GLOB)
      ask_for_glob(&lazy, want->symbol);
  VEC_EACH (wrapped, &elf->options->wrapped)
    wrap(&lazy, *wrapped);
  elf_start_wrapping(elf);
}
