// Reads a Darwin line in two passes, because -L, -F and -syslibroot count wherever they stand:
// first the options and the names of the inputs, then the search for each input.
#include "base/file.h"
#include "base/map.h"
#include "command/darwin/reader.h"
#include "command/darwin/spellings.h"

static void add_input(DarwinReader *reader, DarwinInput named, WordSpan words, const char *list) {
  VEC_PUSH(reader->arena, &reader->options->inputs, named);
  VEC_PUSH(reader->arena, &reader->command->inputs,
           (Input){.words = words,
                   .script = list,
                   .origin = reader->command->words.items[words.first].origin,
                   .lazy_range = reader->lazy_range,
                   .searched = named.naming == NAMING_LIBRARY || named.naming == NAMING_FRAMEWORK});
}

static void refuse(DarwinReader *reader, const char *subject, const char *why) {
  problems_add(&reader->command->problems, subject, NULL, "%s", why);
  VEC_PUSH(reader->arena, &reader->options->refused, subject);
}

// "-filelist FILE,FOLDER" puts the folder before each path; only ld64 knows that form.
static void add_file_list(DarwinReader *reader, const DarwinFlag *flag) {
  const char *list = flag->argument;
  const char *folder = strrchr(list, ',');
  if (!folder || file_is_regular(list) || reader->command->linker.kind != LINKER_LD64)
    folder = NULL;
  else
    list = str_copy_n(reader->arena, list, (size_t)(folder++ - list));
  const Strings lines = darwin_read_lines(reader, list);
  VEC_EACH (line, &lines) {
    const char *path = folder ? str_format(reader->arena, "%s/%s", folder, *line) : *line;
    add_input(reader, (DarwinInput){.naming = NAMING_FILE_LIST, .name = path}, flag->words, list);
  }
}

static void take_flag(DarwinReader *reader, DarwinFlag flag) {
  VEC_PUSH(reader->arena, &reader->options->flags, flag);
  if (reader->command->linker.kind == LINKER_LD64 && str_starts_with(flag.name, "--"))
    refuse(reader, flag.name, "only ld64.lld has this option");
  else if (str_equal(flag.name, "-filelist"))
    add_file_list(reader, &flag);
  else if (str_equal(flag.name, "--start-lib"))
    reader->lazy_range = ++reader->lazy_ranges;
  else if (str_equal(flag.name, "--end-lib"))
    reader->lazy_range = 0;
  else
    darwin_apply_setting(reader, &flag);
}

// Returns how many words the option has.
static uint32_t take_option(DarwinReader *reader, uint32_t at) {
  const Words *words = &reader->command->words;
  const Spelling spelling = darwin_spelling(words->items[at].text);
  const WordSpan span = {at, 1 + spelling.arguments};
  if (!spelling.name || span.count > words->count - at) {
    refuse(reader, words->items[at].text,
           spelling.name ? "this option lacks an argument" : "unknown linker option");
    return 1;
  }
  const char *argument = spelling.arguments ? words->items[at + 1].text : spelling.joined;
  if (spelling.names_input)
    add_input(reader, (DarwinInput){spelling.naming, spelling.linkage, argument, NULL}, span, NULL);
  else
    take_flag(reader, (DarwinFlag){spelling.name, argument, span});
  return span.count;
}

static void take_words(DarwinReader *reader) {
  const Words *words = &reader->command->words;
  for (uint32_t at = 0; at < words->count;) {
    const char *text = words->items[at].text;
    if (text[0] == '-') {
      at += take_option(reader, at);
      continue;
    }
    if (text[0])
      add_input(reader, (DarwinInput){.name = text}, (WordSpan){at, 1}, NULL);
    at++;
  }
}

static void refuse_missing(DarwinReader *reader, const DarwinInput *named) {
  const char *option = darwin_option_for(named->naming, named->linkage);
  const bool framework = named->naming == NAMING_FRAMEWORK;
  refuse(reader, str_format(reader->arena, "%s%s%s", option, framework ? " " : "", named->name),
         framework ? "framework not found" : "library not found");
}

static void find_inputs(DarwinReader *reader) {
  Command *command = reader->command;
  DarwinOptions *options = reader->options;
  size_t found = 0;
  for (size_t i = 0; i < command->inputs.count; i++) {
    const DarwinInput named = options->inputs.items[i];
    Input input = command->inputs.items[i];
    if (!budget_search(&command->budget, named.name, darwin_search_cost(command, &named)))
      break;
    input.path = darwin_find(reader->arena, command, &named);
    input.whole_archive = options->all_load || named.linkage == LINKAGE_FORCED;
    input.as_needed = options->dead_strip_dylibs && named.linkage != LINKAGE_NEEDED;
    if (!input.path) {
      refuse_missing(reader, &named);
      continue;
    }
    if (!command->earlier && !budget_mention(&command->budget, reader->arena, input.path,
                                             str_ends_with(input.path, ".o")))
      break;
    options->inputs.items[found] = named;
    command->inputs.items[found++] = input;
  }
  options->inputs.count = command->inputs.count = found;
}

// ld64 compares what it takes for a library, by the option or the suffix, with all that came
// before. lld does so for archives, which are known only once they are opened.
static bool is_compared(const DarwinInput *named, const Input *input) {
  if (named->naming == NAMING_PATH && named->linkage == LINKAGE_PLAIN)
    return str_ends_with(input->path, ".a");
  return named->naming != NAMING_FILE_LIST;
}

static void mark_repeats(DarwinReader *reader) {
  Map seen = {0};
  for (size_t i = 0; i < reader->command->inputs.count; i++) {
    Input *input = &reader->command->inputs.items[i];
    DarwinInput *named = &reader->options->inputs.items[i];
    void **first = map_slot_str(reader->arena, &seen, input->path);
    if (!*first)
      *first = input;
    else if (reader->command->linker.kind != LINKER_LD64 || is_compared(named, input))
      named->repeats = *first;
  }
}

void darwin_parse(Arena *arena, Command *command) {
  DarwinReader reader = {
      .arena = arena, .command = command, .options = ARENA_NEW(arena, DarwinOptions)};
  command->darwin = reader.options;
  command->output = "a.out";
  take_words(&reader);
  darwin_finish_settings(&reader);
  darwin_settle_folders(&reader);
  find_inputs(&reader);
  mark_repeats(&reader);
}

DarwinInputs darwin_autolinks(Arena *arena, const Strings *words) {
  DarwinInputs inputs = {0};
  for (size_t at = 0; at < words->count; at++) {
    const Spelling spelling = darwin_spelling(words->items[at]);
    at += spelling.arguments;
    if (at < words->count && spelling.names_input && spelling.naming != NAMING_PATH)
      VEC_PUSH(arena, &inputs,
               (DarwinInput){spelling.naming, spelling.linkage,
                             spelling.joined ? spelling.joined : words->items[at], NULL});
  }
  return inputs;
}

const DarwinInput *darwin_input(const Command *command, const Input *input) {
  const uintptr_t index = ((uintptr_t)input - (uintptr_t)command->inputs.items) / sizeof *input;
  return input && index < command->inputs.count ? &command->darwin->inputs.items[index] : NULL;
}
