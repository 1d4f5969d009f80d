// One table describes every option, for the parser and for --help alike. (getopt_long is not
// POSIX, keeps global state, and accepts prefixes that a later option would make ambiguous.)
#include "cli/options.h"

#include "base/process.h"
#include "base/text.h"

#include <string.h>

typedef enum ValueKind {
  VALUE_NONE,   // sets a bool
  VALUE_TEXT,   // sets a string; the last one wins
  VALUE_LIST,   // adds to Strings
  VALUE_MODULE, // adds to Modules, as RTLD_LOCAL
  VALUE_GLOBAL, // likewise, as RTLD_GLOBAL
  VALUE_NUMBER, // sets an unsigned
  VALUE_WORD,   // sets a string to one of the choices
  VALUE_ENUM    // sets an enum to the position of one of the choices
} ValueKind;

typedef struct Option {
  const char *name;
  const char *short_name;
  unsigned verbs;
  ValueKind kind;
  size_t field;
  const char *value; // as --help shows it; choices are joined by "|"
  const char *help;
} Option;

enum {
  FOR_ONE = VERB_LINK | VERB_CHECK, // the audit of one program
  FOR_AUDITS = FOR_ONE | VERB_BUILD,
  FOR_REPORTS = FOR_AUDITS | VERB_SCAN | VERB_REPORT,
  FOR_ALL = FOR_REPORTS | VERB_WHY | VERB_CPU_FLAGS | VERB_DIFF | VERB_KEEP,
  LARGEST_NUMBER = 1000000,
  HELP_COLUMN = 26
};

#define FIELD(name) offsetof(Options, name)

