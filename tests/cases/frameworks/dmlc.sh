# A dmlc registry, as in XGBoost and TVM, gets its factory by a chained call.
build() {
  cat >common.h <<'C'
#include <functional>
#include <dmlc/registry.h>
struct Loss { virtual ~Loss() {} virtual float of(float) = 0; };
struct LossEntry : dmlc::FunctionRegEntryBase<LossEntry, std::function<Loss *()>> {};
C
  cat >main.cc <<'C'
#include "common.h"
#include <cstdio>
namespace dmlc { DMLC_REGISTRY_ENABLE(LossEntry); }
int main() { for (auto &name : dmlc::Registry<LossEntry>::ListAllNames()) puts(name.c_str()); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include "common.h"
struct ${name}Loss : Loss { float of(float x) override { return x * sizeof("$name"); } };
DMLC_REGISTRY_REGISTER(LossEntry, LossEntry, $name).describe("One more loss to train with.").set_body([]() -> Loss * { return new ${name}Loss; });
C
  done
  g++ -w -fPIC -c main.cc
  g++ -w -fPIC -O2 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -o app)
intended=(Alpha Beta)
