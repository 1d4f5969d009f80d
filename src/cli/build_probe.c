// Each build system is known by the names that it gives its own files. Two must agree wherever one
// alone could also be a project's: a link that is mistaken for a probe is never audited.
#include "cli/build_probe.h"

#include "base/file.h"
#include "base/path.h"
#include "cli/process_tree.h"
#include "command/driver/line.h"

#include <fnmatch.h>
#include <limits.h>
#include <unistd.h>

// In the patterns, * also matches a slash.
typedef struct Signature {
  const char *author;
  const char *output;  // for its absolute path
  const char *input;   // for some word's absolute path, or NULL
  const char *folder;  // for the current one, with a slash at its end; or NULL
  const char *witness; // a file in the current folder or its parent, or NULL
} Signature;

static const Signature signatures[] = {
    {"Autoconf", "*", "*/conftest*", .witness = "confdefs.h"},
    {"mkmf", "*/conftest*", "*/conftest.*", .witness = "mkmf.log"},
    {"CMake", "*", .folder = "*/CMakeFiles/*"},
    {"Meson", "*/meson-private/sanity*", .input = NULL},
    {"Meson", "*/meson-private/tmp*/output.exe", .input = NULL},
    {"Meson", "*/tmp*/output.exe", .input = "*/tmp*/testfile.*"},
    {"Go", "*/a.out", .input = "*/go-link-*/trivial.c"},
    {"Go", "*/_cgo_.o", .input = "*/_cgo_main.o"},
    {"SCons", "*/.sconf_temp/conftest_*", .input = NULL},
    {"Waf", "*", .folder = "*/.conf_check_*/testbuild/*"},
    {"the cc crate", "*/flag_check*", .input = "*/out/flag_check.c*"},
};

typedef struct Evidence {
  Arena *arena;
  const Line *line;
  const char *folder;
  const char *output;
} Evidence;

static const char *named_output(const Line *line) {
  const char *output = "a.out";
  for (size_t i = 0; i < line->arguments.count; i++) {
    const char *value = str_after(line_argument(line, i), "-o");
    if (value && !*value && i + 1 < line->arguments.count)
      output = line_argument(line, ++i);
    else if (value && strchr(value, '/'))
      output = value;
  }
  return output;
}

static bool matches(const Evidence *evidence, const char *pattern, const char *path) {
  return fnmatch(pattern, path_join(evidence->arena, evidence->folder, path), 0) == 0;
}

static bool names_input(const Evidence *evidence, const char *pattern) {
  VEC_EACH (argument, &evidence->line->arguments)
    if (argument->text[0] != '-' && matches(evidence, pattern, argument->text))
      return true;
  return false;
}

static bool fits(const Evidence *evidence, const Signature *signature) {
  const char *witness = signature->witness;
  return matches(evidence, signature->output, evidence->output) &&
         (!signature->folder || matches(evidence, signature->folder, "")) &&
         (!witness || file_is_regular(witness) ||
          file_is_regular(path_join(evidence->arena, "..", witness))) &&
         (!signature->input || names_input(evidence, signature->input));
}

// `echo 'int main() {}' | cc -x c - -lm -o $(mktemp)` and its kin, in makefiles and in Go.
static bool is_throwaway(const Evidence *evidence) {
  size_t sources = 0;
  size_t unnamed_sources = 0;
  size_t files = 0;
  VEC_EACH (item, &evidence->line->items) {
    const char *word = line_argument(evidence->line, item->first);
    if (item->kind == ITEM_SOURCE) {
      sources++;
      unnamed_sources += str_equal(word, "-") || str_equal(word, "/dev/null");
    }
    VEC_EACH (passed, &item->passes)
      files += path_is_binary(*passed);
  }
  return (sources == 1 && str_equal(evidence->output, "/dev/null")) ||
         (sources == 1 && unnamed_sources == 1 && files == 0);
}

// The script of `sh -e ./configure`, or else the program.
static const char *script_name(const Strings *argv) {
  static const char *const interpreters[] = {"sh",   "bash",   "dash", "ash",   "ksh",   "zsh",
                                             "perl", "python", "ruby", "tclsh", "jimsh", NULL};
  const char *program = path_base(argv->items[0]);
  if (!str_starts_with_any(program, interpreters))
    return program;
  for (size_t i = 1; i < argv->count && !str_equal(argv->items[i], "-c"); i++)
    if (argv->items[i][0] != '-')
      return path_base(argv->items[i]);
  return program;
}

// What a configure script has built by a build tool is meant to be kept.
static bool runs_under_configure(Arena *arena, pid_t process) {
  static const char *const scripts[] = {"configure", "Configure", "config", NULL};
  static const char *const builders[] = {"make",  "gmake", "bmake", "ninja", "samu", "cargo", "go",
                                         "bazel", "cmake", "meson", "scons", "waf",  NULL};
  const CommandLines ancestors = process_tree_ancestors(arena, process);
  VEC_EACH (argv, &ancestors) {
    const char *name = script_name(argv);
    const char *stem = str_copy_n(arena, name, strcspn(name, "."));
    if (str_is_any(stem, builders))
      return false;
    if (str_is_any(stem, scripts))
      return true;
  }
  return false;
}

const char *build_probe_author(const Invocation *invocation, pid_t process) {
  char folder[PATH_MAX];
  const Evidence evidence = {.arena = invocation->arena,
                             .line = invocation->line,
                             .folder = getcwd(folder, sizeof folder) ? folder : "/",
                             .output = named_output(invocation->line)};
  for (size_t i = 0; i < COUNT_OF(signatures); i++)
    if (fits(&evidence, &signatures[i]))
      return signatures[i].author;
  if (is_throwaway(&evidence))
    return "a makefile or script";
  return runs_under_configure(invocation->arena, process) ? "a configure script" : NULL;
}
