// Dividing the words of a line into options and their arguments, by the table of spellings.
#include "command/gnu/options.h"

#include "base/map.h"
#include "command/gnu/help.h"
#include "command/gnu/spellings.h"

#include <string.h>

typedef enum Arity {
  ARITY_NONE,
  ARITY_OPTIONAL,
  ARITY_REQUIRED
} Arity;

typedef struct Known {
  const char *name;
  Arity arity;
  bool accepted; // by this linker, and not only by another
} Known;

typedef struct Splitter {
  GnuReader *reader;
  Map by_name;
  VEC(const Known *) long_names;
} Splitter;

// A word, taken apart.
typedef struct Spelled {
  const Known *known; // NULL if no linker has it
  const char *joined; // the argument within the word, or NULL
} Spelled;

bool option_is(const char *name, const char *names) {
  const size_t length = strlen(name);
  for (const char *at = strstr(names, name); at && length; at = strstr(at + 1, name))
    if ((at == names || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
      return true;
  return false;
}

static void learn_name(Splitter *splitter, const char *text, size_t length, bool accepted) {
  Arena *arena = splitter->reader->arena;
  const char last = text[length - 1];
  const Arity arity = last == '=' ? ARITY_REQUIRED : last == '?' ? ARITY_OPTIONAL : ARITY_NONE;
  length -= arity != ARITY_NONE;
  void **slot = map_slot(arena, &splitter->by_name, text, length);
  Known *known = *slot;
  if (!known) {
    *slot = known = ARENA_NEW(arena, Known);
    known->name = str_copy_n(arena, text, length);
    if (length > 1)
      VEC_PUSH(arena, &splitter->long_names, known);
  }
  if (accepted || !known->accepted) {
    known->arity = arity;
    known->accepted = accepted;
  }
}

static void learn_table(Splitter *splitter, const OptionNames *table) {
  const GnuModel model = splitter->reader->model;
  const unsigned models = model == MODEL_MINGW ? MODEL_MINGW | MODEL_BFD : model;
  for (const OptionNames *row = table; row->names; row++) {
    for (const char *at = row->names; *at; at += strspn(at, " ")) {
      const size_t length = strcspn(at, " ");
      learn_name(splitter, at, length, (row->models & models) != 0);
      at += length;
    }
  }
}

static Spelled as_long(const Splitter *splitter, const char *text) {
  const size_t length = strcspn(text, "=");
  return (Spelled){length > 1 ? map_get(&splitter->by_name, text, length) : NULL,
                   text[length] ? text + length + 1 : NULL};
}

// GNU ld takes any start of a name that no other name shares.
static Spelled as_abbreviation(const Splitter *splitter, const char *text) {
  const size_t length = strcspn(text, "=");
  Spelled spelled = {.joined = text[length] ? text + length + 1 : NULL};
  if (!(splitter->reader->model & (MODEL_BFD | MODEL_MINGW)))
    return spelled;
  VEC_EACH (known, &splitter->long_names) {
    if (!(*known)->accepted || strncmp((*known)->name, text, length) != 0)
      continue;
    if (spelled.known)
      return (Spelled){0};
    spelled.known = *known;
  }
  return spelled;
}

static Spelled as_short(const Splitter *splitter, const char *text) {
  const Known *known = map_get(&splitter->by_name, text, 1);
  if (!known || (text[1] && (known->arity != ARITY_REQUIRED || !known->accepted)))
    return (Spelled){0};
  return (Spelled){known, text[1] ? text + 1 : NULL};
}

// After one dash, a long name comes before a letter with its argument joined on. The exceptions
// are -l and -o: -library names a library, and -omagic an output.
static Spelled spell_out(const Splitter *splitter, const char *word) {
  const bool two_dashes = word[1] == '-';
  const char *text = word + 1 + two_dashes;
  if (!two_dashes && (text[0] == 'l' || text[0] == 'o'))
    return as_short(splitter, text);
  const Spelled whole = as_long(splitter, text);
  if (whole.known && whole.known->accepted)
    return whole;
  const Spelled abbreviated = text[0] && text[1] ? as_abbreviation(splitter, text) : (Spelled){0};
  if (abbreviated.known && (two_dashes || text[0] != 'T'))
    return abbreviated;
  const Spelled letter = two_dashes ? (Spelled){0} : as_short(splitter, text);
  return letter.known ? letter : whole;
}

// A release after the measured one may well have gained an option that another linker has.
static bool is_refused(const GnuReader *reader, const Known *known) {
  return !known->accepted &&
         (option_is(known->name, "start-lib end-lib require-defined undefined-glob") ||
          reader->model == MODEL_MINGW || !reader->command->linker.major ||
          gnu_model_is_exact(&reader->command->linker));
}

static Listing look_in_help(GnuReader *reader, const char *name) {
  reader->command->wants_help = true;
  return help_listing(reader->command->linker.help, name);
}

// It is left out of the options, and its value is not taken for an input.
static void pass_unknown(GnuReader *reader, Option *option) {
  Command *command = reader->command;
  const char *word = command->words.items[option->words.first].text;
  const Listing listing = look_in_help(reader, word + strspn(word, "-"));
  if (listing == LISTING_ABSENT) {
    problems_add(&command->problems, word, NULL,
                 "this option is unknown, and may change what is linked");
    return;
  }
  problems_note(&command->problems, word, NULL, "this option of the linker is not modelled");
  command->unmodelled_option = command->unmodelled_option ? command->unmodelled_option : word;
  option->words.count += listing == LISTING_WITH_VALUE && !strchr(word, '=') &&
                         option->words.first + 1 < command->words.count;
}

// Reads the option at `option->words.first`, and lengthens the span by a separate argument.
static bool read_option(Splitter *splitter, Option *option) {
  GnuReader *reader = splitter->reader;
  const Words *words = &reader->command->words;
  const char *word = words->items[option->words.first].text;
  const Spelled spelled = spell_out(splitter, word);
  if (!spelled.known) {
    pass_unknown(reader, option);
    return false;
  }
  if (is_refused(reader, spelled.known) && !look_in_help(reader, spelled.known->name))
    reader_refuse(reader, word);
  option->name = spelled.known->name;
  option->argument = spelled.joined;
  if (spelled.joined || spelled.known->arity != ARITY_REQUIRED)
    return true;
  if (option->words.first + 1 == words->count) {
    problems_add(&reader->command->problems, word, NULL, "this option lacks its argument");
    reader_refuse(reader, word);
    return false;
  }
  option->argument = words->items[option->words.first + option->words.count++].text;
  return true;
}

GnuOptionList options_split(GnuReader *reader) {
  Splitter splitter = {.reader = reader};
  learn_table(&splitter, long_options);
  learn_table(&splitter, short_options);
  const Words *words = &reader->command->words;
  GnuOptionList options = {0};
  for (uint32_t i = 0; i < words->count;) {
    const char *word = words->items[i].text;
    Option option = {.argument = word, .words = {i, 1}};
    if (word[0] != '-' || !word[1] || read_option(&splitter, &option))
      VEC_PUSH(reader->arena, &options, option);
    i += option.words.count;
  }
  return options;
}
