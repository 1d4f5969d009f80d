# shellcheck shell=bash
# What the cases in tests/cases/spellings share: compilers that tests/tools/spellings can vary, and three
# kinds of registry. Each registry prints a name only if it holds it exactly once.
read -ra spelling <<<"${SPELLING:-gcc -O2}"

# c and cxx compile one file at a time; a SPELLING such as "clang -O0 -fno-pic" yields to their words.
c() { ${LAUNCHER:-} "${spelling[@]}" -c "$@"; }
cxx() { ${LAUNCHER:-} "${spelling[@]}" -std=c++17 -c "$@"; }

# shared NAME WORD...: links libNAME.so, and strips it if STRIP_LIBRARIES is set.
shared() { g++ -shared ${STRIP_LIBRARIES:+-s} -o "lib$1.so" "${@:2}"; }

# shellcheck disable=SC2016,SC2034
beside=(-no-pie -L. '-Wl,-rpath,$ORIGIN' -o app)

observe() { ./app | sort | uniq -u; }

# A list in C: list.h, list.c and main.c. `driver NAME` writes NAME.c.
write_list() {
  cat >list.h <<'C'
struct driver { const char *name; int (*probe)(int); struct driver *next; };
void driver_add(struct driver *driver);
struct driver *driver_first(void);
C
  cat >list.c <<'C'
#include "list.h"
static struct driver *head;
void driver_add(struct driver *driver) { driver->next = head; head = driver; }
struct driver *driver_first(void) { return head; }
C
  cat >main.c <<'C'
#include "list.h"
int puts(const char *);
int main(void) { for (struct driver *d = driver_first(); d; d = d->next) puts(d->name); }
C
}

driver() {
  cat >"$1.c" <<C
#include "list.h"
static int probe(int id) { return id * 7 == ${#1}; }
static struct driver self = {"$1", probe, 0};
__attribute__((constructor)) static void start(void) { driver_add(&self); }
C
}

# A map in C++: map.h, map.cc and main.cc. The argument defines `table()`, or `table` as a macro.
# `codec NAME` writes NAME.cc.
# shellcheck disable=SC2120
write_map() {
  cat >map.h <<'C'
struct Codec { virtual ~Codec() {} virtual int run(int) = 0; };
struct Registrar { Registrar(const char *name, Codec *(*make)()); };
void print_codecs();
C
  cat >map.cc <<C
#include "map.h"
#include <map>
#include <string_view>
extern "C" int puts(const char *);
using Table = std::multimap<std::string_view, Codec *(*)()>;
${1:-"static Table &table() { static Table t; return t; }"}
Registrar::Registrar(const char *name, Codec *(*make)()) { table().emplace(name, make); }
void print_codecs() { for (auto &entry : table()) puts(entry.first.data()); }
C
  printf '#include "map.h"\nint main() { print_codecs(); }\n' >main.cc
}

codec() {
  cat >"$1.cc" <<C
#include "map.h"
namespace { struct Impl : Codec { int run(int x) override { return x * ${#1}; } }; }
static Registrar registrar ${2:-}("$1", []() -> Codec * { return new Impl; });
C
}

# An array that lives in a header: slots.h and main.cc. `slot NAME` writes NAME.cc.
write_slots() {
  cat >slots.h <<'C'
struct Slots {
  struct { const char *name; int (*run)(int); } all[16];
  int count;
  static Slots &get() { static Slots slots; return slots; }
  bool add(const char *name, int (*run)(int)) { all[count++] = {name, run}; return true; }
};
C
  cat >main.cc <<'C'
#include "slots.h"
extern "C" int puts(const char *);
int main() { for (int i = 0; i < Slots::get().count; i++) puts(Slots::get().all[i].name); }
C
}

slot() {
  cat >"$1.cc" <<C
#include "slots.h"
static bool added = Slots::get().add("$1", [](int x) { return x * ${#1}; });
C
}
