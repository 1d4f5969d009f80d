// The SECTIONS command: output sections, and the input section descriptions inside them.
#include "command/gnu/layout.h"
#include "command/gnu/script.h"

#include <string.h>

enum {
  NESTING_LIMIT = 8 // of SORT and EXCLUDE_FILE around one pattern
};

static Layout *layout_of(Script *script) {
  GnuOptions *options = script->reader->options;
  if (!options->layout)
    options->layout = ARENA_NEW(script->reader->arena, Layout);
  return options->layout;
}

// The symbols assigned since the last placement come after it, and before the next.
static Strings take_new_symbols(Script *script) {
  const Strings symbols = script->new_symbols;
  Layout *layout = layout_of(script);
  if (layout->placements.count > 0)
    strings_append(script->reader->arena, &VEC_LAST(&layout->placements).symbols_after, &symbols);
  script->new_symbols = (Strings){0};
  script->symbols_outside = 0;
  return symbols;
}

static bool is_sort(const char *word) {
  return str_starts_with(word, "SORT_") || str_equal(word, "SORT") || str_equal(word, "REVERSE");
}

static SortKind sort_kind(const char *word) {
  if (str_equal(word, "SORT_BY_INIT_PRIORITY"))
    return SORT_BY_PRIORITY;
  return str_equal(word, "SORT") || str_equal(word, "SORT_BY_NAME") ? SORT_BY_NAME : SORT_NONE;
}

// A wildcard that starts with `word`, inside any sorting and after any EXCLUDE_FILE.
static SectionPattern read_pattern(Script *script, const char *word) {
  Lexer *lexer = script->lexer;
  SectionPattern pattern = {0};
  size_t open = 0;
  for (unsigned i = 0;; i++, word = lexer_name(lexer)) {
    if (i > NESTING_LIMIT)
      lexer_fail(lexer, "more than %d of SORT and EXCLUDE_FILE around a pattern", NESTING_LIMIT);
    if (is_sort(word) && lexer_take(lexer, '(')) {
      pattern.sort = open++ ? pattern.sort : sort_kind(word);
    } else if (str_equal(word, "EXCLUDE_FILE") && lexer_take(lexer, '(')) {
      while (lexer_until(lexer, ')'))
        VEC_PUSH(lexer->arena, &pattern.excluded_files, lexer_name(lexer));
    } else {
      break;
    }
  }
  pattern.wildcard = word;
  for (; open > 0; open--)
    lexer_expect(lexer, ')');
  return pattern;
}

static void read_placement(Script *script, const char *head, bool keep) {
  Lexer *lexer = script->lexer;
  if (str_equal(head, "INPUT_SECTION_FLAGS")) {
    problems_add(&script->reader->command->problems, VEC_LAST(&script->reader->open_scripts), NULL,
                 "INPUT_SECTION_FLAGS is not modelled");
    lexer_skip_brackets(lexer);
    head = lexer_name(lexer);
  }
  const SectionPattern file = read_pattern(script, head);
  const bool starts_inside = script->new_symbols.count > script->symbols_outside;
  Placement placement = {.output = script->output,
                         .file = file.wildcard,
                         .excluded_files = file.excluded_files,
                         .symbols_before = take_new_symbols(script),
                         .starts_inside = starts_inside,
                         .keep = keep,
                         .discard = str_equal(script->output, "/DISCARD/")};
  if (!lexer_take(lexer, '('))
    VEC_PUSH(lexer->arena, &placement.sections, (SectionPattern){.wildcard = "*"});
  else
    while (lexer_until(lexer, ')'))
      VEC_PUSH(lexer->arena, &placement.sections, read_pattern(script, lexer_name(lexer)));
  layout_add(lexer->arena, layout_of(script), &placement);
}

// BYTE(...) and the like, whose expressions may use symbols.
static void read_data(Script *script) {
  lexer_expect(script->lexer, '(');
  const Expression value = lexer_expression(script->lexer);
  VEC_EACH (used, &value.symbols)
    reader_want(script->reader, WANT_EXPRESSION, *used);
  lexer_expect(script->lexer, ')');
}

static void read_output_statement(Script *script) {
  static const char *const data[] = {"BYTE", "SHORT", "LONG", "QUAD", "SQUAD", "FILL", NULL};
  static const char *const bare[] = {"CONSTRUCTORS", "CREATE_OBJECT_SYMBOLS", "LINKER_VERSION",
                                     NULL};
  Lexer *lexer = script->lexer;
  const char *head = lexer_head(lexer, "");
  if (script_assignment(script, head) || str_is_any(head, bare))
    return;
  if (str_is_any(head, data)) {
    read_data(script);
  } else if (str_equal(head, "ASCIZ")) {
    lexer_name(lexer);
  } else if (str_equal(head, "INCLUDE")) {
    script_find_and_read(script, lexer_name(lexer), read_output_statement);
  } else if (str_equal(head, "KEEP")) {
    lexer_expect(lexer, '(');
    read_placement(script, lexer_name(lexer), true);
    lexer_expect(lexer, ')');
  } else {
    read_placement(script, head, false);
  }
}

// Passes over an address, a type and attributes, and takes the brace that follows.
static void skip_header(Lexer *lexer) {
  while (!lexer_take(lexer, '{')) {
    if (*lexer->at == '(')
      lexer_skip_brackets(lexer);
    else if (!strchr(";}", *lexer->at))
      lexer->at++;
    else
      lexer_fail(lexer, "expected '{'");
    if (lexer->failure)
      return;
  }
}

static bool take_load_region_keyword(Lexer *lexer) {
  lexer_peek(lexer);
  const char *rest = str_after(lexer->at, "AT");
  if (!rest || rest[strspn(rest, " \t\n")] != '>')
    return false;
  lexer->at = rest;
  return true;
}

// Passes over ">region AT>region :segment =fill".
static void skip_trailer(Lexer *lexer) {
  while (take_load_region_keyword(lexer) || lexer_take(lexer, '>') || lexer_take(lexer, ':') ||
         lexer_take(lexer, '=')) {
    if (lexer_peek(lexer) == '(')
      lexer_skip_brackets(lexer);
    else if (*lexer->at != '>')
      lexer_head(lexer, ":>");
  }
}

static void read_output_section(Script *script, const char *name) {
  skip_header(script->lexer);
  script->output = name;
  script->symbols_outside = script->new_symbols.count;
  while (lexer_until(script->lexer, '}'))
    read_output_statement(script);
  skip_trailer(script->lexer);
}

static void read_overlay(Script *script) {
  skip_header(script->lexer);
  while (lexer_until(script->lexer, '}'))
    read_output_section(script, lexer_head(script->lexer, ":"));
  skip_trailer(script->lexer);
}

static void read_sections_statement(Script *script) {
  Lexer *lexer = script->lexer;
  const char *head = lexer_head(lexer, ":");
  if (script_assignment(script, head))
    return;
  if (str_equal(head, "INCLUDE")) {
    script_find_and_read(script, lexer_name(lexer), read_sections_statement);
  } else if (str_equal(head, "ENTRY")) {
    script_entry(script);
  } else if (str_equal(head, "OVERLAY")) {
    read_overlay(script);
  } else {
    read_output_section(script, head);
  }
}

void script_sections(Script *script) {
  script->new_symbols = (Strings){0};
  lexer_expect(script->lexer, '{');
  while (lexer_until(script->lexer, '}'))
    read_sections_statement(script);
  take_new_symbols(script);
}
