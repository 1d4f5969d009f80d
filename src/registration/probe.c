// Calling an entry's code to learn its name. Each call is rolled back.
//
//   struct Gzip : Codec { const char *name() const override { return "gzip"; } };   a getter
//   static void late(void) { type_register(&gzip_info); }  type_init(late)          deferred work
//   static Codec *make() { return new Gzip; }                                       a factory
//
// Nothing says what a function's parameters are. It is given the entry's object, and counts only if
// it comes back cleanly.
#include "code/runtime.h"
#include "registration/join.h"
#include "registration/reading.h"
#include "registration/wording.h"

enum {
  GETTER_STEPS = 20000,
  DEFERRED_STEPS = 2000000,
  MOST_METHODS = 24,
  MOST_FUNCTIONS = 12,
  RESULT_SIZE = 64
};

typedef struct Probe {
  Reader *reader;
  Registration *registration;
  Address result; // where a function may construct what it returns
  const char *name;
  bool is_name_certain;   // its function says that it is one
  bool is_name_inherited; // from a base class, whose other classes may all answer the same
  bool has_inner_key;     // the entry holds a map, whose keys are its first aliases
  Entries deferred;
} Probe;

static bool says_name(const char *function) {
  static const char *const words[] = {"name", "Name", "key", "Key", "_id", "Id", "ID", "2id", NULL};
  for (const char *const *word = words; function && *word; word++)
    if (strstr(function, *word))
      return true;
  return false;
}

static const char *text_in(FieldReader *reader, Address object) {
  const Node node = {object, 4 * sizeof(uint64_t), STORAGE_VARIABLE, false};
  const Fields fields = fields_read(reader, node, node.start, node.start + node.size, NULL);
  const Field *first = fields.count ? fields.items : NULL;
  return first && first->kind == FIELD_TEXT && first->address == object &&
                 first->certainty != TEXT_IS_POSSIBLE
             ? first->text
             : NULL;
}

// A pointer, a view, a string by value or a reference to one.
static const char *text_returned(const Probe *probe, const Run *run) {
  Walk walk = reader_walk(probe->reader, run, probe->registration->object, NULL);
  const char *text = text_in(&walk.reader, probe->result);
  const Field first = field_of_value(&walk.reader, run->result);
  const Field second = field_of_value(&walk.reader, run->second_result);
  if (!text && first.kind == FIELD_TEXT)
    text = first.text;
  if (!text && first.kind == FIELD_POINTER)
    text = text_in(&walk.reader, run->result);
  if (!text && second.kind == FIELD_TEXT && run->result && run->result <= strlen(second.text))
    text = str_copy_n(walk.reader.arena, second.text, (size_t)run->result);
  return text && wording_of(text) != WORDING_OTHER && !wording_is_sentence(text) ? text : NULL;
}

static const Run *call(const Probe *probe, Address function, Address first, Address second,
                       uint64_t steps) {
  const RunRequest request = {.function = function,
                              .arguments = {first, second},
                              .result_address = probe->result,
                              .most_steps = steps};
  const Run *run = guest_run(probe->reader->guest, probe->reader->scratch, &request);
  return run->ending == ENDING_RETURNED && !run->doubt ? run : NULL;
}

static bool changes_object(const Probe *probe, Address object) {
  Guest *guest = probe->reader->guest;
  return guest_peek_word(guest, EPOCH_NOW, object) != guest_peek_word(guest, EPOCH_BEFORE, object);
}

static bool is_inherited(const Probe *probe, const char *method, Address object) {
  Reader *reader = probe->reader;
  const char *vtable =
      space_target(reader->space, guest_peek_word(reader->guest, EPOCH_NOW, object)).name;
  return method && vtable && name_is_vtable(vtable) &&
         !strstr(symbol_readable(reader->scratch, method),
                 symbol_readable(reader->scratch, vtable));
}

// A smart pointer is returned in memory.
static Address object_made(const Probe *probe, const Run *run) {
  const Address candidates[] = {guest_peek_word(probe->reader->guest, EPOCH_NOW, probe->result),
                                run->result};
  for (size_t i = 0; i < COUNT_OF(candidates); i++) {
    const HeapBlock *block = guest_heap_block(probe->reader->guest, candidates[i]);
    if (block && block->run == run->serial && !block->is_free)
      return candidates[i];
  }
  return 0;
}

