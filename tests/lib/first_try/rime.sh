# shellcheck shell=bash disable=SC2034
# The Rime input method loads its modules by name.
compiler=clang options=(-O2) libraries=(-lrime) loss=archive

plugin() {
  cat <<C
#include <rime_api.h>
#include <stdio.h>
static void rime_$1_initialize(void) { printf("%d", $2); }
static void rime_$1_finalize(void) {}
RIME_REGISTER_MODULE($1)
C
}

lookup() {
  cat <<'C'
#include <rime_api.h>
static void lookup(const char *name) {
  RimeModule *module = RimeFindModule(name);
  if (module) module->initialize();
}
C
}
