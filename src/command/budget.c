// The limits on the text that a command may name, on its searches and on its repeats.
#include "command/budget.h"

#include "base/file.h"

#include <stdio.h>

#include <sys/stat.h>

enum {
  MOST_FILES = 200000,
  MOST_MEBIBYTES = 128,
  MOST_WORDS = 2000000,
  MOST_PATHS = 2000000,
  MOST_MENTIONS = 10000,
  MOST_SMALL_MENTIONS = 100000,
  SMALL_FILE = 32 << 10,
  MOST_COPIES = 100
};

#define TOO_MUCH "the response files, scripts and lists of this link "

PRINTF_LIKE(3, 4)
static void exceed(Budget *budget, const char *culprit, const char *format, ...) {
  if (budget->culprit)
    return;
  budget->culprit = culprit;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(budget->excess.message, sizeof budget->excess.message, format, arguments);
  va_end(arguments);
}

// Every parser of these files ends a word at some of these characters, so none finds many more.
static size_t count_words(const char *text) {
  size_t count = 0;
  for (text += strspn(text, " \t\n"); *text; text += strspn(text, " \t\n"), count++) {
    text += strcspn(text, " \t\n\v\f,;=(){}\"+&|");
    text += *text != '\0';
  }
  return count;
}

static const char *take_text(Budget *budget, Arena *arena, const char *path, Bytes bytes,
                             Error *error) {
  budget->bytes += bytes.size;
  if (budget->bytes > (size_t)MOST_MEBIBYTES << 20) {
    exceed(budget, path, TOO_MUCH "hold more than %d MiB", MOST_MEBIBYTES);
    return NULL;
  }
  const char *text = text_decode(arena, bytes, error);
  budget->words += text ? count_words(text) : 0;
  if (budget->words > MOST_WORDS)
    exceed(budget, path, TOO_MUCH "hold more than %d words", MOST_WORDS);
  return text;
}

const char *budget_read(Budget *budget, Arena *arena, const char *path, Error *error) {
  if (++budget->files > MOST_FILES)
    exceed(budget, path, TOO_MUCH "are read more than %d times", MOST_FILES);
  Bytes bytes = {0};
  const char *text = NULL;
  if (!budget->culprit && file_map(path, &bytes, error))
    text = take_text(budget, arena, path, bytes, error);
  file_unmap(bytes);
  if (!budget->culprit)
    return text;
  *error = budget->excess;
  return NULL;
}

bool budget_search(Budget *budget, const char *name, size_t paths) {
  budget->paths += paths;
  if (budget->paths > MOST_PATHS)
    exceed(budget, name, "the search for libraries tries more than %d paths", MOST_PATHS);
  return !budget->culprit;
}

typedef struct Mentions {
  unsigned all;
  unsigned whole;
} Mentions;

static bool is_small(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && status.st_size <= SMALL_FILE;
}

// Each mention costs the simulation as much as the file has symbols.
bool budget_mention(Budget *budget, Arena *arena, const char *path, bool whole) {
  void **slot = map_slot_str(arena, &budget->mentions, path);
  Mentions *mentions = *slot = *slot ? *slot : ARENA_NEW(arena, Mentions);
  if (whole && ++mentions->whole > MOST_COPIES)
    exceed(budget, path, "it is linked more than %d times", MOST_COPIES);
  const unsigned earlier = mentions->all++;
  if (earlier == MOST_SMALL_MENTIONS || (earlier == MOST_MENTIONS && !is_small(path)))
    exceed(budget, path, "it is named more than %u times", earlier);
  return !budget->culprit;
}

bool budget_report(const Budget *budget, Problems *problems) {
  if (!budget->culprit)
    return false;
  problems_add(problems, budget->culprit, NULL, "%s", budget->excess.message);
  problems->past_limit = true;
  return true;
}
