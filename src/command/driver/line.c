// Items, and whether they add up to a link. Nothing here runs a program: every compile of a build
// may pass through.
#include "command/driver/line.h"

#include "base/path.h"

#include <string.h>

enum {
  MOST_LAUNCHER_ITEMS = 64 // each costs a search of PATH
};

bool path_is_binary(const char *path) {
  static const char *const endings[] = {".o",   ".a",    ".so",  ".lo",    ".obj", ".lib",
                                        ".tbd", ".rlib", ".dll", ".dylib", NULL};
  const char *dot = strrchr(path, '.');
  return path[0] != '-' && dot && (str_is_any(dot, endings) || strstr(path_base(path), ".so."));
}

void item_append(Arena *arena, const Line *line, const Item *item, Strings *out) {
  for (uint32_t i = 0; i < item->count; i++)
    VEC_PUSH(arena, out, line_argument(line, item->first + i));
}

void line_read_items(Arena *arena, Line *line, ProgramRole role) {
  line->items.count = 0;
  line->language = NULL;
  for (uint32_t at = 0; at < line->arguments.count; at += VEC_LAST(&line->items).count) {
    Item item = {.kind = ITEM_INPUT, .first = at, .count = 1};
    if (role == ROLE_LINKER)
      item_append(arena, line, &item, &item.passes);
    else
      line->syntax->read_item(arena, line, &item);
    VEC_PUSH(arena, &line->items, item);
  }
}

// Options after which a linker prints something and leaves. (After -v and -V it goes on.)
static bool is_linker_query(const char *word) {
  static const char *const queries[] = {
      "--version", "-version", "--help", "-help", "/?",   "--target-help", "-version_details",
      "/help",     "/lib",     "-lib",   "/HELP", "/LIB", "-LIB",          NULL};
  return str_is_any(word, queries);
}

static bool driver_may_link(const Line *line) {
  static const char *const naming_inputs[] = {"-filelist", "-force_load", "-framework", NULL};
  bool has_input = false;
  VEC_EACH (item, &line->items) {
    if (item->kind == ITEM_NO_LINK)
      return false;
    if (item->kind == ITEM_FORWARDED) {
      has_input |= str_is_any(line_argument(line, item->first), naming_inputs);
      continue;
    }
    has_input |= item->kind == ITEM_SOURCE;
    VEC_EACH (word, &item->passes) {
      if (item->kind != ITEM_INPUT && str_starts_with(*word, "--") && is_linker_query(*word))
        return false;
      has_input |= **word != '-' || (*word)[1] == 'l';
    }
  }
  return has_input;
}

static bool linker_may_link(const Line *line) {
  static const char *const valued[] = {"-m", "-flavor", "-z", "-o", "-L", "-arch", NULL};
  bool has_input = false;
  for (size_t i = 0; i < line->arguments.count; i++) {
    const char *word = line_argument(line, i);
    // "-lib" turns lld-link into an archiver only as its first word; elsewhere it is libib.
    if (is_linker_query(word) && (i == 0 || !str_ends_with(word, "lib")))
      return false;
    if (str_is_any(word, valued))
      i++;
    else
      has_input |= word[0] != '-' || word[1] == 'l' || word[1] == 'T' || strchr(word, ':');
  }
  return has_input;
}

// For words whose syntax is not known.
static bool words_look_like_link(const Strings *words) {
  bool has_binary = false;
  bool has_library = false;
  const char *output = NULL;
  for (size_t i = 0; i < words->count; i++) {
    const char *word = words->items[i];
    if (str_equal(word, "-c") || str_equal(word, "--version") || str_equal(word, "--help"))
      return false;
    if (str_equal(word, "-o") && i + 1 < words->count)
      output = words->items[++i];
    else
      has_binary |= path_is_binary(word);
    has_library |= (str_starts_with(word, "-l") && word[2]) || str_starts_with(word, "-Wl,");
  }
  if (output && (str_ends_with(output, ".a") || str_ends_with(output, ".lib")))
    return false;
  return has_binary || (has_library && output);
}

static bool shell_may_link(Arena *arena, const Line *line) {
  Strings words = {0};
  VEC_EACH (argument, &line->arguments) {
    const Strings more = quoting_gnu(arena, argument->text);
    if (words.count || argument->text[0] != '-')
      strings_append(arena, &words, &more);
  }
  return strings_contain(&words, "-o") && words_look_like_link(&words);
}

// -E, -S and -M stop a driver but are ordinary options of a linker, which takes no sources.
static bool unknown_may_link(Arena *arena, const Line *line) {
  bool has_source = false;
  VEC_EACH (item, &line->items)
    has_source |= item->kind == ITEM_SOURCE;
  Strings words = {0};
  VEC_EACH (argument, &line->arguments)
    VEC_PUSH(arena, &words, argument->text);
  if (has_source && !driver_may_link(line))
    return false;
  return words_look_like_link(&words) || (has_source && strings_contain(&words, "-o"));
}

bool line_may_link(Arena *arena, const Line *line) {
  switch (line->role) {
  case ROLE_DRIVER:
    return driver_may_link(line);
  case ROLE_LINKER:
    return linker_may_link(line);
  case ROLE_SHELL:
    return shell_may_link(arena, line);
  case ROLE_UNKNOWN:
    return unknown_may_link(arena, line);
  case ROLE_TOOL:
    break;
  }
  return false;
}

static bool rest_may_link(Arena *arena, const Line *line, uint32_t at) {
  Line rest = {.role = line_role_by_name(arena, line_argument(line, at)),
               .syntax = &gcc_syntax,
               .arguments = {line->arguments.items + at + 1, line->arguments.count - at - 1, 0}};
  line_read_items(arena, &rest, rest.role);
  Strings words = {0};
  VEC_EACH (argument, &rest.arguments)
    VEC_PUSH(arena, &words, argument->text);
  // `make -j2 gcc all` has no file in it.
  return (strings_contain(&words, "-o") || words_look_like_link(&words)) &&
         line_may_link(arena, &rest);
}

const char *line_launched_program(Arena *arena, const Line *line) {
  for (size_t i = 0; i < line->items.count && i < MOST_LAUNCHER_ITEMS; i++) {
    const Item *item = &line->items.items[i];
    const char *word = line_argument(line, item->first);
    if (item->kind != ITEM_INPUT || !line_names_program(arena, word))
      continue;
    if (rest_may_link(arena, line, item->first))
      return word;
    if (line_role_by_name(arena, word) == ROLE_DRIVER)
      break;
  }
  return NULL;
}
