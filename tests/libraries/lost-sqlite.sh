# SQLite file systems that register themselves, with the library stripped and shared.
build() {
  cat >main.c <<'C'
#include <sqlite3.h>
#include <stdio.h>
int main(void) {
  if (sqlite3_vfs_find("Alpha")) puts("Alpha");
  if (sqlite3_vfs_find("Beta")) puts("Beta");
}
C
  for name in Alpha Beta; do
    cat >$name.c <<C
#include <sqlite3.h>
static int open_file(sqlite3_vfs *v, const char *n, sqlite3_file *f, int a, int *b) { return SQLITE_CANTOPEN; }
static sqlite3_vfs vfs = {.iVersion = 1, .zName = "$name", .xOpen = open_file};
__attribute__((constructor)) static void start(void) { sqlite3_vfs_register(&vfs, 0); }
C
  done
  gcc -O1 -c main.c Alpha.c Beta.c
  ar rcs libmine.a Beta.o
}
link=(gcc main.o Alpha.o libmine.a -lsqlite3 -o app)
intended=(Alpha Beta)
