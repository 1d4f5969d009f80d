#!/bin/bash
# scan lists what archives, stripped libraries, programs and folders register.
source "$(dirname "$0")/../../lib/base.sh"
source "$top/tests/lib/registries.sh"

write_list
for name in uart spi i2c; do driver $name; done
cat >mention.c <<'C'
int puts(const char *);
__attribute__((constructor)) static void start(void) { puts("modem"); }
C
c -fPIC list.c uart.c spi.c i2c.c mention.c main.c
mkdir -p tree/deep
ar rc tree/libuart.a uart.o list.o mention.o
shared spi -s -Wl,-z,pack-relative-relocs spi.o
readelf -d libspi.so | grep RELR >/dev/null || fail 'no RELR'
mv libspi.so tree/deep/libspi.so.1
ln -s libspi.so.1 tree/deep/libspi.so
ln -s .. tree/deep/loop
gcc -s -no-pie main.o list.o i2c.o -o tree/app
cp main.c tree

run 0 regaudit scan --format json tree
json_is stdout '[.registrations[] | [.file, .names[0], .kept]]' \
  '[["tree/app","i2c",true],["tree/deep/libspi.so.1","spi",true],["tree/libuart.a","uart",false]]'
is_empty stderr

run 0 regaudit scan tree
has stdout 'driver_add: 2 registrations'
has stdout 'tree/libuart.a: 1 member'

run 0 regaudit scan --name 's?i' --name 'u*' tree
lacks stdout i2c
has stdout '"spi"'
has stdout '"uart"'
run 1 regaudit scan --name modem tree

# The registry itself may be hidden in the stripped library.
write_slots
slot blur
cxx -fPIC -fvisibility=hidden blur.cc
shared blur -s blur.o
run 0 regaudit scan --name blur libblur.so

run 1 regaudit scan --fail-on warning list.c
has stdout incomplete-audit
run 2 regaudit scan absent
has stderr 'cannot read absent'