// A lambda has no name worth showing, but the class that it makes has.
static void note_class_made(const Probe *probe, const Run *run) {
  Reader *reader = probe->reader;
  const Address made = object_made(probe, run);
  const Address first = made ? guest_peek_word(reader->guest, EPOCH_NOW, made) : 0;
  const Target vtable =
      space_is_static(reader->space, first) ? space_target(reader->space, first) : (Target){0};
  if (vtable.object == probe->registration->object && vtable.name && name_is_vtable(vtable.name) &&
      !runtime_is_name(vtable.name))
    targets_add_once(reader->lasting, &probe->registration->payload, target_whole(vtable));
}

// The address for a string comes before the object, or after it, or in a register of its own.
static void try_getter(Probe *probe, Address function, Address object) {
  const char *symbol = space_target(probe->reader->space, function).name;
  if ((probe->is_name_certain && !probe->is_name_inherited) ||
      (probe->name && !says_name(symbol)) || (symbol && name_is_destructor(symbol)))
    return;
  const char *text = NULL;
  for (int form = 0; form < 2 && !text; form++) {
    const Snapshot snapshot = guest_snapshot(probe->reader->guest);
    const Run *run = call(probe, function, form ? probe->result : object,
                          form ? object : probe->result, GETTER_STEPS);
    text = run && !changes_object(probe, object) ? text_returned(probe, run) : NULL;
    if (run && !text && symbol && runtime_is_name(symbol))
      note_class_made(probe, run);
    guest_restore(probe->reader->guest, snapshot);
  }
  const bool inherited = text && is_inherited(probe, symbol, object);
  if (!text || (probe->is_name_certain && inherited))
    return;
  probe->is_name_inherited = inherited;
  strings_add_once(probe->reader->lasting, &probe->registration->aliases,
                   probe->name = str_copy(probe->reader->lasting, text));
  probe->is_name_certain = says_name(symbol);
}

static void try_methods(Probe *probe, Address object) {
  Walk walk = reader_walk(probe->reader, &(Run){0}, NULL, NULL);
  const Address vtable = guest_peek_word(probe->reader->guest, EPOCH_NOW, object);
  if (field_of_value(&walk.reader, vtable).kind != FIELD_VTABLE)
    return;
  for (size_t i = 0; i < MOST_METHODS; i++) {
    const Address method =
        guest_peek_word(probe->reader->guest, EPOCH_NOW, vtable + i * walk.reader.word);
    if (field_of_value(&walk.reader, method).kind != FIELD_CODE)
      return;
    try_getter(probe, method, object);
  }
}

static void name_by_getter(const Probe *outer, const Entry *entry) {
  Probe probe = {
      .reader = outer->reader, .registration = entry->registration, .result = outer->result};
  VEC_EACH (fact, &entry->element->facts)
    if (fact->field.kind == FIELD_VTABLE && !probe.name)
      try_methods(&probe, fact->field.address);
  if (probe.name)
    VEC_PUSH(probe.reader->lasting, &entry->registration->texts, probe.name);
}

// What a function keeps in a static variable of its own file is no registration, if the function
// itself is filed elsewhere: a Qt plug-in keeps its instance so.
static bool is_own_business(const Registration *inner, const Registration *outer, Target function) {
  const Symbol *variable = target_symbol(inner->variable);
  return variable && variable->binding == BINDING_LOCAL &&
         inner->variable.object == function.object && function.object->kind == OBJECT_RELOCATABLE &&
         outer->variable.object != function.object;
}

static void read_deferred(Probe *probe, const Run *run, Target function) {
  const Registration *outer = probe->registration;
  const Initializer stand_in = {.entry = outer->entry};
  Walk walk = reader_walk(probe->reader, run, outer->object,
                          outer->initializer ? outer->initializer : &stand_in);
  walk_changes(&walk);
  Entries entries = entries_read(&walk);
  entries_join(&walk, &entries);
  VEC_EACH (entry, &entries) {
    const Registration *inner = entry->registration;
    if (is_own_business(inner, outer, function))
      continue;
    if (!inner->texts.count && !inner->is_built_in)
      name_by_getter(probe, entry);
    if ((!inner->texts.count && !inner->payload.count) ||
        (inner->is_private && !outer->is_private) || inner->is_built_in)
      continue;
    Registration *both = vec_copy(probe->reader->lasting, outer, 1, sizeof *outer);
    both->texts = inner->texts;
    both->spelling = inner->spelling;
    both->aliases = inner->aliases;
    both->contents = inner->contents;
    both->payload = inner->payload;
    both->objects = inner->objects;
    both->type = inner->type;
    registration_merge(probe->reader->lasting, both, outer);
    both->is_deferred = true;
    both->key = inner->key;
    both->text_key = inner->text_key;
    VEC_PUSH(probe->reader->scratch, &probe->deferred, (Entry){both, NULL});
  }
}

