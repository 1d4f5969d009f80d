# MinGW with clang and lld. The library stands before the object that uses it, and one of its members is bitcode.
build() {
  cat > font.h <<'C'
extern struct font { const char *name; struct font *next; } *fonts;
#define FONT(id) static struct font font = {"font_" #id, 0}; \
  __attribute__((constructor)) static void enrol(void) { font.next = fonts; fonts = &font; }
C
  unit() { printf '%s\n' '#include "font.h"' "${@:2}" > "$1.c"; }
  unit main 'struct font *fonts; int puts(const char *), mono_width(void);' \
    'int main(void) { for (struct font *f = fonts; f; f = f->next) puts(f->name); return mono_width(); }'
  unit mono 'FONT(mono) int mono_width(void) { return 0; }'
  unit serif 'FONT(serif)'
  unit script 'FONT(script)'
  clang-19 --target=x86_64-w64-mingw32 -O2 -c main.c mono.c serif.c
  clang-19 --target=x86_64-w64-mingw32 -O2 -flto=thin -c script.c
  lld-link-19 /lib /out:libfonts.a mono.o serif.o script.o
}
link=(clang-19 --target=x86_64-w64-mingw32 -fuse-ld=lld -s -L. -lfonts main.o -o app.exe)
intended=(font_mono font_serif font_script)
needs=(clang-19 lld-link-19 x86_64-w64-mingw32-gcc)
observe() { grep -ao 'font_[a-z]*' app.exe; }
