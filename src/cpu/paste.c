// Undoes what terminals, mail and word processors do to text, and cuts it into words.
#include "cpu/paste.h"

#include <string.h>

enum {
  LONGEST_BROKEN_WORD = 64
};

typedef struct Substitute {
  const char *typographic;
  char plain;
} Substitute;

static const Substitute SUBSTITUTES[] = {
    {"\u00a0", ' '}, {"\u202f", ' '}, {"\u2009", ' '}, {"\u3000", ' '}, {"\ufeff", ' '},
    {"\u200b", ' '}, {"\u2018", ' '}, {"\u2019", ' '}, {"\u201c", ' '}, {"\u201d", ' '},
    {"\u2010", '-'}, {"\u2011", '-'}, {"\u2013", '-'}, {"\u2212", '-'}, {"\uff1a", ':'},
    {"&nbsp;", ' '}, {"&quot;", ' '}, {"&gt;", '>'},   {"<br>", '\n'},  {"=3D", '='}};

// Consumes one character or escape sequence, and gives what stands for it: NUL for nothing.
static char next_plain(const char **cursor) {
  const char *at = *cursor;
  if (at[0] == '\x1b' && at[1] == '[') {
    at += 2 + strspn(at + 2, "0123456789;");
    *cursor = at + (*at != '\0');
    return '\0';
  }
  if ((*at & 0x80) || strchr("&<=", *at))
    for (size_t i = 0; i < COUNT_OF(SUBSTITUTES); i++) {
      const char *rest = str_after(at, SUBSTITUTES[i].typographic);
      if (rest) {
        *cursor = rest;
        return SUBSTITUTES[i].plain;
      }
    }
  *cursor = at + 1;
  if (strchr("\t\"'`,;|*[]{}()", *at))
    return ' ';
  return (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
}

static char *plain_text(Arena *arena, const char *text) {
  char *plain = ARENA_ARRAY(arena, char, strlen(text) + 1);
  for (char *end = plain; *text;) {
    *end = next_plain(&text);
    end += *end != '\0';
  }
  return plain;
}

// Past the marks that quote a line in mail or make it a comment, and the space after them.
static const char *after_quoting(const char *line) {
  const char *start = line;
  for (const char *at = line; *at == ' ' || *at == '>' || *at == '#'; at++)
    if (*at != ' ')
      start = at + 1 + (at[1] == ' ');
  return start;
}

static void add_words(Arena *arena, Strings *words, const char *at, const char *end) {
  while (at < end) {
    const size_t length = *at == ':' ? 1 : strcspn(at, " :\\\n");
    if (length)
      VEC_PUSH(arena, words, str_copy_n(arena, at, length));
    at += length ? length : 1;
  }
}

// A line may end in the middle of a word, with or without a backslash. The two halves are joined
// where that gives a word that we know, which also keeps apart two flags that lost their space.
static void mend_broken_word(const Paste *paste, PasteLine *before, PasteLine *line) {
  const char *head = VEC_LAST(&before->words);
  const char *tail = line->words.items[0];
  if (strlen(head) + strlen(tail) > LONGEST_BROKEN_WORD)
    return;
  const char *whole = str_format(paste->arena, "%s%s", head, tail);
  const bool is_label = str_starts_with(whole, "machdep.cpu.") &&
                        str_ends_with(whole, "features") && !strchr(tail, '.');
  if (!is_label && !paste_is_list_word(paste, whole) && !paste_is_cpu_flag(paste, whole))
    return;
  VEC_LAST(&before->words) = whole;
  line->words.items++;
  line->words.count--;
}

Paste paste_split(Arena *arena, const CpuCatalog *catalog, const char *text) {
  Paste paste = {.arena = arena, .catalog = catalog, .list_words = paste_list_words(arena)};
  size_t number = 0;
  for (const char *at = plain_text(arena, text); *at;) {
    const char *end = at + strcspn(at, "\n");
    PasteLine line = {.number = ++number};
    add_words(arena, &line.words, after_quoting(at), end);
    if (line.words.count && paste.lines.count)
      mend_broken_word(&paste, &VEC_LAST(&paste.lines), &line);
    if (line.words.count)
      VEC_PUSH(arena, &paste.lines, line);
    at = end + (*end == '\n');
  }
  return paste;
}
