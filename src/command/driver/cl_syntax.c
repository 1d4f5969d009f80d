// The command line of clang-cl. Options start with / or -, and all that follows /link goes to the
// linker as it is, ahead of the inputs. So only words after /link can be edited in place.
#include "command/driver/probe.h"

#include "base/file.h"
#include "base/path.h"
#include "base/windows_words.h"
#include "command/driver/stand_in.h"

#include <string.h>
#include <strings.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

// Line.language says which of these two has been passed.
static const char after_link[] = "link";
static const char after_dashes[] = "-";

static bool is_source(const char *path) {
  static const char *const endings[] = {".c", ".cc", ".cpp", ".cxx", ".c++", ".i", ".s", ".ll"};
  const char *dot = strrchr(path, '.');
  for (size_t i = 0; dot && i < COUNT_OF(endings); i++)
    if (strcasecmp(dot, endings[i]) == 0)
      return true;
  return false;
}

// `name` is without its slash or first dash.
static ItemKind kind_of_option(const char *name) {
  if (str_is_any(name, NAMES("c", "E", "EP", "P", "Zs", "?", "help", "HELP", "-help", "-version",
                             "###", "fsyntax-only")) ||
      str_starts_with_any(name, NAMES("print-", "-print-")))
    return ITEM_NO_LINK;
  if (str_is_any(name, NAMES(after_link, after_dashes)))
    return ITEM_LANGUAGE;
  if (str_starts_with_any(name, NAMES("Tc", "Tp")))
    return ITEM_SOURCE;
  if (str_starts_with(name, "fuse-ld="))
    return ITEM_LINKER;
  if (str_starts_with_any(name, NAMES("-target=", "-driver-mode=")) ||
      str_is_any(name, NAMES("target", "m32", "m64")))
    return ITEM_TARGET;
  const bool writes = str_starts_with_any(
      name, NAMES("Fe", "Fo", "Fa", "FA", "Fd", "Fi", "Fp", "o", "Yc", "clang:-M", "ftime-trace"));
  return writes && !str_starts_with(name, "openmp") ? ITEM_WRITES : ITEM_OPTION;
}

static bool takes_value(const char *name) {
  return str_is_any(name, NAMES("D", "U", "I", "FI", "o", "Fe:", "Fo:", "Tc", "Tp", "imsvc",
                                "external:I", "diasdkdir", "vctoolsdir", "vctoolsversion",
                                "winsdkdir", "winsdkversion", "winsysroot", "vfsoverlay", "target",
                                "Xclang", "mllvm", "x", "resource-dir"));
}

static void read_item(Arena *arena, Line *line, Item *item) {
  const char *word = line_argument(line, item->first);
  const bool option =
      !line->language && (word[0] == '-' || (word[0] == '/' && !file_is_regular(word)));
  if (option) {
    item->kind = kind_of_option(word + 1);
    item->count += takes_value(word + 1) && item->first + 1 < line->arguments.count;
    line->language = item->kind == ITEM_LANGUAGE ? word + 1 : NULL;
    return;
  }
  if (str_equal(line->language, after_link))
    item->kind = ITEM_ESCAPED;
  else
    item->kind = is_source(word) ? ITEM_SOURCE : ITEM_INPUT;
  if (item->kind != ITEM_SOURCE)
    item_append(arena, line, item, &item->passes);
}

static void spell(Arena *arena, const Line *line, const Item *item, const EditPieces *pieces,
                  Strings *out) {
  if (!item && pieces->count && !str_equal(line->language, after_link))
    VEC_PUSH(arena, out, "/link");
  VEC_EACH (piece, pieces)
    VEC_PUSH(arena, out, piece->text);
}

static void compile(Arena *arena, const Line *line, const Item *source, const char *object,
                    Strings *out) {
  VEC_PUSH(arena, out, "/w");
  VEC_PUSH(arena, out, "-Wno-unused-command-line-argument");
  VEC_PUSH(arena, out, "/c");
  VEC_PUSH(arena, out, str_format(arena, "/Fo%s", object));
  if (file_is_regular(line_argument(line, source->first)))
    VEC_PUSH(arena, out, "--");
  item_append(arena, line, source, out);
}

// The first input names the output unless an option does, and a marker must not take its place.
static void name_output(Arena *arena, const Line *line, Strings *out) {
  VEC_EACH (item, &line->items) {
    if (item->kind != ITEM_SOURCE && item->kind != ITEM_INPUT)
      continue;
    const char *word = line_argument(line, item->first + item->count - 1);
    const char *name = path_base(file_is_regular(word) || !word[1] || !word[2] ? word : word + 3);
    const char *dot = strrchr(name, '.');
    const size_t length = dot ? (size_t)(dot - name) : strlen(name);
    if (item->kind == ITEM_SOURCE)
      VEC_PUSH(arena, out, str_format(arena, "/Fe%.*s", (int)length, name));
    return;
  }
}

// A file that does not exist passes through clang-cl, since the linker may yet find it.
static void plan(StandIns *stand_ins, const Line *line, Strings *out) {
  Arena *arena = stand_ins->arena;
  name_output(arena, line, out);
  for (size_t i = 0; i < line->items.count; i++) {
    const Item *item = &line->items.items[i];
    if (item->kind == ITEM_SOURCE)
      VEC_PUSH(arena, out, str_format(arena, "./" MARKER "%zu", i));
    else if (item->kind != ITEM_ESCAPED && item->kind != ITEM_LANGUAGE)
      stand_ins_append(stand_ins, line, item, out);
  }
  VEC_PUSH(arena, out, "/link");
  VEC_PUSH(arena, out, MARKER "start");
  VEC_EACH (item, &line->items)
    if (item->kind == ITEM_ESCAPED)
      stand_ins_append(stand_ins, line, item, out);
  VEC_PUSH(arena, out, MARKER "end");
}

const DriverSyntax cl_syntax = {.quoting = msvc_split,
                                .read_item = read_item,
                                .spell = spell,
                                .compile = compile,
                                .plan = plan,
                                .moves_inputs = true};
