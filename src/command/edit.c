// Edits are first sorted by the word that they touch. From there they are applied twice over: to
// the linker's words, for the simulation, and to the items of the user's line, for the user.
#include "command/edit.h"

#include "command/driver/line.h"

// What happens at one of the linker's words.
typedef struct Change {
  EditPieces before;
  EditPieces after;
  bool removed;
} Change;

typedef struct Changes {
  Arena *arena;
  const Invocation *invocation;
  const Line *line;
  uint32_t first; // `at` covers only the words in [first, end)
  uint32_t end;
  Change **at;
  EditPieces appended;
  const Linker *linker;
} Changes;

static void pieces_append(Arena *arena, EditPieces *list, const EditPieces *more) {
  VEC_EACH (piece, more)
    VEC_PUSH(arena, list, *piece);
}

static const Change *change_at(const Changes *changes, uint32_t word) {
  return word >= changes->first && word < changes->end ? changes->at[word - changes->first] : NULL;
}

static Change *make_change(Changes *changes, uint32_t word) {
  Change **slot = &changes->at[word - changes->first];
  if (!*slot)
    *slot = ARENA_NEW(changes->arena, Change);
  return *slot;
}

static void add_edit(Changes *changes, const Edit *edit) {
  const WordSpan span = edit->words;
  changes->linker = edit->linker ? edit->linker : changes->linker;
  if (span.count == 0) {
    pieces_append(changes->arena, &changes->appended, &edit->before);
    return;
  }
  if (edit->before.count)
    pieces_append(changes->arena, &make_change(changes, span.first)->before, &edit->before);
  for (uint32_t i = 0; edit->remove && i < span.count; i++)
    make_change(changes, span.first + i)->removed = true;
}

static Changes collect(Arena *arena, const Invocation *invocation, const Edits *edits) {
  Changes changes = {
      .arena = arena, .invocation = invocation, .line = invocation->line, .first = UINT32_MAX};
  VEC_EACH (edit, edits) {
    const uint32_t end = edit->words.first + edit->words.count;
    if (edit->words.count && edit->words.first < changes.first)
      changes.first = edit->words.first;
    if (edit->words.count && end > changes.end)
      changes.end = end;
  }
  changes.at = ARENA_ARRAY(arena, Change *, changes.end ? changes.end - changes.first : 0);
  VEC_EACH (edit, edits)
    add_edit(&changes, edit);
  for (size_t i = edits->count; i-- > 0;) {
    const Edit *edit = &edits->items[i];
    if (edit->words.count == 0)
      pieces_append(arena, &changes.appended, &edit->after);
    else if (edit->after.count)
      pieces_append(arena, &make_change(&changes, edit->words.first + edit->words.count - 1)->after,
                    &edit->after);
  }
  return changes;
}

static Item *item_of(const Line *line, uint32_t word) {
  const uint32_t index = line->item_of_word.items[word];
  return index == NO_ITEM ? NULL : &line->items.items[index];
}

bool edit_can_remove(const Invocation *invocation, WordSpan words) {
  for (uint32_t i = 0; i < words.count; i++)
    if (!item_of(invocation->line, words.first + i))
      return false;
  return words.count > 0;
}

bool edit_is_possible(const Invocation *invocation, WordSpan words) {
  return edit_can_remove(invocation, words) && item_of(invocation->line, words.first)->in_place &&
         item_of(invocation->line, words.first + words.count - 1)->in_place;
}

// The source file that a word is the temporary object of, or NULL.
static const char *source_of(const Invocation *invocation, const Word *word) {
  const Item *item = item_of(invocation->line, (uint32_t)(word - invocation->words.items));
  return item && item->kind == ITEM_SOURCE ? line_argument(invocation->line, item->first) : NULL;
}

// What a source is depends on the -x that stands before it.
bool edit_can_move(const Invocation *invocation, WordSpan words) {
  return edit_is_possible(invocation, words) &&
         !(invocation->line->has_language &&
           source_of(invocation, &invocation->words.items[words.first]));
}

typedef struct Applied {
  Arena *arena;
  const Invocation *invocation;
  Words words;
  Strings sources; // for each word: see source_of()
  EditedCommand edited;
} Applied;

static void add_word(Applied *applied, Word word, const Word *original, uint32_t old_index,
                     uint32_t anchor) {
  VEC_PUSH(applied->arena, &applied->words, word);
  VEC_PUSH(applied->arena, &applied->sources,
           original ? source_of(applied->invocation, original) : NULL);
  VEC_PUSH(applied->arena, &applied->edited.old_index, old_index);
  VEC_PUSH(applied->arena, &applied->edited.anchor, anchor);
}

