# libxml2 parses a document.
build() {
  cat >main.c <<'C'
#include <libxml/parser.h>
int main(void) { return !xmlReadMemory("<a/>", 4, "a.xml", 0, 0); }
C
  gcc -O1 -I/usr/include/libxml2 -c main.c
}
link=(gcc -static main.o -lxml2 -licuuc -licudata -lz -llzma -lstdc++ -lm -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
