// The options that hold for the whole line, wherever they stand.
#include "base/file.h"
#include "command/gnu/options.h"
#include "command/gnu/patterns.h"

#include <stddef.h>
#include <string.h>

#define FIELD(name) offsetof(GnuOptions, name)

static const struct {
  const char *names;
  size_t field; // a bool
  bool value;
} switches[] = {
    {"E export-dynamic", FIELD(export_dynamic), true},
    {"no-export-dynamic", FIELD(export_dynamic), false},
    {"allow-multiple-definition", FIELD(duplicates_allowed), true},
    {"no-allow-multiple-definition", FIELD(duplicates_allowed), false},
    {"noinhibit-exec noinhibit_exec", FIELD(errors_ignored), true},
    {"warn-unresolved-symbols weak-unresolved-symbols", FIELD(undefined_only_warns), true},
    {"error-unresolved-symbols", FIELD(undefined_only_warns), false},
    {"dynamic-list dynamic-list-data dynamic-list-cpp-new dynamic-list-cpp-typeinfo",
     FIELD(dynamic_list), true},
    {"dynamic-list-data", FIELD(dynamic_list_data), true},
    {"gc-keep-exported", FIELD(gc_keep_exported), true},
    {"copy-dt-needed-entries add-needed", FIELD(copy_needed), true},
    {"disable-new-dtags", FIELD(old_dtags), true},
    {"enable-new-dtags", FIELD(old_dtags), false},
    {"pie pic-executable", FIELD(pie), true},
    {"no-pie no-pic-executable", FIELD(pie), false},
    {"nostdlib", FIELD(no_default_folders), true},
    {"no-ctors-in-init-array", FIELD(ctors_kept_apart), true},
    {"ctors-in-init-array", FIELD(ctors_kept_apart), false},
    {"no-dependent-libraries", FIELD(no_dependent_libraries), true},
    {"dependent-libraries", FIELD(no_dependent_libraries), false},
};

static const struct {
  const char *names;
  size_t field; // a Setting
  Setting value;
} settings[] = {
    {"no-undefined", FIELD(undefined_allowed), SETTING_OFF},
    {"allow-shlib-undefined", FIELD(library_undefined_allowed), SETTING_ON},
    {"no-allow-shlib-undefined", FIELD(library_undefined_allowed), SETTING_OFF},
    {"undefined-version", FIELD(undefined_version_allowed), SETTING_ON},
    {"no-undefined-version", FIELD(undefined_version_allowed), SETTING_OFF},
    {"fortran-common", FIELD(fortran_common), SETTING_ON},
    {"no-fortran-common", FIELD(fortran_common), SETTING_OFF},
};

static const struct {
  const char *names;
  size_t field; // a string, which the last mention sets
} texts[] = {
    {"e entry", FIELD(entry)},   {"m", FIELD(emulation)}, {"h soname", FIELD(soname)},
    {"sysroot", FIELD(sysroot)}, {"init", FIELD(init)},   {"fini", FIELD(fini)},
};

static const struct {
  const char *names;
  size_t field; // Strings
  const char *separators;
} lists[] = {
    {"wrap", FIELD(wrapped), ""},
    {"rpath R", FIELD(rpath), ":"},
    {"rpath-link", FIELD(rpath_link), ":"},
    {"exclude-libs", FIELD(excluded_libraries), ",:"},
    {"export-dynamic-symbol", FIELD(export_requests), ""},
    {"plugin", FIELD(plugins), ""},
    {"ignore-unresolved-symbol", FIELD(ignored_undefined), ""},
};

static const struct {
  const char *name;
  Symbolic symbolic;
} symbolic_forms[] = {
    {"Bno-symbolic", SYMBOLIC_NONE},
    {"Bsymbolic", SYMBOLIC_ALL},
    {"Bsymbolic-functions", SYMBOLIC_FUNCTIONS},
    {"Bsymbolic-non-weak", SYMBOLIC_NON_WEAK},
    {"Bsymbolic-non-weak-functions", SYMBOLIC_NON_WEAK_FUNCTIONS},
};

static void append_pieces(Arena *arena, Strings *list, const char *text, const char *separators) {
  while (*text) {
    const size_t length = strcspn(text, separators);
    if (length > 0)
      VEC_PUSH(arena, list, str_copy_n(arena, text, length));
    text += length + (text[length] != '\0');
  }
}

static void *field_at(GnuReader *reader, size_t field) {
  return (char *)reader->options + field;
}

