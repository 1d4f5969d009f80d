// The table of commands, their help, and the checks that all of them share.
#include "config.h"

#include "cli/commands.h"
#include "cli/launcher.h"
#include "cli/output.h"
#include "cli/shrunk_input.h"

typedef struct Subcommand {
  const char *name;
  Verb verb;
  int (*run)(Arena *arena, const Options *options);
  const char *needed_operand; // as the usage spells it, or NULL
  size_t most_operands;
  const char *usage;
  const char *summary;
  const char *help; // follows the options
} Subcommand;

static const Subcommand subcommands[] = {
    {"build", VERB_BUILD, run_build, NULL, 1, "[OPTIONS] [DIR | -- COMMAND...]",
     "audit every link of a build folder, or of a build that it runs",
     "DIR is a built Ninja folder (from CMake, Meson or GN), one of CMake's Makefiles, or a Bazel\n"
     "workspace; the default is . or else build. Nothing is linked or written there.\n"
     "COMMAND is any other build. It runs as it would alone, and the report follows it.\n\n"
     "Examples:\n"
     "  regaudit build out/Release\n"
     "  regaudit build --fail-on warning -- make -j8\n\n"
     "Exit status: that of COMMAND if it fails; else 1 for findings at or above --fail-on,\n"
     "2 for bad usage or a folder that is no build, or 0.\n"},
    {"check", VERB_CHECK, run_check, "PROGRAM", 1, "[OPTIONS] PROGRAM",
     "audit a linked program or library, with what it loads",
     "PROGRAM is an ELF file, stripped or not, or a command on PATH. It is not run. Text goes to\n"
     "standard error, and a healthy program prints none; other formats go to standard output.\n\n"
     "Examples:\n"
     "  regaudit check --expect gzip ./app\n"
     "  regaudit check python3 --load a.so --load b.so\n\n"
     "Exit status: 1 for findings at or above --fail-on, 2 for bad usage or input, else 0.\n"},
    {"link", VERB_LINK, run_link, NULL, 0, "[OPTIONS] -- COMMAND...",
     "run a link, and name each registration that it loses",
     "COMMAND is a compiler driver or a linker with its arguments, or @FILE, which holds them.\n"
     "One that is not a link just runs, and so does make: to audit a whole build, put regaudit\n"
     "in front of its compiler. The report goes to standard error; a healthy link prints "
     "nothing.\n\n"
     "Examples:\n"
     "  regaudit link -- g++ main.o -L. -lkernels -o app\n"
     "  regaudit link --fail-on warning --expect Mul -- g++ main.o libkernels.a -o app\n"
     "  REGAUDIT_OPTIONS='--fail-on warning' make CC=regaudit-cc CXX=regaudit-c++\n\n"
     "Exit status: that of COMMAND if it fails; else 1 for findings at or above --fail-on\n"
     "(the output is then removed), 2 for bad usage or a file that cannot be written, or 0.\n"},
    {"why", VERB_WHY, run_why, "NAME", 2, "NAME [OPTIONS] (PROGRAM | -- COMMAND...)",
     "explain why NAME is, or is not, registered",
     "NAME is a registered name, a symbol, an archive member, or a whole error message in quotes.\n"
     "The link of PROGRAM is sought in the build folder around it; without one, the answer comes\n"
     "from PROGRAM and the libraries nearby. Neither PROGRAM nor COMMAND is run.\n\n"
     "Examples:\n"
     "  regaudit why 'No session factory registered' build/app\n"
     "  regaudit why Mul -- g++ main.o -L. -lkernels -o app\n\n"
     "Exit status: 0 if NAME is registered, 1 if it is not, 2 for bad usage or input.\n"},
    {"scan", VERB_SCAN, run_scan, "PATH", SIZE_MAX, "[OPTIONS] PATH...",
     "list what archives, objects, libraries, programs or folders register",
     "Examples:\n"
     "  regaudit scan libkernels.a\n"
     "  regaudit scan --as-consumer --fail-on warning libkernels.a\n"
     "  regaudit scan --name 'Conv*' /usr/local/lib\n\n"
     "Exit status: 1 for findings at or above --fail-on, or if nothing matches --name;\n"
     "2 for bad usage; else 0.\n"},
    {"diff", VERB_DIFF, run_diff, "OLD", 2, "[OPTIONS] OLD NEW",
     "list the registrations that are gained and lost between two builds",
     "Each of OLD and NEW is a program with what it loads, a library, a folder, or a saved report\n"
     "that lists registrations.\n\n"
     "Examples:\n"
     "  regaudit diff release/app build/app\n"
     "  regaudit diff --format markdown old-audits new-audits\n\n"
     "Exit status: 1 if any registration is removed, 2 for bad usage or input, else 0.\n"},
    {"keep", VERB_KEEP, run_keep, "ARCHIVE", SIZE_MAX, "[OPTIONS] ARCHIVE... -o OUT",
     "write a stand-in for an archive, whose registrars survive a plain link",
     "Several archives become one. It says so if OUT has files beside it, or needs a flag.\n\n"
     "Examples:\n"
     "  regaudit keep libkernels.a -o dist/libkernels.a\n"
     "  regaudit keep --expect-file model.ops libkernels.a -o small/libkernels.a\n\n"
     "Exit status: 1 if a name is not found or the stand-in fails its audit, 2 for bad usage\n"
     "or input, else 0. OUT is written only with 0.\n"},
    {"report", VERB_REPORT, run_report, "REPORT.json", SIZE_MAX, "[OPTIONS] REPORT.json...",
     "merge saved reports into one, in any format",
     "A folder stands for the .json files in it, and - for standard input.\n\n"
     "Example:\n"
     "  make CXX=\"regaudit link --output-dir $PWD/audits -- g++\"\n"
     "  regaudit report --format html --output audit.html audits\n\n"
     "Exit status: 1 for findings at or above --fail-on, 2 for bad usage or an unreadable\n"
     "report, else 0.\n"},
    {"cpu-flags", VERB_CPU_FLAGS, run_cpu_flags, NULL, 1, "[OPTIONS] [FILE|-]",
     "print the compiler flags for a described CPU",
     "FILE holds a pasted description of the CPU, such as /proc/cpuinfo or lscpu's output.\n"
     "With no FILE, the flags are for this machine.\n\n"
     "Example:\n"
     "  ssh server cat /proc/cpuinfo | regaudit cpu-flags --for bazel -\n\n"
     "Exit status: 2 for bad usage or a description that cannot be understood, else 0.\n"},
};

