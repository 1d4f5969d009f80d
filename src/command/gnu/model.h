// The linkers whose behaviour has been measured. Any other version is treated as the nearest one.
#ifndef REGAUDIT_COMMAND_GNU_MODEL_H
#define REGAUDIT_COMMAND_GNU_MODEL_H

#include "command/linker.h"

// One bit each, so that a set of them can say which linkers do something.
typedef enum GnuModel {
  MODEL_BFD = 1,
  MODEL_GOLD = 2,
  MODEL_LLD14 = 4,
  MODEL_LLD19 = 8,
  MODEL_MOLD1 = 16,
  MODEL_MOLD2 = 32,
  MODEL_MINGW = 64,
  MODELS_LLD = MODEL_LLD14 | MODEL_LLD19,
  MODELS_MOLD = MODEL_MOLD1 | MODEL_MOLD2,
  MODELS_ELF = MODEL_BFD | MODEL_GOLD | MODELS_LLD | MODELS_MOLD,
  MODELS_ALL = MODELS_ELF | MODEL_MINGW
} GnuModel;

GnuModel gnu_model(const Linker *linker);

// Such a release of lld has the options of MODEL_LLD19, and a few traits of its own.
bool gnu_is_like_lld22(const Linker *linker);

// Such as "lld 19". For ELF linkers only.
const char *gnu_model_name(const Linker *linker);

// Whether this very version was measured. For ELF linkers only.
bool gnu_model_is_exact(const Linker *linker);

#endif
