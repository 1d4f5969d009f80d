// An anchor is a hidden, absolute symbol that stands for nothing. It gives a member a name by which
// others can bring it in. Adding some leaves the object's code, data and relocations as they are.
#ifndef REGAUDIT_OBJECT_ANCHOR_H
#define REGAUDIT_OBJECT_ANCHOR_H

#include "object/buffer.h"
#include "object/object.h"

#define ANCHOR_PREFIX "regaudit_anchor_"

// Names are spelled as in the object.
typedef struct Anchors {
  const char *own; // or NULL
  Strings needed;
} Anchors;

// A copy of a native relocatable object that also has these.
bool object_add_anchors(Arena *arena, Object *object, const Anchors *anchors, Bytes *copy,
                        Error *error);

// Whether it defines or needs a name with that prefix.
bool object_has_anchor(Object *object);

// An ELF object for the target of `like`, with no contents and no symbols.
Bytes elf_make_empty(Arena *arena, Object *like);

// For anchor.c: each gets an empty buffer.
bool elf_add_anchors(Object *object, const Anchors *anchors, Buffer *file, Error *error);
bool macho_add_anchors(Object *object, const Anchors *anchors, Buffer *file, Error *error);
bool coff_add_anchors(Object *object, const Anchors *anchors, Buffer *file, Error *error);

#endif
