// The command line of gcc, clang and the drivers that imitate them. Only as much of it is known
// here as it takes to tell inputs from the values of options; the driver explains the rest.
#include "base/path.h"
#include "command/driver/line.h"

#include <string.h>

typedef struct OptionRow {
  ItemKind kind;
  unsigned values; // how many of the following arguments belong to it
  bool prefix;     // the names are only beginnings
  const char *const *names;
} OptionRow;

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

// The first row that fits decides. Anything else with a dash is an ITEM_OPTION without values.
static const OptionRow rows[] = {
    {ITEM_NO_LINK, 0, false,
     NAMES("-c", "-E", "-S", "-M", "-MM", "-fsyntax-only", "--version", "-V", "-qversion", "-###",
           "--compile", "--preprocess", "--assemble", "--dependencies", "--user-dependencies",
           "--precompile", "--analyze", "-emit-ast", "--emit-static-lib", "-help", "--target-help",
           "-dumpversion", "-dumpfullversion", "-dumpmachine", "-dumpspecs", "-fdriver-only")},
    {ITEM_NO_LINK, 0, true, NAMES("-print-", "--print-", "--help", "-ccc-print-")},
    {ITEM_ESCAPED, 1, false, NAMES("-Xlinker", "--for-linker")},
    {ITEM_ESCAPED, 0, true, NAMES("--for-linker=")},
    {ITEM_LIST, 0, true, NAMES("-Wl,")},
    {ITEM_LANGUAGE, 1, false, NAMES("-x", "--language")},
    {ITEM_LANGUAGE, 0, true, NAMES("-x", "--language=")},
    {ITEM_LINKER, 0, true, NAMES("-fuse-ld=", "--ld-path=")},
    {ITEM_FORWARDED, 3, false, NAMES("-sectcreate", "-sectalign", "-segprot", "-sectorder")},
    {ITEM_FORWARDED, 2, false, NAMES("-segaddr")},
    {ITEM_FORWARDED, 1, false,
     NAMES("-u", "-z", "-T", "-e", "-rpath", "-framework", "-weak_framework", "-weak_library",
           "-force_load", "-filelist", "-exported_symbols_list", "-unexported_symbols_list",
           "-bundle_loader", "-undefined", "-install_name", "-init", "-compatibility_version",
           "-current_version", "-image_base", "-pagezero_size", "-umbrella", "-dylib_file",
           "-allowable_client", "-client_name", "-multiply_defined", "-seg1addr", "-sub_library",
           "-lazy_library", "-lazy_framework", "-reexport_library", "-reexport_framework", "-Ttext",
           "-Tdata", "-Tbss")},
    {ITEM_FORWARDED, 0, false, NAMES("-all_load", "-ObjC", "-dead_strip")},
    {ITEM_OPTION, 0, true, NAMES("-undef", "-unwindlib", "-object", "-objc")},
    {ITEM_FORWARDED, 0, true, NAMES("-u", "-z", "-T", "-weak-l")},
    {ITEM_WRITES, 1, false,
     NAMES("-o", "--output", "-MF", "-MT", "-MQ", "-MJ", "-dumpdir", "-dumpbase", "-dumpbase-ext",
           "-aux-info", "--serialize-diagnostics", "-serialize-diagnostics", "-dependency-file",
           "-J")},
    {ITEM_WRITES, 0, true,
     NAMES("-o", "--output=", "-M", "-Wp,-M", "--write-", "-save-temps", "--save-temps",
           "-save-stats", "-fdump-", "-fopt-info", "-ftime-trace", "-time=", "-Wa,-a", "-Wa,--MD",
           "-fsave-optimization-record", "-foptimization-record-file", "-fprofile-note=",
           "-fproc-stat-report", "-fdeps-", "-fmodule-output", "-gen-cdb-fragment-path=", "-J")},
    {ITEM_TARGET, 1, false, NAMES("-target", "--sysroot", "-isysroot", "-arch", "-B")},
    {ITEM_OPTION, 1, false,
     NAMES("-L", "-I", "-D", "-U", "-F", "-A", "-G", "-include", "-include-pch", "-imacros",
           "-isystem", "-iquote", "-idirafter", "-iprefix", "-iwithprefix", "-iwithprefixbefore",
           "-imultilib", "-iframework", "-ivfsoverlay", "-cxx-isystem", "-isystem-after", "-Xclang",
           "-Xassembler", "-Xpreprocessor", "-Xanalyzer", "-Xopenmp-target", "-Xcuda-ptxas",
           "-Xarch_host", "-Xarch_device", "-Xarch_x86_64", "-Xarch_arm64", "-mllvm", "--param",
           "-specs", "--specs", "-wrapper", "--config", "-resource-dir", "-gcc-toolchain",
           "--entry", "--force-link", "--library-directory", "--include-directory", "--include",
           "--define-macro", "--std", "-mthread-model", "-fdebug-compilation-dir", "-rtlib")},
    {ITEM_TARGET, 0, true,
     NAMES("-m", "--target=", "--sysroot=", "--gcc-toolchain=", "--gcc-install-dir=", "-B",
           "--driver-mode=")},
    {ITEM_INPUT, 1, false, NAMES("-l")},
    {ITEM_INPUT, 0, true, NAMES("-l")},
};

