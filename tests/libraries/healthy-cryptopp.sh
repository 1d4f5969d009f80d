# Crypto++ hashes a word.
build() {
  cat >main.cc <<'C'
#include <cryptopp/sha.h>
int main() { unsigned char sum[32]; CryptoPP::SHA256().CalculateDigest(sum, (const unsigned char *)"abc", 3); return sum[0] != 0xba; }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -lcrypto++ -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
