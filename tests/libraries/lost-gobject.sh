# GObject types that register themselves, and are looked up by name.
build() {
  cat >main.c <<'C'
#include <glib-object.h>
#include <stdio.h>
int main(void) {
  if (g_type_from_name("Alpha")) puts("Alpha");
  if (g_type_from_name("Beta")) puts("Beta");
}
C
  for name in Alpha Beta; do
    cat >$name.c <<C
#include <glib-object.h>
typedef struct { GObject parent; } $name;
typedef struct { GObjectClass parent; } ${name}Class;
G_DEFINE_TYPE($name, my_$name, G_TYPE_OBJECT)
static void my_${name}_class_init(${name}Class *type) {}
static void my_${name}_init($name *self) {}
__attribute__((constructor)) static void start(void) { g_type_ensure(my_${name}_get_type()); }
C
  done
  gcc -O1 -I/usr/include/glib-2.0 -I/usr/lib/x86_64-linux-gnu/glib-2.0/include -c main.c Alpha.c Beta.c
  ar rcs libmine.a Beta.o
}
link=(gcc main.o Alpha.o libmine.a -lgobject-2.0 -lglib-2.0 -o app)
intended=(Alpha Beta)
