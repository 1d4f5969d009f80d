// `DRIVER -###` prints the commands that the driver would run, and runs none. clang names the
// linker there. gcc names only collect2, so it is also run with -Wl,--version, unless the answer to
// that is remembered. No question names a file of the user's: see stand_in.h.
#include "command/driver/probe.h"

#include "base/path.h"
#include "base/process.h"
#include "command/driver/collect2.h"
#include "command/driver/identity.h"
#include "command/driver/stand_in.h"

#include <string.h>

enum {
  // Past this, runs of inputs are left out of the probe: the line may be too long to execute.
  LONGEST_WHOLE_PROBE = 32 << 10,
  // Likewise, since each input that is shown costs a file.
  MOST_SHOWN_INPUTS = 64
};

static bool is_for_driver(const Item *item, const char *linker) {
  return item->kind == ITEM_OPTION || item->kind == ITEM_TARGET ||
         (item->kind == ITEM_LINKER && !linker);
}

static Strings start_command(Arena *arena, const Line *line, const char *linker) {
  Strings argv = line_command(arena, line);
  if (linker)
    VEC_PUSH(arena, &argv, str_format(arena, "-fuse-ld=%s", linker));
  return argv;
}

Strings probe_options(Arena *arena, const Line *line, const char *linker) {
  Strings argv = start_command(arena, line, linker);
  VEC_EACH (item, &line->items)
    if (is_for_driver(item, linker) && !str_starts_with(line_argument(line, item->first), "-L"))
      item_append(arena, line, item, &argv);
  return argv;
}

static void add_marker(Arena *arena, const Line *line, const char *name, Strings *argv) {
  VEC_PUSH(arena, argv, str_format(arena, "%s" MARKER "%s", line->syntax->marker_prefix, name));
}

static bool is_long(const Line *line) {
  size_t size = 0;
  VEC_EACH (argument, &line->arguments)
    size += strlen(argument->text) + 1;
  size_t inputs = 0;
  VEC_EACH (item, &line->items)
    inputs += item->kind == ITEM_INPUT;
  return size > LONGEST_WHOLE_PROBE || inputs > MOST_SHOWN_INPUTS;
}

// Sources are compiled apart, so the probe needs only their place. Drivers move or rename a few
// libraries, and must see those.
static bool is_left_out(const Item *item, bool shorten) {
  static const char *const special[] = {"-lm", "-lc", "-lstdc++", "-lgfortran", NULL};
  if (item->kind == ITEM_INPUT)
    return shorten && !str_is_any(item->passes.items[0], special);
  return item->kind == ITEM_SOURCE ||
         (shorten && (item->kind == ITEM_LIST || item->kind == ITEM_ESCAPED));
}

static bool is_in_plan(const Line *line, const Item *item, const char *linker) {
  if (item->kind == ITEM_WRITES) // -### writes nothing, but for clang's -MJ
    return !str_starts_with(line_argument(line, item->first), "-M");
  return item->kind != ITEM_HEADER && item->kind != ITEM_LANGUAGE &&
         (item->kind != ITEM_LINKER || !linker);
}

static bool names_output(const Line *line) {
  VEC_EACH (item, &line->items)
    if (item->kind == ITEM_WRITES &&
        (str_starts_with(line_argument(line, item->first), "-o") ||
         str_starts_with(line_argument(line, item->first), "--output")))
      return true;
  return line->syntax != &gcc_syntax;
}

// A script that is given no output assumes a.out, which may be real.
static void add_default_output(StandIns *stand_ins, Strings *argv) {
  VEC_PUSH(stand_ins->arena, argv, "-o");
  VEC_PUSH(stand_ins->arena, argv, stand_in_for_output(stand_ins, "a.out"));
}

