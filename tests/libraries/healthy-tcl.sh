# Tcl evaluates an expression, in a static program.
build() {
  cat >main.c <<'C'
#include <tcl8.6/tcl.h>
int main(void) { return Tcl_Eval(Tcl_CreateInterp(), "expr 6 * 7"); }
C
  gcc -O1 -c main.c
}
link=(gcc -static main.o -ltcl8.6 -lz -lm -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
