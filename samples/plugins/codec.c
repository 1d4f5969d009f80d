#include "codec.h"

#include <stdio.h>

enum {
  MAX_CODECS = 8
};

static struct {
  const char *name;
  const char *(*describe)(void);
} codecs[MAX_CODECS];
static int count;

void codec_register(const char *name, const char *(*describe)(void)) {
  if (count < MAX_CODECS) {
    codecs[count].name = name;
    codecs[count++].describe = describe;
  }
}

void codec_list(void) {
  printf("%d codecs registered\n", count);
  for (int i = 0; i < count; i++)
    printf("%s: %s\n", codecs[i].name, codecs[i].describe());
}
