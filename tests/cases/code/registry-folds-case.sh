# The registry files each name in lower case, and folds what it is asked for likewise.
build() {
  cat >main.cc <<'C'
#include <cctype>
#include <cstdio>
#include <map>
#include <string>
static std::map<std::string, int (*)()> &tools() { static std::map<std::string, int (*)()> all; return all; }
static std::string folded(std::string name) { for (char &c : name) c = std::tolower(c); return name; }
bool add_tool(const char *name, int (*run)()) { return tools().emplace(folded(name), run).second; }
int main() { for (auto name : {"Alpha", "BetaTool"}) if (tools().count(folded(name))) puts(name); }
C
  for name in Alpha BetaTool; do
    cat >$name.cc <<C
bool add_tool(const char *name, int (*run)());
static int run() { return 1; }
static const bool added = add_tool("$name", run);
C
  done
  g++ -O2 -c main.cc Alpha.cc BetaTool.cc
  ar rcs libmine.a BetaTool.o
}
link=(g++ main.o Alpha.o libmine.a -o app)
intended=(Alpha BetaTool)
flags=(--expect Alpha --expect alpha)
