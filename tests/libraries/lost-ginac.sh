# GiNaC's parser knows no elliptic functions in a static link. Its nifty counters are no fault.
build() {
  cat >main.cc <<'C'
#include <ginac/ginac.h>
#include <iostream>
int main() {
  for (std::string name : {"sin", "EllipticK"})
    try { GiNaC::parser()(name + "(x)"); std::cout << name << '\n'; } catch (std::exception &) {}
}
C
  g++ -O1 -c main.cc
}
link=(g++ main.o -Wl,-Bstatic -lginac -Wl,-Bdynamic -lcln -o app)
intended=(sin EllipticK)
