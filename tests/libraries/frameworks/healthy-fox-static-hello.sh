# A program that uses a few FOX classes links its archive, and loses nothing that it asks for.
build() {
  cat >main.cc <<'C'
#include <fx.h>
int main() { FXApp app("a", "b"); FXMainWindow *w = new FXMainWindow(&app, "t"); new FXButton(w, "ok"); puts("works"); }
C
  g++ -w -I/usr/include/fox-1.6 -c main.cc
}
link=(g++ main.o -l:libFOX-1.6.a -lX11 -lXext -lXft -lXcursor -lXrandr -lXfixes -lXi -lXrender -lfontconfig -lfreetype -lGL -lGLU -lpng -ljpeg -ltiff -lz -lbz2 -o app)
intended=(works)
