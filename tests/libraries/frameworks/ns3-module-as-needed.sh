# An ns-3 script names its models only as strings, so --as-needed drops their library.
build() {
  cat >main.cc <<'C'
#include <ns3/type-id.h>
#include <cstdio>
int main() { ns3::TypeId id; for (auto name : {"ns3::CsmaChannel", "ns3::CsmaNetDevice"}) if (ns3::TypeId::LookupByNameFailSafe(name, &id)) puts(name); }
C
  g++ -std=c++17 -w -c main.cc
}
link=(g++ main.o -lns3-csma -lns3-core -o app)
intended=(ns3::CsmaChannel ns3::CsmaNetDevice)