// As an object where that can be: gfortran and mpicc do nothing unless they are given a file.
static void add_run_marker(StandIns *stand_ins, const Line *line, size_t first, size_t last,
                           Strings *argv) {
  Arena *arena = stand_ins->arena;
  const char *name = str_format(arena, "%zu-%zu", first, last);
  if (stand_ins->exists)
    VEC_PUSH(arena, argv, stand_in_for_input(stand_ins, str_format(arena, MARKER "%s.o", name)));
  else
    add_marker(arena, line, name, argv);
}

static Strings plan_command(StandIns *stand_ins, const Line *line, const char *linker) {
  Arena *arena = stand_ins->arena;
  Strings argv = start_command(arena, line, linker);
  VEC_PUSH(arena, &argv, "-###");
  if (line->syntax->plan) {
    line->syntax->plan(stand_ins, line, &argv);
    return argv;
  }
  add_marker(arena, line, "start", &argv);
  const bool shorten = is_long(line) || !stand_ins->exists;
  const Item *items = line->items.items;
  for (size_t i = 0; i < line->items.count; i++) {
    if (is_left_out(&items[i], shorten)) {
      const size_t first = i;
      while (i + 1 < line->items.count && is_left_out(&items[i + 1], shorten))
        i++;
      add_run_marker(stand_ins, line, first, i, &argv);
    } else if (is_in_plan(line, &items[i], linker)) {
      stand_ins_append(stand_ins, line, &items[i], &argv);
    }
  }
  add_marker(arena, line, "end", &argv);
  if (!names_output(line))
    add_default_output(stand_ins, &argv);
  return argv;
}

// The linker's reader knows the default for its format; only clang for MSVC must name one.
static void remove_default_output(Strings *link) {
  for (size_t i = 0; i < link->count; i++) {
    if (str_equal(link->items[i], "-out:a.out"))
      link->items[i] = "-out:a.exe";
    if (i + 1 < link->count && str_equal(link->items[i], "-o") &&
        str_equal(link->items[i + 1], "a.out")) {
      link->count -= 2;
      memmove(link->items + i, link->items + i + 2, (link->count - i) * sizeof *link->items);
      return;
    }
  }
}

static const char *next_line(const char *at) {
  const char *end = strchr(at, '\n');
  return end ? end + 1 : at + strlen(at);
}

// Commands start with a space. The link is the one with our marker, or else the last.
static Strings find_link(Arena *arena, const char *output) {
  Strings last = {0};
  while (*output) {
    if (output[0] != ' ' || output[1] == '(') {
      output = next_line(output);
      continue;
    }
    const Strings command = quoting_gnu_line(arena, &output);
    if (strings_contain(&command, MARKER "start"))
      return command;
    last = command.count > 1 ? command : last;
  }
  return last;
}

// collect2 answers --version with its own version and then the command that it runs.
static Linker read_version(Arena *arena, const char *output) {
  const char *banner = strstr(output, "collect2 version ");
  const char *command = banner ? next_line(banner) : "";
  const size_t length = strcspn(command, "\n");
  const char *options = strstr(command, " -");
  const bool named = options && options < command + length && *command != '['; // [cannot find ld]
  const char *program = named ? str_copy_n(arena, command, (size_t)(options - command)) : "ld";
  Linker linker = linker_from_output(arena, program, output);
  linker.program = named ? program : NULL;
  return linker;
}

static const char *run(Arena *arena, const Strings *argv) {
  ProcessResult result;
  Error error;
  return process_run(arena, argv, &result, &error) ? result.output : "";
}

// Asks with one option more. gfortran refuses an output unless it has an input, which -lc is.
static const char *ask_without_inputs(Arena *arena, const Line *line, Strings argv,
                                      const char *option) {
  StandIns stand_ins = stand_ins_open(arena, line);
  VEC_PUSH(arena, &argv, option);
  VEC_PUSH(arena, &argv, "-lc");
  add_default_output(&stand_ins, &argv);
  const char *output = run(arena, &argv);
  stand_ins_close(&stand_ins);
  return output;
}

