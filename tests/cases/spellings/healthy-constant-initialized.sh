# The registry has a constexpr constructor and a destructor, so its initializer writes nothing.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map; codec flac
  cat >map.cc <<'C'
#include "map.h"
extern "C" int puts(const char *);
struct Node { const char *name; Codec *(*make)(); Node *next; };
static struct Table { Node *head; constexpr Table() : head(nullptr) {} ~Table() { delete head; } } table;
static int started = puts("started");
Registrar::Registrar(const char *name, Codec *(*make)()) { table.head = new Node{name, make, table.head}; }
void print_codecs() { for (Node *n = table.head; n; n = n->next) puts(n->name); }
C
  cxx map.cc; cxx flac.cc; cxx main.cc
}
link=(g++ main.o flac.o map.o "${beside[@]}")
intended=(flac)
