#include "codec.h"

static const char *describe(void) {
  return "lossless audio";
}

__attribute__((constructor)) static void register_flac(void) {
  codec_register("flac", describe);
}
