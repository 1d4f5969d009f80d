# RocksDB makes merge operators through its object library.
build() {
  cat >main.cc <<'C'
#include <rocksdb/merge_operator.h>
#include <rocksdb/utilities/object_registry.h>
#include <cstdio>
int main() { for (auto name : {"Alpha", "Beta"}) if (rocksdb::ObjectLibrary::Default()->FindFactory<rocksdb::MergeOperator>(name)) puts(name); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <rocksdb/merge_operator.h>
#include <rocksdb/utilities/object_registry.h>
using namespace rocksdb;
struct ${name}Merge : MergeOperator { const char *Name() const override { return "$name"; } };
static auto added = ObjectLibrary::Default()->AddFactory<MergeOperator>("$name",
    [](const std::string &, std::unique_ptr<MergeOperator> *guard, std::string *) { guard->reset(new ${name}Merge); return guard->get(); });
C
  done
  g++ -w -fPIC -std=c++17 -c main.cc
  g++ -w -fPIC -O2 -std=c++17 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lrocksdb -o app)
intended=(Alpha Beta)
