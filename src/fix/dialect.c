// Which dialect each linker speaks.
#include "fix/dialect.h"

const Dialect *dialect_of(const Linker *linker) {
  switch (linker->kind) {
  case LINKER_BFD:
  case LINKER_GOLD:
  case LINKER_LLD:
  case LINKER_MOLD:
    return &gnu_dialect;
  case LINKER_MINGW_BFD:
  case LINKER_MINGW_LLD:
    return &mingw_dialect;
  case LINKER_LD64:
  case LINKER_LD64_LLD:
    return &darwin_dialect;
  case LINKER_LLD_LINK:
    return &msvc_dialect;
  default:
    return NULL;
  }
}
