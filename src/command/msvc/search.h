// Where an MSVC-style linker looks for its inputs.
#ifndef REGAUDIT_COMMAND_MSVC_SEARCH_H
#define REGAUDIT_COMMAND_MSVC_SEARCH_H

#include "command/msvc/msvc.h"

// The options with which lld-link finds a copy of Visual Studio and the Windows SDK. NULL if
// absent.
typedef struct Sdk {
  const char *root;
  const char *tools;
  const char *tools_version;
  const char *kit;
  const char *kit_version;
} Sdk;

// Adds the folders of the LIB variable.
void msvc_add_environment_folders(Arena *arena, Command *command);

// `machine` is spelled as for /MACHINE.
void msvc_add_sdk_folders(Arena *arena, Command *command, const Sdk *sdk, const char *machine);

#endif
