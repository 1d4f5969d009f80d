# log4cpp layouts that add themselves to its factory.
build() {
  cat >main.cc <<'C'
#include <cstdio>
#include <log4cpp/LayoutsFactory.hh>
int main() {
  for (auto name : {"Alpha", "Beta"})
    if (log4cpp::LayoutsFactory::getInstance().registed(name)) puts(name);
}
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <log4cpp/BasicLayout.hh>
#include <log4cpp/LayoutsFactory.hh>
using namespace log4cpp;
static std::auto_ptr<Layout> make(const FactoryParams &) { return std::auto_ptr<Layout>(new BasicLayout); }
static int added = (LayoutsFactory::getInstance().registerCreator("$name", make), 0);
C
  done
  g++ -O1 -w -c main.cc Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -l:liblog4cpp.a -o app)
intended=(Alpha Beta)
