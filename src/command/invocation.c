// The steps from a user's command to a linker and its words. The parts are in driver/.
#include "command/invocation.h"

#include "base/path.h"
#include "base/scratch.h"
#include "command/driver/chain.h"
#include "command/driver/compile.h"
#include "command/driver/identity.h"
#include "command/driver/probe.h"
#include "command/driver/words.h"

#include <string.h>

// Only the file itself is expanded: response files that it names are the command's own.
static bool read_command_file(Invocation *invocation, const Strings *argv, Error *error) {
  const char *word = argv->items[0];
  const char *text = budget_read(&invocation->budget, invocation->arena, word + 1, error);
  if (!text) {
    const Error cause = *error;
    return error_set(error, "%s: %s", word + 1, cause.message);
  }
  invocation->argv = quoting_gnu(invocation->arena, text);
  if (invocation->argv.count == 0)
    return error_set(error, "%s: holds no command", word + 1);
  for (size_t i = 1; i < argv->count; i++)
    VEC_PUSH(invocation->arena, &invocation->argv, argv->items[i]);
  return true;
}

// Its options may look like a compiler's, as taskset's -c does.
static bool notice_unknown_launcher(Invocation *invocation) {
  const char *launched = line_launched_program(invocation->arena, invocation->line);
  if (!launched)
    return false;
  invocation->may_link = true;
  problems_add(&invocation->problems, invocation->line->program, NULL,
               "this launcher is unknown, and seems to start a link with %s; put regaudit after it",
               launched);
  return true;
}

Invocation *invocation_read(Arena *arena, const Strings *argv, Error *error) {
  Invocation *invocation = ARENA_NEW(arena, Invocation);
  Line *line = ARENA_NEW(arena, Line);
  *invocation = (Invocation){.arena = arena, .argv = *argv, .problems.arena = arena, .line = line};
  if (argv->items[0][0] == '@' && !read_command_file(invocation, argv, error))
    return NULL;
  if (!chain_unwrap(arena, &invocation->argv, error))
    return NULL;
  const Strings words = chain_inside_shell(arena, &invocation->argv);
  line_read_head(arena, line, &words, &invocation->problems);
  if (line->role == ROLE_TOOL)
    return invocation;
  Expansion expansion = {.arena = arena,
                         .quoting = line->quoting,
                         .problems = &invocation->problems,
                         .budget = &invocation->budget};
  for (size_t i = line->head.count; i < words.count; i++)
    response_expand(&expansion, words.items[i]);
  line->arguments = expansion.arguments;
  line_read_items(arena, line, line->role);
  // Inputs may hide in a response file that could not be read.
  bool stops = false;
  VEC_EACH (item, &line->items)
    stops |= item->kind == ITEM_NO_LINK;
  invocation->may_link = line_may_link(arena, line) || (invocation->problems.list.count && !stops);
  if (!invocation->may_link)
    notice_unknown_launcher(invocation);
  return invocation;
}

bool invocation_is_compilers(const Invocation *invocation) {
  const Line *line = invocation->line;
  if (line->role != ROLE_UNKNOWN)
    return line->role == ROLE_DRIVER || line->role == ROLE_LINKER;
  // -c, -E and -S alone prove nothing: make and cmake have some of them too.
  VEC_EACH (item, &line->items) {
    const char *word = line_argument(line, item->first);
    if (item->kind == ITEM_SOURCE || item->kind == ITEM_HEADER || item->kind == ITEM_LIST ||
        str_equal(word, "-") || (item->kind == ITEM_NO_LINK && strlen(word) > strlen("-c")))
      return true;
  }
  return false;
}

// `env A=b ld ...`: the simulation searches for libraries as the linker will.
static void adopt_search_paths(Arena *arena, const Line *line) {
  static const char *const names[] = {"LD_LIBRARY_PATH=", "LD_RUN_PATH=", "LIB=", NULL};
  VEC_EACH (word, &line->launcher)
    if (str_starts_with_any(*word, names))
      setenv(str_copy_n(arena, *word, strcspn(*word, "=")), strchr(*word, '=') + 1, 1);
}

// `lld -flavor gnu ...`
static const char *flavor_of(const Line *line) {
  const bool given = line->arguments.count > 1 && str_equal(line_argument(line, 0), "-flavor");
  return given ? line_argument(line, 1) : NULL;
}

static bool ask_linker(Invocation *invocation) {
  const Line *line = invocation->line;
  invocation->linker = linker_ask(invocation->arena, &line->launcher, line->program,
                                  flavor_of(line), !line->own_search);
  if (line->mold && invocation->linker.recognised)
    invocation->linker = linker_ask(invocation->arena, &(Strings){0}, line->mold, NULL, true);
  return invocation->linker.recognised;
}

static void take_linker_words(Invocation *invocation) {
  Line *line = invocation->line;
  line->role = ROLE_LINKER;
  line_read_items(invocation->arena, line, ROLE_LINKER);
  if (flavor_of(line))
    line->items.items[0].passes.count = line->items.items[1].passes.count = 0;
  linker_refine(&invocation->linker, flavor_of(line), &invocation->words);
  words_from_line(invocation);
}

static Strings compiler_of(Arena *arena, const Line *line) {
  Strings compiler = line_command(arena, line);
  VEC_EACH (item, &line->items)
    if (item->kind == ITEM_TARGET)
      item_append(arena, line, item, &compiler);
  return compiler;
}

