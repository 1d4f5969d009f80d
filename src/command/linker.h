// Which linker a command really runs.
#ifndef REGAUDIT_COMMAND_LINKER_H
#define REGAUDIT_COMMAND_LINKER_H

#include <stdbool.h>

typedef enum LinkerKind {
  LINKER_BFD,
  LINKER_GOLD,
  LINKER_LLD,
  LINKER_MOLD,
  LINKER_LD64,
  LINKER_LD64_LLD,
  LINKER_LLD_LINK,
  LINKER_MINGW_BFD,
  LINKER_MINGW_LLD
} LinkerKind;

typedef struct Linker {
  LinkerKind kind;     // the nearest one, if `recognised` is false
  const char *name;    // "bfd", "gold", "lld", "mold", ...
  const char *version; // as it prints it; "" if unknown
  unsigned major;
  unsigned minor;
  const char *program; // what to run to ask it questions; NULL if unknown
  bool recognised;
  const char *help; // what it prints for --help; NULL unless the line gave cause to ask
} Linker;

#endif
