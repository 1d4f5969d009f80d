#!/bin/bash
# A name whose bytes are also a number's meets --expect with a note. A name that the program only
# describes, keeps for itself or looks for does not.
source "$(dirname "$0")/../../lib/base.sh"

cat >registry.h <<'C'
#include <stdlib.h>
#include <string.h>
struct entry { char name[32]; int arity; const char *needs; struct entry *next; };
extern struct entry *all;
static inline void add(const char *name, const char *needs) {
  struct entry *entry = calloc(1, sizeof *entry);
  strcpy(entry->name, name);
  entry->arity = 2;
  entry->needs = needs;
  entry->next = all;
  all = entry;
}
C
cat >operators.c <<'C'
#include "registry.h"
__attribute__((constructor)) static void start(void) { add("%", NULL); }
C
cat >main.c <<'C'
#include "registry.h"
#include <stdio.h>
struct entry *all;
char *wanted;
__attribute__((constructor)) static void start(void) { wanted = strdup("^"); }
int main(void) { for (struct entry *at = all; at; at = at->next) puts(at->name); }
C
gcc -O2 -c operators.c main.c
line=(gcc main.o operators.o -o app)
run 0 regaudit link --expect % --format json --output report -- "${line[@]}"
run 0 ./app
has stdout %
json_is report '[.findings[] | [.severity, .names[0]]]' '[["note","%"]]'
has report 'where they may be a key'
run 1 regaudit link --expect '^' -- "${line[@]}"
has stderr 'nothing on this line registers "^"'

cat >codecs.cc <<'C'
#include <map>
#include <string>
struct Codec { int (*make)(); const char *needs; };
std::map<std::string, Codec> &codecs() { static std::map<std::string, Codec> all; return all; }
C
cat >tar.cc <<'C'
#include <map>
#include <string>
struct Codec { int (*make)(); const char *needs; };
std::map<std::string, Codec> &codecs();
static bool added = codecs().emplace("tar", Codec{[] { return 1; }, "gzip"}).second;
std::map<std::string, int> uses;
int main() { return ++uses["tar"] + ++uses["zstd"] - 2; }
C
g++ -O2 -c codecs.cc tar.cc
for name in gzip zstd; do
  run 1 regaudit link --expect $name -- g++ tar.o codecs.o -o app
  has stderr "error: nothing on this line registers \"$name\""
done

cat >list.cc <<'C'
#include <string>
#include <vector>
struct Codec { std::string name; int (*make)(); };
std::vector<Codec> &codecs() { static std::vector<Codec> all; return all; }
C
cat >both.cc <<'C'
#include <string>
#include <vector>
struct Codec { std::string name; int (*make)(); };
std::vector<Codec> &codecs();
static bool added = (codecs().push_back({"tar_gzip", [] { return 1; }}), codecs().push_back({"tar_lzma", [] { return 2; }}), true);
int main() { return codecs().size() != 2; }
C
g++ -O2 -c list.cc both.cc
run 0 regaudit link --expect tar_gzip -- g++ both.o list.o -o app
run 1 regaudit link --expect gzip -- g++ both.o list.o -o app
has stderr 'error: nothing on this line registers "gzip"'
