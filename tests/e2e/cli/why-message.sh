#!/bin/bash
# `regaudit why` takes what a program printed, and finds the name or the registry behind it.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs gcc g++

cat >registry.h <<'C'
struct entry { const char *name; int (*run)(void); struct entry *next; };
void codec_add(struct entry *), option_add(struct entry *);
struct entry *codec_find(const char *), *option_find(const char *);
int filter_count(void);
#define ENTRY(kind, word) \
  static int run_##word(void) { return sizeof #word; } \
  static struct entry entry_##word = {#word, run_##word, 0}; \
  __attribute__((constructor)) static void add_##word(void) { kind##_add(&entry_##word); }
C
cat >registry.c <<'C'
#include <string.h>
#include "registry.h"
#define REGISTRY(kind) \
  static struct entry *kind##s; \
  void kind##_add(struct entry *e) { e->next = kind##s; kind##s = e; } \
  struct entry *kind##_find(const char *name) { \
    struct entry *e = kind##s; \
    while (e && name && strcmp(e->name, name)) e = e->next; \
    return e; \
  }
REGISTRY(codec) REGISTRY(option)
C
cat >main.c <<'C'
#include <stdio.h>
#include "registry.h"
ENTRY(codec, raw) ENTRY(option, lzma)
void quoted(const char *name) { if (!codec_find(name)) printf("Unknown codec: '%s' (try raw)\n", name); }
void bare(const char *name) { if (!codec_find(name)) printf("12:00 cannot decode %s with this config\n", name); }
void nameless(void) { if (!codec_find("zstd")) puts("The best format is unavailable"); }
void unrelated(void) { puts("The disk is full"); }
int main(int count, char **words) {
  if (count == 1) nameless(), unrelated();
  else quoted(words[1]), bare(words[1]);
}
C
for entry in codec,gzip codec,lzma option,config; do
  printf '#include "registry.h"\nENTRY(%s)\n' $entry >"${entry#*,}.c"
done
gcc -c ./*.c
ar rcs libk.a registry.o gzip.o lzma.o config.o
link=(gcc main.o libk.a -o app)
"${link[@]}"

# about STATUS ANSWER MESSAGE: the subject, name and status, from the link.
about() {
  run "$1" regaudit why --format json "$3" -- "${link[@]}"
  json_is stdout '[.subject, (if .name == .message.text then "-" else .name end), .status] | join(" ")' "\"$2\""
}
said() { ./app "${@:2}" | sed -n "$1p"; }

# The name is neither one that the message suggests, nor an everyday word of another registry.
about 1 'registration gzip lost' "$(said 1 gzip)"
json_is stdout '.message | [.function, .file, .entries]' '["quoted","main.o",["raw"]]'
json_is stdout '.fixed_command != null' true
about 1 'registration gzip lost' "$(said 2 gzip)"
about 1 'registration gzip lost' $' E0101 main.c:4] Unknown codec: \xe2\x80\x98gzip\xe2\x80\x99\r\n'
about 1 'registration gzip-fast missing' "$(said 1 gzip-fast)"
about 1 'registration brotli missing' "$(said 2 brotli)"
about 0 'registration raw kept' "Unknown codec: 'raw'"
about 1 'registration gzip lost' "as I recall, it couldn't find gzip"

# An option of the same name does not make up for the codec.
about 1 'registration lzma lost' "$(said 1 lzma)"
json_is stdout '[.places[].member, .fixed_command != null]' '["lzma.o",true]'

about 1 'registry - lost' "$(said 1)"
json_is stdout '[.places[].name]' '["gzip","lzma"]'
run 1 regaudit why "$(said 2)" app
has stdout '"The disk is full" may come from'
has stdout 'code 3 calls away reads'
about 1 'message - missing' 'The moon is full'
json_is stdout .message.file null
run 1 regaudit why "$(said 1)" app
has stdout 'comes from a registry that lacks some entries'
has stdout './libk.a(gzip.o)'
run 2 regaudit why "$(printf 'long %.0s' {1..4000})" app
has stderr 'longer than the limit'
run 1 regaudit why $'Unknown codec: \e[2J\e[31m and more' app
lacks stdout $'\e'

# An empty registry in a stripped library. The text is whole, cut into constants, or thrown from a
# cold part or a helper.
cp "$top"/samples/wheel/*.{h,cc} .
cat >>framework.cc <<'C'
#include <stdexcept>
SessionFactory *Thrown() {
  if (Factories().empty()) throw std::runtime_error("There is no way to open a session");
  return Factories().begin()->second;
}
[[noreturn, gnu::noinline]] static void Refuse() { throw std::runtime_error("Sessions are not supported"); }
SessionFactory *Helped() { return Factories().empty() ? Refuse(), nullptr : Factories().begin()->second; }
C
rm libk.a
g++ -c main.cc
g++ -O2 -s -shared -fPIC direct_session.cc -o libsession.so
for level in -O0 -O2; do
  g++ $level -s -shared -fPIC framework.cc -o libframework.so
  g++ main.o -L. -lframework -Wl,-rpath,"$PWD" -o app
  for message in "$(./app)" 'what():  There is no way to open a session' 'Sessions are not supported'; do
    run 1 regaudit why "$message" app
    has stdout 'from a registry that is empty'
    has stdout 'registers "DIRECT_SESSION"'
    has stdout './libsession.so registers it'
  done
done

# The fix is checked, and then the message has no cause any more.
run 1 regaudit why --format json "$(./app)" -- g++ main.o -L. -lframework -Wl,-rpath,"$PWD" -o app
mapfile -t mended < <(jq -r '.fixed_command[]' stdout)
"${mended[@]}"
[ "$(./app)" = DIRECT_SESSION ] || fail 'the fix does not work'
run 0 regaudit why 'No session factory registered' app
has stdout 'which holds "DIRECT_SESSION"'

# A program at fixed addresses, and a table in a section.
cat >table.c <<'C'
#include <stdio.h>
struct command { const char *name; int (*run)(void); };
#ifdef ENTRY
static int status(void) { return 0; }
__attribute__((section("commands"), used)) static const struct command entry = {"status", status};
#else
extern const struct command __start_commands[] __attribute__((weak)), __stop_commands[] __attribute__((weak));
int main(void) { return __stop_commands - __start_commands ? __start_commands->run() : puts("There are no commands"); }
#endif
C
gcc -O2 -c table.c
gcc -O2 -c table.c -DENTRY -o status.o
ar rcs libtable.a status.o
link=(gcc table.o libtable.a -o app)
about 1 'registry - lost' 'There are no commands'
gcc -O2 -fno-pie -no-pie main.c registry.c -o app
ar rcs libk.a gzip.o
run 1 regaudit why "$(said 1)" app
has stdout 'which holds "raw"'

# A stripped program shares no symbol with its archives, which then are only leads.
strip app
run 1 regaudit why "$(said 1)" app
has stdout '"gzip"  ./libk.a(gzip.o)'
run 1 regaudit why "$(said 2 gzip)" app
has stdout '"gzip" is not registered'