static void try_function(Probe *probe, Address function, Address object) {
  Reader *reader = probe->reader;
  const Snapshot snapshot = guest_snapshot(reader->guest);
  const size_t owners = reader->registries.changes.count;
  const Run *run = call(probe, function, probe->result, object, DEFERRED_STEPS);
  const Address made = run ? object_made(probe, run) : 0;
  if (run && !probe->registration->texts.count)
    read_deferred(probe, run, space_target(reader->space, function));
  probe->registration->is_factory |= made != 0;
  if (made && !probe->registration->texts.count && !probe->deferred.count)
    try_methods(probe, made);
  guest_restore(reader->guest, snapshot);
  owners_restore(&reader->registries, owners);
}

static Probe probe_for(Reader *reader, Registration *registration) {
  return (Probe){.reader = reader,
                 .registration = registration,
                 .has_inner_key = registration->aliases.count > 0,
                 .result = space_variable(reader->space, REGION_PRIVATE, "a probe's result",
                                          RESULT_SIZE, NULL)};
}

static Address object_holding(const Element *element, const Fact *fact) {
  VEC_EACH (node, &element->nodes)
    if (fact->field.address - node->start < node->size)
      return node->start;
  return element->head.start;
}

// An inline function may have been bound to another object's copy, and so may any function that a
// library exports. The registry's own library has many functions, which name no entry.
static bool is_registrars_own(const Probe *probe, Address code) {
  const Registration *registration = probe->registration;
  const Target target = space_target(probe->reader->space, code);
  const Symbol *symbol = target.in_runtime ? NULL : target_symbol(target);
  if (target.object == registration->object || !symbol)
    return target.object == registration->object;
  if (registration->object->kind == OBJECT_SHARED && target.object != registration->variable.object)
    return true;
  return symbol_is_vague(target.object, symbol) && target.object != registration->callee.object;
}

// A function that returns nothing may leave a text in the result's register, so it is a getter only
// if it has not registered anything.
static void try_code(Probe *probe, const Element *element, const Fact *fact, bool is_among_first) {
  Registration *registration = probe->registration;
  const bool had_name = probe->name != NULL;
  const bool was_factory = registration->is_factory;
  if (!had_name && (is_among_first || registration->texts.count))
    try_function(probe, fact->field.value, fact->field.address);
  if (registration->texts.count || probe->deferred.count || (probe->name && !had_name))
    return;
  try_getter(probe, fact->field.value, object_holding(element, fact));
  if (probe->name)
    registration->is_factory = was_factory; // it only made the string that it returns
}

static void probe_element(Probe *probe, const Element *element) {
  size_t tried = 0;
  VEC_EACH (fact, &element->facts) {
    const Field *field = &fact->field;
    if (field->kind == FIELD_TEXT || field->kind == FIELD_TYPE || probe->deferred.count ||
        !is_registrars_own(probe, field->value) || ++tried > MOST_FUNCTIONS)
      continue;
    if (field->kind == FIELD_VTABLE && !probe->registration->texts.count)
      try_methods(probe, field->address);
    if (field->kind == FIELD_CODE)
      try_code(probe, element, fact, tried <= 2);
  }
}

// OpenSceneGraph finds a reader by the file extensions that it lists, and is best known by the
// first. Its getters give a title, and the name of the library that its base class is from.
static void take_name(const Probe *probe) {
  Registration *registration = probe->registration;
  const bool is_telling =
      probe->name && (!probe->has_inner_key ||
                      (!probe->is_name_inherited && wording_of(probe->name) == WORDING_NAME));
  const char *name = is_telling                    ? probe->name
                     : registration->aliases.count ? registration->aliases.items[0]
                                                   : NULL;
  if (!name || registration->texts.count)
    return;
  VEC_PUSH(probe->reader->lasting, &registration->texts, name);
  registration->is_named_by_getter = is_telling;
}

