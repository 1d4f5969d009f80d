// Reading the line of lld-link or link.exe. The order of options does not matter, so they are all
// read first, and the inputs are looked for afterwards.
#include "base/path.h"
#include "base/windows_words.h"
#include "command/msvc/search.h"

#include "base/bytes.h"
#include "base/file.h"

#include <string.h>
#include <strings.h>

enum {
  FIRST_LLD_WITH_GLOBS = 20
};

// A word of the line, or of the variables LINK and _LINK_, whose span is empty.
typedef struct Argument {
  const char *text;
  WordSpan words;
  OriginKind origin;
} Argument;

typedef VEC(Argument) Arguments;

typedef struct Parser {
  Arena *arena;
  Command *command;
  MsvcOptions *options;
  Sdk sdk;
  const char *references; // the last of /OPT:REF and /OPT:NOREF, or NULL
  bool debug;
  bool profile;
  bool whole_line; // /WHOLEARCHIVE without a library
} Parser;

const char *msvc_option_value(const char *word, const char *name) {
  const size_t length = strlen(name);
  if ((word[0] != '/' && word[0] != '-') || strncasecmp(word + 1, name, length) != 0)
    return NULL;
  const char *rest = word + 1 + length;
  if (*rest == ':')
    return rest + 1;
  return *rest ? NULL : rest;
}

// "name[=symbol][,attributes]", where a symbol with a dot forwards to another DLL.
static void add_export(Arena *arena, MsvcOptions *options, const char *value) {
  const char *name = str_copy_n(arena, value, strcspn(value, ","));
  const char *symbol = strchr(name, '=');
  if (!symbol || !strchr(symbol, '.'))
    VEC_PUSH(arena, &options->exported, symbol ? symbol + 1 : name);
}

static void add_alternate(Arena *arena, MsvcOptions *options, const char *value) {
  const size_t length = strcspn(value, "=");
  if (value[length])
    VEC_PUSH(arena, &options->alternates,
             (MsvcAlternate){str_copy_n(arena, value, length), value + length + 1});
}

// The options that a directive may give as well.
static void read_directive(Arena *arena, MsvcOptions *options, const char *word, WordSpan span) {
  const char *value = NULL;
  if ((value = msvc_option_value(word, "include")))
    VEC_PUSH(arena, &options->included, value);
  else if ((value = msvc_option_value(word, "export")))
    add_export(arena, options, value);
  else if ((value = msvc_option_value(word, "alternatename")))
    add_alternate(arena, options, value);
  else if ((value = msvc_option_value(word, "defaultlib")))
    VEC_PUSH(arena, &options->default_libraries, (MsvcDefaultLibrary){value, span});
  else if ((value = msvc_option_value(word, "entry")))
    options->entry = value;
  else if ((value = msvc_option_value(word, "subsystem")))
    options->subsystem = str_copy_n(arena, value, strcspn(value, ","));
  else if ((value = msvc_option_value(word, "nodefaultlib")) && *value)
    VEC_PUSH(arena, &options->excluded, value);
  else if (value)
    options->no_default_libraries = true;
}

MsvcOptions msvc_parse_directives(Arena *arena, const Strings *directives) {
  MsvcOptions options = {0};
  VEC_EACH (word, directives)
    read_directive(arena, &options, *word, (WordSpan){0});
  return options;
}

static void read_optimizations(Parser *parser, const char *value) {
  const Strings items = str_split(parser->arena, value, ',');
  VEC_EACH (item, &items)
    if (strcasecmp(*item, "ref") == 0 || strcasecmp(*item, "noref") == 0)
      parser->references = *item;
}

static void read_force(MsvcOptions *options, const char *value) {
  options->undefined_allowed |= !*value || strcasecmp(value, "unresolved") == 0;
  options->duplicates_allowed |= !*value || strcasecmp(value, "multiple") == 0;
}

static void read_setting(Parser *parser, const char *word) {
  const struct {
    const char *name;
    const char **text;
  } texts[] = {{"out", &parser->command->output},
               {"machine", &parser->options->machine},
               {"winsysroot", &parser->sdk.root},
               {"vctoolsdir", &parser->sdk.tools},
               {"vctoolsversion", &parser->sdk.tools_version},
               {"winsdkdir", &parser->sdk.kit},
               {"winsdkversion", &parser->sdk.kit_version}};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    const char *value = msvc_option_value(word, texts[i].name);
    if (value && *value)
      *texts[i].text = value;
  }
  parser->options->no_entry |= msvc_option_value(word, "noentry") != NULL;
  parser->profile |= msvc_option_value(word, "profile") != NULL;
  parser->whole_line |= str_equal(msvc_option_value(word, "wholearchive"), "");
}

static bool has_globs(const Linker *linker) {
  return !linker->major || linker->major >= FIRST_LLD_WITH_GLOBS;
}

static void read_option(Parser *parser, const Argument *argument) {
  Command *command = parser->command;
  const char *word = argument->text;
  const char *value = NULL;
  read_directive(parser->arena, parser->options, word, argument->words);
  read_setting(parser, word);
  if ((value = msvc_option_value(word, "libpath")))
    VEC_PUSH(parser->arena, &command->library_folders, value);
  else if ((value = msvc_option_value(word, "includeoptional")))
    VEC_PUSH(parser->arena, &parser->options->optional, value);
  else if ((value = msvc_option_value(word, "includeglob")) && has_globs(&command->linker))
    VEC_PUSH(parser->arena, &parser->options->globs, value);
  else if ((value = msvc_option_value(word, "wrap")) && *value)
    VEC_PUSH(parser->arena, &parser->options->wrapped, value);
  else if ((value = msvc_option_value(word, "def")))
    msvc_read_definitions(parser->arena, &command->budget, value, &parser->options->exported,
                          &command->problems);
  else if ((value = msvc_option_value(word, "opt")))
    read_optimizations(parser, value);
  else if ((value = msvc_option_value(word, "force")))
    read_force(parser->options, value);
  else if ((value = msvc_option_value(word, "debug")))
    parser->debug = strcasecmp(value, "none") != 0;
  else if (msvc_option_value(word, "dll"))
    command->output_kind = OUTPUT_SHARED;
  else if (msvc_option_value(word, "vfsoverlay"))
    problems_add(&command->problems, word, NULL, "files are looked for without this overlay");
}

