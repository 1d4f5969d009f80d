# A static framework whose binary is a universal archive. Only its arm64 slice has the neural plugin.
arch=arm64
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_registry
  plugin neural
  plugin scalar
  arch=x86_64 compile scalar.c registry.c
  archive intel.a scalar.o registry.o
  compile *.c
  archive arm.a neural.o scalar.o registry.o
  mkdir -p Frameworks/Kernels.framework
  llvm-lipo-14 -create intel.a arm.a -output Frameworks/Kernels.framework/Kernels
}
link=(clang-19 --target=arm64-apple-macos11 -fuse-ld=lld main.o -L. -F Frameworks -framework Kernels -o app)
intended=(neural scalar)
observe() { registered; }
needs=("${apple_tools[@]}")
