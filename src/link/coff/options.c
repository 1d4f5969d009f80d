// The options of either dialect, in the terms of the MSVC one. lld does the same with a MinGW line.
#include "command/gnu/gnu.h"
#include "link/coff/state.h"

#include <strings.h>

const char *coff_decorate(const CoffLink *coff, const char *name) {
  const bool decorated = name[0] == '?' || name[0] == '@';
  return coff->underscored && !decorated ? str_format(coff->arena, "_%s", name) : name;
}

static Name intern_decorated(CoffLink *coff, const char *prefix, const char *symbol) {
  return coff_intern(coff, coff_decorate(coff, str_format(coff->arena, "%s%s", prefix, symbol)));
}

void coff_start_wrapping(CoffLink *coff) {
  VEC_EACH (symbol, &coff->options.wrapped) {
    const Name name = intern_decorated(coff, "", *symbol);
    coff_entry(coff, name)->wrapper = intern_decorated(coff, "__wrap_", *symbol);
    coff_entry(coff, intern_decorated(coff, "__real_", *symbol))->wrapper = name;
  }
}

static void read_other(CoffLink *coff, const GnuOther *other) {
  if (str_equal(other->name, "subsystem") && other->argument) {
    coff->options.subsystem = str_split(coff->arena, other->argument, ':').items[0];
  } else if (str_equal(other->name, "export-all-symbols")) {
    coff->exports_all = true;
  } else if (str_equal(other->name, "exclude-all-symbols")) {
    coff->exports_none = true;
  } else if (str_equal(other->name, "Xlink") && other->argument) {
    const char *symbol = msvc_option_value(other->argument, "include");
    if (symbol)
      VEC_PUSH(coff->arena, &coff->options.included, symbol);
  }
}

static void read_mingw_options(CoffLink *coff, const GnuOptions *gnu) {
  MsvcOptions *options = &coff->options;
  VEC_EACH (want, &gnu->wants) {
    if (want->provided)
      continue;
    Strings *list = want->kind == WANT_REQUIRED ? &options->included
                    : want->kind == WANT_GLOB   ? &options->globs
                                                : &options->optional;
    VEC_PUSH(coff->arena, list, want->symbol);
  }
  VEC_EACH (assignment, &gnu->assignments) {
    VEC_PUSH(coff->arena, &coff->assigned, assignment->symbol);
    const char *alias_of = expression_symbol(&assignment->value);
    if (alias_of)
      VEC_PUSH(coff->arena, &options->alternates, (MsvcAlternate){assignment->symbol, alias_of});
  }
  VEC_EACH (other, &gnu->others)
    read_other(coff, other);
  VEC_EACH (path, &gnu->definition_files)
    msvc_read_definitions(coff->arena, &coff->budget, *path, &options->exported,
                          &coff->link->problems);
  VEC_EACH (subject, &gnu->refused)
    VEC_PUSH(coff->arena, &coff->faults, (Fault){.kind = FAULT_REFUSED, .subject = *subject});
  if (gnu->layout)
    problems_add(&coff->link->problems, "-T", NULL,
                 "the sections of a linker script are not followed for a Windows image");
  options->wrapped = gnu->wrapped;
  coff->underscored = str_equal(gnu->emulation, "i386pe");
  options->entry = gnu->entry;
  options->duplicates_allowed = gnu->duplicates_allowed;
  options->undefined_allowed = gnu->errors_ignored || gnu->undefined_allowed == SETTING_ON;
}

// Directives add to the lists, and the command's own must stay as they are: an array that looks
// full is copied before it grows.
static void copy_msvc_options(MsvcOptions *options, const MsvcOptions *given) {
  *options = *given;
  options->exported.capacity = options->exported.count;
  options->excluded.capacity = options->excluded.count;
  options->alternates.capacity = options->alternates.count;
}

void coff_read_options(CoffLink *coff) {
  const Command *command = coff->link->command;
  if (command->gnu)
    read_mingw_options(coff, command->gnu);
  else
    copy_msvc_options(&coff->options, command->msvc);
}

static bool is_available(CoffLink *coff, const char *function) {
  const char *decorated = coff_decorate(coff, function);
  const char *const spellings[] = {decorated, str_format(coff->arena, "%s@16", decorated)};
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    const CoffEntry *entry = coff_entry(coff, names_find(coff->names, spellings[i]));
    if (entry->state == STATE_LAZY || entry_is_defined(entry))
      return true;
  }
  return false;
}

static bool is_windowed(CoffLink *coff) {
  if (coff->options.subsystem)
    return strcasecmp(coff->options.subsystem, "windows") == 0;
  return !coff->traits.mingw && !is_available(coff, "main") && !is_available(coff, "wmain") &&
         (is_available(coff, "WinMain") || is_available(coff, "wWinMain"));
}

const char *coff_default_entry(CoffLink *coff) {
  if (coff->options.no_entry || coff->link->command->output_kind == OUTPUT_RELOCATABLE)
    return NULL;
  if (coff->link->command->output_kind == OUTPUT_SHARED)
    return str_format(coff->arena, "%sDllMainCRTStartup%s",
                      coff->traits.searches_in_place ? "" : "_", coff->underscored ? "@12" : "");
  const char *function = is_windowed(coff) ? "WinMain" : "main";
  const bool wide = !coff->traits.mingw && !is_available(coff, function) &&
                    is_available(coff, str_format(coff->arena, "w%s", function));
  return str_format(coff->arena, "%s%sCRTStartup", wide ? "w" : "", function);
}
