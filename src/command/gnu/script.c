// The commands at the top of a script, and assignments, which may stand anywhere.
#include "command/gnu/script.h"

#include <string.h>

enum {
  SCRIPT_DEPTH_LIMIT = 32
};

static const char *load_script(GnuReader *reader, const char *path) {
  Error error;
  const char *text = NULL;
  if (strings_contain(&reader->open_scripts, path))
    error_set(&error, "this script names itself");
  else if (reader->open_scripts.count >= SCRIPT_DEPTH_LIMIT)
    error_set(&error, "scripts are nested more than %d deep", SCRIPT_DEPTH_LIMIT);
  else if (str_equal(path, "/dev/null"))
    text = "";
  else
    text = budget_read(&reader->command->budget, reader->arena, path, &error);
  if (!text && !reader_is_past_limit(reader))
    problems_add(&reader->command->problems, path, NULL, "%s", error.message);
  return text;
}

void script_read_file(Script *script, const char *path, ScriptStep *step) {
  GnuReader *reader = script->reader;
  const char *text = load_script(reader, path);
  if (!text)
    return;
  Lexer lexer = {.arena = reader->arena, .text = text, .at = text};
  Lexer *outer = script->lexer;
  script->lexer = &lexer;
  VEC_PUSH(reader->arena, &reader->open_scripts, path);
  while (!reader_is_past_limit(reader) && lexer_until(&lexer, '\0'))
    step(script);
  reader->open_scripts.count--;
  script->lexer = outer;
  if (lexer.failure)
    problems_add(&reader->command->problems, path, NULL,
                 "it is no object or archive, and as a linker script it fails at %s",
                 lexer.failure);
}

void script_find_and_read(Script *script, const char *name, ScriptStep *step) {
  const char *path = search_script(script->reader, name);
  if (path) {
    script_read_file(script, path, step);
    return;
  }
  if (reader_is_past_limit(script->reader))
    return;
  problems_add(&script->reader->command->problems, name, NULL, "cannot find this script");
  reader_refuse(script->reader, name);
}

static Expression read_value(Script *script, const char *provided) {
  const Expression value = expression_read(script->lexer);
  VEC_EACH (term, &value) {
    if (term->kind != TERM_SYMBOL)
      continue;
    reader_want(script->reader, WANT_EXPRESSION, term->name);
    VEC_LAST(&script->reader->options->wants).provided = provided;
  }
  return value;
}

GnuUse *script_use(Script *script) {
  const GnuUse use = {read_value(script, NULL), NULL};
  VEC_PUSH(script->reader->arena, &script->reader->options->uses, use);
  return &VEC_LAST(&script->reader->options->uses);
}

// `is_whole` is false for += and the like.
static void assign(Script *script, const char *symbol, bool provided, bool is_whole) {
  GnuReader *reader = script->reader;
  if (str_equal(symbol, ".")) {
    script_use(script);
    return;
  }
  Expression value = read_value(script, provided ? symbol : NULL);
  if (!is_whole)
    VEC_PUSH(reader->arena, &value, (Term){TERM_OTHER, .operands = 1});
  if (expression_symbol(&value))
    VEC_LAST(&reader->options->wants).aliased = true;
  VEC_PUSH(reader->arena, &reader->options->assignments,
           (GnuAssignment){symbol, value, (uint32_t)reader->command->inputs.count, reader->group,
                           provided});
  const Layout *layout = reader->options->layout;
  VEC_PUSH(reader->arena, &reader->symbols,
           (LayoutSymbol){symbol, value, layout ? (uint32_t)layout->placements.count : 0,
                          script->output, script->in_sections});
}

static void read_assertion(Script *script) {
  lexer_expect(script->lexer, '(');
  GnuUse *use = script_use(script);
  lexer_expect(script->lexer, ',');
  use->message = str_format(script->reader->arena, "ASSERT: %s", lexer_name(script->lexer));
  lexer_expect(script->lexer, ')');
}

