// Finding the paths in an item's words, and taking the stand-ins out of the answer again.
#include "command/driver/stand_in.h"

#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"

#include <fcntl.h>
#include <limits.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

// Options of drivers and linkers whose value is a file to write, joined to them or as next word.
static const char *const writing[] = {
    "--output=",     "--output",     "-Map=", "-Map", "--Map=", "--Map", "-map", "-out:", "/out:",
    "--out-implib=", "--out-implib", "/Fe:",  "-Fe:", "/Fe",    "-Fe",   "-o",   "/o",    NULL};

StandIns stand_ins_open(Arena *arena, const Line *line) {
  Error ignored;
  char resolved[PATH_MAX];
  const char *folder = scratch_make_folder(arena, &ignored);
  // A comma would divide a -Wl, list.
  if (!folder || !realpath(folder, resolved) || strchr(resolved, ',')) {
    if (folder)
      scratch_remove_folder(folder);
    return (StandIns){.arena = arena, .root = "/dev/null/regaudit"};
  }
  // To clang-cl, /opt/x and /Users/x are options.
  const char *root = line->syntax == &cl_syntax ? path_relative(arena, ".", resolved) : resolved;
  return (StandIns){.arena = arena, .root = str_copy(arena, root), .exists = true};
}

void stand_ins_close(const StandIns *stand_ins) {
  if (stand_ins->exists)
    scratch_remove_folder(stand_ins->root);
}

const char *stand_in_for_output(StandIns *stand_ins, const char *path) {
  Arena *arena = stand_ins->arena;
  const char *name = path_base(path);
  const char *folder = str_copy_n(arena, path, (size_t)(name - path));
  size_t index = 0;
  while (index < stand_ins->folders.count && !str_equal(stand_ins->folders.items[index], folder))
    index++;
  const char *place = str_format(arena, "%s/%zu", stand_ins->root, index);
  if (index == stand_ins->folders.count) {
    VEC_PUSH(arena, &stand_ins->folders, folder);
    (void)mkdir(place, S_IRWXU);
  }
  return str_format(arena, "%s/%s", place, name);
}

// clang leaves an input that does not exist out of its plan.
const char *stand_in_for_input(StandIns *stand_ins, const char *path) {
  const char *stand_in = stand_in_for_output(stand_ins, path);
  const int file = open(stand_in, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file >= 0)
    close(file);
  return stand_in;
}

static const char *written_path(const Item *item, const char *before, const char *word) {
  if (str_is_any(before, writing) && !str_ends_with(before, "="))
    return word;
  for (const char *const *option = writing; *option; option++) {
    const size_t length = strlen(*option);
    if (str_equal(word, *option))
      return NULL;
    // Among a linker's words, -omagic and /opt:ref name no output.
    const bool may_join = strchr("=:", (*option)[length - 1]) || item->kind == ITEM_WRITES;
    if (may_join && strncasecmp(word, *option, length) == 0)
      return word + length;
  }
  return NULL;
}

// FILE, @FILE, -TFILE, --option=FILE or /option:FILE.
static const char *existing_path(const char *word) {
  const char *separator = strpbrk(word, "=:");
  const char *const starts[] = {word, str_after(word, "@"), str_after(word, "-T"),
                                separator ? separator + 1 : NULL};
  for (size_t i = 0; i < COUNT_OF(starts); i++)
    if (starts[i] && file_is_regular(starts[i]))
      return starts[i];
  return NULL;
}

static const char *replace_path(StandIns *stand_ins, const Item *item, const char *before,
                                const char *word) {
  const char *existing = existing_path(word);
  const char *output = written_path(item, before, word);
  const char *path = output ? output : existing;
  if (!path)
    return word;
  return str_format(stand_ins->arena, "%.*s%s", (int)(path - word), word,
                    output ? stand_in_for_output(stand_ins, path)
                           : stand_in_for_input(stand_ins, path));
}

// The word that the linker gets ahead of this item's: `-Xlinker -o -Xlinker app`.
static const char *passed_before(const Line *line, const Item *item) {
  const bool follows = item > line->items.items && item[-1].passes.count;
  return follows && item[-1].kind != ITEM_INPUT ? VEC_LAST(&item[-1].passes) : "";
}

// A folder stands for the objects in it, unless it is the value of an option that we do not know.
static bool is_input_folder(const Line *line, const Item *item) {
  const char *word = line_argument(line, item->first);
  return item->kind == ITEM_INPUT && file_is_folder(word) && !strchr(".", *path_base(word)) &&
         (item == line->items.items || item[-1].kind != ITEM_OPTION);
}

void stand_ins_append(StandIns *stand_ins, const Line *line, const Item *item, Strings *out) {
  Arena *arena = stand_ins->arena;
  // The driver reads the files of its own options, such as -specs.
  if (item->kind == ITEM_OPTION || item->kind == ITEM_TARGET || item->kind == ITEM_LINKER) {
    item_append(arena, line, item, out);
    return;
  }
  if (is_input_folder(line, item)) {
    VEC_PUSH(arena, out, stand_in_for_input(stand_ins, line_argument(line, item->first)));
    return;
  }
  const char *before = passed_before(line, item);
  for (uint32_t i = 0; i < item->count; i++) {
    const char *word = line_argument(line, item->first + i);
    const Strings pieces = item->kind == ITEM_LIST ? str_split(arena, word, ',')
                                                   : (Strings){(const char *[]){word}, 1, 1};
    VEC_EACH (piece, &pieces) {
      const char *text = *piece;
      *piece = replace_path(stand_ins, item, before, text);
      before = str_equal(text, "-Wl") || str_equal(text, "-Xlinker") ? before : text;
    }
    VEC_PUSH(arena, out, strings_join(arena, &pieces, ","));
  }
}

const char *stand_ins_restore(const StandIns *stand_ins, const char *word) {
  const char *restored = NULL;
  for (const char *at; (at = strstr(word, stand_ins->root));) {
    const char *number = at + strlen(stand_ins->root);
    char *end = NULL;
    const size_t index = *number == '/' ? strtoul(number + 1, &end, 10) : SIZE_MAX;
    if (index >= stand_ins->folders.count)
      break;
    const char *folder = stand_ins->folders.items[index];
    const bool is_folder_alone = *end != '/'; // a script has taken the dirname
    restored = str_format(stand_ins->arena, "%s%.*s%s%s", restored ? restored : "",
                          (int)(at - word), word, folder, is_folder_alone ? "." : "");
    word = is_folder_alone ? end : end + 1;
  }
  return restored ? str_format(stand_ins->arena, "%s%s", restored, word) : word;
}
