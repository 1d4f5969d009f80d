# shellcheck shell=bash disable=SC2034
# WvStreams makes an object from a moniker such as "tcp:host".
compiler=g++ options=(-O2 -I/usr/include/wvstreams) libraries=(-lwvbase) loss=archive

plugin() {
  cat <<C
#include <wvmoniker.h>
#include <cstdio>
static IObject *create(WvStringParm, IObject *) { printf("%d", $2); return nullptr; }
static WvMoniker<IObject> moniker("$1", create);
C
}

lookup() {
  cat <<'C'
#include <wvmoniker.h>
static void lookup(const char *name) { wvcreate<IObject>(WvString("%s:", name)); }
C
}
