# The members are LLVM bitcode for a Darwin target.
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_registry
  plugin opus
  plugin flac
  compile main.c registry.c
  clang --target=x86_64-apple-macos11 -O2 -c -flto=thin opus.c flac.c
  archive libaudio.a opus.o flac.o
}
link=(clang-19 --target=x86_64-apple-macos11 -fuse-ld=lld -flto=thin main.o registry.o -L. -laudio -dead_strip -o app)
intended=(opus flac)
observe() { registered; }
needs=(clang "${apple_tools[@]}")
