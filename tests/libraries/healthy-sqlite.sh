# SQLite runs a query.
build() {
  cat >main.c <<'C'
#include <sqlite3.h>
int main(void) { sqlite3 *db; return sqlite3_open(":memory:", &db) || sqlite3_exec(db, "select 1", 0, 0, 0); }
C
  gcc -O1 -c main.c
}
link=(gcc -static main.o -lsqlite3 -lm -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
