#!/bin/bash
# Ways of registering that are easy to miss. In each, the name reported as lost is the one that the
# program prints when the registrar is linked.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs gcc g++ clang aarch64-linux-gnu-gcc

cat >registry.h <<'C'
#include <wchar.h>
struct Driver { int version; const char *help_url, *name; int (*probe)(void); struct Driver *next; };
struct Codec { int version; const char *name; long flags; int (*decode)(void); };
struct Tagged { int version; char name[20]; int (*run)(void); };
void add_tagged(const struct Tagged *entry);
void add_driver(struct Driver *driver);
void remove_driver(struct Driver *driver);
void add_by_value(struct Codec codec);
void add_printed(const char *name, int (*run)(void));
void add_folded(const char *name, int (*run)(void));
void add_wide(const wchar_t *name, int (*run)(void));
C
cat >registry.c <<'C'
#include "registry.h"
#include <stdio.h>
#include <stdlib.h>
struct Slot { char name[32]; int (*run)(void); };
static struct Driver *drivers;
static struct Codec codecs[4];
static struct Slot *printed, folded[4];
static struct { const wchar_t *name; int (*run)(void); } wide[4];
static int codec_count, printed_count, folded_count, wide_count;
void add_driver(struct Driver *driver) { driver->next = drivers; drivers = driver; }
void remove_driver(struct Driver *driver) { drivers = driver->next; }
static struct Tagged tagged;
void add_tagged(const struct Tagged *entry) { tagged = *entry; }
void add_by_value(struct Codec codec) { codecs[codec_count++] = codec; }
void add_printed(const char *name, int (*run)(void)) {
  printed = realloc(printed, (printed_count + 1) * sizeof *printed);
  snprintf(printed[printed_count].name, 32, "%s", name);
  printed[printed_count++].run = run;
}
void add_folded(const char *name, int (*run)(void)) {
  for (int i = 0; name[i] && i < 31; i++)
    folded[folded_count].name[i] = name[i] | 32;
  folded[folded_count++].run = run;
}
void add_wide(const wchar_t *name, int (*run)(void)) { wide[wide_count].name = name; wide[wide_count++].run = run; }
int main(void) {
  if (drivers && drivers->probe()) puts(drivers->name);
  if (tagged.run && tagged.run()) puts(tagged.name);
  if (codec_count && codecs[0].decode()) puts(codecs[0].name);
  if (printed_count && printed->run()) puts(printed->name);
  if (folded_count && folded->run()) puts(folded->name);
  if (wide_count && wide->run()) printf("%ls\n", wide->name);
}
C

# registrar NAME STATEMENT [DECLARATIONS]
registrar() {
  printf '%s\n' '#include "registry.h"' 'static int run(void) { return 1; }' "${3:-}" \
    "__attribute__((constructor)) static void start(void) { $2; }" >"$1.c"
}
registrar removable 'add_driver(&me)' 'static struct Driver me = {1, 0, "removable", run};
  __attribute__((destructor)) static void stop(void) { remove_driver(&me); }'
registrar by_value 'add_by_value((struct Codec){1, "by_value", 0, run})'
registrar after_number 'add_tagged(&me)' 'static const struct Tagged me = {1, "after_number", run};'
registrar printed 'add_printed("printed", run)'
registrar folded 'add_folded("folded", run)'
registrar wide 'add_wide(L"wide", run)'
objects=(removable.o by_value.o after_number.o printed.o folded.o wide.o)

for compiler in "gcc -O2" "clang -O0"; do
  $compiler -c registry.c "${objects[@]/%.o/.c}"
  gcc registry.o "${objects[@]}" -o whole
  ./whole | sort >registered
  [ "$(wc -l <registered)" = ${#objects[@]} ] || fail "the program registers $(xargs <registered)"
  rm -f libidioms.a
  ar rcs libidioms.a "${objects[@]}"
  run 0 regaudit link --dry-run --format json -- gcc registry.o libidioms.a -o app
  jq -r '.findings[] | select(.severity == "warning") | .names[]' stderr | sort >lost
  diff registered lost || fail "with $compiler"
done

# At -Os, gcc builds a std::string in place and leaves only the copying to the library.
cat >keyed.cc <<'C'
#include <string>
#include <unordered_map>
std::unordered_map<std::string, int (*)()> *table;
extern "C" void add_printed(const char *name, int (*run)()) { table->emplace(name, run); }
C
g++ -Os -c keyed.cc
run 0 regaudit scan --format json keyed.o printed.o
json_is stdout '[.registrations[].names]' '[["printed"]]'

# A lock-free list, with each of the three ways that AArch64 has to swap a pointer.
cat >head.c <<'C'
#include "registry.h"
struct Driver *head;
int main(void) { return head->probe(); }
C
registrar compared 'while (!__atomic_compare_exchange_n(&head, &me.next, &me, 1, 5, 5))' \
  'extern struct Driver *head; static struct Driver me = {1, 0, "compared", run};'
registrar swapped 'me.next = __atomic_exchange_n(&head, &me, 5)' \
  'extern struct Driver *head; static struct Driver me = {1, 0, "swapped", run};'
for atomics in -moutline-atomics -mno-outline-atomics -march=armv8.1-a; do
  aarch64-linux-gnu-gcc -O2 "$atomics" -c head.c compared.c swapped.c
  rm -f libatomic-list.a
  ar rcs libatomic-list.a compared.o swapped.o
  run 0 regaudit link --dry-run --format json -- aarch64-linux-gnu-gcc head.o libatomic-list.a -o app
  json_is stderr '[.findings[] | [.severity] + .names]' '[["warning","compared"],["warning","swapped"]]'
done
