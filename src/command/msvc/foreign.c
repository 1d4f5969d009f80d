// Recognising the keep-flags of other linkers on an MSVC-style line.
#include "command/msvc/foreign.h"

#include <string.h>

static const char whole[] = "/WHOLEARCHIVE:LIBRARY";
static const char include[] = "/INCLUDE:SYMBOL";

// `pending` is the option whose value the next piece of a list is.
static void read_piece(Arena *arena, const char *piece, const char **pending, ForeignFlag *flag) {
  static const char *const wanting[] = {"undefined=", "require-defined=", NULL};
  static const char *const closing[] = {"no-whole-archive", "pop-state", NULL};
  const char *name = piece + (piece[0] == '-') + str_starts_with(piece, "--");
  if (piece[0] != '-') {
    const char *option = *pending ? *pending : flag->opens ? "/WHOLEARCHIVE:" : "";
    VEC_PUSH(arena, &flag->replacement, str_format(arena, "%s%s", option, piece));
    *pending = NULL;
  } else if (str_equal(name, "whole-archive") || str_equal(name, "all_load")) {
    flag->native = whole;
    flag->opens = name[0] == 'w';
  } else if (str_is_any(name, closing)) {
    flag->closes = !flag->opens;
    flag->opens = false;
  } else if (str_equal(name, "force_load")) {
    flag->native = whole;
    *pending = "/WHOLEARCHIVE:";
  } else if (str_equal(name, "u") || str_equal(name, "no-as-needed")) {
    flag->native = include;
    *pending = name[0] == 'u' ? "/INCLUDE:" : NULL;
  } else if (str_starts_with_any(name, wanting)) {
    flag->native = include;
    VEC_PUSH(arena, &flag->replacement, str_format(arena, "/INCLUDE:%s", strchr(name, '=') + 1));
  }
}

ForeignFlag msvc_foreign_flag(Arena *arena, const char *word) {
  ForeignFlag flag = {0};
  const char *pending = NULL;
  const char *list = str_after(word, "-Wl,");
  if (!list && word[0] == '-')
    read_piece(arena, word, &pending, &flag);
  const Strings pieces = list ? str_split(arena, list, ',') : (Strings){0};
  VEC_EACH (piece, &pieces)
    read_piece(arena, *piece, &pending, &flag);
  return flag;
}
