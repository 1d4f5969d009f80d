#!/bin/bash
# A debug link that is damaged, or that names a pipe or a device, costs the source line and no more.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/registries.sh
source "$top/tests/lib/registries.sh"
needs gcc objcopy

write_list
driver codec
gcc -g -fPIC -shared codec.c list.c -o whole.so
mkdir .debug
mkfifo pipe .debug/below
ln -s /dev/zero device
for link in 'pipe\0\0\0\0CRC.' 'below\0\0\0CRC.' 'device\0\0CRC.' '.debug/../pipe\0\0CRC.' \
  'no checksum\0' 'no end at all'; do
  printf %b "$link" >section
  objcopy --strip-debug --add-section .gnu_debuglink=section whole.so split.so
  run 0 timeout 60 regaudit scan split.so
  has stdout '"codec"'
  lacks stdout codec.c
done

objcopy --only-keep-debug whole.so .debug/split.debug
objcopy --strip-debug --add-gnu-debuglink=.debug/split.debug whole.so split.so
run 0 regaudit scan split.so
has stdout codec.c:

# The debug file can name one more, where some of its strings are said to be.
gcc -g -fPIC -dA -S codec.c
sed -i '/(DW_FORM_strp)/s/0xe/0x1f21/' codec.s
gcc -fPIC -shared codec.s list.c -o whole.so
objcopy --only-keep-debug whole.so plain.debug
for name in pipe below ./device .debug/../pipe; do
  printf '%s\0a build id of twenty' "$name" >section
  objcopy --add-section .gnu_debugaltlink=section plain.debug shares.debug
  objcopy --strip-debug --add-gnu-debuglink=shares.debug whole.so split.so
  run 0 timeout 60 regaudit scan split.so
  has stdout '"codec"'
done
