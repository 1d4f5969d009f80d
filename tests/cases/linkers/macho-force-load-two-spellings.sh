# One archive is force-loaded under two spellings of its path, so its initializers run twice.
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_registry
  plugin gzip
  compile *.c
  archive libfilters.a gzip.o
}
link=("${ld64[@]}" main.o registry.o -force_load libfilters.a -force_load ./libfilters.a -lSystem -o app)
intended=(gzip)
rules=(duplicate-registration)
# A name that registers twice counts as lost.
observe() { registered | sort | uniq -u; }
needs=("${apple_tools[@]}")
