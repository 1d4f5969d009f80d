// Is a lost registration wanted? A codec that nothing refers to is there to be registered, and
// losing it is a bug. A compiler pass registers too (its options, its log type), but only for
// itself, so nobody misses those when the pass is unused.
//
// No run can tell the two apart, so this is a judgement: an ordered table of named rules over plain
// facts about use. The first rule whose facts hold decides, and `why` and notes give its name. The
// facts are found in facts.h, and only as far as the table asks for them.
//
// Deliberately absent: the names of frameworks, and any size in bytes.
#ifndef REGAUDIT_REGISTRATION_CLASSIFIER_H
#define REGAUDIT_REGISTRATION_CLASSIFIER_H

#include <stdbool.h>

// In the order of their cost. The unit's API is the functions that it exports and does not hand
// over.
typedef enum UseFact {
  USE_NONE,
  USE_SETS_UP_ONLY, // it makes no entry, and only changes another unit's variable
  USE_DELEGATES,    // the entry is another unit's own, which it has asked to register
  USE_HAS_NAME,
  USE_NAME_IS_SENTENCE,
  USE_HANDS_CODE,        // a function or a vtable
  USE_HANDS_VARIABLE,    // of the unit's own
  USE_IN_LIBRARY,        // the unit is a shared library
  USE_IS_HOOK,           // its registry has room for one entry only
  USE_IS_VAST,           // it hands over too much to be taken apart
  USE_ENTRY_IS_EXPORTED, // that variable is a global symbol
  USE_KEYS_ITSELF,     // a function that is handed over passes its own address to the same library
  USE_HAS_OWN_CODE,    // written for this entry, and not just a library's template
  USE_BESIDE_FACTORY,  // another entry of the unit has a name and code of its own
  USE_READ_BY_API,     // the unit's other code uses the registered variable
  USE_READ_BY_PAYLOAD, // the code that the unit hands over does
  USE_READ_BY_OTHERS,  // other dropped code does
  USE_PREPARES_EXPORT, // it is a table entry whose code uses a variable that other dropped code
                       // names
  USE_HAS_API,
  USE_API_DOES_WORK,    // it refers to anything, as an empty function for `-u` to name does not
  USE_NEEDED_BY_OTHERS, // other dropped code refers to what it exports
  USE_MOSTLY_PAYLOAD,   // more of its code is reached from what it hands over than is not
  USE_API_SHARES_CODE,  // its API leads to what is handed over, as a constructor does to a vtable
  USE_REGISTRY_WARNS,   // about another loss
  USE_SPELLED,          // the program's own objects hold the name as a string
  USE_SIBLINGS_BY_NAME, // its archive's kept entries in that registry were all pulled in by name
  USE_LISTS_EXPORTS,    // it lists exported variables, as the registry's own library does
  USE_FACT_COUNT
} UseFact;

typedef enum Standing {
  STANDING_INCIDENTAL, // it serves the unit's own code
  STANDING_UNUSED,     // the unit is there to be called by name, and nothing calls it
  STANDING_DOUBTFUL,
  STANDING_FACTORY
} Standing;

enum {
  MOST_CONDITIONS = 4
};

typedef struct Judgement {
  const char *name;
  Standing standing;
  UseFact holds[MOST_CONDITIONS];
  UseFact fails[MOST_CONDITIONS];
  const char *reason;
} Judgement;

// Never NULL.
const Judgement *classify(bool (*holds)(void *context, UseFact fact), void *context);

#endif
