// A finding: one thing that is wrong with one unit, in words that outlive the link, plus a
// remedy that tells the fix planner what to aim for.
#ifndef REGAUDIT_AUDIT_FINDING_H
#define REGAUDIT_AUDIT_FINDING_H

#include "link/link.h"
#include "object/describe.h"

typedef enum Rule {
  RULE_DROPPED_MEMBER,
  RULE_DROPPED_LIBRARY,
  RULE_DROPPED_SECTION,
  RULE_MISSING_REGISTRATION,
  RULE_DUPLICATE_REGISTRATION,
  RULE_SPLIT_REGISTRY,
  RULE_INIT_ORDER,
  RULE_UNLOADABLE_MODULE,
  RULE_INEFFECTIVE_FLAG,
  RULE_CPU_UNSUPPORTED,
  RULE_INCOMPLETE_AUDIT,
  RULE_NEEDLESS_KEEP,
  RULE_COUNT
} Rule;

typedef enum Severity {
  SEVERITY_NOTE,
  SEVERITY_WARNING,
  SEVERITY_ERROR
} Severity;

typedef enum RemedyKind {
  REMEDY_NONE,         // no edit to the line helps; see Finding.advice
  REMEDY_KEEP_UNIT,    // get `unit` (a member or a shared library) into the program
  REMEDY_KEEP_SECTION, // make `place` of `unit` survive and run
  REMEDY_READ_IR,      // use a linker that can read `unit`
  REMEDY_ADD_LIBRARY,  // put the file `path` on the line, and keep it
  REMEDY_ONE_COPY,     // `unit` and `other` register the same thing: lose one of them
  REMEDY_SHARE_SYMBOL, // make `unit` and `other` use one copy of `symbol`
  REMEDY_SERVE_MODULE, // export what the module `unit` needs in order to load
  REMEDY_ORDER,        // `other` must come, or start, before `unit`
  REMEDY_DROP_UNIT,    // `unit` must not be linked
  REMEDY_MEND_FLAG     // remove or close the flag at `words`
} RemedyKind;

typedef struct Remedy {
  RemedyKind kind;
  const Unit *unit;
  const Unit *other;
  Place place;
  Name symbol;
  const char *path;
  WordSpan words;
} Remedy;

// What an edit does, apart from its spelling, so that it can be said in a build system's language.
typedef enum FixKind {
  FIX_OTHER,
  FIX_KEEP_ARCHIVE, // links the archive, or --start-lib range, of each finding's unit whole
  FIX_KEEP_LIBRARY, // keeps the shared library of each finding's unit
  FIX_ADD_OPTIONS,  // adds Fix.options, which work anywhere on the line
  FIX_ADD_LIBRARY,  // adds and keeps Remedy.path
  FIX_REMOVE_INPUT, // takes Fix.removed off the line
  FIX_REMOVE_FLAG   // takes Remedy.words off the line
} FixKind;

// A checked edit to the user's line. Findings that one edit mends share one Fix.
typedef struct Fix {
  const char *summary;
  Strings replace;        // consecutive words of the line; empty to append
  Strings with;           // empty to remove
  Strings narrow;         // a much smaller alternative to `with`, or empty
  const char *effect;     // "adds 2 members (3.1 KiB); checked: ...", or NULL
  const char *build_edit; // the same in the build system's language, or NULL
  // The rest is not saved in reports.
  FixKind kind;
  Strings options;     // in the linker's own words; where there is a `narrow` form, those of that
  const char *removed; // a file
} Fix;

typedef struct Finding {
  Rule rule;
  Severity severity;
  const char *file;
  const char *member; // or NULL
  Strings names;
  Strings entries;      // one for each registration, such as "Suite.Test"; empty if `names` are
  const char *registry; // or NULL
  const char *message;  // one sentence that stands alone, without a full stop
  // For findings that a report may group: what ends "N registrations never run, because ..." (or
  // "come too early", or "are made twice"), worded to suit any number of them. Otherwise NULL.
  const char *cause;
  Strings details;    // further lines of explanation
  const char *advice; // what to change where no edit to the line is safe, or NULL
  SourceLine source;
  const char *owner; // the build target, or NULL
  bool suppressed;
  Fix *fix;      // or NULL
  Remedy remedy; // not saved in reports
} Finding;

typedef VEC(Finding) Findings;

// A registration as reports list it.
typedef struct ListedRegistration {
  const char *file;
  const char *member;
  Strings names;
  const char *registry;
  SourceLine source;
  bool
      kept; // in a scan: false for a member that a consumer loses unless it links the archive whole
} ListedRegistration;

typedef VEC(ListedRegistration) ListedRegistrations;

const char *severity_id(Severity severity);
bool severity_from_id(const char *id, Severity *severity);

// One title for each registration.
const Strings *finding_entries(const Finding *finding);

// An error or a warning that no baseline accepts.
bool finding_is_loud(const Finding *finding);

#endif
