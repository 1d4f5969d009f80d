# VTK takes overrides from object factories that a start-up object registers.
build() {
  cat >main.cc <<'C'
#include <vtkObjectFactory.h>
#include <cstdio>
int main() { for (auto name : {"Alpha", "Beta"}) if (vtkObjectFactory::HasOverrideAny(name)) puts(name); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <vtkObjectFactory.h>
#include <vtkVersion.h>
namespace {
vtkObject *make() { return vtkObject::New(); }
struct Factory : vtkObjectFactory {
  Factory() { RegisterOverride("$name", "My$name", "An override for a test", 1, make); }
  const char *GetVTKSourceVersion() override { return VTK_SOURCE_VERSION; }
  const char *GetDescription() override { return "A factory for a test"; }
};
const bool added = (vtkObjectFactory::RegisterFactory(new Factory), true);
}
C
  done
  g++ -w -fPIC -I/usr/include/vtk-9.1 -c main.cc
  g++ -w -fPIC -O2 -I/usr/include/vtk-9.1 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lvtkCommonCore-9.1 -lvtksys-9.1 -o app)
intended=(Alpha Beta)
