#!/bin/bash
# --probe finds what a compiler or its assembler lacks, and gives flags that work.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
haswell=$top/tests/cpu/descriptions/haswell-gcc5-native.txt

run 0 regaudit cpu-flags --probe gcc "$haswell"
has stdout '-march=haswell -maes'
is_empty stderr

mkdir old
cat >old/as <<SH
#!/bin/sh
exec $(command -v as) -march=corei7+avx+aes+pclmul+fma+movbe+xsave "\$@"
SH
chmod +x old/as
echo 'unsigned shift(unsigned a, unsigned b) { return (a >> b) & ~b; }' >shift.c
run 1 gcc -B old/ -O2 -march=haswell -c shift.c
run 0 regaudit cpu-flags --probe 'gcc -B old/' "$haswell"
has stderr old/as
has stderr 'BMI2 (-mbmi2: shrx)'
has stdout -mtune=haswell
read -ra flags <stdout
run 0 gcc -B old/ -O2 "${flags[@]}" -c shift.c

# A compiler that predates the name, and one to which the name means more.
cat >before-haswell <<'SH'
#!/bin/sh
case "$*" in *=haswell* | *-mmovbe* | *=x86-64-v*) exit 1 ;; esac
exec gcc "$@"
SH
printf '#!/bin/sh\nexec gcc -maes "$@"\n' >with-aes
chmod +x before-haswell with-aes
run 0 regaudit cpu-flags --probe ./before-haswell "$haswell"
has stdout '-march=ivybridge -maes -mavx2'
has stderr 'no flag for MOVBE'
sed 's/-maes/-mno-aes/' "$haswell" | run 0 regaudit cpu-flags --probe ./with-aes -
has stdout '-march=haswell -mno-aes'

run 2 regaudit cpu-flags --probe ./absent "$haswell"
has stderr 'cannot compile an empty file'
