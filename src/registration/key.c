// Which of an entry's texts is its name. Best is one that the registry compared or hashed, or that
// stands first in the node of a tree or a hash table. Where nothing was compared, as in a vector,
// it is the nearest text that reads like a name, and the others are remembered as aliases.
#include "base/name.h"
#include "code/runtime.h"
#include "registration/entry.h"
#include "registration/wording.h"

#include <ctype.h>

enum {
  MOST_KEY_PARTS = 3,
  MOST_ALIASES = 6,
  TREE_LINKS = 4 // words before a tree node's key
};

// libstdc++ starts a tree's node with its colour and its parent, and libc++ ends its links so.
static bool is_tree_node(const Walk *walk, Node node) {
  const FieldReader *reader = &walk->reader;
  uint64_t words[TREE_LINKS];
  for (size_t i = 0; i < TREE_LINKS; i++)
    words[i] = guest_peek_word(reader->guest, EPOCH_NOW, node.start + i * reader->word);
  return ((uint32_t)words[0] <= 1 && !field_is_address(reader, words[0]) &&
          field_is_address(reader, words[1])) ||
         (field_is_address(reader, words[2]) && !field_is_address(reader, words[3]));
}

static bool is_first_of_node(const Walk *walk, const Element *element, const Fact *fact) {
  const uint64_t offset = fact->field.address - element->head.start;
  if (fact->depth || fact->is_detail || wording_is_description(fact->field.text) ||
      element->head.storage != STORAGE_HEAP || !element->is_contained)
    return false;
  return element->is_keyed ? offset <= 2 * walk->reader.word
                           : element->target && offset == TREE_LINKS * walk->reader.word &&
                                 fact == element->facts.items && is_tree_node(walk, element->head);
}

static bool was_looked_up(const Walk *walk, const Element *element, const Fact *fact) {
  const char *text = fact->field.text;
  return (fact->field.certainty == TEXT_IS_CERTAIN &&
          run_key(walk->reader.run, text, strlen(text))) ||
         (fact->field.certainty != TEXT_IS_POSSIBLE && is_first_of_node(walk, element, fact));
}

// Boost.Test's own code marks each test as a "case".
static bool is_others_literal(const Walk *walk, const Field *field) {
  if (!field->value || !space_is_static(walk->reader.space, field->value))
    return false;
  const Region *region = space_region(walk->reader.space, field->value);
  const Piece *piece = region ? region_piece(region, field->value) : NULL;
  return piece && piece->object != walk->home;
}

// Lower is better; UINT32_MAX if it cannot be a name.
static uint32_t rank_as_name(const Walk *walk, const Element *element, const Fact *fact) {
  if (fact->field.kind != FIELD_TEXT || fact->is_detail)
    return UINT32_MAX;
  const char *text = fact->field.text;
  const bool is_key = was_looked_up(walk, element, fact);
  const Wording wording = wording_of(text);
  if ((wording == WORDING_OTHER || wording_is_description(text)) &&
      !(is_key && is_first_of_node(walk, element, fact)))
    return UINT32_MAX;
  const bool is_poor = fact->field.certainty == TEXT_IS_POSSIBLE ||
                       (wording == WORDING_PHRASE && wording_is_sentence(text));
  const uint32_t depth = fact->depth < UINT8_MAX ? fact->depth : UINT8_MAX;
  if (is_key && (!is_poor || is_first_of_node(walk, element, fact)))
    return depth << 4;
  return (is_poor ? 2U : 1U) << 16 | (is_others_literal(walk, &fact->field) ? 1U : 0U) << 15 |
         depth << 4 | (wording == WORDING_PHRASE && strchr(text, ' ') ? 2U : 0U) |
         (fact->field.certainty == TEXT_IS_POSSIBLE);
}

static const char *name_in(Arena *arena, const char *text) {
  return str_copy_n(arena, text, wording_name_length(text));
}

// The order of fields says nothing between two blocks, such as VTK's array of names and its array
// of overrides. A function takes the key first, and tends to copy it first.
static bool is_copied_earlier(const Walk *walk, const Fact *a, const Fact *b) {
  Guest *guest = walk->reader.guest;
  const HeapBlock *first = guest_heap_block(guest, a->field.value);
  const HeapBlock *second = guest_heap_block(guest, b->field.value);
  return first && second && first->run == second->run && first->time < second->time &&
         guest_heap_block(guest, a->field.address) != guest_heap_block(guest, b->field.address);
}

const Fact *element_best_name(const Walk *walk, const Element *element, const Strings *known) {
  const Fact *best = NULL;
  uint32_t best_rank = UINT32_MAX;
  VEC_EACH (fact, &element->facts) {
    const uint32_t rank = rank_as_name(walk, element, fact);
    const bool is_better =
        rank < best_rank || (best && rank == best_rank && is_copied_earlier(walk, fact, best));
    if (is_better && !(known && strings_contain(known, fact->field.text))) {
      best = fact;
      best_rank = rank;
    }
  }
  return best;
}

bool element_is_keyed(const Walk *walk, const Element *element) {
  return element->name && was_looked_up(walk, element, element->name);
}

static bool follows_at_once(const Fact *name, const Fact *fact) {
  return fact == name + 1 && fact->depth == name->depth &&
         fact->field.address == name->field.address + name->field.size;
}

// As a builder sets a description on the entry that the registry has returned.
static bool is_set_afterwards(const Walk *walk, const Element *element, const Fact *fact) {
  enum {
    SEARCHED_WRITES = 256
  };
  const Run *run = walk->reader.run;
  const size_t first = element->moment.time;
  if (fact->depth == 0 && !element->target)
    return false;
  for (size_t time = first; time < run->writes.count && time < first + SEARCHED_WRITES; time++)
    if (run->writes.items[time].address - fact->field.address < fact->field.size)
      return true;
  return false;
}

