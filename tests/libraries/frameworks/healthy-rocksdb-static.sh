# A program that opens a RocksDB database links its archive, and loses nothing.
build() {
  cat >main.cc <<'C'
#include <rocksdb/db.h>
#include <cstdio>
int main() { rocksdb::DB *db; rocksdb::Options o; o.create_if_missing = true; if (rocksdb::DB::Open(o, "db", &db).ok() && db->Put({}, "a", "b").ok()) puts("works"); delete db; }
C
  g++ -w -std=c++17 -c main.cc
}
link=(g++ main.o -l:librocksdb.a -lsnappy -lbz2 -llz4 -lzstd -lz -lgflags -o app)
intended=(works)
