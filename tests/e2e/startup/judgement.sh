#!/bin/bash
# What is taken for a registration, and what it does not.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
source "$top/tests/lib/kernels.sh"
needs gcc g++ clang++

# A name may be a title of several words. A sentence is only a message.
make_kernels
kernel title "Sum of Squares"
kernel message "kernels are ready"
ar rcs libwords.a title.o message.o
run 0 regaudit link --dry-run --format json -- gcc main.o libwords.a
json_is stderr '[.findings[] | [.severity] + .names]' '[["warning","Sum of Squares"]]'
run 0 regaudit link --dry-run --expect "Sum of Squares" -- gcc main.o title.o

# A table that takes many steps to fill is followed to its end, and so is what comes after it.
{
  cat <<'C'
#include <initializer_list>
extern "C" void register_kernel(const char *name);
struct Row {
  __attribute__((noinline)) Row(std::initializer_list<int> all) {
    int *to = limbs;
    for (int limb : all)
      *to++ = limb * 3 + 1;
  }
  int limbs[10];
};
Row rows[] = {
C
  seq -f '  {%g, 2, 3, 4, 5, 6, 7, 8, 9, 10},' 2500
  echo '};'
  echo 'static int last = (register_kernel("Last"), 0);'
} >table.cc
g++ -O0 -c table.cc
run 0 regaudit scan --format json main.o table.o
json_is stdout '[.findings[].rule, .registrations[].names[]]' '["Last"]'

# An allocator's lists are no registry, under whatever name it defines `free`.
cat >allocator.c <<'C'
static void *freed[64];
static int count;
void pool_release(void *block) { freed[count++ & 63] = block; }
void *pool_reuse(void) { return freed[--count & 63]; }
void free(void *block) __attribute__((alias("pool_release")));
C
cat >tidy.c <<'C'
#include <stdlib.h>
#include <string.h>
__attribute__((constructor)) static void start(void) { free(strdup("scratch")); }
C
gcc -O0 -fno-builtin -c allocator.c tidy.c
run 0 regaudit scan --format json allocator.o tidy.o
json_is stdout '.registrations' '[]'

# Type information names a registration, in Microsoft's spelling too.
cat >codec.cc <<'C'
class type_info { virtual ~type_info(); };
namespace std { using ::type_info; }
struct Flac { int id; };
void add(const void *type, void *(*make)());
static void *make() { return nullptr; }
static int done = (add(&typeid(Flac), make), 0);
C
cat >add.cc <<'C'
struct Entry { const void *type; void *(*make)(); } entries[4];
int count;
void add(const void *type, void *(*make)()) { entries[count++] = {type, make}; }
C
clang++ --target=x86_64-pc-windows-msvc -O1 -c codec.cc add.cc
run 0 regaudit scan --format json add.o codec.o
json_is stdout '[.registrations[].names[0]]' '["Flac"]'

# Clearing a registry constructs it, also where gcc does that with one string instruction.
cat >late.c <<'C'
#include <string.h>
static struct { int count; const char *names[64]; } table;
__attribute__((constructor)) static void clear(void) { memset(&table, 0, sizeof table); }
void register_kernel(const char *name) { table.names[table.count++] = name; }
int main(void) { return table.count; }
C
gcc -O2 -c late.c
run 0 regaudit link --format json -- gcc mul.o late.o -o app
./app || fail "the registration was not wiped out"
json_is stderr '[.findings[] | [.rule] + .names]' '[["init-order","Mul"]]'
