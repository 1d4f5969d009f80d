// The words that all build systems share.
#include "fix/build/edit.h"

#include "base/file.h"
#include "base/path.h"

void edit_line(BuildEdit *edit, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *line = str_vformat(edit->arena, format, arguments);
  va_end(arguments);
  VEC_PUSH(edit->arena, &edit->lines, text_safe(edit->arena, line));
}

Strings edit_keep_words(const BuildEdit *edit, const char *name) {
  Strings words = {0};
  if (edit->build->command->darwin) {
    VEC_PUSH(edit->arena, &words, edit->shared ? "-needed_library" : "-force_load");
    VEC_PUSH(edit->arena, &words, name[0] == '-' ? edit->file : name);
  }
  if (!edit->build->command->gnu)
    return words;
  VEC_PUSH(edit->arena, &words, "--push-state");
  VEC_PUSH(edit->arena, &words, edit->shared ? "--no-as-needed" : "--whole-archive");
  VEC_PUSH(edit->arena, &words, name);
  VEC_PUSH(edit->arena, &words, "--pop-state");
  return words;
}

Strings edit_linker_words(const BuildEdit *edit, const char *name) {
  switch (edit->fix->kind) {
  case FIX_KEEP_ARCHIVE:
  case FIX_KEEP_LIBRARY:
  case FIX_ADD_LIBRARY:
    return edit_keep_words(edit, name);
  case FIX_ADD_OPTIONS:
    return edit->fix->options;
  default:
    return (Strings){0};
  }
}

const char *driver_word(Arena *arena, const Strings *words) {
  VEC_EACH (word, words)
    if (strchr(*word, ','))
      return NULL;
  return words->count ? str_format(arena, "-Wl,%s", strings_join(arena, words, ",")) : NULL;
}

const char *edit_file_as_named(const BuildEdit *edit) {
  const Unit *unit = edit->finding->remedy.unit;
  const Input *input = unit && str_equal(unit->file, edit->file) ? unit->input : NULL;
  if (input && input->searched && !input->script && input->words.count == 1)
    return edit->build->command->words.items[input->words.first].text;
  return edit->file;
}

const char *build_find_input(const Build *build, const char *part) {
  VEC_EACH (input, &build->command->inputs)
    if (strstr(input->path, part))
      return input->path;
  return NULL;
}

bool build_read_makefile(Build *build) {
  static const char *const names[] = {"GNUmakefile", "makefile", "Makefile"};
  for (size_t i = 0; i < COUNT_OF(names) && !build->makefile_text; i++) {
    Error ignored;
    build->makefile = names[i];
    if (file_is_regular(names[i]))
      build->makefile_text = file_read_text(build->arena, names[i], &ignored);
  }
  return build->makefile_text != NULL;
}

const char *library_stem(Arena *arena, const char *path) {
  static const char *const suffixes[] = {".pic.a", ".pic.lo", ".a", ".lo", ".dylib", ".so"};
  const char *stem = str_after(path_base(path), "lib");
  for (size_t i = 0; stem && i < COUNT_OF(suffixes); i++)
    if (str_ends_with(stem, suffixes[i]))
      return str_copy_n(arena, stem, strlen(stem) - strlen(suffixes[i]));
  const char *versioned = stem ? strstr(stem, ".so.") : NULL;
  return versioned ? str_copy_n(arena, stem, (size_t)(versioned - stem)) : NULL;
}

const char *escape_with(Arena *arena, const char *text, char escape, const char *special) {
  char *escaped = arena_alloc(arena, strlen(text) + 1, 2);
  for (char *out = escaped; *text; text++) {
    if (strchr(special, *text))
      *out++ = escape;
    *out++ = *text;
  }
  return escaped;
}
