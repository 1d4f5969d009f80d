# Two ns-3 modules each give the group name "Network" to types of their own, which is no duplicate.
build() {
  cat >main.cc <<'C'
#include <ns3/type-id.h>
#include <cstdio>
int main() { ns3::TypeId id; for (auto name : {"ns3::Node", "ns3::WifiNetDevice"}) if (ns3::TypeId::LookupByNameFailSafe(name, &id)) puts(name); }
C
  g++ -w -std=c++17 -c main.cc
}
link=(g++ main.o -Wl,--no-as-needed -lns3-wifi -lns3-network -lns3-core -o app)
intended=(ns3::Node ns3::WifiNetDevice)
