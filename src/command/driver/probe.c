// `DRIVER -###` prints the commands that the driver would run, and runs none. clang names the
// linker there. gcc names only collect2, so it is also run with -Wl,--version, unless the answer to
// that is remembered.
#include "command/driver/probe.h"

#include "base/path.h"
#include "base/process.h"
#include "command/driver/collect2.h"
#include "command/driver/identity.h"

#include <limits.h>
#include <string.h>

enum {
  // Past this, runs of inputs are left out of the probe: the line may be too long to execute.
  LONGEST_WHOLE_PROBE = 32 << 10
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
  return size > LONGEST_WHOLE_PROBE;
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

static Strings plan_command(Arena *arena, const Line *line, const char *linker) {
  Strings argv = start_command(arena, line, linker);
  VEC_PUSH(arena, &argv, "-###");
  if (line->syntax->plan) {
    line->syntax->plan(arena, line, &argv);
    return argv;
  }
  add_marker(arena, line, "start", &argv);
  const bool shorten = is_long(line);
  const Item *items = line->items.items;
  for (size_t i = 0; i < line->items.count; i++) {
    if (is_left_out(&items[i], shorten)) {
      const size_t first = i;
      while (i + 1 < line->items.count && is_left_out(&items[i + 1], shorten))
        i++;
      add_marker(arena, line, str_format(arena, "%zu-%zu", first, i), &argv);
    } else if (is_in_plan(line, &items[i], linker)) {
      item_append(arena, line, &items[i], &argv);
    }
  }
  add_marker(arena, line, "end", &argv);
  return argv;
}

static Strings version_command(Arena *arena, const Line *line, const char *linker) {
  Strings argv = probe_options(arena, line, linker);
  VEC_PUSH(arena, &argv, "-Wl,--version");
  VEC_PUSH(arena, &argv, "-o");
  VEC_PUSH(arena, &argv, "/dev/null");
  return argv;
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

static const char *finish(Arena *arena, Process *process) {
  ProcessResult result;
  Error error;
  return process_finish(arena, process, &result, &error) ? result.output : "";
}

static const char *run(Arena *arena, const Strings *argv) {
  Process process;
  Error error;
  return process_start(arena, argv, &process, &error) ? finish(arena, &process) : "";
}

// clang takes tens of milliseconds to start, so it is not asked twice.
static bool is_named_clang(Arena *arena, const Line *line) {
  const char *found = process_find_program(arena, line->program);
  char resolved[PATH_MAX];
  return line->syntax != &gcc_syntax || strstr(path_base(line->program), "clang") ||
         (found && realpath(found, resolved) && strstr(path_base(resolved), "clang"));
}

// `early` is the driver's answer to version_command(), if that has been run already.
static Linker identify(Arena *arena, const Line *line, const char *linker, const char *plan,
                       const Strings *link, const char *early) {
  const Strings none = {0};
  if (line->mold && !linker)
    return linker_ask(arena, &none, line->mold, NULL, true);
  if (!str_starts_with(path_base(link->items[0]), "collect2"))
    return linker_ask(arena, &none, link->items[0], NULL, true);
  const Collect2 collect2 = collect2_is_foreseeable(arena, line)
                                ? collect2_survey(arena, line, plan, link)
                                : (Collect2){0};
  Linker found;
  if (collect2_recall(arena, &collect2, &found))
    return found;
  const Strings argv = version_command(arena, line, linker);
  const char *output = early ? early : run(arena, &argv);
  found = read_version(arena, output);
  collect2_remember(arena, &collect2, &found, output);
  return found.recognised || !found.program ? found
                                            : linker_ask(arena, &none, found.program, NULL, true);
}

bool probe_link(Arena *arena, const Line *line, const char *linker, Answer *answer, Error *error) {
  const Strings plan_argv = plan_command(arena, line, linker);
  Process plan;
  if (!process_start(arena, &plan_argv, &plan, error))
    return false;
  const char *version = NULL;
  if (!is_named_clang(arena, line) && (!line->mold || linker) &&
      !collect2_is_foreseeable(arena, line)) {
    const Strings argv = version_command(arena, line, linker);
    version = run(arena, &argv);
  }
  const char *output = finish(arena, &plan);
  const Strings link = find_link(arena, output);
  if (link.count == 0)
    return error_set(error, "asked with -###, it names no linker: %s",
                     process_complaint(arena, output));
  answer->linker = identify(arena, line, linker, output, &link, version);
  answer->words = (Strings){link.items + 1, link.count - 1, 0};
  return true;
}

bool probe_linker(Arena *arena, const Line *line, const char *name, Linker *linker) {
  const Strings argv = version_command(arena, line, name);
  *linker = read_version(arena, run(arena, &argv));
  return linker->recognised && str_equal(linker->name, name);
}

bool probe_is_driver(Arena *arena, const Line *line) {
  Strings argv = line_command(arena, line);
  VEC_PUSH(arena, &argv, "-###");
  const char *output = run(arena, &argv);
  return strstr(output, "Target: ") && strstr(output, " version ");
}