static void apply_tables(GnuReader *reader, const Option *option) {
  for (size_t i = 0; i < COUNT_OF(switches); i++)
    if (option_is(option->name, switches[i].names))
      *(bool *)field_at(reader, switches[i].field) = switches[i].value;
  for (size_t i = 0; i < COUNT_OF(settings); i++)
    if (option_is(option->name, settings[i].names))
      *(Setting *)field_at(reader, settings[i].field) = settings[i].value;
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    if (option_is(option->name, texts[i].names))
      *(const char **)field_at(reader, texts[i].field) = option->argument;
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    if (option_is(option->name, lists[i].names))
      append_pieces(reader->arena, field_at(reader, lists[i].field), option->argument,
                    lists[i].separators);
  for (size_t i = 0; i < COUNT_OF(symbolic_forms); i++)
    if (str_equal(option->name, symbolic_forms[i].name))
      reader->options->symbolic = symbolic_forms[i].symbolic;
}

// The other linkers only warn about a keyword that they do not know.
static bool gold_has_keyword(const char *keyword) {
  static const char *const with_value[] = {
      "common-page-size=", "max-page-size=", "stack-size=", "start-stop-visibility=", NULL};
  return str_starts_with_any(keyword, with_value) ||
         option_is(keyword, "buildd combreloc nocombreloc defs execstack noexecstack global "
                            "initfirst interpose unique nounique lazy loadfltr muldefs nocopyreloc "
                            "nodefaultlib nodelete nodlopen nodump now origin relro norelro text "
                            "notext textoff text-unlikely-segment notext-unlikely-segment "
                            "keep-text-section-prefix nokeep-text-section-prefix");
}

static void apply_keyword(GnuReader *reader, const char *keyword) {
  GnuOptions *options = reader->options;
  if (reader->model == MODEL_GOLD && !gold_has_keyword(keyword))
    reader_refuse(reader, str_format(reader->arena, "-z %s", keyword));
  else if (option_is(keyword, "defs undefs nodefs"))
    options->undefined_allowed = keyword[0] == 'd' ? SETTING_OFF : SETTING_ON;
  else if (option_is(keyword, "start-stop-gc nostart-stop-gc"))
    options->start_stop_gc = keyword[0] == 's' ? SETTING_ON : SETTING_OFF;
  else if (str_equal(keyword, "muldefs"))
    options->duplicates_allowed = true;
}

static void apply_unresolved(GnuOptions *options, const char *method) {
  options->undefined_allowed =
      option_is(method, "ignore-all ignore-in-object-files") ? SETTING_ON : SETTING_OFF;
  options->library_undefined_allowed =
      option_is(method, "ignore-all ignore-in-shared-libs") ? SETTING_ON : SETTING_OFF;
}

static void export_pattern(GnuReader *reader, const char *text, bool demangled) {
  patterns_add(reader->arena, &reader->options->exported_patterns,
               (SymbolPattern){.text = text, .demangled = demangled});
}

static void apply_exports(GnuReader *reader, const Option *option) {
  if (str_equal(option->name, "export-dynamic-symbol")) {
    export_pattern(reader, option->argument, false);
  } else if (str_equal(option->name, "dynamic-list-cpp-new")) {
    export_pattern(reader, "operator new*", true);
    export_pattern(reader, "operator delete*", true);
  } else if (str_equal(option->name, "dynamic-list-cpp-typeinfo")) {
    export_pattern(reader, "_ZT[IS]*", false);
  }
}

static void apply_output(GnuReader *reader, const Option *option) {
  Command *command = reader->command;
  const char *name = option->name;
  if (option_is(name, "o output"))
    command->output = option->argument;
  else if (option_is(name, "shared Bshareable dll") || (str_equal(name, "G") && !option->argument))
    command->output_kind = OUTPUT_SHARED;
  else if (option_is(name, "r i Ur relocatable"))
    command->output_kind = OUTPUT_RELOCATABLE;
  else if (option_is(name, "gc-sections no-gc-sections"))
    command->gc_sections = name[0] == 'g';
}

static bool is_beyond_the_model(const Option *option) {
  if (str_equal(option->name, "R"))
    return file_is_regular(option->argument);
  if (str_equal(option->name, "orphan-handling"))
    return str_equal(option->argument, "discard");
  return option_is(option->name, "c mri-script just-symbols remap-inputs remap-inputs-file C "
                                 "directory chroot task-link incremental-update");
}

void settings_apply(GnuReader *reader, const Option *option) {
  if (is_beyond_the_model(option))
    problems_add(&reader->command->problems, reader->command->words.items[option->words.first].text,
                 NULL, "this option changes what is linked, and is not modelled");
  else if (str_equal(option->name, "z"))
    apply_keyword(reader, option->argument);
  else if (str_equal(option->name, "unresolved-symbols"))
    apply_unresolved(reader->options, option->argument);
  apply_tables(reader, option);
  apply_exports(reader, option);
  apply_output(reader, option);
}
