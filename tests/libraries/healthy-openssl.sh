# OpenSSL makes a context and finds a digest by name.
build() {
  cat >main.c <<'C'
#include <openssl/ssl.h>
int main(void) { return !SSL_CTX_new(TLS_method()) || !EVP_get_digestbyname("sha256"); }
C
  gcc -O1 -c main.c
}
link=(gcc -static main.o -lssl -lcrypto -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
