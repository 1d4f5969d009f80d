# GIO asks about a file through its extension points.
build() {
  cat >main.c <<'C'
#include <gio/gio.h>
int main(void) { return !g_file_query_exists(g_file_new_for_path("."), NULL); }
C
  gcc -O1 -I/usr/include/glib-2.0 -I/usr/lib/x86_64-linux-gnu/glib-2.0/include -c main.c
}
link=(gcc main.o -Wl,-Bstatic -lgio-2.0 -lgmodule-2.0 -lgobject-2.0 -lglib-2.0 -Wl,-Bdynamic -lmount -lselinux -lffi -lpcre2-8 -lz -lm -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
