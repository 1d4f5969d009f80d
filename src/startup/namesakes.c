// A container's type is spelled in the names of its functions, so those that the registering code
// mentions are searched for a map of sequences, or a multimap of listeners.
#include "startup/namesakes.h"

#include "code/atom.h"

enum {
  MOST_FUNCTIONS = 16,
  MOST_TYPES = 32
};

static bool has_any(const char *text, const char *const *parts) {
  for (; *parts; parts++)
    if (strstr(text, *parts))
      return true;
  return false;
}

// The template argument that starts at `text`, without the standard library's namespaces.
static const char *type_at(Arena *arena, const char *text) {
  static const char *const namespaces[] = {"std::", "__cxx11::", "__1::"};
  for (size_t i = 0; i < COUNT_OF(namespaces); i++)
    text += str_starts_with(text, namespaces[i]) ? strlen(namespaces[i]) : 0;
  size_t length = 0;
  for (size_t depth = 0; text[length] && (depth || text[length] != '>'); length++)
    depth = depth + (text[length] == '<') - (text[length] == '>');
  return str_copy_n(arena, text, length);
}

// A sequence of strings is more likely a list of aliases, beside the registry itself.
static bool is_sequence_of_entries(Arena *arena, const char *type) {
  static const char *const sequences[] = {"vector<", "list<", "deque<", "forward_list<", NULL};
  return str_starts_with_any(type, sequences) &&
         !str_starts_with(type_at(arena, strchr(type, '<') + 1), "basic_string");
}

// A function that returns an object is a factory, of which a name can mean only one.
static bool is_listener(const char *type) {
  static const char *const plain_results[] = {"void (", "bool (", "int (", NULL};
  const char *signature = str_after(type, "function<");
  return str_starts_with_any(signature ? signature : type, plain_results);
}

static bool shows_namesakes(Arena *arena, const char *mangled) {
  static const char *const several[] = {"multimap<", "_insert_equal",     "_emplace_equal",
                                        "_multi",    "false, false> >::", NULL};
  const char *name = demangle(arena, mangled, DETAIL_NAME);
  const char *pair = strstr(name, "pair<");
  const char *key_end = pair ? strstr(pair, " const, ") : NULL;
  if (!key_end)
    return false;
  const char *mapped = type_at(arena, key_end + strlen(" const, "));
  return is_sequence_of_entries(arena, mapped) || (has_any(name, several) && is_listener(mapped));
}

// Through the registry's own functions, nearest first.
static bool search_from(Arena *arena, Scope *scope, Target start) {
  Targets functions = {0};
  Mentions mentions = {0};
  size_t types = 0;
  VEC_PUSH(arena, &functions, start);
  for (size_t i = 0; i < functions.count && i < MOST_FUNCTIONS; i++) {
    Object *object = functions.items[i].object;
    atom_mentions(arena, object, atom_at(object, functions.items[i].place), &mentions);
    VEC_EACH (mention, &mentions) {
      const Target target = mention_target(scope, object, mention);
      const char *name = target_whole(target).name;
      if (name && runtime_is_name(name)) {
        if (strstr(name, "4pairIK") && types++ < MOST_TYPES && shows_namesakes(arena, name))
          return true;
      } else if (mention->is_call && target_section(target) && functions.count < MOST_FUNCTIONS) {
        targets_add_once(arena, &functions, target);
      }
    }
  }
  return false;
}

static bool takes_namesakes(Walker *walker, const Registration *registration) {
  const Target start = registration->receiver.object ? registration->receiver : registration->site;
  if (!target_section(start))
    return false;
  const Target function = {.object = start.object,
                           .place = atom_at(start.object, start.place).start};
  Callee *callee = walker_callee(walker, function);
  if (!callee->knows_namesakes)
    callee->takes_namesakes = search_from(walker_scratch(walker, 0), walker->scope, function);
  callee->knows_namesakes = true;
  return callee->takes_namesakes;
}

static bool is_same_code(Target a, Target b) {
  return (!a.name || !b.name || str_equal(a.name, b.name)) && target_size(a) == target_size(b);
}

static bool are_copies(const Registration *a, const Registration *b) {
  const char *source = object_contents(a->object)->source_file;
  const char *other_source = object_contents(b->object)->source_file;
  bool same = a->payload.count == b->payload.count &&
              (!source || !other_source || str_equal(source, other_source));
  for (size_t i = 0; same && i < a->payload.count; i++)
    same = is_same_code(a->payload.items[i], b->payload.items[i]);
  return same;
}

bool namesakes_coexist(Walker *walker, const Registration *a, const Registration *b) {
  return a->payload.count && b->payload.count && !are_copies(a, b) && takes_namesakes(walker, a);
}