static void add_pieces(Applied *applied, const EditPieces *pieces, uint32_t anchor) {
  VEC_EACH (piece, pieces)
    add_word(applied, (Word){piece->text, ORIGIN_USER}, piece->moved, NEW_WORD, anchor);
}

// Parses the words, and adds what only the invocation knows.
static const Command *parse(const Applied *applied, const Linker *linker) {
  Command *command = ARENA_NEW(applied->arena, Command);
  *command =
      *command_parse_after(applied->arena, linker, &applied->words, applied->invocation->command);
  VEC_EACH (problem, &applied->invocation->problems.list)
    problems_add(&command->problems, problem->file, problem->member, "%s", problem->message);
  VEC_EACH (input, &command->inputs)
    if (input->words.count && input->words.first < applied->sources.count)
      input->source = applied->sources.items[input->words.first];
  return command;
}

EditedCommand edits_apply(Arena *arena, const Invocation *invocation, const Edits *edits) {
  const Changes changes = collect(arena, invocation, edits);
  const Change unchanged = {0};
  Applied applied = {.arena = arena, .invocation = invocation};
  for (uint32_t i = 0; i <= invocation->words.count; i++) {
    if (i == changes.line->end_of_inputs)
      add_pieces(&applied, &changes.appended, NEW_WORD);
    if (i == invocation->words.count)
      break;
    const Change *change = change_at(&changes, i) ? change_at(&changes, i) : &unchanged;
    add_pieces(&applied, &change->before, i);
    if (!change->removed)
      add_word(&applied, invocation->words.items[i], &invocation->words.items[i], i, i);
    add_pieces(&applied, &change->after, i);
  }
  applied.edited.command = parse(&applied, changes.linker ? changes.linker : &invocation->linker);
  return applied.edited;
}

static void spell(const Changes *changes, const Item *item, const EditPieces *pieces,
                  Strings *out) {
  if (changes->line->role != ROLE_DRIVER) {
    VEC_EACH (piece, pieces)
      VEC_PUSH(changes->arena, out, piece->text);
    return;
  }
  EditPieces run = {0};
  VEC_EACH (piece, pieces) {
    const char *source = piece->moved ? source_of(changes->invocation, piece->moved) : NULL;
    if (!source) {
      VEC_PUSH(changes->arena, &run, *piece);
      continue;
    }
    changes->line->syntax->spell(changes->arena, changes->line, item, &run, out);
    run.count = 0;
    VEC_PUSH(changes->arena, out, source);
  }
  changes->line->syntax->spell(changes->arena, changes->line, item, &run, out);
}

static bool is_touched(const Changes *changes, const Item *item) {
  for (uint32_t i = 0; i < item->words.count; i++)
    if (change_at(changes, item->words.first + i))
      return true;
  return changes->linker && item->kind == ITEM_LINKER;
}

// Whether all changes are beside the item, so that it can stay as the user typed it.
static bool stays_whole(const Changes *changes, const Item *item) {
  for (uint32_t i = 0; i < item->words.count; i++) {
    const Change *change = change_at(changes, item->words.first + i);
    if (change && (change->removed || (i > 0 && change->before.count) ||
                   (i + 1 < item->words.count && change->after.count)))
      return false;
  }
  return item->kind != ITEM_LIST;
}

static void write_pieces(const Changes *changes, const Item *item, Strings *out) {
  EditPieces pieces = {0};
  VEC_EACH (text, &item->unseen)
    if (**text)
      VEC_PUSH(changes->arena, &pieces, (EditPiece){.text = *text});
  for (uint32_t word = item->words.first; word < item->words.first + item->words.count; word++) {
    const Change *change = change_at(changes, word);
    if (change)
      pieces_append(changes->arena, &pieces, &change->before);
    if ((!change || !change->removed) && item_of(changes->line, word) == item)
      VEC_PUSH(changes->arena, &pieces,
               (EditPiece){.text = changes->invocation->words.items[word].text,
                           .plain = item->kind == ITEM_INPUT});
    if (change)
      pieces_append(changes->arena, &pieces, &change->after);
  }
  spell(changes, item, &pieces, out);
}

static const char *linker_option(const Changes *changes) {
  return str_format(changes->arena, "-fuse-ld=%s", changes->linker->name);
}

