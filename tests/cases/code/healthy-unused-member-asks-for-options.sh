# An unused member has another register its options, for the sake of its own function.
build() {
  cat >option.h <<'C'
struct option { const char *name; int (*parse)(const char *); struct option *next; };
void add_option(struct option *, const char *name);
int add_codegen_options(void);
const char *chosen_processor(void);
C
  cat >main.c <<'C'
#include "option.h"
#include <stdio.h>
static struct option *options, help;
static int parse(const char *text) { return *text; }
void add_option(struct option *o, const char *name) { *o = (struct option){name, parse, options}; options = o; }
int main(void) { add_option(&help, "help"); for (struct option *o = options; o; o = o->next) puts(o->name); }
C
  cat >options.c <<'C'
#include "option.h"
static struct option processor;
int add_codegen_options(void) { add_option(&processor, "processor"); return 1; }
const char *chosen_processor(void) { return processor.name; }
C
  cat >compile.c <<'C'
#include "option.h"
__attribute__((constructor)) static void prepare(void) { add_codegen_options(); }
int compile(void) { return *chosen_processor(); }
C
  gcc -w -c main.c options.c compile.c
  ar rcs libmine.a compile.o options.o
}
link=(gcc main.o libmine.a -o app)
intended=(help)