// Two texts that were both looked up are two parts of one key, as a suite and a test are. If
// neither was, a second name right after the first may be such a part too.
static bool is_further_part(const Walk *walk, const Element *element, const Fact *name,
                            const Fact *fact) {
  if (fact->depth > name->depth || wording_of(fact->field.text) != WORDING_NAME)
    return false;
  if (was_looked_up(walk, element, name))
    return was_looked_up(walk, element, fact) && !strstr(name->field.text, fact->field.text) &&
           follows_at_once(name, fact);
  return follows_at_once(name, fact) && fact->field.certainty == TEXT_IS_CERTAIN &&
         !is_set_afterwards(walk, element, fact) && !isdigit((unsigned char)fact->field.text[0]) &&
         !strchr(fact->field.text, '(');
}

static uint64_t hash_text(const char *text) {
  return hash_bytes(text, strlen(text));
}

// A variable that other objects can name may be a tag, such as a device's or a type's identity.
static uint64_t hash_tags(const Walk *walk, const Element *element) {
  uint64_t hash = 0;
  VEC_EACH (node, &element->nodes) {
    const Target target = node->storage == STORAGE_HEAP || node->start == element->head.start
                              ? (Target){0}
                              : space_target(walk->reader.space, node->start);
    const Symbol *symbol = target.name ? target_symbol(target) : NULL;
    if (symbol && (target.object != walk->home || symbol_is_vague(target.object, symbol)))
      hash += hash_text(target.name);
  }
  return hash;
}

static uint64_t hash_key(const Walk *walk, const Element *element) {
  uint64_t hash = hash_tags(walk, element);
  if (!element->parent && !element->name) // a slot of an array, whose index is its key
    hash = hash_combine(hash, element->link - element->head.start);
  VEC_EACH (fact, &element->facts) {
    const Field *field = &fact->field;
    if (field->kind == FIELD_TEXT && wording_of(field->text) == WORDING_NAME)
      hash = hash_combine(hash, hash_text(field->text));
    const char *type =
        field->kind == FIELD_TYPE ? space_target(walk->reader.space, field->value).name : NULL;
    if (type)
      hash = hash_combine(hash, hash_text(type));
  }
  return hash;
}

static bool holds_prefix(const Element *element, const char *text, size_t length) {
  VEC_EACH (fact, &element->facts)
    if (fact->field.kind == FIELD_TEXT && strlen(fact->field.text) == length &&
        memcmp(fact->field.text, text, length) == 0)
      return true;
  return false;
}

// TensorFlow files a kernel under "MatMul:CPU:", which it puts together from texts that the entry
// has too. Those are what a program asks for. A qualified name such as "aten::add" stays whole.
static bool take_composed_key(Arena *arena, const Element *element, Registration *registration) {
  static const char separators[] = ":|;,#@";
  const char *key = element->name->field.text;
  const size_t first = strcspn(key, separators);
  if (!key[first] || str_starts_with(key + first, "::") || !holds_prefix(element, key, first))
    return false;
  for (const char *at = key; *at; at += strspn(at, separators)) {
    const size_t length = strcspn(at, separators);
    strings_add_once(arena, &registration->texts, str_copy_n(arena, at, length));
    at += length;
  }
  VEC_PUSH(arena, &registration->aliases, str_copy(arena, key));
  return true;
}

static void take_texts(const Walk *walk, const Element *element, Registration *registration) {
  Arena *arena = walk->reader.lasting;
  const Fact *name = element->name;
  const bool is_sure = name && was_looked_up(walk, element, name);
  size_t parts = name ? 1 : 0;
  if (name && name > element->facts.items && follows_at_once(name - 1, name) &&
      name[-1].field.kind == FIELD_TEXT && name[-1].field.certainty == TEXT_IS_CERTAIN &&
      wording_of(name[-1].field.text) == WORDING_NAME)
    strings_add_once(arena, &registration->texts, name_in(arena, name[-1].field.text));
  if (name)
    strings_add_once(arena, &registration->texts, name_in(arena, name->field.text));
  VEC_EACH (fact, &element->facts) {
    if (!name || fact == name || rank_as_name(walk, element, fact) == UINT32_MAX ||
        strings_contain(&registration->texts, fact->field.text))
      continue;
    if (parts < MOST_KEY_PARTS && is_further_part(walk, element, name, fact)) {
      VEC_PUSH(arena, &registration->texts, name_in(arena, fact->field.text));
      parts++;
    } else if (registration->aliases.count < MOST_ALIASES &&
               (!is_sure || was_looked_up(walk, element, fact) ||
                strstr(name->field.text, fact->field.text))) {
      strings_add_once(arena, &registration->aliases, name_in(arena, fact->field.text));
    }
  }
}

void element_take_key(const Walk *walk, const Element *element, Registration *registration) {
  Arena *arena = walk->reader.lasting;
  if (element->name)
    field_remember_name(&walk->reader, &element->name->field);
  if (!element_is_keyed(walk, element) || !take_composed_key(arena, element, registration))
    take_texts(walk, element, registration);
  VEC_EACH (fact, &element->facts)
    if (!registration->texts.count && fact->is_inner_key &&
        registration->aliases.count < MOST_ALIASES)
      strings_add_once(arena, &registration->aliases, name_in(arena, fact->field.text));
  VEC_EACH (fact, &element->facts)
    if (!registration->texts.count && fact->is_inner_name)
      VEC_PUSH(arena, &registration->contents, name_in(arena, fact->field.text));
  if (element->name)
    registration->spelling = spelling_before_folding(walk, &element->name->field);
  registration->text_key = hash_key(walk, element);
  registration->key = hash_combine(registration->text_key, element->numbers);
}
