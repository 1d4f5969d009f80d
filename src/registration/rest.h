// The atoms of an object that start-up does not reach. Most questions about them are settled by the
// first few, so they are listed a section at a time, as far as a question needs.
#ifndef REGAUDIT_REGISTRATION_REST_H
#define REGAUDIT_REGISTRATION_REST_H

#include "code/atom.h"

// NULL stands for one without atoms.
typedef struct Rest Rest;

// It leaves out what `startup` is barred from. Those that may use what is `registered` come first.
Rest *rest_create(const Reach *startup, const Reach *registered);

// NULL past the last. Valid until the next call of either function.
Extent *rest_atom(Rest *rest, size_t index);

// Whether its code comes to fewer bytes than that.
bool rest_is_below(Rest *rest, uint64_t bytes);

#endif
