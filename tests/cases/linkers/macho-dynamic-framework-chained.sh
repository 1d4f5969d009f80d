# -dead_strip_dylibs drops a dynamic framework that nothing calls. It has chained fixups and
# __init_offsets, and the linker finds it through the stub beside it.
arch=arm64 macos=13.0
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_registry
  plugin analytics 'int analytics_version = 1;'
  compile *.c
  dylib registry registry.o
  mkdir Analytics.framework
  "${ld64[@]}" -dylib -install_name @rpath/Analytics.framework/Analytics analytics.o -lregistry -lSystem \
    -o Analytics.framework/Analytics
  printf '%s\n' '--- !tapi-tbd' 'tbd-version: 4' 'targets: [ arm64-macos ]' "install-name: '@rpath/Analytics.framework/Analytics'" \
    'exports:' '  - targets: [ arm64-macos ]' '    symbols: [ _analytics_version ]' '...' > Analytics.framework/Analytics.tbd
}
link=("${lld[@]}" main.o -framework Analytics -lregistry -lSystem -rpath @loader_path -dead_strip_dylibs -o app)
intended=(analytics)
observe() { registered; }
needs=("${apple_tools[@]}")
