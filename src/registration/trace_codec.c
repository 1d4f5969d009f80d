// A trace as bytes. One description of the fields serves both ways: a Codec either appends each
// value or replaces it with what it reads.
#include "registration/image.h"

typedef struct Codec {
  Arena *arena;
  const Objects *closure;
  bool reads;
  VEC(uint8_t) output;
  Bytes input;
  bool has_failed;
  // A few thousand names of functions and variables make up most of a trace, so each is spelled
  // once.
  PairMap name_numbers; // in writing: its address -> its index in `names`
  Strings names;
} Codec;

// Seven bits a byte.
static uint64_t code_number(Codec *codec, uint64_t value) {
  if (!codec->reads) {
    uint64_t rest = value;
    for (; rest >= 0x80; rest >>= 7)
      VEC_PUSH(codec->arena, &codec->output, (uint8_t)(rest | 0x80));
    VEC_PUSH(codec->arena, &codec->output, (uint8_t)rest);
    return value;
  }
  value = 0;
  for (unsigned shift = 0; codec->input.size && shift < 64; shift += 7) {
    const uint8_t byte = *codec->input.data++;
    codec->input.size--;
    value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return value;
  }
  codec->has_failed = true;
  return 0;
}

static uint64_t code_below(Codec *codec, uint64_t value, uint64_t limit) {
  value = code_number(codec, value);
  codec->has_failed |= value >= limit;
  return value < limit ? value : 0;
}

static bool code_flag(Codec *codec, bool flag) {
  return code_number(codec, flag) != 0;
}

// Each item takes at least a byte.
static size_t code_count(Codec *codec, size_t count) {
  return (size_t)code_below(codec, count, codec->reads ? codec->input.size + 1 : SIZE_MAX);
}

#define CODE_COUNT(codec, vec)                                                                     \
  do {                                                                                             \
    const size_t count = code_count((codec), (vec)->count);                                        \
    if ((codec)->reads)                                                                            \
      VEC_EXTEND((codec)->arena, (vec), count);                                                    \
  } while (0)

static const char *code_text(Codec *codec, const char *text) {
  const size_t size = code_count(codec, text ? strlen(text) + 1 : 0);
  if (!codec->reads) {
    VEC_EXTEND(codec->arena, &codec->output, codec->output.count + size);
    if (text)
      memcpy(codec->output.items + codec->output.count - size, text, size);
    return text;
  }
  if (size == 0 || size > codec->input.size || codec->input.data[size - 1] != 0) {
    codec->has_failed |= size != 0;
    return NULL;
  }
  text = (const char *)codec->input.data;
  codec->input = (Bytes){codec->input.data + size, codec->input.size - size};
  return text;
}

static void code_texts(Codec *codec, Strings *texts) {
  CODE_COUNT(codec, texts);
  VEC_EACH (text, texts) {
    *text = code_text(codec, *text);
    codec->has_failed |= !*text;
  }
}

static const char *code_name(Codec *codec, const char *name) {
  const size_t fresh = codec->names.count;
  size_t *known = codec->reads ? NULL : pair_map_get_pointer(&codec->name_numbers, name);
  const size_t index = (size_t)code_below(codec, known ? *known : fresh, fresh + 1);
  if (index < fresh)
    return codec->names.items[index];
  if (!codec->reads)
    pair_map_put(codec->arena, &codec->name_numbers, (uintptr_t)name, 0,
                 vec_copy(codec->arena, &fresh, 1, sizeof fresh));
  name = code_text(codec, name);
  VEC_PUSH(codec->arena, &codec->names, name);
  return name;
}

static void code_target(Codec *codec, Target *target) {
  size_t index = 0;
  while (!codec->reads && index < codec->closure->count &&
         codec->closure->items[index] != target->object)
    index++;
  index = (size_t)code_below(codec, index, codec->closure->count + 1);
  target->object = index < codec->closure->count ? codec->closure->items[index] : NULL;
  if (target->object) {
    target->place.section = (uint32_t)code_below(codec, target->place.section,
                                                 object_contents(target->object)->sections.count);
    target->place.offset = code_number(codec, target->place.offset);
  }
  target->name = code_name(codec, target->name);
  target->in_runtime = code_flag(codec, target->in_runtime);
}

static void code_targets(Codec *codec, Targets *targets) {
  CODE_COUNT(codec, targets);
  VEC_EACH (target, targets)
    code_target(codec, target);
}

static const Initializer *code_initializer(Codec *codec, const Initializer *initializer) {
  const Contents *contents = object_contents(codec->closure->items[0]);
  const Initializer *first = contents->initializers.items;
  const uint64_t index = code_below(codec, initializer ? (uint64_t)(initializer - first) : 0,
                                    contents->initializers.count);
  return codec->has_failed ? NULL : first + index;
}

