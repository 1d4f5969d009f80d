#!/bin/bash
# A name in a module that does not load, or in a library that only such a module needs: `why` and
# --expect blame the dlopen, and not the linker.
source "$(dirname "$0")/../../lib/base.sh"

cat >core.c <<'C'
#include <stdio.h>
static struct { const char *name; int (*open)(void); } all[8];
static int count;
void codec_add(const char *name, int (*open)(void)) { all[count].name = name; all[count++].open = open; }
void codec_list(void) { for (int i = 0; i < count; i++) puts(all[i].name); }
C
cat >host.c <<'C'
#include <dlfcn.h>
void codec_list(void);
int main(void) { dlopen("./flac.so", RTLD_NOW); codec_list(); }
C
for name in flac ogg; do
  printf '%s\n' 'void codec_add(const char *, int (*)(void));' 'static int open(void) { return 1; }' \
    "__attribute__((constructor)) static void start(void) { codec_add(\"$name\", open); }" >$name.c
done
gcc -c core.c host.c
gcc -shared -fPIC ogg.c -o libogg.so
gcc -shared -fPIC flac.c -Wl,--no-as-needed,-rpath,"$PWD" -L. -logg -o flac.so
line=(gcc host.o core.o -o app)
"${line[@]}"
run 0 ./app
is_empty stdout

for name in flac ogg; do
  run 1 regaudit why $name --load ./flac.so -- "${line[@]}"
  has stdout 'because dlopen will fail on ./flac.so'
  has stdout '-Wl,--export-dynamic-symbol=codec_add'
  lacks stdout 'the linker leaves'
  run 1 regaudit link --dry-run --expect $name --load ./flac.so -- "${line[@]}"
  has stderr 'error: dlopen will fail'
done

"${line[@]}" -Wl,--export-dynamic-symbol=codec_add
run 0 ./app
has stdout flac
has stdout ogg
run 0 regaudit why ogg --load ./flac.so ./app
