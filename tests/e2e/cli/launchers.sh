#!/bin/bash
# regaudit-cc and regaudit-c++ are `regaudit link` in front of the compiler that a variable names.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
needs ccache g++
make_kernels
unset REGAUDIT_CC REGAUDIT_CXX

run 0 regaudit-cc --version
cmp stdout <(cc --version)
REGAUDIT_CXX=' ' run 0 regaudit-c++ --version
cmp stdout <(c++ --version)
run 1 regaudit-cc
has stderr 'no input files'

run 0 regaudit-cc "${healthy[@]:1}"
is_empty stderr
REGAUDIT_OPTIONS='--fail-on warning' run 1 regaudit-c++ "${losing[@]:1}"
has stderr '"Mul"'

export CCACHE_DIR=$PWD/ccache REGAUDIT_CC="ccache gcc '-DTWO=a b'"
for _ in miss hit; do run 0 regaudit-cc -c add.c -o again.o; done
ccache --print-stats >statistics
has statistics $'direct_cache_hit\t1'
run 0 regaudit-cc "${losing[@]:1}"
has stderr '"Mul"'

REGAUDIT_CC='ccache regaudit-cc' run 2 regaudit-cc -c add.c
has stderr 'REGAUDIT_CC names regaudit-cc'
REGAUDIT_CXX="'g++" run 2 regaudit-c++ -c add.c
has stderr 'in REGAUDIT_CXX'
REGAUDIT_CC=no-such-cc run 127 regaudit-cc -c add.c