bool script_assignment(Script *script, const char *head) {
  static const char *const wrappers[] = {"PROVIDE", "PROVIDE_HIDDEN", "HIDDEN", NULL};
  Lexer *lexer = script->lexer;
  const bool is_whole = lexer_peek(lexer) == '=';
  if (lexer_take_assignment(lexer)) {
    assign(script, head, false, is_whole);
  } else if (str_is_any(head, wrappers)) {
    lexer_expect(lexer, '(');
    const char *symbol = lexer_head(lexer, "");
    lexer_expect(lexer, '=');
    assign(script, symbol, head[0] == 'P', true);
    lexer_expect(lexer, ')');
  } else if (str_equal(head, "ASSERT")) {
    read_assertion(script);
  } else {
    return false;
  }
  return true;
}

void script_defsym(GnuReader *reader, const char *text) {
  Lexer lexer = {.arena = reader->arena, .text = text, .at = text};
  Script script = {.reader = reader, .lexer = &lexer};
  if (!script_assignment(&script, lexer_head(&lexer, "")) || lexer.failure)
    problems_add(&reader->command->problems, "--defsym", NULL, "'%s' is not SYMBOL=VALUE", text);
}

static void read_inputs(Script *script) {
  GnuReader *reader = script->reader;
  const bool as_needed = reader->mode.as_needed;
  size_t depth = 1;
  lexer_expect(script->lexer, '(');
  while (depth > 0 && !script->lexer->failure) {
    if (!lexer_until(script->lexer, ')')) {
      depth--;
      continue;
    }
    const char *name = lexer_name(script->lexer);
    reader->mode.as_needed = as_needed || depth > 1;
    if (str_equal(name, "AS_NEEDED") && lexer_take(script->lexer, '('))
      depth++;
    else if (str_starts_with(name, "-l"))
      reader_add_library(reader, name + 2);
    else if (name[0])
      reader_add_file(reader, name);
  }
  reader->mode.as_needed = as_needed;
}

static void read_group(Script *script) {
  reader_start_group(script->reader);
  read_inputs(script);
  reader_end_group(script->reader);
}

static const char *read_argument(Script *script) {
  lexer_expect(script->lexer, '(');
  const char *argument = lexer_name(script->lexer);
  lexer_expect(script->lexer, ')');
  return argument;
}

static void read_externs(Script *script) {
  lexer_expect(script->lexer, '(');
  while (lexer_until(script->lexer, ')'))
    reader_want(script->reader, WANT_EXTERN, lexer_name(script->lexer));
}

void script_entry(Script *script) {
  const char *entry = read_argument(script);
  if (!script->reader->options->entry)
    script->reader->options->entry = entry;
}

static void read_search_dir(Script *script) {
  const char *folder = read_argument(script);
  if (!script->reader->options->no_default_folders &&
      !map_get_str(&script->reader->folders, folder))
    search_add_folder(script->reader, folder);
}

static void read_output(Script *script) {
  const char *output = read_argument(script);
  if (!script->reader->command->output)
    script->reader->command->output = output;
}

static void read_include(Script *script) {
  const char *name = lexer_name(script->lexer);
  if (!script->lexer->failure)
    script_find_and_read(script, name, script_command);
}

static void read_insert(Script *script) {
  lexer_name(script->lexer); // BEFORE or AFTER
  lexer_name(script->lexer);
  script->has_insert = true;
}

static void read_versions(Script *script) {
  lexer_expect(script->lexer, '{');
  while (lexer_until(script->lexer, '}'))
    script_version_node(script);
}

// STARTUP puts a file first, whatever the script's place on the line. A link may have only one.
static void read_startup(Script *script) {
  Command *command = script->reader->command;
  const size_t count = command->inputs.count;
  const char *name = read_argument(script);
  if (script->reader->has_startup_file) {
    reader_refuse(script->reader, "STARTUP");
    return;
  }
  script->reader->has_startup_file = true;
  reader_add_file(script->reader, name);
  if (command->inputs.count != count + 1)
    return;
  const Input first = command->inputs.items[count];
  memmove(command->inputs.items + 1, command->inputs.items, count * sizeof first);
  command->inputs.items[0] = first;
  VEC_EACH (flag, &script->reader->options->flags)
    flag->next_input++;
}

