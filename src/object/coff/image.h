// What the parts of the reader of DLLs and programs share.
#ifndef REGAUDIT_OBJECT_COFF_IMAGE_H
#define REGAUDIT_OBJECT_COFF_IMAGE_H

#include "base/pair_map.h"
#include "object/coff/reader.h"

typedef enum Directory {
  DIRECTORY_EXPORTS = 0,
  DIRECTORY_IMPORTS = 1,
  DIRECTORY_FUNCTIONS = 3,
  DIRECTORY_RELOCATIONS = 5,
  DIRECTORY_DEBUG = 6,
  DIRECTORY_THREAD_LOCAL = 9
} Directory;

// An export or an import. Addresses in this reader count from the image's base.
typedef struct ImageLinkage {
  const char *name;
  uint32_t address; // of what is exported, or of the slot that receives what is imported
  const char *dll;  // that it is imported from; NULL for an export
} ImageLinkage;

typedef VEC(uint32_t) RelativeAddresses;

// Object.reader_state of an image.
typedef struct CoffImage {
  CoffHeader header;
  VEC(ImageLinkage) linkages; // exports, then imports by address; also the first symbols
  size_t export_count;
  NameBudget budget;
  RelativeAddresses pointers; // the fields that hold an address in the image, in order
  PairMap patched_fields;     // those that MinGW's runtime points at an import -> its ImageLinkage
} CoffImage;

// directories.c
bool image_place(const CoffImage *image, uint64_t address, Place *place);

// From `address` to the end of what its section stores; empty if it is in none.
Bytes image_bytes(const CoffImage *image, uint64_t address);

// Empty if the image has none, or it lies astray.
Bytes image_directory(const CoffImage *image, Directory directory);

bool image_read_needed(Object *object, Error *error);
bool image_read_linkages(Object *object, Error *error);
bool image_read_pointers(Object *object, Error *error);

// The first of CoffImage.pointers at or after `address`.
size_t image_first_pointer(const CoffImage *image, uint64_t address);

// What the field at `address` points at.
bool image_follow(const Object *object, uint64_t address, uint64_t *target);

// image_startup.c
void image_find_initializers(Object *object, Contents *contents);

#endif