static bool may_be_array(const Element *element) {
  size_t objects = 0;
  VEC_EACH (fact, &element->facts) {
    if (fact->field.kind == FIELD_VTABLE && fact->depth == 0)
      return false;
    objects += fact->field.kind == FIELD_VTABLE;
  }
  return objects > 1 && element->head.storage == STORAGE_HEAP;
}

// libc++'s deque has no pointer to the end of its elements. Nothing shows that its new block is an
// array, until two objects in it answer to different names.
static void add_named_neighbours(const Probe *first, const Element *element, Entries *entries) {
  Reader *reader = first->reader;
  Strings names = {0};
  VEC_PUSH(reader->scratch, &names, first->name);
  VEC_EACH (fact, &element->facts) {
    const Target vtable = fact->field.kind == FIELD_VTABLE && fact->depth == 1 && !fact->is_detail
                              ? space_target(reader->space, fact->field.value)
                              : (Target){0};
    if (vtable.object != first->registration->object || names.count > MOST_FUNCTIONS)
      continue;
    Registration other = *first->registration;
    other.texts = other.aliases = (Strings){0};
    Probe probe = probe_for(reader, &other);
    try_methods(&probe, fact->field.address);
    if (!probe.is_name_certain || probe.is_name_inherited || strings_contain(&names, probe.name))
      continue;
    VEC_PUSH(reader->scratch, &names, probe.name);
    take_name(&probe);
    VEC_PUSH(reader->scratch, entries,
             (Entry){vec_copy(reader->lasting, &other, 1, sizeof other), NULL});
  }
}

// That block then looks like the memory of its first entry, so one from a later run seems to extend
// it. It is an entry of its own if its object answers to a name.
static void detach_if_named(Probe *probe, const Element *element) {
  Registration *registration = probe->registration;
  VEC_EACH (fact, &element->facts)
    if (fact->field.kind == FIELD_VTABLE && !fact->is_detail && !probe->name &&
        space_target(probe->reader->space, fact->field.value).object == registration->object)
      try_methods(probe, fact->field.address);
  if (!probe->is_name_certain || probe->is_name_inherited ||
      strings_contain(&registration->texts, probe->name))
    return;
  registration->texts = (Strings){0};
  registration->extends = false;
  registration->reopened = NULL;
}

void probe_entries(Reader *reader, Entries *entries) {
  Entries probed = {0};
  VEC_EACH (entry, entries) {
    Registration *registration = entry->registration;
    Probe probe = probe_for(reader, registration);
    const bool is_in_question = !registration->texts.count ||
                                (registration->saw_namesake && !reader->options->wants_only_names);
    if (entry->element && probe.result && is_in_question && !registration->is_built_in)
      probe_element(&probe, entry->element);
    else if (entry->element && probe.result && registration->extends && !registration->replaces &&
             registration->reopened->is_named_by_getter)
      detach_if_named(&probe, entry->element);
    take_name(&probe);
    if (!probe.deferred.count)
      VEC_PUSH(reader->scratch, &probed, *entry);
    if (probe.is_name_certain && !probe.deferred.count && may_be_array(entry->element))
      add_named_neighbours(&probe, entry->element, &probed);
    VEC_EACH (deferred, &probe.deferred)
      VEC_PUSH(reader->scratch, &probed, *deferred);
  }
  *entries = probed;
}

void probe_table_entries(Reader *reader, Trace *trace, size_t first) {
  const size_t count = trace->registrations.count;
  for (size_t i = first; i < count; i++) {
    Registration registration = trace->registrations.items[i];
    if (registration.texts.count || registration.payload.count != 1)
      continue;
    const Target code = registration.payload.items[0];
    arena_reset(reader->scratch);
    Probe probe = probe_for(reader, &registration);
    if (code.object == trace->object && probe.result && target_section(code)->kind == SECTION_CODE)
      try_function(&probe, space_entry(reader->space, code.object, code.place), 0);
    take_name(&probe);
    trace->registrations.items[i] =
        probe.deferred.count ? *probe.deferred.items[0].registration : registration;
    for (size_t k = 1; k < probe.deferred.count; k++)
      VEC_PUSH(reader->lasting, &trace->registrations, *probe.deferred.items[k].registration);
  }
}
