// A simulation can be wrong: the linker is newer than its model, or a script changes the line
// behind the driver's back. Findings then mean little, and silence nothing. So the simulation is
// held against what can be seen of the real link: that it succeeded, which libraries its output
// names, and which initializers are in it.
#ifndef REGAUDIT_AUDIT_CROSS_CHECK_H
#define REGAUDIT_AUDIT_CROSS_CHECK_H

#include "link/link.h"

// Whether all inputs and options were understood. If not, that is said already, and explains any
// difference.
bool cross_check_applies(Link *link);

// Why the simulated link fails, such as "f is undefined in main.o"; NULL if it does not.
const char *cross_check_failure(Link *link);

// What the output should show. It can be worked out while the linker runs.
typedef struct Prediction Prediction;
const Prediction *cross_check_predict(Link *link);

// Whether the output would show a difference in the initializers, as under LTO it would not.
bool cross_check_sees_initializers(const Prediction *prediction);

// How the finished output differs; NULL if it does not, or if it is no binary that can be read.
const char *cross_check_output(const Prediction *prediction);

#endif