static void write_item(const Changes *changes, const Item *item, Strings *out) {
  if (!is_touched(changes, item)) {
    item_append(changes->arena, changes->line, item, out);
  } else if (item->kind == ITEM_LINKER) {
    VEC_PUSH(changes->arena, out, linker_option(changes));
  } else if (stays_whole(changes, item)) {
    const Change *first = change_at(changes, item->words.first);
    const Change *last = change_at(changes, item->words.first + item->words.count - 1);
    if (first)
      spell(changes, item, &first->before, out);
    item_append(changes->arena, changes->line, item, out);
    if (last)
      spell(changes, item, &last->after, out);
  } else {
    write_pieces(changes, item, out);
  }
}

static void write_tail(const Changes *changes, Strings *out) {
  spell(changes, NULL, &changes->appended, out);
  if (!changes->linker || changes->line->role != ROLE_DRIVER)
    return;
  VEC_EACH (item, &changes->line->items)
    if (item->kind == ITEM_LINKER)
      return;
  VEC_PUSH(changes->arena, out, linker_option(changes));
}

static void write_head(const Changes *changes, Strings *out) {
  const Line *line = changes->line;
  for (size_t i = 0; i < line->head.count; i++)
    if (!changes->linker || !line->mold || (i != line->mold_at && i != line->mold_at + 1))
      VEC_PUSH(changes->arena, out, line->head.items[i]);
  if (changes->linker && line->role == ROLE_LINKER)
    VEC_LAST(out) = changes->linker->program;
}

// For each argument, how many before it must be written out.
static const uint32_t *count_rewritten(const Changes *changes) {
  const Line *line = changes->line;
  uint32_t *counts = ARENA_ARRAY(changes->arena, uint32_t, line->arguments.count + 1);
  VEC_EACH (item, &line->items) {
    const Argument *first = &line->arguments.items[item->first];
    const bool rewritten = is_touched(changes, item) || first->file != first[item->count - 1].file;
    for (uint32_t i = item->first; i < item->first + item->count; i++)
      counts[i + 1] = counts[i] + (rewritten ? 1 : 0);
  }
  return counts;
}

Strings edits_line(Arena *arena, const Invocation *invocation, const Edits *edits) {
  const Changes changes = collect(arena, invocation, edits);
  const uint32_t *rewritten = count_rewritten(&changes);
  Strings out = {0};
  write_head(&changes, &out);
  VEC_EACH (item, &changes.line->items) {
    const ResponseFile *untouched = NULL;
    for (const ResponseFile *file = changes.line->arguments.items[item->first].file;
         file && rewritten[file->first] == rewritten[file->first + file->count];
         file = file->parent)
      untouched = file;
    if (!untouched)
      write_item(&changes, item, &out);
    else if (item->first == untouched->first)
      VEC_PUSH(arena, &out, untouched->word);
  }
  write_tail(&changes, &out);
  return out;
}

// The items from the first that is touched to the last, as [first, end).
static void find_stretch(const Changes *changes, size_t *first, size_t *end) {
  const Line *line = changes->line;
  *first = line->items.count;
  *end = 0;
  const size_t count = changes->linker ? line->items.count : 0;
  for (size_t i = 0; i < count; i++)
    if (line->items.items[i].kind == ITEM_LINKER) {
      *first = i < *first ? i : *first;
      *end = i + 1;
    }
  for (uint32_t word = changes->first; word < changes->end; word++) {
    const size_t index = line->item_of_word.items[word];
    if (change_at(changes, word) && index != NO_ITEM) {
      *first = index < *first ? index : *first;
      *end = index >= *end ? index + 1 : *end;
    }
  }
}

Rewrite edits_rewrite(Arena *arena, const Invocation *invocation, const Edits *edits) {
  const Changes changes = collect(arena, invocation, edits);
  const Line *line = changes.line;
  size_t first = 0;
  size_t end = 0;
  find_stretch(&changes, &first, &end);
  Strings tail = {0};
  write_tail(&changes, &tail);
  Rewrite rewrite = {0};
  if (changes.linker && (line->mold || line->role == ROLE_LINKER)) {
    rewrite.replace = (Strings){line->head.items, line->head.count, 0};
    write_head(&changes, &rewrite.with);
    first = 0;
  }
  if (tail.count && (end > 0 || rewrite.replace.count))
    end = line->items.count;
  for (size_t i = first; i < end; i++) {
    item_append(arena, line, &line->items.items[i], &rewrite.replace);
    write_item(&changes, &line->items.items[i], &rewrite.with);
  }
  strings_append(arena, &rewrite.with, &tail);
  return rewrite;
}