static const Option table[] = {
    {"--format", NULL, FOR_REPORTS, VALUE_ENUM, FIELD(format), "text|json|sarif|html",
     "the form of the report (default: text)"},
    {"--format", NULL, VERB_WHY, VALUE_ENUM, FIELD(format), "text|json",
     "the form of the answer (default: text)"},
    {"--format", NULL, VERB_DIFF, VALUE_ENUM, FIELD(diff_format), "text|json|markdown",
     "the form of the changes (default: text)"},
    {"--output", "-o", FOR_REPORTS | VERB_WHY | VERB_DIFF, VALUE_TEXT, FIELD(output), "FILE",
     "write to FILE; - is standard output"},
    {"--output", "-o", VERB_KEEP, VALUE_TEXT, FIELD(output), "FILE", "the stand-in to write"},
    {"--output-dir", NULL, FOR_ONE, VALUE_TEXT, FIELD(output_dir), "DIR",
     "also save a JSON report in DIR, for 'regaudit report'"},
    {"--fail-on", NULL, FOR_REPORTS, VALUE_ENUM, FIELD(fail_on), "error|warning|never",
     "the lowest severity that gives exit 1 (default: error)"},
    {"--dry-run", NULL, VERB_LINK, VALUE_NONE, FIELD(dry_run), NULL, "audit without linking"},
    {"--repair", NULL, VERB_LINK, VALUE_NONE, FIELD(repair), NULL,
     "link the mended command, with only the members that register"},
    {"--expect", NULL, FOR_ONE, VALUE_LIST, FIELD(expected), "NAME",
     "it is an error if NAME will not be registered"},
    {"--expect-file", NULL, FOR_ONE, VALUE_LIST, FIELD(expect_files), "FILE",
     "the same for each line of FILE; # starts a comment"},
    {"--expect-file", NULL, VERB_KEEP, VALUE_LIST, FIELD(expect_files), "FILE",
     "only the registrations that FILE names, one a line"},
    {"--load", NULL, FOR_ONE | VERB_WHY, VALUE_MODULE, FIELD(modules), "FILE",
     "the program opens this module with dlopen; repeat in order"},
    {"--load-global", NULL, FOR_ONE | VERB_WHY, VALUE_GLOBAL, FIELD(modules), "FILE",
     "the same, with RTLD_GLOBAL"},
    {"--sysroot", NULL, VERB_CHECK | VERB_WHY, VALUE_TEXT, FIELD(sysroot), "DIR",
     "the root of the machine that PROGRAM runs on"},
    {"--baseline", NULL, FOR_REPORTS | VERB_KEEP, VALUE_LIST, FIELD(baselines), "FILE",
     "accept the findings that FILE lists"},
    {"--write-baseline", NULL, FOR_AUDITS | VERB_REPORT, VALUE_TEXT, FIELD(write_baseline), "FILE",
     "accept the present findings, and add them to FILE"},
    {"--per-output", NULL, FOR_AUDITS | VERB_REPORT, VALUE_NONE, FIELD(per_output), NULL,
     "write each new entry in a section for its output"},
    {"--linker", NULL, VERB_LINK | VERB_BUILD | VERB_WHY, VALUE_WORD, FIELD(linker),
     "bfd|gold|lld|mold", "predict for another linker, without linking"},
    {"--cpu", NULL, FOR_AUDITS | VERB_SCAN, VALUE_TEXT, FIELD(cpu), "NAME|@FILE",
     "check start-up code against a -march name or a described CPU"},
    {"--from-build", NULL, VERB_CHECK, VALUE_NONE, FIELD(from_build), NULL,
     "audit the link of PROGRAM, from the build folder around it"},
    {"--dump-run", NULL, FOR_AUDITS | VERB_SCAN, VALUE_TEXT, FIELD(dump_run), "GLOB",
     "print what the matching initializers, or those of matching files, do"},
    {"--owners", NULL, FOR_AUDITS, VALUE_TEXT, FIELD(owners), "FILE",
     "a JSON map from input files to build targets"},
    {"--bazel-option", NULL, VERB_BUILD | VERB_CHECK | VERB_WHY, VALUE_LIST, FIELD(bazel_options),
     "WORD", "an option that the Bazel build had, such as --config=x"},
    {"--list-inputs", NULL, FOR_AUDITS, VALUE_NONE, FIELD(list_inputs), NULL,
     "list every object, member and library in the JSON"},
    {"--list-registrations", NULL, FOR_AUDITS, VALUE_NONE, FIELD(list_registrations), NULL,
     "list every registration, kept or lost, in the JSON"},
    {"--name", NULL, VERB_SCAN | VERB_KEEP, VALUE_LIST, FIELD(name_globs), "GLOB",
     "only registrations with a matching name"},
    {"--as-consumer", NULL, VERB_SCAN, VALUE_NONE, FIELD(as_consumer), NULL,
     "warn of each member that a plain link would lose"},
    {"--anchor", NULL, VERB_KEEP, VALUE_TEXT, FIELD(anchor), "SYMBOL",
     "write one archive, whose registrars -u SYMBOL brings in"},
    {"--for", NULL, VERB_CPU_FLAGS, VALUE_WORD, FIELD(flags_for), "gcc|clang|bazel|cmake",
     "how to spell the flags (default: gcc)"},
    {"--probe", NULL, VERB_CPU_FLAGS, VALUE_TEXT, FIELD(probe), "CC",
     "check that CC and its assembler accept the flags"},
    {"--tune", NULL, VERB_CPU_FLAGS, VALUE_NONE, FIELD(tune), NULL, "add tuning and cache sizes"},
    {"--jobs", "-j", FOR_AUDITS | VERB_WHY | VERB_SCAN | VERB_DIFF | VERB_KEEP, VALUE_NUMBER,
     FIELD(jobs), "N", "use at most N processors (default: all)"},
    {"--timeout", NULL, VERB_LINK | VERB_BUILD, VALUE_NUMBER, FIELD(timeout), "SECONDS",
     "give up an audit this long after the link (default: 300)"},
    {"--verbose", "-v", FOR_ALL, VALUE_NONE, FIELD(verbose), NULL, "show notes, and cut no list"},
    {"--color", NULL, FOR_ALL, VALUE_ENUM, FIELD(color), "auto|always|never",
     "colour the text (default: on a terminal, unless NO_COLOR)"},
    {"--help", "-h", FOR_ALL, VALUE_NONE, FIELD(help), NULL, "show this text"},
    {"--version", NULL, FOR_ALL, VALUE_NONE, FIELD(version), NULL, "show the version"},
};

_Static_assert(sizeof(ReportFormat) == sizeof(unsigned), "VALUE_ENUM stores an unsigned");

