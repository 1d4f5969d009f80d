// The tables of known linkers, and asking a program which of them it is.
#include "command/driver/identity.h"

#include "base/path.h"
#include "base/process.h"
#include "base/windows_words.h"

#include <ctype.h>
#include <string.h>

typedef struct LinkerRow {
  const char *name;
  const char *banner;    // in its version line; NULL if it shares another row's
  const char *name_part; // in the file name that it usually has
  const char *newest;    // the version to assume for --linker where it is not installed
  Quoting quoting;
} LinkerRow;

static const LinkerRow rows[] = {
    [LINKER_BFD] = {"bfd", "GNU ld ", "bfd", "2.40", quoting_gnu},
    [LINKER_GOLD] = {"gold", "GNU gold ", "gold", "1.16", quoting_gnu},
    [LINKER_LLD] = {"lld", "LLD ", "lld", "19.1", quoting_gnu},
    [LINKER_MOLD] = {"mold", "mold ", "mold", "2.40", quoting_gnu},
    [LINKER_LD64] = {"ld64", "PROJECT:", "darwin", NULL, quoting_gnu},
    [LINKER_LD64_LLD] = {"ld64.lld", NULL, "ld64.lld", NULL, quoting_gnu},
    [LINKER_LLD_LINK] = {"lld-link", NULL, "link", NULL, msvc_split},
    [LINKER_MINGW_BFD] = {"bfd", NULL, "mingw", NULL, quoting_gnu},
    [LINKER_MINGW_LLD] = {"lld", NULL, NULL, NULL, quoting_gnu},
};

Quoting linker_quoting(LinkerKind kind) {
  return rows[kind].quoting;
}

LinkerKind linker_kind_by_name(const char *program) {
  const char *name = path_base(program);
  // "link" is part of many a wrapper's name.
  if (strstr(name, "lld-link") || str_equal(name, "link.exe"))
    return LINKER_LLD_LINK;
  for (size_t i = COUNT_OF(rows); i-- > 0;)
    if (i != LINKER_LLD_LINK && rows[i].name_part && strstr(name, rows[i].name_part))
      return (LinkerKind)i;
  return LINKER_BFD;
}

static void set_version(Linker *linker, const char *version) {
  char *end = NULL;
  linker->version = version;
  linker->major = (unsigned)strtoul(version, &end, 10);
  linker->minor = *end == '.' ? (unsigned)strtoul(end + 1, NULL, 10) : 0;
}

// The first number that starts a word or follows a dash, outside parentheses.
static const char *find_version(Arena *arena, const char *text) {
  int depth = 0;
  for (const char *at = text; *at; at++) {
    depth += (*at == '(') - (*at == ')');
    if (depth == 0 && isdigit((unsigned char)*at) && (at == text || strchr(" -", at[-1])))
      return str_copy_n(arena, at, strcspn(at, " \r"));
  }
  return "";
}

static bool read_banner(Arena *arena, const char *line, Linker *linker) {
  // mold and lld say that they are compatible with GNU ld: the earliest mention counts.
  const char *earliest = NULL;
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    const char *found = rows[i].banner ? strstr(line, rows[i].banner) : NULL;
    if (!found || (found != line && found[-1] != ' ') || (earliest && earliest < found))
      continue;
    const char *version = find_version(arena, found + strlen(rows[i].banner));
    if (!version[0] || memchr(line, '/', (size_t)(found - line)))
      continue;
    earliest = found;
    linker->kind = (LinkerKind)i;
    linker->name = rows[i].name;
    linker->recognised = true;
    set_version(linker, version);
  }
  return earliest != NULL;
}

// Returns the version line too, or NULL.
static const char *read_output(Arena *arena, const char *program, const char *output,
                               Linker *linker) {
  *linker = (Linker){.kind = linker_kind_by_name(program),
                     .name = path_base(program),
                     .version = "",
                     .program = program};
  const Strings lines = str_split(arena, output, '\n');
  VEC_EACH (line, &lines)
    if (read_banner(arena, *line, linker))
      return *line;
  // The linkers that say this of themselves all resolve symbols in any order, as lld does.
  if (strstr(output, "compatible with GNU"))
    linker->kind = LINKER_LLD;
  return NULL;
}