// Nothing of such a link could be audited, so a warning would only stop every build for the target.
static bool is_webassembly(Invocation *invocation, const char *program, const char *flavor) {
  static const char *const programs[] = {"wasm-ld", "wasm-component-ld", "emcc", "em++", NULL};
  if (!str_equal(flavor, "wasm") && !(program && str_starts_with_any(path_base(program), programs)))
    return false;
  problems_note(&invocation->problems, invocation->line->program, NULL,
                "WebAssembly is not supported");
  return true;
}

static bool take_driver_words(Invocation *invocation, const Answer *answer, unsigned jobs) {
  if (is_webassembly(invocation, answer->linker.program, NULL) ||
      !compile_sources(invocation, jobs))
    return false;
  invocation->linker = answer->linker;
  invocation->compiler = compiler_of(invocation->arena, invocation->line);
  linker_refine(&invocation->linker, NULL, &invocation->words);
  words_from_driver(invocation, &answer->words);
  return true;
}

// The words can depend on the linker (clang gives all but lld a plugin), so a prediction first
// tries the line with that linker chosen.
static bool ask_driver(Invocation *invocation, const char *linker, Answer *answer, Error *error) {
  Line *line = invocation->line;
  line->role = ROLE_DRIVER;
  line_read_items(invocation->arena, line, ROLE_DRIVER);
  if (!probe_link(invocation->arena, line, NULL, answer, error))
    return false;
  Answer other;
  if (linker && !str_equal(answer->linker.name, linker) &&
      probe_link(invocation->arena, line, linker, &other, error) && other.linker.recognised &&
      str_equal(other.linker.name, linker))
    *answer = other;
  return true;
}

static bool give_up(Invocation *invocation, const char *cause) {
  problems_add(&invocation->problems, invocation->line->program, NULL, "%s", cause);
  return false;
}

static bool take_words(Invocation *invocation, const InvocationOptions *options) {
  const ProgramRole guess = invocation->line->role;
  if (guess == ROLE_SHELL)
    return give_up(invocation, "the link is inside a shell command; put regaudit inside it too");
  if (is_webassembly(invocation, invocation->line->program, flavor_of(invocation->line)))
    return false;
  Answer answer;
  Error error;
  if (guess == ROLE_DRIVER && ask_driver(invocation, options->linker, &answer, &error))
    return take_driver_words(invocation, &answer, options->jobs);
  const bool is_linker = ask_linker(invocation);
  if (!is_linker && guess == ROLE_DRIVER)
    return give_up(invocation, error.message);
  if (!is_linker && probe_is_driver(invocation->arena, invocation->line)) {
    if (!ask_driver(invocation, options->linker, &answer, &error))
      return give_up(invocation, error.message);
    invocation->may_link = line_may_link(invocation->arena, invocation->line);
    return invocation->may_link && take_driver_words(invocation, &answer, options->jobs);
  }
  if (!is_linker && guess != ROLE_LINKER && notice_unknown_launcher(invocation))
    return false;
  if (!is_linker && guess != ROLE_LINKER && invocation->linker.kind != LINKER_LLD)
    return give_up(invocation, "this looks like a link, but the program answers neither as a "
                               "linker nor as gcc or clang");
  take_linker_words(invocation);
  return true;
}

static bool predict(Invocation *invocation, const char *name) {
  const LinkerKind own = invocation->linker.kind;
  if (invocation->linker.recognised && str_equal(invocation->linker.name, name))
    return true;
  invocation->linker = linker_by_name(invocation->arena, name);
  linker_refine(&invocation->linker, NULL, &invocation->words);
  const bool was_elf = own <= LINKER_MOLD;
  const bool was_mingw = own == LINKER_MINGW_BFD || own == LINKER_MINGW_LLD;
  if (was_elf || (was_mingw && invocation->linker.kind > LINKER_MOLD))
    return true;
  return give_up(invocation, str_format(invocation->arena, "%s cannot do this link", name));
}

static void ask_for_help(Invocation *invocation) {
  const Line *line = invocation->line;
  const bool direct = str_equal(invocation->linker.program, line->program);
  invocation->linker.help = linker_help(invocation->arena, direct ? &line->launcher : &(Strings){0},
                                        &invocation->linker, direct ? flavor_of(line) : NULL);
}

// Half of a line would give findings that are not true of the whole.
static bool parse_words(Invocation *invocation) {
  if (invocation->problems.past_limit)
    return false;
  invocation->command = edits_apply(invocation->arena, invocation, &(Edits){0}).command;
  if (invocation->command->wants_help && invocation->linker.program) {
    ask_for_help(invocation);
    invocation->command = NULL;
    invocation->command = edits_apply(invocation->arena, invocation, &(Edits){0}).command;
  }
  return !budget_report(&invocation->command->budget, &invocation->problems);
}

bool invocation_resolve(Invocation *invocation, const InvocationOptions *options) {
  if (!invocation->may_link || invocation->problems.list.count)
    return false;
  const Line *line = invocation->line;
  adopt_search_paths(invocation->arena, line);
  if (!take_words(invocation, options))
    return false;
  linker_refine(&invocation->linker, NULL, &invocation->words);
  return (!options->linker || predict(invocation, options->linker)) && parse_words(invocation);
}

bool invocation_find_linker(const Invocation *invocation, const char *name, Linker *linker) {
  if (invocation->line->role == ROLE_DRIVER) {
    if (!probe_linker(invocation->arena, invocation->line, name, linker))
      return false;
  } else {
    *linker = linker_by_name(invocation->arena, name);
    if (!linker->program)
      return false;
  }
  linker_refine(linker, NULL, &invocation->words);
  return true;
}

void invocation_close(Invocation *invocation) {
  scratch_close(invocation->scratch);
  invocation->scratch = NULL;
}
