// A linker's --help, for options that the table of spellings lacks or gives to other linkers only.
// It tells reliably that an option exists and whether it takes a value, but not what it does.
#ifndef REGAUDIT_COMMAND_GNU_HELP_H
#define REGAUDIT_COMMAND_GNU_HELP_H

typedef enum Listing {
  LISTING_ABSENT,
  LISTING_WITH_VALUE,
  LISTING_ALONE // it may still have a value after an =
} Listing;

// `name` has no dashes before it, and ends at any =. `help` may be NULL.
Listing help_listing(const char *help, const char *name);

#endif
