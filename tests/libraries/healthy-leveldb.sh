# LevelDB creates a database.
build() {
  cat >main.cc <<'C'
#include <leveldb/db.h>
int main() { leveldb::DB *db; leveldb::Options o; o.create_if_missing = true; return !leveldb::DB::Open(o, "db", &db).ok(); }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -lleveldb -lsnappy -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
