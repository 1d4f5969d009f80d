// The options that hold for the whole line, and the lists of symbols that some of them name.
#include "base/path.h"
#include "command/darwin/reader.h"
#include "command/gnu/patterns.h"

#include <stddef.h>
#include <string.h>

typedef struct Field {
  const char *option;
  size_t offset; // in DarwinOptions
} Field;

#define FIELD(option, name)                                                                        \
  { option, offsetof(DarwinOptions, name) }

static const Field SWITCHES[] = {
    FIELD("-all_load", all_load),
    FIELD("-ObjC", objc),
    FIELD("-force_load_swift_libs", force_load_swift),
    FIELD("-dead_strip_dylibs", dead_strip_dylibs),
    FIELD("-export_dynamic", export_dynamic),
    FIELD("-allow_dead_duplicates", dead_duplicates_allowed),
    FIELD("--dead-strip-duplicates", dead_duplicates_allowed),
    FIELD("-flat_namespace", flat_namespace),
    FIELD("-force_flat_namespace", flat_namespace),
    FIELD("-no_implicit_dylibs", no_implicit_dylibs),
    FIELD("-ignore_auto_link", no_autolink),
    FIELD("-Z", no_default_folders),
    FIELD("-search_dylibs_first", dylibs_first),
    FIELD("-no_exported_symbols", restricts_exports),
    FIELD("-exported_symbol", restricts_exports),
    FIELD("-exported_symbols_list", restricts_exports),
};

static const Field LISTS[] = {
    FIELD("-F", framework_folders),
    FIELD("-syslibroot", roots),
    FIELD("-rpath", rpath),
    FIELD("-u", required),
    FIELD("-U", allowed_undefined),
    FIELD("--ignore-auto-link-option", ignored_autolinks),
    FIELD("--ignore-auto-link-option=", ignored_autolinks),
};

static void *field_for(DarwinOptions *options, const char *name, const Field *fields,
                       size_t count) {
  for (size_t i = 0; i < count; i++)
    if (str_equal(name, fields[i].option))
      return (char *)options + fields[i].offset;
  return NULL;
}

Strings darwin_read_lines(DarwinReader *reader, const char *path) {
  Error error;
  Strings lines = {0};
  const char *text = budget_read(&reader->command->budget, reader->arena, path, &error);
  if (!text) {
    problems_add(&reader->command->problems, path, NULL, "%s", error.message);
    return lines;
  }
  for (text += strspn(text, "\n"); *text; text += strspn(text, "\n")) {
    const size_t length = strcspn(text, "\n");
    if (strspn(text, " \t") < length)
      VEC_PUSH(reader->arena, &lines, str_copy_n(reader->arena, text, length));
    text += length;
  }
  return lines;
}

// The words of a line of a symbol list, up to any comment.
static Strings words_of(Arena *arena, const char *line) {
  Strings words = {0};
  for (line += strspn(line, " \t"); *line && *line != '#'; line += strspn(line, " \t")) {
    const size_t length = strcspn(line, " \t#");
    VEC_PUSH(arena, &words, str_copy_n(arena, line, length));
    line += length;
  }
  return words;
}

static void add_export(DarwinReader *reader, const char *pattern, bool exported) {
  DarwinOptions *options = reader->options;
  patterns_add(reader->arena, exported ? &options->exported : &options->unexported,
               (SymbolPattern){.text = pattern});
  if (exported && !strpbrk(pattern, "*?["))
    VEC_PUSH(reader->arena, &options->exported_names, pattern);
}

static void add_export_list(DarwinReader *reader, const char *path, bool exported) {
  const Strings lines = darwin_read_lines(reader, path);
  VEC_EACH (line, &lines) {
    const Strings words = words_of(reader->arena, *line);
    if (words.count > 0)
      add_export(reader, words.items[0], exported);
  }
}

static void add_alias_list(DarwinReader *reader, const char *path) {
  const Strings lines = darwin_read_lines(reader, path);
  VEC_EACH (line, &lines) {
    const Strings words = words_of(reader->arena, *line);
    if (words.count >= 2)
      VEC_PUSH(reader->arena, &reader->options->aliases,
               (DarwinAlias){words.items[0], words.items[1]});
  }
}

