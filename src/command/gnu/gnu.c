// Reads the line in three passes: the settings that hold everywhere, then the library folders
// (every -L counts, wherever it stands), then the inputs and the options that depend on their
// place.
#include "command/gnu/layout.h"
#include "command/gnu/options.h"
#include "command/gnu/script.h"

static const struct {
  const char *names;
  GnuFlagKind kind;
} flag_names[] = {
    {"whole-archive", GNU_WHOLE_ARCHIVE},
    {"no-whole-archive", GNU_NO_WHOLE_ARCHIVE},
    {"as-needed", GNU_AS_NEEDED},
    {"no-as-needed", GNU_NO_AS_NEEDED},
    {"push-state", GNU_PUSH_STATE},
    {"pop-state", GNU_POP_STATE},
    {"( start-group", GNU_START_GROUP},
    {") end-group", GNU_END_GROUP},
    {"start-lib", GNU_START_LIB},
    {"end-lib", GNU_END_LIB},
    {"Bstatic dn non_shared static n nmagic N omagic a=archive", GNU_STATIC},
    {"Bdynamic dy call_shared a=shared a=default", GNU_DYNAMIC},
    {"u undefined", GNU_UNDEFINED},
    {"require-defined", GNU_REQUIRE_DEFINED},
    {"gc-sections", GNU_GC_SECTIONS},
    {"no-gc-sections", GNU_NO_GC_SECTIONS},
    {"z=start-stop-gc", GNU_START_STOP_GC},
    {"z=nostart-stop-gc", GNU_NO_START_STOP_GC},
    {"T script", GNU_SCRIPT},
    {"version-script", GNU_VERSION_SCRIPT},
    {"exclude-libs", GNU_EXCLUDE_LIBS},
    {"Bsymbolic Bsymbolic-functions Bsymbolic-non-weak Bsymbolic-non-weak-functions", GNU_SYMBOLIC},
};

static void read_script(GnuReader *reader, const char *name, ScriptStep *step) {
  script_find_and_read(&(Script){.reader = reader}, name, step);
}

// A -T script is read before any input is, so its EXTERN acts as -u does.
static void read_main_script(GnuReader *reader, const char *name) {
  const size_t first = reader->options->wants.count;
  read_script(reader, name, script_command);
  for (size_t i = first; i < reader->options->wants.count; i++) {
    GnuWant *want = &reader->options->wants.items[i];
    want->is_among_inputs = false;
    if (want->kind == WANT_EXTERN)
      want->kind = WANT_UNDEFINED;
  }
}

static void read_default_script(GnuReader *reader, const char *name) {
  reader->has_main_script = true;
  read_main_script(reader, name);
}

// What is wrong with the script is reported when it is read in full.
static void survey_script(GnuReader *reader, const char *name) {
  const Problems problems = reader->command->problems;
  const Strings refused = reader->options->refused;
  reader->command->problems = (Problems){.arena = reader->arena};
  Script script = {.reader = reader};
  script_find_and_read(&script, name, script_survey_command);
  reader->has_main_script |= !script.has_insert;
  reader->command->problems = problems;
  reader->options->refused = refused;
}

static void gather_folders(GnuReader *reader, const GnuOptionList *options) {
  VEC_EACH (option, options)
    if (option->name && option_is(option->name, "L library-path"))
      search_add_folder(reader, option->argument);
  VEC_EACH (option, options) {
    if (option->name && option_is(option->name, "T script"))
      survey_script(reader, option->argument);
    if (str_equal(option->name, "Y")) {
      const char *path = str_after(option->argument, "P,");
      const Strings folders = str_split(reader->arena, path ? path : option->argument, ':');
      strings_append(reader->arena, &reader->command->library_folders, &folders);
    }
  }
}

static void pop_state(GnuReader *reader, const char *word) {
  if (reader->saved_modes.count > 0)
    reader->mode = reader->saved_modes.items[--reader->saved_modes.count];
  else
    reader_refuse(reader, word);
}

// GNU ld lets groups nest; mold pays no heed to them at all.
static void check_nesting(GnuReader *reader, bool opens, const char *word) {
  const bool nested = reader->group_depth > 0 || reader->lazy_range;
  if (opens ? nested && (reader->model & (MODEL_GOLD | MODELS_LLD))
            : !nested && !(reader->model & MODELS_MOLD))
    reader_refuse(reader, word);
}

static void apply_range_flag(GnuReader *reader, GnuFlagKind kind, const char *word) {
  check_nesting(reader, kind == GNU_START_GROUP || kind == GNU_START_LIB, word);
  if (kind == GNU_START_GROUP)
    reader_start_group(reader);
  else if (kind == GNU_END_GROUP)
    reader_end_group(reader);
  else
    reader->lazy_range = kind == GNU_START_LIB ? ++reader->last_number : 0;
}