// The -fuse-ld= words that collect2 gets, from wherever they come. It obeys the last.
static Strings linker_choices(Arena *arena, const Strings *link) {
  Expansion expansion = {.arena = arena,
                         .quoting = quoting_gnu,
                         .problems = &(Problems){.arena = arena},
                         .budget = &(Budget){0}};
  VEC_EACH (word, link)
    response_expand(&expansion, *word);
  Strings choices = {0};
  VEC_EACH (argument, &expansion.arguments)
    if (str_starts_with(argument->text, "-fuse-ld="))
      VEC_PUSH(arena, &choices, argument->text);
  return choices;
}

static bool is_collect2(const char *program) {
  return str_starts_with(path_base(program), "collect2");
}

// `gcc -wrapper PROGRAM,ARGUMENT` puts those words before each command. Returns whether it did.
static bool remove_wrapper(Strings *link) {
  for (size_t i = 1; i < link->count && !is_collect2(link->items[0]); i++) {
    if (str_equal(link->items[i], MARKER "start"))
      break;
    if (is_collect2(link->items[i])) {
      *link = (Strings){link->items + i, link->count - i, 0};
      return true;
    }
  }
  return false;
}

// `plan` is NULL where it does not show all that collect2's search depends on.
static Linker identify(Arena *arena, const Line *line, const char *linker, const char *plan,
                       const Strings *link) {
  const Strings none = {0};
  if (line->mold && !linker)
    return linker_ask(arena, &none, line->mold, NULL, true);
  if (!is_collect2(link->items[0]))
    return linker_ask(arena, &none, link->items[0], NULL, true);
  const Strings choices = linker_choices(arena, link);
  const Collect2 collect2 = plan && collect2_is_foreseeable(arena, line)
                                ? collect2_survey(arena, line, plan, link, &choices)
                                : (Collect2){0};
  Linker found;
  if (collect2_recall(arena, &collect2, &found))
    return found;
  Strings argv = probe_options(arena, line, linker);
  VEC_EACH (choice, &choices)
    VEC_PUSH(arena, &argv, str_format(arena, "-Wl,%s", *choice));
  const char *output = ask_without_inputs(arena, line, argv, "-Wl,--version");
  found = read_version(arena, output);
  collect2_remember(arena, &collect2, &found, output);
  return found.recognised || !found.program ? found
                                            : linker_ask(arena, &none, found.program, NULL, true);
}

bool probe_link(Arena *arena, const Line *line, const char *linker, Answer *answer, Error *error) {
  StandIns stand_ins = stand_ins_open(arena, line);
  const Strings argv = plan_command(&stand_ins, line, linker);
  ProcessResult plan;
  const bool ran = process_run(arena, &argv, &plan, error);
  stand_ins_close(&stand_ins);
  if (!ran)
    return false;
  Strings link = find_link(arena, plan.output);
  if (link.count == 0)
    return error_set(error, "asked with -###, it names no linker: %s",
                     stand_ins_restore(&stand_ins, process_complaint(arena, plan.output)));
  VEC_EACH (word, &link)
    *word = stand_ins_restore(&stand_ins, *word);
  if (!names_output(line))
    remove_default_output(&link);
  const bool wrapped = remove_wrapper(&link);
  answer->linker = identify(arena, line, linker, wrapped ? NULL : plan.output, &link);
  answer->words = (Strings){link.items + 1, link.count - 1, 0};
  return true;
}

bool probe_linker(Arena *arena, const Line *line, const char *name, Linker *linker) {
  const Strings argv = probe_options(arena, line, name);
  *linker = read_version(arena, ask_without_inputs(arena, line, argv, "-Wl,--version"));
  return linker->recognised && str_equal(linker->name, name);
}

bool probe_is_driver(Arena *arena, const Line *line) {
  const char *output = ask_without_inputs(arena, line, line_command(arena, line), "-###");
  return strstr(output, "Target: ") && strstr(output, "Thread model: ");
}
