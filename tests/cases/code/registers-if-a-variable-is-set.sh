# A tracer registers only if an environment variable asks for it, after another has been looked up.
build() {
  cat >main.c <<'C'
#include <stdio.h>
static const char *names[4];
static int (*hooks[4])(void), count;
void add_hook(const char *name, int (*hook)(void)) { names[count] = name, hooks[count++] = hook; }
int main(void) { for (int i = 0; i < count; i++) if (hooks[i]()) puts(names[i]); }
C
  cat >tracer.c <<'C'
#include <stdlib.h>
void add_hook(const char *name, int (*hook)(void));
static int trace(void) { return 1; }
__attribute__((constructor)) static void start(void) {
  if (!getenv("APP_QUIET") && getenv("APP_TRACE")) add_hook("Tracer", trace);
}
C
  gcc -O2 -c main.c tracer.c
  ar rcs libmine.a tracer.o
}
link=(gcc main.o libmine.a -o app)
observe() { APP_TRACE=yes ./app; }
intended=(Tracer)