static void skip_arguments(Script *script) {
  if (lexer_peek(script->lexer) == '(' || lexer_peek(script->lexer) == '{')
    lexer_skip_brackets(script->lexer);
}

enum {
  NOT_MOLD = MODELS_ALL & ~MODELS_MOLD,
  GNU_LD = MODEL_BFD | MODEL_MINGW
};

static const struct {
  const char *keyword;
  ScriptStep *read;
  unsigned models; // those that accept it
} commands[] = {
    {"INPUT", read_inputs, MODELS_ALL},
    {"GROUP", read_group, MODELS_ALL},
    {"VERSION", read_versions, MODELS_ALL},
    {"OUTPUT_FORMAT", skip_arguments, MODELS_ALL},
    {"SECTIONS", script_sections, NOT_MOLD},
    {"EXTERN", read_externs, NOT_MOLD},
    {"ENTRY", script_entry, NOT_MOLD},
    {"INCLUDE", read_include, NOT_MOLD},
    {"SEARCH_DIR", read_search_dir, NOT_MOLD},
    {"MEMORY", skip_arguments, NOT_MOLD},
    {"PHDRS", skip_arguments, NOT_MOLD},
    {"OUTPUT_ARCH", skip_arguments, NOT_MOLD},
    {"TARGET", skip_arguments, NOT_MOLD},
    {"FORCE_COMMON_ALLOCATION", skip_arguments, GNU_LD | MODEL_GOLD},
    {"INHIBIT_COMMON_ALLOCATION", skip_arguments, GNU_LD | MODEL_GOLD},
    {"OUTPUT", read_output, GNU_LD | MODELS_LLD},
    {"INSERT", read_insert, GNU_LD | MODELS_LLD},
    {"REGION_ALIAS", skip_arguments, GNU_LD | MODELS_LLD},
    {"OVERWRITE_SECTIONS", script_sections, MODELS_LLD},
    {"NOCROSSREFS", skip_arguments, GNU_LD | MODEL_LLD19},
    {"NOCROSSREFS_TO", skip_arguments, GNU_LD | MODEL_LLD19},
    {"STARTUP", read_startup, GNU_LD},
    {"FORCE_GROUP_ALLOCATION", skip_arguments, GNU_LD},
    {"LD_FEATURE", skip_arguments, GNU_LD},
};

// Whether the statement just read was `head = symbol;`, the only such form that mold takes.
static bool is_plain_alias(const GnuReader *reader, const char *head) {
  const GnuOptions *options = reader->options;
  return options->assignments.count > 0 && VEC_LAST(&options->assignments).symbol == head &&
         expression_symbol(&VEC_LAST(&options->assignments).value);
}

void script_command(Script *script) {
  const char *head = lexer_head(script->lexer, "");
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    if (!str_equal(head, commands[i].keyword))
      continue;
    if (!(commands[i].models & script->reader->model))
      reader_refuse(script->reader, head);
    commands[i].read(script);
    return;
  }
  if (!script_assignment(script, head))
    lexer_fail(script->lexer, "unknown command '%.40s'", head);
  else if ((script->reader->model & MODELS_MOLD) && !is_plain_alias(script->reader, head))
    reader_refuse(script->reader, head);
}

void script_survey_command(Script *script) {
  const char *head = lexer_head(script->lexer, "");
  if (str_equal(head, "SEARCH_DIR"))
    read_search_dir(script);
  else if (str_equal(head, "INSERT"))
    read_insert(script);
  else if (str_equal(head, "INCLUDE"))
    script_find_and_read(script, lexer_name(script->lexer), script_survey_command);
  else if (lexer_take_assignment(script->lexer))
    expression_read(script->lexer);
  else
    skip_arguments(script);
}
