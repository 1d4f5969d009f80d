# GObject finds a type by name.
build() {
  cat >main.c <<'C'
#include <glib-object.h>
int main(void) { return !g_object_new(g_type_from_name("GObject"), NULL); }
C
  gcc -O1 -I/usr/include/glib-2.0 -I/usr/lib/"$(gcc -dumpmachine)"/glib-2.0/include -c main.c
}
link=(gcc -static main.o -lgobject-2.0 -lglib-2.0 -lffi -lpcre2-8 -lm -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