// What needs the guest's memory to make sense is settled first, and then left out.
static void code_registration(Codec *codec, Registration *registration) {
  registration->is_private =
      code_flag(codec, !codec->reads && !registration_is_public(registration));
  registration->is_certain = code_flag(codec, registration->is_certain);
  registration->is_built_in = code_flag(codec, registration->is_built_in);
  registration->is_setup = code_flag(codec, registration->is_setup);
  registration->hands_variable = code_flag(codec, registration->hands_variable);
  registration->extends = code_flag(codec, registration->extends);
  registration->is_contained = code_flag(codec, registration->is_contained);
  registration->runs_once = code_flag(codec, registration->runs_once);
  registration->saw_namesake = code_flag(codec, registration->saw_namesake);
  registration->is_delegated = code_flag(codec, registration->is_delegated);
  registration->is_deferred = code_flag(codec, registration->is_deferred);
  registration->is_factory = code_flag(codec, registration->is_factory);
  registration->key = code_number(codec, registration->key);
  registration->text_key = code_number(codec, registration->text_key);
  registration->object = codec->closure->items[0];
  registration->initializer = code_initializer(codec, registration->initializer);
  registration->entry = registration->initializer ? registration->initializer->entry : (Place){0};
  code_texts(codec, &registration->texts);
  registration->spelling = code_text(codec, registration->spelling);
  code_texts(codec, &registration->aliases);
  code_texts(codec, &registration->contents);
  code_targets(codec, &registration->payload);
  code_targets(codec, &registration->objects);
  code_target(codec, &registration->type);
  code_target(codec, &registration->variable);
  code_target(codec, &registration->receiver);
  code_target(codec, &registration->site);
}

static void code_execution(Codec *codec, Execution *execution) {
  execution->initializer = code_initializer(codec, execution->initializer);
  execution->outcome = (Outcome)code_below(codec, execution->outcome, OUTCOME_UNRESOLVED + 1);
  execution->reason = code_text(codec, execution->reason);
  execution->message = code_text(codec, execution->message);
  code_target(codec, &execution->place);
  codec->has_failed |= execution->outcome >= OUTCOME_DIES && !execution->reason;
}

static void code_constructions(Codec *codec, Trace *trace) {
  CODE_COUNT(codec, &trace->constructions);
  VEC_EACH (construction, &trace->constructions) {
    construction->key = code_number(codec, construction->key);
    construction->size = (uint32_t)code_number(codec, construction->size);
    construction->initializer = (uint32_t)code_below(
        codec, construction->initializer, object_contents(trace->object)->initializers.count);
  }
}

static void code_trace(Codec *codec, Trace *trace) {
  trace->object = codec->closure->items[0];
  CODE_COUNT(codec, &trace->registrations);
  VEC_EACH (registration, &trace->registrations)
    code_registration(codec, registration);
  CODE_COUNT(codec, &trace->executions);
  VEC_EACH (execution, &trace->executions)
    code_execution(codec, execution);
  code_constructions(codec, trace);
  code_targets(codec, &trace->entered);
  code_targets(codec, &trace->changed);
}

static void code_outline(Codec *codec, Outline *outline) {
  code_constructions(codec, &outline->constructions);
  CODE_COUNT(codec, &outline->keys);
  VEC_EACH (key, &outline->keys)
    *key = code_number(codec, *key);
}

static Bytes take_output(Arena *arena, Codec *codec) {
  const Bytes bytes = {vec_copy(arena, codec->output.items, codec->output.count, 1),
                       codec->output.count};
  arena_free(codec->arena);
  return bytes;
}

Bytes trace_encode(Arena *arena, const Trace *trace, const Objects *closure) {
  Codec codec = {.arena = arena_create(), .closure = closure};
  Trace copy = *trace;
  code_trace(&codec, &copy);
  return take_output(arena, &codec);
}

Trace *trace_decode(Arena *arena, Bytes bytes, const Objects *closure) {
  Codec codec = {.arena = arena, .closure = closure, .reads = true, .input = bytes};
  Trace *trace = ARENA_NEW(arena, Trace);
  code_trace(&codec, trace);
  return codec.has_failed || codec.input.size ? NULL : trace;
}

Bytes outline_encode(Arena *arena, const Outline *outline) {
  Codec codec = {.arena = arena_create()};
  Outline copy = *outline;
  code_outline(&codec, &copy);
  return take_output(arena, &codec);
}

Outline *outline_decode(Arena *arena, Bytes bytes, Object *image) {
  Codec codec = {.arena = arena, .reads = true, .input = bytes};
  Outline *outline = ARENA_NEW(arena, Outline);
  outline->constructions.object = image;
  code_outline(&codec, outline);
  return codec.has_failed || codec.input.size ? NULL : outline;
}
