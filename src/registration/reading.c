#include "registration/reading.h"

#include "code/atom.h"
#include "registration/join.h"
#include "registration/relocations.h"

enum {
  LONGEST_MESSAGE = 300
};

Walk reader_walk(Reader *reader, const Run *run, Object *home, const Initializer *initializer) {
  return (Walk){.reader = {.arena = reader->scratch,
                           .guest = reader->guest,
                           .space = reader->space,
                           .run = run,
                           .word = reader->space->platform.pointer_size,
                           .lasting = reader->lasting,
                           .constants = &reader->constants},
                .registries = &reader->registries,
                .home = home,
                .initializer = initializer};
}

static Address function_of(Space *space, Object *object, const Initializer *initializer) {
  if (initializer->function.section != NO_INDEX)
    return space_entry(space, object, initializer->function);
  return initializer->symbol == NO_INDEX ? 0 : space_bind(space, object, initializer->symbol);
}

// Programs say why they abort in the last lines that they print.
static const char *last_words(Arena *arena, const Run *run) {
  size_t end = run->output.count;
  while (end && (unsigned char)run->output.items[end - 1] <= ' ')
    end--;
  size_t start = end > LONGEST_MESSAGE ? end - LONGEST_MESSAGE : 0;
  for (size_t lines = 0, at = end; at > start; at--)
    if (run->output.items[at - 1] == '\n' && ++lines == 2)
      start = at;
  char *text = end ? str_copy_n(arena, run->output.items + start, end - start) : NULL;
  for (char *line_end = text ? strchr(text, '\n') : NULL; line_end;
       line_end = strchr(line_end, '\n'))
    *line_end = ' ';
  return text;
}

static Execution execution_of(const Reading *reading, const Run *run) {
  Arena *arena = reading->reader->lasting;
  Execution execution = {.initializer = reading->initializer};
  const Target watched = reading->watched;
  execution.reaches_watched =
      watched.object &&
      guest_ran(reading->reader->guest,
                space_address(reading->reader->space, watched.object, watched.place) + 1);
  if (run->doubt) {
    execution.outcome = OUTCOME_UNRESOLVED;
    execution.reason = str_copy(arena, run->doubt);
    execution.place = site_of_moment(reading->reader->space, run, run->doubted_at);
  } else if (run->ending == ENDING_DIED) {
    execution.outcome = OUTCOME_DIES;
    execution.reason = str_copy(arena, run->reason);
    execution.place = site_of_moment(reading->reader->space, run, run->end);
    execution.message = last_words(arena, run);
    const Key *key = key_matched_before(run, 0, UINT32_MAX);
    execution.last_matched = key ? str_copy(arena, key->text) : NULL;
  }
  return execution;
}

// The Objective-C runtime is the registry of +load methods.
static void add_load_hook(Reading *reading, Target function) {
  const Target runtime = {.name = "the Objective-C runtime", .in_runtime = true};
  Registration hook = {.object = reading->trace->object,
                       .initializer = reading->initializer,
                       .entry = reading->initializer->entry,
                       .variable = runtime,
                       .receiver = runtime,
                       .site = function,
                       .is_certain = true};
  VEC_PUSH(reading->reader->lasting, &hook.payload, function);
  VEC_PUSH(reading->reader->lasting, &reading->trace->registrations, hook);
}

// ns-3 lists each Time that is constructed, such as the default of a new type's attribute.
static void mark_side_effects(const Entries *entries) {
  bool has_named = false;
  VEC_EACH (entry, entries)
    has_named |= entry->registration->texts.count && entry->registration->payload.count &&
                 !entry->registration->is_private && !entry->registration->is_built_in;
  VEC_EACH (entry, entries)
    entry->registration->is_built_in |= has_named && !entry->registration->texts.count &&
                                        registration_hands_nothing_own(entry->registration);
}

static bool add_entries(Reading *reading, const Entries *entries) {
  bool registers = false;
  size_t next = reading->trace->registrations.count;
  if (entries->count)
    VEC_EXTEND(reading->reader->lasting, &reading->trace->registrations, next + entries->count);
  VEC_EACH (entry, entries) {
    reading->trace->registrations.items[next++] = *entry->registration;
    registers |= !entry->registration->is_private && !entry->registration->is_built_in;
  }
  return registers;
}

// Where the registry's accessor is not at hand, inlined code cannot be followed into it. Nor can it
// outside a link, where the program that would have set the registry up is missing.
static bool guess_from_relocations(Reading *reading, const Run *run) {
  Trace *trace = reading->trace;
  const size_t before = trace->registrations.count;
  if (run->ending == ENDING_GAVE_UP ? strstr(run->reason, "not at hand") != NULL
                                    : run->ending == ENDING_DIED && !reading->reader->space->link)
    relocations_read_initializer(reading->reader->lasting, reading->reader->space->scope, trace,
                                 reading->initializer);
  return trace->registrations.count > before;
}