static void write_overview(FILE *out) {
  fputs("usage: regaudit COMMAND [OPTIONS] ...\n\n"
        "Finds the static registrations (factories, kernels, drivers, tests) that a link\n"
        "loses, and gives a checked fix.\n\nCommands:\n",
        out);
  for (size_t i = 0; i < COUNT_OF(subcommands); i++)
    fprintf(out, "  %-10s %s\n", subcommands[i].name, subcommands[i].summary);
  fputs(
      "\nExamples:\n  regaudit build out/Release\n  regaudit why \"Unknown codec: 'gzip'\" ./app\n"
      "  regaudit link -- g++ main.o -L. -lkernels -o app\n\n"
      "'regaudit COMMAND --help' lists a command's options; REGAUDIT_OPTIONS holds defaults.\n",
      out);
}

static void write_help(const Subcommand *subcommand, FILE *out) {
  fprintf(out, "usage: regaudit %s %s\n\n%c%s.\n\nOptions:\n", subcommand->name, subcommand->usage,
          subcommand->summary[0] - 'a' + 'A', subcommand->summary + 1);
  options_describe(subcommand->verb, out);
  fprintf(out, "\n%s", subcommand->help);
}

// `subcommand` may be NULL.
static int show_help(Arena *arena, const Subcommand *subcommand, bool version_only) {
  Draft draft = {0};
  FILE *out = draft_open(&draft);
  if (version_only)
    fputs(PACKAGE_STRING "\n", out);
  else if (subcommand)
    write_help(subcommand, out);
  else
    write_overview(out);
  const Options to_stdout = {.output = "-"};
  return output_write(&to_stdout, draft_close(arena, &draft)) ? STATUS_CLEAN : STATUS_TROUBLE;
}

