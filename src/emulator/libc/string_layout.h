// A std::string in guest memory, in each of the layouts whose members a C++ library exports.
#ifndef REGAUDIT_EMULATOR_LIBC_STRING_LAYOUT_H
#define REGAUDIT_EMULATOR_LIBC_STRING_LAYOUT_H

#include "emulator/libc/access.h"

typedef enum StringLayout {
  LAYOUT_GNU,         // pointer, size, and the capacity or a short text
  LAYOUT_GNU_COUNTED, // before C++11: a pointer to a text that follows size, capacity and a count
  LAYOUT_LLVM,        // capacity, size and pointer, or a short text; the lowest bit tells which
  LAYOUT_LLVM_APPLE   // on arm64: the other way round, and the highest bit tells
} StringLayout;

typedef struct Span {
  Address start;
  uint64_t size;
} Span;

typedef struct GuestString {
  Guest *guest;
  StringLayout layout;
  Address address;
} GuestString;

#define EMPTY_COUNTED_STRING "_ZNSs4_Rep20_S_empty_rep_storageE"

// The layout is the one that the running function's name speaks of.
GuestString string_at(Guest *guest, Address address);

Span string_text(GuestString string);
uint64_t string_capacity(GuestString string);

void string_construct(GuestString string, Span text);
void string_construct_from(GuestString string, Bytes text);
void string_destroy(GuestString string);
void string_reserve(GuestString string, uint64_t capacity);

// Puts `text`, which may be part of the string, in place of `removed` characters. If `text.start`
// is 0 it only makes room.
void string_replace(GuestString string, uint64_t position, uint64_t removed, Span text);

// Room for a counted string's text, with its header filled in.
Address string_allocate_counted(Guest *guest, uint64_t capacity);

#endif
