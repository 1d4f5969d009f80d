#!/bin/bash
# Strings, containers and streams work with the real C++ library, and with only its model.
# shellcheck source=tests/lib/emulator.sh
source "$(dirname "$0")/../../lib/emulator.sh"
needs clang++-19 "$LIBCXX_PREFIX/lib/libc++.so.1"

referee containers.cc
gnu=$(g++ -print-file-name=libstdc++.so)
agrees static
agrees native "$gnu"
for flags in -O0 '-O1 -std=c++20' -D_GLIBCXX_USE_CXX11_ABI=0; do
  # shellcheck disable=SC2086
  g++ $flags -c "$programs/containers.cc"
  agrees containers.o
  agrees containers.o "$gnu"
done

clang++-19 -nostdinc++ -isystem "$LIBCXX_PREFIX/include/c++/v1" -c "$programs/containers.cc"
agrees containers.o
agrees containers.o "$LIBCXX_PREFIX"/lib/libc++{,abi}.so.1

for_apple arm64 containers.cc -D_LIBCPP_ABI_ALTERNATE_STRING_LAYOUT
agrees apple.o
