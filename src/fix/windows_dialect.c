// The cures of the linkers for Windows. No option keeps a DLL: it is loaded only if something is
// imported from it, so the cure is to ask for one of its symbols. The same goes for a section that
// is collected. MinGW is otherwise mended as any GNU line is.
#include "fix/dialect.h"

#include "base/path.h"
#include "command/msvc/foreign.h"
#include "command/msvc/msvc.h"
#include "link/coff/coff.h"

static EditPieces include_symbol(Arena *arena, const char *symbol) {
  return OPTIONS(arena, str_format(arena, "/INCLUDE:%s", symbol));
}

static EditPieces wanting(const Proposals *proposals, const char *symbol) {
  return dialect_of(&proposals->link->command->linker)->want_symbol(proposals->arena, symbol);
}

static EditPieces whole_archive(const Proposals *proposals, const char *name) {
  return OPTIONS(proposals->arena, str_format(proposals->arena, "/WHOLEARCHIVE:%s", name));
}

static const char *word_of(const Proposals *proposals, const Input *input) {
  return input->words.count ? proposals->link->command->words.items[input->words.first].text : NULL;
}

void windows_keep_dll(Proposals *proposals, const Unit *unit) {
  const char *anchor = coff_library_anchor(proposals->link, unit);
  if (!anchor)
    return;
  Arena *arena = proposals->arena;
  const char *aim = str_format(arena, "import %s, so that its DLL is loaded",
                               demangle(arena, anchor, DETAIL_NAME));
  // lld's -u looks only in archives, and this DLL is on the line itself.
  const bool must_require = proposals->link->command->linker.kind == LINKER_MINGW_LLD &&
                            loader_open(proposals->link->loader, unit->file)->kind == FILE_OBJECT;
  propose_options(proposals,
                  must_require ? OPTIONS(arena, str_format(arena, "--require-defined=%s", anchor))
                               : wanting(proposals, anchor),
                  aim);
}

void windows_keep_section(Proposals *proposals, const Remedy *remedy) {
  Arena *arena = proposals->arena;
  Object *object = unit_native(remedy->unit);
  const Contents *contents = object_contents(object);
  if (link_fate(proposals->link, remedy->unit, remedy->place) != FATE_COLLECTED)
    return;
  const uint32_t parent = contents->sections.items[remedy->place.section].parent;
  const SymbolIndexes symbols =
      object_section_symbols(object, parent == NO_INDEX ? remedy->place.section : parent);
  VEC_EACH (index, &symbols) {
    const Symbol *symbol = &contents->symbols.items[*index];
    if (symbol->global == NO_INDEX)
      continue;
    propose_options(proposals, wanting(proposals, symbol->name),
                    str_format(arena, "keep %s", demangle(arena, symbol->name, DETAIL_NAME)));
    break;
  }
  propose_options(
      proposals, OPTIONS(arena, proposals->link->command->msvc ? "/OPT:NOREF" : "--no-gc-sections"),
      "switch section garbage collection off");
}

static void keep_lazy_range(Proposals *proposals, const Unit *unit) {
  Attempt *attempt =
      propose(proposals, FIX_OTHER, "take %s out from /start-lib and /end-lib", unit->file);
  attempt_append(proposals, attempt, attempt_take(proposals, attempt, unit->input->words));
}

// The option stands for the library, and works even where another word or a directive names it too.
static void keep_archive(Proposals *proposals, const Unit *unit) {
  if (!unit->member) {
    keep_lazy_range(proposals, unit);
    return;
  }
  const Input *input = unit->input;
  const char *word = word_of(proposals, input);
  const bool plain = word && !msvc_option_value(word, "defaultlib");
  const char *name = plain ? word : input->searched ? path_base(input->path) : input->path;
  if (!str_equal(msvc_find_file(proposals->arena, proposals->link->command, name), input->path))
    name = input->path;
  Attempt *attempt = propose(proposals, FIX_KEEP_ARCHIVE, "link %s whole", unit->file);
  if (plain && proposals_can_edit(proposals, input->words))
    attempt_replace(proposals, attempt, input->words, whole_archive(proposals, name));
  else
    attempt_append(proposals, attempt, whole_archive(proposals, name));
  // Its registrars then run after all else, and so after their registry's constructor.
  Attempt *last = propose(proposals, FIX_OTHER, "link %s whole, and last", unit->file);
  last->for_order = true;
  attempt_replace(proposals, last, input->words, NO_PIECES);
  attempt_append(proposals, last, whole_archive(proposals, name));
}

static void add_library(Proposals *proposals, const char *path, bool is_archive) {
  if (is_archive)
    attempt_append(proposals, propose(proposals, FIX_ADD_LIBRARY, "add %s, and keep it", path),
                   whole_archive(proposals, path));
}

static void release_archive(Proposals *proposals, const Unit *unit) {
  Attempt *attempt = propose(proposals, FIX_OTHER, "stop linking %s whole", unit->file);
  const InputList mentions = trial_mentions(proposals->trial, unit);
  VEC_EACH (mention, &mentions) {
    const char *word = word_of(proposals, *mention);
    const char *name = word ? msvc_option_value(word, "wholearchive") : NULL;
    if (name)
      attempt_replace(proposals, attempt, (*mention)->words,
                      pieces_of_input(proposals->arena, name));
  }
}

static void translate_flag(Proposals *proposals, Attempt *attempt, uint32_t word,
                           const ForeignFlag *flag) {
  EditPieces pieces = {0};
  VEC_EACH (text, &flag->replacement)
    VEC_PUSH(proposals->arena, &pieces, (EditPiece){.text = str_copy(proposals->arena, *text)});
  attempt_replace(proposals, attempt, (WordSpan){word, 1}, pieces);
}

// The libraries that a range was meant for get fixes of their own if they lose something.
static void mend_flag(Proposals *proposals, const Remedy *remedy) {
  const Words *words = &proposals->link->command->words;
  const char *text = words->items[remedy->words.first].text;
  const ForeignFlag flag = msvc_foreign_flag(proposals->arena, text);
  Attempt *attempt = flag.replacement.count
                         ? propose(proposals, FIX_OTHER, "say %s in this linker's words", text)
                         : propose(proposals, FIX_REMOVE_FLAG, "take out %s", text);
  translate_flag(proposals, attempt, remedy->words.first, &flag);
  for (uint32_t i = remedy->words.first + 1; flag.opens && i < words->count; i++) {
    const ForeignFlag later = msvc_foreign_flag(proposals->arena, words->items[i].text);
    if (later.closes)
      translate_flag(proposals, attempt, i, &later);
    if (later.closes || later.opens)
      break;
  }
}

const Dialect msvc_dialect = {.want_symbol = include_symbol,
                              .whole_archive = whole_archive,
                              .keep_archive = keep_archive,
                              .keep_library = windows_keep_dll,
                              .add_library = add_library,
                              .release_archive = release_archive,
                              .keep_section = windows_keep_section,
                              .mend_flag = mend_flag};
