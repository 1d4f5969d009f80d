# The Parma Polyhedra Library, which a counter object in its header sets up.
build() {
  cat >main.cc <<'C'
#include <ppl.hh>
int main() { return Parma_Polyhedra_Library::C_Polyhedron(2).is_empty(); }
C
  g++ -O1 -c main.cc
}
link=(g++ main.o -Wl,-Bstatic -lppl -lgmpxx -lgmp -Wl,-Bdynamic -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
