// Reading guest memory without its types. A word is told by where it points: at code, at a vtable,
// at text, or at another object. What is left may be text that lies in place.
#ifndef REGAUDIT_REGISTRATION_FIELD_H
#define REGAUDIT_REGISTRATION_FIELD_H

#include "emulator/inspect.h"

typedef enum Storage {
  STORAGE_HEAP,
  STORAGE_VARIABLE,
  STORAGE_CONSTANT,
  STORAGE_STACK
} Storage;

// An object in memory: a heap block, or what a symbol covers.
typedef struct Node {
  Address start;
  uint64_t size;
  Storage storage;
  bool is_sized; // else it starts where it is pointed at, and its size is only a bound
} Node;

typedef enum FieldKind {
  FIELD_NONE,
  FIELD_TEXT,
  FIELD_CODE,
  FIELD_VTABLE,
  FIELD_TYPE, // points at a std::type_info
  FIELD_POINTER
} FieldKind;

// Numbers can look like a few letters.
typedef enum Certainty {
  TEXT_IS_CERTAIN,
  TEXT_IS_LIKELY,
  TEXT_IS_POSSIBLE
} Certainty;

typedef struct Field {
  Address address;
  uint64_t value; // 0 for text that lies in place
  const char *text;
  Node node; // that a pointer leads to
  uint32_t size;
  FieldKind kind;
  Certainty certainty;
  bool is_range; // the next word points into the same node, or just past it, as a vector's does
} Field;

typedef VEC(Field) Fields;

typedef struct ArrayShape {
  Address start;
  uint32_t stride;
  uint32_t slots; // 0 unless its header gave their number
} ArrayShape;

static inline Address array_shape_end(ArrayShape shape) {
  return shape.start + (uint64_t)shape.slots * shape.stride;
}

typedef struct FieldReader {
  Arena *arena;
  Guest *guest;
  Space *space;
  const Run *run;
  size_t word;
  Epoch epoch;
  bool sees_stack;
  Arena *lasting;
  PairMap
      *constants; // in `lasting`: address -> Field, for what never changes; (hash, length) of names
} FieldReader;

// Whether it leads anywhere in the program, its heap or its stack.
bool field_is_address(const FieldReader *reader, uint64_t value);

// What a word with this value, outside any node, would be.
Field field_of_value(FieldReader *reader, uint64_t value);

// The fields from `start` up to `end`, which lie in `node`, in order. `numbers`, unless it is NULL,
// gets the addresses of the words that are not zero and are no part of a field.
Fields fields_read(FieldReader *reader, Node node, Address start, Address end, Addresses *numbers);

// The same, but it may leave out what covers none of the `wanted` words, which it uses up.
Fields fields_read_near(FieldReader *reader, Node node, Address start, Address end,
                        Addresses *wanted, Addresses *numbers);

// Whether any field of the node, up to `end`, is more than a pointer.
bool fields_have_name_or_code(FieldReader *reader, Node node, Address end);

// A name such as "->" that lies in place shows only to the run that copies it, unless it is
// remembered.
void field_remember_name(const FieldReader *reader, const Field *field);

// The variable or constant around an address of the program. Its size is 0 if there is none.
Node node_of_static(FieldReader *reader, Address address);

// The mangled name in a std::type_info, or NULL.
const char *type_info_name(FieldReader *reader, Address type_info);

// The length of the array's elements if the fields repeat in a pattern; else 0. Texts alone count
// as a pattern only if `is_array` says that there is one.
uint64_t fields_stride(const Fields *fields, Node node, size_t word, bool is_array);

// The same for a vector's buffer, of which `used` bytes hold whole elements.
uint64_t fields_stride_of_range(const Fields *fields, Node node, size_t word, uint64_t used);

#endif
