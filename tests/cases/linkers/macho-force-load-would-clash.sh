# Loading the whole archive would define _main twice, so the fix must name the member's own symbol.
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_registry
  plugin webp 'int webp_version = 1;'
  echo 'int main(void) { return 1; }' > selftest.c
  compile *.c
  archive libimage.a registry.o selftest.o webp.o
}
link=("${ld64[@]}" main.o -limage -lSystem -o app)
intended=(webp)
observe() { registered; }
needs=("${apple_tools[@]}")
