// A recipe is a line for the shell, and a link is at most one of its commands:
//
//   : && cd sub && python3 wrapper.py --out=app -- g++ @app.rsp -o app > log && strip app
//                                                  ------------------
// The line is taken apart and never run, so what a shell would expand stays unknown.
#include "project/recipe.h"

#include "base/path.h"
#include "base/text.h"
#include "command/driver/line.h"
#include "project/reader.h"

typedef struct SimpleCommand {
  const char *text;
  bool expands; // it has a $VARIABLE or a `command`
} SimpleCommand;

typedef VEC(SimpleCommand) SimpleCommands;

static bool is_suffix(const char *part) {
  return !part[strspn(part, "0123456789.")] || str_equal(part, "posix") || str_equal(part, "win32");
}

bool program_is_toolchain(Arena *arena, const char *path) {
  static const char *const names[] = {
      "cc",      "c++",    "c99", "gcc",  "g++",    "gfortran", "clang",   "clang++",
      "flang",   "mpicc",  "icx", "icpx", "mpicxx", "mpic++",   "ld",      "ld.bfd",
      "ld.gold", "ld.lld", "lld", "mold", "ld64",   "ld64.lld", "ld.mold", NULL};
  const char *name = path_base(path);
  Strings parts = str_split(arena, name, '-');
  while (parts.count > 1 && is_suffix(VEC_LAST(&parts)))
    parts.count--;
  return str_is_any(VEC_LAST(&parts), names) || str_starts_with(name, "lld-link") ||
         str_starts_with(name, "clang-cl");
}

static bool starts_expansion(const char *at) {
  return *at == '`' || (*at == '$' && at[1] && strchr(ASCII_ALPHANUMERICS "_({", at[1]));
}

// The end of the simple command that starts at `at`.
static const char *skip_command(const char *at, bool *expands) {
  char quote = '\0';
  for (; *at; at++) {
    *expands |= quote != '\'' && starts_expansion(at);
    if (*at == '\\' && quote != '\'' && at[1])
      at++;
    else if (quote && *at == quote)
      quote = '\0';
    else if (!quote && strchr("'\"`", *at))
      quote = *at;
    else if (!quote && str_starts_with(at, "$("))
      quote = ')';
    else if (!quote && strchr(";&|()<>\n", *at))
      break;
  }
  return at;
}

// What follows a redirection becomes a command of its own, which is never a link.
static SimpleCommands split_commands(Arena *arena, const char *line) {
  SimpleCommands commands = {0};
  for (const char *at = line; *at;) {
    SimpleCommand command = {0};
    const char *end = skip_command(at, &command.expands);
    const bool has_descriptor =
        *end == '>' && end - at > 1 && end[-2] == ' ' && strchr("12", end[-1]);
    command.text = str_copy_n(arena, at, (size_t)(end - at) - has_descriptor);
    VEC_PUSH(arena, &commands, command);
    at = *end ? end + 1 : end;
  }
  return commands;
}

static bool is_response_file(Arena *arena, const Recipe *recipe, const char *folder,
                             const char *file) {
  return recipe->response_file && *recipe->response_file &&
         str_equal(
             path_relative(arena, "/", path_join(arena, folder, file)),
             path_relative(arena, "/", path_join(arena, recipe->folder, recipe->response_file)));
}

static Strings with_response_file(Arena *arena, const Recipe *recipe, const char *folder,
                                  const Strings *words) {
  Strings expanded = {0};
  VEC_EACH (word, words) {
    const char *for_linker = str_after(*word, "-Wl,@");
    const char *file = for_linker ? for_linker : str_after(*word, "@");
    if (!file || !is_response_file(arena, recipe, folder, file)) {
      VEC_PUSH(arena, &expanded, *word);
      continue;
    }
    const Strings contents = quoting_gnu(arena, recipe->response_text);
    VEC_EACH (each, &contents)
      VEC_PUSH(arena, &expanded, for_linker ? str_format(arena, "-Wl,%s", *each) : *each);
  }
  return expanded;
}

// Without a wrapper that ends in "--", and with `env` before any assignments.
static Strings unwrap(Arena *arena, Strings words) {
  for (size_t i = words.count; i-- > 1;)
    if (str_equal(words.items[i - 1], "--") && words.items[i][0] != '-')
      return (Strings){words.items + i, words.count - i, 0};
  if (!strchr(words.items[0], '='))
    return words;
  Strings argv = {0};
  VEC_PUSH(arena, &argv, "env");
  strings_append(arena, &argv, &words);
  return argv;
}

static const char *named_output(const Strings *argv) {
  for (size_t i = argv->count; i-- > 1;) {
    if (str_equal(argv->items[i - 1], "-o"))
      return argv->items[i];
    if (str_starts_with(argv->items[i], "/out:") || str_starts_with(argv->items[i], "/OUT:"))
      return argv->items[i] + strlen("/out:");
  }
  return NULL;
}

// Whether it really links is left to the audit, which runs in the command's own folder.
static bool looks_like_link(Arena *arena, const Recipe *recipe, const Strings *argv) {
  Line line = {0};
  line_read_head(arena, &line, argv, &(Problems){.arena = arena});
  return line.role != ROLE_TOOL && named_output(argv) && !strings_contain(argv, "-c") &&
         (program_is_toolchain(arena, line.program) ||
          (recipe->is_link && (line.role != ROLE_UNKNOWN || strings_contain(argv, "-o"))));
}

void project_add_recipe(Project *project, const Recipe *recipe) {
  Arena *arena = project->arena;
  const char *folder = recipe->folder;
  const SimpleCommands commands = split_commands(arena, recipe->line);
  VEC_EACH (command, &commands) {
    Strings words = {0};
    Error ignored;
    if (!shell_split(arena, command->text, &words, &ignored) || !words.count)
      continue;
    if (words.count == 2 && str_equal(words.items[0], "cd"))
      folder = path_join(arena, folder, words.items[1]);
    words = with_response_file(arena, recipe, folder, &words);
    const Strings argv = words.count ? unwrap(arena, words) : words;
    if (!argv.count || !looks_like_link(arena, recipe, &argv))
      continue;
    VEC_PUSH(arena, &project->links,
             (ProjectLink){folder, argv, named_output(&argv),
                           command->expands ? "a shell has to expand its command; "
                                              "'regaudit build -- COMMAND' sees the result"
                                            : NULL});
    if (recipe->is_link)
      return;
  }
}
