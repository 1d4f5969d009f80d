// Building attempts. Text is copied, since an attempt outlives the trial that suggested it.
#include "fix/attempt.h"

#include "base/file.h"
#include "base/path.h"

Attempt *propose(Proposals *proposals, FixKind kind, const char *format, ...) {
  Attempt *attempt = ARENA_NEW(proposals->arena, Attempt);
  va_list arguments;
  va_start(arguments, format);
  *attempt = (Attempt){.kind = kind, .summary = str_vformat(proposals->arena, format, arguments)};
  va_end(arguments);
  VEC_PUSH(proposals->arena, &proposals->attempts, attempt);
  return attempt;
}

EditPieces pieces_of_options(Arena *arena, const char *const *words) {
  EditPieces pieces = {0};
  for (; *words; words++)
    VEC_PUSH(arena, &pieces, (EditPiece){.text = str_copy(arena, *words)});
  return pieces;
}

EditPieces pieces_of_input(Arena *arena, const char *word) {
  EditPieces pieces = OPTIONS(arena, word);
  VEC_EACH (piece, &pieces)
    piece->plain = true;
  return pieces;
}

EditPieces pieces_join(Arena *arena, EditPieces first, EditPieces second) {
  EditPieces pieces = {0};
  VEC_EACH (piece, &first)
    VEC_PUSH(arena, &pieces, *piece);
  VEC_EACH (piece, &second)
    VEC_PUSH(arena, &pieces, *piece);
  return pieces;
}

// The same words in the user's line; empty if a fix has added or parted them.
static WordSpan original(const Proposals *proposals, WordSpan words) {
  const uint32_t *old = proposals->trial->edited.old_index.items;
  for (uint32_t i = 0; i < words.count; i++)
    if (old[words.first] == NEW_WORD || old[words.first + i] != old[words.first] + i)
      return (WordSpan){0};
  return words.count ? (WordSpan){old[words.first], words.count} : words;
}

bool proposals_can_edit(const Proposals *proposals, WordSpan words) {
  return edit_is_possible(proposals->invocation, original(proposals, words));
}

static void add(Proposals *proposals, Attempt *attempt, Edit edit, bool possible) {
  attempt->impossible |= !possible;
  if (possible)
    VEC_PUSH(proposals->arena, &attempt->edits, edit);
}

void attempt_wrap(Proposals *proposals, Attempt *attempt, WordSpan words, EditPieces before,
                  EditPieces after) {
  const Edit edit = {.words = original(proposals, words), .before = before, .after = after};
  add(proposals, attempt, edit, proposals_can_edit(proposals, words));
}

void attempt_replace(Proposals *proposals, Attempt *attempt, WordSpan words, EditPieces with) {
  const Edit edit = {.words = original(proposals, words), .before = with, .remove = true};
  add(proposals, attempt, edit,
      with.count ? proposals_can_edit(proposals, words)
                 : edit_can_remove(proposals->invocation, edit.words));
}

EditPieces attempt_take(Proposals *proposals, Attempt *attempt, WordSpan words) {
  const Edit edit = {.words = original(proposals, words), .remove = true};
  add(proposals, attempt, edit, edit_can_move(proposals->invocation, edit.words));
  EditPieces pieces = {0};
  for (uint32_t i = 0; i < edit.words.count; i++) {
    const Word *word = &proposals->invocation->words.items[edit.words.first + i];
    VEC_PUSH(proposals->arena, &pieces,
             (EditPiece){.text = word->text, .plain = edit.words.count == 1, .moved = word});
  }
  return pieces;
}

void attempt_append(Proposals *proposals, Attempt *attempt, EditPieces pieces) {
  add(proposals, attempt, (Edit){.before = pieces}, true);
}

void attempt_insert(Proposals *proposals, Attempt *attempt, WordSpan words, EditPieces pieces) {
  if (proposals_can_edit(proposals, words))
    attempt_wrap(proposals, attempt, words, pieces, NO_PIECES);
  else
    attempt_append(proposals, attempt, pieces);
}

void attempt_follow(Proposals *proposals, Attempt *attempt, WordSpan words, EditPieces pieces) {
  const uint32_t anchor =
      words.count ? proposals->trial->edited.anchor.items[words.first + words.count - 1] : NEW_WORD;
  Edit edit = {.words = {anchor, 1}, .after = pieces};
  if (anchor == NEW_WORD || !edit_is_possible(proposals->invocation, edit.words))
    edit.words = (WordSpan){0};
  add(proposals, attempt, edit, true);
}

Attempt *propose_options(Proposals *proposals, EditPieces options, const char *summary) {
  Attempt *attempt = propose(proposals, FIX_ADD_OPTIONS, "%s", summary);
  attempt_append(proposals, attempt, options);
  VEC_EACH (piece, &options)
    VEC_PUSH(proposals->arena, &attempt->options, piece->text);
  return attempt;
}

void propose_linker(Proposals *proposals, const char *name, const char *advice) {
  Linker *linker = ARENA_NEW(proposals->arena, Linker);
  if (str_equal(proposals->link->command->linker.name, name) ||
      !invocation_find_linker(proposals->invocation, name, linker))
    return;
  Attempt *attempt =
      propose(proposals, FIX_OTHER, "link with %s", str_equal(name, "bfd") ? "GNU ld" : name);
  attempt->advice = advice;
  add(proposals, attempt, (Edit){.linker = linker}, true);
}

const char *short_name(const char *path) {
  return path[0] == '/' ? path_base(path) : path;
}

// Whether a search of the line's folders for these file names would find the file at `path`.
static bool search_finds(const Proposals *proposals, const Strings *names, const char *path) {
  Loader *loader = proposals->link->loader;
  VEC_EACH (folder, &proposals->link->command->library_folders)
    VEC_EACH (name, names) {
      const char *found = path_join(proposals->trial->arena, *folder, *name);
      if (file_is_regular(found))
        return loader_open(loader, found) == loader_open(loader, path);
    }
  return false;
}

const char *proposals_library_word(const Proposals *proposals, const char *path, bool static_only) {
  static const char *const endings[] = {"tbd", "dylib", "so", "dll.a", "a"};
  Arena *arena = proposals->arena;
  const Command *command = proposals->link->command;
  const char *file = path_base(path);
  if (!str_starts_with(file, "lib") || command->msvc)
    return path;
  const char *stem = str_copy_n(arena, file, strcspn(file, "."));
  Strings names = {0};
  for (size_t i = static_only ? COUNT_OF(endings) - 1 : 0; i < COUNT_OF(endings); i++)
    VEC_PUSH(arena, &names, str_format(arena, "%s.%s", stem, endings[i]));
  if (search_finds(proposals, &names, path))
    return str_format(arena, "-l%s", stem + strlen("lib"));
  const bool by_file = command->gnu && search_finds(proposals, &(Strings){&file, 1, 0}, path);
  return by_file ? str_format(arena, "-l:%s", file) : path;
}
