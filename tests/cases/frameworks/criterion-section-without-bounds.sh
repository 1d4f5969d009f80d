# Criterion finds its tests through the section headers, so nothing refers to the bounds of their section.
build() {
  cat >main.c <<'C'
int unused;
C
  for name in Alpha Beta; do
    cat >$name.c <<C
#include <criterion/criterion.h>
Test(sums, $name) { cr_assert(1 + 1 == 2); }
C
  done
  gcc -w -fPIC -c main.c
  gcc -w -fPIC -O2 -c Alpha.c Beta.c
  ar rcs libmine.a Beta.o
}
link=(gcc main.o Alpha.o libmine.a -lcriterion -o app)
intended=(Alpha Beta)
observe() { ./app --list 2>&1 | grep -oE 'Alpha|Beta'; }
