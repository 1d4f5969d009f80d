# An ns-3 model without a log component registers its TypeId while a function-local static is built.
build() {
  cat >main.cc <<'C'
#include <ns3/type-id.h>
#include <cstdio>
int main() { ns3::TypeId id; for (auto name : {"ns3::Alpha", "ns3::Beta"}) if (ns3::TypeId::LookupByNameFailSafe(name, &id)) puts(name); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <ns3/object.h>
#include <ns3/uinteger.h>
namespace ns3 {
struct $name : Object { static TypeId GetTypeId(); void DoDispose() override; uint32_t size; };
NS_OBJECT_ENSURE_REGISTERED($name);
TypeId $name::GetTypeId() {
  static TypeId id = TypeId("ns3::$name").SetParent<Object>().SetGroupName("Mine").AddConstructor<$name>()
      .AddAttribute("Size", "How many bytes a packet has.", UintegerValue(5), MakeUintegerAccessor(&$name::size), MakeUintegerChecker<uint32_t>());
  return id;
}
void $name::DoDispose() { size = 0; }
}
C
  done
  g++ -w -fPIC -std=c++17 -c main.cc
  g++ -w -fPIC -O2 -std=c++17 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lns3-core -o app)
intended=(ns3::Alpha ns3::Beta)