static void apply_flag(GnuReader *reader, GnuFlagKind kind, const char *argument) {
  const char *word = reader->command->words.items[reader->words.first].text;
  switch (kind) {
  case GNU_WHOLE_ARCHIVE:
  case GNU_NO_WHOLE_ARCHIVE:
    reader->mode.whole_archive = kind == GNU_WHOLE_ARCHIVE;
    break;
  case GNU_AS_NEEDED:
  case GNU_NO_AS_NEEDED:
    reader->mode.as_needed = kind == GNU_AS_NEEDED;
    break;
  case GNU_STATIC:
  case GNU_DYNAMIC:
    reader->mode.static_only = kind == GNU_STATIC;
    break;
  case GNU_PUSH_STATE:
    VEC_PUSH(reader->arena, &reader->saved_modes, reader->mode);
    break;
  case GNU_POP_STATE:
    pop_state(reader, word);
    break;
  case GNU_START_GROUP:
  case GNU_END_GROUP:
  case GNU_START_LIB:
  case GNU_END_LIB:
    apply_range_flag(reader, kind, word);
    break;
  case GNU_UNDEFINED:
  case GNU_REQUIRE_DEFINED:
    reader_want(reader, kind == GNU_UNDEFINED ? WANT_UNDEFINED : WANT_REQUIRED, argument);
    break;
  case GNU_SCRIPT:
    read_main_script(reader, argument);
    break;
  case GNU_VERSION_SCRIPT:
    read_script(reader, argument, script_version_node);
    break;
  default: // settings_apply() has seen to it
    break;
  }
}

static bool read_flag(GnuReader *reader, const Option *option) {
  const char *name = option_is(option->name, "a z")
                         ? str_format(reader->arena, "%s=%s", option->name, option->argument)
                         : option->name;
  for (size_t i = 0; i < COUNT_OF(flag_names); i++) {
    if (!option_is(name, flag_names[i].names))
      continue;
    VEC_PUSH(reader->arena, &reader->options->flags,
             (GnuFlag){.kind = flag_names[i].kind,
                       .words = option->words,
                       .origin = reader->command->words.items[option->words.first].origin,
                       .argument = option->argument,
                       .next_input = (uint32_t)reader->command->inputs.count});
    apply_flag(reader, flag_names[i].kind, option->argument);
    return true;
  }
  return false;
}

static void read_in_place(GnuReader *reader, const Option *option) {
  const char *name = option->name;
  reader->words = option->words;
  reader->library = name && option_is(name, "l library") ? option->argument : NULL;
  if (!name)
    reader_add_file(reader, option->argument);
  else if (reader->library)
    reader_add_library(reader, option->argument);
  else if (option_is(name, "b format"))
    reader->raw_data = str_equal(option->argument, "binary");
  else if (str_equal(name, "defsym"))
    script_defsym(reader, option->argument);
  else if (str_equal(name, "undefined-glob"))
    reader_want(reader, WANT_GLOB, option->argument);
  else if (option_is(name, "dynamic-list export-dynamic-symbol-list"))
    read_script(reader, option->argument, script_dynamic_list);
  else if (option_is(name, "dT default-script") && !reader->has_main_script)
    read_default_script(reader, option->argument);
  else if (!read_flag(reader, option))
    VEC_PUSH(reader->arena, &reader->options->others, (GnuOther){name, option->argument});
}

static ElfTarget first_target(GnuReader *reader, const GnuOptionList *options) {
  VEC_EACH (option, options) {
    const ElfTarget target =
        option->name ? (ElfTarget){0} : reader_sniff(reader, option->argument)->target;
    if (target.word_class)
      return target;
  }
  return (ElfTarget){0};
}

// mold also notes the last -Bstatic or -Bdynamic for the whole link, and no --pop-state undoes
// that.
static bool last_mode_is_static(const GnuOptionList *options) {
  bool is_static = false;
  VEC_EACH (option, options)
    if (option->name && option_is(option->name, "Bstatic dn static Bdynamic dy"))
      is_static = !option_is(option->name, "Bdynamic dy");
  return is_static;
}

static void list_line_files(GnuReader *reader, const GnuOptionList *options) {
  for (size_t i = options->count; i-- > 0;)
    if (!options->items[i].name)
      *map_slot_str(reader->arena, &reader->line_files, options->items[i].argument) =
          &options->items[i].words;
}

void gnu_parse(Arena *arena, Command *command) {
  GnuReader reader = {.arena = arena,
                      .command = command,
                      .options = ARENA_NEW(arena, GnuOptions),
                      .model = gnu_model(&command->linker)};
  command->gnu = reader.options;
  reader.options->sysroot = "";
  const GnuOptionList options = options_split(&reader);
  VEC_EACH (option, &options)
    if (option->name)
      settings_apply(&reader, option);
  if (command->output_kind == OUTPUT_RELOCATABLE && reader.options->export_dynamic &&
      (reader.model & MODELS_LLD))
    reader_refuse(&reader, "--export-dynamic");
  reader.target = first_target(&reader, &options);
  reader.options->ends_static = last_mode_is_static(&options);
  reader.mode.static_only = reader.model == MODEL_MOLD1 && reader.options->ends_static;
  gather_folders(&reader, &options);
  list_line_files(&reader, &options);
  VEC_EACH (option, &options)
    read_in_place(&reader, option);
  if (reader.options->layout) {
    reader.options->layout->replaces_default = reader.has_main_script;
    layout_find_bounds(arena, reader.options->layout, &reader.symbols);
  }
  if (!command->output)
    command->output = reader.model == MODEL_MINGW ? "a.exe" : "a.out";
}
