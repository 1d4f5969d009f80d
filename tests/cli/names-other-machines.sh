#!/bin/bash
# On processors without a decoder, relocations alone lead to the registry and the literal name.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
needs clang-19 ld.lld-19

cat >op.h <<'C'
struct Op { virtual int run() = 0; };
struct Registrar { Registrar(const char *name, Op *op); };
extern "C" void add_codec(const char *name, int (*run)(void));
C
cat >registry.cc <<'C'
#include "op.h"
struct Entry { const char *name; void *what; } entries[8];
int count;
Registrar::Registrar(const char *name, Op *op) { entries[count++] = {name, op}; }
void add_codec(const char *name, int (*run)(void)) { entries[count++] = {name, (void *)run}; }
extern "C" int _start() { return count; }
C
cat >op.cc <<'C'
#include "op.h"
namespace { struct Relu : Op { int run() override { return 1; } } relu; }
static Registrar registrar("Relu", &relu);
C
cat >codec.c <<'C'
void add_codec(const char *name, int (*run)(void));
static int run(void) { return 2; }
__attribute__((constructor)) static void add(void) { add_codec("flac", run); }
C
echo 'int scale; int now(void); __attribute__((constructor)) static void set(void) { scale = now(); }' >inert.c

for target in i686-linux-gnu armv7-linux-gnueabihf riscv64-linux-gnu powerpc64le-linux-gnu s390x-linux-gnu; do
  for options in "-O2 -fno-pic" "-O0 -fPIC"; do
    # shellcheck disable=SC2086
    clang-19 --target=$target $options -fno-exceptions -fno-rtti -c registry.cc op.cc codec.c inert.c
    rm -f libops.a
    ar rcs libops.a op.o codec.o inert.o
    run 0 regaudit link --dry-run --format json -- ld.lld-19 registry.o libops.a -o app
    echo "$target $options"
    json_is stderr '[.findings[] | [.severity] + .names]' '[["warning","flac"],["warning","Relu"]]'
  done
done

# A registry that is inlined leaves only its variable, a name and code among the relocations.
cat >list.h <<'C'
struct Filter { const char *name; int (*run)(int); struct Filter *next; };
extern struct Filter *filters;
extern const struct Filter *table[8];
extern const char *greeting;
extern int used;
C
cat >list.c <<'C'
#include "list.h"
struct Filter *filters;
const struct Filter *table[8];
const char *greeting;
int used;
int _start(void) { return filters->run(table[0]->run(*greeting)); }
C
cat >blur.c <<'C'
#include "list.h"
static int run(int x) { return x + 1; }
static struct Filter blur = {"blur", run};
__attribute__((constructor)) static void add(void) { blur.next = filters; filters = &blur; }
C
cat >crop.c <<'C'
#include "list.h"
static int run(int x) { return x - 1; }
static const struct Filter crop = {"crop", run};
__attribute__((constructor)) static void add(void) { table[used++] = &crop; }
C
cat >reader.c <<'C'
#include "list.h"
static const char *words;
__attribute__((constructor)) static void set(void) { words = greeting ? greeting : "hello"; }
const char *greet(void) { return words; }
C
for target in i686-linux-gnu armv7-linux-gnueabihf riscv64-linux-gnu powerpc64le-linux-gnu s390x-linux-gnu; do
  for options in "-O2 -fno-pic" "-O0 -fPIC"; do
    # shellcheck disable=SC2086
    clang-19 --target=$target $options -c list.c blur.c crop.c reader.c
    rm -f libfilters.a
    ar rcs libfilters.a blur.o crop.o reader.o
    run 0 regaudit link --dry-run --format json -- ld.lld-19 list.o libfilters.a -o app
    echo "inlined: $target $options"
    json_is stderr '[.findings[] | [.severity] + .names]' '[["warning","blur"],["warning","crop"]]'
  done
done
