// A set of symbol names and wildcards, as version scripts and dynamic lists give them.
#ifndef REGAUDIT_COMMAND_GNU_PATTERNS_H
#define REGAUDIT_COMMAND_GNU_PATTERNS_H

#include "base/map.h"
#include "base/str.h"

// Where two sets both match a symbol, the closer match wins.
typedef enum Match {
  MATCH_NONE,
  MATCH_STAR, // a lone *
  MATCH_WILDCARD,
  MATCH_EXACT
} Match;

typedef struct PatternList {
  Map exact;
  Strings names; // the keys of `exact`
  Strings wildcards;
} PatternList;

typedef struct SymbolPatterns {
  PatternList mangled;
  PatternList demangled; // inside extern "C++"
  bool has_demangled;
  bool has_star;
} SymbolPatterns;

typedef struct SymbolPattern {
  const char *text;
  bool demangled;
  bool literal; // quoted, so that * and ? stand for themselves
} SymbolPattern;

// Creates the set if it is NULL.
void patterns_add(Arena *arena, SymbolPatterns **patterns, SymbolPattern pattern);

// `patterns` may be NULL. `demangled` is read only if the set has such patterns.
Match patterns_match(const SymbolPatterns *patterns, const char *name, const char *demangled);

// A shell wildcard in which * also matches a slash.
bool wildcard_matches(const char *pattern, const char *text);

#endif
