// Only what the linker alone decides is compared. Under LTO the compiler decides too: it merges
// constructors, evaluates some away, and adds and removes calls into libraries.
#include "audit/cross_check.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "command/gnu/gnu.h"

#include <strings.h>

struct Prediction {
  Link *link;
  Units libraries;       // that the output names
  Map initializer_names; // as a set
  size_t fewest;         // initializers
  size_t most;
  bool all_named;
  bool has_ir;
};

bool cross_check_applies(Link *link) {
  return !link->command->problems.list.count && !link->problems.list.count &&
         !loader_problems(link->loader)->list.count;
}

static const char *describe_fault(Arena *arena, const Fault *fault) {
  const char *unit = fault->unit ? unit_describe(arena, fault->unit) : "an option";
  switch (fault->kind) {
  case FAULT_UNDEFINED:
    return str_format(arena, "%s, which %s needs, is undefined", fault->subject, unit);
  case FAULT_DUPLICATE:
    return str_format(arena, "%s is defined in %s and again in %s", fault->subject, unit,
                      fault->other ? unit_describe(arena, fault->other) : "another input");
  case FAULT_REFUSED:
    break;
  }
  return str_format(arena, "the linker refuses %s", fault->subject);
}

const char *cross_check_failure(Link *link) {
  const Faults *faults = link_faults(link);
  if (!faults->count)
    return NULL;
  const char *first = describe_fault(link->arena, &faults->items[0]);
  const size_t more = faults->count - 1;
  return more ? str_format(link->arena, "%s (and %zu more error%s)", first, more, text_plural(more))
              : first;
}

static bool has_word_with(const Command *command, const char *text) {
  VEC_EACH (word, &command->words)
    if (strchr("-/", word->text[0]) &&
        strncasecmp(word->text + strspn(word->text, "-/"), text, strlen(text)) == 0)
      return true;
  return false;
}

static void predict_initializer(Prediction *prediction, const StartupStep *step) {
  const Contents *contents = object_contents(object_native(unit_object(step->unit)));
  const uint32_t symbol = step->initializer->symbol;
  if (symbol != NO_INDEX)
    map_add_str(prediction->link->arena, &prediction->initializer_names,
                contents->symbols.items[symbol].name);
  prediction->all_named &= symbol != NO_INDEX;
  prediction->most++;
  // One that another object should define may be weak, and end up as a null entry.
  prediction->fewest +=
      unit_object(step->unit)->lto == LTO_NONE && step->initializer->function.section != NO_INDEX;
}

const Prediction *cross_check_predict(Link *link) {
  Prediction *prediction = ARENA_NEW(link->arena, Prediction);
  // Where identical functions are folded, an initializer may get the name of any other.
  *prediction = (Prediction){.link = link, .all_named = !has_word_with(link->command, "icf")};
  VEC_EACH (each, &link->units) {
    Unit *unit = *each;
    const Object *object = unit->kept ? unit_object(unit) : NULL;
    if (object && unit_is_shared(unit) && object->kind != OBJECT_PROGRAM) // not -bundle_loader's
      VEC_PUSH(link->arena, &prediction->libraries, unit);
    prediction->has_ir |= object && object->lto != LTO_NONE;
  }
  VEC_EACH (step, link_startup_order(link))
    if (!unit_is_shared(step->unit))
      predict_initializer(prediction, step);
  return prediction;
}

// Windows ignores the case. Elsewhere, linkers differ on the folder of a library without a soname.
static bool is_library(const Unit *unit, const char *needed) {
  const char *const names[] = {unit->object->dynamic.soname, unit->object->file, unit->file};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (names[i] && strcasecmp(path_base(names[i]), path_base(needed)) == 0)
      return true;
  return false;
}

// Apple's linkers name libSystem for their own stubs, and name what an umbrella of the system
// re-exports in its place. No link decides whether those load.
static bool is_apples(const Object *output, const char *install_name) {
  return output->format == FORMAT_MACHO && install_name &&
         (str_starts_with(install_name, "/usr/lib/") || str_starts_with(install_name, "/System/"));
}

static const char *find_unexpected_library(const Prediction *prediction, const Object *output) {
  VEC_EACH (needed, &output->dynamic.needed) {
    bool is_expected = is_apples(output, *needed);
    VEC_EACH (unit, &prediction->libraries)
      is_expected |= is_library(*unit, *needed);
    if (!is_expected)
      return *needed;
  }
  return NULL;
}

