// A hash of what a run left behind, by which two orders of start-up are compared.
#include "code/atom.h"
#include "object/occurrences.h"
#include "registration/reading.h"

static const Extent SEVERAL;

static bool is_named_elsewhere(const Walk *walk, const Symbol *symbol) {
  if (symbol->global == NO_INDEX)
    return false;
  const Name name = object_globals(walk->home)->items[symbol->global].name;
  Link *link = walk->reader.space->link;
  for (Occurrence at = occurrence_first(walk->home->loader, name); at.global;
       at = occurrence_next(at))
    if (at.object != walk->home)
      return true;
  return !link || link_exports(link, name);
}

// For each atom of the object that another mentions: that one, or SEVERAL.
static PairMap find_mentions(const Walk *walk) {
  Arena *arena = walk->reader.arena;
  PairMap mentioners = {0};
  CrossReferences mentions = {0};
  for (uint32_t section = 0; section < object_contents(walk->home)->sections.count; section++) {
    const bool is_loaded =
        object_contents(walk->home)->sections.items[section].kind != SECTION_OTHER;
    const Atoms atoms = is_loaded ? atoms_of_section(arena, walk->home, section) : (Atoms){0};
    VEC_EACH (atom, &atoms) {
      atom_cross_references(arena, walk->home, *atom, &mentions);
      VEC_EACH (mention, &mentions) {
        if (mention->place.section == NO_INDEX)
          continue;
        const Place start = atom_at(walk->home, mention->place).start;
        void **first = pair_map_slot(arena, &mentioners, start.section, start.offset);
        *first = !*first || *first == atom ? (void *)atom : (void *)&SEVERAL;
      }
    }
  }
  return mentioners;
}

// `unsigned force_link = other_unit_serial;` is there for its reference, and nothing reads it.
static bool is_never_read(const Walk *walk, const PairMap *mentioners, Address address) {
  const Target target = target_whole(space_target(walk->reader.space, address));
  const Symbol *symbol = target_symbol(target);
  const Extent *only = pair_map_get(mentioners, target.place.section, target.place.offset);
  return symbol && symbol->size <= walk->reader.word && only && only != &SEVERAL &&
         !is_named_elsewhere(walk, symbol);
}

// Addresses in the heap depend on what ran before, so they are left out. Small variables share a
// word.
static uint64_t hash_word(const Walk *walk, const PairMap *mentioners, Address word) {
  Guest *guest = walk->reader.guest;
  uint64_t value = guest_peek_word(guest, EPOCH_NOW, word);
  if (guest_heap_block(guest, value) || guest_heap_block(guest, value - 1))
    return 0;
  value ^= guest_peek_word(guest, EPOCH_BEFORE, word);
  for (size_t i = 0; i < walk->reader.word; i++)
    if ((uint8_t)(value >> 8 * i) && is_never_read(walk, mentioners, word + i))
      value &= ~((uint64_t)UINT8_MAX << 8 * i);
  return value ? hash_combine(word, value) : 0;
}

uint64_t digest_of_run(Walk *walk) {
  uint64_t digest = 0;
  const PairMap mentioners =
      walk->home->kind == OBJECT_RELOCATABLE ? find_mentions(walk) : (PairMap){0};
  VEC_EACH (variable, &walk->variables)
    VEC_EACH (word, &variable->changed)
      digest += variable->is_own ? hash_word(walk, &mentioners, *word) : 0;
  VEC_EACH (element, &walk->elements)
    VEC_EACH (fact, &(*element)->facts)
      if (!(*element)->is_built_in && fact->field.kind == FIELD_TEXT)
        digest += hash_with_text(0, fact->field.text);
  return digest;
}