typedef struct Parser {
  Arena *arena;
  Options *options;
  Error *error;
  const Strings *words;
  size_t next;
  bool defaults; // reading REGAUDIT_OPTIONS, which serves every command
} Parser;

const char *spelling_hint(Arena *arena, const char *word, const Strings *candidates) {
  Strings near = str_nearest(arena, word, candidates, 1);
  VEC_EACH (candidate, candidates)
    if (!near.count && strlen(word) > 2 && str_starts_with(*candidate, word))
      VEC_PUSH(arena, &near, *candidate);
  return near.count ? str_format(arena, "; did you mean '%s'?", near.items[0]) : "";
}

static const Option *find_option(const char *name, unsigned verbs) {
  for (const Option *option = table; option < table + COUNT_OF(table); option++)
    if (option->verbs & verbs &&
        (str_equal(name, option->name) || str_equal(name, option->short_name)))
      return option;
  return NULL;
}

static bool refuse_unknown(const Parser *parser, const char *name) {
  if (find_option(name, FOR_ALL))
    return error_set(parser->error, "%s is not an option of this command", name);
  if (parser->options->verb == VERB_WHY && parser->options->operands.count > 1)
    return error_set(parser->error, "unknown option '%s'; the link command goes after --", name);
  Strings names = {0};
  for (const Option *option = table; option < table + COUNT_OF(table); option++)
    if (parser->defaults || option->verbs & parser->options->verb)
      VEC_PUSH(parser->arena, &names, option->name);
  return error_set(parser->error, "unknown option '%s'%s", name,
                   spelling_hint(parser->arena, name, &names));
}

static bool read_choice(const Parser *parser, const Option *option, const char *value,
                        unsigned *position) {
  const Strings choices = str_split(parser->arena, option->value, '|');
  for (*position = 0; *position < choices.count; ++*position)
    if (str_equal(choices.items[*position], value))
      return true;
  return error_set(parser->error, "%s takes %s, not '%s'%s", option->name, option->value, value,
                   spelling_hint(parser->arena, value, &choices));
}

static bool read_number(const Parser *parser, const Option *option, const char *value,
                        unsigned *number) {
  const unsigned long read = value[strspn(value, "0123456789")] ? 0 : strtoul(value, NULL, 10);
  *number = (unsigned)read;
  return (read >= 1 && read <= LARGEST_NUMBER) ||
         error_set(parser->error, "%s takes a number from 1 to %d, not '%s'", option->name,
                   LARGEST_NUMBER, value);
}

// `value` is NULL for a VALUE_NONE option alone.
static bool store(const Parser *parser, const Option *option, const char *value, Options *into) {
  void *field = (char *)into + option->field;
  unsigned position = 0;
  if (!value) {
    *(bool *)field = true;
    return true;
  }
  switch (option->kind) {
  case VALUE_LIST:
    VEC_PUSH(parser->arena, (Strings *)field, value);
    return true;
  case VALUE_MODULE:
  case VALUE_GLOBAL:
    VEC_PUSH(parser->arena, (Modules *)field, (Module){value, option->kind == VALUE_GLOBAL});
    return true;
  case VALUE_NUMBER:
    return read_number(parser, option, value, field);
  case VALUE_ENUM:
    return read_choice(parser, option, value, field);
  default:
    *(const char **)field = value;
    return option->kind == VALUE_TEXT || read_choice(parser, option, value, &position);
  }
}

// Splits "--name=value" and "-j4". The value is NULL where the word holds none.
static const char *split_option(Arena *arena, const char *word, const char **value) {
  const char *equals = strchr(word, '=');
  if (word[1] == '-' && equals) {
    *value = equals + 1;
    return str_copy_n(arena, word, (size_t)(equals - word));
  }
  const char *jobs = str_after(word, "-j");
  *value = jobs && *jobs ? jobs : NULL;
  return jobs ? "-j" : word;
}

static bool take_value(Parser *parser, const Option *option, const char **value) {
  if (option->kind == VALUE_NONE)
    return !*value || error_set(parser->error, "%s takes no value", option->name);
  if (!*value && parser->next < parser->words->count &&
      !str_equal(parser->words->items[parser->next], "--"))
    *value = parser->words->items[parser->next++];
  return (*value && **value) ||
         error_set(parser->error, "%s needs a value: %s", option->name, option->value);
}

