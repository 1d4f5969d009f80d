// What an error message is about. No message is known by its text: it is about a registered name
// that it contains, or else about the registry that the code which writes it has just read.
#ifndef REGAUDIT_QUERY_MESSAGE_H
#define REGAUDIT_QUERY_MESSAGE_H

#include "audit/audit.h"
#include "query/message_site.h"

enum {
  LONGEST_MESSAGE = 16384
};

// A registration that the program has, or might have had.
typedef struct Provision {
  Sighting sighting; // without a unit, if it is in a library nearby
  const char *path;  // of that library
  bool is_kept;
} Provision;

typedef VEC(Provision) Provisions;

typedef struct MessageReading {
  const char *name;        // the one that it is about, or NULL; perhaps the message itself
  const MessageSite *site; // NULL if no code holds the text
  bool has_values;         // words that are not the site's own, any of which may be an unknown name
  Provisions entries;      // of the registry that the site reads; none if that cannot be told
  unsigned distance;       // how many calls lie between the two
  Provisions leads; // from archives around a linked program: it lacks them, and they may be entries
} MessageReading;

// Whether it has more than one word.
bool text_is_message(const char *text);

MessageReading message_read(Audit *audit, const char *message);

#endif