Linker linker_from_output(Arena *arena, const char *program, const char *output) {
  Linker linker;
  read_output(arena, program, output, &linker);
  return linker;
}

void linker_remember(Arena *arena, const char *program, const char *output) {
  Linker linker;
  const char *line = read_output(arena, program, output, &linker);
  if (line)
    identity_cache_put(arena, program, line, linker.version);
}

static const char *ask(Arena *arena, const Strings *launcher, const char *program,
                       const char *flavor, const char *options) {
  Strings argv = {0};
  strings_append(arena, &argv, launcher);
  VEC_PUSH(arena, &argv, program);
  if (flavor) {
    VEC_PUSH(arena, &argv, "-flavor");
    VEC_PUSH(arena, &argv, flavor);
  }
  const Strings words = str_split(arena, options, ' ');
  strings_append(arena, &argv, &words);
  ProcessResult result;
  Error error;
  return process_run(arena, &argv, &result, &error) ? result.output : "";
}

Linker linker_ask(Arena *arena, const Strings *launcher, const char *program, const char *flavor,
                  bool use_cache) {
  Linker linker;
  use_cache &= !flavor && !launcher->count; // an entry is for the program alone
  const char *cached = use_cache ? identity_cache_get(arena, program) : NULL;
  if (cached && read_output(arena, program, cached, &linker))
    return linker;
  const char *output = ask(arena, launcher, program, flavor, "--version");
  // Apple's linker knows only -v.
  if (strstr(output, "ld: unknown option"))
    output = ask(arena, launcher, program, flavor, "-v");
  if (use_cache)
    linker_remember(arena, program, output);
  return linker_from_output(arena, program, output);
}

const char *linker_help(Arena *arena, const Strings *launcher, const Linker *linker,
                        const char *flavor) {
  const bool as_mingw = linker->kind == LINKER_MINGW_LLD;
  return ask(arena, launcher, linker->program, flavor, as_mingw ? "-m i386pep --help" : "--help");
}

static bool makes_windows_image(const Words *words) {
  static const char *const emulations[] = {"i386pe",    "i386pep",  "arm64pe",
                                           "arm64ecpe", "thumb2pe", NULL};
  for (size_t i = 0; i < words->count; i++) {
    const char *value = str_after(words->items[i].text, "-m");
    if (!value)
      continue;
    const bool is_separate = !value[0] && i + 1 < words->count;
    if (str_is_any(is_separate ? words->items[i + 1].text : value, emulations))
      return true;
  }
  return false;
}

void linker_refine(Linker *linker, const char *flavor, const Words *words) {
  const LinkerKind named = linker_kind_by_name(linker->program ? linker->program : "");
  if (linker->kind == LINKER_BFD && (named == LINKER_MINGW_BFD || makes_windows_image(words)))
    linker->kind = LINKER_MINGW_BFD;
  else if (linker->kind != LINKER_LLD)
    return;
  else if (flavor ? str_equal(flavor, "darwin") : named == LINKER_LD64_LLD || named == LINKER_LD64)
    linker->kind = LINKER_LD64_LLD;
  else if (flavor ? str_equal(flavor, "link") : named == LINKER_LLD_LINK)
    linker->kind = LINKER_LLD_LINK;
  else if (makes_windows_image(words))
    linker->kind = LINKER_MINGW_LLD;
  if (linker->recognised)
    linker->name = rows[linker->kind].name;
}

static const LinkerRow *predictable_row(const char *name) {
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (rows[i].newest && str_equal(rows[i].name, name))
      return &rows[i];
  return NULL;
}

Linker linker_by_name(Arena *arena, const char *name) {
  const LinkerRow *row = predictable_row(name);
  Linker linker = {.kind = (LinkerKind)(row - rows), .name = row->name, .recognised = true};
  const char *program = process_find_program(arena, str_format(arena, "ld.%s", name));
  if (program) {
    const Linker installed = linker_ask(arena, &(Strings){0}, program, NULL, true);
    if (installed.recognised && installed.kind == linker.kind)
      return installed;
  }
  set_version(&linker, row->newest);
  return linker;
}
