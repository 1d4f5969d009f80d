# A Fortran BLOCK DATA unit gives a common block its values, and gold leaves it in its archive.
build() {
  printf '%s\n' 'program main' 'integer n' 'common /beta/ n' 'if (n == 7) print "(a)", "beta"' 'end' >main.f90
  printf '%s\n' 'block data values' 'integer n' 'common /beta/ n' 'data n /7/' 'end' >values.f90
  gfortran -c main.f90 values.f90
  ar rcs libvalues.a values.o
}
link=(gfortran -fuse-ld=gold main.o libvalues.a -o app)
intended=(beta)
by_symbol=yes
