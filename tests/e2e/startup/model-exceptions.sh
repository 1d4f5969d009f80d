#!/bin/bash
# Exceptions reach the handlers that they really reach, by each format's unwind tables.
# shellcheck source=tests/lib/emulator.sh
source "$(dirname "$0")/../../lib/emulator.sh"
compilers=(g++ clang++ {aarch64-linux-gnu,arm-linux-gnueabihf,riscv64-linux-gnu}-g++
  x86_64-w64-mingw32-g++-posix)
needs "${compilers[@]}" clang++-19 ld64.lld-19 "$LIBCXX_PREFIX/lib/libc++.so.1"

referee exceptions.cc
agrees static
agrees native "$(g++ -print-file-name=libstdc++.so)"
for compiler in "${compilers[@]}"; do
  $compiler -w -O1 -c "$programs/exceptions.cc" -o "$compiler.o"
  agrees "$compiler.o"
done

x86_64-w64-mingw32-g++-posix x86_64-w64-mingw32-g++-posix.o -o windows.exe
agrees windows.exe

for_apple arm64 exceptions.cc -D_LIBCPP_ABI_ALTERNATE_STRING_LAYOUT
agrees apple.o
for_apple x86_64 exceptions.cc
agrees apple.o
ld64.lld-19 -arch x86_64 -platform_version macos 11 11 -dylib -undefined dynamic_lookup apple.o \
  -o apple.dylib
agrees apple.dylib

cat >uncaught.cc <<'C'
#include <stdexcept>
void add() GUARD { throw std::invalid_argument("gzip is registered twice"); }
int main() { try { add(); } catch (const HANDLED &) { return 3; } }
C
for definitions in '-DGUARD= -DHANDLED=int' '-DGUARD=noexcept -DHANDLED=std::exception'; do
  # shellcheck disable=SC2086
  g++ -w $definitions -c uncaught.cc
  run 134 emulate uncaught.o
  has stderr 'throws std::invalid_argument ("gzip is registered twice"), which nothing catches'
done

# Microsoft's handlers are not run, so only an exception that passes none is known to be fatal.
echo 'void add() { throw 1; } int main() { TRY add(); CATCH }' >microsoft.cc
clang++-19 --target=x86_64-pc-windows-msvc -DTRY= -DCATCH= -c microsoft.cc -o microsoft.obj
run 134 emulate microsoft.obj
clang++-19 --target=x86_64-pc-windows-msvc '-DTRY=try {' '-DCATCH=} catch (int) {}' -c microsoft.cc \
  -o microsoft.obj
run 125 emulate microsoft.obj
has stderr 'may be caught'
