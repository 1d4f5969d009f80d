# yaml-cpp parses a map.
build() {
  cat >main.cc <<'C'
#include <yaml-cpp/yaml.h>
int main() { return YAML::Load("a: 1")["a"].as<int>() != 1; }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -lyaml-cpp -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
