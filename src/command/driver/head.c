// The start of a command: launchers such as ccache, then the program. A program's name is only a
// hint at what it is; invocation_resolve() asks it.
#include "command/driver/line.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "command/driver/identity.h"
#include "command/driver/launchers.h"

#include <string.h>

static const char *const tools[] = {
    "ar",   "ranlib", "nm",       "strip",    "objcopy", "objdump", "readelf", "as",
    "size", "lipo",   "dsymutil", "dlltool",  "windres", "cpp",     "tidy",    "format",
    "cp",   "mv",     "rm",       "ln",       "install", "touch",   "echo",    "cat",
    "ls",   "printf", "test",     "regaudit", NULL};
static const char *const shells[] = {"sh", "bash", "dash", "zsh", "ksh", NULL};
static const char *const linkers[] = {"ld", "ld64", "lld", "mold", "gold", NULL};
static const char *const drivers[] = {"gcc",      "g++",   "cc",    "c++",    "clang",  "clang++",
                                      "gfortran", "flang", "mpicc", "mpicxx", "mpic++", "c99",
                                      "icx",      "icpx",  "ifx",   "dpcpp",  NULL};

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

static bool has_part(const Strings *parts, const char *const *names) {
  VEC_EACH (part, parts)
    if (str_is_any(*part, names))
      return true;
  return false;
}

ProgramRole line_role_by_name(Arena *arena, const char *program) {
  const Strings parts = name_parts(arena, program);
  if (str_is_any(path_base(program), shells))
    return ROLE_SHELL;
  if (names_a_tool(&parts))
    return ROLE_TOOL;
  if (has_part(&parts, linkers))
    return ROLE_LINKER;
  if (has_part(&parts, drivers))
    return ROLE_DRIVER;
  return linker_kind_by_name(program) == LINKER_LLD_LINK ? ROLE_LINKER : ROLE_UNKNOWN;
}

static bool file_is_program(const char *path) {
  Bytes bytes;
  Error ignored;
  if (!file_map(path, &bytes, &ignored))
    return false;
  const bool is_script = bytes_start_with(bytes, "#!");
  file_unmap(bytes);
  return is_script || file_is_binary(path);
}

bool line_names_program(Arena *arena, const char *word) {
  // On some file systems every file is executable, sources and linker scripts too.
  const char *found =
      word[0] == '-' || path_is_binary(word) ? NULL : process_find_program(arena, word);
  return found && file_is_program(found);
}

static void guess_role(Arena *arena, Line *line, const Strings *argv) {
  static const char *const like_cl[] = {"cl", NULL}; // clang-cl, icx-cl
  const Strings parts = name_parts(arena, line->program);
  line->role = line_role_by_name(arena, line->program);
  const bool is_cl = has_part(&parts, like_cl) || strings_contain(argv, "--driver-mode=cl");
  line->syntax = line->role == ROLE_DRIVER && is_cl ? &cl_syntax : &gcc_syntax;
  line->quoting = line->role == ROLE_LINKER ? linker_quoting(linker_kind_by_name(line->program))
                                            : line->syntax->quoting;
  if (strings_contain(argv, "--rsp-quoting=posix"))
    line->quoting = quoting_gnu;
  else if (strings_contain(argv, "--rsp-quoting=windows") ||
           (strings_contain(argv, "-flavor") && strings_contain(argv, "link")))
    line->quoting = linker_quoting(LINKER_LLD_LINK);
}

void line_read_head(Arena *arena, Line *line, const Strings *argv, Problems *problems) {
  size_t at = 0;
  for (size_t next; (next = launcher_read(arena, line, argv, at, problems)) != at;)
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