static const OptionRow *find_row(const char *word) {
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (rows[i].prefix ? str_starts_with_any(word, rows[i].names) : str_is_any(word, rows[i].names))
      return &rows[i];
  return NULL;
}

static bool has_ending(const char *path, const char *const *endings) {
  const char *dot = strrchr(path, '.');
  return dot && str_is_any(dot + 1, endings);
}

static bool is_fortran(const char *path) {
  return has_ending(path, NAMES("f", "for", "ftn", "f90", "f95", "f03", "f08", "F", "FOR", "FPP",
                                "fpp", "F90", "F95", "F03", "F08"));
}

static ItemKind kind_of_file(const char *path, const char *language) {
  if (language)
    return str_ends_with(language, "-header") ? ITEM_HEADER : ITEM_SOURCE;
  if (has_ending(path, NAMES("h", "hh", "H", "hp", "hxx", "hpp", "HPP", "h++", "tcc")))
    return ITEM_HEADER;
  if (has_ending(path, NAMES("c", "i", "ii", "cc", "cp", "cxx", "cpp", "CPP", "c++", "C", "CC", "m",
                             "mi", "mm", "M", "mii", "s", "S", "sx", "ll", "cu", "cppm")) ||
      is_fortran(path))
    return ITEM_SOURCE;
  return ITEM_INPUT;
}

// The value of an option that is spelled "-x VALUE", "-xVALUE" or "--long=VALUE".
static const char *value_of(const Line *line, const Item *item) {
  const char *word = line_argument(line, item->first);
  if (item->count > 1)
    return line_argument(line, item->first + 1);
  const char *equals = word[1] == '-' ? strchr(word, '=') : NULL;
  return equals ? equals + 1 : word + 2;
}

static void read_passes(Arena *arena, const Line *line, Item *item) {
  const char *word = line_argument(line, item->first);
  if (item->kind == ITEM_LIST) {
    item->passes = str_split(arena, word + strlen("-Wl,"), ',');
  } else if (item->kind == ITEM_ESCAPED) {
    VEC_PUSH(arena, &item->passes, value_of(line, item));
  } else if (item->kind == ITEM_INPUT) {
    VEC_PUSH(arena, &item->passes, str_format(arena, "-l%s", value_of(line, item)));
  } else if (item->kind == ITEM_FORWARDED && item->count == 1 && strchr("uzT", word[1])) {
    VEC_PUSH(arena, &item->passes, str_copy_n(arena, word, 2));
    VEC_PUSH(arena, &item->passes, word + 2);
  } else if (item->kind == ITEM_FORWARDED) {
    item_append(arena, line, item, &item->passes);
  }
}

