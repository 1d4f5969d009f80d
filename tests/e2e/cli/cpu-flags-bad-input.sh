#!/bin/bash
# A description that does not settle the CPU is refused, with what to paste instead.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
samples=$top/tests/cpu/descriptions
refused() {
  run 2 regaudit cpu-flags -
  has stderr "$1"
  is_empty stdout
}

refused lscpu </dev/null
echo 'Model name: Intel(R) Core(TM) i7-4770 CPU @ 3.40GHz' | refused 'no list of CPU features'
echo 'My CPU has sse2 and avx, I think' | refused 'no list of CPU features'
echo 'Flags: fpu vme de pse tsc msr pae mce cx8 apic sep mtrr' | refused 'cut short'
echo 'flags : fpu vme de pse tsc cmov mmx fxsr sse sse2 ...' | refused 'cut short'
cat "$samples"/{phenom,zen2-guest}-cpuinfo.txt | refused ambiguous
cat "$samples"/{core2-gcc,haswell-gcc5}-native.txt | refused ambiguous
cat "$samples"/{phenom-lscpu,haswell-gcc5-native}.txt | refused ambiguous
grep -v leaf7 "$samples/skylake-sysctl.txt" | refused leaf7_features
echo 'gcc -O2 -march=native x.c' | refused '-###'
echo 'gcc -march=sse4.2 x.c' | refused 'an extension, not a CPU'
echo 'gcc -march=haswel x.c' | refused haswell
printf 'Features\t: fp asimd evtstrm aes pmull sha1 sha2 crc32 cpuid\n' | refused 'not supported'
echo 'machdep.cpu.brand_string: Apple M2' | refused 'not supported'
echo 'gcc -march=armv8-a+crc x.c' | refused 'not supported'

run 2 regaudit cpu-flags absent.txt
has stderr absent.txt
