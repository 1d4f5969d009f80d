// Finding a library's function in a linked program that has no symbol for it.
#ifndef REGAUDIT_RULES_IMAGE_TWIN_H
#define REGAUDIT_RULES_IMAGE_TWIN_H

#include "audit/survey.h"
#include "code/atom.h"

typedef struct ImageTwins {
  Survey *survey;
  Object *program; // NULL until it is indexed
  Atoms functions;
} ImageTwins;

// The program's copy of `function`. Without an object if there is none, or several look alike.
Target image_twin_of(ImageTwins *twins, Target function);

#endif
