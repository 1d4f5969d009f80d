// The start of a command: launchers such as ccache, then the program. A program's name is only a
// hint at what it is; invocation_resolve() asks it.
#include "command/driver/line.h"

#include "base/path.h"
#include "command/driver/identity.h"

#include <string.h>

typedef struct NameHint {
  const char *const *parts; // any one of these, between the dashes and dots of the name
  Role role;
  const DriverSyntax *syntax;
} NameHint;

static const char *const tools[] = {
    "ar",   "ranlib", "nm",       "strip",    "objcopy", "objdump", "readelf", "as",
    "size", "lipo",   "dsymutil", "dlltool",  "windres", "cpp",     "tidy",    "format",
    "cp",   "mv",     "rm",       "ln",       "install", "touch",   "echo",    "cat",
    "ls",   "printf", "test",     "regaudit", NULL};
static const char *const shells[] = {"sh", "bash", "dash", "zsh", "ksh", NULL};
static const char *const linkers[] = {"ld", "ld64", "lld", "mold", "gold", NULL};
static const char *const drivers[] = {"gcc",     "g++",      "cc",    "c++",   "clang",
                                      "clang++", "gfortran", "flang", "mpicc", "mpicxx",
                                      "mpic++",  "c99",      NULL};

// The first row that fits decides.
static const NameHint hints[] = {
    {linkers, ROLE_LINKER, &gcc_syntax},
    {drivers, ROLE_DRIVER, &gcc_syntax},
};

static Strings name_parts(Arena *arena, const char *program) {
  char *name = str_copy(arena, path_base(program));
  for (char *at = name; *at; at++)
    if (*at == '.' || *at == '_')
      *at = '-';
  return str_split(arena, name, '-');
}

// "ar", "llvm-ar-14" and "x86_64-linux-gnu-gcc-ar" are tools; "test-cc" and "as-cc.sh" are not.
static bool names_a_tool(const Strings *parts) {
  size_t last = parts->count - 1;
  while (last > 0 && strspn(parts->items[last], "0123456789") == strlen(parts->items[last]))
    last--;
  return str_is_any(parts->items[last], tools);
}

static void guess_role(Arena *arena, Line *line, const Strings *argv) {
  const Strings parts = name_parts(arena, line->program);
  line->syntax = &gcc_syntax;
  line->role = names_a_tool(&parts) ? ROLE_TOOL : ROLE_UNKNOWN;
  if (str_is_any(path_base(line->program), shells))
    line->role = ROLE_SHELL;
  for (size_t i = 0; i < COUNT_OF(hints) && line->role == ROLE_UNKNOWN; i++)
    VEC_EACH (part, &parts)
      if (str_is_any(*part, hints[i].parts)) {
        line->role = hints[i].role;
        line->syntax = hints[i].syntax;
      }
  if (line->role == ROLE_UNKNOWN && linker_kind_by_name(line->program) == LINKER_LLD_LINK)
    line->role = ROLE_LINKER;
  if (line->role == ROLE_DRIVER &&
      (strstr(path_base(line->program), "clang-cl") || strings_contain(argv, "--driver-mode=cl")))
    line->syntax = &cl_syntax;
  line->quoting = line->role == ROLE_LINKER ? linker_quoting(linker_kind_by_name(line->program))
                                            : line->syntax->quoting;
  if (strings_contain(argv, "--rsp-quoting=posix"))
    line->quoting = quoting_gnu;
  else if (strings_contain(argv, "--rsp-quoting=windows") ||
           (strings_contain(argv, "-flavor") && strings_contain(argv, "link")))
    line->quoting = linker_quoting(LINKER_LLD_LINK);
}

typedef struct Launcher {
  const char *name;
  const char *valued; // its options that take the next word, each followed by a space
  unsigned operands;  // words between its options and the command
  bool assigns;       // takes NAME=VALUE
  bool matters;       // what the command does may depend on it
} Launcher;

static const Launcher launchers[] = {
    {"ccache", "", .assigns = true},
    {"sccache", "", .matters = false},
    {"distcc", "", .matters = false},
    {"icecc", "", .matters = false},
    {"buildcache", "", .matters = false},
    {"nice", "-n ", .matters = false},
    {"nohup", "", .matters = false},
    {"time", "-f -o ", .matters = false},
    {"timeout", "-k -s ", .operands = 1},
    {"env", "-u --unset -C --chdir ", .assigns = true, .matters = true},
    {"xcrun", "-sdk --sdk -toolchain --toolchain ", .matters = true},
};

static bool is_valued(const Launcher *launcher, const char *option) {
  const char *found = strstr(launcher->valued, option);
  return found && option[1] && found[strlen(option)] == ' ';
}

// The index of the command that the launcher at `at` starts, which may be past the end.
static size_t skip_launcher(const Launcher *launcher, const Strings *argv, size_t at) {
  const bool has_options = launcher->valued[0] != '\0';
  for (at++; at < argv->count; at++) {
    const char *word = argv->items[at];
    if (word[0] == '-' && has_options)
      at += is_valued(launcher, word) ? 1 : 0;
    else if (!launcher->assigns || !strchr(word, '='))
      break;
  }
  return at + launcher->operands;
}

static void keep_launcher(Arena *arena, Line *line, const Strings *argv, size_t at, size_t end,
                          Problems *problems) {
  static const char *const unsupported[] = {"-C", "--chdir", "-S", "--split-string", NULL};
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

// The index of the command that argv[at] launches, or `at` if it is no launcher.
static size_t read_launcher(Arena *arena, Line *line, const Strings *argv, size_t at,
                            Problems *problems) {
  const char *name = path_base(argv->items[at]);
  const char *next = at + 1 < argv->count ? argv->items[at + 1] : "-";
  if (strstr(name, "mold") && (str_equal(next, "-run") || str_equal(next, "--run")) &&
      at + 2 < argv->count) {
    line->mold = argv->items[at];
    line->mold_at = at;
    return at + 2;
  }
  if ((str_is_any(name, shells) || str_starts_with(name, "python")) && next[0] != '-') {
    keep_launcher(arena, line, argv, at, at + 1, problems);
    return at + 1;
  }
  for (size_t i = 0; i < COUNT_OF(launchers); i++) {
    const size_t end =
        str_equal(name, launchers[i].name) ? skip_launcher(&launchers[i], argv, at) : argv->count;
    // distcc and icecc stand for cc when no compiler follows.
    if (end >= argv->count || argv->items[end][0] == '-' || path_is_binary(argv->items[end]))
      continue;
    if (launchers[i].matters)
      keep_launcher(arena, line, argv, at, end, problems);
    return end;
  }
  return at;
}

void line_read_head(Arena *arena, Line *line, const Strings *argv, Problems *problems) {
  size_t at = 0;
  for (size_t next; (next = read_launcher(arena, line, argv, at, problems)) != at;)
    at = next;
  for (size_t i = 0; i <= at; i++)
    VEC_PUSH(arena, &line->head, argv->items[i]);
  line->program = argv->items[at];
  guess_role(arena, line, argv);
}

Strings line_command(Arena *arena, const Line *line) {
  Strings command = {0};
  strings_append(arena, &command, &line->launcher);
  VEC_PUSH(arena, &command, line->program);
  return command;
}
