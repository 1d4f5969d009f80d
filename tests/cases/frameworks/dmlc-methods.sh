# A loss that the program makes only by name has ordinary methods too.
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
int main() { for (auto name : {"Alpha", "Beta"}) if (dmlc::Registry<LossEntry>::Find(name)) puts(name); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include "common.h"
struct ${name}Loss : Loss {
  float of(float x) override { return x * settings.size(); }
  void Set(const std::string &key, const std::string &value);
  std::string Describe() const;
  std::map<std::string, std::string> settings;
};
void ${name}Loss::Set(const std::string &key, const std::string &value) { settings[key] = value; }
std::string ${name}Loss::Describe() const {
  std::string all;
  for (auto &each : settings) all += each.first + "=" + each.second + ";";
  return all;
}
DMLC_REGISTRY_REGISTER(LossEntry, LossEntry, $name).set_body([]() -> Loss * { return new ${name}Loss; });
C
  done
  g++ -w -fPIC -c main.cc
  g++ -w -fPIC -O2 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -o app)
intended=(Alpha Beta)
