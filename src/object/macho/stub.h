// A .tbd stub stands in for a dylib of Apple's SDKs: its install name and its exports, for several
// architectures at once. Versions 1 to 4 are YAML and version 5 is JSON. A stub may go on to
// describe the libraries that it re-exports; their symbols count as its own.
#ifndef REGAUDIT_OBJECT_MACHO_STUB_H
#define REGAUDIT_OBJECT_MACHO_STUB_H

#include "object/macho/file.h"

typedef struct StubExport {
  const char *name;
  bool weak;
} StubExport;

typedef struct TextStub {
  Arena *arena;
  const char *architecture; // taken from the first target if NULL
  bool has_architecture;
  Strings install_names; // its own first
  Strings reexported;
  VEC(StubExport) exports;
} TextStub;

// Whether a target such as "arm64-macos" is for the architecture being linked.
bool stub_wants(TextStub *stub, const char *target);

// Adds one entry of the list named `key`, in any version's spelling. Other lists are ignored.
void stub_add(TextStub *stub, const char *key, const char *entry);

bool stub_read_yaml(TextStub *stub, Bytes text, Error *error);
bool stub_read_json(TextStub *stub, Bytes text, Error *error);

#endif
