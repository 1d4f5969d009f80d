// Changes to a BUILD file: as buildozer commands where buildozer can make them, and else in words.
#ifndef REGAUDIT_FIX_BUILD_BUILDOZER_H
#define REGAUDIT_FIX_BUILD_BUILDOZER_H

#include "fix/build/edit.h"

typedef struct BuildozerChange {
  const char *verb; // set, add or remove
  const char *attribute;
  const char *value;
} BuildozerChange;

// A list that ends with an empty Change.
#define CHANGES(...) ((const BuildozerChange[]){__VA_ARGS__, {0}})

bool label_is_foreign(const char *label);

// Changes the rule `label`, which is `target` or one that was added beside it.
void bazel_change(BuildEdit *edit, const BuildTarget *target, const char *label,
                  const BuildozerChange *changes);

// Adds a rule beside `target`, and returns its label.
const char *bazel_new_rule(BuildEdit *edit, const BuildTarget *target, const char *kind,
                           const char *name);

#endif