static bool parse_option(Parser *parser, const char *word) {
  const char *value = NULL;
  const char *name = split_option(parser->arena, word, &value);
  const Option *own = find_option(name, parser->options->verb);
  const Option *option = parser->defaults ? find_option(name, FOR_ALL) : own;
  if (!option)
    return refuse_unknown(parser, name);
  Options ignored = {0};
  if (!take_value(parser, option, &value) || !store(parser, option, value, &ignored))
    return false;
  // A default that is not for this command, such as --format html for `why`, is passed over.
  if (own && parser->defaults && !store(parser, own, value, &ignored))
    return true;
  return !own || store(parser, own, value, parser->options);
}

static bool is_option(const char *word) {
  return word[0] == '-' && word[1] != '\0';
}

static bool parse_defaults(Arena *arena, const char *defaults, Options *options, Error *error) {
  Strings words = {0};
  Error cause;
  Parser parser = {arena, options, &cause, &words, 0, true};
  bool good = shell_split(arena, defaults, &words, &cause);
  while (good && parser.next < words.count) {
    const char *word = words.items[parser.next++];
    good = is_option(word) ? parse_option(&parser, word)
                           : error_set(&cause, "'%s' is not an option", word);
  }
  return good || error_set(error, "in REGAUDIT_OPTIONS: %s", cause.message);
}

// `link` has no operands, so its command may also start without a "--". But the Mul of
// `--expect Add Mul -- cc` is a slip.
static bool starts_command(const Parser *parser, const char *word) {
  return parser->options->verb == VERB_LINK && !is_option(word) &&
         (!strings_contain(parser->words, "--") || word[0] == '@' ||
          process_find_program(parser->arena, word));
}

static bool parse_words(Parser *parser) {
  Options *options = parser->options;
  const Strings *words = parser->words;
  while (parser->next < words->count) {
    if (starts_command(parser, words->items[parser->next]))
      break;
    const char *word = words->items[parser->next++];
    if (str_equal(word, "--"))
      break;
    if (!is_option(word))
      VEC_PUSH(parser->arena, &options->operands, word);
    else if (!parse_option(parser, word))
      return false;
  }
  Strings *rest =
      options->verb & (VERB_LINK | VERB_WHY | VERB_BUILD) ? &options->command : &options->operands;
  for (; parser->next < words->count; parser->next++)
    VEC_PUSH(parser->arena, rest, words->items[parser->next]);
  return true;
}

bool options_parse(Arena *arena, Verb verb, const char *defaults, const Strings *words,
                   Options *options, Error *error) {
  *options = (Options){.verb = verb};
  if (defaults && !parse_defaults(arena, defaults, options, error))
    return false;
  // Defaults are meant for reports and links, and must not decide what a library holds.
  if (verb == VERB_KEEP) {
    options->output = NULL;
    options->expect_files = options->name_globs = (Strings){0};
  }
  const char *default_linker = options->linker;
  Parser parser = {arena, options, error, words, 0, false};
  if (!parse_words(&parser))
    return false;
  if (verb == VERB_BUILD && !options->command.count && strings_contain(words, "--"))
    return error_set(error, "the build command is missing after --");
  if (verb != VERB_LINK || options->dry_run)
    return true;
  const bool asked = options->linker != default_linker;
  options->linker = NULL;
  return !asked || error_set(error, "--linker predicts a link that is not run: add --dry-run");
}

void options_describe(Verb verb, FILE *out) {
  for (const Option *option = table; option < table + COUNT_OF(table); option++) {
    if (!(option->verbs & verb))
      continue;
    int column =
        fprintf(out, "  %s%s%s %s", option->short_name ? option->short_name : "",
                option->short_name ? ", " : "", option->name, option->value ? option->value : "");
    if (column >= HELP_COLUMN) {
      fputc('\n', out);
      column = 0;
    }
    fprintf(out, "%*s%s\n", HELP_COLUMN - column, "", option->help);
  }
}
