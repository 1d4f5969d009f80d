#!/bin/bash
# Several listeners to one event are no duplicates, and one that is kept does not make up for one that
# is lost. In a registry with one entry a name, the same calls do clash.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs g++ clang++

cat >events.cc <<'C'
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>
using Listener = int (*)();
#if SHAPE == 1
static auto &all() { static std::map<std::string, std::vector<Listener>> table; return table; }
bool listen(const char *event, Listener run) { all()[event].push_back(run); return true; }
int main() { for (auto run : all()["start"]) printf("%d", run()); }
#else
#if SHAPE == 2
using Table = std::multimap<std::string, std::function<int()>>;
#elif SHAPE == 3
using Table = std::unordered_multimap<std::string, Listener>;
#else
using Table = std::map<std::string, Listener>;
#endif
static Table &all() { static Table table; return table; }
bool listen(const char *event, Listener run) { all().emplace(event, run); return true; }
int main() { for (auto &entry : all()) printf("%d", entry.second()); }
#endif
C
for number in 1 2; do
  echo "bool listen(const char *, int (*)()); static int run() { return $number; }
    static bool done = listen(\"start\", run);" >listener$number.cc
done
g++ -O2 -c listener1.cc listener2.cc
ar rcs libsecond.a listener2.o
findings='[.findings[] | [.rule] + .names]'

for build in "g++ -O2 -DSHAPE=1" "clang++ -O0 -DSHAPE=2" "g++ -O2 -DSHAPE=3"; do
  $build -c events.cc
  run 0 regaudit link --format json -- g++ events.o listener1.o listener2.o -o app
  [ "$(./app | wc -c)" = 2 ] || fail "$build: the program runs $(./app)"
  json_is stderr "$findings" '[]'
  run 0 regaudit link --dry-run --format json -- g++ events.o listener1.o libsecond.a -o app
  json_is stderr '[.findings[] | [.rule, .severity, .member]]' '[["dropped-member","warning","listener2.o"]]'
done

# One listener that is linked twice still runs twice.
cp listener1.o again.o
run 0 regaudit link --dry-run --format json -- g++ events.o listener1.o again.o -o app
json_is stderr "$findings" '[["duplicate-registration","start"]]'

g++ -O2 -DSHAPE=4 -c events.cc
run 0 regaudit link --format json -- g++ events.o listener1.o listener2.o -o app
[ "$(./app)" = 1 ] || fail "the program runs $(./app)"
json_is stderr "$findings" '[["duplicate-registration","start"]]'
