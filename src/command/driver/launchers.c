// Programs that stand before the compiler and start it: ccache, env, taskset and their like.
#include "command/driver/launchers.h"

#include "base/path.h"

#include <string.h>

typedef struct Launcher {
  const char *name;
  const char *letters; // its short options that take a value; NULL if it has no options
  const char *valued;  // the long ones, each between spaces
  unsigned operands;   // words between its options and the command
  bool assigns;        // takes NAME=VALUE
  bool matters;        // what the command does may depend on it
} Launcher;

static const Launcher launchers[] = {
    {"ccache", .assigns = true},
    {"sccache", .letters = NULL},
    {"distcc", .letters = NULL},
    {"icecc", .letters = NULL},
    {"buildcache", .letters = NULL},
    {"nohup", .letters = NULL},
    {"nice", "n", .valued = " --adjustment "},
    {"time", "fo", .valued = " --format --output "},
    {"timeout", "ks", " --kill-after --signal ", .operands = 1},
    {"taskset", "", "", .operands = 1},
    {"chrt", "TPD", " --sched-runtime --sched-period --sched-deadline ", .operands = 1},
    {"flock", "wE", " --timeout --wait --conflict-exit-code ", .operands = 1},
    {"ionice", "cn", .valued = " --class --classdata "},
    {"stdbuf", "ioe", .valued = " --input --output --error "},
    {"setsid", "", .valued = ""},
    {"prlimit", "", .valued = ""},
    {"env", "uC", " --unset --chdir ", .assigns = true, .matters = true},
    {"xcrun", "", " -sdk --sdk -toolchain --toolchain ", .matters = true},
};

// A long option may be cut short, and letters may share a dash: `--sig KILL`, `-vk 5`.
static bool takes_next_word(Arena *arena, const Launcher *launcher, const char *option) {
  if (option[1] == '-')
    return option[2] && strstr(launcher->valued, str_format(arena, " %s", option));
  const char *letter = strpbrk(option, launcher->letters);
  return letter ? !letter[1] : strstr(launcher->valued, str_format(arena, " %s ", option)) != NULL;
}

// The index of the command that the launcher at `at` starts, which may be past the end.
static size_t skip_launcher(Arena *arena, const Launcher *launcher, const Strings *argv,
                            size_t at) {
  for (at++; at < argv->count; at++) {
    const char *word = argv->items[at];
    if (word[0] == '-' && launcher->letters)
      at += takes_next_word(arena, launcher, word) ? 1 : 0;
    else if (!launcher->assigns || !strchr(word, '='))
      break;
  }
  return at + launcher->operands;
}

static void keep_launcher(Arena *arena, Line *line, const Strings *argv, size_t at, size_t end,
                          Problems *problems) {
  static const char *const unsupported[] = {"-C", "--ch", "-S", "--sp", NULL};
  for (size_t i = at; i < end; i++) {
    const char *word = argv->items[i];
    if (str_starts_with_any(word, unsupported))
      problems_add(problems, argv->items[at], NULL,
                   "its option %s is not followed; put regaudit after it", word);
    line->own_search |= word[0] == '-' || str_starts_with(word, "PATH=") ||
                        str_starts_with(word, "LD_PRELOAD=") || end == at + 1;
    VEC_PUSH(arena, &line->launcher, word);
  }
}

// `./log-build gcc main.o`: whatever the first word does, it can be asked as a script is.
static bool precedes_compiler(Arena *arena, const Strings *argv, size_t at) {
  const char *next = argv->items[at + 1];
  const ProgramRole role = line_role_by_name(arena, next);
  if ((role != ROLE_DRIVER && role != ROLE_LINKER) || !line_names_program(arena, next) ||
      line_role_by_name(arena, argv->items[at]) == ROLE_TOOL)
    return false;
  // `make gcc lld` names two targets.
  for (size_t i = at + 2; i < argv->count; i++)
    if (path_is_binary(argv->items[i]) || str_equal(argv->items[i], "-o") ||
        argv->items[i][0] == '@')
      return true;
  return false;
}

size_t launcher_read(Arena *arena, Line *line, const Strings *argv, size_t at, Problems *problems) {
  const char *name = path_base(argv->items[at]);
  const char *next = at + 1 < argv->count ? argv->items[at + 1] : "-";
  if (strstr(name, "mold") && (str_equal(next, "-run") || str_equal(next, "--run")) &&
      at + 2 < argv->count) {
    line->mold = argv->items[at];
    line->mold_at = at;
    return at + 2;
  }
  for (size_t i = 0; i < COUNT_OF(launchers); i++) {
    if (!str_equal(name, launchers[i].name))
      continue;
    const size_t end = skip_launcher(arena, &launchers[i], argv, at);
    // distcc and icecc stand for cc when no compiler follows.
    if (end >= argv->count || argv->items[end][0] == '-' || path_is_binary(argv->items[end]))
      return at;
    if (launchers[i].matters)
      keep_launcher(arena, line, argv, at, end, problems);
    return end;
  }
  const bool interprets =
      line_role_by_name(arena, name) == ROLE_SHELL || str_starts_with(name, "python");
  if (next[0] == '-' || !(interprets || precedes_compiler(arena, argv, at)))
    return at;
  keep_launcher(arena, line, argv, at, at + 1, problems);
  return at + 1;
}
