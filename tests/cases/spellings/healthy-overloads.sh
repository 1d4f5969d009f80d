# One name is registered for each device, type and label, as a number, a string or type information.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  cat >op.h <<'C'
#include <typeinfo>
enum Device { CPU, GPU };
struct Def { const char *name, *label = ""; Device device = CPU; const std::type_info *type = nullptr; int (*run)();
  explicit Def(const char *name);
  Def &on(Device), &labelled(const char *);
  template <class T> Def &of() { type = &typeid(T); return *this; } };
bool add(const Def &, int (*run)());
bool add(const char *name, Device, int (*run)());
C
  cat >op.cc <<'C'
#include "op.h"
extern "C" int printf(const char *, ...);
static const Def *all[16];
static int count;
Def::Def(const char *n) : name(n) {}
Def &Def::on(Device d) { device = d; return *this; }
Def &Def::labelled(const char *l) { label = l; return *this; }
bool add(const Def &def, int (*run)()) { Def *d = new Def(def); d->run = run; return all[count++] = d; }
bool add(const char *name, Device device, int (*run)()) { return add(Def(name).on(device), run); }
int main() { for (int i = 0; i < count; i++) printf("%s%d%s%s\n", all[i]->name, all[i]->device, all[i]->label, all[i]->type ? all[i]->type->name() : ""); }
C
  local n=0 words
  for words in '"Sum", CPU' '"Sum", GPU' 'Def("Mul").on(CPU)' 'Def("Mul").on(GPU)' 'Def("Mul").of<int>()' \
    'Def("Mul").of<float>()' 'Def("Mul").labelled("fast")' 'Def("Mul").labelled("exact")'; do
    printf '#include "op.h"\nstatic bool added = add(%s, [] { return %d; });\n' "$words" $((++n)) >k$n.cc
    cxx k$n.cc
  done
  cat k?.cc | awk '!/include/ || NR == 1 { sub(/added/, "added" NR); gsub(/Sum/, "Max"); gsub(/Mul/, "Div"); print }' >all.cc
  cxx op.cc; cxx all.cc
}
link=(g++ op.o k{1..8}.o all.o "${beside[@]}")
intended=(Sum0 Sum1 Mul0 Mul1 Mul0i Mul0f Mul0fast Mul0exact Max0 Max1 Div0i Div0f)
