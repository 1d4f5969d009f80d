# libxml2 encodings that register themselves.
build() {
  cat >main.c <<'C'
#include <libxml/encoding.h>
#include <stdio.h>
int main(void) {
  if (xmlFindCharEncodingHandler("Alpha")) puts("Alpha");
  if (xmlFindCharEncodingHandler("Beta")) puts("Beta");
}
C
  for name in Alpha Beta; do
    cat >$name.c <<C
#include <libxml/encoding.h>
static int convert(unsigned char *out, int *room, const unsigned char *in, int *size) { return *room = *size = 0; }
__attribute__((constructor)) static void start(void) { xmlNewCharEncodingHandler("$name", convert, convert); }
C
  done
  gcc -O1 -I/usr/include/libxml2 -c main.c Alpha.c Beta.c
  ar rcs libmine.a Beta.o
}
link=(gcc main.o Alpha.o libmine.a -lxml2 -o app)
intended=(Alpha Beta)
