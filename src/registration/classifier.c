#include "registration/classifier.h"

#include "base/arena.h"

// Each comment names real code that needs the rule.
static const Judgement judgements[] = {
    // A GPU kernel's launch stub
    {"own-key",
     STANDING_INCIDENTAL,
     {USE_KEYS_ITSELF},
     {USE_NONE},
     "it is registered under its own address, so only code that names it could want it"},
    {"set-up-for-api",
     STANDING_INCIDENTAL,
     {USE_SETS_UP_ONLY, USE_API_DOES_WORK},
     {USE_NONE},
     "it only prepares for the unit's own functions, and nothing calls those"},
    // LLVM's tools ask for the code generator's options
    {"set-up-for-api",
     STANDING_INCIDENTAL,
     {USE_DELEGATES, USE_API_DOES_WORK},
     {USE_SPELLED},
     "it only prepares for the unit's own functions, and nothing calls those"},
    // VTK_MODULE_INIT, or a constructor that fills a decoder's tables
    {"set-up-only",
     STANDING_FACTORY,
     {USE_SETS_UP_ONLY},
     {USE_NONE},
     "the unit does nothing but set up other code, which is in the program"},
    // A logger that keeps its last lines
    {"message",
     STANDING_INCIDENTAL,
     {USE_NAME_IS_SENTENCE},
     {USE_HANDS_CODE, USE_HANDS_VARIABLE},
     "it is a sentence, with no code or object"},
    // A driver's log type, a pass's options
    {"setting",
     STANDING_INCIDENTAL,
     {USE_READ_BY_PAYLOAD, USE_BESIDE_FACTORY},
     {USE_HAS_OWN_CODE},
     "it is a setting of the unit's own code"},
    {"setting",
     STANDING_INCIDENTAL,
     {USE_READ_BY_API},
     {USE_HAS_OWN_CODE},
     "it is a setting of the unit's own code"},
    {"setting",
     STANDING_INCIDENTAL,
     {USE_READ_BY_OTHERS},
     {USE_HAS_OWN_CODE},
     "it is a setting of other code that is not linked either"},
    // An option that only a debug build reads
    {"setting",
     STANDING_INCIDENTAL,
     {USE_HANDS_CODE, USE_HANDS_VARIABLE, USE_HAS_API},
     {USE_HAS_OWN_CODE},
     "it is an object of the registry's own class, beside functions that nothing calls"},
    // The work queue of Zephyr's kernel
    {"unused-service",
     STANDING_INCIDENTAL,
     {USE_PREPARES_EXPORT},
     {USE_HAS_NAME},
     "it prepares a variable for other code that is not linked either, and would bring it along"},
    // libnl's link types, most of which also export getters
    {"registry-warns",
     STANDING_FACTORY,
     {USE_REGISTRY_WARNS},
     {USE_NONE},
     "the same registry loses an entry that can only be meant for it"},
    {"beside-a-factory",
     STANDING_UNUSED,
     {USE_BESIDE_FACTORY},
     {USE_HAS_NAME, USE_HAS_OWN_CODE},
     "it only goes along with another entry of the same unit"},
    // Protobuf indexes the names of a file's messages beside the file
    {"beside-a-factory",
     STANDING_UNUSED,
     {USE_BESIDE_FACTORY, USE_HAS_API, USE_SIBLINGS_BY_NAME},
     {USE_HAS_OWN_CODE},
     "it only goes along with another entry of the same unit"},
    // The same where protobuf's runtime is linked whole, so that no sibling is there by name
    {"beside-a-factory",
     STANDING_UNUSED,
     {USE_BESIDE_FACTORY, USE_API_DOES_WORK},
     {USE_HANDS_CODE, USE_HANDS_VARIABLE, USE_SPELLED},
     "it only goes along with another entry of the same unit"},
    {"needed-by-others",
     STANDING_UNUSED,
     {USE_HAS_API, USE_NEEDED_BY_OTHERS},
     {USE_MOSTLY_PAYLOAD},
     "other code that is not linked calls the unit, and would bring it along"},
    // libOpenGL tells glvnd of its stubs, and is loaded only for an unused libGLU
    {"needed-by-others",
     STANDING_UNUSED,
     {USE_IN_LIBRARY, USE_NEEDED_BY_OTHERS},
     {USE_HAS_NAME},
     "other code that is not linked calls the unit, and would bring it along"},
    {"named-by-program",
     STANDING_FACTORY,
     {USE_HANDS_CODE, USE_HAS_OWN_CODE, USE_SPELLED},
     {USE_NONE},
     "the program's own code spells the name"},
    // A widget library's list of classes
    {"kept-by-name",
     STANDING_UNUSED,
     {USE_ENTRY_IS_EXPORTED, USE_HAS_OWN_CODE, USE_SIBLINGS_BY_NAME},
     {USE_NONE},
     "its siblings in the program are there because code uses them by name, and none uses this "
     "one"},
    // The same as shared libraries, as wxWidgets comes
    {"kept-by-name",
     STANDING_UNUSED,
     {USE_IN_LIBRARY, USE_HAS_API, USE_LISTS_EXPORTS},
     {USE_NONE},
     "the library lists its exported classes, as the registry's own does, and nothing uses "
     "them"},
    {"no-other-way-in",
     STANDING_FACTORY,
     {USE_NONE},
     {USE_HAS_API, USE_READ_BY_OTHERS, USE_READ_BY_API},
     "the unit has no function that could be called by name"},
    {"no-other-way-in",
     STANDING_FACTORY,
     {USE_HAS_OWN_CODE},
     {USE_HAS_API, USE_READ_BY_OTHERS, USE_NEEDED_BY_OTHERS},
     "the unit has no function that could be called by name"},
    // QtGui gives QtCore its handlers for QVariant
    {"library-hook",
     STANDING_UNUSED,
     {USE_IN_LIBRARY, USE_IS_VAST},
     {USE_HAS_NAME},
     "it has no name to be asked for, and serves a library that nothing calls"},
    {"library-hook",
     STANDING_UNUSED,
     {USE_IN_LIBRARY, USE_IS_HOOK, USE_API_DOES_WORK},
     {USE_HAS_NAME, USE_MOSTLY_PAYLOAD},
     "it has no name to be asked for, and serves a library that nothing calls"},
    {"mostly-payload",
     STANDING_FACTORY,
     {USE_MOSTLY_PAYLOAD},
     {USE_READ_BY_API, USE_NEEDED_BY_OTHERS},
     "most of the unit's code can only be reached through the registry"},
    {"mostly-payload",
     STANDING_FACTORY,
     {USE_MOSTLY_PAYLOAD},
     {USE_READ_BY_API, USE_READ_BY_OTHERS, USE_API_SHARES_CODE},
     "most of the unit's code can only be reached through the registry"},
    {"also-called-by-name",
     STANDING_DOUBTFUL,
     {USE_HANDS_CODE, USE_MOSTLY_PAYLOAD},
     {USE_NONE},
     "this code is also there to be called by name, and nothing calls it"},
    {"unrelated-exports",
     STANDING_FACTORY,
     {USE_HAS_NAME},
     {USE_READ_BY_API, USE_API_SHARES_CODE},
     "the functions that the unit exports have nothing to do with the entry"},
    {"unrelated-exports",
     STANDING_FACTORY,
     {USE_HAS_OWN_CODE},
     {USE_READ_BY_API, USE_API_SHARES_CODE},
     "the functions that the unit exports have nothing to do with the entry"},
    {"unused-api",
     STANDING_UNUSED,
     {USE_NONE},
     {USE_NONE},
     "the unit is there to be called by name, and nothing calls it"},
};

static bool applies(const Judgement *judgement, bool (*holds)(void *context, UseFact fact),
                    void *context) {
  for (UseFact fact = USE_NONE + 1; fact < USE_FACT_COUNT; fact++)
    for (size_t i = 0; i < MOST_CONDITIONS; i++)
      if ((judgement->holds[i] == fact && !holds(context, fact)) ||
          (judgement->fails[i] == fact && holds(context, fact)))
        return false;
  return true;
}

const Judgement *classify(bool (*holds)(void *context, UseFact fact), void *context) {
  const Judgement *judgement = judgements;
  while (!applies(judgement, holds, context))
    judgement++;
  return judgement;
}