// Intel's compilers also use -x for the processor: -xHost, -xCORE-AVX2.
static bool is_language(const char *name) {
  return str_is_any(name, NAMES("none", "c", "d", "go", "cl", "ir", "hip", "lto", "ast", "pcm",
                                "rust", "hlsl", "java", "cobol", "modula-2")) ||
         str_starts_with_any(name, NAMES("c-", "c++", "cpp-", "cl-", "clcpp", "cuda", "hip-", "obj",
                                         "assembler", "f77", "f95", "ada", "precompiled"));
}

static ItemKind refine_kind(const Line *line, const Item *item) {
  const char *word = line_argument(line, item->first);
  if (item->kind == ITEM_LANGUAGE && !is_language(value_of(line, item)))
    return ITEM_TARGET;
  // collect2 obeys this as it does the driver's own option.
  if (str_starts_with(word, "-Wl,-fuse-ld=") && !strchr(word + strlen("-Wl,"), ','))
    return ITEM_LINKER;
  return item->kind;
}

static void read_item(Arena *arena, Line *line, Item *item) {
  const char *word = line_argument(line, item->first);
  if (word[0] != '-' || !word[1]) {
    item->kind = kind_of_file(word, line->language);
    item->language = line->language;
    if (item->kind == ITEM_INPUT)
      item_append(arena, line, item, &item->passes);
    return;
  }
  const OptionRow *row = find_row(word);
  const bool complete = row && item->first + row->values < line->arguments.count;
  item->kind = complete ? row->kind : ITEM_OPTION;
  item->count += complete ? row->values : 0;
  item->kind = refine_kind(line, item);
  read_passes(arena, line, item);
  if (item->kind == ITEM_LANGUAGE) {
    line->language = str_equal(value_of(line, item), "none") ? NULL : value_of(line, item);
    line->has_language = true;
  }
}

static bool goes_as_it_is(const Line *line, const Item *item, const EditPiece *piece) {
  if (!piece->plain || (item && item->kind == ITEM_LIST))
    return false;
  return str_starts_with(piece->text, "-l") || (!line->has_language && path_is_binary(piece->text));
}

// What was one -Wl, list stays one, since libtool reorders separate words.
static void spell(Arena *arena, const Line *line, const Item *item, const EditPieces *pieces,
                  Strings *out) {
  Strings list = {0};
  for (size_t i = 0; i <= pieces->count; i++) {
    const EditPiece *piece = i < pieces->count ? &pieces->items[i] : NULL;
    const bool plain = piece && goes_as_it_is(line, item, piece);
    if (piece && !plain && piece->text[0] && !strchr(piece->text, ',')) {
      VEC_PUSH(arena, &list, piece->text);
      continue;
    }
    if (list.count)
      VEC_PUSH(arena, out, str_format(arena, "-Wl,%s", strings_join(arena, &list, ",")));
    list.count = 0;
    if (piece && !plain)
      VEC_PUSH(arena, out, "-Xlinker");
    if (piece)
      VEC_PUSH(arena, out, piece->text);
  }
}

// Fortran writes module files to the folder of -J, and reads them from there too.
static void redirect_modules(Arena *arena, const Line *line, const char *object, Strings *out) {
  VEC_PUSH(arena, out, str_format(arena, "-J%s", path_folder(arena, object)));
  VEC_EACH (item, &line->items)
    if (item->kind == ITEM_WRITES && str_starts_with(line_argument(line, item->first), "-J"))
      VEC_PUSH(arena, out, str_format(arena, "-I%s", value_of(line, item)));
}

static void compile(Arena *arena, const Line *line, const Item *source, const char *object,
                    Strings *out) {
  const char *path = line_argument(line, source->first);
  if (is_fortran(path))
    redirect_modules(arena, line, object, out);
  if (source->language)
    VEC_PUSH(arena, out, str_format(arena, "-x%s", source->language));
  // Options for the link are unused now, which -Werror would not forgive.
  const char *const words[] = {"-w", "-Wno-unused-command-line-argument", "-c", path, "-o", object};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    VEC_PUSH(arena, out, words[i]);
}

const DriverSyntax gcc_syntax = {.quoting = quoting_gnu,
                                 .read_item = read_item,
                                 .spell = spell,
                                 .compile = compile,
                                 .marker_prefix = "-Wl,"};
