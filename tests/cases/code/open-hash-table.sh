# An open hash table keeps its hashes behind its pointers, and hangs from a singleton that is made on
# demand and put on a list of things to delete. Its first entry alone shows no pattern.
build() {
  cat >main.c <<'C'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct node { int (*run)(void); char name[]; };
struct table { struct node **slots; unsigned size; };
struct managed { struct table *table; void (*destroy)(void *); struct managed *next; };
static struct managed *managed, tools;
static void destroy(void *table) { free(table); }
void add_tool(const char *name, int (*run)(void)) {
  if (!tools.table) {
    tools = (struct managed){calloc(1, sizeof(struct table)), destroy, managed};
    managed = &tools;
    *tools.table = (struct table){calloc(16, sizeof(struct node *) + sizeof(unsigned)), 16};
  }
  unsigned hash = 5381, at;
  for (const char *c = name; *c; c++) hash = hash * 33 + *c;
  for (at = hash % 16; tools.table->slots[at]; at = (at + 1) % 16) {}
  struct node *node = tools.table->slots[at] = malloc(sizeof *node + strlen(name) + 1);
  node->run = run;
  strcpy(node->name, name);
  ((unsigned *)(tools.table->slots + 16))[at] = hash;
}
int main(void) {
  for (int i = 0; i < 16; i++) if (tools.table->slots[i]) puts(tools.table->slots[i]->name);
  for (struct managed *m = managed; m; m = m->next) m->destroy(m->table);
}
C
  for name in Alpha Gamma Beta; do
    cat >$name.c <<C
void add_tool(const char *, int (*)(void));
static int run(void) { return sizeof "$name"; }
__attribute__((constructor)) static void add_$name(void) { add_tool("$name", run); }
C
  done
  gcc -w -c main.c Alpha.c Beta.c Gamma.c
  ar rcs libmine.a Beta.o
}
link=(gcc main.o Alpha.o Gamma.o libmine.a -o app)
intended=(Alpha Beta Gamma)