static const Unit *find_absent_library(const Prediction *prediction, const Object *output) {
  VEC_EACH (unit, &prediction->libraries) {
    bool is_present =
        prediction->has_ir && (!(*unit)->input || (*unit)->input->origin != ORIGIN_USER);
    is_present |= is_apples(output, (*unit)->object->dynamic.soname);
    VEC_EACH (needed, &output->dynamic.needed)
      is_present |= is_library(*unit, *needed);
    if (!is_present)
      return *unit;
  }
  return NULL;
}

static const char *compare_libraries(const Prediction *prediction, const Object *output) {
  Arena *arena = prediction->link->arena;
  const char *unexpected = prediction->has_ir ? NULL : find_unexpected_library(prediction, output);
  if (unexpected)
    return str_format(arena, "it needs %s, which the simulated one does not", unexpected);
  // A DLL that is loaded on first use is not among the imports.
  const Unit *absent = has_word_with(prediction->link->command, "delayload")
                           ? NULL
                           : find_absent_library(prediction, output);
  return absent ? str_format(arena, "it does not need %s, which the simulated one does",
                             path_without_detours(arena, absent->file))
                : NULL;
}

static bool has_expected_alias(const Prediction *prediction, Object *output, Place function) {
  VEC_EACH (symbol, &object_contents(output)->symbols)
    if (symbol->place.section == function.section && symbol->place.offset == function.offset &&
        map_get_str(&prediction->initializer_names, symbol->name))
      return true;
  return false;
}

static const char *find_unexpected_initializer(const Prediction *prediction, Object *output) {
  const Contents *contents = object_contents(output);
  VEC_EACH (initializer, &contents->initializers) {
    if (initializer->symbol == NO_INDEX || initializer->stage == STAGE_LEGACY)
      continue;
    const char *name = contents->symbols.items[initializer->symbol].name;
    if (!map_get_str(&prediction->initializer_names, name) &&
        !has_expected_alias(prediction, output, initializer->function))
      return name;
  }
  return NULL;
}

// A PE image does not say where its table is. Nor does a static one that a script has laid out.
static bool hides_its_table(const Prediction *prediction) {
  const Command *command = prediction->link->command;
  return command->linker.kind >= LINKER_LLD_LINK ||
         (command->gnu && command->gnu->layout && !prediction->libraries.count);
}

bool cross_check_sees_initializers(const Prediction *prediction) {
  return !prediction->has_ir && !hides_its_table(prediction) &&
         prediction->link->command->output_kind != OUTPUT_RELOCATABLE;
}

static const char *compare_initializers(const Prediction *prediction, Object *output) {
  Arena *arena = prediction->link->arena;
  if (hides_its_table(prediction))
    return NULL;
  const Contents *contents = object_contents(output);
  // An output may hold .ctors that nothing runs.
  size_t certain = 0;
  VEC_EACH (initializer, &contents->initializers)
    certain += initializer->stage != STAGE_LEGACY;
  const size_t count = contents->initializers.count;
  if (count < prediction->fewest || (!prediction->has_ir && certain > prediction->most))
    return str_format(arena, "it has %zu initializer%s, and the simulated one has %zu", count,
                      text_plural(count), prediction->most);
  const char *name = prediction->all_named && !prediction->has_ir
                         ? find_unexpected_initializer(prediction, output)
                         : NULL;
  return name ? str_format(arena, "it has the initializer %s, which the simulated one lacks", name)
              : NULL;
}

// The link's own loader may have met the output of the last build, beside an input.
const char *cross_check_output(const Prediction *prediction) {
  const Command *command = prediction->link->command;
  if (command->output_kind == OUTPUT_RELOCATABLE || !file_is_regular(command->output))
    return NULL;
  Loader *loader = loader_create(&(LoaderOptions){.architecture = command->architecture});
  const File *file = loader_open(loader, command->output);
  Object *output = file->kind == FILE_OBJECT ? file->object : NULL;
  const char *difference = NULL;
  if (output && (output->kind == OBJECT_PROGRAM || output->kind == OBJECT_SHARED)) {
    difference = compare_libraries(prediction, output);
    difference = difference ? difference : compare_initializers(prediction, output);
    difference = output->damaged ? NULL : difference;
  }
  loader_free(loader);
  return difference;
}
