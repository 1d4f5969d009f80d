#!/bin/bash
# Other processors give the same names. Where there is no emulator, relocations alone lead to the
# registry and the literal name, and a note says so.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs clang-19 ld.lld-19

# loses NAMES PROGRAM MEMBER...: on each target, a link against an archive of the members warns of
# just those names.
loses() {
  local names=$1 sources=("${@:2}") objects
  objects=("${sources[@]/%.c*/.o}")
  for target in i686-linux-gnu armv7-linux-gnueabihf riscv64-linux-gnu powerpc64le-linux-gnu s390x-linux-gnu; do
    for options in "-O2 -fno-pic" "-O0 -fPIC"; do
      echo "$names: $target $options"
      # shellcheck disable=SC2086
      clang-19 --target=$target $options -fno-exceptions -fno-rtti -c "${sources[@]}"
      rm -f libmembers.a
      ar rcs libmembers.a "${objects[@]:1}"
      run 0 regaudit link --dry-run --format json -- ld.lld-19 "${objects[0]}" libmembers.a -o app
      json_is stderr '[.findings[] | select(.names != []) | [.severity] + .names | join(" ")] | join(" ")' \
        "\"warning ${names// / warning }\""
      case $target in
      powerpc* | s390x*) has stderr 'no emulator for this processor' ;;
      *) json_is stderr '[.findings[] | select(.rule == "incomplete-audit")]' '[]' ;;
      esac
    done
  done
}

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

loses "flac Relu" registry.cc op.cc codec.c inert.c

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
loses "blur crop" list.c blur.c crop.c reader.c