// A path may start with a slash as well, but has a second one before any colon, or exists.
static bool is_option(const char *word) {
  if (word[0] != '/')
    return word[0] == '-';
  return word[1 + strcspn(word + 1, "/:")] != '/' && !file_is_regular(word);
}

static bool has_suffix(const char *name, const char *suffix) {
  const char *dot = strrchr(name, '.');
  return dot && strcasecmp(dot, suffix) == 0;
}

static void add_input(Parser *parser, const Argument *argument, const char *name, Input input) {
  Command *command = parser->command;
  const size_t paths = file_is_regular(name) ? 0 : 2 * command->library_folders.count;
  if (!budget_search(&command->budget, name, paths))
    return;
  input.path = msvc_find_file(parser->arena, command, name);
  // link.exe adds the suffix to the name of a whole archive, where lld-link fails.
  if (!input.path && input.whole_archive && !str_equal(command->linker.name, "lld-link"))
    input.path = msvc_find_file(parser->arena, command, msvc_library_name(parser->arena, name));
  if (!input.path) {
    problems_add(&command->problems, name, NULL,
                 "not found in the current folder, a /LIBPATH folder or one that LIB lists");
    return;
  }
  input.words = argument->words;
  input.origin = argument->origin;
  input.searched = !str_equal(input.path, name);
  if (!has_suffix(name, ".res"))
    VEC_PUSH(parser->arena, &command->inputs, input);
}

static void read_inputs(Parser *parser, const Arguments *arguments) {
  uint32_t ranges = 0;
  uint32_t range = 0;
  VEC_EACH (argument, arguments) {
    const char *whole = msvc_option_value(argument->text, "wholearchive");
    if (whole && *whole)
      add_input(parser, argument, whole, (Input){.whole_archive = true});
    else if (msvc_option_value(argument->text, "start-lib"))
      range = ++ranges;
    else if (msvc_option_value(argument->text, "end-lib"))
      range = 0;
    else if (!is_option(argument->text))
      add_input(parser, argument, argument->text,
                (Input){.whole_archive = parser->whole_line, .lazy_range = range});
  }
}

static void add_variable(Arena *arena, Arguments *arguments, const char *name) {
  const char *text = getenv(name);
  const Strings words = msvc_split(arena, text ? text : "");
  VEC_EACH (word, &words)
    VEC_PUSH(arena, arguments, (Argument){.text = *word, .origin = ORIGIN_USER});
}

static bool ignores_environment(const Command *command) {
  VEC_EACH (word, &command->words)
    if (msvc_option_value(word->text, "lldignoreenv"))
      return true;
  return false;
}

static Arguments gather_arguments(Arena *arena, const Command *command) {
  Arguments arguments = {0};
  const bool environment = !ignores_environment(command);
  if (environment)
    add_variable(arena, &arguments, "LINK");
  for (uint32_t i = 0; i < command->words.count; i++) {
    const Word *word = &command->words.items[i];
    VEC_PUSH(arena, &arguments, (Argument){word->text, {i, 1}, word->origin});
  }
  if (environment)
    add_variable(arena, &arguments, "_LINK_");
  return arguments;
}

// Without /MACHINE the linker goes by the first object, whose header starts with the machine.
static const char *machine_name(const Parser *parser, const Arguments *arguments) {
  if (parser->options->machine)
    return parser->options->machine;
  VEC_EACH (argument, arguments) {
    Bytes bytes = {0};
    Error error;
    if (is_option(argument->text) || has_suffix(argument->text, ".lib") ||
        !file_map(argument->text, &bytes, &error))
      continue;
    const char *name = bytes_start_with(bytes, "\x4c\x01") ? "x86" : "x64";
    name = bytes_start_with(bytes, "\x64\xaa") ? "arm64" : name;
    file_unmap(bytes);
    return name;
  }
  return "x64";
}

// The first input gives its name, in the current folder.
static const char *default_output(Arena *arena, const Command *command) {
  const char *name = command->inputs.count ? path_base(command->inputs.items[0].path) : "a";
  const char *dot = strrchr(name, '.');
  return str_format(arena, "%.*s.%s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name,
                    command->output_kind == OUTPUT_SHARED ? "dll" : "exe");
}

void msvc_parse(Arena *arena, Command *command) {
  Parser parser = {.arena = arena, .command = command, .options = ARENA_NEW(arena, MsvcOptions)};
  const Arguments arguments = gather_arguments(arena, command);
  command->msvc = parser.options;
  VEC_EACH (argument, &arguments)
    if (is_option(argument->text))
      read_option(&parser, argument);
  if (!parser.sdk.root && !ignores_environment(command))
    msvc_add_environment_folders(arena, command);
  if (parser.sdk.root || parser.sdk.tools || parser.sdk.kit)
    msvc_add_sdk_folders(arena, command, &parser.sdk, machine_name(&parser, &arguments));
  read_inputs(&parser, &arguments);
  command->gc_sections = parser.references ? strcasecmp(parser.references, "ref") == 0
                                           : !parser.debug || parser.profile;
  if (!command->output)
    command->output = default_output(arena, command);
}
