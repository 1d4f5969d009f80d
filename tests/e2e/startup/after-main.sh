#!/bin/bash
# What is registered or counted once main has started: it meets --expect, a function that nobody
# calls is named, and a counter that hidden visibility doubles is found.
source "$(dirname "$0")/../../lib/base.sh"

cat >registry.c <<'C'
#include <string.h>
static struct { const char *name; int (*make)(void); } all[16];
static int count;
void add(const char *name, int (*make)(void)) { all[count].name = name; all[count++].make = make; }
int has(const char *name) { for (int i = 0; i < count; i++) if (!strcmp(all[i].name, name)) return 1; return 0; }
C
for name in gzip brotli lzma; do
  printf '%s\n' 'void add(const char *, int (*)(void));' 'static int make(void) { return 1; }' \
    "void set_up_$name(void) { add(\"$name\", make); }" >$name.c
done
cat >main.c <<'C'
#include <stdio.h>
void set_up_gzip(void), set_up_lzma(void);
int has(const char *);
int main(int argc, char **argv) {
  if (!argv[0][0]) return 2;
  set_up_gzip();
  if (argc > 1) set_up_lzma();
  return !has("gzip") || has("brotli");
}
C
gcc -O2 -c registry.c gzip.c brotli.c lzma.c main.c
ar rc libcodecs.a registry.o gzip.o brotli.o lzma.o
line=(gcc main.o libcodecs.a -o app)

run 0 regaudit link --expect gzip --expect lzma --format json --output report -- "${line[@]}"
./app
json_is report '[.findings[] | [.severity, .names[0]]]' '[["note","gzip"],["note","lzma"]]'
run 1 regaudit link --expect brotli -- "${line[@]}"
has stderr 'set_up_brotli in libcodecs.a(brotli.o) would register it, but nothing calls that'
lacks stderr 'no linker flag can help'
run 1 regaudit link --expect zstd -- "${line[@]}"
has stderr 'no linker flag can help'

# why gives the same account.
run 0 regaudit why gzip -- "${line[@]}"
has stdout '"gzip" is registered, but not at start-up'
has stdout 'once main has started'
"${line[@]}"
run 0 regaudit why lzma --format json ./app
json_is stdout '[.status, .absence.kind, .findings]' '["kept","late",[]]'
run 1 regaudit why "Unknown codec: 'brotli'" --format json -- "${line[@]}"
json_is stdout '[.status, .absence.kind]' '["missing","uncalled"]'
has stdout 'set_up_brotli in libcodecs.a(brotli.o) would register it'

# An initializer that cannot be followed may register anything.
cat >unknown.c <<'C'
#include <unistd.h>
void add(const char *, int (*)(void));
__attribute__((constructor)) static void start(void) { if (fork() == 0) _exit(0); }
C
gcc -O2 -c unknown.c
run 1 regaudit link --expect zstd -- "${line[@]}" unknown.o
has stderr 'could not tell whether anything on this line registers "zstd"'
lacks stderr 'no linker flag can help'
run 1 regaudit why zstd -- "${line[@]}" unknown.o
has stdout '"zstd" may or may not be registered'
lacks stdout 'no linker flag can help'

cat >ids.h <<'C'
inline int next_id() { static int next; return next++; }
template <class T> int id_of() { static const int id = next_id(); return id; }
inline void count_call() { static int calls; ++calls; }
__attribute__((visibility("default"))) int id_in_library(), idle();
C
printf '%s\n' '#include "ids.h"' 'int id_in_library() { count_call(); return id_of<char>(); }' \
  'int idle() { return 1; }' >library.cc
printf '%s\n' '#include "ids.h"' 'int main() { count_call(); return id_of<int>() == OTHER(); }' >user.cc
check_counter() { # VISIBILITY FUNCTION STATUS FINDINGS
  g++ -O2 -fPIC -shared -fvisibility="$1" library.cc -o libids.so
  g++ -O2 -c -fvisibility="$1" -DOTHER="$2" user.cc
  run 0 regaudit link --format json --output report -- g++ user.o ./libids.so -o app
  run "$3" ./app
  json_is report '[.findings[] | [.rule, .severity, .registry]]' "$4"
}
check_counter hidden id_in_library 1 '[["split-registry","warning","next_id()::next"]]'
check_counter hidden idle 0 '[["split-registry","note","next_id()::next"]]'
check_counter default id_in_library 0 '[]'
