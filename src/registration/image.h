// The start-up of one shared library or program, in a process of its own with what it needs.
//
// That is what `scan` lists. It also stands in for a large library in a link: libtorch's start-up
// is over a thousand million instructions, so its trace is kept in the cache, under the identity of
// each file that took part. The trace says which initializer constructs which variable, so another
// process can run just the ones that it needs.
#ifndef REGAUDIT_REGISTRATION_IMAGE_H
#define REGAUDIT_REGISTRATION_IMAGE_H

#include "registration/runner.h"

typedef VEC(Object *) Objects;

// The small part of a trace that most links ask for.
typedef struct Outline {
  Trace constructions; // and nothing else
  VEC(uint64_t) keys;  // sorted; a hash of each named registration's registry and first text
} Outline;

typedef struct Images {
  Arena *arena;
  const char *dumped; // see RunnerOptions
  void *context;
  // The image and all that it needs, in the order in which the loader searches them.
  Objects (*closure)(void *context, Arena *arena, Object *image);
  PairMap traces;   // object id -> Trace
  PairMap outlines; // object id -> Outline
} Images;

bool image_is_large(const Object *image);

// NULL if its processor has no emulator.
Trace *image_trace(Images *images, Object *image);

// What must run before `variable` of a library that has not been started is used.
Job image_prerequisite(Images *images, Object *image, Place variable);

// Whether the image registers a namesake of this in a registry of the same name.
bool image_has_namesake(Images *images, Object *image, const Registration *registration);

// ---- trace_codec.c

// Objects are written as their indexes in `closure`, whose first is the trace's own.
Bytes trace_encode(Arena *arena, const Trace *trace, const Objects *closure);

// NULL if the bytes are no such trace. The result points into them.
Trace *trace_decode(Arena *arena, Bytes bytes, const Objects *closure);

Bytes outline_encode(Arena *arena, const Outline *outline);
Outline *outline_decode(Arena *arena, Bytes bytes, Object *image);

#endif
