// The SECTIONS command: output sections, and the input section descriptions inside them.
#include "command/gnu/script.h"

#include <string.h>

enum {
  NESTING_LIMIT = 8 // of SORT and EXCLUDE_FILE around one pattern
};

static MemberNaming member_naming(const GnuReader *reader) {
  if (reader->model & MODELS_LLD)
    return gnu_is_like_lld22(&reader->command->linker) ? MEMBER_OR_ONE_PART : MEMBER_AFTER_COLON;
  return reader->model == MODEL_GOLD ? MEMBER_IN_BRACKETS : MEMBER_BY_PARTS;
}

Layout *script_layout(Script *script) {
  const GnuReader *reader = script->reader;
  if (!reader->options->layout) {
    reader->options->layout = ARENA_NEW(reader->arena, Layout);
    reader->options->layout->naming = member_naming(reader);
  }
  return reader->options->layout;
}

static bool is_sort(const char *word) {
  return str_starts_with(word, "SORT_") || str_equal(word, "SORT") || str_equal(word, "REVERSE");
}

static SortKind sort_kind(const char *word) {
  if (str_equal(word, "SORT_BY_INIT_PRIORITY"))
    return SORT_BY_PRIORITY;
  return str_equal(word, "SORT") || str_equal(word, "SORT_BY_NAME") ? SORT_BY_NAME : SORT_NONE;
}

// gold does not know the form ":file".
static const char *checked_name(Script *script, const char *name) {
  if (script->reader->model == MODEL_GOLD && name[0] == ':')
    reader_refuse(script->reader, name);
  return name;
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
        VEC_PUSH(lexer->arena, &pattern.excluded_files, checked_name(script, lexer_name(lexer)));
    } else {
      break;
    }
  }
  pattern.wildcard = checked_name(script, word);
  for (; open > 0; open--)
    lexer_expect(lexer, ')');
  return pattern;
}

// GNU ld opens a file that is named without wildcards, and may find it in a library folder.
static void open_named_file(GnuReader *reader, Placement *placement) {
  const size_t count = reader->command->inputs.count;
  if (reader->model != MODEL_BFD || strpbrk(placement->file, "*?[:"))
    return;
  reader_add_placed_file(reader, placement->file);
  if (reader->command->inputs.count == count + 1)
    placement->file = VEC_LAST(&reader->command->inputs).path;
}

static void read_placement(Script *script, bool keep) {
  Lexer *lexer = script->lexer;
  const char *path = VEC_LAST(&script->reader->open_scripts);
  lexer_peek(lexer);
  const char *start = lexer->at;
  const char *head = lexer_name(lexer);
  if (str_equal(head, "INPUT_SECTION_FLAGS")) {
    problems_add(&script->reader->command->problems, path, NULL,
                 "INPUT_SECTION_FLAGS is not modelled");
    lexer_skip_brackets(lexer);
    head = lexer_name(lexer);
  }
  const SectionPattern file = read_pattern(script, head);
  if (str_equal(file.wildcard, "CONSTRUCTORS")) // inside SORT(), and of no effect on ELF
    return;
  if (script->reader->model == MODEL_GOLD && file.excluded_files.count > 0)
    reader_refuse(script->reader, "EXCLUDE_FILE");
  Placement placement = {.output = script->output,
                         .file = file.wildcard,
                         .excluded_files = file.excluded_files,
                         .follows_data = script->has_new_data,
                         .keep = keep,
                         .discard = str_equal(script->output, "/DISCARD/"),
                         .script = path,
                         .script_text = lexer->text,
                         .start = start,
                         .end = lexer->at};
  if (lexer_take(lexer, '(')) {
    while (lexer_until(lexer, ')'))
      VEC_PUSH(lexer->arena, &placement.sections, read_pattern(script, lexer_name(lexer)));
    placement.end = lexer->at;
  } else {
    VEC_PUSH(lexer->arena, &placement.sections, (SectionPattern){.wildcard = "*"});
  }
  script->has_new_data = false;
  if (!lexer->failure)
    open_named_file(script->reader, &placement);
  layout_add(lexer->arena, script_layout(script), &placement);
}

// BYTE(...) and the like, whose expressions may use symbols.
static void read_data(Script *script) {
  Layout *layout = script_layout(script);
  lexer_expect(script->lexer, '(');
  const Expression value = script_use(script)->value;
  lexer_expect(script->lexer, ')');
  if (expression_symbol(&value))
    map_add_str(script->reader->arena, &layout->stored, expression_symbol(&value));
  script->has_new_data = true;
  if (layout->placements.count > 0 && VEC_LAST(&layout->placements).output == script->output)
    VEC_LAST(&layout->placements).precedes_data = true;
}

static void read_output_statement(Script *script) {
  static const char *const data[] = {"BYTE", "SHORT", "LONG", "QUAD", "SQUAD", "FILL", NULL};
  static const char *const bare[] = {"CONSTRUCTORS", "CREATE_OBJECT_SYMBOLS", "LINKER_VERSION",
                                     NULL};
  Lexer *lexer = script->lexer;
  const char *start = lexer->at;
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
    read_placement(script, true);
    lexer_expect(lexer, ')');
  } else if (!lexer->failure) {
    lexer->at = start;
    read_placement(script, false);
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
  script->has_new_data = false;
  while (lexer_until(script->lexer, '}'))
    read_output_statement(script);
  script->output = NULL;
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
  script_layout(script);
  script->in_sections = true;
  lexer_expect(script->lexer, '{');
  while (lexer_until(script->lexer, '}'))
    read_sections_statement(script);
  script->in_sections = false;
}
