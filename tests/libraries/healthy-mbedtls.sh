# Mbed TLS finds a digest by its name, in a static program under mold.
build() {
  cat >main.c <<'C'
#include <mbedtls/md.h>
int main(void) { return !mbedtls_md_info_from_string("SHA256"); }
C
  gcc -O1 -c main.c
}
link=(gcc -static -fuse-ld=mold main.o -lmbedcrypto -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
