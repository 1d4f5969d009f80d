#!/bin/bash
# An open hash table is read by its header, from its first entry on and through each rehash: with
# hashes behind the slots, as in LLVM's StringMap, and keyed by address, as in its DenseMap.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs gcc

cat >tables.c <<'C'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct named { size_t length; int (*run)(void); char key[]; };
struct pass { const char *name; int (*run)(void); };
struct slot { const void *id; struct pass *pass; };
static struct owner {
  struct named **options; unsigned capacity, count, unused[2];
  struct slot *passes; unsigned pass_count, tombstones, pass_capacity;
} **owner;
static struct owner *get(void) {
  if (!owner) owner = malloc(sizeof *owner), *owner = calloc(1, sizeof **owner);
  return *owner;
}
static void put_option(struct owner *o, struct named *entry) {
  unsigned hash = 5381, at;
  for (const char *c = entry->key; *c; c++) hash = hash * 33 + *c;
  for (at = hash % o->capacity; o->options[at];) at = (at + 1) % o->capacity;
  o->options[at] = entry;
  ((unsigned *)(o->options + o->capacity + 1))[at] = hash;
}
void add_option(const char *name, int (*run)(void)) {
  struct owner *o = get(), old = *o;
  if (4 * ++o->count > 3 * o->capacity) {
    o->capacity = o->capacity ? 2 * o->capacity : 16;
    o->options = calloc(o->capacity + 1, sizeof(void *) + sizeof(unsigned));
    for (unsigned i = 0; i < old.capacity; i++) if (old.options[i]) put_option(o, old.options[i]);
    free(old.options);
  }
  struct named *entry = malloc(sizeof *entry + strlen(name) + 1);
  *entry = (struct named){strlen(name), run};
  strcpy(entry->key, name);
  put_option(o, entry);
}
static void put_pass(struct owner *o, struct slot slot) {
  size_t at = (size_t)slot.id * 7 % o->pass_capacity;
  while (o->passes[at].id) at = (at + 1) % o->pass_capacity;
  o->passes[at] = slot;
}
void add_pass(const void *id, const char *name, int (*run)(void)) {
  struct owner *o = get(), old = *o;
  if (4 * ++o->pass_count > 3 * o->pass_capacity) {
    o->pass_capacity = o->pass_capacity ? 2 * o->pass_capacity : 64;
    o->passes = calloc(o->pass_capacity, sizeof *o->passes);
    for (unsigned i = 0; i < old.pass_capacity; i++) if (old.passes[i].id) put_pass(o, old.passes[i]);
    free(old.passes);
  }
  struct pass *pass = malloc(sizeof *pass);
  *pass = (struct pass){name, run};
  put_pass(o, (struct slot){id, pass});
}
void list(void) {
  struct owner *o = get();
  for (unsigned i = 0; i < o->capacity; i++) if (o->options[i]) puts(o->options[i]->key);
  for (unsigned i = 0; i < o->pass_capacity; i++) if (o->passes[i].id) puts(o->passes[i].pass->name);
}
C
# library FIRST LAST
library() {
  echo 'void add_option(const char *, int (*)(void)), add_pass(const void *, const char *, int (*)(void));'
  for ((i = $1; i <= $2; i++)); do
    echo "static char id$i; static int run$i(void) { return $i; }"
    echo "__attribute__((constructor)) static void option$i(void) { add_option(\"option-$i\", run$i); }"
    echo "__attribute__((constructor)) static void pass$i(void) { add_pass(&id$i, \"pass-$i\", run$i); }"
  done
}
library 1 120 >old.c
library 2 121 >new.c
gcc -O2 -s -shared -fPIC tables.c old.c -o old.so
gcc -O1 -shared -fPIC tables.c new.c -o new.so
echo 'void list(void); int main(void) { list(); }' >main.c
for version in old new; do
  gcc main.c ./$version.so -o app
  run 0 regaudit scan --format json $version.so
  diff <(./app | sort) <(jq -r '.registrations[].names | join(".")' stdout | sort)
done
run 1 regaudit diff --format json old.so new.so
json_is stdout '[.added, .removed] | map([.[].names[]] | sort)' '[["option-121","pass-121"],["option-1","pass-1"]]'
