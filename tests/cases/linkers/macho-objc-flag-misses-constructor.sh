# -ObjC brings in a category, but not the member that has only a C constructor.
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_registry
  plugin zstd
  printf '%s\n' '@interface NSString @end' '@implementation NSString (Zip) - (int)zipped { return 1; } @end' > zip.m
  compile *.c *.m
  archive libzip.a registry.o zip.o zstd.o
}
link=("${ld64[@]}" main.o -ObjC -lzip -lSystem -o app)
intended=(zstd Zip)
observe() { registered; symbols '-\[NSString(\(.*\)) zipped\]'; }
needs=("${apple_tools[@]}")
