# VTK_MODULE_INIT lies in a library's member that nothing references, so VTK has no OpenGL classes.
build() {
  cat >main.cc <<'C'
#include <vtkObjectFactory.h>
#include <cstdio>
int main() { if (vtkObjectFactory::HasOverrideAny("vtkActor")) puts("vtkRenderingOpenGL2"); }
C
  printf '%s\n' '#include <vtkAutoInit.h>' 'VTK_MODULE_INIT(vtkRenderingOpenGL2)' >modules.cc
  g++ -w -O2 -fPIC -I/usr/include/vtk-9.1 -c main.cc modules.cc
  ar rcs libmine.a modules.o
}
link=(g++ main.o libmine.a -lvtkRenderingOpenGL2-9.1 -lvtkCommonCore-9.1 -lvtksys-9.1 -o app)
intended=(vtkRenderingOpenGL2)
by_symbol=yes
