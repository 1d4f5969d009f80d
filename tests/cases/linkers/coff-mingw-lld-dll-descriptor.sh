# DLLs stand on lld's line themselves, where -u does not reach them. One registers a descriptor beside a small API.
# Two others register only a setting of their API, or a hook for its state, and lose nothing by being left out.
build() {
  cat > codec.h <<'C'
struct codec { const char *name; struct codec *next; int (*run)(void); int setting; };
void codec_add(struct codec *codec);
struct codec *codec_first(void);
#define ENROL(codec) __attribute__((constructor)) static void enrol(void) { codec_add(&codec); }
C
  unit() { printf '%s\n' '#include "codec.h"' "${@:2}" > "$1.c"; }
  unit core 'static struct codec *head; void codec_add(struct codec *c) { c->next = head; head = c; }' \
    'struct codec *codec_first(void) { return head; }'
  unit main 'int main(void) { return !codec_first(); }'
  unit flac 'static int run(void) { return 2; } static struct codec flac = {"flac", 0, run}; ENROL(flac)' \
    'int flac_version(void) { return 1; }'
  unit gain 'static struct codec gain = {"gain", 0, 0, 3}; ENROL(gain)' 'int amplify(int x) { return x * gain.setting; }'
  unit meter 'static int total; static int run(void) { return total; } static struct codec meter = {"meter", 0, run};' \
    'ENROL(meter) int measure(int x) { for (int i = 0; i < x; i++) total += x % (i + 3); return total; }' \
    'void reset(void) { total = 0; }'
  x86_64-w64-mingw32-gcc -O2 -shared core.c -o core.dll
  for name in flac gain meter; do x86_64-w64-mingw32-gcc -O2 -shared $name.c core.dll -o $name.dll; done
  x86_64-w64-mingw32-gcc -O2 -c main.c
}
link=(clang-19 --target=x86_64-w64-mingw32 -fuse-ld=lld main.o flac.dll gain.dll meter.dll core.dll -o app.exe)
intended=(flac)
needs=(clang-19 lld-link-19 x86_64-w64-mingw32-gcc)
observe() { x86_64-w64-mingw32-objdump -p app.exe | sed -n 's/.*DLL Name: \(.*\)\.dll/\1/p'; }
