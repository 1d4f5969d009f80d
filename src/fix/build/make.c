// Fixes for a Makefile written by hand. The edit to the line is nearly make's language already;
// this finds where in the Makefile those words come from.
#include "fix/build/edit.h"

typedef struct Mention {
  const char *line;
  size_t number;
  size_t column;
} Mention;

static bool recognise(Build *build) {
  return getenv("MAKELEVEL") && build_read_makefile(build);
}

static const char *make_words(Arena *arena, const Strings *words) {
  return escape_with(arena, shell_join(arena, words), '$', "$");
}

// A recipe or an assignment, as opposed to a comment or a list of prerequisites.
static bool may_hold_flags(const char *line) {
  const char *mark = line + strcspn(line, "#:=");
  return line[0] == '\t' || *mark == '=' || str_starts_with(mark, ":=");
}

static const char *find_words(const char *line, const char *words) {
  for (const char *at = line; (at = strstr(at, words)); at++)
    if ((at == line || strchr(" \t=", at[-1])) && strchr(" \t", at[strlen(words)]))
      return at;
  return NULL;
}

static bool starts_rule_for(Arena *arena, const char *line, const char *target) {
  const size_t length = strcspn(line, "#:=");
  return line[length] == ':' && find_words(str_copy_n(arena, line, length), target);
}

// False unless exactly one line has the words. With a target, only its recipe is searched.
static bool find_mention(const BuildEdit *edit, const char *words, const char *target,
                         Mention *mention) {
  const Strings lines = str_split(edit->arena, edit->build->makefile_text, '\n');
  size_t found = 0;
  bool is_searched = !target;
  for (size_t i = 0; i < lines.count; i++) {
    const char *line = lines.items[i];
    if (target && line[0] && !strchr("\t#", line[0]))
      is_searched = starts_rule_for(edit->arena, line, target);
    const char *at = is_searched && may_hold_flags(line) ? find_words(line, words) : NULL;
    if (at) {
      *mention = (Mention){line, i + 1, (size_t)(at - line)};
      found++;
    }
  }
  return found == 1;
}

static void rewrite_line(BuildEdit *edit, Mention mention, const char *words) {
  const size_t indent = mention.line[0] == '\t';
  edit_line(edit, "# %s:%zu becomes%s", edit->build->makefile, mention.number,
            indent ? ", after its tab" : "");
  edit_line(edit, "%.*s%s%s", (int)(mention.column - indent), mention.line + indent,
            make_words(edit->arena, &edit->fix->with),
            mention.line + mention.column + strlen(words));
}

static void spell(BuildEdit *edit) {
  const Fix *fix = edit->fix;
  const char *text = edit->build->makefile_text;
  if (!text || !fix->replace.count)
    return;
  const char *words = make_words(edit->arena, &fix->replace);
  const bool is_file = fix->replace.count == 1 && words[0] != '-' && words[0] != '\'';
  Mention mention;
  const bool is_found = find_mention(edit, words, edit->build->command->output, &mention) ||
                        find_mention(edit, words, NULL, &mention);
  // A variable that holds a file's name is likely to list prerequisites too, where no flag may go.
  if (is_found && (!is_file || mention.line[0] == '\t')) {
    rewrite_line(edit, mention, words);
  } else if (is_file && !strpbrk(words, "%=") && strstr(text, "$^")) {
    edit_line(edit, "# in the recipe for %s, in place of $^", edit->build->command->output);
    edit_line(edit, "$(^:%s=%s)", words, make_words(edit->arena, &fix->with));
  }
}

const BuildDialect make_dialect = {"make", recognise, NULL, NULL, spell};
