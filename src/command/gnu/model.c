// From a linker and its version to the one of the measured linkers that it follows.
#include "command/gnu/model.h"

#include "base/arena.h"

enum {
  ANY_MINOR = 1000
};

typedef struct Measured {
  LinkerKind kind;
  unsigned first_major; // the oldest release that behaves most like this one
  unsigned major;
  unsigned minor;
  GnuModel model;
  const char *name;
} Measured;

// Each linker's versions stand oldest first. gold has a version of its own besides binutils'.
static const Measured measured[] = {
    {LINKER_BFD, 0, 2, 40, MODEL_BFD, "bfd 2.40"},
    {LINKER_GOLD, 0, 1, 16, MODEL_GOLD, "gold 2.40"},
    {LINKER_GOLD, 2, 2, 40, MODEL_GOLD, "gold 2.40"},
    {LINKER_LLD, 0, 14, ANY_MINOR, MODEL_LLD14, "lld 14"},
    {LINKER_LLD, 15, 19, ANY_MINOR, MODEL_LLD19, "lld 19"},
    {LINKER_LLD, 20, 22, ANY_MINOR, MODEL_LLD19, "lld 22"},
    {LINKER_MOLD, 0, 1, 10, MODEL_MOLD1, "mold 1.10"},
    {LINKER_MOLD, 2, 2, 40, MODEL_MOLD2, "mold 2.40"},
};

static const Measured *nearest(const Linker *linker) {
  const Measured *found = &measured[0];
  for (size_t i = 0; i < COUNT_OF(measured); i++)
    if (measured[i].kind == linker->kind &&
        (linker->major == 0 || linker->major >= measured[i].first_major))
      found = &measured[i];
  return found;
}

GnuModel gnu_model(const Linker *linker) {
  if (linker->kind == LINKER_MINGW_BFD || linker->kind == LINKER_MINGW_LLD)
    return MODEL_MINGW;
  return nearest(linker)->model;
}

bool gnu_is_like_lld22(const Linker *linker) {
  return linker->kind == LINKER_LLD && nearest(linker)->major == 22;
}

const char *gnu_model_name(const Linker *linker) {
  return nearest(linker)->name;
}

bool gnu_model_is_exact(const Linker *linker) {
  const Measured *row = nearest(linker);
  return linker->recognised && linker->major == row->major &&
         (row->minor == ANY_MINOR || linker->minor == row->minor);
}