static void record(Reading *reading, const Run *run, Target function) {
  Reader *reader = reading->reader;
  Trace *trace = reading->trace;
  Walk walk = reader_walk(reader, run, trace->object, reading->initializer);
  walk_changes(&walk);
  if (reader->options->observe)
    reader->options->observe(reader->options->context, &walk, reading->is_trial);
  Entries entries = entries_read(&walk);
  entries_join(&walk, &entries);
  VEC_EACH (offer, &reading->offers)
    VEC_PUSH(reader->scratch, &entries, *offer);
  Execution execution = execution_of(reading, run);
  Registration *setup = effects_record(&walk, &entries, trace, &execution);
  if (setup)
    VEC_PUSH(reader->scratch, &entries, (Entry){setup, NULL});
  if (reading->calling == CALLED_AS_MAIN)
    effects_note_used(&walk, trace);
  execution.keeps_count = reading->counter && effects_keep_count(&walk, reading->counter);
  execution.digest = reader->options->takes_digests ? digest_of_run(&walk) : 0;
  const bool is_dumped = dump_is_wanted(reading, function);
  if (is_dumped)
    dump_run(&walk);
  mark_side_effects(&entries);
  if (!reading->set_variable) // a probe would find what the run has made of that made-up value
    probe_entries(reader, &entries);
  const bool registers = add_entries(reading, &entries) || guess_from_relocations(reading, run);
  if (!registers && reading->initializer->stage == STAGE_LOAD)
    add_load_hook(reading, function);
  if (registers && execution.outcome == OUTCOME_INERT)
    execution.outcome = OUTCOME_REGISTERS;
  if (is_dumped)
    dump_result(reader->scratch, &entries, &execution);
  VEC_PUSH(reader->lasting, &trace->executions, execution);
}

static uint64_t most_steps(const Reading *reading) {
  if (reading->calling != CALLED_AT_START_UP)
    return MOST_CALL_STEPS;
  return reading->trace->object->kind == OBJECT_RELOCATABLE ? MOST_OBJECT_STEPS : MOST_IMAGE_STEPS;
}

static Preset preset_of(const Reading *reading) {
  const Reader *reader = reading->reader;
  const Target cleared = reader->options->cleared;
  if (cleared.object && reading->initializer == reader->options->cleared_for)
    return (Preset){space_address(reader->space, cleared.object, cleared.place),
                    (uint8_t)target_size(cleared), 0};
  return reading->counter ? (Preset){reading->counter, sizeof(uint16_t), PRESET_COUNT}
                          : (Preset){0};
}

// Each of thousands of initializers could otherwise spend the whole budget, and show nothing.
static void give_up_unrun(Reading *reading) {
  const Execution execution = {
      .initializer = reading->initializer,
      .outcome = OUTCOME_UNRESOLVED,
      .reason = "is not run, as earlier ones of its file took too long and did not return"};
  VEC_PUSH(reading->reader->lasting, &reading->trace->executions, execution);
}

bool reading_run(Reading *reading,
                 bool (*must_wait)(void *context, Object *object, Place variable)) {
  Reader *reader = reading->reader;
  Object *object = reading->trace->object;
  arena_reset(reader->scratch);
  RunRequest request = {.function = function_of(reader->space, object, reading->initializer),
                        .is_initializer = reading->calling == CALLED_AT_START_UP,
                        .is_main = reading->calling == CALLED_AS_MAIN,
                        .set_variable = reading->set_variable,
                        .preset = preset_of(reading),
                        .most_steps = most_steps(reading),
                        .context = reading,
                        .must_wait = must_wait,
                        .calls_missing = reading_note_absent_call};
  if (!request.function)
    return true;
  if (reading->trace->wasted_steps >= 2 * request.most_steps) {
    give_up_unrun(reading);
    return true;
  }
  const Run *run = guest_run(reader->guest, reader->scratch, &request);
  if (run->ending == ENDING_DEMAND)
    return false;
  for (size_t i = 0; reading->is_trial && i < run->unset_variables.count; i++)
    VEC_PUSH(reader->lasting, &reading->unset_variables,
             str_copy(reader->lasting, run->unset_variables.items[i]));
  if (run->ending == ENDING_DIED || run->ending == ENDING_GAVE_UP)
    reading->trace->wasted_steps += run->steps;
  if (!space_mapping(reader->space, object)->in_runtime)
    record(reading, run, space_target(reader->space, request.function));
  return true;
}
