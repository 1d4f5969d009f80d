# An embedded Python runs a line, under mold.
build() {
  cat >main.c <<'C'
#include <python3.11/Python.h>
int main(void) { Py_Initialize(); return PyRun_SimpleString("print(6 * 7)"); }
C
  gcc -O1 -c main.c
}
link=(gcc -no-pie -fuse-ld=mold main.o -Wl,-Bstatic -lpython3.11 -Wl,-Bdynamic -lexpat -lz -lm -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