static const Subcommand *find_subcommand(const char *name) {
  for (size_t i = 0; i < COUNT_OF(subcommands); i++)
    if (str_equal(subcommands[i].name, name))
      return &subcommands[i];
  return NULL;
}

static int refuse_subcommand(Arena *arena, const char *name) {
  Strings names = {0};
  for (size_t i = 0; i < COUNT_OF(subcommands); i++)
    VEC_PUSH(arena, &names, subcommands[i].name);
  complain("unknown command '%s'%s", name,
           name[0] == '-' ? "; options go after the command" : spelling_hint(arena, name, &names));
  fputs("To audit a link: regaudit link -- COMMAND...\nSee 'regaudit --help'.\n", stderr);
  return STATUS_TROUBLE;
}

static bool check_why(const Options *options, Error *error) {
  const size_t wanted = options->command.count ? 1 : 2;
  if (options->operands.count < wanted)
    return error_set(error, "PROGRAM or the link command is missing; the latter goes after --");
  return options->operands.count == wanted ||
         error_set(error,
                   "'%s' is one operand too many; a message goes in quotes, and the link command "
                   "goes after --",
                   options->operands.items[wanted]);
}

static bool check_operands(const Subcommand *subcommand, const Options *options, Error *error) {
  if (subcommand->verb == VERB_WHY && options->operands.count)
    return check_why(options, error);
  if (subcommand->verb == VERB_LINK && options->command.count == 0)
    return error_set(error, "the link command is missing; it goes after --");
  if (subcommand->needed_operand && options->operands.count == 0)
    return error_set(error, "%s is missing", subcommand->needed_operand);
  if (options->operands.count > subcommand->most_operands)
    return error_set(error, "'%s' is one operand too many",
                     options->operands.items[subcommand->most_operands]);
  return true;
}

static int run_subcommand(Arena *arena, const Subcommand *subcommand, const Strings *words) {
  Options options;
  Error error;
  const bool parsed =
      options_parse(arena, subcommand->verb, getenv("REGAUDIT_OPTIONS"), words, &options, &error);
  if (parsed && (options.help || options.version))
    return show_help(arena, subcommand, !options.help);
  if (parsed && check_operands(subcommand, &options, &error))
    return subcommand->run(arena, &options);
  complain("%s", error.message);
  fprintf(stderr, "usage: regaudit %s %s\nSee 'regaudit %s --help'.\n", subcommand->name,
          subcommand->usage, subcommand->name);
  return STATUS_TROUBLE;
}

static int dispatch(Arena *arena, const char *name, const Strings *words) {
  if (str_equal(name, "--version"))
    return show_help(arena, NULL, true);
  if (str_equal(name, "--help") || str_equal(name, "-h") || str_equal(name, "help"))
    return show_help(arena, words->count ? find_subcommand(words->items[0]) : NULL, false);
  const Subcommand *subcommand = find_subcommand(name);
  return subcommand ? run_subcommand(arena, subcommand, words) : refuse_subcommand(arena, name);
}

static int launch(Arena *arena, const CompilerLauncher *launcher, const Strings *arguments) {
  Strings words = {0};
  Error error;
  VEC_PUSH(arena, &words, "--");
  if (!launcher_compiler(arena, launcher, &words, &error))
    return complain("%s", error.message);
  strings_append(arena, &words, arguments);
  return dispatch(arena, "link", &words);
}

int main(int argc, char **argv) {
  const CompilerLauncher *launcher = argc > 0 ? launcher_find(argv[0]) : NULL;
  const int skipped = launcher ? 1 : 2;
  if (argc < skipped) {
    write_overview(stderr);
    return STATUS_TROUBLE;
  }
  shrunk_input_complains();
  Arena *arena = arena_create();
  const size_t count = (size_t)(argc - skipped);
  const Strings words = {(const char **)argv + skipped, count, count};
  const int status = launcher ? launch(arena, launcher, &words) : dispatch(arena, argv[1], &words);
  arena_free(arena);
  return status;
}