static void apply_symbol_setting(DarwinReader *reader, const DarwinFlag *flag) {
  DarwinOptions *options = reader->options;
  const char *name = flag->name;
  if (str_equal(name, "-exported_symbol") || str_equal(name, "-unexported_symbol"))
    add_export(reader, flag->argument, name[1] == 'e');
  else if (str_equal(name, "-exported_symbols_list") || str_equal(name, "-unexported_symbols_list"))
    add_export_list(reader, flag->argument, name[1] == 'e');
  else if (str_equal(name, "-alias"))
    VEC_PUSH(
        reader->arena, &options->aliases,
        (DarwinAlias){flag->argument, reader->command->words.items[flag->words.first + 2].text});
  else if (str_equal(name, "-alias_list"))
    add_alias_list(reader, flag->argument);
  else if (str_equal(name, "-e"))
    options->entry = flag->argument;
  else if (str_equal(name, "-undefined"))
    options->undefined_allowed = !str_equal(flag->argument, "error");
}

static void apply_output_setting(DarwinReader *reader, const DarwinFlag *flag) {
  Command *command = reader->command;
  const char *name = flag->name;
  if (str_equal(name, "-o"))
    command->output = flag->argument;
  else if (str_equal(name, "-arch"))
    command->architecture = flag->argument;
  else if (str_equal(name, "-L"))
    VEC_PUSH(reader->arena, &command->library_folders, flag->argument);
  else if (str_equal(name, "-dead_strip"))
    command->gc_sections = true;
  else if (str_equal(name, "-dylib") || str_equal(name, "-bundle"))
    command->output_kind = OUTPUT_SHARED;
  else if (str_equal(name, "-execute"))
    command->output_kind = OUTPUT_PROGRAM;
  else if (str_equal(name, "-search_paths_first"))
    reader->options->dylibs_first = false;
}

// Each linker accepts these options of the other, and ignores them.
static void apply_own_setting(DarwinReader *reader, const DarwinFlag *flag) {
  DarwinOptions *options = reader->options;
  if (reader->command->linker.kind != LINKER_LD64)
    options->all_load &= !str_equal(flag->name, "-noall_load");
  else if (str_equal(flag->name, "-r"))
    reader->command->output_kind = OUTPUT_RELOCATABLE;
  else if (str_equal(flag->name, "-init"))
    VEC_PUSH(reader->arena, &options->required, flag->argument);
  else if (str_equal(flag->name, "-static") || str_equal(flag->name, "-preload"))
    options->static_output = true;
}

void darwin_apply_setting(DarwinReader *reader, const DarwinFlag *flag) {
  bool *on = field_for(reader->options, flag->name, SWITCHES, COUNT_OF(SWITCHES));
  Strings *list = field_for(reader->options, flag->name, LISTS, COUNT_OF(LISTS));
  if (on)
    *on = true;
  if (list)
    VEC_PUSH(reader->arena, list, flag->argument);
  apply_symbol_setting(reader, flag);
  apply_output_setting(reader, flag);
  apply_own_setting(reader, flag);
}

// Given several -arch options, clang links each into a temporary file and joins them with lipo.
static void note_universal_output(DarwinReader *reader) {
  Command *command = reader->command;
  const DarwinFlag *final_output = darwin_flag(command, "-final_output");
  if (!final_output || !command->architecture || !darwin_flag(command, "-arch_multiple"))
    return;
  command->output = final_output->argument;
  problems_add(&command->problems, command->output, NULL,
               "only its %s slice is audited; link each -arch by itself to audit the others",
               command->architecture);
}

const DarwinFlag *darwin_flag(const Command *command, const char *name) {
  VEC_EACH (flag, &command->darwin->flags)
    if (str_equal(flag->name, name))
      return flag;
  return NULL;
}

void darwin_finish_settings(DarwinReader *reader) {
  DarwinOptions *options = reader->options;
  note_universal_output(reader);
  if (reader->command->output_kind != OUTPUT_PROGRAM)
    options->entry = NULL;
  else if (!options->entry)
    options->entry = options->static_output ? "start" : "_main";
  if (reader->command->output_kind == OUTPUT_RELOCATABLE)
    options->undefined_allowed = options->no_autolink = true;
}
