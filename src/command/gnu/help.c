// An entry starts a line, and two spaces part it from its description, unless it fills its column:
//
//   -e ADDRESS, --entry ADDRESS Set start address
//   --build-id[=STYLE]          Generate build ID note
//   --[no-]plt-static-chain     ...
//   --why-live=<value>          ...
#include "command/gnu/help.h"

#include "base/str.h"

#include <string.h>

// FILE, <file>, [a,b] or a lone word, as against the start of a description.
static bool is_placeholder(const char *text) {
  const size_t capitals = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
  const size_t length = strcspn(text, " \n");
  if (!length || str_starts_with(text, "[="))
    return false;
  return strchr("<[", text[0]) || capitals > 1 || text[capitals] == ',' || text[length] != ' ' ||
         text[length + 1] == ' ';
}

static Listing read_spelling(const char *at, const char *name) {
  at += strspn(at, "-");
  if (str_starts_with(at, "[no-]")) {
    at += strlen("[no-]");
    name += str_starts_with(name, "no-") ? strlen("no-") : 0;
  }
  const size_t length = strcspn(name, "=");
  if (strncmp(at, name, length) != 0 || !strchr("=[ ,\n", at[length]))
    return LISTING_ABSENT;
  const char *rest = at + length;
  return *rest == '=' || (*rest == ' ' && is_placeholder(rest + 1)) ? LISTING_WITH_VALUE
                                                                    : LISTING_ALONE;
}

// NULL at the end of the entry.
static const char *next_spelling(const char *at) {
  for (; *at && *at != '\n' && !str_starts_with(at, "  "); at++)
    if (str_starts_with(at, ", -"))
      return at + strlen(", ");
  return NULL;
}

// Of an option that is listed both ways, the word without an = stands alone.
Listing help_listing(const char *help, const char *name) {
  Listing found = LISTING_ABSENT;
  for (const char *line = help; line && (line = strstr(line, "\n "));) {
    line += strspn(line, "\n ");
    for (const char *at = *line == '-' ? line : NULL; at; at = next_spelling(at)) {
      const Listing listing = read_spelling(at, name);
      found = listing > found ? listing : found;
    }
  }
  return found;
}
